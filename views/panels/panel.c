#include "views/panels/panels.h"

enum { NOTE_ROWS = 2, FRAME_ROWS = 3, FRAME_COLUMNS = 4, LEAST_MARGIN = 4 };

Panel panel_open(Grid *grid, Rect area, PanelPlan plan)
{
    /* A sliver of the view beside the box would be mere noise. */
    int32_t width = plan.width + FRAME_COLUMNS;
    int32_t height = plan.rows + NOTE_ROWS + FRAME_ROWS;
    width = width + 2 * LEAST_MARGIN > area.width ? area.width : width;
    height = height + LEAST_MARGIN > area.height ? area.height : height;
    const Rect box =
        rect_part(area, (area.width - width) / 2, (area.height - height) / 2, width, height);
    grid_add_hotspot(grid, area, "key Escape");
    Rect inside = draw_box(grid, box, plan.title);
    Pen pen = pen_at(grid, rect_inset(box, 2, 0), box.height - 1);
    if (text_width(plan.legend) <= pen_room(&pen))
        pen_right(&pen, ROLE_DIM, plan.legend);

    Panel panel = {0};
    if (inside.height > 2 * (NOTE_ROWS + 1)) {
        const Rect note = rect_cut_bottom(&inside, NOTE_ROWS + 1);
        panel.note = rect_inset(draw_rule(grid, note, ROLE_TEXT, "", ""), 1, 0);
    }
    panel.top = cursor_top(plan.chosen, inside.height, plan.rows);
    draw_scrollbar(grid, inside, panel.top, plan.rows);
    panel.list = rect_part(inside, 0, 0, inside.width - 1, plan.rows);
    return panel;
}
