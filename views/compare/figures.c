/* Both sides' figures, face to face. */
#include <math.h>

#include "views/compare/standing.h"

enum { VALUE_WIDTH = 6, LEAST_BAR = 3, NARROW = 22 };

/* The value stands next to the name, and the bar grows away from it. */
static void draw_half(Grid *grid, Rect half, const Measure *measure, int32_t side)
{
    const bool differs = measure->contrast >= NOTABLE_CONTRAST;
    Rect (*const cut_inner)(Rect *, int32_t) = side == 0 ? rect_cut_right : rect_cut_left;
    const char *value = measure->shown[side].text;
    const int32_t width = text_width(value);
    const bool has_bar = half.width > VALUE_WIDTH + LEAST_BAR;
    Pen pen = pen_at(grid, cut_inner(&half, int_max(width, has_bar ? VALUE_WIDTH : 0)), 0);
    (side == 0 ? pen_right : pen_text)(&pen, differs ? side_ink(side) | INK_BOLD : ROLE_TEXT,
                                       value);
    if (!has_bar)
        return;
    const int32_t track = half.width + int_max(0, width - VALUE_WIDTH) - 1;
    cut_inner(&half, 1);
    draw_fill(grid, cut_inner(&half, (int32_t)ceil(measure->shares[side] * track)),
              differs ? side_ink(side) : ROLE_BORDER, L'▆');
}

static void draw_row(Grid *grid, Rect line, const Measure *measure, int32_t name_width)
{
    const int32_t value =
        int_max(text_width(measure->shown[0].text), text_width(measure->shown[1].text));
    const int32_t half = int_max((line.width - name_width) / 2 - 1, value);
    draw_half(grid, rect_cut_left(&line, half), measure, 0);
    draw_half(grid, rect_cut_right(&line, half), measure, 1);
    Pen pen = pen_at(grid, rect_inset(line, 1, 0), 0);
    pen.x += int_max(0, (pen_room(&pen) - text_width(measure->name)) / 2);
    pen_fit(&pen, measure->contrast >= NOTABLE_CONTRAST ? ROLE_TEXT : ROLE_DIM, measure->name,
            pen_room(&pen));
}

/* The first ones while the race is on, so that they hold still; then those that differ most. */
static Measures those_that_fit(const Standing *standing, size_t rows)
{
    Measures measures = standing->measures;
    for (; measures.count > rows; measures.count--) {
        size_t least = measures.count - 1;
        for (size_t i = least; i-- > 0 && standing->verdict.kind != VERDICT_OPEN;)
            least = measures.items[i].contrast < measures.items[least].contrast ? i : least;
        for (size_t i = least; i + 1 < measures.count; i++)
            measures.items[i] = measures.items[i + 1];
    }
    return measures;
}

void figures_draw(const Standing *standing, Rect area)
{
    Grid *grid = standing->scenes[0].grid;
    Pen pen = pen_at(grid, rect_inset(area, 2, 0), 0);
    area = draw_pane(grid, area, ROLE_HEADING, "", "");
    if (rect_is_empty(area))
        return;
    pen_text(&pen, side_ink(0) | INK_BOLD, " ◄ A ");
    pen_right(&pen, side_ink(1) | INK_BOLD, " B ► ");
    pen = pen_at(grid, pen.clip, 0);
    pen_centre(&pen, ROLE_HEADING, " figures ");

    if (area.width < NARROW)
        area = (Rect){area.x - 1, area.y, area.width + 2, area.height};
    const Measures measures = those_that_fit(standing, (size_t)area.height);
    const int32_t count = (int32_t)measures.count;
    const int32_t pitch = 2 * count - 1 <= area.height ? 2 : 1;
    rect_cut_top(&area, (area.height - (count - 1) * pitch - 1) / 2);
    int32_t name_width = 0;
    for (int32_t i = 0; i < count; i++)
        name_width = int_max(name_width, text_width(measures.items[i].name));
    for (int32_t i = 0; i < count; i++)
        draw_row(grid, rect_part(area, 0, i * pitch, area.width, 1), &measures.items[i],
                 name_width);
}

void figures_draw_side(const Standing *standing, int32_t side, Rect area)
{
    Grid *grid = standing->scenes[side].grid;
    area = draw_pane(grid, area, ROLE_HEADING, "figures", "");
    const Measures measures = those_that_fit(standing, (size_t)area.height);
    for (size_t i = 0; i < measures.count; i++) {
        const Measure *measure = &measures.items[i];
        const bool differs = measure->contrast >= NOTABLE_CONTRAST;
        Pen pen = pen_at(grid, area, (int32_t)i);
        const Rect value = pen_right(&pen, differs ? side_ink(side) | INK_BOLD : ROLE_TEXT,
                                     measure->shown[side].text);
        pen = pen_at(grid, area, (int32_t)i);
        pen_fit(&pen, differs ? ROLE_TEXT : ROLE_DIM, measure->name, area.width - value.width - 1);
    }
}
