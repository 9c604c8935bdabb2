/* Go does not see cores: it runs GOMAXPROCS threads, and the kernel does the rest. This is a model
 * of that kernel, on both clocks.
 *
 * A thread needs a core from when it wakes until it sleeps. Those that want one stand in one line,
 * and get a turn each. Under a quota, each turn is paid for from what is left of this period's, and
 * what it does not use is paid back. Once that is spent no one gets a turn until the next period:
 * the process is throttled. */
#include "engine/host/machine.h"

#include "engine/host/standstill.h"

static const Nanos LONGEST_TURN = 3 * MILLISECOND;
static const Nanos PERIOD = 100 * MILLISECOND;

static void refill_quota(M *m)
{
    Machine *machine = &host_of(m)->machine;
    machine->period++;
    machine->quota_left = m->sched->settings.quota / (SECOND / PERIOD);
    if (machine->throttled_until != 0)
        emit_about(m, NULL, NULL,
                   (Event){.kind = EV_THROTTLE, .how = THROTTLE_END, .value = NEVER});
    machine->throttled_until = 0;
}

static void give_turn(M *m, M *taker)
{
    Machine *machine = &host_of(m)->machine;
    Turn *turn = &host_m(taker)->turn;
    turn->length = LONGEST_TURN;
    turn->period = machine->period;
    if (m->sched->settings.quota != 0) {
        turn->length = nanos_min(turn->length, machine->period_end - m->now);
        turn->length = nanos_min(turn->length, machine->quota_left);
        machine->quota_left -= turn->length;
    }
    machine->cores_in_use++;
    machine->first_in_line = turn->next_in_line;
    if (taker != m)
        thread_wake(taker->thread);
}

/* Gives turns to the front of the line, as far as the cores and the quota go. With the lock held.
 */
static void share_out(M *m)
{
    Machine *machine = &host_of(m)->machine;
    const Settings *settings = &m->sched->settings;
    if (m->now >= machine->period_end) {
        machine->period_end += (m->now - machine->period_end) / PERIOD * PERIOD + PERIOD;
        refill_quota(m);
    }
    while (machine->first_in_line &&
           (settings->cores == 0 || machine->cores_in_use < settings->cores) &&
           (settings->quota == 0 || machine->quota_left > 0))
        give_turn(m, machine->first_in_line);
    if (machine->first_in_line && machine->cores_in_use == 0 && machine->throttled_until == 0) {
        emit_about(
            m, NULL, NULL,
            (Event){.kind = EV_THROTTLE, .how = THROTTLE_BEGIN, .value = machine->period_end});
        machine->throttled_until = machine->period_end;
    }
}

static Machine *lock_machine(M *m)
{
    Machine *machine = &host_of(m)->machine;
    lock_acquire(&machine->lock, m->thread);
    m->now = clock_now(m->sched->clock);
    return machine;
}

static void leave_core(Machine *machine, M *m)
{
    Turn *turn = &host_m(m)->turn;
    if (turn->period == machine->period)
        machine->quota_left += nanos_max(turn->ends - m->now, 0);
    machine->cores_in_use--;
    turn->ends = 0;
}

void machine_end_turn(M *m)
{
    Machine *machine = lock_machine(m);
    leave_core(machine, m);
    share_out(m);
    lock_release(&machine->lock);
}

static void join_line(Machine *machine, M *m)
{
    host_m(m)->turn = (Turn){0};
    *(machine->first_in_line ? &host_m(machine->last_in_line)->turn.next_in_line
                             : &machine->first_in_line) = m;
    machine->last_in_line = m;
}

/* With the lock held, which it lets go of while it sleeps. */
static void wait_in_line(Machine *machine, M *m)
{
    emit_about(m, NULL, m, (Event){.kind = EV_CORE, .how = CORE_AWAITED});
    while (host_m(m)->turn.length == 0) {
        const Nanos deadline = m->sched->settings.quota != 0 ? machine->period_end : NEVER;
        lock_release(&machine->lock);
        standstill_park(m, deadline, "no core");
        lock_machine(m);
        share_out(m);
    }
    emit_about(m, NULL, m, (Event){.kind = EV_CORE, .how = CORE_GIVEN});
}

void machine_next_turn(M *m)
{
    /* sysmon and the collector use next to no CPU, so they need no turn; but they too stand still.
     */
    if (m->id == NO_ID) {
        for (Nanos until; (until = host_of(m)->machine.throttled_until) > m->now;)
            standstill_park(m, until, "no core");
        return;
    }
    Machine *machine = lock_machine(m);
    Turn *turn = &host_m(m)->turn;
    if (turn->ends != 0)
        leave_core(machine, m);
    join_line(machine, m);
    share_out(m);
    if (turn->length == 0)
        wait_in_line(machine, m);
    turn->ends = m->now + turn->length;
    lock_release(&machine->lock);
}

void machine_apply(M *director, SettingId changed)
{
    const Sched *sched = director->sched;
    Machine *machine = &host_of(director)->machine;
    machine->limited = sched->settings.cores != 0 || sched->settings.quota != 0;
    if (machine->period_end == 0)
        machine->period_end = director->now + PERIOD;
    if (changed == SETTING_QUOTA)
        refill_quota(director);
    share_out(director);
    /* Those that wait may have to do so until another time now. */
    for (M *m = machine->first_in_line; m; m = host_m(m)->turn.next_in_line)
        thread_wake(m->thread);
    if (sched->sysmon)
        thread_wake(sched->sysmon->thread);
    if (sched->collector)
        thread_wake(sched->collector->thread);
}
