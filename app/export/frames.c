#include "app/export/frames.h"

#include <string.h>
#include <strings.h>

#include "app/cli/interrupt.h"
#include "app/player/player.h"
#include "app/source/endless.h"

/* A screen that plays for longer than this is taken to be endless too. */
static const Nanos LONGEST_PLAY = 30 * (60 * SECOND);

/* A player loses time in a longer stride, and one that is always busy must not hang us. */
static const Nanos LONGEST_STRIDE = 100 * MILLISECOND;
enum { MOST_ROUNDS = 1000 };

static const Nanos RUN_UP = 50 * MILLISECOND; /* of engine time */

/* A mark that is known so far, or NULL past the last. */
static const Mark *mark_at(const Frames *frames, size_t index, MarkState *state)
{
    const Screen *screen = frames->screen;
    const Mark *mark =
        screen->calls->mark_state ? tape_mark_at(screen_source(screen)->tape, index) : NULL;
    *state = mark ? screen->calls->mark_state(screen, index) : MARK_AHEAD;
    return mark;
}

static const Mark *find_mark(const Frames *frames, const char *name, MarkState *state)
{
    const Mark *mark = NULL;
    for (size_t i = 0; (mark = mark_at(frames, i, state)) && strcasecmp(mark->name, name) != 0;)
        i++;
    return mark;
}

Nanos frames_find_mark(const Frames *frames, const char *name)
{
    MarkState state;
    const Mark *mark = find_mark(frames, name, &state);
    return mark && state != MARK_DROPPED ? mark->at.t : NEVER;
}

static bool was_told(const Frames *frames, const Mark *mark)
{
    for (const Mark *told = frames->told; told < frames->told + frames->told_count; told++)
        if (told->at.t == mark->at.t && strcmp(told->name, mark->name) == 0)
            return true;
    return false;
}

static void note_marks_before(Frames *frames, Nanos t)
{
    MarkState state;
    const Mark *mark = NULL;
    frames->told_count = 0;
    for (size_t i = 0; (mark = mark_at(frames, i, &state)); i++)
        if (state == MARK_PASSED && mark->at.t < t)
            frames->told[frames->told_count++] = *mark;
}

size_t frames_marks_passed(Frames *frames, Mark passed[MAX_MARKS])
{
    size_t count = 0;
    MarkState state;
    const Mark *mark = NULL;
    for (size_t i = 0; (mark = mark_at(frames, i, &state)); i++)
        if (state == MARK_PASSED && !was_told(frames, mark))
            passed[count++] = *mark;
    note_marks_before(frames, NEVER);
    return count;
}

static void read_status(Frames *frames)
{
    const ViewState *view = &frames->screen->state->view;
    frames->status = screen_status(frames->screen);
    frames->animating =
        view->spotlight.on && view->spotlight.progress < SPOTLIGHT_DONE && !view->caption_is_card;
}

static void play_until(Frames *frames, Nanos wall, Nanos limit)
{
    ScreenState *state = frames->screen->state;
    Nanos next = 0;
    state->playhead.clock.limit = limit;
    do {
        frames->wall = nanos_min(wall, frames->wall + LONGEST_STRIDE);
        int32_t rounds = 0;
        do
            next = screen_update(frames->screen, frames->wall);
        while (next <= frames->wall && ++rounds < MOST_ROUNDS && !interrupt_came());
    } while (frames->wall < wall);

    read_status(frames);
    const bool finished =
        (frames->status.finished || state->quit) && (!frames->animating || next == NEVER);
    if (interrupt_came())
        frames->state = FRAMES_INTERRUPTED;
    else if (finished || frames->status.violation[0] || state->stopped.message[0])
        frames->state = FRAMES_FINISHED;
    else if (next == NEVER)
        frames->state = FRAMES_STUCK;
}

static void give_up_if_endless(Frames *frames)
{
    const Source *source = screen_source(frames->screen);
    const bool too_long =
        frames->wall - frames->began > LONGEST_PLAY && endless_is_possible(source);
    if ((too_long || endless_is_reached(source, ENDLESS_EVENTS)) && frames->state == FRAMES_PLAYING)
        frames->state = FRAMES_ENDLESS;
}

/* Where the playhead stops for a last moment. One nanosecond past a time, it has shown all that
 * happened then. */
static Nanos stop_for(const Bound *to)
{
    return to->mark[0] ? to->t : nanos_after(to->t, 1);
}

static bool has_reached(const Frames *frames, const Bound *bound, Nanos stop)
{
    MarkState state;
    if (!bound->mark[0])
        return frames_now(frames) >= stop;
    return find_mark(frames, bound->mark, &state) && state == MARK_PASSED;
}

static bool explain_absence(const Frames *frames, const Bound *bound, Problem *problem)
{
    if (!bound->mark[0])
        return bound_is_too_late(bound, frames_now(frames), problem);
    char buffer[MAX_TEXT / 2];
    Text marks = TEXT_IN(buffer);
    MarkState state;
    if (find_mark(frames, bound->mark, &state))
        return bound_is_dropped(bound, problem);
    for (size_t i = 0; mark_at(frames, i, &state); i++)
        text_addf(&marks, "%s'%s'", i > 0 ? ", " : "", mark_at(frames, i, &state)->name);
    return bound_is_unknown(bound, buffer, problem);
}

/* Lands a little early, so that what leads up to the first moment is played as ever. */
static void skip_ahead(Frames *frames)
{
    const Job *job = frames->job;
    const Bound *first = job_is_still(job) && job->length == NEVER ? &job->to : &job->from;
    const Nanos t = first->mark[0] ? frames_find_mark(frames, first->mark) : first->t;
    if (frames->screen->calls->skip && t > RUN_UP)
        frames->screen->calls->skip(frames->screen, t == NEVER ? NEVER : t - RUN_UP, false);
}

bool frames_start(Frames *frames, const Job *job, Screen *screen, Problem *problem)
{
    *frames = (Frames){.job = job, .screen = screen, .arrived = NEVER};
    frames->grid.ascii = job->ascii;
    frames->grid.flat = job->ascii || job->format->colourless;
    grid_resize(&frames->grid, job->screen.width, job->screen.height);
    const Bound *from = &job->from;
    skip_ahead(frames);
    play_until(frames, 0, from->t);
    while (frames->state == FRAMES_PLAYING && !has_reached(frames, from, from->t)) {
        play_until(frames, frames->wall + SECOND / job->rate, from->t);
        if (from->t == NEVER)
            give_up_if_endless(frames);
    }
    frames->began = frames->wall;
    note_marks_before(frames, from->t);
    if (frames->state != FRAMES_INTERRUPTED && !screen->state->stopped.message[0] &&
        !has_reached(frames, from, from->t))
        return explain_absence(frames, from, problem);
    return true;
}

void frames_free(Frames *frames)
{
    screen_free(frames->screen);
    grid_free(&frames->grid);
}

static void arrive(Frames *frames)
{
    const Job *job = frames->job;
    const ScreenCalls *calls = frames->screen->calls;
    frames->arrived = frames->wall;
    if (job_is_still(job) && !job->to.mark[0] && job->later == NEVER && calls->skip) {
        calls->skip(frames->screen, job->to.t, true);
        read_status(frames);
    }
}

static bool is_last_frame(Frames *frames, Nanos next_wall)
{
    const Job *job = frames->job;
    if (frames->arrived == NEVER && has_reached(frames, &job->to, stop_for(&job->to)))
        arrive(frames);
    if (next_wall - frames->began >= job->length)
        return true;
    if (frames->arrived == NEVER)
        return false;
    return job->later == NEVER ? !frames->animating : frames->wall >= frames->arrived + job->later;
}

/* The playhead waits at a mark until its animation has ended, as it does for --at. */
static Nanos next_halt(Frames *frames)
{
    for (; frames->halts_passed < frames->job->halt_count; frames->halts_passed++) {
        const Mark *halt = &frames->job->halts[frames->halts_passed];
        MarkState state;
        const bool shown =
            find_mark(frames, halt->name, &state) && state != MARK_AHEAD && !frames->animating;
        if (frames_now(frames) < halt->at.t || (frames_now(frames) == halt->at.t && !shown))
            return halt->at.t;
    }
    return NEVER;
}

bool frames_next(Frames *frames)
{
    const Job *job = frames->job;
    Nanos wall = frames->began + (frames->frame + 1) * SECOND / job->rate;
    if (is_last_frame(frames, wall) && frames->state == FRAMES_PLAYING)
        frames->state = FRAMES_ARRIVED;
    if (job->to.t == NEVER && job->length == NEVER)
        give_up_if_endless(frames);
    if (frames->state != FRAMES_PLAYING)
        return false;
    const bool goes_on = frames->arrived != NEVER && job->later != NEVER;
    if (goes_on)
        wall = nanos_min(wall, frames->arrived + job->later);
    /* A stop between two frames would be missed, so the second is taken early. */
    if (frames->screen->calls->time_to_stop && !job_is_still(job))
        wall = nanos_min(
            wall, nanos_after(frames->wall, frames->screen->calls->time_to_stop(frames->screen)));
    play_until(frames, wall, goes_on ? NEVER : nanos_min(stop_for(&job->to), next_halt(frames)));
    frames->frame++;
    return frames->state != FRAMES_INTERRUPTED;
}

bool frames_check_end(const Frames *frames, Problem *problem)
{
    const Job *job = frames->job;
    /* A film may be asked for more than there is. */
    const bool needed = job->to.mark[0] ? frames->state != FRAMES_ARRIVED : job_is_still(job);
    return !job->to.flag || !needed || frames->arrived != NEVER ||
           has_reached(frames, &job->to, job->to.t) || explain_absence(frames, &job->to, problem);
}

/* The screen as the job wants it. One pane is cut out of the usual picture, but several are laid
 * out by themselves. */
static ViewState choose_view(const Frames *frames, bool one_pane)
{
    const Job *job = frames->job;
    ViewState view = frames->screen->state->view;
    view.view = job->view != VIEW_COUNT ? job->view : view.view;
    view.bare = job->bare || (job_crops(job) && !one_pane);
    if (job->view != VIEW_COUNT || job->caption || (view.bare && view.overlay == OVERLAY_HELP))
        view.overlay = OVERLAY_NONE;
    view.needed_panes = job->panes;
    view.panes = job->panes && !one_pane ? job->panes : view.panes;
    if (job_crops(job) && !(job->panes && job->caption)) /* there is no room for large letters */
        view.caption_is_card = false;
    char *hint = view.notice_is_greeting ? strstr(view.notice, GREETING_HINT) : NULL;
    if (view.bare && hint)
        *hint = '\0';
    /* The keys that ended a presentation would stay up for as long as the last frame is held. */
    if (strcmp(view.pressed, "q quit") == 0 ||
        strncmp(view.pressed, ": save", strlen(": save")) == 0)
        view.pressed[0] = '\0';
    return view;
}

Rect frames_draw(Frames *frames)
{
    const Job *job = frames->job;
    Grid *grid = &frames->grid;
    const bool one_pane = __builtin_popcount(job->panes) == 1 && !job->caption;
    const ViewState view = choose_view(frames, one_pane);
    frames->screen->calls->draw(frames->screen, &view, grid);
    if (one_pane)
        return grid->panes[__builtin_ctz(job->panes)];
    if (!job_crops(job))
        return (Rect){0, 0, grid->width, grid->height};
    if (view.caption_is_card)
        return (Rect){0, 1, grid->width, grid->height - 1};
    const int32_t top = job->caption ? grid->caption.y : grid->body.y;
    return (Rect){0, top, grid->width,
                  (job->panes ? rect_bottom(grid->body) : rect_bottom(grid->caption)) - top};
}
