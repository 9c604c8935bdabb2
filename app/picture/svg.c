/* A still as an SVG. Letters stay text, which can be searched and edited; lines and blocks are
 * geometry, so they join up whatever font the viewer has. */
#include <string.h>
#include <wchar.h>

#include "app/picture/format.h"
#include "app/picture/shape.h"
#include "app/picture/xml.h"

/* From here on come arrows and other symbols. The viewer may take one from a font of another
 * width, so each is placed by itself. */
enum { FIRST_SYMBOL = 0x2190 };

typedef struct {
    FILE *out;
    const Geometry *geometry;
    const Picture *picture;
} Svg;

static void put_rect(const Svg *svg, Rect cell, Rect box, uint8_t colour, uint8_t coverage)
{
    fprintf(svg->out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"",
            cell.x + box.x, cell.y + box.y, box.width, box.height, colour_rgb(colour));
    if (coverage < OPAQUE)
        fprintf(svg->out, " opacity=\"0.%02d\"", coverage * 100 / OPAQUE);
    fputs("/>\n", svg->out);
}

static void put_path(const Svg *svg, Rect cell, const Shape *shape, uint8_t colour)
{
    fputs("<polyline shape-rendering=\"auto\" points=\"", svg->out);
    for (size_t i = 0; i < shape->vertex_count; i++) {
        xml_put_number(svg->out, cell.x + shape->path[i].x, ",");
        xml_put_number(svg->out, cell.y + shape->path[i].y,
                       i + 1 < shape->vertex_count ? " " : "\"");
    }
    if (shape->stroke > 0)
        fprintf(svg->out, " fill=\"none\" stroke-width=\"%d\" stroke", shape->stroke);
    else
        fputs(" fill", svg->out);
    fprintf(svg->out, "=\"#%06x\"/>\n", colour_rgb(colour));
}

static bool shape_at(const Svg *svg, const StyledCell *styled, int32_t columns, Shape *shape)
{
    return shape_of(styled->character, columns * svg->geometry->cell.width,
                    svg->geometry->cell.height, shape);
}

/* Each of these draws the run of cells that starts at x, and returns its length. */

static int32_t put_background(const Svg *svg, int32_t x, int32_t y)
{
    const StyledCell *styled = picture_at(svg->picture, x, y);
    int32_t run = 1;
    while (x + run < svg->picture->size.width && styled[run].bg == styled->bg)
        run++;
    if (styled->bg != svg->picture->background)
        put_rect(svg, (Rect){0}, geometry_cell(svg->geometry, x, y, run), styled->bg, OPAQUE);
    return run;
}

/* A row of like shapes that fill their cells' width is one wide shape. */
static int32_t put_shape(const Svg *svg, int32_t x, int32_t y)
{
    const StyledCell *styled = picture_at(svg->picture, x, y);
    const bool stretches =
        styled->character && wcschr(L"─━═▀▁▂▃▄▅▆▇█░▒▓‾", (wchar_t)styled->character) != NULL;
    int32_t run = 1;
    while (stretches && x + run < svg->picture->size.width &&
           memcmp(styled, styled + run, sizeof *styled) == 0)
        run++;
    const Rect cell = geometry_cell(svg->geometry, x, y, run);
    Shape shape;
    shape_at(svg, styled, 1, &shape);
    if (stretches) {
        shape.box_count = 1;
        shape.hole_count = shape.hole_count > 0;
        shape.boxes[0].width = shape.holes[0].width = cell.width;
    }
    for (size_t i = 0; i < shape.box_count; i++)
        put_rect(svg, cell, shape.boxes[i], styled->fg, shape.coverage);
    for (size_t i = 0; i < shape.hole_count; i++)
        put_rect(svg, cell, shape.holes[i], styled->bg, OPAQUE);
    if (shape.vertex_count > 0)
        put_path(svg, cell, &shape, styled->fg);
    if (styled->underline)
        put_rect(svg, cell, geometry_underline(svg->geometry, run), styled->fg, OPAQUE);
    return run;
}

static bool joins_text(const Svg *svg, const StyledCell *first, int32_t x, int32_t y)
{
    if (x >= svg->picture->size.width || picture_columns(svg->picture, x, y) > 1)
        return false;
    const StyledCell *styled = picture_at(svg->picture, x, y);
    Shape shape;
    return styled->character < FIRST_SYMBOL && styled->character != ' ' &&
           styled->fg == first->fg && styled->bold == first->bold &&
           !shape_at(svg, styled, 1, &shape);
}

/* A run holds single spaces only, since XML may fold several into one. */
static int32_t put_text(const Svg *svg, int32_t x, int32_t y)
{
    const StyledCell *styled = picture_at(svg->picture, x, y);
    Shape shape;
    if (styled->character == ' ' || shape_at(svg, styled, 1, &shape))
        return 1;
    int32_t run = picture_columns(svg->picture, x, y);
    const bool joins = joins_text(svg, styled, x, y);
    while (joins && (joins_text(svg, styled, x + run, y) ||
                     (joins_text(svg, styled, x + run + 1, y) && styled[run].character == ' ')))
        run++;
    const Rect cell = geometry_cell(svg->geometry, x, y, run);
    fprintf(svg->out, "<text x=\"%d\" y=\"%d\" textLength=\"%d\" fill=\"#%06x\"%s>", cell.x,
            cell.y + geometry_baseline(svg->geometry), cell.width, colour_rgb(styled->fg),
            styled->bold ? " font-weight=\"bold\"" : "");
    for (int32_t i = 0; i < run; i++) {
        char buffer[16];
        Text text = TEXT_IN(buffer);
        styled_text(&text, styled + i);
        xml_put_text(svg->out, buffer);
    }
    fputs("</text>\n", svg->out);
    return run;
}

bool svg_still(const Setup *setup, const Picture *picture, Text *warning, Problem *problem)
{
    static int32_t (*const layers[])(const Svg *, int32_t, int32_t) = {put_background, put_shape,
                                                                       put_text};
    (void)warning;
    (void)problem;
    const Svg svg = {setup->stream, &setup->geometry, picture};
    const Size size = setup->geometry.pixels;
    xml_open_svg(svg.out, size);
    fputs(" shape-rendering=\"crispEdges\" font-size=\"", svg.out);
    xml_put_number(svg.out, geometry_font_size(svg.geometry), "\">\n<title>");
    xml_put_text(svg.out, setup->title);
    fputs("</title>\n", svg.out);
    put_rect(&svg, (Rect){0}, (Rect){0, 0, size.width, size.height}, picture->background, OPAQUE);
    for (size_t layer = 0; layer < COUNT_OF(layers); layer++)
        for (int32_t y = 0; y < picture->size.height; y++)
            for (int32_t x = 0; x < picture->size.width;)
                x += layers[layer](&svg, x, y);
    fputs("</svg>\n", svg.out);
    return true;
}
