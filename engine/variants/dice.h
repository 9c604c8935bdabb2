/* Unlike Go: a d20 in front of every look into a victim's queue. The idea is exercise 11 of Jesús
 * Espino's workshop on the Go source code. */
#pragma once

#include "engine/sched/steal.h"

/* Faces that people threw, and the thief that waits for some. A zeroed one is empty. */
typedef struct ThrownFaces {
    Lock lock;
    uint8_t faces[1024];
    uint32_t count;
    uint32_t wanted; /* 0 if no one waits */
    const M *thief;
    int32_t victim;
} ThrownFaces;

typedef enum {
    VERDICT_PASSED,  /* look into the queue, then call dice_emit */
    VERDICT_FAILED,  /* on to the next victim */
    VERDICT_GIVE_UP, /* a fumble, or a command interrupted the search */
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
void dice_emit(M *m, const Roll *roll, Outcome outcome);

/* For an M whose search found nothing. If failed rolls have ended many searches in a row, rests a
 * while, so that a die that never passes cannot flood the stream. Returns whether a command then
 * interrupted the rest. */
bool dice_rest(M *m);

/* Queues faces for the next rolls. False if there is no room. While every M waits. */
bool dice_add_faces(ThrownFaces *thrown, const uint8_t *faces, uint32_t count);
