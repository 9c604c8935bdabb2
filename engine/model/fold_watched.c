/* A watched program's events that move no goroutine and no thread. */
#include <string.h>

#include "engine/model/fold.h"

bool fold_source(Model *model, const Event *event)
{
    Watched *watched = &model->watched;
    if (!watched->on && (model->totals.created > 0 || model->m_count > 0))
        return fold_refuse(model, event, "the engine's run has already begun");
    watched->on = true;
    watched->knows = event->extra;
    fold_copy_text(watched->what, sizeof watched->what, event);
    return true;
}

static void raise_to(uint64_t *peak, uint32_t value)
{
    *peak = value != NOT_SAMPLED && value > *peak ? value : *peak;
}

/* Of the Ps that a stop of the world waits for, the note names the first. */
static void note_awaited(Model *model)
{
    for (int32_t p = model->settings.procs; p-- > 0;) {
        if (sample_awaits(&model->watched.sample, p)) {
            model->last.object = p;
            model->last.held = model->ps[p].g;
        }
    }
}

bool fold_sample(Model *model, const Event *event)
{
    if (event->other != model->settings.procs || !sample_is_whole(event))
        return fold_refuse(model, event, "it does not hold %d Ps", model->settings.procs);
    Watched *watched = &model->watched;
    Sample *sample = &watched->sample;
    *sample = (Sample){.t = event->t, .stopping = event->how == WORLD_STOPS};
    memcpy(sample->figures, event->gs, sizeof sample->figures);
    for (int32_t p = 0; p < event->other; p++) {
        for (SampleList list = 0; list < SAMPLE_LISTS; list++) {
            const uint32_t *numbers = sample_list(event, list);
            sample->lists[list][p] = numbers ? numbers[p] : NOT_SAMPLED;
        }
        raise_to(&watched->totals.peak_local, sample->lists[LIST_LOCAL][p]);
    }
    watched->totals.samples++;
    watched->totals.stopping_samples += sample->stopping;
    note_awaited(model);
    raise_to(&watched->totals.peak_threads, sample->figures[SAMPLE_THREADS]);
    if (sample->figures[SAMPLE_GLOBAL] > model->totals.peak_global)
        model->totals.peak_global = sample->figures[SAMPLE_GLOBAL];
    return true;
}

bool fold_torn(Model *model, const Event *event)
{
    if (event->how == TORN_DROPPED)
        model->watched.totals.dropped_bytes += (uint64_t)event->value;
    else
        model->watched.totals.torn++;
    return true;
}

/* A log names its Ps only by their rolls, and leaves out the passes that found nothing, so it has
 * no odds to expect and no streaks. */
bool fold_logged_roll(Model *model, const Event *event)
{
    const uint32_t face = roll_face(event);
    const bool failed = event->how == ROLL_FAILED;
    fold_count_roll(model, event);
    model->totals.steals += !failed;
    model->ps[event->p].steals += !failed;

    Watched *watched = &model->watched;
    if (failed && face > watched->highest_failed)
        watched->highest_failed = face;
    else if (!failed && (watched->lowest_passed == 0 || face < watched->lowest_passed))
        watched->lowest_passed = face;
    return true;
}
