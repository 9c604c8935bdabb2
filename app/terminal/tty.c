#include "app/terminal/tty.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "engine/base/fatal.h"
#include "engine/base/nanos.h"
#include "engine/base/text.h"
#include "engine/base/thread.h"

enum {
    STALL_SECONDS = 2, /* from a request to quit until we stop waiting for the terminal */
    HANG_SECONDS = 10, /* and from then until the alarm ends the process */
};
static const Nanos DRAIN_TIME = 500 * MILLISECOND, RETRY_TIME = 5 * MILLISECOND;

static void on_signal(int number);
static void on_crash(int number);
static void on_stall(int number);

/* Without SA_RESTART, a signal ends the call that a terminal has blocked us in. */
static const struct {
    int number;
    void (*handler)(int);
    int flags;
    uint32_t raised;
} signals[] = {
    {SIGWINCH, on_signal, SA_RESTART, TTY_RESIZED},
    {SIGCONT, on_signal, SA_RESTART, TTY_CONTINUED},
    {SIGTSTP, on_signal, SA_RESTART, TTY_SUSPEND},
    {SIGINT, on_signal, 0, TTY_QUIT},
    {SIGTERM, on_signal, 0, TTY_QUIT},
    {SIGHUP, on_signal, 0, TTY_QUIT},
    {SIGALRM, on_stall, 0, 0},
    {SIGSEGV, on_crash, SA_ONSTACK, 0},
    {SIGBUS, on_crash, SA_ONSTACK, 0},
    {SIGFPE, on_crash, SA_ONSTACK, 0},
    {SIGILL, on_crash, SA_ONSTACK, 0},
    {SIGTRAP, on_crash, SA_ONSTACK, 0},
    {SIGABRT, on_crash, SA_ONSTACK, 0},
    {SIGQUIT, on_crash, SA_ONSTACK, 0},
    {SIGPIPE, on_crash, SA_ONSTACK, 0},
    {SIGUSR1, on_crash, SA_ONSTACK, 0},
    {SIGXCPU, on_crash, SA_ONSTACK, 0},
    {SIGXFSZ, on_crash, SA_ONSTACK, 0},
};

static struct {
    int keys, screen;
    int spare; /* the screen again, for restore_at_once alone */
    int null;  /* /dev/null */
    int wakeup[2];
    FILE *stream;
    struct termios settings;
    struct sigaction previous[COUNT_OF(signals)];
    char reset[MAX_TEXT];
    atomic_bool armed, stalled, quit_again;
    atomic_uint raised;
} device;

/* Where a stack overflow is handled. */
static char crash_stack[1 << 16];

static size_t row_of(int number)
{
    size_t row = 0;
    while (signals[row].number != number)
        row++;
    return row;
}

/* Safe in a signal handler and on any thread, and never blocks for long. */
static void restore_at_once(void)
{
    if (!atomic_exchange(&device.armed, false))
        return;
    /* The drawing thread may be in mid-frame. The rest of it must not land on the shell. */
    dup2(device.null, device.screen);

    /* Until a write that was blocked has ended, the terminal refuses ours. If nobody reads it, what
     * waits there is thrown away, as often as that write fills it again. */
    const int flags = fcntl(device.spare, F_GETFL);
    fcntl(device.spare, F_SETFL, flags | O_NONBLOCK);
    const char *rest = device.reset;
    for (Nanos waited = 0; *rest && waited < 2 * DRAIN_TIME; waited += RETRY_TIME) {
        if (waited >= DRAIN_TIME) {
            tcflush(device.spare, TCOFLUSH);
            tcsetattr(device.keys, TCSANOW, &device.settings); /* a flush alone wakes no writer */
            rest = device.reset;
        }
        const ssize_t written = write(device.spare, rest, strlen(rest));
        if (written < 0 && errno != EAGAIN)
            break;
        rest += written > 0 ? written : 0;
        if (*rest)
            nanosleep(&(struct timespec){.tv_nsec = RETRY_TIME}, NULL);
    }
    fcntl(device.spare, F_SETFL, flags);
    tcsetattr(device.keys, TCSANOW, &device.settings);
}

/* ncurses calls exit() when it runs out of memory, and we never do while we have the terminal. */
static void on_exit_by_ncurses(void)
{
    if (atomic_load(&device.armed))
        fatal("out of memory for the screen; try fewer threads, or raise the limit (ulimit -v)");
}

static void on_signal(int number)
{
    const int saved_errno = errno;
    const uint32_t raised = signals[row_of(number)].raised;
    const uint32_t before = atomic_fetch_or(&device.raised, raised);
    if (raised & ~before & TTY_QUIT)
        alarm(STALL_SECONDS);
    const ssize_t written = write(device.wakeup[1], "", 1);
    (void)written; /* a full pipe is readable already */
    errno = saved_errno;
}

static void on_crash(int number)
{
    const int saved_errno = errno;
    restore_at_once();
    sigaction(number, &device.previous[row_of(number)], NULL);
    raise(number);
    errno = saved_errno;
}

/* We were told to quit and have not, most likely because nobody reads the terminal. With the
 * terminal cut off, the blocked write returns, and the program ends in the usual way, finishing its
 * recording. Dying here would lose that. */
static void on_stall(int number)
{
    const int saved_errno = errno;
    atomic_store(&device.stalled, true);
    restore_at_once();
    dup2(device.null, device.screen);
    dup2(device.null, device.keys);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    alarm(HANG_SECONDS);
    errno = saved_errno;
}

/* The program is on its way out, and may be finishing a recording. A second Ctrl-C must not cut
 * that short, unless it hangs. */
static void on_late_quit(int number)
{
    (void)number;
    if (!atomic_exchange(&device.quit_again, true))
        alarm(HANG_SECONDS);
}

static void install_handlers(void)
{
    thread_expect_signals();
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = crash_stack, .ss_size = sizeof crash_stack}, NULL);

    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action = {.sa_handler = signals[i].handler, .sa_flags = signals[i].flags};
        sigfillset(&action.sa_mask);
        sigaction(signals[i].number, NULL, &device.previous[i]);
        /* A signal that is ignored, or that someone else handles, ends nothing; but a sanitiser's
         * handler for a fault does. */
        const bool fault = signals[i].number == SIGSEGV || signals[i].number == SIGBUS ||
                           signals[i].number == SIGFPE;
        if (signals[i].handler != on_crash || fault || device.previous[i].sa_handler == SIG_DFL)
            sigaction(signals[i].number, &action, NULL);
    }
}

static int copy_of(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

/* The key decoder also writes to this descriptor, to switch the keypad's mode. */
static int open_keys(void)
{
    if (isatty(STDIN_FILENO) && (fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) == O_RDWR)
        return copy_of(STDIN_FILENO);
    return open("/dev/tty", O_RDWR | O_CLOEXEC);
}

bool tty_open(Tty *tty, Problem *problem)
{
    if (!isatty(STDOUT_FILENO))
        return problem_set(problem, "the output is not a terminal; try --headless");
    device.keys = open_keys();
    if (device.keys < 0)
        return problem_set(problem, "cannot read keys from /dev/tty: %s; try --headless",
                           strerror(errno));

    device.screen = copy_of(STDOUT_FILENO);
    device.spare = copy_of(STDOUT_FILENO);
    device.null = open("/dev/null", O_RDWR | O_CLOEXEC);
    device.stream = device.screen < 0 ? NULL : fdopen(device.screen, "w");
    if (!device.stream || device.spare < 0 || device.null < 0 || pipe(device.wakeup) != 0)
        fatal("cannot open the terminal: %s", strerror(errno));
    if (device.wakeup[1] >= FD_SETSIZE)
        fatal("cannot open the terminal: %d files are open already", device.wakeup[1]);
    for (size_t i = 0; i < COUNT_OF(device.wakeup); i++) {
        fcntl(device.wakeup[i], F_SETFL, O_NONBLOCK);
        fcntl(device.wakeup[i], F_SETFD, FD_CLOEXEC);
    }

    /* In the background we would note the settings of the shell's line editor. */
    atomic_store(&device.raised, 0);
    (void)tty_await_foreground();
    tcgetattr(device.keys, &device.settings);
    install_handlers();
    fatal_add_cleanup(restore_at_once);
    (void)atexit(on_exit_by_ncurses);
    *tty = (Tty){.keys = device.keys, .screen = device.stream, .wakeup = device.wakeup[0]};
    return true;
}

void tty_close(void)
{
    (void)fclose(device.stream);
    /* After a stall the alarm stays set: whatever is printed next may block as well. */
    const bool stalled = atomic_load(&device.stalled);
    if (!stalled)
        alarm(0);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction now;
        sigaction(signals[i].number, NULL, &now);
        struct sigaction next = device.previous[i];
        if (signals[i].raised == TTY_QUIT && next.sa_handler == SIG_DFL)
            next = (struct sigaction){.sa_handler = on_late_quit, .sa_flags = SA_RESTART};
        if (now.sa_handler == signals[i].handler)
            sigaction(signals[i].number, &next, NULL);
    }
    const int ours[] = {device.keys, device.spare, device.null, device.wakeup[0], device.wakeup[1]};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        close(ours[i]);
}

void tty_arm(const char *reset)
{
    if (!atomic_load(&device.armed))
        text_copy(device.reset, sizeof device.reset, reset);
    atomic_store(&device.armed, true);
}

void tty_disarm(bool for_the_shell)
{
    /* A mouse report that is still unread would be typed into the shell. */
    if (for_the_shell)
        tcflush(device.keys, TCIFLUSH);
    tcsetattr(device.keys, TCSANOW, &device.settings);
    atomic_store(&device.armed, false);
}

ssize_t tty_read_keys(char *bytes, size_t size)
{
    /* Only for the moment: the shell and our own output share these flags. */
    const int flags = fcntl(device.keys, F_GETFL);
    fcntl(device.keys, F_SETFL, flags | O_NONBLOCK);
    const ssize_t length = read(device.keys, bytes, size);
    const int saved_errno = errno;
    fcntl(device.keys, F_SETFL, flags);
    errno = saved_errno;
    return length;
}

uint32_t tty_take_flags(void)
{
    char bytes[64];
    while (read(device.wakeup[0], bytes, sizeof bytes) > 0)
        continue;
    return atomic_fetch_and(&device.raised, TTY_QUIT);
}

void tty_stop(void)
{
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    kill(0, SIGTSTP); /* the group, or the shell would go on waiting for `make run` */
    sigaction(SIGTSTP, &ours, NULL);
}

bool tty_await_foreground(void)
{
    /* tcdrain changes nothing, but stops a background process until it is brought forward. */
    while (!(atomic_load(&device.raised) & TTY_QUIT)) {
        if (tcgetpgrp(device.keys) == getpgrp() || tcdrain(device.keys) == 0 || errno != EINTR) {
            atomic_fetch_and(&device.raised, ~(uint32_t)TTY_CONTINUED);
            return true;
        }
    }
    return false;
}
