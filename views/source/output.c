/* What the program printed, with the goroutine that printed each line. */
#include "views/source/pane.h"
#include "views/widgets/chip.h"
#include "views/widgets/palette.h"

enum { STAMPS_FROM = 50, STAMP_WIDTH = 9, MOST_WRAPPED = 3 };

int32_t output_pane_height(const Scene *scene)
{
    return scene->model->output.count > 0 || source_prints(scene) ? 7 : 0;
}

static int32_t rows_of(const OutputLine *line, Rect words)
{
    return int_clamp(wrap_height(line->text, words.width), 1, int_min(MOST_WRAPPED, words.height));
}

static void draw_margin(const Scene *scene, Rect margin, const OutputLine *line, bool stamped)
{
    Pen pen = pen_at(scene->grid, margin, 0);
    if (stamped)
        pen_format(&pen, ROLE_DIM, "%*s ", STAMP_WIDTH - 1, scene_stamp(scene, line->t).text);
    if (line->g == NO_G) {
        pen_text(&pen, ROLE_DIM, line->on_stderr ? "▌" : "");
        return;
    }
    const Rect chip =
        pen_format(&pen, palette_ink(scene, line->func, line->home) | INK_BOLD, "G%u", line->g);
    grid_add_hotspot(scene->grid, chip, "select G%u", line->g);
}

void output_pane_draw(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const Output *output = &model->output;
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    if (output->count > 0)
        text_addf(&text, "%s line%s", count_label(output->count).text,
                  output->count == 1 ? "" : "s");
    Rect words = pane_box(scene, area, PANE_OUTPUT, "output", figure);
    if (output->count == 0) {
        draw_wrapped(scene->grid, words, ROLE_DIM,
                     scene->state->source_text && !source_prints(scene) && !model_is_probed(model)
                         ? "This program has no print."
                         : "Nothing is printed yet.");
        return;
    }
    const bool stamped = words.width >= STAMPS_FROM && !model->watched.on;
    const int32_t chip = model->watched.on ? 0 : chip_width(model->totals.created);
    Rect margin = rect_cut_left(&words, (stamped ? STAMP_WIDTH : 0) + chip + 1);
    const Rect whole = words;

    uint64_t first = output->count;
    for (int32_t left = whole.height; first > output_oldest(output); first--) {
        left -= rows_of(output_line(output, first - 1), whole);
        if (left < 0)
            break;
    }
    for (uint64_t i = first; i < output->count; i++) {
        const OutputLine *line = output_line(output, i);
        const int32_t rows = rows_of(line, whole);
        draw_margin(scene, rect_cut_top(&margin, rows), line, stamped);
        draw_wrapped(scene->grid, rect_cut_top(&words, rows),
                     i + 1 == output->count ? ROLE_TEXT | INK_BOLD : ROLE_TEXT, line->text);
    }
}
