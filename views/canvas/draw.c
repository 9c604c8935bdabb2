#include "views/canvas/draw.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

Pen pen_at(Grid *grid, Rect area, int32_t row)
{
    return (Pen){grid, rect_part(area, 0, row, area.width, 1), area.x, area.y + row};
}

void pen_move(Pen *pen, int32_t column)
{
    pen->x = pen->clip.x + column;
}

int32_t pen_room(const Pen *pen)
{
    return rect_is_empty(pen->clip) ? 0 : int_max(0, rect_right(pen->clip) - pen->x);
}

static Rect drawn_since(const Pen *pen, int32_t start)
{
    return rect_overlap(pen->clip, (Rect){start, pen->y, pen->x - start, 1});
}

static void pen_put(Pen *pen, Ink ink, uint32_t character)
{
    const int32_t width = glyph_width(character);
    if (width < 0)
        return;
    const int32_t first = width == 0 ? pen->x - 1 : pen->x;
    if (rect_holds(pen->clip, first, pen->y) && pen->x + width <= rect_right(pen->clip))
        grid_put(pen->grid, pen->x, pen->y, character, ink);
    pen->x += width;
}

Rect pen_bytes(Pen *pen, Ink ink, const char *start, const char *end)
{
    const int32_t from = pen->x;
    while (start < end)
        pen_put(pen, ink, utf8_next(&start, end));
    return drawn_since(pen, from);
}

Rect pen_text(Pen *pen, Ink ink, const char *text)
{
    return pen_bytes(pen, ink, text, text + strlen(text));
}

Rect pen_format(Pen *pen, Ink ink, const char *format, ...)
{
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return pen_text(pen, ink, text);
}

Rect pen_repeat(Pen *pen, Ink ink, uint32_t character, int32_t count)
{
    const int32_t from = pen->x;
    for (int32_t i = 0; i < count; i++)
        pen_put(pen, ink, character);
    return drawn_since(pen, from);
}

/* The end of the longest start of the text that fits. */
static const char *fitting_end(const char *text, const char *end, int32_t width)
{
    while (text < end) {
        const char *next = text;
        width -= int_max(0, glyph_width(utf8_next(&next, end)));
        if (width < 0)
            break;
        text = next;
    }
    return text;
}

Rect pen_fit(Pen *pen, Ink ink, const char *text, int32_t width)
{
    width = int_min(width, pen_room(pen));
    const char *end = text + strlen(text);
    if (fitting_end(text, end, width) == end)
        return pen_bytes(pen, ink, text, end);
    const int32_t from = pen->x;
    if (width > 0) {
        pen_bytes(pen, ink, text, fitting_end(text, end, width - 1));
        pen_put(pen, ink, L'…');
    }
    return drawn_since(pen, from);
}

Rect pen_right(Pen *pen, Ink ink, const char *text)
{
    pen_move(pen, int_max(0, pen->clip.width - text_width(text)));
    return pen_fit(pen, ink, text, pen->clip.width);
}

Rect pen_centre(Pen *pen, Ink ink, const char *text)
{
    pen_move(pen, int_max(0, (pen->clip.width - text_width(text)) / 2));
    return pen_fit(pen, ink, text, pen->clip.width);
}

Rect pen_bar(Pen *pen, Ink ink, double share, int32_t width)
{
    const int32_t from = pen->x;
    const int32_t filled = (int32_t)lround(fmin(fmax(share, 0), 1) * width);
    pen_repeat(pen, ink, L'━', filled);
    pen_repeat(pen, ROLE_BORDER, L'─', width - filled);
    return drawn_since(pen, from);
}

void draw_fill(Grid *grid, Rect area, Ink ink, uint32_t character)
{
    for (int32_t y = area.y; y < rect_bottom(area); y++)
        for (int32_t x = area.x; x < rect_right(area); x++)
            grid_put(grid, x, y, character, ink);
}

const char *wrap_line(const char *text, int32_t width, const char **rest)
{
    const char *limit = text + strcspn(text, "\n");
    const char *end = fitting_end(text, limit, width);
    if (end < limit) {
        const char *space = end;
        while (space > text && *space != ' ')
            space--;
        if (space > text)
            end = space;
        else if (end == text)
            utf8_next(&end, limit); /* not even one character fits, but wrapping must go on */
    }
    *rest = end + strspn(end, " ");
    if (**rest == '\n')
        ++*rest;
    return end;
}

int32_t wrap_height(const char *text, int32_t width)
{
    int32_t rows = 0;
    for (; *text; rows++)
        wrap_line(text, width, &text);
    return rows;
}

int32_t draw_wrapped(Grid *grid, Rect area, Ink ink, const char *text)
{
    int32_t row = 0;
    for (; *text && row < area.height; row++) {
        Pen pen = pen_at(grid, area, row);
        const char *start = text;
        const char *end = wrap_line(start, area.width, &text);
        if (*text && row == area.height - 1) {
            pen_bytes(&pen, ink, start, fitting_end(start, end, area.width - 1));
            pen_put(&pen, ink, L'…');
        } else {
            pen_bytes(&pen, ink, start, end);
        }
    }
    return row;
}

Rect draw_rule(Grid *grid, Rect area, Ink title_ink, const char *title, const char *figure)
{
    const Rect rule = rect_cut_top(&area, 1);
    draw_fill(grid, rule, ROLE_BORDER, L'─');
    Pen pen = pen_at(grid, rect_inset(rule, 1, 0), 0);
    if (*title) {
        pen_put(&pen, title_ink, ' ');
        pen_fit(&pen, title_ink, title, pen_room(&pen) - 1);
        pen_put(&pen, title_ink, ' ');
    }
    const int32_t width = text_width(figure) + 2;
    if (*figure && width < pen_room(&pen)) {
        pen_move(&pen, pen.clip.width - width);
        pen_format(&pen, ROLE_DIM, " %s ", figure);
    }
    return area;
}

Rect draw_pane(Grid *grid, Rect area, Ink title_ink, const char *title, const char *figure)
{
    if (area.width < 2 || area.height < 2)
        return (Rect){area.x, area.y, 0, 0};
    const int32_t right = rect_right(area) - 1;
    const int32_t bottom = rect_bottom(area) - 1;
    draw_fill(grid, (Rect){area.x, area.y, 1, area.height}, ROLE_BORDER, L'│');
    draw_fill(grid, (Rect){right, area.y, 1, area.height}, ROLE_BORDER, L'│');
    draw_fill(grid, (Rect){area.x, bottom, area.width, 1}, ROLE_BORDER, L'─');
    draw_rule(grid, rect_inset(area, 1, 0), title_ink, title, figure);
    grid_put(grid, area.x, area.y, L'╭', ROLE_BORDER);
    grid_put(grid, right, area.y, L'╮', ROLE_BORDER);
    grid_put(grid, area.x, bottom, L'╰', ROLE_BORDER);
    grid_put(grid, right, bottom, L'╯', ROLE_BORDER);
    return rect_inset(area, 2, 1);
}

Rect draw_box(Grid *grid, Rect area, const char *title)
{
    draw_fill(grid, area, ROLE_TEXT, ' ');
    draw_pane(grid, area, ROLE_HEADING, title, "");
    grid_add_hotspot(grid, area, "%s", "");
    return rect_inset(area, 1, 1);
}

void draw_column(Grid *grid, Rect area, Ink ink, uint64_t value, uint64_t most)
{
    enum { STEPS = 8 };
    if (rect_is_empty(area))
        return;
    if (value == 0) {
        draw_fill(grid, rect_cut_bottom(&area, 1), ROLE_BORDER, L'▁');
        return;
    }
    /* The top step stays free, so that charts in neighbouring rows do not run together. */
    const double share = value < most ? (double)value / (double)most : 1;
    int32_t steps = 1 + (int32_t)ceil(share * (area.height * STEPS - 2));
    for (; steps > 0; steps -= STEPS)
        draw_fill(grid, rect_cut_bottom(&area, 1), ink,
                  (uint32_t)(L'▁' + int_min(steps, STEPS) - 1));
}

void draw_scrollbar(Grid *grid, Rect area, int32_t first, int32_t total)
{
    if (total <= area.height)
        return;
    const Rect track = rect_cut_right(&area, 1);
    const int32_t length = int_max(1, track.height * track.height / total);
    const int64_t top = (int64_t)first * (track.height - length) / (total - track.height);
    draw_fill(grid, track, ROLE_BORDER, L'│');
    draw_fill(grid, rect_part(track, 0, (int32_t)top, 1, length), ROLE_DIM, L'█');
}
