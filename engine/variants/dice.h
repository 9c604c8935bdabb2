/* Unlike Go: a d20 in front of every look into a victim's queue. The idea is exercise 11 of Jesús
 * Espino's workshop on the Go source code. */
#pragma once

#include "engine/variants/game.h"

typedef enum {
    VERDICT_PASSED,  /* look into the queue, then call dice_emit */
    VERDICT_FAILED,  /* on to the next victim */
    VERDICT_GIVE_UP, /* a fumble, or a command interrupted the search */
} Verdict;

typedef struct {
    Verdict verdict;
    uint32_t face; /* 0 with the dice off */
    uint32_t dropped, special;
    int32_t bonus, dc;
    int32_t victim, pass;
} Roll;

/* Lets a thief's time pass, unless a command interrupts its search; returns whether it all did. */
bool thief_take_time(M *m, Nanos duration, const char *activity);

/* Takes the time of one roll, if the dice are on. False if the search was interrupted. */
bool dice_pay(M *m);

/* Rolls for a look at the victim, after dice_pay. With the dice off it simply passes. */
Roll dice_roll(M *m, P *victim, int32_t pass);

/* Emits a roll, once its outcome is known. */
void dice_emit(M *m, const Roll *roll, Outcome outcome);

/* For an M whose search found nothing. If failed rolls have ended many searches in a row, rests a
 * while, so that a die that never passes cannot flood the stream. Returns whether a command then
 * interrupted the rest. */
bool dice_rest(M *m);
