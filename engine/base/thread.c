#include "engine/base/thread.h"

#include <poll.h>
#include <stdlib.h>

#include "engine/base/limits.h"
#include "engine/base/memory.h"
#include "engine/base/sanitisers.h"

/* ThreadSanitizer keeps most of a megabyte of its own in each thread's stack. */
#ifdef WITH_TSAN
enum { STACK_SIZE = 2048 * 1024 };
#else
enum { STACK_SIZE = 512 * 1024 };
#endif
enum { GUARD_SIZE = 64 * 1024, CRASH_STACK_SIZE = 64 * 1024 };

typedef struct {
    void *(*body)(void *argument);
    void *argument;
} Launch;

sigset_t thread_quiet_mask(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF};
    sigset_t mask;
    sigfillset(&mask);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&mask, faults[i]);
    return mask;
}

sigset_t thread_hold_signals(void)
{
    const sigset_t quiet = thread_quiet_mask();
    sigset_t mine;
    pthread_sigmask(SIG_SETMASK, &quiet, &mine);
    return mine;
}

void thread_expect_signals(void)
{
    (void)poll(NULL, 0, 0);
}

static sigset_t block_every_signal(void)
{
    sigset_t all;
    sigset_t mine;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mine);
    return mine;
}

/* The crash stack is the first thing on the thread's own, where an overflow cannot reach it. It
 * needs no allocation, and costs no memory until it is used. A sanitiser may have set one already.
 *
 * The thread takes faults only while it has that stack. One that is sent with kill goes to any
 * thread that lets it in, and under ThreadSanitizer a handler crashes on a thread that is still
 * being set up, or is being taken down. */
static void *run(void *allocated)
{
    const Launch launch = *(Launch *)allocated;
    char crash_stack[CRASH_STACK_SIZE];
    stack_t stack;
    const bool ours = sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE);
    stack = (stack_t){.ss_sp = crash_stack, .ss_size = sizeof crash_stack};
    if (ours)
        sigaltstack(&stack, NULL);

    thread_expect_signals();
    (void)thread_hold_signals();
    void *result = launch.body(launch.argument);
    free(allocated); /* only now: a thread's first call on glibc's heap reserves 64 MiB for it */
    (void)block_every_signal();

    stack.ss_flags = SS_DISABLE;
    if (ours)
        sigaltstack(&stack, NULL);
    return result;
}

bool thread_launch(pthread_t *id, void *(*body)(void *argument), void *argument)
{
    Launch *launch = memory_copy(&(Launch){body, argument}, sizeof *launch);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_attr_setguardsize(&attributes, GUARD_SIZE);
    const sigset_t mine = block_every_signal(); /* the new thread inherits that */
    const bool launched = pthread_create(id, &attributes, run, launch) == 0;
    pthread_sigmask(SIG_SETMASK, &mine, NULL);
    pthread_attr_destroy(&attributes);
    if (!launched)
        free(launch);
    return launched;
}
