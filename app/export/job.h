/* An export as the user asked for it, checked. */
#pragma once

#include "app/cli/options.h"
#include "app/picture/format.h"
#include "engine/record/tape.h"
#include "views/view.h"

/* An engine time, or a mark. */
typedef struct {
    const char *flag;    /* that gave it; NULL if none did */
    char mark[MAX_NAME]; /* or "" */
    Nanos t;             /* NEVER for a mark that has not been found yet */
} Bound;

typedef struct {
    const char *path;
    const FileFormat *format;
    bool force;       /* an existing file may be replaced */
    bool cues, marks; /* a still for each caption, or mark */

    Bound from, to; /* a still is the last frame, so --at gives `to` */
    Nanos length;   /* the most wall time from `from` on, or NEVER */
    Nanos later;    /* the wall time to go on for after `to`; NEVER just lets its animation end */

    Size screen, pixels;
    bool ascii;
    Theme theme;
    bool own_theme; /* the user chose it, so it wins over the lesson's */
    ViewKind view;  /* likewise, unless it is VIEW_COUNT */
    uint32_t panes; /* a bit for each Pane to crop to */
    bool caption;   /* is to be in the crop */
    bool bare;

    int32_t rate; /* frames a second */
    Nanos hold, longest_pause;

    /* The marks that a rehearsal has passed, in order. A frame is to fall on each exactly. */
    Mark halts[MAX_MARKS];
    size_t halt_count;
} Job;

/* The job borrows the options' strings. */
bool job_read(Job *job, const Options *options, Problem *problem);

/* Whether it makes numbered stills, or just one. */
static inline bool job_is_series(const Job *job)
{
    return job->cues || job->marks;
}

static inline bool job_is_still(const Job *job)
{
    return job->format->still && !job_is_series(job);
}

static inline bool job_crops(const Job *job)
{
    return job->panes != 0 || job->caption;
}

static inline bool job_is_trace(const Job *job)
{
    return !job->format->still && !job->format->film;
}

/* Each explains why a moment was never reached, and returns false. `marks` lists those that there
 * were. */
bool bound_is_too_late(const Bound *bound, Nanos end, Problem *problem);
bool bound_is_dropped(const Bound *bound, Problem *problem);
bool bound_is_unknown(const Bound *bound, const char *marks, Problem *problem);

/* False and the problem if the job's moments, as far as they are known, are the wrong way round. */
bool job_check_order(const Job *job, Problem *problem);
