#include "engine/host/commands.h"

#include "engine/sched/gc.h"
#include "engine/sched/idle.h"
#include "engine/sched/syscall.h"

void director_start_p(M *director, P *p)
{
    sched_lock(director);
    if (p->status == PROC_IDLE)
        pidletake(director->sched, p);
    if (p->status == PROC_HELD)
        thread_wake(p->m->thread); /* it may be in the middle of a search */
    else if (director->sched->gcwaiting)
        pidleput(director, p, NULL, RELEASE_IDLE); /* it starts with the world */
    else
        startm(director, p, ACQUIRE_FOR_WORK);
    sched_unlock(director);
}

GId director_spawn(M *director, G *parent, uint32_t func, uint32_t count, int32_t place)
{
    const Sched *sched = director->sched;
    P *p = place >= 0 && place < sched->settings.procs ? sched->allp[place] : NULL;
    Host *host = host_of(director);
    const GId first =
        newproc(director, parent, &host->functions[func], count, p, p ? QUEUE_LOCAL : QUEUE_GLOBAL);
    if (!parent && first != NO_G)
        host->roots += count;
    if (p && count > 0)
        director_start_p(director, p);
    return first;
}

/* Puts the Ps of one status on the idle stack, the lowest on top. */
static void make_idle(M *director, ProcStatus status)
{
    Sched *sched = director->sched;
    sched_lock(director);
    for (int32_t i = sched->settings.procs - 1; i >= 0; i--)
        if (sched->allp[i]->status == status)
            pidleput(director, sched->allp[i], NULL, RELEASE_IDLE);
    sched_unlock(director);
}

static void remove_p(M *director, P *p)
{
    Sched *sched = director->sched;
    runqdrain(director, p);
    timers_move(&p->timers, &sched->allp[0]->timers, director->thread);
    if (syscall_retake(director, p, TAKEN_AT_ONCE))
        return;
    sched_lock(director);
    if (p->status == PROC_IDLE)
        pidletake(sched, p);
    if (p->status == PROC_HELD)
        thread_wake(p->m->thread); /* it gives the P up itself */
    else
        pidleput(director, p, NULL, RELEASE_REMOVED);
    sched_unlock(director);
}

void director_resize(M *director)
{
    Sched *sched = director->sched;
    for (int32_t i = 0; i < sched->settings.procs; i++)
        host_make_p(sched, i);
    make_idle(director, PROC_DEAD);
    make_idle(director, PROC_RETIRED);
    for (int32_t i = sched->settings.procs; i < MAX_PROCS && sched->allp[i]; i++)
        if (sched->allp[i]->status != PROC_DEAD)
            remove_p(director, sched->allp[i]);
}

static bool burst(M *director, const Command *command, Problem *problem)
{
    Sched *sched = director->sched;
    const bool hog = command->kind == COMMAND_HOG;
    const uint32_t count = hog ? 1 : command->count;
    const int32_t place = command->place == PLACE_DEFAULT ? 0 : command->place;
    if (place >= sched->settings.procs)
        return problem_set(problem, "there is no P%d; the last is P%d", place,
                           sched->settings.procs - 1);
    if (host_of(director)->failure.happened)
        return problem_set(problem, "this run cannot go on; try `restart`");
    make_idle(director, PROC_RETIRED);
    const GId first = director_spawn(director, NULL, (uint32_t)command->func, count, place);
    if (!host_of(director)->failure.happened)
        emit_about(director, place >= 0 ? sched->allp[place] : NULL, NULL,
                   (Event){.kind = EV_BURST,
                           .g = first,
                           .other = command->func,
                           .value = count,
                           .how = hog ? BURST_HOG : BURST_TASKS});
    return true;
}

/* The M acts on it itself, at the end of whatever wait it is in. */
static void set_blocked(M *director, M *m, bool blocked, Nanos until)
{
    emit_about(director, NULL, m, (Event){.kind = blocked ? EV_BLOCK : EV_UNBLOCK, .value = until});
    if (m->parked && m_is_spare(m))
        mtake(director->sched, m);
    m->blocked = blocked;
    if (m->parked && m_is_spare(m))
        mput(director->sched, m);
    host_m(m)->blocked_until = until;
    thread_wake(m->thread);
}

static bool block_or_unblock(M *director, const Command *command, Problem *problem)
{
    const Sched *sched = director->sched;
    const uint32_t id = command->target.id;
    if (sched->mcount == 0)
        return problem_set(problem, "there is no M%u: no thread has been needed yet", id);
    if (id >= (uint32_t)sched->mcount)
        return problem_set(problem, "there is no M%u yet; the last thread is M%d", id,
                           sched->mcount - 1);
    M *m = sched->allm[id];
    if (command->kind == COMMAND_BLOCK)
        set_blocked(director, m, true, nanos_after(director->now, command->time));
    else if (m->blocked)
        set_blocked(director, m, false, 0);
    else
        return problem_set(problem, "M%u is not blocked", id);
    return true;
}

Nanos director_expire_blocks(M *director)
{
    const Sched *sched = director->sched;
    Nanos next = NEVER;
    for (int32_t i = 0; i < sched->mcount; i++) {
        M *m = sched->allm[i];
        if (m->blocked && host_m(m)->blocked_until <= director->now)
            set_blocked(director, m, false, 0);
        if (m->blocked)
            next = nanos_min(next, host_m(m)->blocked_until);
    }
    return next;
}

static bool change_setting(M *director, const Command *command, Problem *problem)
{
    Sched *sched = director->sched;
    const SettingInfo *info = setting_info(command->setting);
    if (info->fixed)
        return problem_set(problem, "%s cannot change during a run; give it with --set",
                           info->name);
    Settings changed = sched->settings;
    settings_put(&changed, command->setting, command->value);
    if (!settings_check(&changed, problem))
        return false;
    sched->settings = changed;
    emit(director, (Event){.kind = EV_SET,
                           .how = SET_CHANGE,
                           .other = (int32_t)command->setting,
                           .value = command->value});
    if (command->setting == SETTING_PROCS || command->setting == SETTING_IDLE)
        director_resize(director);
    if (command->setting == SETTING_CORES || command->setting == SETTING_QUOTA)
        machine_apply(director, command->setting);
    /* An M may be in a wait that only the old setting called for. */
    for (int32_t i = 0; i < sched->mcount; i++)
        if (!sched->allm[i]->parked)
            thread_wake(sched->allm[i]->thread);
    return true;
}

static bool change_sheet(M *director, const Command *command, Problem *problem)
{
    const Sched *sched = director->sched;
    if (command->place >= sched->settings.procs)
        return problem_set(problem, "there is no P%d; the last is P%d", command->place,
                           sched->settings.procs - 1);
    game_sheet(director, sched->allp[command->place], &command->sheet);
    return true;
}

static bool collect(M *director, const Command *command, Problem *problem)
{
    if (host_of(director)->roots == 0 || host_of(director)->failure.happened)
        return problem_set(problem, "no program is running, so there is nothing to collect");
    if (host_start_collector(director))
        gcStart(director, NULL, command->time, 0);
    return true;
}

bool director_carry_out(M *director, const Command *command, Problem *problem)
{
    const CommandKind kind = command->kind;
    if (kind == COMMAND_BURST || kind == COMMAND_HOG)
        return burst(director, command, problem);
    if (kind == COMMAND_BLOCK || kind == COMMAND_UNBLOCK)
        return block_or_unblock(director, command, problem);
    if (kind == COMMAND_GC)
        return collect(director, command, problem);
    if (kind == COMMAND_SET)
        return change_setting(director, command, problem);
    if (kind == COMMAND_SHEET)
        return change_sheet(director, command, problem);
    if (kind == COMMAND_ROLL)
        return game_roll(director, command->faces, command->count, problem);
    if (kind == COMMAND_ROB)
        return game_rob(director, command->place, problem);
    if (kind == COMMAND_REROLL)
        return game_reroll(director, command->value != 0, problem);
    return problem_set(problem, "`%s` is not for the engine", command_info(kind)->name);
}
