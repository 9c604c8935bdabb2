/* `fork`: the moment on screen becomes the present, with a new engine that was run up to it. */
#include "app/player/state.h"
#include "app/source/engine_source.h"
#include "engine/record/rerun.h"

bool fork_is_possible(const Player *player)
{
    return player->source->scenario && player->model->settings.clock == CLOCK_LOCKSTEP;
}

/* The timed cues that have had their turn must not fire again, nor `before` cues twice. */
static void catch_up_script(Player *player, const Rerun *rerun, Spot reached)
{
    Reader reader = {0};
    bool announced = false;
    script_start(&player->script, rerun->scenario, player->model->started);
    reader_start(&reader, rerun->tape, rerun->tip, rerun->start);
    for (const Event *entry; (entry = reader_peek(&reader)) && reader.position < reached.position;
         reader_pop(&reader)) {
        script_skip(&player->script, entry);
        announced = !entry_is_event(entry) && (announced || entry->how == TRIGGER_BEFORE);
    }
    reader_free(&reader);
    player->script.announced = announced ? player->model->events + 1 : 0;
}

static uint64_t copy_marks(Tape *copy, const Tape *tape, uint64_t position)
{
    uint64_t next = NO_POSITION;
    const Mark *mark = NULL;
    for (size_t i = 0; (mark = tape_mark_at(tape, i)); i++) {
        if (mark->at.position == position)
            tape_mark(copy, (Spot){tape_tip(copy, NO_POSITION).position, mark->at.t}, mark->name);
        else if (mark->at.position > position && mark->at.position < next)
            next = mark->at.position;
    }
    return next;
}

/* A recording is never written to, so a fork from one starts a tape of its own with the same past.
 * Returns the model at its end. */
static Model *copy_past(Tape *copy, const Rerun *rerun, Spot reached)
{
    const bool whole = tape_oldest(rerun->tape, rerun->tip).position == 0;
    Model *model = model_new(MODEL_FULL);
    Reader reader = {0};
    uint64_t next_mark = 0;
    reader_start(&reader, rerun->tape, rerun->tip, whole ? 0 : rerun->start - 1);
    for (const Event *entry;
         (entry = reader_peek(&reader)) && reader.position < reached.position;) {
        if (entry_is_event(entry)) {
            model_apply(model, entry);
            tape_add_event(copy, entry, model);
        } else {
            tape_add(copy, entry);
        }
        reader_pop(&reader);
        if (reader.position >= next_mark)
            next_mark = copy_marks(copy, rerun->tape, reader.position);
    }
    reader_free(&reader);
    return model;
}

/* Makes the past the present, on `stage`. */
static void take_over(Player *player, const Rerun *rerun, Spot reached, Source *stage)
{
    Past *past = &player->past;
    const bool replay = past_is_replay(player);
    Tape *tape = replay ? tape_new(HISTORY_BYTES, NULL) : past->tape;
    Model *model = replay ? copy_past(tape, rerun, reached) : model_clone(player->model);
    ActiveCues props = {0};
    active_cues_copy(&props, &past->moment.cues);
    catch_up_script(player, rerun, reached);

    Source *old = past->present.source;
    model_free(past->present.model);
    past->present.source = stage;
    past->present.model = model;
    timetable_free(&past->present.script.timetable);
    past->present.script = player->script;
    past->present.now = player->view.now;
    past->present.opening = false;
    past->present.unanswered = 0;
    past_return(player);
    if (!replay)
        tape_fork(tape, (Spot){reached.position, player->view.now}, model, &props);
    active_cues_clear(&props);
    past->tape = tape;
    if (replay) /* first: the show reads the old source's tape */
        show_begin_afresh(player);
    if (old != stage) {
        old->calls->free(old);
        past->source_since = active_cues_run(tape_active_cues(tape))->at.position;
    }
}

/* The source that played the run, if it is still here and so has the rest of the playlist; or else
 * a new one. */
static Source *find_stage(Player *player, const ActiveCue *described, size_t *act, Problem *problem)
{
    const Past *past = &player->past;
    Playlist playlist;
    *act = past->act.act;
    if (described->at.position >= past->source_since && stage_scenario(past->present.source, *act))
        return past->present.source;
    if (!act_load_parts(described->text, &playlist, problem))
        return NULL;
    *act = past->act.scenario->part;
    return stage_new(playlist, past->act.duration, 0);
}

/* A turn often ends in bookkeeping that no one sees. Without it the fork would have to go back to
 * before the whole turn, and undo the event on screen. */
static void pass_quiet_events(Player *player)
{
    Moment *moment = &player->past.moment;
    for (const Event *entry; (entry = reader_peek(&moment->reader)) && entry_is_event(entry) &&
                             entry->t <= player->view.now && event_weight(entry) == WEIGHT_QUIET &&
                             !event_opens_run(entry);)
        moment_take(moment, entry);
}

static void step_back_to(Player *player, Spot reached)
{
    CuedLook before;
    look_find(player, &before);
    past_move(player, player->past.tip, (Spot){reached.position, NEVER});
    look_restore(player, &before);
    player->view.spotlight.on = false;
}

bool fork_here(Player *player, Problem *problem)
{
    Past *past = &player->past;
    if (!player->source->scenario)
        return problem_set(problem, "only a run of a scenario can fork");
    if (!fork_is_possible(player))
        return problem_set(problem, "live threads never race the same way twice, so only a "
                                    "lockstep run can fork: start it with --lockstep");
    if (!past_is_showing(player))
        return problem_set(problem, "there is no future to drop yet: go back first, with p");
    if (!tape_can_fork(past->tape))
        return problem_set(problem, "this session has reached the limit of %d forks", MAX_FORKS);

    const ActiveCue *described = active_cues_run(&past->moment.cues);
    size_t act = 0;
    Source *stage = find_stage(player, described, &act, problem);
    if (!stage)
        return false;
    pass_quiet_events(player);
    const Rerun rerun = {.tape = past->tape,
                         .tip = past->tip.position,
                         .start = described->at.position,
                         .goal = past_here(player),
                         .scenario = stage_scenario(stage, act),
                         .duration = past->act.duration};
    Spot reached;
    Engine *engine = rerun_engine(&rerun, &reached, problem);
    if (!engine) {
        if (stage != past->present.source)
            stage->calls->free(stage);
        return false;
    }
    if (reached.position < rerun.goal.position)
        step_back_to(player, reached);
    if (player->view.now > reached.t) /* it is between two events, so this only moves the clock */
        engine_peek(engine, player->view.now - 1);
    stage_adopt(stage, act, engine);
    take_over(player, &rerun, reached, stage);
    player->paused = player->paused || !player->asking;
    player->goal.kind = GOAL_NONE;
    player_notify(player, false, "Forked at %s: the future is open. Change something, then go on.",
                  nanos_stamp(model_elapsed(player->model, player->view.now)).text);
    return true;
}
