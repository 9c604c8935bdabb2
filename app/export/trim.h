/* Turns a camera's steady frames into a film's: those that look alike become one, long pauses are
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
} Cutter;

/* The film is the job's medium's, and stays the caller's. */
void cutter_start(Cutter *cutter, const Job *job, void *film);

/* Adds one frame. `caption` is one that has just come up, and `mark` one just passed; either may be
 * "". False once the film has failed. */
bool cutter_add(Cutter *cutter, const Picture *picture, const char *caption, const char *mark);

/* Returns the film's length. */
Nanos cutter_finish(Cutter *cutter);
