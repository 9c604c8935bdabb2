#include "app/export/shot.h"

#include <unistd.h>

#include "app/export/atomic_file.h"
#include "app/export/subject.h"
#include "engine/base/xdg.h"

bool shot_write(const char *path, bool replace, const Medium *medium, Setup setup,
                const Picture *picture, Text *warning, Problem *problem)
{
    AtomicFile draft;
    if (!atomic_file_open(&draft, path, replace, problem))
        return false;
    setup.stream = draft.stream;
    setup.file = draft.temporary;
    if (medium->still(&setup, picture, warning, problem))
        return atomic_file_keep(&draft, problem);
    atomic_file_drop(&draft);
    return false;
}

/* A terminal too large for a slide gets a larger picture. */
static Size room_for(Size cells)
{
    const int32_t times = 1 + int_max((cells.width - 1) / 240, (cells.height - 1) / 67);
    return (Size){SLIDE.width * times, SLIDE.height * times};
}

bool shot_take(const Player *player, const Grid *screen, const char *typed, Text *report,
               Problem *problem)
{
    char path[MAX_PATH];
    Text expanded = TEXT_IN(path);
    xdg_add_expanded(&expanded, typed);
    const Medium *medium = medium_of(path, true, problem);
    if (!medium)
        return false;
    if (access(path, F_OK) == 0) {
        problem_set(problem, "this file exists already; choose another name");
        return problem_at(problem, path, 0);
    }
    const bool drawn = screen && screen->width > 0 && screen->height > 0;
    Setup setup = {.title = subject_glance_at(player).title,
                   .cells = drawn ? (Size){screen->width, screen->height} : USUAL_SCREEN};
    if (!geometry_fit(&setup.geometry, setup.cells, room_for(setup.cells), problem))
        return false;

    Grid grid = {.ascii = screen && screen->ascii};
    Picture picture = {0};
    grid_resize(&grid, setup.cells.width, setup.cells.height);
    player_draw(player, &grid);
    picture_take(&picture, setup.cells, &grid, (Rect){0, 0, grid.width, grid.height},
                 player_theme(player));
    char buffer[MAX_TEXT];
    Text warning = TEXT_IN(buffer);
    const bool written = shot_write(path, false, medium, setup, &picture, &warning, problem);
    text_addf(report, "Wrote %s%s%s.", typed, warning.length > 0 ? ", but " : "", buffer);
    picture_free(&picture);
    grid_free(&grid);
    return written;
}
