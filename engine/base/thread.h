/* Starting a thread whose crash still restores the terminal. */
#pragma once

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* Every signal but those that a fault raises. A fault whose signal is blocked kills the process
 * without running the handler that restores the terminal. */
sigset_t thread_quiet_mask(void);

/* Puts the calling thread under that mask. Returns the one to put back. */
sigset_t thread_hold_signals(void);

/* Starts a joinable thread under that mask, with room set aside to handle an overflow of its own
 * stack. Returns false if the system refuses. */
bool thread_launch(pthread_t *id, void *(*body)(void *argument), void *argument);

/* Call before a thread first takes signals. ThreadSanitizer sets itself up for them in the thread's
 * first blocking call, and older versions lose a signal that comes just then. */
void thread_expect_signals(void);
