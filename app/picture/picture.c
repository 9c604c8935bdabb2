#include "app/picture/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum { LEAST_CELL_WIDTH = 5, MOST_CELL_HEIGHT = 96 };

/* DejaVu Sans Mono's proportions, in ems. Menlo and Liberation Mono are as wide. */
static const double ADVANCE = 1233.0 / 2048, ASCENT = 0.928, DESCENT = 0.236;

/* Even unless it is all of an odd room. */
static int32_t with_margin(int32_t used, int32_t margin, int32_t room)
{
    return int_min((used + margin + 1) / 2 * 2, room);
}

bool geometry_fit(Geometry *geometry, Size cells, Size room, Problem *problem)
{
    /* A cell is from 1.85 to 2.2 times as high as it is wide. */
    Size cell = {room.width / cells.width, int_min(room.height / cells.height, MOST_CELL_HEIGHT)};
    cell.width = int_min(cell.width, cell.height * 100 / 185);
    cell.height = int_min(cell.height, cell.width * 22 / 10);
    if (cell.width < LEAST_CELL_WIDTH)
        return problem_set(problem,
                           "%dx%d cells are too small to read in %dx%d pixels; try a smaller "
                           "--size or more --pixels",
                           cells.width, cells.height, room.width, room.height);
    const Size used = {cell.width * cells.width, cell.height * cells.height};
    Size pixels = room;
    if (used.width * 8 < room.width * 7 || used.height * 8 < room.height * 7)
        pixels = (Size){with_margin(used.width, cell.width, room.width),
                        with_margin(used.height, cell.width, room.height)};
    *geometry = (Geometry){pixels, cell, (pixels.width - used.width) / 2,
                           (pixels.height - used.height) / 2};
    return true;
}

double geometry_font_size(const Geometry *geometry)
{
    return geometry->cell.width / ADVANCE;
}

int32_t geometry_baseline(const Geometry *geometry)
{
    return (int32_t)lround(
        (geometry->cell.height + (ASCENT - DESCENT) * geometry_font_size(geometry)) / 2);
}

Rect geometry_underline(const Geometry *geometry, int32_t columns)
{
    const int32_t thickness = int_max(geometry->cell.height / 18, 1);
    const int32_t y =
        int_min(geometry_baseline(geometry) + 2 * thickness, geometry->cell.height - thickness);
    return (Rect){0, y, columns * geometry->cell.width, thickness};
}

static size_t cell_count(Size size)
{
    return (size_t)size.width * (size_t)size.height;
}

static void resize(Picture *picture, Size size)
{
    picture->cells = memory_resize(picture->cells, cell_count(size) + 1, sizeof(StyledCell));
    picture->size = size;
}

static StyledCell styled_of(Cell cell, const Theme *theme)
{
    uint32_t character = cell.character;
    const Style style = ink_resolve(cell.ink, &character, theme, DEPTH_256);
    StyledCell styled = {character,
                         cell.mark,
                         .fg = style.fg,
                         .bg = style.bg,
                         .bold = style.attributes & LOOK_BOLD,
                         .underline = style.attributes & LOOK_UNDERLINE};
    /* Blanks that look alike must compare alike, or they would be drawn again. */
    if (styled.character == ' ' && !styled.mark && !styled.underline)
        styled = (StyledCell){.character = ' ', .fg = styled.bg, .bg = styled.bg};
    styled.block = character == cell.character ? 0 : cell.character;
    return styled;
}

void picture_take(Picture *picture, Size size, const Grid *grid, Rect area, const Theme *theme)
{
    resize(picture, size);
    picture->background = theme->styles[ROLE_TEXT].bg;
    area = rect_part(rect_overlap(area, (Rect){0, 0, grid->width, grid->height}), 0, 0, size.width,
                     size.height);
    StyledCell *styled = picture->cells;
    for (int32_t y = 0; y < size.height; y++) {
        for (int32_t x = 0; x < size.width; x++) {
            const bool inside = x < area.width && y < area.height;
            const Cell *from = inside ? grid_at(grid, area.x + x, area.y + y) : NULL;
            Cell cell = from ? *from : (Cell){.character = ' ', .ink = ROLE_TEXT};
            const bool loses_tail = from && x + 1 == area.width && rect_right(area) < grid->width &&
                                    from[1].character == WIDE_TAIL;
            if (loses_tail || (x == 0 && cell.character == WIDE_TAIL))
                cell = (Cell){.character = ' ', .ink = cell.ink};
            *styled++ = styled_of(cell, theme);
        }
    }
}

void picture_copy(Picture *to, const Picture *from)
{
    resize(to, from->size);
    to->background = from->background;
    memcpy(to->cells, from->cells, cell_count(from->size) * sizeof(StyledCell));
}

void picture_free(Picture *picture)
{
    free(picture->cells);
    *picture = (Picture){0};
}

int32_t picture_columns(const Picture *picture, int32_t x, int32_t y)
{
    const bool wide =
        x + 1 < picture->size.width && picture_at(picture, x + 1, y)->character == WIDE_TAIL;
    return wide ? 2 : 1;
}

static bool comparable(const Picture *a, const Picture *b)
{
    return a->cells && b->cells && a->size.width == b->size.width &&
           a->size.height == b->size.height && a->background == b->background;
}

bool picture_changed(const Picture *picture, const Picture *before, int32_t x, int32_t y)
{
    return !comparable(picture, before) ||
           memcmp(picture_at(picture, x, y), picture_at(before, x, y), sizeof(StyledCell)) != 0;
}

bool picture_equal(const Picture *a, const Picture *b)
{
    return comparable(a, b) &&
           memcmp(a->cells, b->cells, cell_count(a->size) * sizeof(StyledCell)) == 0;
}

void styled_text(Text *out, const StyledCell *styled)
{
    if (styled->character != WIDE_TAIL)
        text_add_character(out, styled->character);
    if (styled->mark)
        text_add_character(out, styled->mark);
}
