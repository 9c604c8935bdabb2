/* What each caption of each lesson claims, as a condition on the moment at which it is shown. */
#pragma once

#include <string.h>

#include "engine/report/summary.h"

typedef struct {
    const char *lesson, *caption;
    const Model *model;
    const Event *event; /* that fired the cue; NULL for a timed one */
    Summary now;
    Nanos t;              /* since the part began */
    const Event *history; /* this part's events so far, without their payloads */
    size_t history_count;
} Moment;

typedef enum { CLAIM_UNKNOWN, CLAIM_FALSE, CLAIM_TRUE } Verdict;

static const FuncSummary *func_in(const Summary *summary, const char *name)
{
    for (size_t i = 0; i < summary->func_count; i++)
        if (strcmp(summary->funcs[i].name, name) == 0)
            return &summary->funcs[i];
    abort();
}

static bool about(Nanos value, double milliseconds, double tolerance)
{
    const double off = (double)value / MILLISECOND - milliseconds;
    return off <= tolerance && -off <= tolerance;
}

/* How many events of this kind and `how` there have been; a `how` of -1 counts all. */
static size_t seen(const Moment *at, EventKind kind, int how)
{
    size_t count = 0;
    for (size_t i = 0; i < at->history_count; i++)
        count += at->history[i].kind == kind && (how < 0 || at->history[i].how == how);
    return count;
}

static bool is(const Moment *at, GId id, const char *func, GPlace place)
{
    const ModelG *g = model_g(at->model, id);
    return g && g->place == place && strcmp(model_func_name(at->model, g->func), func) == 0;
}

static uint32_t queued_on(const Moment *at, int32_t p)
{
    return at->model->ps[p].local.length + (at->model->ps[p].runnext != 0);
}

static bool took_half(const Event *steal)
{
    return steal->how == LOOT_HALF && steal->count == steal->extra - steal->extra / 2;
}

static size_t threads_that_are(const Moment *at, MState state)
{
    size_t count = 0;
    for (int32_t m = 0; m < at->model->m_count; m++)
        count += at->model->ms[m].state == state;
    return count;
}

/* In a claim: the event, the model, this part's figures so far, and an earlier part's. */
#define E (at->event)
#define M (at->model)
#define NOW (&at->now)
#define PART(index) (&at->model->earlier[index])
#define CLAIM(phrase, condition)                                                                   \
    if (strstr(at->caption, phrase))                                                               \
    return (condition) ? CLAIM_TRUE : CLAIM_FALSE

static Verdict tour(const Moment *at)
{
    CLAIM("run this program", NOW->running == 0);
    CLAIM("has made four", E->g == 1 && NOW->queued == 4 && is(at, 5, "job", G_RUNNEXT));
    CLAIM("M0 now runs", E->m == 0 && is(at, E->g, "job", G_RUNNING));
    CLAIM("owns a queue", M->ps[0].m == 0 && queued_on(at, 0) > 0);
    CLAIM("ran for too long", is(at, E->g, "loop", G_GLOBAL));
    CLAIM("its queue move on",
          E->other != NO_ID && queued_on(at, E->p) > 0 && M->ms[E->m].state == M_SYSCALL);
    CLAIM("all the work is on", NOW->settings.procs == 4 && queued_on(at, E->other) == NOW->queued);
    CLAIM("helps itself to half", took_half(E));
    CLAIM("Recap", NOW->totals.finished == 23 && NOW->totals.preemptions > 0 &&
                       NOW->totals.handoffs > 0 && NOW->totals.steals > 0);
    return CLAIM_UNKNOWN;
}

static Verdict textbook(const Moment *at)
{
    CLAIM("dealt to two of them", func_in(NOW, "job")->created == 20 &&
                                      NOW->settings.steal == STEAL_NONE &&
                                      queued_on(at, 0) + queued_on(at, 1) == NOW->queued);
    CLAIM("and went home", M->ps[2].state == P_RETIRED && M->ps[3].state == P_RETIRED);
    CLAIM("perfect share", about(NOW->elapsed, 1000, 1) && about(NOW->busy / 4, 500, 1));
    CLAIM("the middle one", E->how == LOOT_MIDDLE && E->count == 1 && E->extra >= 2);
    CLAIM("One job at a time", NOW->totals.stolen == NOW->totals.steals);
    CLAIM("gives up for good", E->how == SLEEP_RETIRING && NOW->queued > 0 &&
                                   queued_on(at, 0) < 2 && queued_on(at, 1) < 2);
    CLAIM("with none", about(NOW->elapsed, 500, 1) || about(NOW->elapsed, 600, 1));
    return CLAIM_UNKNOWN;
}

static Verdict contention(const Moment *at)
{
    CLAIM("behind P0's lock", queued_on(at, 0) == 1000 && NOW->settings.procs == 8);
    CLAIM("takes one job", E->count == 1);
    CLAIM("doing nothing", E->value > 0);
    CLAIM("No:", NOW->busy < 4 * NOW->elapsed && NOW->totals.lock_waits > 100);
    CLAIM("queue has no lock", NOW->settings.steal == STEAL_HALF);
    CLAIM("in one visit", took_half(E) && E->count > 100);
    CLAIM("and no lock", NOW->totals.lock_waits == 0 && NOW->elapsed < PART(0)->elapsed &&
                             NOW->totals.steals * 2 < PART(0)->totals.steals);
    return CLAIM_UNKNOWN;
}

static Verdict steal(const Moment *at)
{
    CLAIM("Each joined the queue", E->value == 17 && queued_on(at, 0) == 17);
    CLAIM("has nothing to run", queued_on(at, E->p) == 0 && queued_on(at, E->other) > 1);
    CLAIM("is the oldest half", took_half(E) && E->gs[0] == 2);
    CLAIM("at random", took_half(E));
    CLAIM("wakes the next idle P", seen(at, EV_ACQUIRE, ACQUIRE_TO_SPIN) == 3);
    CLAIM("bothers no one", NOW->totals.steals == 3 && NOW->totals.lock_waits == 0);
    CLAIM("One P alone", NOW->busy > 3 * NOW->elapsed);
    return CLAIM_UNKNOWN;
}

static Verdict runnext(const Moment *at)
{
    CLAIM("G2 to G6", E->g == 2 && NOW->totals.created == 1 && NOW->queued == 0);
    CLAIM("one slot ahead", E->g == 6 && E->how == FROM_RUNNEXT);
    CLAIM("oldest first", E->g == 2 && E->how == FROM_LOCAL);
    CLAIM("wake each other",
          E->g == 4 && E->value == 2 && E->how == QUEUE_RUNNEXT && is(at, 3, "bystander", G_LOCAL));
    CLAIM("jumping the queue", E->how == QUEUE_RUNNEXT && is(at, 3, "bystander", G_LOCAL));
    CLAIM("share one time slice",
          (E->g == 2 || E->g == 4) && at->t >= 10 * MILLISECOND && is(at, 3, "bystander", G_LOCAL));
    CLAIM("not for ever", about(func_in(NOW, "bystander")->wait.max, 15.5, 5.5));
    return CLAIM_UNKNOWN;
}

static Verdict global(const Moment *at)
{
    CLAIM("one too many", M->ps[0].local.length == 257);
    CLAIM("G2 is at its front", E->count == 129 && M->gs[M->global.head].id == 2);
    CLAIM("G2 starves", NOW->settings.global_check == 0 && is(at, 2, "early", G_GLOBAL));
    CLAIM("until the new work stopped", func_in(NOW, "early")->wait.max > 90 * MILLISECOND);
    CLAIM("Watch the tick", NOW->settings.global_check == 61);
    CLAIM("every 61st tick", E->g == 2 && M->ps[0].look.fairness && queued_on(at, 0) > 0);
    CLAIM("came cheap", func_in(NOW, "early")->wait.max < 13 * MILLISECOND &&
                            about(NOW->elapsed - PART(0)->elapsed, 0, 0.5));
    return CLAIM_UNKNOWN;
}

static Verdict mutex(const Moment *at)
{
    CLAIM("on one P", NOW->settings.procs == 1 && func_in(NOW, "worker")->created == 8);
    CLAIM("One P took", about(NOW->elapsed, 48, 0.5));
    CLAIM("Only the holder", M->waiting[WAIT_MUTEX].length >= 3);
    CLAIM("cannot help", NOW->elapsed > PART(0)->elapsed * 99 / 100 && NOW->utilisation < 0.26);
    CLAIM("The same work", func_in(NOW, "worker")->created == 8);
    CLAIM("Ps were busy", about(NOW->busy, 48, 0.5) && NOW->elapsed * 3 < PART(1)->elapsed);
    return CLAIM_UNKNOWN;
}

static Verdict leak(const Moment *at)
{
    CLAIM("Each handler starts", NOW->totals.finished == 0);
    CLAIM("its handler has gone",
          func_in(NOW, "handler")->finished > 0 && M->waiting[WAIT_SEND].length == 0);
    CLAIM("they pile up", M->waiting[WAIT_SEND].length >= 5);
    CLAIM("holds no thread", M->waiting[WAIT_SEND].length >= 25 && NOW->threads <= 4);
    CLAIM("leaked", NOW->alive == 40 && M->waiting[WAIT_SEND].length == 40 && NOW->threads <= 4);
    CLAIM("Give the channel a buffer", PART(0)->alive == 40);
    CLAIM("are left", NOW->alive == 0 && func_in(NOW, "lookup")->finished == 40);
    return CLAIM_UNKNOWN;
}

static Verdict dice(const Moment *at)
{
    const DiceTally *tally = &NOW->totals.dice;
    const bool all_done = NOW->totals.finished == 21 && seen(at, EV_PRINT, -1) == 20 &&
                          NOW->settings.procs == 4 && NOW->elapsed >= 50 * MILLISECOND;
    CLAIM("must roll 11 or more", NOW->settings.dice == DICE_ON);
    CLAIM("passes 50% of the time", tally->rolls == 0);
    CLAIM("93.8% of the time", at->t >= MILLISECOND);
    CLAIM("made its roll", took_half(E) && E->gs[0] == 2 && tally->stole == 1);
    CLAIM("found nothing", all_done && tally->rolls == tally->failed + tally->stole + tally->empty);

    CLAIM("needs 16 or more", NOW->settings.dice == DICE_ON);
    CLAIM("Only 25% of rolls", tally->rolls == 0);
    CLAIM("costs the thief 1ms", at->t >= MILLISECOND && M->ps[0].dice.rolls == 0);
    CLAIM("got through on roll", took_half(E) && tally->stole == 1);
    CLAIM("stood idle", all_done && NOW->totals.wasted > 0);

    CLAIM("House rules", NOW->settings.crit && NOW->settings.fumble);
    CLAIM("good for the thief", tally->rolls == 0);
    CLAIM("Hardly", NOW->settings.crit);
    CLAIM("A natural 20!", roll_face(E) == 20 && E->how != ROLL_FAILED && tally->crits == 1);
    CLAIM("A natural 1!", roll_face(E) == 1 && E->how == ROLL_FAILED && tally->fumbles == 1);
    CLAIM("once in twenty",
          all_done && tally->crits == tally->faces[19] && tally->fumbles == tally->faces[0]);
    return CLAIM_UNKNOWN;
}

static Verdict preempt(const Moment *at)
{
    CLAIM("Before Go 1.14", NOW->settings.preempt == PREEMPT_COOPERATIVE);
    CLAIM("G3 is a 300ms loop", is(at, 3, "loop", G_RUNNING) && is(at, 2, "waiter", G_LOCAL));
    CLAIM("sets a flag", E->how == BY_SAFE_POINT && E->value >= 10 * MILLISECOND);
    CLAIM("the whole loop",
          about(func_in(NOW, "waiter")->wait.max, 300, 0.1) && NOW->totals.preemptions == 0);
    CLAIM("Since Go 1.14", NOW->settings.preempt == PREEMPT_ASYNC);
    CLAIM("in mid-loop",
          E->how == BY_SIGURG && is(at, E->g, "loop", G_GLOBAL) && is(at, 2, "waiter", G_LOCAL));
    CLAIM("first saw it", about(M->last.duration, 20, 2) && M->sysmon_sleep > 5 * MILLISECOND);
    CLAIM("without the signal", about(func_in(NOW, "waiter")->wait.max, 15.5, 5.5));
    return CLAIM_UNKNOWN;
}

static Verdict trading(const Moment *at)
{
    const Nanos p99 = func_in(NOW, "order")->wait.p99;
    CLAIM("hold both Ps", is(at, M->ps[0].g, "montecarlo", G_RUNNING) &&
                              is(at, M->ps[1].g, "montecarlo", G_RUNNING));
    CLAIM("queue up", M->global.length > 5 && func_in(NOW, "order")->finished == 0);
    CLAIM("three ways", p99 > 200 * MILLISECOND);
    CLAIM("One:", seen(at, EV_YIELD, -1) > 0);
    CLAIM("slow to look", about(p99, 15, 10) && seen(at, EV_READY, QUEUE_GLOBAL) > 30);
    CLAIM("Two:", NOW->running == 0);
    CLAIM("more machines",
          p99 < MILLISECOND && func_in(NOW, "remote")->life.max > 303 * MILLISECOND);
    CLAIM("Three:",
          NOW->settings.preempt == PREEMPT_ASYNC && func_in(NOW, "montecarlo")->created == 2);
    CLAIM("ready sooner", NOW->settings.procs == 16 && M->machine.off_core >= 3);
    CLAIM("mostly wait for a core", NOW->elapsed > 300 * MILLISECOND && NOW->peak_threads == 16);
    CLAIM("As many as there are cores", NOW->settings.procs == NOW->settings.cores);
    CLAIM("add no CPU", about(NOW->elapsed - PART(4)->elapsed, 0, 5) && NOW->peak_threads == 2);
    CLAIM("at first", p99 * 5 < func_in(PART(0), "order")->wait.p99);
    return CLAIM_UNKNOWN;
}

static Verdict system_call(const Moment *at)
{
    CLAIM("the queue behind it", is(at, E->g, "read", G_SYSCALL) && queued_on(at, 0) == 8);
    CLAIM("8 goroutines could run", NOW->running == 0 && NOW->settings.handoff == HANDOFF_OFF);
    CLAIM("has to wait",
          about(NOW->elapsed, 80, 0.1) && func_in(NOW, "worker")->wait.p50 > 30 * MILLISECOND);
    CLAIM("at first", M->ps[0].m == E->m);
    CLAIM("moves again", E->how == TAKEN_BY_SYSMON && E->other != NO_ID);
    CLAIM("no P is free", E->other == WAKER_SYSCALL && is(at, E->g, "read", G_GLOBAL));
    CLAIM("2 threads, not 1", about(NOW->elapsed, 50, 0.5));
    return CLAIM_UNKNOWN;
}

static Verdict netpoll(const Moment *at)
{
    CLAIM("will 4 Ps need", NOW->threads <= 4);
    CLAIM("needs another", E->other != NO_ID && M->ms[E->m].state == M_SYSCALL);
    CLAIM("no work being done", threads_that_are(at, M_SYSCALL) == 100 && NOW->running == 0);
    CLAIM("this time", NOW->threads >= 100);
    CLAIM("is parked", M->waiting[WAIT_NET].length == 100 && NOW->threads <= 5);
    CLAIM("the netpoller", threads_that_are(at, M_POLLING) == 1);
    CLAIM("for system calls", NOW->threads <= 5 && about(NOW->elapsed - PART(0)->elapsed, 0, 3));
    return CLAIM_UNKNOWN;
}

static Verdict deadlock(const Moment *at)
{
    const ModelSync *locks = M->mutexes.items;
    CLAIM("its own first", M->mutexes.count == 2);
    CLAIM("What happens?", locks[0].holder == 3 && locks[1].holder == 4 && NOW->running == 2);
    CLAIM("the other holds", M->waiting[WAIT_MUTEX].length == 2 && model_g(M, 3)->object == 1 &&
                                 model_g(M, 4)->object == 0);
    CLAIM("report this one", M->waiting[WAIT_MUTEX].length == 2 && is(at, 1, "main", G_WAITING));
    CLAIM("still had a timer", M->ending == END_DONE && func_in(NOW, "deposit")->finished == 0);
    CLAIM("the same order", PART(0)->alive == 3);
    CLAIM("holds nothing", M->waiting[WAIT_MUTEX].length == 1 && !locks[1].locked);
    CLAIM("Both transfers finished", NOW->alive == 0);
    return CLAIM_UNKNOWN;
}

static Verdict selecting(const Moment *at)
{
    CLAIM("can go ahead", M->chans.count == 4);
    CLAIM("Both channels are full",
          M->chans.items[0].buffered == 100 && M->chans.items[1].buffered == 100);
    CLAIM("random order",
          func_in(NOW, "first")->created > 30 && func_in(NOW, "second")->created > 30);
    CLAIM("has a default", is(at, 2, "poller", G_RUNNING));
    CLAIM("never waits", NOW->running == 1 && seen(at, EV_PARK, WAIT_SELECT) == 0);
    CLAIM("for 4ms of work", NOW->busy > 30 * MILLISECOND);
    CLAIM("line of both channels", is(at, 2, "waiter", G_WAITING) &&
                                       seen(at, EV_CHAN, CHAN_OP_SELECT_RECV) == 2 &&
                                       model_g(M, 2)->wait_value != NEVER);
    CLAIM("with the default", about(NOW->busy, 4, 0.1));
    return CLAIM_UNKNOWN;
}

static Verdict collector(const Moment *at)
{
    const Nanos p99 = func_in(NOW, "request")->wait.p99;
    CLAIM("marks what is in use", NOW->gc_cycles == 0);
    CLAIM("about to start", NOW->pauses == 0);
    CLAIM("one P in four",
          threads_that_are(at, M_MARKING) >= 1 && M->vacant == 0 && NOW->running >= 1);
    CLAIM("What changes?", NOW->pauses == 2 && NOW->pause_time < 200 * MICROSECOND);
    CLAIM("wait for the fourth", M->watched.paused && M->threads_held == 1 && NOW->running == 1);
    CLAIM("pile up", M->watched.paused && M->global.length >= 5 && NOW->running == 1);
    CLAIM("The pause lasted", about(NOW->longest_pause, 80, 1));
    CLAIM("a signal", NOW->settings.preempt == PREEMPT_ASYNC);
    CLAIM("The longest pause", NOW->longest_pause < 200 * MICROSECOND &&
                                   p99 * 4 < func_in(PART(1), "request")->wait.p99);
    return CLAIM_UNKNOWN;
}

static Verdict cores(const Moment *at)
{
    const Nanos p99 = func_in(NOW, "request")->wait.p99;
    CLAIM("needs a core", NOW->settings.cores == 2);
    CLAIM("two cores", NOW->settings.cores == 2 && NOW->settings.procs == 8);
    CLAIM("lets two run", NOW->running >= 6 && M->threads_held == 8 && M->machine.off_core >= 6);
    CLAIM("no faster than two Ps", about(NOW->elapsed, 184, 2));
    CLAIM("cores for all eight", M->machine.off_core == 0 && NOW->running == 8);
    CLAIM("all stand still", M->machine.throttled && about(at->t, 26, 3));
    CLAIM("GOMAXPROCS, be", p99 > 50 * MILLISECOND);
    CLAIM("never overspend", NOW->settings.procs == 2);
    CLAIM("Never throttled", NOW->totals.throttled == 0 && NOW->elapsed > PART(1)->elapsed &&
                                 p99 * 3 < func_in(PART(1), "request")->wait.p99);
    return CLAIM_UNKNOWN;
}

static Verdict judge_caption(const Moment *at)
{
    static const struct {
        const char *lesson;
        Verdict (*judge)(const Moment *at);
    } judges[] = {
        {"tour", tour},         {"textbook", textbook},   {"contention", contention},
        {"steal", steal},       {"runnext", runnext},     {"global", global},
        {"mutex", mutex},       {"leak", leak},           {"dice", dice},
        {"dice-hard", dice},    {"dice-crit", dice},      {"preempt", preempt},
        {"trading", trading},   {"syscall", system_call}, {"netpoll", netpoll},
        {"deadlock", deadlock}, {"gc", collector},        {"cores", cores},
        {"select", selecting},
    };
    for (size_t i = 0; i < COUNT_OF(judges); i++)
        if (strcmp(at->lesson, judges[i].lesson) == 0)
            return judges[i].judge(at);
    return CLAIM_UNKNOWN;
}
