#include "app/player/playhead.h"

/* The first is about a millisecond's worth, so that a key never waits long behind a flood. */
enum { EVENTS_IN_ONE_GO = 4000, FLOOD_EVENTS = 2000 };

/* A command's effect should be on the very next frame, so it is waited for, but not long. */
enum { ROUNDS_FOR_AN_ANSWER = 12, ROUNDS_IN_A_FLOOD = 4 };

static const Nanos FARTHEST_GOAL = 60 * SECOND;

/* In wall time. */
static const Nanos THROWN_DWELL =
    1400 * MILLISECOND; /* a die that the player threw is never hurried */
static const Nanos POLL = MILLISECOND;

typedef enum {
    ADVANCE_HELD,      /* by a pause, a question or a dwell */
    ADVANCE_CAUGHT_UP, /* there are no more events for now */
    ADVANCE_BUSY,      /* there are, but it has done enough for one call */
} Advance;

/* --- Steering --- */

void playhead_go_on(Playhead *playhead)
{
    playhead->asking = false;
    playhead->dwell_end = playhead->caption_end = playhead->typed_end = 0;
}

void playhead_aim(Playhead *playhead, GoalKind kind, EventKind event)
{
    playhead->goal = (Goal){kind, event, nanos_after(playhead->source->now, FARTHEST_GOAL),
                            playhead->clock.wall};
    playhead->dwell_end = 0;
    if (kind != GOAL_ANSWER)
        playhead_go_on(playhead);
}

void playhead_aim_at_time(Playhead *playhead, Nanos t)
{
    playhead_aim(playhead, GOAL_TIME, EV_KIND_COUNT);
    playhead->goal.give_up = t;
}

static void settle_spotlight(Playhead *playhead)
{
    playhead->animation_length = 0;
    playhead->view->spotlight.progress = SPOTLIGHT_DONE;
}

/* Turns the spotlight on the event folded last, with an animation of that length. */
static void shine(Playhead *playhead, Nanos animation)
{
    const Model *model = playhead->source->model;
    const Note *told = notes_recent(&model->story, 0);
    playhead->view->spotlight =
        (Spotlight){true, told && told->number == model->last.number ? *told : model->last,
                    animation > 0 ? 0 : SPOTLIGHT_DONE};
    playhead->animation_start = playhead->clock.wall;
    playhead->animation_length = animation;
}

void playhead_pause(Playhead *playhead, bool paused)
{
    playhead->clock.paused = paused;
    if (playhead->goal.kind != GOAL_ANSWER)
        playhead->goal.kind = GOAL_NONE;
    if (paused) {
        source_set_speed(playhead->source, 0);
        settle_spotlight(playhead);
    } else {
        playhead_go_on(playhead);
    }
}

void playhead_start_run(Playhead *playhead, size_t run)
{
    source_start(playhead->source, run);
    playhead_aim(playhead, playhead->clock.paused ? GOAL_EVENT : GOAL_NONE, EV_KIND_COUNT);
}

/* Whether it hurries to a place that was named, so that captions on the way are not for reading. */
static bool passes_captions(const Goal *goal)
{
    return goal->kind == GOAL_TIME || goal->kind == GOAL_END ||
           (goal->kind == GOAL_EVENT && goal->event != EV_KIND_COUNT);
}

void playhead_show_caption(Playhead *playhead, const Command *command, const Event *cue)
{
    text_copy(playhead->view->caption, sizeof playhead->view->caption, command->text);
    if (playhead->narrator.caption)
        playhead->narrator.caption(playhead->narrator.listener, command);
    const Nanos reading = view_reading_time(command->text);
    const bool arrived = playhead->goal.kind == GOAL_CAPTION && reading > 0;
    playhead->asking = command_waits(command->kind);
    playhead->view->caption_is_card = command->kind == COMMAND_CARD;
    /* A caption that comes again and again is a running commentary: it is read only once. */
    if (cue && ((cue->extra != 0 && playhead->view->pace) || arrived) && !playhead->asking &&
        reading > 0 && !passes_captions(&playhead->goal))
        playhead->caption_end = playhead->clock.wall + reading;
    if (arrived || (playhead->asking && playhead->goal.kind != GOAL_ANSWER))
        playhead->goal.kind = GOAL_NONE;
}

void playhead_rest_on(Playhead *playhead, Source *source)
{
    playhead->source = source;
    playhead->clock.target = playhead->view->now = source->now;
    playhead->goal.kind = GOAL_NONE;
    playhead->dwell_end = playhead->caption_end = playhead->typed_end = 0;
    playhead->pacing = (Pacing){0};
    playhead->lingered = playhead->thrown = false;

    const Event *last = &source->model->last.event;
    playhead->view->spotlight.on = false;
    if (last->t == source->now && event_weight(last) != WEIGHT_QUIET)
        shine(playhead, 0);
    settle_spotlight(playhead);
}

/* --- Taking entries --- */

static bool reaches_goal(const Playhead *playhead, const Event *event)
{
    const Goal *goal = &playhead->goal;
    if (goal->kind == GOAL_ANSWER)
        return playhead->source->unanswered == 0;
    if (event->kind == EV_END || event_is_request(event->kind))
        return goal->kind != GOAL_NONE;
    if (goal->kind == GOAL_EVENT && goal->event != EV_KIND_COUNT)
        return event->kind == goal->event && event_fires_cues(event);
    return (goal->kind == GOAL_EVENT && event_weight(event) != WEIGHT_QUIET) ||
           (goal->kind == GOAL_NOTABLE && event_weight(event) == WEIGHT_NOTABLE);
}

/* Where channels and mutexes were asked for, their wake-ups are what there is to see. */
static bool is_a_wake_up_on_show(const ViewState *view, const Event *event)
{
    const bool in_pane = view->panes != ALL_PANES && view->panes >> PANE_SYNC & 1;
    return event->kind == EV_READY && event->other >= WAKER_CHAN &&
           event->other <= WAKER_STARVING &&
           (view->view == VIEW_SYNC || (view->view == VIEW_OVERVIEW && in_pane));
}

/* Gives the event just folded the spotlight and the time that it deserves. Returns whether the
 * audience is meant to take it in. */
static bool dwell_on(Playhead *playhead, const Event *event, bool arrived)
{
    const Model *model = playhead->source->model;
    const GoalKind goal = playhead->goal.kind;
    const bool stepped_to = arrived && goal != GOAL_ANSWER;
    if (!stepped_to && !pacing_is_notable(model) && !is_a_wake_up_on_show(playhead->view, event))
        return false;
    const bool paced = playhead->view->pace && !playhead->clock.paused && !playhead->never_dwells;
    Nanos dwell = paced ? pacing_dwell(&playhead->pacing, model, playhead->view->speed) : 0;
    if ((goal != GOAL_NONE && goal != GOAL_ANSWER && !arrived) || model->awaiting_roll)
        dwell = 0;
    if (paced && playhead->thrown && event->kind == EV_ROLL)
        dwell = THROWN_DWELL;
    shine(playhead, stepped_to && !paced ? pacing_animation(event) : dwell * 4 / 5);
    playhead->dwell_end = playhead->clock.wall + dwell;
    return dwell > 0 || stepped_to || (goal == GOAL_ANSWER && event->kind != EV_COMMAND);
}

static void take_event(Playhead *playhead, const Event *event)
{
    Source *source = playhead->source;
    const bool awaited = source->unanswered > 0;
    if (!source_fold(source, event))
        view_notify(playhead->view, true, "The scheduler broke an invariant: %s",
                    source->model->violation);
    if (event->kind == EV_START) {
        playhead->pacing = (Pacing){0};
        playhead->view->spotlight.on = false;
    }
    if (event->kind == EV_COMMAND && event->extra == ANSWER_REFUSED) {
        view_notify(playhead->view, true, "%s", event->text);
        if (awaited && event->how == ORIGIN_TYPED)
            problem_set(&playhead->refusal, "%s", event->text);
    }
    if (playhead->owner.event)
        playhead->owner.event(playhead->owner.screen, event);
    const bool arrived = reaches_goal(playhead, event);
    const bool dwelt_on = dwell_on(playhead, event, arrived);
    if (playhead->narrator.event)
        playhead->narrator.event(playhead->narrator.listener, event, dwelt_on);
    if (arrived)
        playhead->goal.kind = GOAL_NONE;
    if (event->kind == EV_ROLL || event->kind == EV_START || event->kind == EV_END)
        playhead->thrown = false;
    source_pop(source);
}

/* In the history, the result of one run stays up for a while before the next begins. */
static void take_next_run(Playhead *playhead)
{
    playhead->lingered =
        playhead->source->model->ended && playhead->goal.kind == GOAL_NONE && !playhead->lingered;
    if (playhead->lingered)
        playhead->dwell_end = playhead->clock.wall + BETWEEN_RUNS;
    else
        source_pop(playhead->source);
}

/* Some commands would take away what is being read. */
static bool must_wait(const Playhead *playhead, CommandKind kind)
{
    const Nanos wall = playhead->clock.wall;
    const bool leaves = kind == COMMAND_RESTART || kind == COMMAND_RESEED || kind == COMMAND_QUIT;
    const bool unread =
        wall < playhead->caption_end || (playhead->clock.paused && playhead->caption_end != 0);
    return (playhead->asking && kind != COMMAND_NOTE) ||
           (unread && (leaves || command_is_caption(kind))) ||
           (leaves && wall < playhead->dwell_end);
}

static bool take_cue_if_ready(Playhead *playhead)
{
    const Event *waiting = source_cue(playhead->source);
    if (waiting && command_is_caption((CommandKind)waiting->other) &&
        playhead->clock.wall < playhead->typed_end)
        playhead->caption_end = nanos_max(playhead->caption_end, playhead->typed_end);
    if (!waiting || playhead->halted || must_wait(playhead, (CommandKind)waiting->other))
        return false;
    char line[MAX_TEXT];
    const Event cue = source_take_cue(playhead->source, line);
    playhead->owner.cue(playhead->owner.screen, &cue);
    return true;
}

Nanos playhead_reading_end(const Playhead *playhead)
{
    return nanos_max(playhead->dwell_end, playhead->caption_end);
}

static bool is_held(const Playhead *playhead)
{
    if (playhead->halted)
        return true;
    if (playhead->goal.kind == GOAL_ANSWER)
        return false;
    if (source_cue(playhead->source) || playhead->source->opening)
        return source_cue(playhead->source) != NULL;
    const bool reading = playhead->clock.wall < playhead_reading_end(playhead);
    return playhead->asking ||
           (playhead->goal.kind == GOAL_NONE && (playhead->clock.paused || reading));
}

/* Whether the run's clock stands still, so that nothing would fall due by waiting. */
static bool is_stopped(const Source *source)
{
    return source->model->ended || source->model->awaiting_roll;
}

static Nanos horizon(const Playhead *playhead)
{
    Source *source = playhead->source;
    if (playhead->goal.kind != GOAL_NONE)
        return playhead->goal.give_up;
    return source->timing == TIME_OWN ? source_time(source, NEVER)
                                      : nanos_max(playhead->clock.target, source->now);
}

/* No entry is due. Time may still have passed. */
static void drift(Playhead *playhead, Nanos until)
{
    Source *source = playhead->source;
    Goal *goal = &playhead->goal;
    const Nanos reached = nanos_min(until, source_time(source, until));
    if (source->opening || goal->kind == GOAL_ANSWER)
        return;
    if (!is_stopped(source))
        source->now = nanos_max(source->now, reached);
    if (goal->kind == GOAL_NONE)
        return;
    if (!is_stopped(source) && reached < goal->give_up) {
        source_step(source,
                    pacing_hurry(playhead->view->speed, playhead->clock.wall - goal->set_at));
        return;
    }
    if (!is_stopped(source) && goal->kind != GOAL_TIME && goal->kind != GOAL_END)
        view_notify(playhead->view, false, "Nothing like that happened in %s of the run.",
                    nanos_label(FARTHEST_GOAL).text);
    goal->kind = GOAL_NONE;
}

static Advance advance(Playhead *playhead)
{
    Nanos until = horizon(playhead);
    for (int32_t done = 0; done < EVENTS_IN_ONE_GO; done++) {
        if (take_cue_if_ready(playhead)) {
            until = horizon(playhead);
            continue;
        }
        if (is_held(playhead))
            return ADVANCE_HELD;

        Source *source = playhead->source;
        const GoalKind goal = playhead->goal.kind;
        source->cues_wait = goal == GOAL_ANSWER;
        const Event *entry =
            source_peek(source, source_is_history(source) && is_stopped(source) ? NEVER : until);
        if (!entry && playhead->owner.dry && playhead->owner.dry(playhead->owner.screen, until))
            return ADVANCE_BUSY;
        if (!entry) {
            drift(playhead, until);
            return ADVANCE_CAUGHT_UP;
        }
        if (entry->kind == ENTRY_RUN)
            take_next_run(playhead);
        else if (entry->kind != ENTRY_CUE)
            take_event(playhead, entry);
        if (playhead->goal.kind != goal) /* it has arrived, and `until` no longer holds */
            return ADVANCE_BUSY;
    }
    return ADVANCE_BUSY;
}

bool playhead_command(Playhead *playhead, const Command *command, const char *line,
                      Problem *problem)
{
    source_command(playhead->source, command, line);
    playhead->refusal.message[0] = '\0';
    playhead_aim(playhead, GOAL_ANSWER, EV_KIND_COUNT);
    int32_t busy_rounds = 0;
    for (int32_t round = 0; round < ROUNDS_FOR_AN_ANSWER && busy_rounds < ROUNDS_IN_A_FLOOD &&
                            playhead->source->unanswered > 0;
         round++) {
        const Advance progress = advance(playhead);
        busy_rounds += progress == ADVANCE_BUSY;
        if (progress == ADVANCE_CAUGHT_UP && playhead->source->timing == TIME_OWN)
            playhead->source->calls->idle(playhead->source);
    }
    if (playhead->refusal.message[0] == '\0')
        return true;
    playhead->view->notice[0] = '\0'; /* the caller shows it, where the command was given */
    *problem = playhead->refusal;
    return false;
}

/* --- Updating --- */

static bool has_run_out(Source *source)
{
    return (source->model->ended && !source->opening) ||
           (source_is_history(source) && source_is_over(source) &&
            source->now >= source_time(source, 0));
}

bool playhead_is_at_end(Playhead *playhead)
{
    return has_run_out(playhead->source) && source_is_over(playhead->source) && !playhead->asking &&
           playhead->goal.kind == GOAL_NONE;
}

void playhead_describe(Playhead *playhead)
{
    Source *source = playhead->source;
    ViewState *view = playhead->view;
    if (view->caption_is_card && !playhead->asking) {
        view->caption_is_card = false;
        view->caption[0] = '\0';
    }
    view->now = source->now;
    view->play = playhead->asking         ? PLAY_ASKING
                 : has_run_out(source)    ? PLAY_ENDED
                 : playhead->clock.paused ? PLAY_PAUSED
                                          : PLAY_RUNNING;
    view->seeking = playhead->goal.kind == GOAL_TIME;
    view->source_kind = source->kind;
    const Scenario *scenario = source->scenario;
    view->source_text = !scenario ? NULL : scenario->filled ? scenario->filled : scenario->text;
    view->run = (int32_t)source->run + 1;
    view->runs = (int32_t)source->runs;
    view->parts = source->scenario ? (int32_t)source->scenario->part_count : 0;

    const Nanos passed = playhead->clock.wall - playhead->animation_start;
    if (playhead->animation_length > passed)
        view->spotlight.progress = (int32_t)(SPOTLIGHT_DONE * passed / playhead->animation_length);
    else if (playhead->animation_length > 0)
        settle_spotlight(playhead);
}

static Nanos next_update(const Playhead *playhead, Advance progress, bool flooded)
{
    Source *source = playhead->source;
    const Nanos wall = playhead->clock.wall;
    const bool caught_up = progress == ADVANCE_CAUGHT_UP;
    if (progress == ADVANCE_BUSY)
        return wall;
    if (caught_up && source->timing == TIME_OWN &&
        (playhead->goal.kind != GOAL_NONE || source->opening || flooded))
        return wall + POLL;
    const bool moves =
        caught_up && (source->opening || !(is_stopped(source) || has_run_out(source)));
    const bool reads = playhead_reading_end(playhead) > wall && !playhead->clock.paused;
    return nanos_min(moves || playhead->animation_length > 0 ? wall + FRAME_TIME : NEVER,
                     reads ? playhead_reading_end(playhead) : NEVER);
}

Nanos playhead_update(Playhead *playhead, Nanos wall)
{
    const Nanos held_until = playhead->asking ? wall : playhead_reading_end(playhead);
    playback_tick(&playhead->clock, wall, playhead->source->now, playhead->view->speed, held_until);
    const uint64_t events = playhead->source->model->events;
    const Advance progress = advance(playhead);
    Source *source = playhead->source;
    playhead->clock.behind = progress == ADVANCE_BUSY;

    /* The engine is never more than one dwell ahead: it runs only once the screen has caught up. */
    if (progress == ADVANCE_HELD)
        source_set_speed(source, 0);
    else if (progress == ADVANCE_CAUGHT_UP && playhead->goal.kind == GOAL_NONE && !source->opening)
        source_set_speed(source, playhead->clock.paused ? 0 : playhead->view->speed);
    playhead_describe(playhead);
    return next_update(playhead, progress, source->model->events > events + FLOOD_EVENTS);
}
