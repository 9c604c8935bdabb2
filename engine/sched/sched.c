#include "engine/sched/sched.h"

#include <stdlib.h>

#include "engine/sched/gpool.h"
#include "engine/sched/standstill.h"

enum { VICTIM_STREAMS = 0, DICE_STREAMS = MAX_PROCS };

Sched *sched_new(const Scenario *scenario, const Settings *settings, Clock *clock, Clock *shuffler,
                 uint32_t stream_cells)
{
    Sched *sched = memory_alloc_aligned(sizeof *sched);
    sched->scenario = scenario;
    sched->settings = *settings;
    sched->clock = clock;
    sched->shuffler = shuffler;
    sched->lastpoll = clock_now(clock);
    sched->chans = memory_alloc(scenario->chan_count, sizeof(Chan));
    for (size_t i = 0; i < scenario->chan_count; i++)
        sched->chans[i].capacity = scenario->chans[i].capacity;
    sched->mutexes = memory_alloc(scenario->mutex_count, sizeof(Mutex));
    sched->started = memory_alloc(scenario->func_count, sizeof(_Atomic uint32_t));
    stream_init(&sched->stream, clock, stream_cells, settings->ring + 1);
    timers_init(&sched->network);
    gpool_init(sched);
    return sched;
}

static void free_p(P *p)
{
    runq_destroy(&p->runq);
    timers_destroy(&p->timers);
    free(p->batch);
    free(p->batch_ids);
    free(p);
}

void sched_free(Sched *sched)
{
    for (int32_t i = 0; i < MAX_PROCS && sched->allp[i]; i++)
        free_p(sched->allp[i]);
    for (int32_t i = 0; i < sched->mcount; i++)
        free(sched->allm[i]);
    free(sched->sysmon);
    free(sched->director);
    gpool_destroy(sched);
    timers_destroy(&sched->network);
    stream_destroy(&sched->stream);
    free(sched->started);
    free(sched->mutexes);
    free(sched->chans);
    free(sched);
}

bool sched_start_thread(Sched *sched, M **m, int16_t id, const ThreadSpec *spec)
{
    M *made = memory_alloc_aligned(sizeof *made);
    made->sched = sched;
    made->id = id;
    *m = made;
    ThreadSpec own = *spec;
    own.argument = spec->argument ? spec->argument : made;
    if (clock_start(sched->clock, &own, &made->thread))
        return true;
    free(made);
    *m = NULL;
    return false;
}

P *sched_make_p(Sched *sched, int32_t id)
{
    if (sched->allp[id])
        return sched->allp[id];
    const Settings *settings = &sched->settings;
    P *p = memory_alloc_aligned(sizeof *p);
    p->id = (int16_t)id;
    runq_init(&p->runq, settings->ring, sched->shuffler);
    p->batch = memory_resize(NULL, settings->ring + 1, sizeof(G *));
    p->batch_ids = memory_resize(NULL, settings->ring + 1, sizeof(GId));
    p->victims = random_stream((uint64_t)settings->seed, VICTIM_STREAMS + (uint64_t)id);
    p->dice = random_stream((uint64_t)settings->seed, DICE_STREAMS + (uint64_t)id);
    timers_init(&p->timers);
    p->seen.schedtick = UINT32_MAX;
    sched->allp[id] = p;
    return p;
}

void sched_fail_locked(M *m, Ending ending, uint32_t line, const char *message)
{
    Sched *sched = m->sched;
    if (!sched->failure.happened) {
        sched->failure.happened = true;
        sched->failure.ending = ending;
        sched->failure.line = line;
        text_copy(sched->failure.message, sizeof sched->failure.message, message);
    }
    standstill_call(sched);
}

void sched_fail(M *m, Ending ending, uint32_t line, const char *message)
{
    sched_lock(m);
    sched_fail_locked(m, ending, line, message);
    sched_unlock(m);
}
