/* Plays a screen frame by frame, between a job's moments. The wall time is made up, so the frames
 * are the same however loaded the machine is. */
#pragma once

#include "app/export/job.h"
#include "app/player/screen.h"

typedef enum {
    FRAMES_PLAYING,
    FRAMES_ARRIVED,  /* at the job's last moment or its length */
    FRAMES_FINISHED, /* the screen is */
    FRAMES_STUCK,    /* it waits for a key */
    FRAMES_ENDLESS,  /* it has played for longer than any film would, with no end in sight */
    FRAMES_INTERRUPTED,
} FramesState;

typedef struct {
    const Job *job;
    Screen *screen;

    FramesState state;
    ScreenStatus status;
    bool animating;
    int64_t frame; /* from 0 at the job's first moment */

    /* Wall times. */
    Nanos wall, began, arrived;

    Mark told[MAX_MARKS]; /* as frames_marks_passed last saw them */
    size_t told_count;
    size_t halts_passed; /* of the job's */
    Grid grid;
} Frames;

/* Takes over the screen, and plays it to the first frame. Call frames_free whatever it returns. */
bool frames_start(Frames *frames, const Job *job, Screen *screen, Problem *problem);
void frames_free(Frames *frames);

/* Moves to the next frame. False if there is none; `state` then says why. */
bool frames_next(Frames *frames);

/* Once there are no more frames: whether the job's last moment came, where it had to. */
bool frames_check_end(const Frames *frames, Problem *problem);

/* The playhead. */
static inline Nanos frames_now(const Frames *frames)
{
    return frames->screen->state->view.now;
}

/* When a mark is, or NEVER if the screen has none of that name so far. */
Nanos frames_find_mark(const Frames *frames, const char *name);

/* Gives the marks that the playhead has passed since the last call, or the start, and their count.
 */
size_t frames_marks_passed(Frames *frames, Mark passed[MAX_MARKS]);

/* Draws the frame into `grid`, and returns the part that the job wants; it is empty if that is a
 * single pane which is not shown. */
Rect frames_draw(Frames *frames);
