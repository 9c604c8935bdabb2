#include "views/canvas/grid.h"

#include <stdarg.h>
#include <stdlib.h>

#include "engine/base/memory.h"
#include "views/canvas/glyph.h"

static Rect whole(const Grid *grid)
{
    return (Rect){0, 0, grid->width, grid->height};
}

static Cell *cell_at(Grid *grid, int32_t x, int32_t y)
{
    return &grid->cells[(size_t)y * (size_t)grid->width + (size_t)x];
}

void grid_resize(Grid *grid, int32_t width, int32_t height)
{
    grid->width = int_max(width, 0);
    grid->height = int_max(height, 0);
    const size_t count = (size_t)grid->width * (size_t)grid->height;
    grid->cells = memory_resize(grid->cells, count + 1, sizeof(Cell));
    grid_clear(grid);
}

void grid_clear(Grid *grid)
{
    const size_t count = (size_t)grid->width * (size_t)grid->height;
    for (size_t i = 0; i < count; i++)
        grid->cells[i] = (Cell){.character = ' ', .ink = ROLE_TEXT};
    grid->cursor_x = grid->cursor_y = -1;
    grid->hotspot_count = 0;
    for (size_t pane = 0; pane < MAX_PANES; pane++)
        grid->panes[pane] = (Rect){0};
    grid->caption = grid->body = (Rect){0};
}

void grid_free(Grid *grid)
{
    free(grid->cells);
    free(grid->hotspots);
    *grid = (Grid){0};
}

static void replace_cell(Grid *grid, int32_t x, int32_t y, uint32_t character, Ink ink)
{
    Cell *cell = cell_at(grid, x, y);
    if (cell->character == WIDE_TAIL)
        cell[-1] = (Cell){.character = ' ', .ink = cell[-1].ink};
    else if (x + 1 < grid->width && cell[1].character == WIDE_TAIL)
        cell[1].character = ' ';
    *cell = (Cell){.character = character, .ink = ink};
}

static void add_mark(Grid *grid, int32_t x, int32_t y, uint32_t mark)
{
    if (grid->ascii || mark > UINT16_MAX || !rect_holds(whole(grid), x, y))
        return;
    Cell *cell = cell_at(grid, x, y);
    if (cell->character == WIDE_TAIL)
        cell--;
    if (cell->mark == 0)
        cell->mark = (uint16_t)mark;
}

int32_t grid_put(Grid *grid, int32_t x, int32_t y, uint32_t character, Ink ink)
{
    if (character_is_control(character))
        character = character == '\t' ? ' ' : REPLACEMENT_CHARACTER;
    const int32_t width = glyph_width(character);
    if (width == 0)
        add_mark(grid, x - 1, y, character);
    if (width <= 0)
        return 0;

    const Rect cells = rect_overlap(whole(grid), (Rect){x, y, width, 1});
    if (rect_is_empty(cells))
        return width;
    if (cells.width < width)
        character = ' ';
    if (grid->ascii)
        character = glyph_ascii(character);
    for (int32_t column = cells.x; column < rect_right(cells); column++)
        replace_cell(grid, column, y, character, ink);
    if (cells.width == 2 && !grid->ascii)
        cell_at(grid, x + 1, y)->character = WIDE_TAIL;
    return width;
}

void grid_paint(Grid *grid, Rect area, Ink ink)
{
    area = rect_overlap(area, whole(grid));
    for (int32_t y = area.y; y < rect_bottom(area); y++)
        for (int32_t x = area.x; x < rect_right(area); x++)
            cell_at(grid, x, y)->ink = ink;
}

void grid_add_hotspot(Grid *grid, Rect area, const char *format, ...)
{
    area = rect_overlap(area, whole(grid));
    if (rect_is_empty(area))
        return;
    grid->hotspots = memory_reserve(grid->hotspots, &grid->hotspot_capacity,
                                    grid->hotspot_count + 1, sizeof(Hotspot));
    Hotspot *hotspot = &grid->hotspots[grid->hotspot_count++];
    hotspot->area = area;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(hotspot->action, sizeof hotspot->action, format, arguments);
    va_end(arguments);
}

const char *grid_action_at(const Grid *grid, int32_t x, int32_t y)
{
    for (size_t i = grid->hotspot_count; i > 0; i--) {
        const Hotspot *hotspot = &grid->hotspots[i - 1];
        if (rect_holds(hotspot->area, x, y))
            return hotspot->action[0] ? hotspot->action : NULL;
    }
    return NULL;
}

void grid_row_text(const Grid *grid, int32_t y, Text *out)
{
    if (y < 0 || y >= grid->height)
        return;
    int32_t end = grid->width;
    while (end > 0 && grid_at(grid, end - 1, y)->character == ' ' &&
           grid_at(grid, end - 1, y)->mark == 0)
        end--;
    for (int32_t x = 0; x < end; x++) {
        const Cell *cell = grid_at(grid, x, y);
        if (cell->character != WIDE_TAIL)
            text_add_character(out, cell->character);
        if (cell->mark)
            text_add_character(out, cell->mark);
    }
}
