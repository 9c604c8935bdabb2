/* Numbers, durations, speeds and fixed words, as people type them. Each parser takes the whole of
 * its text, and on failure says what is wrong and what to write instead. */
#pragma once

#include "engine/base/nanos.h"
#include "engine/base/problem.h"

/* Thousands of these still add up within a Nanos. */
#define MAX_DURATION (SECOND * 3600 * 1000)
#define MIN_SPEED (SECOND / 1000000)
#define MAX_SPEED (SECOND * 1000)

/* A whole number from min to max: "1000", "1_000" or "1,000". `what` names it in messages. */
bool literal_number(const char *text, const char *what, int64_t min, int64_t max, int64_t *value,
                    Problem *problem);

/* A duration as Go spells it ("1.5ms", "1h30m", "0"), or as people do ("10 ms", "1,5ms"). */
bool literal_duration(const char *text, Nanos *duration, Problem *problem);

/* The same for a viewer's time, where a number with no unit most likely means seconds. */
bool literal_playing_time(const char *text, Nanos *duration, Problem *problem);

/* Whether the word is a duration's unit, such as "ms". */
bool literal_is_unit(const char *word);

/* "1/50", "0.5" or "2x". */
bool literal_speed(const char *text, Speed *speed, Problem *problem);

/* "0.5", "2", or "500m" as Kubernetes has it. It gives CPU time for each second. */
bool literal_cpus(const char *text, Nanos *cpus, Problem *problem);

/* Finds a word among the valid ones, whatever its case. */
bool literal_choice(const char *text, const char *what, const char *const *valid, size_t count,
                    size_t *index, Problem *problem);

/* Text that literal_speed turns back into exactly this value. */
Label literal_speed_label(Speed speed);
