#include <math.h>

#include "views/stats/stats.h"
#include "views/widgets/chart.h"
#include "views/widgets/chip.h"

enum { LEAST_BAR_ROW = 15, TALLEST_BAR = 4 };

/* Of the time for which the P has existed. */
static double busy_share(const Scene *scene, int32_t p)
{
    const Model *model = scene->model;
    const Nanos existed = model_elapsed(model, scene_now(scene)) - model->ps[p].absent;
    return existed > 0 ? fmin(1, (double)model_busy(model, p, scene_now(scene)) / (double)existed)
                       : 0;
}

static void draw_busy_row(const Scene *scene, Rect area, int32_t p)
{
    Grid *grid = scene->grid;
    const double share = busy_share(scene, p);
    Pen pen = pen_at(grid, area, area.height / 2);
    pen.x++;
    chip_p(&pen, scene, p);
    pen_move(&pen, area.width - 5);
    pen_format(&pen, ROLE_TEXT | INK_BOLD, "%4.0f%%", 100 * share);

    rect_cut_left(&area, chip_width((uint64_t)procs_in_use(scene->model) - 1) + 2);
    rect_cut_right(&area, 5);
    const int32_t height = chart_band_height(grid, area.height);
    chart_fill_up(grid, rect_cut_left(&area, (int32_t)lround(share * area.width)), ROLE_GOOD,
                  height);
    chart_fill_up(grid, area, grid->flat ? ROLE_BORDER : ink_shade(ROLE_BORDER, SHADE_MEDIUM),
                  grid->flat ? 1 : height);
}

/* Too many Ps for a row each: a column for each or for a few, and the selected one's row below. */
static void draw_busy_columns(const Scene *scene, Rect area)
{
    enum { FINE = 1000 };
    const int32_t procs = procs_in_use(scene->model);
    const int32_t selected = selected_proc(scene->state, scene->model);
    draw_busy_row(scene, rect_cut_bottom(&area, 1), selected);
    if (rect_is_empty(area))
        return;
    const int32_t each = (procs + area.width - 1) / area.width;
    const int32_t across = (procs + each - 1) / each;
    const int32_t width = area.width / across;
    rect_cut_left(&area, (area.width - across * width) / 2);
    for (int32_t first = 0; first < procs; first += each) {
        double share = 0;
        const int32_t count = int_min(each, procs - first);
        for (int32_t i = 0; i < count; i++)
            share += busy_share(scene, first + i) / count;
        const int32_t place = first / each;
        const Rect column = rect_part(area, place * width, 0, width, area.height);
        const Ink ink = ink_shade(ROLE_GOOD, place % 2 ? SHADE_STRONG : SHADE_FULL);
        draw_column(scene->grid, column, selected / each == place ? ROLE_PROC : ink,
                    (uint64_t)(share * FINE), FINE);
        grid_add_hotspot(scene->grid, column, "select P%d", first);
    }
}

void utilisation_draw(const Scene *scene, Rect area)
{
    const int32_t procs = procs_in_use(scene->model);
    double mean = 0;
    for (int32_t p = 0; p < procs; p++)
        mean += busy_share(scene, p) / procs;
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    text_addf(&text, "mean %s", share_label(mean).text);
    area = draw_pane(scene->grid, area, ROLE_HEADING, "utilisation", figure);
    if (area.height == 0)
        return;
    const int32_t columns = (procs + area.height - 1) / area.height;
    if (columns > 1 && area.width / columns < LEAST_BAR_ROW) {
        draw_busy_columns(scene, area);
        return;
    }
    const int32_t rows = (procs + columns - 1) / columns;
    const int32_t pitch = int_min(area.height / rows, TALLEST_BAR);
    const int32_t width = (area.width + 1) / columns;
    rect_cut_top(&area, (area.height - rows * pitch) / 2);
    for (int32_t p = 0; p < procs; p++)
        draw_busy_row(scene, rect_part(area, p / rows * width, p % rows * pitch, width - 1, pitch),
                      p);
}
