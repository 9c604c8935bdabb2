/* ucontext is the portable way to make a stack, but each swapcontext is a system call, for the
 * signal mask. So ucontext only enters a fiber, and _longjmp does the switching, thirty times
 * faster. The fortified longjmp would take a jump to another stack for corruption. */
#undef _FORTIFY_SOURCE
#ifdef __APPLE__
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* ucontext has no successor there */
#endif

#include "engine/host/platform/fiber.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "engine/base/sanitisers.h"
#include "engine/base/thread.h"

#ifdef WITH_ASAN
#include <sanitizer/asan_interface.h>
#endif
/* ThreadSanitizer keeps a signal for whichever fiber it takes to be running, and that one may never
 * run again. So under it only the reader takes signals. */
#ifdef WITH_TSAN
#include <sanitizer/tsan_interface.h>
#endif

enum { STACK_SIZE = 192 * 1024, GUARD_SIZE = 64 * 1024, SPARE_STACKS = 64 };

struct Fiber {
    jmp_buf resume;
    bool entered;
    void (*body)(void *argument);
    void *argument;
    uint8_t *mapping; /* NULL for the reader */
    ucontext_t context;

    /* For the sanitizers. */
    const void *stack;
    size_t stack_size;
    Fiber *resumed_by;
    void *shadow;
};

/* Mapping a stack costs more than a whole short run, so sweeps reuse them. */
static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static uint8_t *spares[SPARE_STACKS];
static size_t spare_count;

static _Thread_local Fiber *entering; /* makecontext cannot pass a pointer */

static uint8_t *stack_take(void)
{
    pthread_mutex_lock(&spare_lock);
    uint8_t *mapping = spare_count > 0 ? spares[--spare_count] : NULL;
    pthread_mutex_unlock(&spare_lock);
    if (mapping)
        return mapping;
    mapping =
        mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (mapping == MAP_FAILED) // NOLINT(performance-no-int-to-ptr): the system's constant
        return NULL;
    (void)mprotect(mapping, GUARD_SIZE, PROT_NONE);
    return mapping;
}

static void stack_give_back(uint8_t *mapping)
{
#ifdef WITH_ASAN
    __asan_unpoison_memory_region(mapping + GUARD_SIZE, STACK_SIZE);
#endif
    pthread_mutex_lock(&spare_lock);
    const bool kept = spare_count < SPARE_STACKS;
    if (kept)
        spares[spare_count++] = mapping;
    pthread_mutex_unlock(&spare_lock);
    if (!kept)
        (void)munmap(mapping, GUARD_SIZE + STACK_SIZE);
}

static void arrive(Fiber *self)
{
#ifdef WITH_ASAN
    __sanitizer_finish_switch_fiber(self->shadow, &self->resumed_by->stack,
                                    &self->resumed_by->stack_size);
#else
    (void)self;
#endif
}

static void enter(void)
{
    Fiber *self = entering;
    arrive(self);
    self->body(self->argument);
    fatal("bug: a fiber returned");
}

static void prepare(Fiber *fiber)
{
    REQUIRE(getcontext(&fiber->context) == 0);
    fiber->context.uc_stack =
        (stack_t){.ss_sp = fiber->mapping + GUARD_SIZE, .ss_size = STACK_SIZE};
    makecontext(&fiber->context, enter, 0);
}

Fiber *fiber_new(void (*body)(void *argument), void *argument)
{
    uint8_t *mapping = stack_take();
    if (!mapping)
        return NULL;
    Fiber *fiber = memory_alloc(1, sizeof *fiber);
    fiber->body = body;
    fiber->argument = argument;
    fiber->mapping = mapping;
    fiber->stack = mapping + GUARD_SIZE;
    fiber->stack_size = STACK_SIZE;
    prepare(fiber);
#ifdef WITH_TSAN
    const sigset_t mine = thread_hold_signals();
    fiber->shadow = __tsan_create_fiber(0);
    fiber->context.uc_sigmask = thread_quiet_mask();
    pthread_sigmask(SIG_SETMASK, &mine, NULL);
#endif
    return fiber;
}

Fiber *fiber_for_this_thread(void)
{
    Fiber *fiber = memory_alloc(1, sizeof *fiber);
    fiber->entered = true;
#ifdef WITH_TSAN
    fiber->shadow = __tsan_get_current_fiber();
#endif
    return fiber;
}

void fiber_switch(Fiber *from, Fiber *to)
{
#ifdef WITH_TSAN /* which cannot follow a longjmp to another stack */
    const bool from_reader = from->mapping == NULL;
    const sigset_t mine = from_reader ? thread_hold_signals() : (sigset_t){0};
    entering = to;
    __tsan_switch_to_fiber(to->shadow, 0);
    REQUIRE(swapcontext(&from->context, &to->context) == 0);
    if (from_reader)
        pthread_sigmask(SIG_SETMASK, &mine, NULL);
#else
    if (_setjmp(from->resume) != 0) {
        arrive(from);
        return;
    }
#ifdef WITH_ASAN
    to->resumed_by = from;
    __sanitizer_start_switch_fiber(&from->shadow, to->stack, to->stack_size);
#endif
    if (to->entered)
        _longjmp(to->resume, 1);
    to->entered = true;
    entering = to;
    REQUIRE(setcontext(&to->context) == 0);
#endif
}

void fiber_free(Fiber *fiber)
{
    if (fiber->mapping) {
#ifdef WITH_TSAN
        const sigset_t mine = thread_hold_signals();
        __tsan_destroy_fiber(fiber->shadow);
        pthread_sigmask(SIG_SETMASK, &mine, NULL);
#endif
        stack_give_back(fiber->mapping);
    }
    free(fiber);
}
