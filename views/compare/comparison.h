/* Two to four runs at one moment: what can be measured of all, and the verdict on them. */
#pragma once

#include "engine/model/model.h"

enum { MOST_SIDES = 4, NO_SIDE = -1 };

typedef struct {
    const Model *model;
    const char *label;   /* "dc=16", or a scenario's name */
    uint64_t goroutines; /* that it is expected to start in all, or 0 where that is not known */
} Side;

typedef struct {
    Side sides[MOST_SIDES];
    int32_t count;
    Nanos now;
    const char *title;
    const char *premise; /* what is said until a side has ended */
    Nanos length;        /* that it is expected to have, or 0 */
    int32_t stepped;     /* the side whose event a step has come to, or NO_SIDE */
} Comparison;

/* From "A" to "D". */
const char *side_letter(int32_t side);

bool comparison_is_over(const Comparison *comparison);
Nanos comparison_elapsed(const Comparison *comparison, int32_t side);

/* Whether the run ended in a deadlock, a panic or at a limit. */
bool comparison_has_failed(const Comparison *comparison, int32_t side);

/* One figure, for every side. */
typedef struct {
    char name[2 * MAX_NAME];
    Label shown[MOST_SIDES];
    double shares[MOST_SIDES]; /* of a full bar */
    double contrast; /* how much the difference deserves a mention: 0 not at all, up to 1 */
} Measure;

#define NOTABLE_CONTRAST 0.15

enum { MOST_MEASURES = 12 };
typedef struct {
    Measure items[MOST_MEASURES];
    size_t count;
} Measures;

/* Always in the same order, without the counts that are 0 on every side. */
Measures comparison_measures(const Comparison *comparison);

typedef enum {
    VERDICT_OPEN,     /* a side is still running */
    VERDICT_WON,      /* two or more finished */
    VERDICT_TIE,      /* the first two within a hundredth of each other */
    VERDICT_WALKOVER, /* only one finished */
    VERDICT_NONE,     /* none did */
} VerdictKind;

typedef struct {
    VerdictKind kind;
    int32_t winner; /* or NO_SIDE */
    Nanos margin;   /* between the first two finishing times */
    char result[MAX_TEXT];
    char differences[MAX_TEXT];
    char caveat[MAX_TEXT]; /* "Seed 1 is one sample", for the caller to end with its own advice */
} Verdict;

/* While it is open, only `result` has words, and only once a side has ended. */
Verdict comparison_verdict(const Comparison *comparison);
