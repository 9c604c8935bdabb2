/* Unlike Go: a d20 in front of every look into a victim's queue. The idea is exercise 11 of Jesús
 * Espino's workshop on the Go source code. */
#pragma once

#include "engine/sched/sched.h"

typedef enum {
    VERDICT_PASSED,  /* look into the queue, then call dice_tell */
    VERDICT_FAILED,  /* on to the next victim */
    VERDICT_GIVE_UP, /* a fumble, or the thief was called away */
} Verdict;

typedef struct {
    Verdict verdict;
    uint32_t face; /* 0 with the dice off */
    uint32_t dropped, dc, special;
    int32_t victim, pass;
} Roll;

/* Rolls for a look at the victim, which takes roll-cost. With the dice off it simply passes. */
Roll dice_roll(M *m, P *victim, int32_t pass);

/* Emits a roll, once its outcome is known. */
void dice_tell(M *m, const Roll *roll, Outcome outcome);

/* For an M whose search found nothing. If the dice have thwarted it many times in a row, rests a
 * while, so that a die that never passes cannot flood the stream. Returns whether a command then
 * called it away. */
bool dice_rest(M *m);

/* Queues faces for the next rolls. False if there is no room. At a standstill. */
bool dice_load(DiceCup *cup, const uint8_t *faces, uint32_t count);
