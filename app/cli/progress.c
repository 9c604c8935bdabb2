#include "app/cli/progress.h"

#include <unistd.h>

static const Nanos PERIOD = 100 * MILLISECOND;

Progress progress_start(FILE *stream, bool ascii)
{
    const Nanos wall = nanos_wall();
    return (Progress){.page = page_on(stream, ascii),
                      .wanted = isatty(fileno(stream)),
                      .started = wall,
                      .drawn = wall};
}

void progress_show(Progress *progress, uint64_t done, uint64_t total, const char *units)
{
    const Nanos wall = progress->wanted ? nanos_wall() : 0;
    if (!progress->wanted || wall - progress->drawn < PERIOD)
        return;
    const double share = total > 0 ? (double)done / (double)total : 0;
    /* A ^C that is echoed meanwhile must not wrap the line, which would leave the bar behind. */
    Grid grid = page_grid(&progress->page, progress->page.width - (int32_t)sizeof "^C", 1);
    Pen pen = pen_at(&grid, (Rect){0, 0, grid.width, 1}, 0);
    pen_bar(&pen, ROLE_CHART, share, grid.width * 2 / 5);
    pen_format(&pen, ROLE_TEXT, "  %s ", count_label(done).text);
    if (total > 0)
        pen_format(&pen, ROLE_TEXT, "of %s ", count_label(total).text);
    pen_text(&pen, ROLE_TEXT, units);
    const double spent = (double)(wall - progress->started) / (double)SECOND;
    if (share > 0 && spent >= 1)
        pen_format(&pen, ROLE_DIM, ", %.0fs to go", spent / share - spent);
    fputc('\r', progress->page.stream);
    page_print_row(&progress->page, &grid, 0);
    fprintf(progress->page.stream, "%*s\r", pen_room(&pen), "");
    grid_free(&grid);
    progress->drawn = wall;
    progress->shown = true;
}

void progress_end(Progress *progress)
{
    if (progress->shown)
        fprintf(progress->page.stream, "\r%*s\r", progress->page.width - 1, "");
    progress->shown = false;
}
