/* Each statement's function returns whether g runs on. If not, g has left, and must have been moved
 * to the statement with which it will resume before it left. */
#include "engine/sched/execute.h"

#include <stdio.h>

#include "engine/sched/chan.h"
#include "engine/sched/emit.h"
#include "engine/sched/goroutine.h"
#include "engine/sched/idle.h"
#include "engine/sched/mutex.h"
#include "engine/sched/netpoll.h"
#include "engine/sched/standstill.h"
#include "engine/sched/syscall.h"

/* Keyed by what it is for, not by when it is drawn, so that two settings get the same tasks. */
static Nanos duration_of(const M *m, const G *g, const Op *op, uint32_t draw)
{
    if (op->shortest == op->longest)
        return op->shortest;
    const uint64_t task = random_mix(random_mix((uint64_t)m->sched->settings.seed, g->func), g->n);
    return op->shortest +
           (Nanos)(random_mix(task, draw) % (uint64_t)(op->longest - op->shortest + 1));
}

static Nanos draw_duration(const M *m, G *g, const Op *op)
{
    return duration_of(m, g, op, ++g->draws);
}

/* Unlike Go: a command may have blocked m, or taken its P away, while it waited. */
static bool obey_commands(M *m, G *g, const Op *op)
{
    if (m->blocked && !syscall_block(m, g, 0, op->line))
        return false;
    if (!p_is_surplus(m->sched, m->p))
        return true;
    gopreempt(m, g, BY_PROCS, op->line);
    return false;
}

/* A safe point, as Go's compiler puts at the start of every function. */
static bool pass_safe_point(M *m, G *g, const Op *op)
{
    if (!atomic_load_explicit(&m->preempt, memory_order_relaxed))
        return true;
    gopreempt(m, g, BY_SAFE_POINT, op->line);
    return false;
}

static bool pay(M *m, G *g, const Op *op)
{
    m_step(m);
    return obey_commands(m, g, op);
}

static void tell_work(M *m, const G *g, const Op *op, Nanos whole)
{
    const double done = whole > 0 ? 1 - (double)g->left / (double)whole : 0;
    emit(m, (Event){.kind = EV_WORK,
                    .g = g->id,
                    .how = op->kind == OP_CPU ? WORK_CPU : WORK_SPIN,
                    .value = g->left,
                    .extra = (uint32_t)(WORK_WHOLE * done),
                    .line = op->line});
}

/* Works off g->left, of `whole`. `cpu` is full of safe points. A tight loop has none, so only a
 * signal can stop it. */
static bool work(M *m, G *g, const Op *op, Nanos whole)
{
    tell_work(m, g, op, whole);
    for (;;) {
        g->left = m_work(m, g->left, m->sched->settings.work == WORK_BURN, "running");
        const bool signalled =
            m->thread->interrupted && atomic_exchange(&m->thread->interrupted, false);
        const bool stop = m->preempt && (signalled || op->kind == OP_CPU);
        const bool was_blocked = m->blocked;
        const bool finished = g->left == 0;
        if (finished && op->kind != OP_AGAIN)
            g->pc++;
        /* A G that has nothing left to do but exit is not worth stopping. */
        if (stop && m->sched->scenario->ops[g->pc].kind != OP_EXIT) {
            gopreempt(m, g, signalled ? BY_SIGURG : BY_SAFE_POINT, op->line);
            return false;
        }
        if (!obey_commands(m, g, op))
            return false;
        if (finished)
            return true;
        if (was_blocked)
            tell_work(m, g, op, whole);
    }
}

static bool compute(M *m, G *g, const Op *op)
{
    /* A request that a tight loop ignored is seen here: sysmon does not make it twice. */
    if (op->kind == OP_CPU && !pass_safe_point(m, g, op))
        return false;
    if (g->left == 0)
        g->left = nanos_max(draw_duration(m, g, op), 1);
    return work(m, g, op, nanos_max(duration_of(m, g, op, g->draws), 1));
}

/* A loop with nothing in it is Go's `for {}`: a tight loop without end. */
static bool loop_for_ever(M *m, G *g, const Op *op)
{
    g->left = 3600 * SECOND;
    return work(m, g, op, g->left);
}

/* A loop that runs no statement stands in for one as a safe point. Otherwise an endless loop around
 * it could never be preempted. */
static bool begin_loop(M *m, G *g, const Op *op)
{
    const bool hollow = op->count == 0 || op[1].kind == OP_COUNT;
    if (!pay(m, g, op) || (hollow && !pass_safe_point(m, g, op)))
        return false;
    g->loops[op->target] = op->count;
    g->pc = hollow ? op->jump : g->pc + 1;
    return true;
}

static bool wait_a_while(M *m, G *g, const Op *op)
{
    const Nanos duration = draw_duration(m, g, op);
    const Nanos until = clock_now(m->sched->clock) + duration;
    sched_check_time(m, until, op->line);
    g->pc++;
    if (op->kind == OP_SYSCALL)
        return syscall_block(m, g, until, op->line);
    if (op->kind == OP_NET)
        netpoll_wait(m, g, until, op->line);
    else if (duration > 0)
        time_sleep(m, g, until, op->line);
    return op->kind == OP_SLEEP && duration == 0;
}

/* Another P's ring has one owner, so the director fills it, at a standstill. */
static bool go_on_p(M *m, G *g, const Op *op)
{
    m->placement = (Placement){.parent = g, .op = op};
    standstill_call(m->sched);
    standstill_await(m);
    g->pc++;
    return obey_commands(m, g, op);
}

/* Starts one goroutine at each step, so that a long `go f x1000000` can be preempted. Where steps
 * take no time, it starts a few, and touches the counters that all Ps share only once for them. */
static bool go(M *m, G *g, const Op *op)
{
    enum { FEW = 32 };
    if (op->place >= 0)
        return go_on_p(m, g, op);
    if (g->left == 0)
        g->left = op->count;
    const int64_t most = m->sched->settings.op_cost == 0 ? FEW : 1;
    const int64_t count = g->left < most ? g->left : most;
    if (count > 0) {
        newproc(m, g, op->target, (uint32_t)count, m->p,
                op->place == PLACE_GLOBAL ? QUEUE_GLOBAL : queue_for_woken(m->sched));
        wakep(m);
        g->left -= count;
    }
    if (g->left == 0)
        g->pc++;
    return true;
}

/* The run ends at the next standstill, and this G with it. */
static bool panic(M *m, const G *g, const Op *op, const char *what, const char *name)
{
    char message[256];
    (void)snprintf(message, sizeof message, "G%u (%s): %s '%s'", g->id,
                   m->sched->scenario->funcs[g->func].name, what, name);
    sched_fail(m, END_PANIC, op->line, message);
    return false;
}

static bool use_chan(M *m, G *g, const Op *op)
{
    const ChanResult result = op->kind == OP_SEND    ? chansend(m, g, op)
                              : op->kind == OP_CLOSE ? closechan(m, g, op)
                                                     : chanrecv(m, g, op);
    if (result == CHAN_PARKED)
        return false;
    if (result == CHAN_CLOSED && (op->kind == OP_SEND || op->kind == OP_CLOSE))
        return panic(m, g, op,
                     op->kind == OP_SEND ? "send on closed channel" : "close of closed channel",
                     m->sched->scenario->chans[op->target].name);
    g->pc = result == CHAN_CLOSED && op->kind == OP_RANGE ? op->jump : g->pc + 1;
    return true;
}

static bool lock(M *m, G *g, const Op *op)
{
    if (!mutex_lock(m, g, op))
        return false;
    g->pc++;
    return true;
}

static bool unlock(M *m, G *g, const Op *op)
{
    const UnlockResult result = mutex_unlock(m, g, op);
    if (result == UNLOCK_NOT_LOCKED)
        return panic(m, g, op, "unlock of unlocked mutex", m->sched->scenario->mutexes[op->target]);
    g->pc++;
    if (result == UNLOCK_HANDED_OVER)
        gosched(m, g, QUEUE_LOCAL, op->line);
    return result == UNLOCK_DONE;
}

static bool print(M *m, G *g, const Op *op)
{
    char line[MAX_TEXT];
    Text text = TEXT_IN(line);
    const char *rest = op->text;
    for (const char *n = strchr(rest, PRINT_N); n; n = strchr(rest, PRINT_N)) {
        text_add_bytes(&text, rest, (size_t)(n - rest));
        text_addf(&text, "%u", g->n);
        rest = n + 1;
    }
    text_add(&text, rest);
    emit(m, (Event){.kind = EV_PRINT, .g = g->id, .text = line, .line = op->line});
    g->pc++;
    return true;
}

/* The statements that would be function calls in Go. */
static bool call(M *m, G *g, const Op *op)
{
    switch (op->kind) {
    case OP_SYSCALL:
    case OP_NET:
    case OP_SLEEP:
        return wait_a_while(m, g, op);
    case OP_GO:
        return go(m, g, op);
    case OP_WAIT:
        g->pc++;
        return await_children(m, g, op->line);
    case OP_LOCK:
        return lock(m, g, op);
    case OP_UNLOCK:
        return unlock(m, g, op);
    case OP_PRINT:
        return print(m, g, op);
    default:
        return use_chan(m, g, op);
    }
}

static bool step(M *m, G *g, const Op *op)
{
    switch (op->kind) {
    case OP_CPU:
    case OP_SPIN:
        return compute(m, g, op);
    case OP_REPEAT:
        return begin_loop(m, g, op);
    case OP_COUNT:
        g->pc = --g->loops[op->target] > 0 ? op->jump : g->pc + 1;
        return true;
    case OP_AGAIN:
        if (op->jump == g->pc)
            return loop_for_ever(m, g, op);
        g->pc = op->jump;
        return true;
    case OP_YIELD:
        if (pay(m, g, op)) {
            g->pc++;
            gosched(m, g, QUEUE_GLOBAL, op->line);
        }
        return false;
    case OP_EXIT:
        goexit(m, g);
        return false;
    default:
        /* A G with news is coming back into a call that it has paid for. */
        return (g->news != NEWS_NONE || (pass_safe_point(m, g, op) && pay(m, g, op))) &&
               call(m, g, op);
    }
}

void execute(M *m, G *g)
{
    const Op *ops = m->sched->scenario->ops;
    while (step(m, g, &ops[g->pc]))
        continue;
}
