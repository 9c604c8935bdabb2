#include "app/picture/shot.h"

#include <unistd.h>

#include "app/picture/atomic_file.h"
#include "engine/base/xdg.h"

bool shot_write(const char *path, bool replace, const FileFormat *format, Setup setup,
                const Picture *picture, Text *warning, Problem *problem)
{
    AtomicFile file;
    if (!atomic_file_open(&file, path, replace, problem))
        return false;
    setup.stream = file.stream;
    setup.file = file.temporary;
    if (format->still(&setup, picture, warning, problem))
        return atomic_file_keep(&file, problem);
    atomic_file_drop(&file);
    return false;
}

/* A terminal too large for a slide gets a larger picture. */
static Size room_for(Size cells)
{
    const int32_t times = 1 + int_max((cells.width - 1) / 240, (cells.height - 1) / 67);
    return (Size){SLIDE.width * times, SLIDE.height * times};
}

bool shot_take(const Grid *grid, const Theme *theme, const char *title, const char *typed,
               Text *report, Problem *problem)
{
    char path[MAX_PATH];
    Text expanded = TEXT_IN(path);
    xdg_add_expanded(&expanded, typed);
    const FileFormat *format = file_format_of(path, true, problem);
    if (!format)
        return false;
    if (access(path, F_OK) == 0) {
        problem_set(problem, "this file exists already; choose another name");
        return problem_at(problem, path, 0);
    }
    Setup setup = {.title = title, .cells = {grid->width, grid->height}};
    if (!geometry_fit(&setup.geometry, setup.cells, room_for(setup.cells), problem))
        return false;

    Picture picture = {0};
    picture_take(&picture, setup.cells, grid, (Rect){0, 0, grid->width, grid->height}, theme);
    char buffer[MAX_TEXT];
    Text warning = TEXT_IN(buffer);
    const bool written = shot_write(path, false, format, setup, &picture, &warning, problem);
    text_addf(report, "Wrote %s%s%s.", typed, warning.length > 0 ? ", but " : "", buffer);
    picture_free(&picture);

    return written;
}
