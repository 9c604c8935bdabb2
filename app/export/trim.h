/* Turns steady frames into a film's: those that look alike become one, long pauses are
 * trimmed, and the last is held. */
#pragma once

#include "app/export/job.h"

typedef struct {
    const Job *job;
    void *film;
    Picture picture; /* it waits until its length is known */
    Frame frame;
    char caption[MAX_TEXT], note[MAX_TEXT];
    int64_t read_by; /* the frame by which the caption has been read */
    bool failed;
} Trim;

/* The film is the job's format's, and stays the caller's. */
void trim_start(Trim *trim, const Job *job, void *film);

/* Adds one frame, whose start and length do not count. Its cues must last as long as the Trim.
 * False once the film has failed. */
bool trim_add(Trim *trim, const Frame *next);

/* Returns the film's length. */
Nanos trim_finish(Trim *trim);
