#include "app/export/picture.h"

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

bool plate_fit(Plate *plate, Size cells, Size room, Problem *problem)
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
    *plate =
        (Plate){pixels, cell, (pixels.width - used.width) / 2, (pixels.height - used.height) / 2};
    return true;
}

double plate_font_size(const Plate *plate)
{
    return plate->cell.width / ADVANCE;
}

int32_t plate_baseline(const Plate *plate)
{
    return (int32_t)lround((plate->cell.height + (ASCENT - DESCENT) * plate_font_size(plate)) / 2);
}

Rect plate_underline(const Plate *plate, int32_t columns)
{
    const int32_t thickness = int_max(plate->cell.height / 18, 1);
    const int32_t y =
        int_min(plate_baseline(plate) + 2 * thickness, plate->cell.height - thickness);
    return (Rect){0, y, columns * plate->cell.width, thickness};
}

static size_t patch_count(Size size)
{
    return (size_t)size.width * (size_t)size.height;
}

static void resize(Picture *picture, Size size)
{
    picture->patches = memory_resize(picture->patches, patch_count(size) + 1, sizeof(Patch));
    picture->size = size;
}

static Patch patch_of(Cell cell, const Theme *theme)
{
    const Style style = theme->styles[ink_role(cell.ink)];
    const uint32_t looks = style.attributes | (uint32_t)cell.ink >> 8;
    const bool reverse = looks & LOOK_REVERSE;
    Patch patch = {.character = cell.character,
                   .mark = cell.mark,
                   .fg = reverse ? style.bg : style.fg,
                   .bg = reverse ? style.fg : style.bg,
                   .bold = looks & LOOK_BOLD,
                   .underline = looks & LOOK_UNDERLINE};
    /* Blanks that look alike must compare alike, or they would be drawn again. */
    if (patch.character == ' ' && !patch.mark && !patch.underline)
        patch = (Patch){.character = ' ', .fg = patch.bg, .bg = patch.bg};
    return patch;
}

void picture_take(Picture *picture, Size size, const Grid *grid, Rect area, const Theme *theme)
{
    resize(picture, size);
    picture->background = theme->styles[ROLE_TEXT].bg;
    area = rect_part(rect_overlap(area, (Rect){0, 0, grid->width, grid->height}), 0, 0, size.width,
                     size.height);
    Patch *patch = picture->patches;
    for (int32_t y = 0; y < size.height; y++) {
        for (int32_t x = 0; x < size.width; x++) {
            const bool inside = x < area.width && y < area.height;
            const Cell *from = inside ? grid_at(grid, area.x + x, area.y + y) : NULL;
            Cell cell = from ? *from : (Cell){.character = ' ', .ink = ROLE_TEXT};
            const bool loses_tail = from && x + 1 == area.width && rect_right(area) < grid->width &&
                                    from[1].character == WIDE_TAIL;
            if (loses_tail || (x == 0 && cell.character == WIDE_TAIL))
                cell = (Cell){.character = ' ', .ink = cell.ink};
            *patch++ = patch_of(cell, theme);
        }
    }
}

void picture_copy(Picture *to, const Picture *from)
{
    resize(to, from->size);
    to->background = from->background;
    memcpy(to->patches, from->patches, patch_count(from->size) * sizeof(Patch));
}

void picture_free(Picture *picture)
{
    free(picture->patches);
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
    return a->patches && b->patches && a->size.width == b->size.width &&
           a->size.height == b->size.height && a->background == b->background;
}

bool picture_changed(const Picture *picture, const Picture *before, int32_t x, int32_t y)
{
    return !comparable(picture, before) ||
           memcmp(picture_at(picture, x, y), picture_at(before, x, y), sizeof(Patch)) != 0;
}

bool picture_equal(const Picture *a, const Picture *b)
{
    return comparable(a, b) &&
           memcmp(a->patches, b->patches, patch_count(a->size) * sizeof(Patch)) == 0;
}

void patch_text(Text *out, const Patch *patch)
{
    if (patch->character != WIDE_TAIL)
        text_add_character(out, patch->character);
    if (patch->mark)
        text_add_character(out, patch->mark);
}
