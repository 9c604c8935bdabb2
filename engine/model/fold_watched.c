/* The way into the fold for a real Go program, and its events that move nothing. */
#include <string.h>

#include "engine/model/fold.h"

static bool fold_source(Model *model, const Event *event)
{
    Watched *watched = &model->watched;
    if (!watched->on && (model->totals.created > 0 || model->m_count > 0)) {
        return fold_refuse(model, event, "the engine's run has already begun");
    }
    watched->on = true;
    watched->knows = event->extra;
    fold_copy_text(watched->what, sizeof watched->what, event);
    return true;
}

static bool fold_watched_name(Model *model, const Event *event)
{
    Watched *watched = &model->watched;
    if (event->how != NAME_REASON) {
        return fold_name(model, event);
    }
    if (event->other != (int32_t)watched->reason_count || event->other >= MAX_REASONS) {
        return fold_refuse(model, event, "reason %d is out of turn", event->other);
    }
    fold_copy_text(watched->reasons[watched->reason_count++].name, REASON_SIZE, event);
    return true;
}

static bool fold_watched_set(Model *model, const Event *event)
{
    if (!fold_set(model, event)) {
        return false;
    }
    if (event->other == SETTING_PROCS) {
        fold_remove_procs(model);
    }
    return true;
}

static void raise_to(uint64_t *peak, uint32_t value)
{
    *peak = value != NOT_SAMPLED && value > *peak ? value : *peak;
}

static bool fold_sample(Model *model, const Event *event)
{
    if (event->other != model->settings.procs || !sample_is_whole(event)) {
        return fold_refuse(model, event, "it does not hold %d Ps", model->settings.procs);
    }
    Watched *watched = &model->watched;
    Sample *sample = &watched->sample;
    *sample = (Sample){.t = event->t};
    memcpy(sample->figures, event->gs, sizeof sample->figures);
    for (int32_t p = 0; p < event->other; p++) {
        for (SampleList list = 0; list < SAMPLE_LISTS; list++) {
            const uint32_t *numbers = sample_list(event, list);
            sample->lists[list][p] = numbers ? numbers[p] : NOT_SAMPLED;
        }
        raise_to(&watched->totals.peak_local, sample->lists[LIST_LOCAL][p]);
    }
    watched->totals.samples++;
    raise_to(&watched->totals.peak_threads, sample->figures[SAMPLE_THREADS]);
    if (sample->figures[SAMPLE_GLOBAL] > model->totals.peak_global) {
        model->totals.peak_global = sample->figures[SAMPLE_GLOBAL];
    }
    return true;
}

static bool fold_output(Model *model, const Event *event)
{
    static const char CUT[] = "…";
    Watched *watched = &model->watched;
    OutputLine *line = &watched->output[watched->totals.output_lines++ % OUTPUT_KEPT];
    *line = (OutputLine){.on_stderr = event->how == OUTPUT_STDERR};
    fold_copy_text(line->text, sizeof line->text - strlen(CUT), event);
    if (event->text && strlen(line->text) < strnlen(event->text, sizeof line->text)) {
        memcpy(line->text + strlen(line->text), CUT, sizeof CUT);
    }
    return true;
}

static bool fold_torn(Model *model, const Event *event)
{
    if (event->how == TORN_DROPPED) {
        model->watched.totals.dropped_bytes += (uint64_t)event->value;
    } else {
        model->watched.totals.torn++;
    }
    return true;
}

/* A phase that was under way when the trace began has an end alone, which counts for nothing. */
static bool fold_gc(Model *model, const Event *event)
{
    Watched *watched = &model->watched;
    WatchedTotals *totals = &watched->totals;
    if (event->how == GC_MARK_BEGIN && !watched->marking) {
        watched->marking = true;
        watched->marking_since = model->now;
        totals->gc_cycles++;
    } else if (event->how == GC_MARK_END && watched->marking) {
        watched->marking = false;
        model->last.duration = model->now - watched->marking_since;
        totals->mark_time += model->last.duration;
    } else if (event->how == GC_PAUSE_BEGIN && !watched->paused) {
        watched->paused = true;
        watched->paused_since = model->now;
        totals->pauses++;
    } else if (event->how == GC_PAUSE_END && watched->paused) {
        watched->paused = false;
        model->last.duration = model->now - watched->paused_since;
        totals->pause_time += model->last.duration;
        totals->longest_pause = nanos_max(totals->longest_pause, model->last.duration);
    }
    return true;
}

/* A log names its Ps only by their rolls, and leaves out the passes that found nothing, so it has
 * no odds to expect and no streaks. */
static bool fold_logged_roll(Model *model, const Event *event)
{
    const uint32_t face = roll_face(event);
    const bool failed = event->how == ROLL_FAILED;
    Event *kept = &model->rolls[model->totals.dice.rolls % ROLLS_KEPT];
    *kept = *event;
    kept->gs = NULL;
    DiceTally *const tallies[] = {&model->totals.dice, &model->ps[event->p].dice};
    for (size_t i = 0; i < COUNT_OF(tallies); i++) {
        tallies[i]->rolls++;
        tallies[i]->failed += failed;
        tallies[i]->stole += !failed;
        tallies[i]->faces[face - 1]++;
    }
    model->totals.steals += !failed;
    model->ps[event->p].steals += !failed;

    Watched *watched = &model->watched;
    if (failed && face > watched->highest_failed) {
        watched->highest_failed = face;
    } else if (!failed && (watched->lowest_passed == 0 || face < watched->lowest_passed)) {
        watched->lowest_passed = face;
    }
    return true;
}

static const struct {
    Fold *fold; /* NULL if a real program never shows it */
    uint8_t last_how;
} rules[EV_KIND_COUNT] = {
    [EV_START] = {fold_start, 0},
    [EV_NAME] = {fold_watched_name, NAME_REASON},
    [EV_SET] = {fold_watched_set, 1},
    [EV_END] = {fold_end, END_CUT},
    [EV_SPAWN] = {fold_seen_spawn, QUEUE_GLOBAL},
    [EV_RUN] = {fold_seen_move, FROM_SYSCALL},
    [EV_EXIT] = {fold_seen_move, 0},
    [EV_PARK] = {fold_seen_move, WAIT_NAMED},
    [EV_READY] = {fold_seen_move, QUEUE_GLOBAL},
    [EV_YIELD] = {fold_seen_move, QUEUE_GLOBAL},
    [EV_PREEMPT] = {fold_seen_move, 0},
    [EV_SYSCALL] = {fold_seen_move, 0},
    [EV_ROLL] = {fold_logged_roll, ROLL_STOLE},
    [EV_THREAD] = {fold_seen_thread, 0},
    [EV_ACQUIRE] = {fold_seen_pairing, 0},
    [EV_RELEASE] = {fold_seen_pairing, 0},
    [EV_HANDOFF] = {fold_seen_pairing, 0},
    [EV_SOURCE] = {fold_source, 0},
    [EV_SAMPLE] = {fold_sample, 0},
    [EV_SEEN_G] = {fold_seen_g, SEEN_GONE},
    [EV_SEEN_M] = {fold_seen_m, SEEN_M_GONE},
    [EV_OUTPUT] = {fold_output, 1},
    [EV_TORN] = {fold_torn, TORN_DROPPED},
    [EV_GC] = {fold_gc, GC_PAUSE_END},
};

/* Every lane is brought up to date at a sample, and none in between: a sample's parts disagree. */
static void record_sample(Model *model)
{
    const Sample *sample = &model->watched.sample;
    for (int32_t p = 0; p < model->p_count; p++) {
        series_add(&model->ps[p].queue, model->now, sample->lists[LIST_LOCAL][p],
                   model->lane_limit);
    }
    series_add(&model->global_queue, model->now, sample->figures[SAMPLE_GLOBAL], MAX_PIECES);
    series_add(&model->threads_in_use, model->now, sample->figures[SAMPLE_THREADS], MAX_PIECES);
    if (model->watched.knows & KNOWS_STATES) {
        history_record_lanes(model);
        const uint64_t alive = model->totals.created - model->totals.finished;
        series_add(&model->alive, model->now, (uint32_t)alive, MAX_PIECES);
    }
}

static void record_collector(Model *model, const Event *event)
{
    Watched *watched = &model->watched;
    const Span span = {.start = model->now,
                       .partner = NO_ID,
                       .kind = watched->paused    ? SPAN_BLOCKED
                               : watched->marking ? SPAN_RUNNING
                                                  : SPAN_IDLE,
                       .marks = event->how == GC_PAUSE_BEGIN ? MARK_PAUSE : 0};
    lane_add(&watched->collector, span, MAX_PIECES);
}

static void record(Model *model, const Event *event)
{
    if (event->kind == EV_SEEN_G) {
        life_record(model, event);
    }
    if (event->kind == EV_SAMPLE) {
        record_sample(model);
    } else if (event->kind == EV_GC) {
        record_collector(model, event);
    } else if (watched_knows(&model->watched, KNOWS_CHANGES)) {
        history_record(model, event);
    }
}

static bool is_roll(const Model *model, const Event *event)
{
    return event->p != NO_ID && event->other >= 0 && event->other < model->p_count &&
           roll_face(event) >= 1 && roll_face(event) <= DIE_FACES;
}

bool fold_watched_allows(const Model *model, const Event *event)
{
    return event->kind < EV_KIND_COUNT && rules[event->kind].fold &&
           event->how <= rules[event->kind].last_how && event->p >= NO_ID &&
           event->p < model->p_count && event->m >= NO_ID &&
           event->m < model->m_count + (event->kind == EV_THREAD) &&
           (event->kind != EV_ROLL || is_roll(model, event)) &&
           (event->kind != EV_SET || (event->other >= 0 && event->other < SETTING_COUNT &&
                                      setting_allows((SettingId)event->other, event->value)));
}

bool fold_watched(Model *model, const Event *event)
{
    if (!fold_watched_allows(model, event) || event->t < model->now) {
        return fold_refuse(model, event, "a real program cannot have shown that");
    }
    model->totals.wasted = wasted_until(model, event->t);
    model->now = event->t;

    Note *note = &model->last;
    note->displaced = note->held = NO_G;
    note->func = note->object = NO_ID;
    note->duration = 0;
    note->inherited = false;
    if (!rules[event->kind].fold(model, event)) {
        return false;
    }
    model->fired[event->kind] += event_fires_cues(event);
    if (model->detail != MODEL_FIGURES) {
        notes_record(model, event);
    }
    if (model->detail == MODEL_FULL) {
        record(model, event);
    }
    return true;
}
