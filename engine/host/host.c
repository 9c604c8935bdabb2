#include "engine/host/host.h"

#include <stdio.h>
#include <stdlib.h>

#include "engine/host/standstill.h"
#include "engine/sched/gc.h"
#include "engine/sched/idle.h"
#include "engine/sched/sysmon.h"

enum { VICTIM_STREAMS = 0, DICE_STREAMS = MAX_PROCS };

Host *host_new(const Scenario *scenario, const Settings *settings, Clock *clock, Clock *shuffler,
               uint32_t stream_cells)
{
    Host *host = memory_alloc_aligned(sizeof *host);
    Sched *sched = &host->sched;
    sched->settings = *settings;
    sched->clock = clock;
    sched->shuffler = shuffler;
    sched->game = &host->game;
    sched->lastpoll = clock_now(clock);
    sched->network.earliest = NEVER;
    stream_init(&sched->stream, clock, stream_cells, settings->ring + 1);

    host->scenario = scenario;
    host->functions = memory_alloc(scenario->func_count, sizeof(Function));
    for (uint32_t i = 0; i < scenario->func_count; i++)
        host->functions[i] = (Function){i, scenario->funcs[i].entry, scenario->funcs[i].line, 0};
    host->chans = memory_alloc(scenario->chan_count, sizeof(Chan));
    for (size_t i = 0; i < scenario->chan_count; i++)
        host->chans[i] = (Chan){.id = (int32_t)i, .capacity = scenario->chans[i].capacity};
    host->mutexes = memory_alloc(scenario->mutex_count, sizeof(Mutex));
    for (size_t i = 0; i < scenario->mutex_count; i++)
        host->mutexes[i].id = (int32_t)i;
    const size_t g_size = offsetof(G, loops) + scenario->loops * sizeof(uint32_t);
    host->gs.item_size = (g_size + alignof(G) - 1) / alignof(G) * alignof(G);
    host->sudogs.item_size = sizeof(Sudog);
    return host;
}

void host_make_p(Sched *sched, int32_t id)
{
    if (sched->allp[id])
        return;
    const Settings *settings = &sched->settings;
    P *p = memory_alloc_aligned(sizeof *p);
    p->id = (int16_t)id;
    runq_init(&p->runq, settings->ring, sched->shuffler);
    p->batch = memory_resize(NULL, settings->ring + 1, sizeof(G *));
    p->batch_ids = memory_resize(NULL, settings->ring + 1, sizeof(GId));
    const uint64_t seed = (uint64_t)settings->seed ^ sched->game->luck;
    p->victims = random_stream(seed, VICTIM_STREAMS + (uint64_t)id);
    p->variants.dice = random_stream(seed, DICE_STREAMS + (uint64_t)id);
    p->timers.earliest = NEVER;
    p->seen.schedtick = UINT32_MAX;
    sched->allp[id] = p;
}

void host_free(Host *host)
{
    Sched *sched = &host->sched;
    for (int32_t i = 0; i < MAX_PROCS && sched->allp[i]; i++) {
        P *p = sched->allp[i];
        runq_destroy(&p->runq);
        free(p->timers.heap.entries);
        free(p->batch);
        free(p->batch_ids);
        free(p);
    }
    for (int32_t i = 0; i < sched->mcount; i++)
        free(sched->allm[i]);
    free(sched->sysmon);
    free(sched->collector);
    free(sched->network.heap.entries);
    stream_destroy(&sched->stream);
    pool_destroy(&host->gs);
    pool_destroy(&host->sudogs);
    free(host->director);
    free(host->functions);
    free(host->mutexes);
    free(host->chans);
    free(host);
}

static void fail_locked(M *m, const Failure *failure)
{
    Host *host = host_of(m);
    if (!host->failure.happened)
        host->failure = *failure;
    host->failure.happened = true;
    host_call(m->sched);
}

void host_fail(M *m, const Failure *failure)
{
    sched_lock(m);
    fail_locked(m, failure);
    sched_unlock(m);
}

void host_hit_limit(M *m, uint32_t line, const char *message)
{
    Failure failure = {.ending = END_LIMIT, .line = line};
    text_copy(failure.message, sizeof failure.message, message);
    host_fail(m, &failure);
}

void host_check_time(M *m, Nanos moment, uint32_t line)
{
    if (moment > SECOND * 3600 * 24 * 365 * 100)
        host_hit_limit(m, line,
                       "the run would pass the limit of 100 years of engine time; "
                       "end its loop, or give --for");
}

bool host_start_thread(Host *host, M **m, int16_t id, ThreadSpec spec)
{
    M *made = *m = memory_alloc_aligned(sizeof(HostM));
    made->sched = &host->sched;
    made->id = id;
    spec.argument = spec.argument ? spec.argument : made;
    if (clock_start(host->sched.clock, &spec, &made->thread))
        return true;
    free(made);
    *m = NULL;
    return false;
}

/* The body of an M's thread, or of sysmon's or the collector's, which have no id. */
static void run_thread(void *argument)
{
    M *m = argument;
    host_await(m);
    if (m == m->sched->collector)
        collector(m);
    if (m->id == NO_ID)
        sysmon(m);
    mstart(m);
}

static bool start_helper(M *director, M **helper, const char *name)
{
    if (host_start_thread(host_of(director), helper, NO_ID,
                          (ThreadSpec){.body = run_thread, .name = name}))
        return true;
    char message[128];
    (void)snprintf(message, sizeof message,
                   "the system refused a thread for %s; raise its limits (ulimit -u, ulimit -v)",
                   name);
    host_hit_limit(director, 0, message);
    return false;
}

bool host_start_sysmon(M *director)
{
    return start_helper(director, &director->sched->sysmon, "sysmon");
}

bool host_start_collector(M *director)
{
    return director->sched->collector || start_helper(director, &director->sched->collector, "gc");
}

M *host_new_m(M *m)
{
    static const Failure too_many = {
        .ending = END_LIMIT,
        .message =
            "the run needs more than the limit of 10,000 threads, at which Go dies too; each "
            "goroutine that is in a syscall or locked keeps one, so start fewer, or use `net`"};
    static const Failure refused = {
        .ending = END_LIMIT,
        .message = "the system refused another thread; use fewer Ps or syscalls, or raise its "
                   "limits (ulimit -u, ulimit -v)"};
    const int32_t id = m->sched->mcount;
    if (id == MAX_THREADS) {
        fail_locked(m, &too_many);
        return NULL;
    }
    char name[16];
    (void)snprintf(name, sizeof name, "M%d", id);
    if (!host_start_thread(host_of(m), &m->sched->allm[id], (int16_t)id,
                           (ThreadSpec){.body = run_thread, .name = name}))
        fail_locked(m, &refused);
    return m->sched->allm[id];
}
