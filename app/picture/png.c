/* A still as a PNG. */
#include <png.h>

#include "app/picture/canvas.h"
#include "app/picture/format.h"

bool png_write_pixels(FILE *stream, const uint8_t *pixels, Size size, Problem *problem)
{
    /* "Fast" leaves out the row filters, and flat colours pack better without them. */
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)size.width,
                       .height = (png_uint_32)size.height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    return png_image_write_to_stdio(&image, stream, 0, pixels, 0, NULL) || ferror(stream) ||
           problem_set(problem, "libpng: %s", image.message);
}

bool png_still(const Setup *setup, const Picture *picture, Text *warning, Problem *problem)
{
    Canvas canvas;
    if (!canvas_open(&canvas, &setup->geometry, problem))
        return false;
    canvas_paint(&canvas, picture);
    const bool written =
        png_write_pixels(setup->stream, canvas.pixels, setup->geometry.pixels, problem);
    canvas_close(&canvas, warning);
    return written;
}
