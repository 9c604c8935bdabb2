/* Threads and time, as an operating system gives them to Go. The scheduler is written once, over
 * these calls, and runs on either of two clocks:
 *
 *   live.h      each Thread is a pthread, and engine time is wall time times the speed;
 *   lockstep.h  each Thread is a fiber, and time is virtual, so that a run can be repeated.
 *
 * The reader is the thread that calls engine.h and reads the events.
 *
 * A call that takes `self` may be made only by that thread. Any wait may end early, so wait in a
 * loop on a condition, and make the condition true before thread_wake. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "engine/base/nanos.h"

typedef struct Clock Clock;
typedef struct Thread Thread;

typedef struct {
    void (*body)(void *argument); /* never returns: the thread ends in a wait, at clock_free */
    void *argument;
    const char *name; /* "M3" */
    bool urgent;      /* in lockstep, it wins every tie */
} ThreadSpec;

typedef struct {
    Nanos (*now)(Clock *clock);
    bool (*start)(Clock *clock, const ThreadSpec *spec, Thread **thread);
    void (*hold)(Clock *clock, bool held);
    void (*free)(Clock *clock);
    void (*park)(Thread *self, Nanos deadline);
    Nanos (*work)(Thread *self, Nanos duration, bool burn);
    void (*spend)(Thread *self, Nanos cost);
    void (*spend_locked)(Thread *self, Nanos cost);
    void (*back_off)(Thread *self, uint32_t attempt, Nanos pause);
    void (*await_reader)(Thread *self, const _Atomic uint64_t *progress, uint64_t goal);
    void (*reader_progressed)(Clock *clock);
    void (*wake)(Thread *thread);
    void (*interrupt)(Thread *thread);
} ClockCalls;

/* Each clock's own structs start with these. */
struct Clock {
    const ClockCalls *calls;
};

struct Thread {
    const ClockCalls *calls;
    const char *activity;    /* a string constant, written by the thread itself for `top -H` */
    atomic_bool interrupted; /* set when its SIGURG arrives; the thread clears it */
};

static inline Nanos clock_now(Clock *clock)
{
    return clock->calls->now(clock);
}

/* Sets *thread, then starts it. False if the system has no thread to give. */
static inline bool clock_start(Clock *clock, const ThreadSpec *spec, Thread **thread)
{
    return clock->calls->start(clock, spec, thread);
}

/* Stops time from the engine's side, whatever the reader does. Threads can still be woken. */
static inline void clock_hold(Clock *clock, bool held)
{
    clock->calls->hold(clock, held);
}

/* Reader only. Ends each thread at its next wait, and frees them and the clock. */
static inline void clock_free(Clock *clock)
{
    clock->calls->free(clock);
}

/* Blocks until the deadline, which may be NEVER, or a wake. A SIGURG does not end it. */
static inline void thread_park(Thread *self, Nanos deadline)
{
    self->calls->park(self, deadline);
}

/* Is busy for a time, really burning CPU or not. A wake or a SIGURG cuts it short. Returns the
 * time that is left. */
static inline Nanos thread_work(Thread *self, Nanos duration, bool burn)
{
    return self->calls->work(self, duration, burn);
}

/* Pays for one small operation. The live clock adds such costs up as a debt, and sleeps when that
 * is large enough. */
static inline void thread_spend(Thread *self, Nanos cost)
{
    self->calls->spend(self, cost);
}

/* Like thread_spend, for a thread that holds a lock: a pause of the live clock does not make it
 * wait. */
static inline void thread_spend_locked(Thread *self, Nanos cost)
{
    self->calls->spend_locked(self, cost);
}

/* Lets others run, between attempts on a lock. In lockstep that takes `pause`. */
static inline void thread_back_off(Thread *self, uint32_t attempt, Nanos pause)
{
    self->calls->back_off(self, attempt, pause);
}

/* Waits until the reader has brought a counter to the goal, and called clock_reader_progressed. */
static inline void thread_await_reader(Thread *self, const _Atomic uint64_t *progress,
                                       uint64_t goal)
{
    self->calls->await_reader(self, progress, goal);
}

static inline void clock_reader_progressed(Clock *clock)
{
    clock->calls->reader_progressed(clock);
}

/* Ends the thread's park or work, or else its next one. */
static inline void thread_wake(Thread *thread)
{
    thread->calls->wake(thread);
}

/* Sends the thread a SIGURG, which arrives while it works. */
static inline void thread_interrupt(Thread *thread)
{
    thread->calls->interrupt(thread);
}
