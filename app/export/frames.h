/* Plays a subject frame by frame, between a job's moments. The wall time is made up, so the frames
 * are the same however loaded the machine is. */
#pragma once

#include "app/export/job.h"
#include "app/export/subject.h"

typedef enum {
    CAMERA_PLAYING,
    CAMERA_ARRIVED,  /* at the job's last moment or its length */
    CAMERA_FINISHED, /* the subject is */
    CAMERA_STUCK,    /* it waits for a key */
    CAMERA_ENDLESS,  /* it has played for longer than any film would, with no end in sight */
    CAMERA_INTERRUPTED,
} CameraState;

typedef struct {
    const Job *job;
    Subject *subject;
    bool finite; /* the subject is known to end */
    CameraState state;
    Glance glance;
    int64_t frame; /* from 0 at the job's first moment */

    /* Wall times. */
    Nanos wall, began, arrived;

    SubjectMark told[MAX_MARKS]; /* as camera_marks_passed last saw them */
    size_t told_count;
    Grid grid;
} Camera;

/* Takes over the subject, and plays it to the first frame. Call camera_free whatever it returns. */
bool camera_start(Camera *camera, const Job *job, Subject *subject, bool finite, Problem *problem);
void camera_free(Camera *camera);

/* Moves to the next frame. False if there is none; `state` then says why. */
bool camera_next(Camera *camera);

/* Once there are no more frames: whether the job's last moment came, where it had to. */
bool camera_check_end(const Camera *camera, Problem *problem);

/* When a mark is, or NEVER if the subject has none of that name so far. */
Nanos camera_find_mark(const Camera *camera, const char *name);

/* Adds the names of the marks that the playhead has passed since the last call, or the start. */
void camera_marks_passed(Camera *camera, Text *out);

/* Draws the frame into `grid`, and returns the part that the job wants; it is empty if that is a
 * pane which is not shown. */
Rect camera_draw(Camera *camera);
