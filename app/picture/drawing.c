#include "app/picture/drawing.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H
#include <math.h>
#include <stdlib.h>

#include "app/picture/canvas.h"
#include "app/picture/xml.h"
#include "engine/base/memory.h"
#include "views/canvas/draw.h"

enum { FT_PIXEL = 64 };

struct Drawing {
    FILE *out;
    Grid line; /* text is laid out in this, which knows the widths of characters */

    /* For a PNG. FreeType fills the shapes too. */
    uint8_t *pixels;
    FT_Library library;
    Font *fonts[LETTER_SIZES];
    uint32_t colour;
    uint8_t opacity;
};

Size drawing_letter(LetterSize size)
{
    static const Size sizes[LETTER_SIZES] = {{15, 30}, {18, 36}, {26, 52}};
    return sizes[size];
}

static void destroy(Drawing *drawing)
{
    for (size_t i = 0; i < LETTER_SIZES; i++)
        if (drawing->fonts[i])
            font_close(drawing->fonts[i]);
    if (drawing->library)
        FT_Done_FreeType(drawing->library);
    grid_free(&drawing->line);
    free(drawing->pixels);
    free(drawing);
}

Drawing *drawing_open(FILE *stream, bool as_png, const char *title, uint32_t background,
                      Problem *problem)
{
    Drawing *drawing = memory_alloc(1, sizeof *drawing);
    drawing->out = stream;
    for (LetterSize size = 0; as_png && size < LETTER_SIZES; size++) {
        drawing->fonts[size] = font_open(&(Geometry){.cell = drawing_letter(size)}, problem);
        if (!drawing->fonts[size]) {
            destroy(drawing);
            return NULL;
        }
    }
    if (as_png && FT_Init_FreeType(&drawing->library) != 0)
        memory_exhausted();
    if (as_png) {
        drawing->pixels = memory_alloc((size_t)SLIDE.width * (size_t)SLIDE.height, CHANNELS);
    } else {
        xml_open_svg(stream, SLIDE);
        fputs(">\n<title>", stream);
        xml_put_text(stream, title);
        fputs("</title>\n", stream);
    }
    const Vertex whole[] = {
        {0, 0}, {SLIDE.width, 0}, {SLIDE.width, SLIDE.height}, {0, SLIDE.height}};
    drawing_fill(drawing, whole, COUNT_OF(whole), background, OPAQUE);
    return drawing;
}

bool drawing_close(Drawing *drawing, Text *warning, Problem *problem)
{
    bool written = true;
    for (size_t i = 0; drawing->pixels && i < LETTER_SIZES && warning->length == 0; i++)
        font_warn(drawing->fonts[i], warning);
    if (drawing->pixels)
        written = png_write_pixels(drawing->out, drawing->pixels, SLIDE, problem);
    else
        fputs("</svg>\n", drawing->out);
    destroy(drawing);
    return written;
}

static void paint(const Drawing *drawing, int32_t x, int32_t y, uint32_t colour, uint8_t coverage)
{
    if (x >= 0 && y >= 0 && x < SLIDE.width && y < SLIDE.height)
        canvas_cover(drawing->pixels + ((ptrdiff_t)y * SLIDE.width + x) * CHANNELS, colour,
                     coverage);
}

static void paint_spans(int y, int count, const FT_Span *spans, void *context)
{
    const Drawing *drawing = context;
    for (const FT_Span *span = spans; span < spans + count; span++)
        for (int32_t x = span->x; x < span->x + span->len; x++)
            paint(drawing, x, y, drawing->colour,
                  (uint8_t)(span->coverage * drawing->opacity / OPAQUE));
}

static void fill_pixels(Drawing *drawing, const Vertex *corners, size_t count)
{
    FT_Outline outline;
    if (FT_Outline_New(drawing->library, (FT_UInt)count, 1, &outline) != 0)
        memory_exhausted();
    for (size_t i = 0; i < count; i++) {
        outline.points[i] =
            (FT_Vector){lround(corners[i].x * FT_PIXEL), lround(corners[i].y * FT_PIXEL)};
        outline.tags[i] = FT_CURVE_TAG_ON;
    }
    outline.contours[0] = (count - 1) & INT16_MAX;
    FT_Raster_Params wanted = {.flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT,
                               .gray_spans = paint_spans,
                               .user = drawing};
    FT_Outline_Render(drawing->library, &outline, &wanted);
    FT_Outline_Done(drawing->library, &outline);
}

void drawing_fill(Drawing *drawing, const Vertex *corners, size_t count, uint32_t colour,
                  uint8_t opacity)
{
    if (drawing->pixels) {
        drawing->colour = colour;
        drawing->opacity = opacity;
        fill_pixels(drawing, corners, count);
        return;
    }
    fputs("<polygon points=\"", drawing->out);
    for (size_t i = 0; i < count; i++) {
        xml_put_number(drawing->out, fmax(corners[i].x, 0), ",");
        xml_put_number(drawing->out, fmax(corners[i].y, 0), i + 1 < count ? " " : "\"");
    }
    if (opacity < OPAQUE)
        fprintf(drawing->out, " opacity=\"0.%02d\"", opacity * 100 / OPAQUE);
    fprintf(drawing->out, " fill=\"#%06x\"/>\n", colour);
}

void drawing_line(Drawing *drawing, Vertex from, Vertex to, double width, uint32_t colour)
{
    const double angle = atan2(to.y - from.y, to.x - from.x);
    const Vertex side = {-sin(angle) * width / 2, cos(angle) * width / 2};
    const Vertex corners[] = {{from.x + side.x, from.y + side.y},
                              {to.x + side.x, to.y + side.y},
                              {to.x - side.x, to.y - side.y},
                              {from.x - side.x, from.y - side.y}};
    drawing_fill(drawing, corners, COUNT_OF(corners), colour, OPAQUE);
}

static void paint_text(Drawing *drawing, Rect box, LetterSize size, uint32_t colour,
                       int32_t columns)
{
    const Size letter = drawing_letter(size);
    const Cell *cells = drawing->line.cells;
    for (int32_t column = 0, span = 1; column < columns; column += span) {
        const StyledCell styled = {cells[column].character, cells[column].mark,
                                   .bold = size > LETTERS_SMALL};
        span = column + 1 < columns && cells[column + 1].character == WIDE_TAIL ? 2 : 1;
        const uint8_t *coverage = font_mask(drawing->fonts[size], &styled, span);
        for (int32_t y = 0; y < letter.height; y++)
            for (int32_t x = 0; x < span * letter.width; x++)
                paint(drawing, box.x + column * letter.width + x, box.y + y, colour, *coverage++);
    }
}

void drawing_text(Drawing *drawing, Vertex corner, LetterSize size, uint32_t colour,
                  const char *text, int32_t columns)
{
    const Geometry geometry = {.cell = drawing_letter(size)};
    grid_resize(&drawing->line, int_max(columns, 1), 1);
    Pen pen = pen_at(&drawing->line, (Rect){0, 0, columns, 1}, 0);
    columns = pen_fit(&pen, ROLE_TEXT, text, columns).width;
    const Rect box = {(int32_t)lround(corner.x), (int32_t)lround(corner.y),
                      columns * geometry.cell.width, geometry.cell.height};
    if (drawing->pixels) {
        paint_text(drawing, box, size, colour, columns);
        return;
    }
    char buffer[MAX_TEXT];
    Text shown = TEXT_IN(buffer);
    grid_row_text(&drawing->line, 0, &shown);
    fprintf(drawing->out, "<text x=\"%d\" y=\"%d\" textLength=\"%d\" fill=\"#%06x\"%s font-size=\"",
            box.x, box.y + geometry_baseline(&geometry), box.width, colour,
            size > LETTERS_SMALL ? " font-weight=\"bold\"" : "");
    xml_put_number(drawing->out, geometry_font_size(&geometry), "\">");
    xml_put_text(drawing->out, buffer);
    fputs("</text>\n", drawing->out);
}
