/* Seeded trials, each in a scratch working directory. Failures fail the test. */
#pragma once

#include <stdbool.h>

#include "engine/base/random.h"

/* Runs the seeds that $FIRST and $SEEDS choose, or else 1 to `usual`. If one does not return, the
 * `make` command that repeats it is printed. */
void trials_run(void (*trial)(Random *random), const char *make_target, uint64_t usual);

/* The cmocka teardown for a test that calls trials_run. */
int trials_teardown(void **state);

/* The recording must be finished and sound: it folds to its end, and plays as it was presented.
 * Returns false if it is empty, because the program was ended ahead of its first event. */
bool assert_replays_whole(const char *path);
