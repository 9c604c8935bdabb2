#include "app/terminal/terminal.h"

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/terminal/display.h"
#include "app/terminal/keyboard.h"
#include "app/terminal/tty.h"
#include "engine/base/memory.h"

struct Terminal {
    Tty tty;
    Display *display;
    Keyboard *keyboard;
    bool unicode;
    bool taken;
    uint32_t news; /* TTY_ flags not yet passed on */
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
static bool has_our_glyphs(const char *term)
{
    static const char *const poor[] = {"linux", "screen.linux", "vt1", "vt2", "vt3", "vt4", "vt5"};
    for (size_t i = 0; i < COUNT_OF(poor); i++)
        if (strncmp(term, poor[i], strlen(poor[i])) == 0)
            return false;
    return true;
}

/* ncurses and libtickit each change the device's settings, and each puts back what it found. So
 * they go in and out like brackets. */
static void take(Terminal *terminal)
{
    tty_arm(display_goodbye(terminal->display));
    display_enter(terminal->display);
    if (terminal->keyboard)
        keyboard_resume(terminal->keyboard);
    terminal->taken = true;
}

static void give_back(Terminal *terminal, bool for_the_shell)
{
    if (!terminal->taken)
        return;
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
    terminal->unicode = choose_locale() && has_our_glyphs(term);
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

bool terminal_has_unicode(const Terminal *terminal)
{
    return terminal->unicode;
}

void terminal_show(Terminal *terminal, const Grid *grid, const Theme *theme)
{
    if (terminal->taken)
        display_show(terminal->display, grid, theme);
}

static void take_again(Terminal *terminal)
{
    if (!tty_await_foreground())
        return;
    /* After SIGSTOP the shell has had the terminal without our knowing. What is typed now is ours.
     */
    give_back(terminal, false);
    take(terminal);
    terminal->news |= TTY_RESIZED;
}

void terminal_suspend(Terminal *terminal)
{
    give_back(terminal, true);
    tty_stop();
    take_again(terminal);
}

static bool take_flag(Terminal *terminal, uint32_t flag)
{
    const bool raised = (terminal->news & flag) != 0;
    terminal->news &= ~flag;
    return raised;
}

static InputKind pass_on_news(Terminal *terminal)
{
    if (terminal->news & TTY_QUIT)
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

static void read_keys(Terminal *terminal, short events)
{
    char bytes[256];
    const bool gone = (events & (POLLHUP | POLLERR | POLLNVAL)) != 0;
    const ssize_t length = gone ? 0 : tty_read_keys(bytes, sizeof bytes);
    if (length > 0)
        keyboard_feed(terminal->keyboard, bytes, (size_t)length, nanos_wall());
    else if (length == 0 || (errno != EINTR && errno != EAGAIN))
        terminal->news |= TTY_QUIT;
}

/* Rounded up: waking early would only mean polling again. */
static int poll_timeout(Nanos wait)
{
    if (wait == NEVER)
        return -1;
    return (int)((nanos_min(wait, 3600 * SECOND) + MILLISECOND - 1) / MILLISECOND);
}

void terminal_wait(Terminal *terminal, Nanos wall_timeout, int32_t extra_fd, Input *input)
{
    enum { KEYS, SIGNALS, EXTRA };
    const Nanos deadline = nanos_after(nanos_wall(), nanos_max(wall_timeout, 0));

    /* The first poll does not wait. Half a key is judged only once its rest is known not to be
     * there, however long the last frame took. */
    Nanos wait = 0;
    for (bool last_round = false;;) {
        *input = (Input){.kind = pass_on_news(terminal)};
        if (input->kind != INPUT_NONE || keyboard_next(terminal->keyboard, input) || last_round)
            return;

        struct pollfd watched[] = {
            [KEYS] = {.fd = terminal->tty.keys, .events = POLLIN},
            [SIGNALS] = {.fd = terminal->tty.wakeup, .events = POLLIN},
            [EXTRA] = {.fd = extra_fd, .events = POLLIN},
        };
        const int ready = poll(watched, COUNT_OF(watched), poll_timeout(wait));
        const Nanos now = nanos_wall();
        wait = 0;
        if (ready < 0 || watched[SIGNALS].revents)
            terminal->news |= tty_take_news();
        else if (watched[KEYS].revents)
            read_keys(terminal, watched[KEYS].revents);
        else
            wait = nanos_min(keyboard_settle(terminal->keyboard, now),
                             deadline == NEVER ? NEVER : deadline - now);
        last_round = now >= deadline || watched[EXTRA].revents;
    }
}
