#include "app/source/history.h"

#include <strings.h>
#include <unistd.h>

#include "app/source/run_description.h"
#include "engine/base/xdg.h"
#include "engine/record/chunk.h"

typedef struct {
    Source source;
    Moment moment; /* it shares the source's model */
    Spot tip;
    bool borrowed; /* the tape */
    Scenario *scenario;
    uint64_t described_at; /* the position of the ENTRY_RUN that the scenario came from */

    /* A cue stays the tape's next entry until it is taken, so that the position is always that of
     * the caption on screen. */
    Event cue;
    bool cue_waits, stopped;
} History;

static void load_run(History *history)
{
    const ActiveCue *entry = active_cues_run(&history->moment.cues);
    if (entry && entry->at.position == history->described_at)
        return;
    const DescribedRun run = run_load(entry ? entry->text : "{}");
    scenario_free(history->scenario);
    history->source.scenario = history->scenario = run.scenario;
    history->source.run = run.run;
    history->source.runs = run.runs > run.run ? run.runs : run.run + 1;
    history->source.duration = run.duration;
    history->described_at = entry ? entry->at.position : 0;
}

/* Makes the entry the waiting cue, or else passes it. */
static void offer_or_pass(History *history, const Event *entry)
{
    Command command;
    Problem problem;
    history->cue_waits = command_parse(entry->text, history->scenario, &command, &problem) &&
                         !command_is_for_engine(&command) &&
                         command_info(command.kind)->replay != REPLAY_NEVER;
    history->cue = *entry;
    history->cue.other = (int32_t)command.kind;
    if (!history->cue_waits)
        moment_take(&history->moment, entry);
}

static const Event *cue_of_this_instant(History *history, bool also_before)
{
    const Event *entry = reader_peek(&history->moment.reader);
    const bool belongs = entry && entry->kind == ENTRY_CUE && entry->t <= history->source.now &&
                         (entry->how != TRIGGER_BEFORE || also_before);
    return belongs ? entry : NULL;
}

static void offer_cue(History *history, bool also_before)
{
    for (const Event *entry;
         !history->cue_waits && (entry = cue_of_this_instant(history, also_before));)
        offer_or_pass(history, entry);
}

static const Event *waiting_cue(Source *source)
{
    const History *history = (const History *)source;
    return history->cue_waits ? &history->cue : NULL;
}

static const Event *peek(Source *source, Nanos until)
{
    History *history = (History *)source;
    const Event *entry = NULL;
    while (!history->stopped && !history->cue_waits &&
           (entry = reader_peek(&history->moment.reader)) && entry->kind == ENTRY_CUE &&
           (entry->t <= until || source->opening))
        offer_or_pass(history, entry);
    return history->stopped ? NULL : history->cue_waits ? &history->cue : entry;
}

static void pop(Source *source)
{
    History *history = (History *)source;
    const Event *entry = reader_peek(&history->moment.reader);
    const bool before = entry->kind == ENTRY_CUE && entry->how == TRIGGER_BEFORE;
    const bool new_run = entry->kind == ENTRY_RUN;
    if (entry_is_event(entry))
        moment_pass(&history->moment, entry);
    else
        moment_take(&history->moment, entry);
    history->cue_waits = false;
    if (new_run)
        load_run(history);
    else
        offer_cue(history, before);
}

static Nanos now(Source *source)
{
    return history_tip(source).t;
}

static bool is_over(Source *source)
{
    History *history = (History *)source;
    return history->stopped || !reader_peek(&history->moment.reader);
}

static void stop(Source *source, Ending ending)
{
    (void)ending;
    ((History *)source)->stopped = true;
}

void history_release(Source *source)
{
    History *history = (History *)source;
    moment_free(&history->moment);
    source->model = history->moment.model = model_new(MODEL_FULL);
}

static void destroy(Source *source)
{
    History *history = (History *)source;
    moment_free(&history->moment);
    source->model = NULL;
    scenario_free(history->scenario);
    if (!history->borrowed)
        tape_free(source->tape);
}

Source *history_new(Tape *tape)
{
    static const SourceCalls calls = {.peek = peek,
                                      .pop = pop,
                                      .free = destroy,
                                      .now = now,
                                      .is_over = is_over,
                                      .stop = stop,
                                      .cue = waiting_cue};
    History *history = source_new(sizeof *history, &calls);
    history->source.kind = "replay";
    history->source.tape = tape;
    history->moment.model = history->source.model;
    return &history->source;
}

Source *history_borrow(Tape *tape)
{
    Source *source = history_new(tape);
    ((History *)source)->borrowed = true;
    history_seek(source, tape_tip(tape, NO_POSITION), (Spot){0, 0});
    return source;
}

Source *history_open(const char *path, Problem *problem)
{
    /* `save talk` writes talk.gmprec, so `replay talk` finds it. */
    char fuller[MAX_PATH];
    Text text = TEXT_IN(fuller);
    text_addf(&text, "%s" RECORDING_ENDING, path);
    Tape *tape =
        tape_open(access(path, F_OK) != 0 && access(fuller, F_OK) == 0 ? fuller : path, problem);
    Source *source = tape ? history_new(tape) : NULL;
    if (!source || history_seek(source, tape_tip(tape, NO_POSITION), (Spot){0, 0}))
        return source;
    source_free(source);
    problem_set(problem, "the recording has no start to replay from");
    problem_at(problem, path, 0);
    return NULL;
}

void history_warn(const Source *source)
{
    const Problem *warning = tape_warning(source->tape);
    if (!warning)
        return;
    Problem problem;
    problem_set(&problem, "warning: %s", warning->message);
    problem_at(&problem, warning->file, 0);
    problem_print(&problem, stderr);
}

bool history_is_recording(const char *path)
{
    const char *ending = strrchr(path, '.');
    return (ending && strcasecmp(ending, RECORDING_ENDING) == 0) || chunk_file_is_recording(path);
}

bool history_seek(Source *source, Spot tip, Spot goal)
{
    History *history = (History *)source;
    const bool found = moment_seek(&history->moment, source->tape, tip.position, goal);
    source->model = history->moment.model;
    if (!found)
        return false;
    history->tip = tip;
    history->cue_waits = false;
    load_run(history);
    source->opening = source->model->fired[EV_START] == 0;
    const bool between = goal.t != NEVER && !source->model->ended;
    source->now = nanos_max(history->moment.at.t, between ? nanos_min(goal.t, tip.t) : 0);
    return true;
}

const Moment *history_moment(const Source *source)
{
    return &((const History *)source)->moment;
}

Spot history_tip(const Source *source)
{
    return ((const History *)source)->tip;
}

static bool opens_run(const Event *entry)
{
    return entry->kind == ENTRY_RUN || event_opens_run(entry);
}

void history_pass_opening(Source *source)
{
    const History *history = (const History *)source;
    if (source->model->events > 0 && !event_opens_run(&source->model->last.event))
        return;
    Reader ahead = {0};
    uint64_t end = history->moment.at.position;
    reader_start(&ahead, source->tape, history->tip.position, end);
    for (const Event *entry;
         (entry = reader_peek(&ahead)) && (opens_run(entry) || !entry_is_event(entry));) {
        reader_pop(&ahead);
        end = opens_run(entry) ? ahead.position : end;
    }
    reader_free(&ahead);
    if (end > history->moment.at.position)
        history_seek(source, history->tip, (Spot){end, NEVER});
}

void history_pass_cues(Source *source, bool captions_too)
{
    History *history = (History *)source;
    const ActiveCues *cues = &history->moment.cues;
    const ActiveCue *latest =
        !captions_too && cues->count > 0 ? &cues->items[cues->count - 1] : NULL;
    const Event cue = latest ? active_cue_entry(latest) : (Event){0};
    if (entry_is_cue(&cue, "ask") || entry_is_cue(&cue, "card")) /* what follows is the answer */
        return;
    const bool before = latest && latest->how == TRIGGER_BEFORE;
    for (const Event *entry; (entry = cue_of_this_instant(history, before)) &&
                             (captions_too || !entry_is_caption(entry));)
        moment_take(&history->moment, entry);
}

void history_pass_quiet_events(Source *source)
{
    Moment *moment = &((History *)source)->moment;
    for (const Event *entry; (entry = reader_peek(&moment->reader)) && entry_is_event(entry) &&
                             entry->t <= source->now && event_weight(entry) == WEIGHT_QUIET &&
                             !event_opens_run(entry);)
        moment_take(moment, entry);
}

void history_offer_cue(Source *source)
{
    offer_cue((History *)source, false);
}

bool history_next_caption(const Source *source, Text *line)
{
    const History *history = (const History *)source;
    Reader reader = {0};
    const Event *entry = NULL;
    if (scenario_has_captions(source->scenario) &&
        reader_start(&reader, source->tape, history->tip.position, history->moment.at.position))
        while ((entry = reader_peek(&reader)) && !entry_is_caption(entry))
            reader_pop(&reader);
    if (entry)
        text_add(line, entry->text);
    reader_free(&reader);
    return entry != NULL;
}
