#include "app/player/speaker.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/memory.h"
#include "views/canvas/draw.h"

#define CLEAR "\033[0m\033[H\033[2J"

enum { WIDEST = 160, TALLEST = 60, FRAME_BYTES = 8 * WIDEST * TALLEST };
static const Nanos SHORTEST_FRAME = 100 * MILLISECOND;

struct Speaker {
    int fd;
    Nanos began; /* the wall time at which the talk first moved, or 0 */
    Nanos drawn_at;
    Grid grid;
    char frame[FRAME_BYTES], sent[FRAME_BYTES];
};

static bool is_the_dashboard(int fd)
{
    struct stat ours;
    struct stat theirs;
    return tcgetpgrp(fd) == getpgrp() ||
           (fstat(STDOUT_FILENO, &ours) == 0 && fstat(fd, &theirs) == 0 &&
            ours.st_rdev == theirs.st_rdev);
}

Speaker *speaker_open(const char *path, Problem *problem)
{
    static const char advice[] = "run `tty` in another terminal, and give what it prints";
    const int fd = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        problem_set(problem, "cannot write to %s: %s; %s", path, strerror(errno), advice);
    } else if (!isatty(fd) || is_the_dashboard(fd)) {
        problem_set(problem, "%s is %s; %s", path,
                    isatty(fd) ? "the audience's terminal" : "no terminal", advice);
        close(fd);
    } else {
        Speaker *speaker = memory_alloc(1, sizeof *speaker);
        speaker->fd = fd;
        return speaker;
    }
    problem_at(problem, "--notes", 0);
    return NULL;
}

static bool send_text(const Speaker *speaker, const char *text)
{
    return write(speaker->fd, text, strlen(text)) == (ssize_t)strlen(text);
}

void speaker_close(Speaker *speaker)
{
    if (!speaker)
        return;
    if (speaker->drawn_at != 0)
        (void)send_text(speaker, CLEAR);
    close(speaker->fd);
    grid_free(&speaker->grid);
    free(speaker);
}

static const char *state_of(const ViewState *view)
{
    static const char *const states[] = {[PLAY_RUNNING] = "playing",
                                         [PLAY_PAUSED] = "held",
                                         [PLAY_ASKING] = "waiting",
                                         [PLAY_ENDED] = "ended"};
    return view->script == SCRIPT_LEFT ? "off script: u rejoins" : states[view->play];
}

/* Cuts a box for the text off the bottom of the area. */
static void draw_line_box(Grid *grid, Rect *area, const char *title, const char *text)
{
    const int32_t rows = int_clamp(wrap_height(text, area->width - 4), 1, grid->height / 6);
    const Rect box = rect_cut_bottom(area, int_max(rows, 1) + 2);
    draw_wrapped(grid, draw_pane(grid, box, ROLE_HEADING, title, ""), ROLE_TEXT, text);
}

static void draw(Speaker *speaker, Screen *screen, Nanos elapsed)
{
    const ViewState *view = &screen->state->view;
    Grid *grid = &speaker->grid;
    Rect area = {0, 0, grid->width, grid->height};
    Pen pen = pen_at(grid, rect_inset(rect_cut_top(&area, 1), 1, 0), 0);
    pen_format(&pen, ROLE_TEXT | INK_BOLD, "%" PRId64 ":%02" PRId64, elapsed / SECOND / 60,
               elapsed / SECOND % 60);
    pen_right(&pen, ROLE_TEXT, state_of(view));

    char buffer[MAX_TEXT];
    Text next = TEXT_IN(buffer);
    if (screen->calls->next_cue)
        screen->calls->next_cue(screen, &next);
    draw_line_box(grid, &area, "next", strncmp(buffer, "say ", 4) == 0 ? buffer + 4 : buffer);
    if (area.height > 2 * 4)
        draw_line_box(grid, &area, "on screen", screen_status(screen).caption);
    draw_wrapped(grid, draw_pane(grid, area, ROLE_HEADING, "note", ""), ROLE_TEXT | INK_BOLD,
                 view->note);
}

static void add_grid(Text *out, const Grid *grid)
{
    for (int32_t y = 0; y < grid->height; y++) {
        bool bold = false;
        text_addf(out, "\033[%d;1H\033[0m", y + 1);
        for (int32_t x = 0; x < grid->width; x++) {
            const Cell *cell = grid_at(grid, x, y);
            if (bold != ((cell->ink & INK_BOLD) != 0))
                text_add(out, (bold = !bold) ? "\033[1m" : "\033[0m");
            if (cell->character != WIDE_TAIL)
                text_add_character(out, cell->character);
            if (cell->mark)
                text_add_character(out, cell->mark);
        }
        text_add(out, "\033[0m\033[K");
    }
    text_add(out, "\033[J");
}

Nanos speaker_show(Speaker *speaker, Screen *screen, Nanos wall, bool pressed)
{
    if (speaker->began == 0 && (screen->state->view.play == PLAY_RUNNING || pressed))
        speaker->began = wall;
    if (wall < speaker->drawn_at + SHORTEST_FRAME)
        return speaker->drawn_at + SHORTEST_FRAME;
    speaker->drawn_at = wall;

    /* The last column stays empty, or the terminal would scroll. */
    struct winsize size = {0};
    if (ioctl(speaker->fd, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        size = (struct winsize){.ws_col = 80, .ws_row = 24};
    speaker->grid.ascii = screen->state->frame.ascii;
    grid_resize(&speaker->grid, int_min(size.ws_col - 1, WIDEST), int_min(size.ws_row, TALLEST));
    const Nanos elapsed = speaker->began == 0 ? 0 : wall - speaker->began;
    draw(speaker, screen, elapsed);

    Text frame = TEXT_IN(speaker->frame);
    add_grid(&frame, &speaker->grid);
    if (strcmp(speaker->frame, speaker->sent) != 0)
        text_copy(speaker->sent, FRAME_BYTES, send_text(speaker, speaker->frame) ? frame.data : "");
    return wall + SECOND - elapsed % SECOND;
}
