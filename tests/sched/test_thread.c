/* When a launched thread takes the signal of a fault, which any thread may be handed by a kill. */
#include "tests/support/test.h"

#include <stdatomic.h>
#include <unistd.h>

#include "engine/base/thread.h"

static _Thread_local bool is_launcher;
static atomic_bool taken_by_launcher, taken_on_crash_stack;

static void note_where(int number)
{
    (void)number;
    stack_t stack;
    sigaltstack(NULL, &stack);
    taken_by_launcher = is_launcher;
    taken_on_crash_stack = stack.ss_flags & SS_ONSTACK;
}

static void *note_mask(void *mask)
{
    pthread_sigmask(SIG_SETMASK, NULL, mask);
    return NULL;
}

TEST(a_new_thread_takes_a_waiting_fault_only_once_it_has_its_crash_stack)
{
    sigset_t fault;
    sigset_t mine;
    struct sigaction previous;
    is_launcher = true;
    sigemptyset(&fault);
    sigaddset(&fault, SIGABRT);
    pthread_sigmask(SIG_BLOCK, &fault, &mine);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = note_where, .sa_flags = SA_ONSTACK},
              &previous);
    kill(getpid(), SIGABRT);

    pthread_t thread;
    sigset_t in_body;
    assert_true(thread_launch(&thread, note_mask, &in_body));
    pthread_join(thread, NULL);
    pthread_sigmask(SIG_SETMASK, &mine, NULL);
    sigaction(SIGABRT, &previous, NULL);

    assert_false(taken_by_launcher);
    assert_true(taken_on_crash_stack);
    assert_false(sigismember(&in_body, SIGSEGV));
    assert_true(sigismember(&in_body, SIGINT));
}

static pthread_key_t at_the_end;

static void note_last_mask(void *mask)
{
    note_mask(mask);
}

static void *end_at_once(void *mask)
{
    pthread_setspecific(at_the_end, mask);
    return NULL;
}

TEST(a_thread_that_has_given_up_its_crash_stack_takes_no_more_faults)
{
    pthread_t thread;
    sigset_t last;
    sigemptyset(&last);
    assert_int_equal(pthread_key_create(&at_the_end, note_last_mask), 0);
    assert_true(thread_launch(&thread, end_at_once, &last));
    pthread_join(thread, NULL);
    pthread_key_delete(at_the_end);
    assert_true(sigismember(&last, SIGABRT));
    assert_true(sigismember(&last, SIGSEGV));
}
