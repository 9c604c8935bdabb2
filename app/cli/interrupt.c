#include "app/cli/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/descriptor.h"
#include "engine/base/limits.h"
#include "engine/base/thread.h"

enum { MOST_ALARMS = 5 }; /* a second apart; after them the signal ends us as if never caught */

/* Atomic, because the handlers may run on any thread. */
static atomic_int received, alarms;
static atomic_bool output_abandoned;

/* An output that takes nothing for a second is replaced by one that refuses writes. The blocked
 * write is restarted and fails, and the program ends in the usual way, finishing its recording. */
static void abandon_stalled_outputs(void)
{
    const int saved_errno = errno;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        if (descriptor_await_room(fd, SECOND))
            continue;
        const int unwritable = open("/dev/null", O_RDONLY);
        dup2(unwritable, fd);
        close(unwritable);
        output_abandoned = true;
    }
    alarm(1);
    errno = saved_errno;
}

static void on_interrupt(int number)
{
    if (atomic_exchange(&received, number) == 0)
        abandon_stalled_outputs();
}

static void on_alarm(int number)
{
    if (received == 0 || ++alarms == MOST_ALARMS) {
        number = received ? received : number;
        (void)signal(number, SIG_DFL);
        kill(getpid(), number);
    }
    abandon_stalled_outputs();
}

/* The last two are ignored, so that a write fails with an error that we can report. */
static const struct {
    int number;
    void (*handler)(int);
} SIGNALS[] = {{SIGINT, on_interrupt}, {SIGTERM, on_interrupt}, {SIGHUP, on_interrupt},
               {SIGALRM, on_alarm},    {SIGPIPE, SIG_IGN},      {SIGXFSZ, SIG_IGN}};

static struct sigaction saved[COUNT_OF(SIGNALS)];

void interrupt_catch(void)
{
    thread_expect_signals();
    received = alarms = 0;
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        const struct sigaction action = {.sa_handler = SIGNALS[i].handler, .sa_flags = SA_RESTART};
        sigaction(SIGNALS[i].number, NULL, &saved[i]);
        if (SIGNALS[i].number != SIGHUP || saved[i].sa_handler != SIG_IGN) /* as under nohup */
            sigaction(SIGNALS[i].number, &action, NULL);
    }
}

void interrupt_release(void)
{
    if (received) {
        (void)fflush(stdout); /* while the alarm can still end a blocked write */
        alarm(0);
    }
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i].number, &saved[i], NULL);
}

bool interrupt_came(void)
{
    return received != 0;
}

void interrupt_tell_write_error(int error)
{
    /* A reader that has seen enough, such as `head`, needs no message. */
    if (error != 0 && error != EPIPE)
        fprintf(stderr, "gmpscope: cannot write the output: %s\n",
                output_abandoned ? "interrupted while nothing was reading it" : strerror(error));
}
