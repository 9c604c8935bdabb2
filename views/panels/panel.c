#include "views/panels/panels.h"

enum { FRAME_ROWS = 2, FRAME_COLUMNS = 3, LEAST_MARGIN = 4, LEAST_LIST_ROWS = 4 };

/* Brighter than the panes' borders, so that it stands in front of them. */
static const Ink PANEL_BORDER = ROLE_HEADING;

Rect panel_draw_box(Grid *grid, Rect area, int32_t width, int32_t height, const char *title)
{
    /* A sliver of the view around the box would be mere noise. */
    const bool wide = width + 2 * LEAST_MARGIN > area.width;
    const bool tall = height + 2 * LEAST_MARGIN > area.height;
    width = wide ? area.width : width;
    height = int_min(height, area.height);
    const Rect box =
        rect_part(area, (area.width - width) / 2, (area.height - height) / 2, width, height);
    const int32_t blank_rows = tall ? LEAST_MARGIN : 0;
    draw_fill(grid, rect_inset(area, box.x - area.x - 1, int_max(0, box.y - area.y - blank_rows)),
              ROLE_TEXT, ' ');
    grid_add_hotspot(grid, area, "key Escape");
    draw_box(grid, box, title);
    for (int32_t y = box.y; y < rect_bottom(box); y++)
        for (int32_t x = box.x; x < rect_right(box); x++)
            if (grid_at(grid, x, y)->ink == ROLE_BORDER)
                grid_paint(grid, (Rect){x, y, 1, 1}, PANEL_BORDER);
    return box;
}

void panel_draw_heading(Grid *grid, Rect line, const char *heading)
{
    Pen pen = pen_at(grid, line, 0);
    pen_fit(&pen, ROLE_HEADING, heading, line.width);
    pen.x++;
    pen_repeat(&pen, ROLE_BORDER, L'─', pen_room(&pen));
}

Panel panel_open(Grid *grid, Rect area, PanelPlan plan)
{
    const Rect box = panel_draw_box(grid, area, plan.width + FRAME_COLUMNS,
                                    plan.rows + 1 + plan.note_rows + FRAME_ROWS, plan.title);
    Pen pen = pen_at(grid, rect_inset(box, 2, 0), 0);
    if (text_width(plan.title) + 3 + text_width(plan.legend) <= pen_room(&pen))
        pen_right(&pen, ROLE_DIM, plan.legend);

    Panel panel = {0};
    Rect inside = rect_inset(box, 1, 1);
    if (plan.note_rows > 0 && inside.height > plan.note_rows + LEAST_LIST_ROWS) {
        panel.note = rect_inset(rect_cut_bottom(&inside, plan.note_rows), 1, 0);
        pen = pen_at(grid, box, rect_cut_bottom(&inside, 1).y - box.y);
        pen_text(&pen, PANEL_BORDER, "├");
        pen_repeat(&pen, PANEL_BORDER, L'─', inside.width);
        pen_text(&pen, PANEL_BORDER, "┤");
    }
    panel.top = cursor_top(plan.chosen, inside.height, plan.rows);
    draw_scrollbar(grid, inside, panel.top, plan.rows);
    panel.list = rect_part(inside, 0, 0, inside.width - 1, plan.rows);
    return panel;
}
