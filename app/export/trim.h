/* Turns steady frames into a film's: those that look alike become one, long pauses are
 * trimmed, and the last is held. */
#pragma once

#include "app/export/job.h"

typedef struct {
    const Job *job;
    void *film;
    Picture picture; /* it waits until its length is known */
    Frame frame;
    char label[MAX_TEXT];
    int64_t read_by; /* the frame by which the caption has been read */
    bool failed;
} Trim;

/* The film is the job's format's, and stays the caller's. */
void trim_start(Trim *trim, const Job *job, void *film);

/* Adds one frame. `caption` is one that has just come up, and `mark` one just passed; either may be
 * "". False once the film has failed. */
bool trim_add(Trim *trim, const Picture *picture, const char *caption, const char *mark);

/* Returns the film's length. */
Nanos trim_finish(Trim *trim);
