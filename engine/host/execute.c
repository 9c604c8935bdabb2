/* Running a goroutine: the interpreter of a scenario's statements.
 *
 * Each statement's function returns whether g runs on. If not, g has left, and its pc must already
 * point at the statement with which it will resume. */
#include <stdio.h>

#include "engine/base/fatal.h"
#include "engine/host/standstill.h"
#include "engine/sched/gc.h"
#include "engine/sched/idle.h"
#include "engine/sched/locked.h"
#include "engine/sched/netpoll.h"
#include "engine/sched/select.h"
#include "engine/sched/syscall.h"

/* A random duration or choice depends on the seed, the function, {n} and the number of the draw,
 * not on when it is drawn. So two settings get the same tasks. */
static uint64_t drawn_number(const M *m, const G *g, uint32_t draw)
{
    return random_mix(random_mix(random_mix((uint64_t)m->sched->settings.seed, g->func), g->n),
                      draw);
}

static Nanos duration_of(const M *m, const G *g, const Op *op, uint32_t draw)
{
    if (op->shortest == op->longest)
        return op->shortest;
    const Nanos step = nanos_max(op->step, 1);
    const uint64_t choices = (uint64_t)((op->longest - op->shortest) / step + 1);
    return op->shortest + step * (Nanos)(drawn_number(m, g, draw) % choices);
}

static Nanos draw_duration(const M *m, G *g, const Op *op)
{
    return duration_of(m, g, op, ++g->draws);
}

/* Blocks m in the kernel with g until then, and for as long as a `block` command holds it. */
static bool syscall_block(M *m, G *g, Nanos until, uint32_t line)
{
    P *old = entersyscall(m, g, m->blocked ? host_m(m)->blocked_until : until, line);
    while (m->blocked || m->now < until) {
        host_m(m)->stuck = m->blocked;
        host_park(m, m->blocked ? NEVER : until, m->blocked ? "blocked" : "syscall");
    }
    host_m(m)->stuck = false;
    return exitsyscall(m, g, old);
}

/* Unlike Go: a command may have blocked m, or taken its P away, while it waited. */
static bool check_commands(M *m, G *g, const Op *op)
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
    host_step(m);
    return check_commands(m, g, op);
}

/* Begins a statement that would be a function call in Go, where a G can be preempted. That comes
 * after the statement's time, since a G that only starts another and exits has no other time in
 * which sysmon could find it. A G that was preempted here, or woken from a channel or a mutex, is
 * coming back into a call that it has already begun. */
static ALWAYS_INLINE bool begin_call(M *m, G *g, const Op *op)
{
    if (g->woken != NOT_WOKEN) {
        g->woken = g->woken == PREEMPTED_IN_CALL ? NOT_WOKEN : g->woken;
        return true;
    }
    if (!pay(m, g, op))
        return false;
    if (!atomic_load_explicit(&m->preempt, memory_order_relaxed))
        return true;
    g->woken = PREEMPTED_IN_CALL;
    gopreempt(m, g, BY_SAFE_POINT, op->line);
    return false;
}

static void emit_work(M *m, const G *g, const Op *op, Nanos whole)
{
    const double done = whole > 0 ? 1 - (double)g->left / (double)whole : 0;
    emit(m, (Event){.kind = EV_WORK,
                    .g = g->id,
                    .how = op->kind == OP_CPU ? WORK_CPU : WORK_SPIN,
                    .value = g->left,
                    .extra = (uint32_t)(WORK_WHOLE * done),
                    .line = op->line});
}

/* Works until g->left, which began as `whole`, is 0. `cpu` is full of safe points. A tight loop has
 * none, so only a signal can stop it. */
static bool work(M *m, G *g, const Op *op, Nanos whole)
{
    emit_work(m, g, op, whole);
    for (;;) {
        g->left = host_work(m, g->left, m->sched->settings.work == WORK_BURN, "running");
        const bool signalled =
            m->thread->interrupted && atomic_exchange(&m->thread->interrupted, false);
        const bool stop = m->preempt && (signalled || op->kind == OP_CPU);
        const bool was_blocked = m->blocked;
        const bool finished = g->left == 0;
        if (finished && op->kind != OP_AGAIN)
            g->pc++;
        /* A G that has nothing left to do but exit is not worth stopping. */
        if (stop && host_of(m)->scenario->ops[g->pc].kind != OP_EXIT) {
            gopreempt(m, g, signalled ? BY_SIGURG : BY_SAFE_POINT, op->line);
            return false;
        }
        if (!check_commands(m, g, op))
            return false;
        if (finished)
            return true;
        if (was_blocked)
            emit_work(m, g, op, whole);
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
static bool loop_forever(M *m, G *g, const Op *op)
{
    g->left = 3600 * SECOND;
    return work(m, g, op, g->left);
}

/* A loop that runs no statement is itself a safe point. Otherwise an endless loop around it could
 * never be preempted. */
static bool begin_loop(M *m, G *g, const Op *op)
{
    const bool empty = op->count == 0 || op[1].kind == OP_COUNT;
    if (!pay(m, g, op) || (empty && !pass_safe_point(m, g, op)))
        return false;
    g->loops[op->target] = op->count;
    g->pc = empty ? op->jump : g->pc + 1;
    return true;
}

/* For a statement that waits a while: moves g past it, and returns when the wait ends. */
static Nanos begin_wait(M *m, G *g, const Op *op)
{
    const Nanos until = clock_now(m->sched->clock) + draw_duration(m, g, op);
    host_check_time(m, until, op->line);
    g->pc++;
    return until;
}

static bool wait_for_network(M *m, G *g, const Op *op)
{
    netpoll_wait(m, g, begin_wait(m, g, op), op->line);
    return false;
}

/* As in Go, a sleep of no time does not even give way. */
static bool sleep_a_while(M *m, G *g, const Op *op)
{
    const Nanos until = begin_wait(m, g, op);
    if (duration_of(m, g, op, g->draws) == 0)
        return true;
    time_sleep(m, g, until, op->line);
    return false;
}

/* Another P's ring has one owner, so the director fills it, at a standstill. */
static bool go_on_p(M *m, G *g, const Op *op)
{
    host_m(m)->go_parent = g;
    host_m(m)->go_op = op;
    host_call(m->sched);
    host_await(m);
    g->pc++;
    return check_commands(m, g, op);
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
        newproc(m, g, &host_of(m)->functions[op->target], (uint32_t)count, m->p,
                op->place == PLACE_GLOBAL ? QUEUE_GLOBAL : queue_for_woken(m->sched));
        wakep(m);
        g->left -= count;
    }
    if (g->left == 0)
        g->pc++;
    return true;
}

typedef enum { PANIC, FATAL_ERROR } Crash;

/* The run ends at the next standstill, and this G with it. */
static bool crash(M *m, const G *g, const Op *op, Crash how, const char *what, const char *name)
{
    Failure failure = {.ending = END_PANIC, .fatal = how == FATAL_ERROR, .line = op->line};
    (void)snprintf(failure.message, sizeof failure.message, "G%u (%s): %s '%s'", g->id,
                   host_of(m)->scenario->funcs[g->func].name, what, name);
    host_fail(m, &failure);
    host_await(m);
    return false;
}

static Chan *chan_of(const M *m, const Op *op)
{
    return &host_of(m)->chans[op->target];
}

/* After a send or a close, for which a closed channel is an error. */
static bool finish_chan_write(M *m, G *g, const Op *op, ChanResult result, const char *error)
{
    if (result == CHAN_CLOSED)
        return crash(m, g, op, PANIC, error, host_of(m)->scenario->chans[op->target].name);
    if (result == CHAN_DONE)
        g->pc++;
    return result == CHAN_DONE;
}

/* `if_closed` is the statement to go on with if the channel is closed and empty. */
static bool receive(M *m, G *g, const Op *op, uint32_t if_closed)
{
    const ChanResult result = chanrecv(m, g, chan_of(m, op), op->line);
    if (result != CHAN_PARKED)
        g->pc = result == CHAN_CLOSED ? if_closed : g->pc + 1;
    return result != CHAN_PARKED;
}

static const Op *next_case(const M *m, const Op *op)
{
    return &host_of(m)->scenario->ops[op->jump];
}

static Case case_of(M *m, G *g, const Op *op)
{
    if (op->kind == OP_DEFAULT)
        return (Case){.kind = CASE_DEFAULT};
    if (op->kind != OP_CASE_AFTER)
        return (Case){.kind = op->kind == OP_CASE_SEND ? CASE_SEND : CASE_RECV,
                      .chan = chan_of(m, op)};
    m->now = clock_now(m->sched->clock);
    const Nanos until = m->now + draw_duration(m, g, op);
    host_check_time(m, until, op->line);
    return (Case){.kind = CASE_AFTER, .until = until};
}

static NEVER_INLINE Selected begin_select(M *m, G *g, const Op *op)
{
    Select select;
    select.count = 0;
    select.line = op->line;
    for (op = next_case(m, op); op->kind != OP_END_SELECT; op = next_case(m, op))
        select.cases[select.count++] = case_of(m, g, op);
    Random random = random_stream(drawn_number(m, g, ++g->draws), 0);
    return selectgo(m, g, &select, &random);
}

static bool choose(M *m, G *g, const Op *op)
{
    const Selected selected = g->woken == NOT_WOKEN ? begin_select(m, g, op) : select_resume(m, g);
    if (selected.result == CHAN_PARKED)
        return false;
    for (uint32_t i = 0; i <= selected.choice; i++) {
        g->pc = op->jump;
        op = next_case(m, op);
    }
    return finish_chan_write(m, g, op, op->kind == OP_CASE_SEND ? selected.result : CHAN_DONE,
                             "send on closed channel");
}

/* A case's statements end where the next case begins. */
static bool leave_select(const M *m, G *g, const Op *op)
{
    for (; op->kind != OP_END_SELECT; op = next_case(m, op))
        g->pc = op->jump;
    g->pc++;
    return true;
}

static bool lock(M *m, G *g, const Op *op)
{
    if (!mutex_lock(m, g, &host_of(m)->mutexes[op->target], op->line))
        return false;
    g->pc++;
    return true;
}

static bool unlock(M *m, G *g, const Op *op)
{
    const UnlockResult result = mutex_unlock(m, g, &host_of(m)->mutexes[op->target], op->line);
    if (result == UNLOCK_NOT_LOCKED)
        return crash(m, g, op, FATAL_ERROR, "unlock of unlocked mutex",
                     host_of(m)->scenario->mutexes[op->target]);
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

static bool yield(M *m, G *g, const Op *op)
{
    g->pc++;
    gosched(m, g, QUEUE_GLOBAL, op->line);
    return false;
}

static bool wait_for_children(M *m, G *g, const Op *op)
{
    g->pc++;
    return await_children(m, g, op->line);
}

static bool collect(M *m, G *g, const Op *op)
{
    const Nanos marking = draw_duration(m, g, op);
    g->pc++;
    gcStart(m, g, marking, op->line);
    return false;
}

static bool lock_or_unlock_thread(M *m, G *g, const Op *op)
{
    (op->kind == OP_LOCK_THREAD ? LockOSThread : UnlockOSThread)(m, g, op->line);
    g->pc++;
    return true;
}

static bool finish(M *m, G *g)
{
    const bool is_root = g->parent == NULL;
    atomic_store_explicit(&host_m(m)->finished, host_m(m)->finished + 1, memory_order_relaxed);
    goexit(m, g);
    if (is_root && --host_of(m)->roots == 0)
        host_call(m->sched); /* main has returned: nothing more may run */
    return false;
}

static bool step(M *m, G *g, const Op *op)
{
    switch (op->kind) {
    case OP_CPU:
    case OP_SPIN:
        return compute(m, g, op);
    case OP_SYSCALL:
        return begin_call(m, g, op) && syscall_block(m, g, begin_wait(m, g, op), op->line);
    case OP_NET:
        return begin_call(m, g, op) && wait_for_network(m, g, op);
    case OP_SLEEP:
        return begin_call(m, g, op) && sleep_a_while(m, g, op);
    case OP_YIELD:
        return pay(m, g, op) && yield(m, g, op);
    case OP_GO:
        return begin_call(m, g, op) && go(m, g, op);
    case OP_WAIT:
        return begin_call(m, g, op) && wait_for_children(m, g, op);
    case OP_SEND:
        return begin_call(m, g, op) &&
               finish_chan_write(m, g, op, chansend(m, g, chan_of(m, op), op->line),
                                 "send on closed channel");
    case OP_CLOSE:
        return begin_call(m, g, op) &&
               finish_chan_write(m, g, op, closechan(m, g, chan_of(m, op), op->line),
                                 "close of closed channel");
    case OP_RECV:
        return begin_call(m, g, op) && receive(m, g, op, g->pc + 1);
    case OP_RANGE:
        return begin_call(m, g, op) && receive(m, g, op, op->jump);
    case OP_LOCK:
        return begin_call(m, g, op) && lock(m, g, op);
    case OP_UNLOCK:
        return begin_call(m, g, op) && unlock(m, g, op);
    case OP_PRINT:
        return begin_call(m, g, op) && print(m, g, op);
    case OP_REPEAT:
        return begin_loop(m, g, op);
    case OP_COUNT:
        g->pc = --g->loops[op->target] > 0 ? op->jump : g->pc + 1;
        return true;
    case OP_AGAIN:
        if (op->jump == g->pc)
            return loop_forever(m, g, op);
        g->pc = op->jump;
        return true;
    case OP_SELECT:
        return begin_call(m, g, op) && choose(m, g, op);
    case OP_CASE_SEND:
    case OP_CASE_RECV:
    case OP_CASE_AFTER:
    case OP_DEFAULT:
    case OP_END_SELECT:
        return leave_select(m, g, op);
    case OP_GC:
        return begin_call(m, g, op) && collect(m, g, op);
    case OP_LOCK_THREAD:
    case OP_UNLOCK_THREAD:
        return begin_call(m, g, op) && lock_or_unlock_thread(m, g, op);
    case OP_RETURN:
    case OP_EXIT:
        return finish(m, g);
    }
    fatal("bug: there is no statement %u", op->kind);
}

void host_execute(M *m, G *g)
{
    const Op *ops = host_of(m)->scenario->ops;
    /* A locked G comes straight from its thread's wait, with no search in between. */
    if (g->lockedm != NO_ID && !check_commands(m, g, &ops[g->pc]))
        return;
    while (step(m, g, &ops[g->pc]))
        continue;
}
