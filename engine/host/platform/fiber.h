/* Fibers: stacks that take turns on one thread. */
#pragma once

typedef struct Fiber Fiber;

/* A fiber that will call body, which never returns. NULL if there is no room for a stack. */
Fiber *fiber_new(void (*body)(void *argument), void *argument);

/* A fiber for the calling thread's own stack, so that fibers can switch back to it. */
Fiber *fiber_for_this_thread(void);

/* Suspends `from`, which is running, and resumes `to`. */
void fiber_switch(Fiber *from, Fiber *to);

/* Drops a suspended fiber without unwinding it. */
void fiber_free(Fiber *fiber);
