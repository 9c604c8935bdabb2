/* A film as a GIF. A frame holds only the cells that changed, with the rest transparent, and has a
 * palette of just the colours in those: few colours make short codes. */
#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "app/picture/canvas.h"
#include "app/picture/format.h"
#include "app/picture/shape.h"
#include "engine/base/memory.h"
#include "themes/colour.h"

/* Edges have this many steps from background to ink: the three shades are among them. */
enum { LEVELS = 5 };
enum { MOST_COLOURS = 256, TRANSPARENT = 0, LONGEST_DELAY = UINT16_MAX };

typedef struct {
    GifFileType *file;
    FILE *out;
    int error; /* giflib's first */
    Geometry geometry;
    int32_t rate;
    Font *font;
    Picture shown;
    uint8_t *pixels; /* of the frame's area, row by row */
    uint32_t palette[MOST_COLOURS];
    int32_t colours;
} Gif;

static int put_bytes(GifFileType *file, const GifByteType *bytes, int count)
{
    return (int)fwrite(bytes, 1, (size_t)count, file->UserData);
}

static bool check(Gif *gif, int result)
{
    if (result == GIF_ERROR && gif->error == 0)
        gif->error = gif->file->Error ? gif->file->Error : E_GIF_ERR_WRITE_FAILED;
    return gif->error == 0;
}

static void *gif_open(const Setup *setup, Problem *problem)
{
    static const char looping[] = "NETSCAPE2.0";
    static const uint8_t for_ever[] = {1, 0, 0};
    Font *font = font_open(&setup->geometry, problem);
    if (!font)
        return NULL;
    int error = 0;
    GifFileType *file = EGifOpen(setup->stream, put_bytes, &error);
    if (!file) {
        font_close(font);
        problem_set(problem, "giflib: %s", GifErrorString(error));
        return NULL;
    }
    const Size size = setup->geometry.pixels;
    Gif *gif = memory_alloc(1, sizeof *gif);
    *gif = (Gif){file,
                 setup->stream,
                 .geometry = setup->geometry,
                 .rate = setup->rate,
                 .font = font,
                 .pixels = memory_alloc((size_t)size.width, (size_t)size.height)};
    EGifSetGifVersion(file, true);
    check(gif, EGifPutScreenDesc(file, size.width, size.height, 8, 0, NULL));
    check(gif, EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE));
    check(gif, EGifPutExtensionBlock(file, sizeof looping - 1, looping));
    check(gif, EGifPutExtensionBlock(file, sizeof for_ever, for_ever));
    check(gif, EGifPutExtensionTrailer(file));
    return gif;
}

static int32_t distance(uint32_t a, uint32_t b)
{
    int32_t sum = 0;
    for (uint32_t channel = 0; channel < CHANNELS; channel++)
        sum += abs(colour_channel(a, channel) - colour_channel(b, channel));
    return sum;
}

/* Adds the colour if it is new; once the palette is full, it takes the nearest. */
static uint8_t index_of(Gif *gif, uint32_t rgb)
{
    for (int32_t i = TRANSPARENT + 1; i < gif->colours; i++)
        if (gif->palette[i] == rgb)
            return (uint8_t)i;
    if (gif->colours < MOST_COLOURS) {
        gif->palette[gif->colours] = rgb;
        return (uint8_t)gif->colours++;
    }
    int32_t best = TRANSPARENT + 1;
    for (int32_t i = best; i < gif->colours; i++)
        best = distance(gif->palette[i], rgb) < distance(gif->palette[best], rgb) ? i : best;
    return (uint8_t)best;
}

static Rect changed_area(const Gif *gif, const Picture *picture)
{
    if (!gif->shown.cells || gif->shown.background != picture->background)
        return (Rect){0, 0, gif->geometry.pixels.width, gif->geometry.pixels.height};
    int32_t left = INT32_MAX;
    int32_t right = 0;
    int32_t top = INT32_MAX;
    int32_t bottom = 0;
    for (int32_t y = 0; y < picture->size.height; y++) {
        for (int32_t x = 0; x < picture->size.width; x += picture_columns(picture, x, y)) {
            if (!picture_changed(picture, &gif->shown, x, y))
                continue;
            const Rect cell = geometry_cell(&gif->geometry, x, y, picture_columns(picture, x, y));
            left = int_min(left, cell.x);
            right = int_max(right, rect_right(cell));
            top = int_min(top, cell.y);
            bottom = rect_bottom(cell);
        }
    }
    return right > 0 ? (Rect){left, top, right - left, bottom - top} : (Rect){0, 0, 1, 1};
}

static void paint_cell(Gif *gif, Rect area, const Picture *picture, int32_t column, int32_t row)
{
    const StyledCell *styled = picture_at(picture, column, row);
    const int32_t columns = picture_columns(picture, column, row);
    const Rect box = geometry_cell(&gif->geometry, column, row, columns);
    const uint8_t *coverage = font_mask(gif->font, styled, columns);
    uint8_t indices[LEVELS] = {TRANSPARENT};
    for (ptrdiff_t y = box.y; y < rect_bottom(box); y++) {
        uint8_t *pixel = gif->pixels + (y - area.y) * area.width + (box.x - area.x);
        for (int32_t x = 0; x < box.width; x++) {
            const int32_t level = (*coverage++ * (LEVELS - 1) + OPAQUE / 2) / OPAQUE;
            if (indices[level] == TRANSPARENT)
                indices[level] =
                    index_of(gif, canvas_blend(styled, (uint8_t)(level * OPAQUE / (LEVELS - 1))));
            pixel[x] = indices[level];
        }
    }
}

static void paint(Gif *gif, Rect area, const Picture *picture)
{
    const bool whole = !gif->shown.cells || gif->shown.background != picture->background;
    gif->colours = TRANSPARENT + 1;
    memset(gif->pixels, whole ? index_of(gif, colour_rgb(picture->background)) : TRANSPARENT,
           (size_t)area.width * (size_t)area.height);
    for (int32_t y = 0; y < picture->size.height; y++)
        for (int32_t x = 0; x < picture->size.width; x += picture_columns(picture, x, y))
            if (picture_changed(picture, &gif->shown, x, y))
                paint_cell(gif, area, picture, x, y);
}

static bool put_image(Gif *gif, const Picture *picture, int32_t delay)
{
    const Rect area = changed_area(gif, picture);
    paint(gif, area, picture);
    picture_copy(&gif->shown, picture);

    GifColorType colours[MOST_COLOURS] = {{0}};
    for (int32_t i = 0; i < gif->colours; i++)
        colours[i] = (GifColorType){(GifByteType)colour_channel(gif->palette[i], 0),
                                    (GifByteType)colour_channel(gif->palette[i], 1),
                                    (GifByteType)colour_channel(gif->palette[i], 2)};
    const int bits = GifBitSize(gif->colours);
    const ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colours};
    const GraphicsControlBlock control = {
        .DisposalMode = DISPOSE_DO_NOT, .DelayTime = delay, .TransparentColor = TRANSPARENT};
    GifByteType extension[4];
    const int length = (int)EGifGCBToExtension(&control, extension);
    return check(gif, EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, length, extension)) &&
           check(gif, EGifPutImageDesc(gif->file, area.x, area.y, area.width, area.height, false,
                                       &map)) &&
           check(gif, EGifPutLine(gif->file, gif->pixels, area.width * area.height));
}

static bool gif_add(void *film, const Frame *frame)
{
    Gif *gif = film;
    /* Both ends are rounded, not the length, so that the errors do not add up. */
    int64_t left =
        (frame->start + frame->length) * 100 / gif->rate - frame->start * 100 / gif->rate;
    for (; left > 0 && gif->error == 0; left -= LONGEST_DELAY)
        put_image(gif, frame->picture, (int32_t)(left < LONGEST_DELAY ? left : LONGEST_DELAY));
    return gif->error == 0;
}

static bool gif_close(void *film, Text *warning, Problem *problem)
{
    Gif *gif = film;
    int error = 0;
    EGifCloseFile(gif->file, &error);
    error = gif->error ? gif->error : error;
    /* The stream's owner reports a failed write, with its errno. */
    const bool fine =
        error == 0 || ferror(gif->out) || problem_set(problem, "giflib: %s", GifErrorString(error));
    font_warn(gif->font, warning);
    font_close(gif->font);
    picture_free(&gif->shown);
    free(gif->pixels);
    free(gif);
    return fine;
}

const FilmCalls GIF_FILM = {gif_open, gif_add, gif_close};
