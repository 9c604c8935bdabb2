/* Time, in nanoseconds. It is engine time unless a name says "wall". */
#pragma once

#include <stdint.h>

typedef int64_t Nanos;

#define MICROSECOND ((Nanos)1000)
#define MILLISECOND ((Nanos)1000000)
#define SECOND ((Nanos)1000000000)
#define NEVER INT64_MAX

/* Engine nanoseconds for each second of wall time, so that SECOND is real time and 0 is a halt. */
typedef int64_t Speed;

/* A few characters, returned by value so that they can be used inside a printf call. */
typedef struct {
    char text[32];
} Label;

/* A length of time for people, to about three digits: "250ns", "3µs", "14.7ms", "1.25s". */
Label nanos_label(Nanos duration);

/* The same with every digit, as it would be typed: "1.234567ms", "3us", "2h". */
Label nanos_exact_label(Nanos duration);

/* A moment of the run, always in milliseconds with one decimal: "142.0ms". */
Label nanos_stamp(Nanos moment);

/* The same, but in microseconds early in a run that plays too slowly for milliseconds to move. */
Label nanos_stamp_at_speed(Nanos moment, Speed speed);

/* A tick on a time axis, with as many decimals as tell it from the next, `step` later. */
Label nanos_tick_label(Nanos moment, Nanos step);

/* "1/50", "1", "2.5"; and never as a fraction, "0.02". */
Label speed_label(Speed speed);
Label speed_decimal_label(Speed speed);

/* "-12345". It is many times faster than printf. */
Label number_label(int64_t number);

/* A share from 0 to 1: "93.8%", "50%". */
Label share_label(double share);

/* "12,345". */
Label count_label(uint64_t count);

/* In four columns, rounded down: "9999", "12k", "3M". */
Label count_label_short(uint64_t count);

/* The system's monotonic clock. */
Nanos nanos_wall(void);

static inline Nanos nanos_min(Nanos a, Nanos b)
{
    return a < b ? a : b;
}

static inline Nanos nanos_max(Nanos a, Nanos b)
{
    return a > b ? a : b;
}

/* moment + duration, or NEVER where that would overflow. The duration is not negative. */
static inline Nanos nanos_after(Nanos moment, Nanos duration)
{
    return moment > NEVER - duration ? NEVER : moment + duration;
}
