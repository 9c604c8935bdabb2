#include "app/player/fork.h"

#include "app/source/engine_source.h"
#include "app/source/run_description.h"
#include "engine/record/rerun.h"

/* The timed cues that have had their turn must not fire again, nor `before` cues twice. */
static void skip_fired_cues(Source *source, const Rerun *rerun, Spot reached, const Model *model)
{
    Reader reader = {0};
    Model *passed = model_new(MODEL_FIGURES);
    cue_runner_start(&source->cues, rerun->scenario, model->started);
    reader_start(&reader, rerun->tape, rerun->tip, rerun->start);
    for (const Event *entry; (entry = reader_peek(&reader)) && reader.position < reached.position;
         reader_pop(&reader))
        cue_runner_skip(&source->cues, entry, passed, model->events);
    reader_free(&reader);
    model_free(passed);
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

static void make_present(Travel *travel, const Rerun *rerun, Spot reached, Source *source)
{
    Source *history = travel->history;
    const bool new_source = source != travel->present;
    Tape *fresh = travel->present ? NULL : tape_new(HISTORY_BYTES, NULL);
    Model *model = fresh ? copy_past(fresh, rerun, reached) : model_clone(history->model);
    ActiveCues cues = {0};
    active_cues_copy(&cues, &history_moment(history)->cues);
    skip_fired_cues(source, rerun, reached, model);
    source->now = history->now;

    travel_replace_present(travel, source, model, fresh);
    if (!fresh)
        tape_fork(source->tape, (Spot){reached.position, source->now}, model, &cues);
    active_cues_clear(&cues);
    if (new_source)
        travel->present_since = active_cues_run(tape_active_cues(source->tape))->at.position;
}

/* The source that played the run, if it is still here and so has the rest of the playlist; or else
 * a new one. */
static Source *find_source(const Travel *travel, const ActiveCue *described, size_t *run,
                           Problem *problem)
{
    const Source *history = travel->history;
    Playlist playlist;
    *run = history->run;
    const Scenario *own = engine_source_scenario(travel->present, *run);
    if (described->at.position >= travel->present_since && own &&
        (own->draw_count == 0 || travel->present->seeds_on == 0))
        return travel->present;
    if (!run_load_parts(described->text, &playlist, problem))
        return NULL;
    *run = history->scenario->part;
    return engine_source_new(playlist, history->duration, false);
}

static bool check_fork(const Travel *travel, Problem *problem)
{
    if (!travel->state->playhead.source->scenario)
        return problem_set(problem, "only a run of a scenario can fork");
    if (travel->state->playhead.source->scenario->is_go)
        return problem_set(problem, "real Go cannot fork: its threads never race the same way "
                                    "twice; `restart` runs it again");
    if (!travel_can_fork(travel))
        return problem_set(problem, "live threads never race the same way twice, so only a "
                                    "lockstep run can fork: start it with --lockstep");
    if (!travel_is_in_past(travel))
        return problem_set(problem, "there is no future to drop yet: go back first, with p");
    return tape_can_fork(travel->history->tape) ||
           problem_set(problem, "this session has reached the limit of %d forks", MAX_FORKS);
}

bool fork_here(Travel *travel, Problem *problem)
{
    Source *history = travel->history;
    const ActiveCue *described = active_cues_run(&history_moment(history)->cues);
    size_t run = 0;
    Source *source =
        check_fork(travel, problem) ? find_source(travel, described, &run, problem) : NULL;
    if (!source)
        return false;

    /* A turn often ends in bookkeeping that no one sees. Without it the fork would have to go back
     * to before the whole turn, and undo the event on screen. */
    history_pass_quiet_events(history);
    const Rerun rerun = {.tape = history->tape,
                         .tip = history_tip(history).position,
                         .start = described->at.position,
                         .goal = travel_here(travel),
                         .scenario = engine_source_scenario(source, run),
                         .duration = history->duration};
    Spot reached;
    Engine *engine = rerun_engine(&rerun, &reached, problem);
    if (!engine) {
        if (source != travel->present)
            source_free(source);
        return false;
    }
    ScreenState *state = travel->state;
    if (reached.position < rerun.goal.position) {
        travel_land(travel, (Spot){reached.position, NEVER}, problem);
        state->view.spotlight.on = false;
    }
    if (history->now > reached.t) /* it is between two events, so this only moves the clock */
        engine_peek(engine, history->now - 1);
    engine_source_adopt(source, run, engine);
    make_present(travel, &rerun, reached, source);

    state->playhead.clock.paused |= !state->playhead.asking;
    state->playhead.goal.kind = GOAL_NONE;
    view_notify(&state->view, false,
                "Forked at %s: the future is open. Change something, then go on.",
                nanos_stamp(model_elapsed(source->model, source->now)).text);
    return true;
}
