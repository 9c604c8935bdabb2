#include "app/picture/canvas.h"

#include <stdlib.h>

#include "app/picture/shape.h"
#include "engine/base/memory.h"
#include "themes/colour.h"

bool canvas_open(Canvas *canvas, const Geometry *geometry, Problem *problem)
{
    *canvas = (Canvas){.geometry = *geometry, .font = font_open(geometry, problem)};
    if (!canvas->font)
        return false;
    canvas->size = (size_t)geometry->pixels.width * (size_t)geometry->pixels.height * CHANNELS;
    canvas->pixels = memory_alloc(canvas->size, 1);
    return true;
}

void canvas_close(Canvas *canvas, Text *warning)
{
    font_warn(canvas->font, warning);
    font_close(canvas->font);
    picture_free(&canvas->painted);
    free(canvas->pixels);
}

static uint32_t mix(uint32_t fg, uint32_t bg, uint8_t coverage)
{
    uint32_t mixed = 0;
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        const int32_t sum = colour_channel(fg, channel) * coverage +
                            colour_channel(bg, channel) * (OPAQUE - coverage);
        mixed = mixed << 8 | (uint32_t)((sum + OPAQUE / 2) / OPAQUE);
    }
    return mixed;
}

uint32_t canvas_blend(const StyledCell *styled, uint8_t coverage)
{
    return mix(colour_rgb(styled->fg), colour_rgb(styled->bg), coverage);
}

static void put_pixel(uint8_t *pixel, uint32_t rgb)
{
    for (uint32_t channel = 0; channel < CHANNELS; channel++)
        pixel[channel] = (uint8_t)colour_channel(rgb, channel);
}

void canvas_cover(uint8_t *pixel, uint32_t rgb, uint8_t coverage)
{
    put_pixel(pixel, mix(rgb, (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]), coverage));
}

static void paint_cell(Canvas *canvas, const Picture *picture, int32_t column, int32_t row)
{
    const StyledCell *styled = picture_at(picture, column, row);
    const int32_t columns = picture_columns(picture, column, row);
    const Rect box = geometry_cell(&canvas->geometry, column, row, columns);
    const uint8_t *coverage = font_mask(canvas->font, styled, columns);
    const uint32_t fg = colour_rgb(styled->fg);
    const uint32_t bg = colour_rgb(styled->bg);
    for (ptrdiff_t y = box.y; y < rect_bottom(box); y++) {
        uint8_t *pixel = canvas->pixels + (y * canvas->geometry.pixels.width + box.x) * CHANNELS;
        for (int32_t x = 0; x < box.width; x++, pixel += CHANNELS, coverage++)
            put_pixel(pixel, *coverage == 0 ? bg : mix(fg, bg, *coverage));
    }
}

void canvas_paint(Canvas *canvas, const Picture *picture)
{
    if (!canvas->painted.cells || canvas->painted.background != picture->background) {
        const uint32_t margin = colour_rgb(picture->background);
        for (size_t i = 0; i < canvas->size; i += CHANNELS)
            put_pixel(canvas->pixels + i, margin);
    }
    for (int32_t y = 0; y < picture->size.height; y++)
        for (int32_t x = 0; x < picture->size.width; x += picture_columns(picture, x, y))
            if (picture_changed(picture, &canvas->painted, x, y))
                paint_cell(canvas, picture, x, y);
    picture_copy(&canvas->painted, picture);
}
