#include "app/cli/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/limits.h"
#include "engine/base/thread.h"

enum { GRACE_SECONDS = 5 };

/* Atomic, because the handler may run on any thread. */
static atomic_bool interrupted;

/* If whoever reads our output has stalled, the summary can never be written: the alarm ends us. */
static void on_interrupt(int number)
{
    (void)number;
    if (!atomic_exchange(&interrupted, true)) {
        alarm(GRACE_SECONDS);
    }
}

/* The last two are ignored, so that a write fails with an error that we can report. */
static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};

static struct sigaction saved[COUNT_OF(signals)];

void interrupt_catch(void)
{
    thread_expect_signals();
    interrupted = false;
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action = {.sa_flags = SA_RESTART};
        action.sa_handler = signals[i] == SIGPIPE || signals[i] == SIGXFSZ ? SIG_IGN : on_interrupt;
        sigemptyset(&action.sa_mask);
        sigaction(signals[i], &action, &saved[i]);
        if (signals[i] == SIGHUP && saved[i].sa_handler == SIG_IGN) { /* under nohup */
            sigaction(SIGHUP, &saved[i], NULL);
        }
    }
}

void interrupt_release(void)
{
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaction(signals[i], &saved[i], NULL);
    }
    if (interrupted) {
        alarm(0);
    }
}

bool interrupt_came(void)
{
    return interrupted;
}

void interrupt_tell_write_error(int error)
{
    /* A reader that has seen enough, such as `head`, needs no message. */
    if (error != 0 && error != EPIPE) {
        fprintf(stderr, "gmpscope: cannot write the output: %s\n", strerror(error));
    }
}
