#include "app/terminal/display.h"

#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS 1
#include <curses.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "themes/fallback.h"

/* A terminal can claim 65,535 cells each way, which no memory holds. */
enum { WIDEST = 1000, TALLEST = 500 };

/* Mouse buttons and drags, reported in SGR form, and bracketed paste. */
static const char modes_on[] = "\033[?1002h\033[?1006h\033[?2004h";
static const char modes_off[] = "\033[?2004l\033[?1006l\033[?1002l";

struct Display {
    SCREEN *curses;
    FILE *screen;
    bool unicode;
    bool ansi; /* it ignores the modes that it does not know, and does not print them */
    ColourDepth depth;
    char reset[MAX_TEXT];

    int32_t width, height;
    bool resized; /* since the last display_frame */

    /* The rest is display_show's. */
    Cell *shown; /* what ncurses was last given */
    Theme theme;
};

static const char *capability(const char *name)
{
    const char *value = tigetstr(name);
    return value ? value : "";
}

bool display_check(const char *term, FILE *screen, Problem *problem)
{
    static const char advice[] = "try TERM=xterm-256color, --plain or --headless";
    if (!term[0])
        return problem_set(problem, "TERM is not set, so the kind of terminal is unknown; %s",
                           advice);
    int found = 0;
    if (setupterm(term, fileno(screen), &found) != OK)
        return problem_set(problem, "TERM is '%.64s', which is no screen that terminfo knows; %s",
                           term, advice);
    const bool can_move = capability("cup")[0] != '\0';
    del_curterm(cur_term);
    return can_move ||
           problem_set(problem, "TERM is '%.64s', which cannot move its cursor; %s", term, advice);
}

/* Adds a terminfo string without its delays, which are written "$<5>". */
static void add_capability(Text *text, const char *name)
{
    for (const char *at = capability(name); *at; at++) {
        const char *delay_end = strncmp(at, "$<", 2) == 0 ? strchr(at, '>') : NULL;
        if (delay_end)
            at = delay_end;
        else
            text_add_bytes(text, at, 1);
    }
}

/* This comes after leaving the alternate screen, which restores the saved cursor. ncurses saves
 * it when it scrolls, and some terminals then bring it back hidden and in our colours. */
static void add_plain_cursor(Text *text)
{
    add_capability(text, "sgr0");
    add_capability(text, "cnorm");
}

static void prepare_reset(Display *display)
{
    Text reset = TEXT_IN(display->reset);
    if (display->ansi) {
        /* The last row is where the shell goes on if there is no alternate screen. */
        text_add(&reset, modes_off);
        text_add(&reset, "\033[999;1H");
    }
    static const char *const undo[] = {"sgr0", "el", "smam", "rmkx", "rmcup"};
    for (size_t i = 0; i < COUNT_OF(undo); i++)
        add_capability(&reset, undo[i]);
    add_plain_cursor(&reset);
}

static ColourDepth start_colours(void)
{
    const char *refusal = getenv("NO_COLOR");
    if ((refusal && refusal[0]) || !has_colors() || start_color() != OK)
        return DEPTH_NONE;
    return depth_for(COLOR_PAIRS > ROLE_COUNT ? COLORS : 0);
}

Display *display_open(const char *term, FILE *screen, bool unicode)
{
    /* LINES and COLUMNS are often left over from another window. */
    use_env(FALSE);
    use_tioctl(TRUE);
    Display *display = memory_alloc(1, sizeof *display);
    display->curses = newterm(term, screen, screen);
    if (!display->curses)
        fatal("ncurses cannot start on this terminal");
    typeahead(-1);
    display->screen = screen;
    display->unicode = unicode;
    display->ansi = strncmp(capability("cup"), "\033[", 2) == 0;
    display->depth = start_colours();
    display->width = COLS;
    display->height = LINES;
    prepare_reset(display);
    return display;
}

void display_close(Display *display)
{
    delscreen(display->curses);
    free(display->shown);
    free(display);
}

static void send_modes(const Display *display, const char *modes)
{
    if (display->ansi) {
        (void)fputs(modes, display->screen);
        (void)fflush(display->screen);
    }
}

void display_enter(Display *display)
{
    werase(stdscr);
    wrefresh(stdscr);
    send_modes(display, modes_on);
    display_resize(display);
}

void display_leave(Display *display)
{
    send_modes(display, modes_off);
    endwin();
    char buffer[MAX_TEXT];
    Text plain = TEXT_IN(buffer);
    add_plain_cursor(&plain);
    send_modes(display, buffer);
}

const char *display_reset_bytes(const Display *display)
{
    return display->reset;
}

static int32_t extent(int32_t reported, int32_t usual, int32_t most)
{
    const int32_t known = reported > 0 ? reported : usual; /* a serial line reports 0 */
    return known < most ? known : most;
}

void display_resize(Display *display)
{
    struct winsize size = {0};
    ioctl(fileno(display->screen), TIOCGWINSZ, &size);
    display->width = extent(size.ws_col, display->width, WIDEST);
    display->height = extent(size.ws_row, display->height, TALLEST);
    display->resized = true;
}

void display_size(const Display *display, int32_t *width, int32_t *height)
{
    *width = display->width;
    *height = display->height;
}

/* Pair 0 is ncurses's. */
static int pair_of(const Display *display, Style style)
{
    const int pair = display->depth == DEPTH_NONE ? 0 : alloc_pair(style.fg, style.bg);
    return pair > 0 ? pair : 0;
}

static void set_glyph(cchar_t *glyph, const Display *display, Cell cell)
{
    const Style style = ink_resolve(cell.ink, &cell.character, &display->theme, display->depth);
    const bool shown = display->unicode || (cell.character >= ' ' && cell.character <= '~');
    const wchar_t characters[] = {shown ? (wchar_t)cell.character : L'?',
                                  display->unicode ? cell.mark : 0, 0};
    const attr_t attributes = (style.attributes & LOOK_BOLD ? A_BOLD : 0) |
                              (style.attributes & LOOK_REVERSE ? A_REVERSE : 0) |
                              (style.attributes & LOOK_UNDERLINE ? A_UNDERLINE : 0);
    int pair = pair_of(display, style);
    setcchar(glyph, characters, attributes, (short)pair, &pair);
}

/* With the theme's background as the blank, ncurses can clear instead of writing spaces. */
static void adopt_theme(Display *display, const Theme *theme)
{
    display->theme = *theme;
    cchar_t blank;
    set_glyph(&blank, display, (Cell){.character = ' ', .ink = ROLE_TEXT});
    wbkgrndset(stdscr, &blank);
    werase(stdscr);
}

static void put_cell(const Display *display, int32_t x, int32_t y, Cell cell)
{
    cchar_t glyph;
    if (cell.character == WIDE_TAIL && display->unicode)
        return;
    set_glyph(&glyph, display, cell);
    mvwadd_wch(stdscr, y, x, &glyph);
}

bool display_has_shades(const Display *display)
{
    return display->depth == DEPTH_256;
}

static bool same_cell(const Cell *a, const Cell *b)
{
    return a->character == b->character && a->mark == b->mark && a->ink == b->ink;
}

DisplayFrame display_frame(Display *display, const Grid *grid, const Theme *theme)
{
    static const Cell blank = {.character = ' ', .ink = ROLE_TEXT};
    const size_t count = (size_t)display->width * (size_t)display->height;
    const DisplayFrame frame = {
        display->width,  display->height, memory_resize(NULL, count, sizeof(Cell)),
        grid->cursor_x,  grid->cursor_y,  *theme,
        display->resized};
    Cell *cell = frame.cells;
    for (int32_t y = 0; y < frame.height; y++)
        for (int32_t x = 0; x < frame.width; x++)
            *cell++ = x < grid->width && y < grid->height ? *grid_at(grid, x, y) : blank;
    display->resized = false;
    return frame;
}

void display_show(Display *display, const DisplayFrame *frame)
{
    if (frame->whole) {
        resize_term(frame->height, frame->width);
        clearok(curscr, TRUE);
    }
    const bool every_cell = frame->whole || memcmp(display->theme.styles, frame->theme.styles,
                                                   sizeof frame->theme.styles) != 0;
    if (every_cell)
        adopt_theme(display, &frame->theme);
    for (int32_t i = 0; i < frame->width * frame->height; i++)
        if (every_cell || !same_cell(&frame->cells[i], &display->shown[i]))
            put_cell(display, i % frame->width, i / frame->width, frame->cells[i]);
    free(display->shown);
    display->shown = frame->cells;

    const bool typing = wmove(stdscr, frame->cursor_y, frame->cursor_x) == OK;
    leaveok(stdscr, !typing);
    if (!typing)
        curs_set(0);
    wrefresh(stdscr);
    if (typing)
        curs_set(1);
}
