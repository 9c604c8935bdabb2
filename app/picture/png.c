/* A still as a PNG. */
#include <png.h>

#include "app/picture/canvas.h"
#include "app/picture/format.h"

bool png_still(const Setup *setup, const Picture *picture, Text *warning, Problem *problem)
{
    Canvas canvas;
    if (!canvas_open(&canvas, &setup->geometry, problem))
        return false;
    canvas_paint(&canvas, picture);
    /* "Fast" leaves out the row filters, and flat colours pack better without them. */
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)setup->geometry.pixels.width,
                       .height = (png_uint_32)setup->geometry.pixels.height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    const bool written = png_image_write_to_stdio(&image, setup->stream, 0, canvas.pixels, 0, NULL);
    canvas_close(&canvas, warning);
    /* The stream's owner reports a failed write, with its errno. */
    return written || ferror(setup->stream) || problem_set(problem, "libpng: %s", image.message);
}
