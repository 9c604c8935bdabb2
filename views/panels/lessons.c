/* The lesson picker: the built-in lessons as a course, in chapters, then the user's own files. */
#include <string.h>

#include "views/panels/panels.h"

enum { PANEL_WIDTH = 72, LEAST_NAME = 12, MOST_NAME = 24, NOTE_ROWS = 2 };

static int32_t chosen_row(const ViewState *state)
{
    return int_clamp(state->overlay_row, 0, state->lesson_count - 1);
}

/* File names are other people's text. */
static void put_printable(Pen *pen, Ink ink, const char *raw, size_t length, int32_t width)
{
    char clean[MAX_TEXT];
    Text text = TEXT_IN(clean);
    text_add_printable(&text, raw, length);
    pen_fit(pen, ink, clean, width);
}

/* What comes before a colon is the subject, and stands out. */
static void put_title(Pen *pen, const LessonEntry *lesson, int32_t width)
{
    const char *title = lesson->title;
    const char *colon = strstr(title, ": ");
    const size_t subject = lesson->broken ? 0 : colon ? (size_t)(colon - title) : strlen(title);
    const int32_t end = pen->x + width;
    put_printable(pen, ROLE_TEXT | INK_BOLD, title, subject, width);
    put_printable(pen, ROLE_DIM, title + subject, strlen(title + subject), end - pen->x);
}

static void draw_row(const Scene *scene, Rect line, int32_t row, int32_t name_width)
{
    const LessonEntry *lesson = &scene->state->lessons[row];
    const bool chosen = row == chosen_row(scene->state);
    const bool open = strcmp(lesson->name, scene->model->scenario) == 0;
    const char *tag = open ? "● open" : lesson->broken ? "✗ broken" : lesson->path ? "yours" : "";
    Pen pen = pen_at(scene->grid, line, 0);
    pen_text(&pen, ROLE_TEXT, chosen ? "›" : " ");
    put_printable(&pen, ROLE_PROC, lesson->name, strlen(lesson->name), name_width);
    pen_move(&pen, name_width + 3);
    put_title(&pen, lesson, pen_room(&pen) - text_width(tag) - 1);
    pen_right(&pen, open ? ROLE_GOOD : lesson->broken ? ROLE_BAD : ROLE_DIM, tag);
    if (chosen)
        grid_paint(scene->grid, line, ROLE_SELECTED);
    grid_add_hotspot(scene->grid, line, "select %d\nkey Enter", row + 1);
}

static void draw_note(const Scene *scene, Rect area, const LessonEntry *lesson)
{
    char note[MAX_TEXT];
    Text text = TEXT_IN(note);
    if (lesson->path)
        text_add_printable(&text, lesson->path, strlen(lesson->path));
    else
        text_addf(&text, "To make it your own: gmpscope show %s > mine.gmp\n%s", lesson->name,
                  "The .gmp files of this directory are listed here too.");
    if (lesson->broken) {
        text_add(&text, " ");
        text_add_printable(&text, lesson->title, strlen(lesson->title));
    }
    draw_wrapped(scene->grid, area, lesson->broken ? ROLE_BAD : ROLE_DIM, note);
}

static bool opens_chapter(const ViewState *state, int32_t index)
{
    return strcmp(state->lessons[index].chapter,
                  index > 0 ? state->lessons[index - 1].chapter : "") != 0;
}

/* Its line in the list, where headings count too. For one past the last, how many there are. */
static int32_t line_of(const ViewState *state, int32_t index)
{
    int32_t line = index;
    for (int32_t i = 0; i <= index && i < state->lesson_count; i++)
        line += opens_chapter(state, i);
    return line;
}

static void draw_lessons(const Scene *scene, Rect area)
{
    const ViewState *state = scene->state;
    const int32_t chosen = chosen_row(state);
    const Panel panel = panel_open(scene->grid, area,
                                   (PanelPlan){"lessons", " in teaching order ", PANEL_WIDTH,
                                               int_max(1, line_of(state, state->lesson_count)),
                                               NOTE_ROWS, line_of(state, chosen)});
    if (state->lesson_count == 0) {
        draw_wrapped(scene->grid, panel.list, ROLE_DIM, " There are no lessons to pick from.");
        return;
    }
    int32_t name_width = LEAST_NAME;
    for (int32_t i = 0; i < state->lesson_count; i++)
        name_width = int_clamp(text_width(state->lessons[i].name), name_width, MOST_NAME);
    for (int32_t i = 0, line = -panel.top; i < state->lesson_count; i++, line++) {
        line += opens_chapter(state, i);
        if (opens_chapter(state, i) && line > 0 && line <= panel.list.height)
            panel_draw_heading(scene->grid, rect_part(panel.list, 0, line - 1, panel.list.width, 1),
                               state->lessons[i].chapter);
        if (line >= 0 && line < panel.list.height)
            draw_row(scene, rect_part(panel.list, 0, line, panel.list.width, 1), i, name_width);
    }
    draw_note(scene, panel.note, &state->lessons[chosen]);
}

static bool apply_lessons(ViewState *state, const Model *model, const Command *command)
{
    (void)model;
    return cursor_move(&state->overlay_row, state->lesson_count, command);
}

static bool write_open(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)model;
    if (state->lesson_count == 0)
        return problem_set(why_not, "there are no lessons to pick from");
    const LessonEntry *lesson = &state->lessons[chosen_row(state)];
    text_addf(line, "open %s", lesson->path ? lesson->path : lesson->name);
    return true;
}

// clang-format off
static const KeyInfo KEYS[] = {
    {"Enter", .write = write_open, .label = "enter", .hint = "open", .rank = 98, .rank_at_end = 98},
    {0},
};
// clang-format on

const ViewInfo LESSONS_OVERLAY = {
    .name = "lessons", .draw = draw_lessons, .apply = apply_lessons, .keys = KEYS};
