/* The built-in lessons, for tests. Include it after cmocka.h. */
#pragma once

#include <stdio.h>

#include "app/lessons/playlist.h"

static const char *const LESSONS[] = {
    "tour",     "textbook", "contention", "steal",   "runnext",   "global",    "mutex",
    "deadlock", "select",   "leak",       "dice",    "dice-hard", "dice-crit", "preempt",
    "gc",       "cores",    "trading",    "syscall", "netpoll",
};

/* Every part of the lesson, in lockstep on this seed. */
static inline Playlist load_lesson(const char *name, int seed)
{
    char set[32];
    snprintf(set, sizeof set, "seed=%d", seed);
    const char *sets[] = {"clock=lockstep", set};
    Playlist playlist;
    Problem problem;
    if (!playlist_load(&playlist, &name, 1, &(Options){.sets = {sets, 2}}, &problem))
        fail_msg("%s:%u: %s", problem.file, problem.line, problem.message);
    return playlist;
}
