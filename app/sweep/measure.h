/* A figure of the summary that a sweep takes from each run. */
#pragma once

#include "engine/report/summary.h"
#include "engine/scenario/scenario.h"

typedef struct {
    const Figure *figure;     /* a count, a time or a share */
    char func[MAX_NAME];      /* whose figure it is, or "" for the run's */
    char path[3 * MAX_NAME];  /* as in the JSON summary */
    char title[3 * MAX_NAME]; /* for people */
} Measure;

/* Finds a figure by its path, with or without "_ns". */
bool measure_find(Measure *measure, const char *name, const Scenario *scenario, Problem *problem);

/* Its value in one run; 0 if the run has no such function. */
double measure_take(const Measure *measure, const Summary *summary);

/* A value for people, to three digits: "56.0ms", "14.2", "25.0%". */
Label measure_label(const Measure *measure, double value);
