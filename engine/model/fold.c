/* The way into the fold: the checks that all events share, and the table of kinds. */
#include "engine/model/fold.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    HAS_P = 1,
    HAS_M = 2,
    PAIRED = 4,  /* m holds p */
    RUNNING = 8, /* and runs g */
    VACANT = 16, /* or has no G */
    VICTIM = 32, /* `other` is a P */
    NEW_M = 64,
    HOLDS = HAS_P | HAS_M | PAIRED,
    RUNS = HOLDS | RUNNING,
    LOOKS = HOLDS | VACANT,
};

static const struct {
    Fold *fold;
    uint8_t needs;
    uint8_t last_how;
} rules[EV_KIND_COUNT] = {
    [EV_START] = {fold_start, 0, 0},
    [EV_NAME] = {fold_name, 0, NAME_MUTEX},
    [EV_SET] = {fold_set, 0, 1},
    [EV_END] = {fold_end, 0, END_PANIC},
    [EV_SPAWN] = {fold_spawn, 0, QUEUE_GLOBAL},
    [EV_RUN] = {fold_run, HOLDS, FROM_SYSCALL},
    [EV_WORK] = {fold_work, RUNS, WORK_SPIN},
    [EV_EXIT] = {fold_exit, RUNS, 0},
    [EV_PARK] = {fold_park, RUNS, WAIT_CHILDREN},
    [EV_READY] = {fold_ready, 0, QUEUE_GLOBAL},
    [EV_YIELD] = {fold_yield, RUNS, QUEUE_GLOBAL},
    [EV_SIGNAL] = {fold_signal, HAS_P, BY_PROCS},
    [EV_PREEMPT] = {fold_preempt, RUNS, BY_PROCS},
    [EV_SYSCALL] = {fold_syscall, RUNS, 1},
    [EV_PRINT] = {fold_print, RUNS, 0},
    [EV_SEARCH] = {fold_search, LOOKS, 1},
    [EV_ROLL] = {fold_roll, LOOKS | VICTIM, ROLL_EMPTY},
    [EV_STEAL] = {fold_steal, LOOKS | VICTIM, LOOT_MIDDLE},
    [EV_SPILL] = {fold_spill, HAS_P, 1},
    [EV_REFILL] = {fold_refill, HAS_P, 0},
    [EV_CONTEND] = {fold_contend, VICTIM, 0},
    [EV_ASK_ROLL] = {fold_ask_roll, LOOKS | VICTIM, 0},
    [EV_THREAD] = {fold_thread, NEW_M, 0},
    [EV_ACQUIRE] = {fold_acquire, HAS_P | HAS_M, ACQUIRE_AFTER_SYSCALL},
    [EV_RELEASE] = {fold_release, HAS_P, RELEASE_REMOVED},
    [EV_HANDOFF] = {fold_handoff, HOLDS, TAKEN_BY_BLOCK},
    [EV_SLEEP] = {fold_sleep, HAS_M, SLEEP_RETIRED},
    [EV_SYSMON] = {fold_sysmon, 0, 0},
    [EV_BURST] = {fold_burst, 0, 1},
    [EV_BLOCK] = {fold_block, HAS_M, 0},
    [EV_UNBLOCK] = {fold_unblock, HAS_M, 0},
    [EV_COMMAND] = {fold_command, 0, ORIGIN_TYPED},
};

bool fold_refuse(Model *model, const Event *event, const char *format, ...)
{
    if (model->violation[0] == '\0') {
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

static ALWAYS_INLINE bool check_ids(Model *model, const Event *event, uint32_t needs)
{
    if (event->p < (needs & HAS_P ? 0 : NO_ID) || event->p >= model->p_count) {
        return fold_refuse(model, event, "there is no P%d", event->p);
    }
    if ((event->m < (needs & HAS_M ? 0 : NO_ID) || event->m >= model->m_count) &&
        !(needs & NEW_M)) {
        return fold_refuse(model, event, "there is no M%d", event->m);
    }
    if (needs & VICTIM && (event->other < 0 || event->other >= model->p_count)) {
        return fold_refuse(model, event, "there is no P%d", event->other);
    }
    if (!(needs & PAIRED)) {
        return true;
    }
    const ModelP *p = &model->ps[event->p];
    if (p->m != event->m) {
        return fold_refuse(model, event, "M%d does not hold P%d", event->m, event->p);
    }
    if (needs & RUNNING && (p->state != P_RUNNING || p->g != event->g)) {
        return fold_refuse(model, event, "G%u is not running on P%d", event->g, event->p);
    }
    if (needs & VACANT && model->ms[event->m].g != NO_G) {
        return fold_refuse(model, event, "M%d still has G%u", event->m, model->ms[event->m].g);
    }
    return true;
}

bool model_could_have_folded(const Model *model, const Event *event)
{
    if (model->watched.on || event->kind == EV_SOURCE) {
        return fold_watched_allows(model, event) && event->t >= 0 && event->t <= model->now;
    }
    if (event->kind >= EV_SOURCE || event->how > rules[event->kind].last_how) {
        return false;
    }
    const uint32_t needs = rules[event->kind].needs;
    const bool has_face = roll_face(event) >= 1 && roll_face(event) <= DIE_FACES;
    return event->t >= 0 && event->t <= model->now && event->p >= (needs & HAS_P ? 0 : NO_ID) &&
           event->p < model->p_count && event->m >= (needs & HAS_M ? 0 : NO_ID) &&
           event->m < model->m_count &&
           (!(needs & VICTIM) || (event->other >= 0 && event->other < model->p_count)) &&
           (event->kind != EV_ROLL || has_face) &&
           (event->kind != EV_READY || (event->other >= 0 && event->other <= WAKER_SYSCALL)) &&
           (event->kind != EV_SET || (event->other >= 0 && event->other < SETTING_COUNT &&
                                      setting_allows((SettingId)event->other, event->value)));
}

static ALWAYS_INLINE bool apply_as(Model *model, const Event *event, EventKind kind)
{
    if (kind >= EV_SOURCE || event->how > rules[kind].last_how) {
        return fold_refuse(model, event, "kind %u has no variant %u", event->kind, event->how);
    }
    if (!check_ids(model, event, rules[kind].needs)) {
        return false;
    }
    if (event->t != model->now) {
        if (event->t < model->now) {
            return fold_refuse(model, event, "time went back from %" PRId64 "ns", model->now);
        }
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
    if (!rules[kind].fold(model, event)) {
        return false;
    }
    model->fired[kind] += (kind != EV_STEAL && kind != EV_SET) || event_fires_cues(event);
    if (model->detail != MODEL_FIGURES) {
        notes_record(model, event);
    }
    if (model->detail == MODEL_FULL) {
        history_record(model, event);
    }
    return true;
}

/* Apart, so that the common kinds do not pay for its registers. */
static NEVER_INLINE bool apply_rare(Model *model, const Event *event)
{
    return apply_as(model, event, event->kind);
}

bool model_apply(Model *model, const Event *event)
{
    model->events++;
    if (model->watched.on) {
        return fold_watched(model, event);
    }
    /* The kinds that come in millions each get a copy of the checks, with their row compiled in. */
    switch (event->kind) {
    case EV_SPAWN:
        return apply_as(model, event, EV_SPAWN);
    case EV_RUN:
        return apply_as(model, event, EV_RUN);
    case EV_EXIT:
        return apply_as(model, event, EV_EXIT);
    case EV_PARK:
        return apply_as(model, event, EV_PARK);
    case EV_READY:
        return apply_as(model, event, EV_READY);
    case EV_YIELD:
        return apply_as(model, event, EV_YIELD);
    case EV_REFILL:
        return apply_as(model, event, EV_REFILL);
    case EV_SOURCE:
        return fold_watched(model, event);
    default:
        return apply_rare(model, event);
    }
}
