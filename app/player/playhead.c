/* The playhead: which events the screen has shown. Racing threads cannot be stopped on one event,
 * so the screen shows the model at a point that may be a little behind the engine. */
#include "app/player/state.h"

/* About a millisecond's worth, so that a key never waits long behind a flood. */
enum { EVENTS_IN_ONE_GO = 4000 };
static const Nanos FARTHEST_GOAL = 60 * SECOND;

void playhead_aim(Player *player, GoalKind kind, EventKind event)
{
    player->goal = (Goal){kind, event, nanos_after(player->view.now, FARTHEST_GOAL), player->wall};
    player->dwell_end = 0;
    if (kind != GOAL_ANSWER) {
        player->asking = false;
        player->caption_end = 0;
    }
}

void playhead_drive_source(Player *player, Speed speed)
{
    Source *source = player->source;
    if (source->own_clock && source->calls->set_speed && speed != player->source_speed)
        source->calls->set_speed(source, speed);
    player->source_speed = speed;
}

void playhead_start_act(Player *player, size_t act)
{
    player->own_speed &= act == player->source->act;
    script_start(&player->script, NULL, 0);
    player->source->calls->start(player->source, act, player->view.now);
    player->source_speed = 0;
    player->unanswered = 0;
    player->opening = true;
    playhead_aim(player, player->paused ? GOAL_EVENT : GOAL_NONE, EV_KIND_COUNT);
}

void playhead_settle_spotlight(Player *player)
{
    player->animation_length = 0;
    player->view.spotlight.progress = SPOTLIGHT_DONE;
}

/* What a lesson did to the screen does not outlast its run. */
static void begin_run(Player *player)
{
    const Scenario *scenario = player->source->scenario;
    const ViewState fresh = view_initial();
    ViewState *view = &player->view;
    view->caption[0] = '\0';
    view->spotlight.on = false;
    view->panes = fresh.panes;
    view->pointed = fresh.pointed;
    view->selected = (Target){TARGET_P, (uint32_t)view->selected_p};
    view->timeline_end = fresh.timeline_end;
    view->view = player->view_by_cue ? fresh.view : view->view;
    player->view_by_cue = false;
    if (scenario && !player->own_speed) {
        view->speed = scenario->settings.speed;
        view->pace = scenario->settings.pace;
    }
    player->pacing = (Pacing){0};
    player->opening = true;
    script_start(&player->script, past_is_showing(player) ? NULL : scenario,
                 player->model->started);
}

static bool reaches_goal(const Player *player, const Event *event)
{
    const Goal *goal = &player->goal;
    if (goal->kind == GOAL_ANSWER)
        return player->unanswered == 0;
    if (event->kind == EV_END || event->kind == EV_ASK_ROLL)
        return goal->kind != GOAL_NONE;
    if (goal->kind == GOAL_EVENT && goal->event != EV_KIND_COUNT)
        return event->kind == goal->event && event_fires_cues(event);
    return (goal->kind == GOAL_EVENT && event_weight(event) != WEIGHT_QUIET) ||
           (goal->kind == GOAL_NOTABLE && event_weight(event) == WEIGHT_NOTABLE);
}

void playhead_shine(Player *player, Nanos animation)
{
    const Model *model = player->model;
    const Note *told = notes_recent(&model->story, 0);
    Spotlight *spotlight = &player->view.spotlight;
    spotlight->on = true;
    spotlight->note = told && told->number == model->last.number ? *told : model->last;
    spotlight->progress = animation > 0 ? 0 : SPOTLIGHT_DONE;
    player->animation_start = player->wall;
    player->animation_length = animation;
}

/* Gives the event just folded the spotlight and the time that it deserves. */
static void present(Player *player, const Event *event, bool arrived)
{
    const GoalKind goal = player->goal.kind;
    const bool stepped_to = arrived && goal != GOAL_ANSWER;
    if (!stepped_to && !pacing_is_notable(player->model))
        return;
    const bool paced = player->view.pace && !player->paused;
    Nanos dwell = paced ? pacing_dwell(&player->pacing, player->model, player->view.speed) : 0;
    if (goal != GOAL_NONE && goal != GOAL_ANSWER && !arrived)
        dwell = 0;
    playhead_shine(player, stepped_to && !paced ? pacing_animation(event) : dwell * 4 / 5);
    player->dwell_end = player->wall + dwell;
}

static void hear_answer(Player *player, const Event *event)
{
    const bool typed = event->how == ORIGIN_TYPED && player->unanswered > 0;
    if (typed)
        player->unanswered--;
    if (event->extra != ANSWER_DONE) {
        player_notify(player, true, "%s", event->text);
        if (typed)
            problem_set(&player->refusal, "%s", event->text);
    }
}

static void take(Player *player, const Event *event)
{
    if (!model_apply(player->model, event))
        player_notify(player, true, "The scheduler broke an invariant: %s",
                      player->model->violation);
    past_note_event(player, event);
    player->view.now = nanos_max(player->view.now, event->t);
    if (event->kind == EV_START)
        begin_run(player);
    if (event->kind == EV_SET && player->model->watched.on && event->other != SETTING_PROCS &&
        !player->own_speed) {
        player->view.speed = player->model->settings.speed;
        player->view.pace = player->model->settings.pace;
    }
    if (event->kind == EV_COMMAND)
        hear_answer(player, event);
    const bool arrived = reaches_goal(player, event);
    present(player, event, arrived);
    if (arrived)
        player->goal.kind = GOAL_NONE;
    script_fire_after(&player->script, event, player->model);
    player->source->calls->pop(player->source);
    past_recall_cues(player, false);
}

static bool is_held(const Player *player)
{
    if (player->quit)
        return true;
    if (player->goal.kind == GOAL_ANSWER || player->opening)
        return false;
    const bool reading = player->wall < player->dwell_end || player->wall < player->caption_end;
    return player->asking || script_peek(&player->script) ||
           (player->goal.kind == GOAL_NONE && (player->paused || reading));
}

static Nanos source_now(Player *player, Nanos otherwise)
{
    Source *source = player->source;
    return source->calls->now ? source->calls->now(source) : otherwise;
}

static Nanos horizon(Player *player)
{
    if (player->goal.kind != GOAL_NONE)
        return player->goal.give_up;
    return player->source->own_clock ? source_now(player, NEVER)
                                     : nanos_max(player->target, player->view.now);
}

/* No event is due. Time may still have passed. */
static void drift(Player *player, Nanos until)
{
    Source *source = player->source;
    const Goal *goal = &player->goal;
    const bool stopped = player->model->ended || player->model->awaiting_roll;
    const Nanos reached = nanos_min(until, source_now(player, until));
    if (!stopped && !player->opening && goal->kind != GOAL_ANSWER)
        player->view.now = nanos_max(player->view.now, reached);
    if (goal->kind == GOAL_NONE || goal->kind == GOAL_ANSWER || player->opening)
        return;
    if (stopped || reached >= goal->give_up) {
        if (!stopped && goal->kind != GOAL_TIME)
            player_notify(player, false, "Nothing like that happened in %s of the run.",
                          nanos_label(FARTHEST_GOAL).text);
        player->goal.kind = GOAL_NONE;
    } else if (source->own_clock && source->calls->step) {
        source->calls->step(source, pacing_hurry(player->view.speed, player->wall - goal->set_at));
        player->source_speed = -1;
    }
}

/* Does one thing: fires a cue or takes an event. False if there was nothing to do. */
static bool advance_once(Player *player, Nanos until)
{
    if (past_recall(player, until))
        return true;
    const bool cues_on = !player->model->ended && !player->opening;
    const Nanos due = cues_on ? script_next_due(&player->script) : NEVER;
    const Event *event = player->source->calls->peek(player->source, nanos_min(until, due));
    if (event && player->opening && !event_opens_run(event)) {
        player->opening = false;
        return true;
    }
    if (due <= until && (event ? event->t : source_now(player, due)) >= due) {
        player->view.now = nanos_max(player->view.now, due);
        script_fire_timed(&player->script, player->model);
        return true;
    }
    if (!event || (event->t > until && !player->opening))
        return false;
    if (script_fire_before(&player->script, event, player->model))
        player->view.now = nanos_max(player->view.now, event->t);
    else
        take(player, event);
    return true;
}

Advance playhead_advance(Player *player)
{
    Nanos until = horizon(player);
    for (int32_t done = 0; done < EVENTS_IN_ONE_GO; done++) {
        const GoalKind goal = player->goal.kind;
        const Source *source = player->source;
        if (script_peek(&player->script)) {
            dispatch_script(player);
            until = horizon(player);
        }
        if (is_held(player))
            return ADVANCE_HELD;
        if (!advance_once(player, until)) {
            drift(player, until);
            return ADVANCE_CAUGHT_UP;
        }
        if (player->goal.kind != goal || player->source != source)
            return ADVANCE_BUSY; /* it has arrived, and `until` no longer holds */
    }
    return ADVANCE_BUSY;
}
