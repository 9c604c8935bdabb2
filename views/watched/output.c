/* A real program's output: a view that wraps its lines, and scrolls. */
#include "views/watched/watched.h"

static Rect draw_title(const Scene *scene, Rect area)
{
    const uint64_t lines = scene->model->watched.totals.output_lines;
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    text_addf(&text, "%s line%s", count_label(lines).text, lines == 1 ? "" : "s");
    return draw_pane(scene->grid, area, ROLE_HEADING, "the program's output", figure);
}

static Pen pen_past_margin(const Scene *scene, Rect area, int32_t row, const OutputLine *line)
{
    Pen pen = pen_at(scene->grid, area, row);
    pen_text(&pen, ROLE_DIM, line->on_stderr ? "▌" : " ");
    return pen;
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
static uint64_t cursor_of(const ViewState *state, const Output *output)
{
    const uint64_t chosen = (uint64_t)state->row - 1;
    if (state->row <= 0 || chosen >= output->count)
        return output->count;
    return chosen > output_oldest(output) ? chosen : output_oldest(output);
}

static void draw_view(const Scene *scene, Rect area)
{
    const Output *output = &scene->model->output;
    const uint64_t lines = output->count;
    const uint64_t cursor = cursor_of(scene->state, output);
    area = draw_title(scene, area);
    int32_t total = 0;
    int32_t above = 0;
    for (uint64_t i = output_oldest(output); i < lines; i++) {
        total += height_of(output_line(output, i), area.width - 2);
        above = i < cursor ? total : above;
    }
    const int32_t top = cursor_top(above, area.height, total);
    int32_t row = -top;
    for (uint64_t i = output_oldest(output); i < lines; i++) {
        draw_wrapped_line(scene, area, row, output_line(output, i),
                          i == cursor ? ROLE_SELECTED : ROLE_TEXT);
        row += height_of(output_line(output, i), area.width - 2);
    }
    draw_scrollbar(scene->grid, area, top, total);
}

static bool apply_view(ViewState *state, const Model *model, const Command *command)
{
    const Output *output = &model->output;
    const uint64_t oldest = output_oldest(output);
    const int32_t kept = (int32_t)(output->count - oldest);
    int32_t row = (int32_t)(cursor_of(state, output) - oldest);
    if (!cursor_move(&row, kept + 1, command))
        return false;
    state->row = row < kept && oldest < INT32_MAX - OUTPUT_KEPT ? (int32_t)oldest + row + 1 : 0;
    return true;
}

const ViewInfo WATCHED_OUTPUT_VIEW = {.name = "output", .draw = draw_view, .apply = apply_view};
