#include "app/export/frames.h"

#include <string.h>
#include <strings.h>

#include "app/cli/interrupt.h"

/* A subject that goes on for longer than either is taken to be endless. */
static const Nanos LONGEST_PLAY = 30 * (60 * SECOND);
enum { MOST_EVENTS = 20000000 };

/* A player loses time in a longer stride, and one that is always busy must not hang us. */
static const Nanos LONGEST_STRIDE = 100 * MILLISECOND;
enum { MOST_ROUNDS = 1000 };

static const Nanos RUN_UP = 50 * MILLISECOND; /* of engine time */

static bool mark_at(const Camera *camera, size_t index, SubjectMark *mark)
{
    const SubjectCalls *calls = camera->subject->calls;
    return calls->mark && calls->mark(camera->subject, index, mark);
}

static bool find_mark(const Camera *camera, const char *name, SubjectMark *mark)
{
    for (size_t i = 0; mark_at(camera, i, mark); i++)
        if (strcasecmp(mark->name, name) == 0)
            return true;
    return false;
}

Nanos camera_find_mark(const Camera *camera, const char *name)
{
    SubjectMark mark;
    return find_mark(camera, name, &mark) && mark.state != MARK_DROPPED ? mark.t : NEVER;
}

static bool was_told(const Camera *camera, const SubjectMark *mark)
{
    for (const SubjectMark *told = camera->told; told < camera->told + camera->told_count; told++)
        if (told->t == mark->t && strcmp(told->name, mark->name) == 0)
            return true;
    return false;
}

static void note_marks_before(Camera *camera, Nanos t)
{
    SubjectMark mark;
    camera->told_count = 0;
    for (size_t i = 0; mark_at(camera, i, &mark); i++)
        if (mark.state == MARK_PASSED && mark.t < t)
            camera->told[camera->told_count++] = mark;
}

void camera_marks_passed(Camera *camera, Text *out)
{
    SubjectMark mark;
    for (size_t i = 0; mark_at(camera, i, &mark); i++)
        if (mark.state == MARK_PASSED && !was_told(camera, &mark))
            text_addf(out, "%s%s", out->length > 0 ? ", " : "", mark.name);
    note_marks_before(camera, NEVER);
}

static void play_until(Camera *camera, Nanos wall, Nanos limit)
{
    const SubjectCalls *calls = camera->subject->calls;
    Nanos next = 0;
    do {
        camera->wall = nanos_min(wall, camera->wall + LONGEST_STRIDE);
        int32_t rounds = 0;
        do
            next = calls->update(camera->subject, camera->wall, limit);
        while (next <= camera->wall && ++rounds < MOST_ROUNDS && !interrupt_came());
    } while (camera->wall < wall);
    camera->glance = calls->glance(camera->subject);
    if (interrupt_came())
        camera->state = CAMERA_INTERRUPTED;
    else if ((camera->glance.finished && (!camera->glance.animating || next == NEVER)) ||
             camera->glance.violation[0])
        camera->state = CAMERA_FINISHED;
    else if (next == NEVER)
        camera->state = CAMERA_STUCK;
}

static void give_up_if_endless(Camera *camera)
{
    const bool too_long =
        camera->wall - camera->began > LONGEST_PLAY || camera->glance.events > MOST_EVENTS;
    if (too_long && !camera->finite && camera->state == CAMERA_PLAYING)
        camera->state = CAMERA_ENDLESS;
}

/* Where the playhead stops for a last moment. One nanosecond past a time, it has shown all that
 * happened then. */
static Nanos stop_for(const Bound *to)
{
    return to->mark[0] ? to->t : nanos_after(to->t, 1);
}

static bool has_reached(const Camera *camera, const Bound *bound, Nanos stop)
{
    SubjectMark mark;
    if (!bound->mark[0])
        return camera->glance.now >= stop;
    return find_mark(camera, bound->mark, &mark) && mark.state == MARK_PASSED;
}

static bool explain_absence(const Camera *camera, const Bound *bound, Problem *problem)
{
    if (!bound->mark[0])
        return bound_is_too_late(bound, camera->glance.now, problem);
    char buffer[MAX_TEXT / 2];
    Text marks = TEXT_IN(buffer);
    SubjectMark mark;
    if (find_mark(camera, bound->mark, &mark))
        return bound_is_dropped(bound, problem);
    for (size_t i = 0; mark_at(camera, i, &mark); i++)
        text_addf(&marks, "%s'%s'", i > 0 ? ", " : "", mark.name);
    return bound_is_unknown(bound, buffer, problem);
}

/* Lands a little early, so that what leads up to the first moment is played as ever. */
static void skip_ahead(Camera *camera)
{
    const Job *job = camera->job;
    const Bound *first = job_is_still(job) && job->length == NEVER ? &job->to : &job->from;
    const Nanos t = first->mark[0] ? camera_find_mark(camera, first->mark) : first->t;
    if (camera->subject->calls->skip && t > RUN_UP)
        camera->subject->calls->skip(camera->subject, t == NEVER ? NEVER : t - RUN_UP);
}

bool camera_start(Camera *camera, const Job *job, Subject *subject, bool finite, Problem *problem)
{
    *camera = (Camera){.job = job, .subject = subject, .finite = finite, .arrived = NEVER};
    camera->grid.ascii = job->ascii;
    grid_resize(&camera->grid, job->screen.width, job->screen.height);
    const Bound *from = &job->from;
    skip_ahead(camera);
    play_until(camera, 0, from->t);
    while (camera->state == CAMERA_PLAYING && !has_reached(camera, from, from->t)) {
        play_until(camera, camera->wall + SECOND / job->rate, from->t);
        if (from->t == NEVER)
            give_up_if_endless(camera);
    }
    camera->began = camera->wall;
    note_marks_before(camera, from->t);
    if (camera->state != CAMERA_INTERRUPTED && !has_reached(camera, from, from->t))
        return explain_absence(camera, from, problem);
    return true;
}

void camera_free(Camera *camera)
{
    camera->subject->calls->free(camera->subject);
    grid_free(&camera->grid);
}

static void arrive(Camera *camera)
{
    const Job *job = camera->job;
    const SubjectCalls *calls = camera->subject->calls;
    camera->arrived = camera->wall;
    if (job_is_still(job) && !job->to.mark[0] && job->later == NEVER && calls->pin) {
        calls->pin(camera->subject, job->to.t);
        camera->glance = calls->glance(camera->subject);
    }
}

static bool is_last_frame(Camera *camera, Nanos next_wall)
{
    const Job *job = camera->job;
    if (camera->arrived == NEVER && has_reached(camera, &job->to, stop_for(&job->to)))
        arrive(camera);
    if (next_wall - camera->began >= job->length)
        return true;
    if (camera->arrived == NEVER)
        return false;
    return job->later == NEVER ? !camera->glance.animating
                               : camera->wall >= camera->arrived + job->later;
}

bool camera_next(Camera *camera)
{
    const Job *job = camera->job;
    Nanos wall = camera->began + (camera->frame + 1) * SECOND / job->rate;
    if (is_last_frame(camera, wall) && camera->state == CAMERA_PLAYING)
        camera->state = CAMERA_ARRIVED;
    if (job->to.t == NEVER && job->length == NEVER)
        give_up_if_endless(camera);
    if (camera->state != CAMERA_PLAYING)
        return false;
    const bool goes_on = camera->arrived != NEVER && job->later != NEVER;
    if (goes_on)
        wall = nanos_min(wall, camera->arrived + job->later);
    play_until(camera, wall, goes_on ? NEVER : stop_for(&job->to));
    camera->frame++;
    return camera->state != CAMERA_INTERRUPTED;
}

bool camera_check_end(const Camera *camera, Problem *problem)
{
    const Job *job = camera->job;
    /* A film may be asked for more than there is. */
    const bool needed = job->to.mark[0] ? camera->state != CAMERA_ARRIVED : job_is_still(job);
    return !job->to.flag || !needed || camera->arrived != NEVER ||
           has_reached(camera, &job->to, job->to.t) || explain_absence(camera, &job->to, problem);
}

Rect camera_draw(Camera *camera)
{
    Grid *grid = &camera->grid;
    camera->subject->calls->draw(camera->subject, grid, camera->job->view, camera->job->pane);
    const Pane pane = camera->job->pane;
    return pane == PANE_COUNT ? (Rect){0, 0, grid->width, grid->height} : grid->panes[pane];
}
