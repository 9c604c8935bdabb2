/* What the files of the fold share. Private to engine/model/.
 *
 * model_apply checks an event against its row of event/kinds.h, then calls that kind's Fold, which
 * may rely on those checks and makes the rest itself. */
#pragma once

#include "engine/model/model.h"

/* Returns false, through fold_refuse, if the event cannot have happened. It leaves what only it
 * knows of the event in `model->last`, whatever the model's detail. */
typedef bool Fold(Model *model, const Event *event);

/* fold_run.c: the run as a whole, and commands. */
Fold fold_start, fold_name, fold_set, fold_end, fold_sysmon, fold_burst, fold_command;
/* fold_goroutines.c */
Fold fold_spawn, fold_run, fold_work, fold_exit, fold_park, fold_ready, fold_yield, fold_signal,
    fold_preempt, fold_syscall, fold_print, fold_spill, fold_refill, fold_found;
/* fold_stealing.c */
Fold fold_search, fold_roll, fold_steal, fold_contend, fold_request;
Fold fold_sheet, fold_choose, fold_reroll, fold_rival;
/* fold_threads.c */
Fold fold_thread, fold_acquire, fold_release, fold_handoff, fold_sleep, fold_block, fold_unblock,
    fold_lock_thread, fold_core, fold_throttle;
/* fold_watched.c */
Fold fold_source, fold_sample, fold_torn, fold_logged_roll;
/* fold_collector.c */
Fold fold_gc;
/* fold_sync.c: channels and mutexes. */
Fold fold_name_sync, fold_chan, fold_mutex;
/* fold_output.c */
Fold fold_output;
/* fold_seen.c */
Fold fold_seen_spawn, fold_seen_move, fold_seen_g, fold_seen_thread, fold_seen_m, fold_seen_pairing;

/* A G has parked on a channel or a mutex, or in a select; and the event ends that wait. */
void fold_begin_blocking(Model *model, const Event *event, Slot slot);
void fold_end_blocking(Model *model, const Event *event, Slot slot);

/* Adds a PRINT's or an OUTPUT's text to `model->output`. */
void fold_keep_output(Model *model, const Event *event);

/* Takes away a real program's Ps beyond `procs`. */
void fold_remove_procs(Model *model);

/* Puts as much of the event's text as fits into the buffer, made printable. */
void fold_copy_text(char *buffer, size_t size, const Event *event);

/* Keeps the reason, if it is the first and the model is not NULL, and returns false. */
bool fold_refuse(Model *model, const Event *event, const char *format, ...) PRINTF_LIKE(3, 4)
    __attribute__((cold));

/* Empties the model of its run, keeping `earlier`. */
void model_reset(Model *model);

/* Makes Ps 0 to procs - 1 exist. */
void fold_add_procs(Model *model, int32_t procs);

/* Counts a roll in the model's dice and in its P's, and keeps it among the latest. */
void fold_count_roll(Model *model, const Event *event);

/* Keeps each function's longest open wait, as the run ends. */
void starved_record(Model *model);

/* Starts the run again, because new work has come after the end. */
void fold_resume(Model *model);

/* Moves the event's gs from the queue of P `from` to the tail of that of P `to`; NO_ID is the
 * global queue. */
bool fold_move(Model *model, const Event *event, int32_t from, int32_t to);

/* m is out of the kernel: clears the `lost_m` of the P that it lost. */
void fold_forget_handoff(Model *model, int32_t m);

/* For a live run's event that has been checked, before the clock moves on to it. */
void lag_record(Model *model, const Event *event);

/* Brings the lanes and series up to date with an event that has been folded. */
void history_record(Model *model, const Event *event);
void history_record_watched(Model *model, const Event *event);

/* Completes `model->last` and, in MODEL_FULL, files it in the story, the steps and the lives. */
void notes_record(Model *model, const Event *event);
void life_record(Model *model, const Event *event);

/* How many of `model->lives` are in use. */
size_t life_kept(const Model *model);

/* For a model that came from a file: whether an event that it remembers is safe to put into words,
 * and whether all of its lives are. */
bool model_could_have_folded(const Model *model, const Event *event);
bool life_is_sound(const Model *model);

/* The channel or mutex that is the event's `other`; or NULL, and the event is refused. */
static inline ModelSync *fold_find_sync(Model *model, const Event *event, const SyncTable *table)
{
    if ((uint32_t)event->other < table->count)
        return &table->items[event->other];
    fold_refuse(model, event, "there is no %s %d", table == &model->chans ? "channel" : "mutex",
                event->other);
    return NULL;
}

/* Whether the P exists and has no work. */
static inline bool p_is_vacant(PState state)
{
    return state != P_REMOVED && state != P_RUNNING && state != P_SYSCALL && state != P_MARKING;
}

static inline void p_enter(Model *model, ModelP *p, PState state)
{
    if (p->state == state)
        return;
    if (p->state == P_RUNNING && !model->ended)
        p->busy += model->now - p->since;
    model->running += (state == P_RUNNING) - (p->state == P_RUNNING);
    model->vacant += p_is_vacant(state) - p_is_vacant(p->state);
    p->state = state;
    p->since = model->now;
}

static inline void p_begin_look(ModelP *p)
{
    p->look = (Look){.state = LOOK_UNDER_WAY, .victim = NO_ID};
}

static inline void p_drop_g(ModelP *p)
{
    p->g = NO_G;
    p->signalled = false;
    p->work_start = p->work_end = 0;
}

static inline bool m_is_held(MState state)
{
    return state != M_PARKED && state != M_POLLING && state != M_RETIRED;
}

static inline void m_enter(Model *model, ModelM *m, MState state)
{
    if (m->state == state)
        return;
    if (m_is_held(state) != m_is_held(m->state)) {
        model->threads_held += m_is_held(state) ? 1 : UINT32_MAX;
        if (model->threads_held > model->totals.peak_threads)
            model->totals.peak_threads = model->threads_held;
    }
    m->state = state;
    m->since = model->now;
    m->until = NEVER;
}

/* The wasted time once the clock has gone from model->now to `now`. */
static inline Nanos wasted_until(const Model *model, Nanos now)
{
    Nanos more = 0;
    if (model->queued > 0 && !model->ended &&
        __builtin_mul_overflow(now - model->now, (Nanos)model->vacant, &more))
        return NEVER;
    return nanos_after(model->totals.wasted, more);
}
