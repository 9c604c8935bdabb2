/* The Ps: a row each, or rows in several columns, or a heat map. */
#include "views/overview/overview.h"

enum { MOST_IN_ROWS = 128 };

/* The fewest columns that fit the Ps into so many rows; 0 if it takes a heat map. */
static int32_t columns_needed(const Model *model, int32_t width, int32_t rows)
{
    const int32_t count = procs_in_use(model);
    if (rows < 1 || count > MOST_IN_ROWS)
        return 0;
    const int32_t columns = (count + rows - 1) / rows;
    return columns == 1 || width / columns >= proc_row_least_width(model) ? columns : 0;
}

int32_t procs_height(const Model *model, int32_t width, int32_t most)
{
    const int32_t columns = columns_needed(model, width, most - 1);
    if (columns == 0)
        return heat_map_height(model, width, most);
    return 1 + (procs_in_use(model) + columns - 1) / columns;
}

void procs_draw(Overview *overview, Rect area)
{
    const Scene *scene = overview->scene;
    const int32_t count = procs_in_use(scene->model);
    const int32_t columns = columns_needed(scene->model, area.width, area.height - 1);
    if (columns == 0) {
        heat_map_draw(overview, area);
        return;
    }
    overview->one_column = columns == 1;
    const Rect heading = rect_cut_top(&area, 1);
    overview->heading = heading;
    const int32_t rows = (count + columns - 1) / columns;
    const int32_t pitch = area.height >= 2 * rows - 1 ? 2 : 1;
    rect_cut_top(&area, area.height > 2 * rows ? 1 : 0);
    const int32_t width = area.width / columns;
    const bool pointed = target_is(scene->state->pointed, TARGET_PANE, PANE_PROCS);
    draw_fill(scene->grid, heading, pointed ? ROLE_POINTED : ROLE_TEXT, ' ');
    for (int32_t p = 0; p < count; p++) {
        const int32_t x = p / rows * width;
        if (p % rows == 0)
            proc_row_draw_heading(overview, rect_part(heading, x, 0, width, 1),
                                  pointed ? ROLE_POINTED : ROLE_DIM);
        proc_row_draw(overview, rect_part(area, x, p % rows * pitch, width, 1), p);
    }
    if (pointed) {
        grid_put(scene->grid, heading.x, heading.y, L'▼', ROLE_POINTED);
        grid_put(scene->grid, rect_right(heading) - 1, heading.y, L'▼', ROLE_POINTED);
    }
}
