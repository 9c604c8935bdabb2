#include <string.h>

#include "views/frame/frame.h"

enum { MOST_ROWS = 3 };

/* A line longer than the screen slides left, as far as keeps the cursor in sight. */
static void draw_line(const Scene *scene, Rect line)
{
    const PromptState *prompt = &scene->state->prompt;
    const size_t length = strlen(prompt->line);
    const char *cursor = prompt->line + (prompt->cursor < length ? prompt->cursor : length);
    draw_fill(scene->grid, line, ROLE_BAR, ' ');
    Pen pen = pen_at(scene->grid, rect_cut_left(&line, 2), 0);
    pen_text(&pen, ROLE_BAR_KEY, " :");

    const int32_t before = text_width_between(prompt->line, cursor);
    const int32_t slide = int_max(0, before - (line.width - 2));
    pen = pen_at(scene->grid, line, 0);
    pen_move(&pen, -slide);
    pen_text(&pen, ROLE_BAR | INK_BOLD, prompt->line);
    const char *advice = prompt->is_throw ? "enter throws it, esc cancels "
                                          : "tab completes, enter runs, esc cancels ";
    if (pen_room(&pen) > text_width(advice) + 4)
        pen_right(&pen, ROLE_BAR, advice);
    scene->grid->cursor_x = line.x + before - slide;
    scene->grid->cursor_y = line.y;
}

static Rect take_rows(const Scene *scene, Rect *above, int32_t rows)
{
    const Rect area = rect_cut_bottom(above, rows);
    draw_fill(scene->grid, area, ROLE_TEXT, ' ');
    grid_add_hotspot(scene->grid, area, "%s", "");
    return rect_inset(area, 1, 0);
}

static int32_t word_width(const Completions *completions, size_t i)
{
    return text_width(completions->words[i]) + 2;
}

/* Gives each word a row, as they flow across the width. */
static void flow_words(const Completions *completions, int32_t width, int32_t *rows)
{
    int32_t row = 0;
    int32_t used = 0;
    for (size_t i = 0; i < completions->count; i++) {
        if (used > 0 && used + word_width(completions, i) > width) {
            row++;
            used = 0;
        }
        used += word_width(completions, i);
        rows[i] = row;
    }
}

static void draw_completions(const Scene *scene, Rect *above)
{
    const PromptState *prompt = &scene->state->prompt;
    const Completions *completions = &prompt->completions;
    if (completions->count == 0)
        return;
    int32_t rows[MAX_COMPLETIONS] = {0};
    flow_words(completions, above->width - 3, rows);
    const int32_t total = rows[completions->count - 1] + 1;
    const Rect area = take_rows(scene, above, int_min(total, MOST_ROWS + 1));
    const bool chosen = prompt->chosen >= 0 && (size_t)prompt->chosen < completions->count;
    const int32_t first = chosen ? int_max(0, rows[prompt->chosen] - area.height + 1) : 0;
    Pen pen = {0};
    for (size_t i = 0; i < completions->count; i++) {
        if (i == 0 || rows[i] != rows[i - 1])
            pen = pen_at(scene->grid, area, rows[i] - first);
        pen_format(&pen, (int32_t)i == prompt->chosen ? ROLE_SELECTED : ROLE_TEXT, " %s ",
                   completions->words[i]);
    }
    draw_scrollbar(scene->grid, area, first, total);
}

static void draw_usage(const Scene *scene, Rect *above, const CommandInfo *command)
{
    const int32_t width = text_width(command->name) + text_width(command->args) + 4;
    const bool shares_row = width + text_width(command->help) <= above->width - 3;
    const Rect area = take_rows(scene, above, shares_row ? 1 : 2);
    Pen pen = pen_at(scene->grid, area, 0);
    pen_format(&pen, ROLE_HEADING, " %s ", command->name);
    pen_format(&pen, ROLE_TEXT, "%s  ", command->args);
    if (!shares_row)
        pen = pen_at(scene->grid, area, 1);
    pen_format(&pen, ROLE_DIM, " %s", command->help);
}

static void draw_error(const Scene *scene, Rect *above, const char *error)
{
    Rect area = take_rows(scene, above, int_min(wrap_height(error, above->width - 4), MOST_ROWS));
    Pen pen = pen_at(scene->grid, rect_cut_left(&area, 2), 0);
    pen_text(&pen, ROLE_BAD, "✗");
    draw_wrapped(scene->grid, area, ROLE_BAD, error);
}

void prompt_draw(const Scene *scene, Rect line, Rect above)
{
    const PromptState *prompt = &scene->state->prompt;
    const int32_t height = above.height;
    draw_line(scene, line);
    if (prompt->error[0])
        draw_error(scene, &above, prompt->error);
    else
        draw_completions(scene, &above);
    if (prompt->completions.command && !prompt->is_throw)
        draw_usage(scene, &above, prompt->completions.command);
    if (above.height < height && !prompt->is_throw)
        draw_rule(scene->grid, rect_cut_bottom(&above, 1), ROLE_HEADING, "command", "");
}
