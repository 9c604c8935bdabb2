#include "app/terminal/terminal.h"

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>

#include "app/terminal/draw_thread.h"
#include "app/terminal/keyboard.h"
#include "app/terminal/tty.h"
#include "engine/base/memory.h"

struct Terminal {
    Tty tty;
    Display *display;
    DrawThread *drawing; /* NULL until a frame is shown after the terminal was taken */
    Keyboard *keyboard;
    bool unicode;
    bool taken;
    uint32_t flags_raised; /* TTY_ flags not yet passed on */
};

/* Returns whether the user's locale is UTF-8. Only LC_CTYPE is set, so that numbers keep their
 * decimal point. Any other locale is replaced, so that wcwidth still knows every character. */
static bool choose_locale(void)
{
    if (setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0)
        return true;
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        (void)setlocale(LC_CTYPE, "en_US.UTF-8");
    return false;
}

/* The Linux console's fonts hold at most 512 glyphs, without the eighths of a block that the charts
 * are made of; DEC's terminals know no UTF-8 at all. */
static bool can_show_our_glyphs(const char *term)
{
    static const char *const limited[] = {"linux", "screen.linux", "vt1", "vt2",
                                          "vt3",   "vt4",          "vt5"};
    for (size_t i = 0; i < COUNT_OF(limited); i++)
        if (strncmp(term, limited[i], strlen(limited[i])) == 0)
            return false;
    return true;
}

/* ncurses and libtickit each change the device's settings, and each puts back what it found. So
 * they are undone in the opposite order. */
static void take(Terminal *terminal)
{
    tty_arm(display_reset_bytes(terminal->display));
    display_enter(terminal->display);
    if (terminal->keyboard)
        keyboard_resume(terminal->keyboard);
    terminal->taken = true;
}

static void give_back(Terminal *terminal, bool for_the_shell)
{
    if (!terminal->taken)
        return;
    if (terminal->drawing)
        draw_thread_stop(terminal->drawing);
    terminal->drawing = NULL;
    if (terminal->keyboard)
        keyboard_pause(terminal->keyboard);
    display_leave(terminal->display);
    tty_disarm(for_the_shell);
    terminal->taken = false;
}

Terminal *terminal_open(Problem *problem)
{
    Tty tty;
    if (!tty_open(&tty, problem)) /* first: ncurses leaves alone the signals that have handlers */
        return NULL;
    const char *named = getenv("TERM");
    const char *term = named ? named : "";
    if (!display_check(term, tty.screen, problem)) {
        tty_close();
        return NULL;
    }

    Terminal *terminal = memory_alloc(1, sizeof *terminal);
    terminal->tty = tty;
    terminal->unicode = choose_locale() && can_show_our_glyphs(term);
    terminal->display = display_open(term, tty.screen, terminal->unicode);
    take(terminal);
    terminal->keyboard = keyboard_open(term, tty.keys);
    /* ncurses finds some descriptions that libtickit does not. Most keyboards are like xterm's. */
    if (!terminal->keyboard)
        terminal->keyboard = keyboard_open("xterm", tty.keys);
    if (!terminal->keyboard) {
        terminal_close(terminal);
        problem_set(problem, "cannot decode this terminal's keys; try --headless");
        return NULL;
    }
    return terminal;
}

void terminal_close(Terminal *terminal)
{
    if (!terminal)
        return;
    give_back(terminal, true);
    if (terminal->keyboard)
        keyboard_close(terminal->keyboard);
    display_close(terminal->display);
    tty_close();
    free(terminal);
}

void terminal_size(const Terminal *terminal, int32_t *width, int32_t *height)
{
    display_size(terminal->display, width, height);
}

bool terminal_has_shades(const Terminal *terminal)
{
    return display_has_shades(terminal->display);
}

bool terminal_has_unicode(const Terminal *terminal)
{
    return terminal->unicode;
}

void terminal_show(Terminal *terminal, const Grid *grid, const Theme *theme)
{
    if (!terminal->taken)
        return;
    if (!terminal->drawing)
        terminal->drawing = draw_thread_start(terminal->display);
    draw_thread_show(terminal->drawing, display_frame(terminal->display, grid, theme));
}

static void take_again(Terminal *terminal)
{
    if (!tty_await_foreground())
        return;
    /* After SIGSTOP the shell has had the terminal without our knowing. What is typed now is ours.
     */
    give_back(terminal, false);
    take(terminal);
    terminal->flags_raised |= TTY_RESIZED;
}

void terminal_suspend(Terminal *terminal)
{
    give_back(terminal, true);
    tty_stop();
    take_again(terminal);
}

static bool take_flag(Terminal *terminal, uint32_t flag)
{
    const bool raised = (terminal->flags_raised & flag) != 0;
    terminal->flags_raised &= ~flag;
    return raised;
}

static InputKind input_from_signals(Terminal *terminal)
{
    if (terminal->flags_raised & TTY_QUIT)
        return INPUT_QUIT;
    if (take_flag(terminal, TTY_CONTINUED))
        take_again(terminal);
    if (take_flag(terminal, TTY_SUSPEND))
        return INPUT_SUSPEND;
    if (take_flag(terminal, TTY_RESIZED)) {
        display_resize(terminal->display);
        return INPUT_RESIZE;
    }
    return INPUT_NONE;
}

static void read_keys(Terminal *terminal)
{
    char bytes[256];
    const ssize_t length = tty_read_keys(bytes, sizeof bytes);
    if (length > 0)
        keyboard_feed(terminal->keyboard, bytes, (size_t)length, nanos_wall());
    else if (length == 0 || (errno != EINTR && errno != EAGAIN))
        terminal->flags_raised |= TTY_QUIT;
}

/* Returns false if a signal ended the wait. It uses select(), since on macOS poll() refuses a
 * terminal. */
static bool await_readable(const Tty *tty, int extra_fd, Nanos wait, fd_set *readable)
{
    FD_ZERO(readable);
    FD_SET(tty->keys, readable);
    FD_SET(tty->wakeup, readable);
    if (extra_fd >= 0)
        FD_SET(extra_fd, readable);
    /* ThreadSanitizer holds back the handler of a signal that comes just before pselect until that
     * has returned, so it must return even when there is nothing to do. */
    wait = nanos_min(nanos_max(wait, 0), SECOND);
    const struct timespec timeout = {wait / SECOND, wait % SECOND};
    const int highest = int_max(int_max(tty->keys, tty->wakeup), extra_fd);
    return pselect(highest + 1, readable, NULL, NULL, &timeout, NULL) >= 0;
}

void terminal_wait(Terminal *terminal, Nanos wall_timeout, int32_t extra_fd, Input *input)
{
    const Nanos deadline = nanos_after(nanos_wall(), nanos_max(wall_timeout, 0));

    /* The first round does not wait. Half a key is judged only once its rest is known not to be
     * there, however long the last frame took. */
    Nanos wait = 0;
    for (bool last_round = false;;) {
        *input = (Input){.kind = input_from_signals(terminal)};
        if (input->kind != INPUT_NONE || keyboard_next(terminal->keyboard, input) || last_round)
            return;

        fd_set readable;
        const bool waited = await_readable(&terminal->tty, extra_fd, wait, &readable);
        const Nanos now = nanos_wall();
        wait = 0;
        if (!waited || FD_ISSET(terminal->tty.wakeup, &readable))
            terminal->flags_raised |= tty_take_flags();
        else if (FD_ISSET(terminal->tty.keys, &readable))
            read_keys(terminal);
        else
            wait = nanos_min(keyboard_settle(terminal->keyboard, now),
                             deadline == NEVER ? NEVER : deadline - now);
        last_round = now >= deadline || (waited && extra_fd >= 0 && FD_ISSET(extra_fd, &readable));
    }
}
