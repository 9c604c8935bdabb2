/* The way into the fold: the checks that all events share, and each kind's own Fold. */
#include "engine/model/fold.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* For the engine's events, and for a watched program's. An event with no Fold changes no state: it
 * is only checked against its row of kinds.h, counted and noted. */
static Fold *const FOLDS[EV_KIND_COUNT][PRODUCER_COUNT] = {
    [EV_START] = {fold_start, fold_start},
    [EV_NAME] = {fold_name, fold_name},
    [EV_SET] = {fold_set, fold_set},
    [EV_END] = {fold_end, fold_end},
    [EV_SPAWN] = {fold_spawn, fold_seen_spawn},
    [EV_RUN] = {fold_run, fold_seen_move},
    [EV_WORK] = {fold_work, NULL},
    [EV_EXIT] = {fold_exit, fold_seen_move},
    [EV_PARK] = {fold_park, fold_seen_move},
    [EV_READY] = {fold_ready, fold_seen_move},
    [EV_YIELD] = {fold_yield, fold_seen_move},
    [EV_SIGNAL] = {fold_signal, NULL},
    [EV_PREEMPT] = {fold_preempt, fold_seen_move},
    [EV_SYSCALL] = {fold_syscall, fold_seen_move},
    [EV_PRINT] = {fold_print, NULL},
    [EV_SEARCH] = {fold_search, NULL},
    [EV_ROLL] = {fold_roll, fold_logged_roll},
    [EV_STEAL] = {fold_steal, NULL},
    [EV_SPILL] = {fold_spill, NULL},
    [EV_REFILL] = {fold_refill, NULL},
    [EV_CONTEND] = {fold_contend, NULL},
    [EV_ASK_ROLL] = {fold_request, NULL},
    [EV_THREAD] = {fold_thread, fold_seen_thread},
    [EV_ACQUIRE] = {fold_acquire, fold_seen_pairing},
    [EV_RELEASE] = {fold_release, fold_seen_pairing},
    [EV_HANDOFF] = {fold_handoff, fold_seen_pairing},
    [EV_SLEEP] = {fold_sleep, NULL},
    [EV_SYSMON] = {fold_sysmon, NULL},
    [EV_BURST] = {fold_burst, NULL},
    [EV_BLOCK] = {fold_block, NULL},
    [EV_UNBLOCK] = {fold_unblock, NULL},
    [EV_COMMAND] = {fold_command, NULL},
    [EV_SOURCE] = {NULL, fold_source},
    [EV_SAMPLE] = {NULL, fold_sample},
    [EV_SEEN_G] = {fold_found, fold_seen_g},
    [EV_SEEN_M] = {NULL, fold_seen_m},
    [EV_OUTPUT] = {fold_output, fold_output},
    [EV_TORN] = {NULL, fold_torn},
    [EV_GC] = {fold_gc, fold_gc},
    [EV_CHAN] = {fold_chan, NULL},
    [EV_MUTEX] = {fold_mutex, NULL},
    [EV_SHEET] = {fold_sheet, NULL},
    [EV_CHOOSE] = {fold_choose, NULL},
    [EV_ASK_VICTIM] = {fold_request, NULL},
    [EV_ASK_REROLL] = {fold_request, NULL},
    [EV_REROLL] = {fold_reroll, NULL},
    [EV_RIVAL] = {fold_rival, NULL},
    [EV_LOCK_THREAD] = {fold_lock_thread, NULL},
    [EV_CORE] = {fold_core, NULL},
    [EV_THROTTLE] = {fold_throttle, NULL},
};

bool fold_refuse(Model *model, const Event *event, const char *format, ...)
{
    if (model && model->violation[0] == '\0') {
        Text text = TEXT_IN(model->violation);
        text_addf(&text, "event %" PRIu64 " (%s at %" PRId64 "ns): ", model->events,
                  event_name(event->kind), event->t);
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(text.data + text.length, text.size - text.length, format, arguments);
        va_end(arguments);
    }
    return false;
}

/* Whether all that the event names exists, so that it is safe to fold and to put into words.
 * `folding` is the same model if the event is about to be folded, and NULL if it already was. */
static ALWAYS_INLINE bool check_ranges(const Model *model, Model *folding, const Event *event,
                                       EventKind kind, Producer producer)
{
    if (kind >= EV_KIND_COUNT || event->how >= EVENT_TRAITS[kind].from[producer].variants)
        return fold_refuse(folding, event, "kind %u has no variant %u", event->kind, event->how);
    if (event->p < (event_needs(kind, producer, HAS_P) ? 0 : NO_ID) || event->p >= model->p_count)
        return fold_refuse(folding, event, "there is no P%d", event->p);
    if (event->m < (event_needs(kind, producer, HAS_M) ? 0 : NO_ID) ||
        event->m >= model->m_count + (folding && event_needs(kind, producer, M_MAY_BE_NEW)))
        return fold_refuse(folding, event, "there is no M%d", event->m);
    const uint32_t other = (uint32_t)event->other; /* so a negative one is out of every range */
    if (event_needs(kind, producer, OTHER_IS_P) && other >= (uint32_t)model->p_count)
        return fold_refuse(folding, event, "there is no P%d", event->other);
    if (kind == EV_READY && other >= WAKER_COUNT)
        return fold_refuse(folding, event, "there is no waker %d", event->other);
    if (kind == EV_SET && !setting_allows((SettingId)other, event->value))
        return fold_refuse(folding, event, "setting %d cannot have that value", event->other);
    if (kind == EV_ROLL &&
        (roll_face(event) < 1 || roll_face(event) > DIE_FACES || roll_dropped(event) > DIE_FACES))
        return fold_refuse(folding, event, "a d%d has no such face", DIE_FACES);
    return true;
}

/* Whether the event's M holds the P and the G that its row asks for. */
static ALWAYS_INLINE bool check_holdings(Model *model, const Event *event, EventKind kind,
                                         Producer producer)
{
    if (!event_needs(kind, producer, M_HOLDS_P))
        return true;
    const ModelP *p = &model->ps[event->p];
    if (p->m != event->m)
        return fold_refuse(model, event, "M%d does not hold P%d", event->m, event->p);
    if (event_needs(kind, producer, M_RUNS_G) && (p->state != P_RUNNING || p->g != event->g))
        return fold_refuse(model, event, "G%u is not running on P%d", event->g, event->p);
    if (event_needs(kind, producer, M_HAS_NO_G) && model->ms[event->m].g != NO_G)
        return fold_refuse(model, event, "M%d still has G%u", event->m, model->ms[event->m].g);
    return true;
}

static Producer producer_of(const Model *model, const Event *event)
{
    return model->watched.on || event->kind == EV_SOURCE ? PRODUCER_WATCHED : PRODUCER_ENGINE;
}

bool model_could_have_folded(const Model *model, const Event *event)
{
    return event->t >= 0 && event->t <= model->now &&
           check_ranges(model, NULL, event, event->kind, producer_of(model, event));
}

static ALWAYS_INLINE bool apply_as(Model *model, const Event *event, EventKind kind,
                                   Producer producer)
{
    if (!check_ranges(model, model, event, kind, producer) ||
        !check_holdings(model, event, kind, producer))
        return false;
    if (event->t != model->now) {
        if (event->t < model->now)
            return fold_refuse(model, event, "time went back from %" PRId64 "ns", model->now);
        if (producer == PRODUCER_ENGINE && model->settings.clock == CLOCK_LIVE &&
            !model_is_probed(model))
            lag_record(model, event);
        model->totals.wasted = wasted_until(model, event->t);
        model->now = event->t;
    }

    Note *note = &model->last;
    if (model->detail != MODEL_FIGURES) {
        note->displaced = note->held = NO_G;
        note->func = note->object = NO_ID;
        note->duration = 0;
        note->inherited = false;
    }
    if (FOLDS[kind][producer] && !FOLDS[kind][producer](model, event))
        return false;
    model->fired[kind] += (kind != EV_STEAL && kind != EV_SET) || event_fires_cues(event);
    if (model->detail != MODEL_FIGURES)
        notes_record(model, event);
    if (model->detail == MODEL_FULL)
        (producer == PRODUCER_ENGINE ? history_record : history_record_watched)(model, event);
    return true;
}

/* These two are not inlined, so that the common kinds do not pay for their registers. */
static NEVER_INLINE bool apply_watched(Model *model, const Event *event)
{
    return apply_as(model, event, event->kind, PRODUCER_WATCHED);
}

static NEVER_INLINE bool apply_rare(Model *model, const Event *event)
{
    return apply_as(model, event, event->kind, PRODUCER_ENGINE);
}

bool model_apply(Model *model, const Event *event)
{
    model->events++;
    if (model->watched.on)
        return apply_watched(model, event);
    /* The kinds that come in millions each get a copy of the checks, with their row compiled in. */
    switch (event->kind) {
    case EV_SPAWN:
        return apply_as(model, event, EV_SPAWN, PRODUCER_ENGINE);
    case EV_RUN:
        return apply_as(model, event, EV_RUN, PRODUCER_ENGINE);
    case EV_EXIT:
        return apply_as(model, event, EV_EXIT, PRODUCER_ENGINE);
    case EV_PARK:
        return apply_as(model, event, EV_PARK, PRODUCER_ENGINE);
    case EV_READY:
        return apply_as(model, event, EV_READY, PRODUCER_ENGINE);
    case EV_YIELD:
        return apply_as(model, event, EV_YIELD, PRODUCER_ENGINE);
    case EV_REFILL:
        return apply_as(model, event, EV_REFILL, PRODUCER_ENGINE);
    case EV_WORK:
        return apply_as(model, event, EV_WORK, PRODUCER_ENGINE);
    case EV_STEAL:
        return apply_as(model, event, EV_STEAL, PRODUCER_ENGINE);
    case EV_CHAN:
        return apply_as(model, event, EV_CHAN, PRODUCER_ENGINE);
    case EV_MUTEX:
        return apply_as(model, event, EV_MUTEX, PRODUCER_ENGINE);
    case EV_SOURCE:
        return apply_watched(model, event);
    }
    return apply_rare(model, event);
}
