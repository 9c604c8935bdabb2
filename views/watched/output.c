/* A real program's output: a pane with a row for each line, and a view that wraps them. */
#include "views/watched/watched.h"

static uint64_t oldest_kept(const Watched *watched)
{
    const uint64_t lines = watched->totals.output_lines;
    return lines > OUTPUT_KEPT ? lines - OUTPUT_KEPT : 0;
}

static const OutputLine *line_at(const Watched *watched, uint64_t index)
{
    return &watched->output[index % OUTPUT_KEPT];
}

static Rect draw_title(const Scene *scene, Rect area)
{
    const uint64_t lines = scene->model->watched.totals.output_lines;
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    text_addf(&text, "%s line%s", count_label(lines).text, lines == 1 ? "" : "s");
    return draw_rule(scene->grid, area, ROLE_HEADING, "the program's output", figure);
}

static Pen pen_past_margin(const Scene *scene, Rect area, int32_t row, const OutputLine *line)
{
    Pen pen = pen_at(scene->grid, area, row);
    pen_text(&pen, ROLE_DIM, line->on_stderr ? "▌" : " ");
    return pen;
}

void watched_draw_output(const Scene *scene, Rect area)
{
    const Watched *watched = &scene->model->watched;
    const uint64_t lines = watched->totals.output_lines;
    area = draw_title(scene, area);
    const uint64_t room = (uint64_t)int_min(area.height, OUTPUT_KEPT);
    const uint64_t first = lines > room ? lines - room : 0;
    for (uint64_t i = first; i < lines; i++) {
        Pen pen = pen_past_margin(scene, area, (int32_t)(i - first), line_at(watched, i));
        pen_fit(&pen, ROLE_TEXT, line_at(watched, i)->text, area.width - 2);
    }
}

static int32_t height_of(const OutputLine *line, int32_t width)
{
    return int_max(1, wrap_height(line->text, width));
}

/* Leaves out the rows that fall outside the area. */
static void draw_wrapped_line(const Scene *scene, Rect area, int32_t row, const OutputLine *line,
                              Ink ink)
{
    const char *rest = line->text;
    do {
        const char *start = rest;
        const char *end = wrap_line(start, area.width - 2, &rest);
        if (row >= 0 && row < area.height) {
            Pen pen = pen_past_margin(scene, area, row, line);
            pen_bytes(&pen, ink, start, end);
        }
        row++;
    } while (*rest);
}

/* The cursor stays on its line as more come. With none, the view follows the newest. */
static uint64_t cursor_of(const ViewState *state, const Watched *watched)
{
    const uint64_t chosen = (uint64_t)state->row - 1;
    if (state->row <= 0 || chosen >= watched->totals.output_lines)
        return watched->totals.output_lines;
    return chosen > oldest_kept(watched) ? chosen : oldest_kept(watched);
}

static void draw_view(const Scene *scene, Rect area)
{
    const Watched *watched = &scene->model->watched;
    const uint64_t lines = watched->totals.output_lines;
    const uint64_t cursor = cursor_of(scene->state, watched);
    area = draw_title(scene, area);
    int32_t total = 0;
    int32_t above = 0;
    for (uint64_t i = oldest_kept(watched); i < lines; i++) {
        total += height_of(line_at(watched, i), area.width - 2);
        above = i < cursor ? total : above;
    }
    const int32_t top = cursor_top(above, area.height, total);
    int32_t row = -top;
    for (uint64_t i = oldest_kept(watched); i < lines; i++) {
        draw_wrapped_line(scene, area, row, line_at(watched, i),
                          i == cursor ? ROLE_SELECTED : ROLE_TEXT);
        row += height_of(line_at(watched, i), area.width - 2);
    }
    draw_scrollbar(scene->grid, area, top, total);
}

static bool apply_view(ViewState *state, const Model *model, const Command *command)
{
    const Watched *watched = &model->watched;
    const uint64_t oldest = oldest_kept(watched);
    const int32_t kept = (int32_t)(watched->totals.output_lines - oldest);
    int32_t row = (int32_t)(cursor_of(state, watched) - oldest);
    if (!cursor_move(&row, kept + 1, command))
        return false;
    state->row = row < kept && oldest < INT32_MAX - OUTPUT_KEPT ? (int32_t)oldest + row + 1 : 0;
    return true;
}

const ViewInfo WATCHED_OUTPUT_VIEW = {.draw = draw_view, .apply = apply_view};
