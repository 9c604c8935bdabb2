#include "engine/host/director.h"

#include <stdio.h>

#include "engine/host/commands.h"
#include "engine/host/standstill.h"
#include "engine/sched/idle.h"
#include "engine/sched/netpoll.h"

enum {
    FIRST_TICK = 6, /* Go has spent these on goroutines of its own by the time main runs */
    MOST_WAITING_CUES = 100000,
    MOST_ROUNDS_WITHOUT_TIME = 4, /* of cues that fire each other while the clock stands still */
};
static const Nanos STUCK_CHECK_PERIOD = 10 * MILLISECOND;

void director_init(Director *director, Host *host, Nanos deadline, bool unattended)
{
    *director = (Director){.host = host,
                           .epoch = clock_now(host->sched.clock),
                           .deadline = deadline,
                           .unattended = unattended,
                           .event_cues = cue_index_build(host->scenario, CUES_FOR_ENGINE),
                           .timetable = timetable_start_for_engine(host->scenario),
                           .last_cue = -1};
    command_queue_init(&director->commands);
    for (size_t i = 0; i < host->scenario->cue_count; i++)
        director->last_cue = nanos_max(director->last_cue, cue_last_due(&host->scenario->cues[i]));
}

void director_destroy(Director *director)
{
    cue_index_free(&director->event_cues);
    timetable_free(&director->timetable);
    command_list_free(&director->taken);
    command_queue_destroy(&director->commands);
}

void director_fire_cues(Director *director, const Thread *emitter, const Event *event)
{
    if (!event_fires_cues(event))
        return;
    const EventOrdinal ordinal = {
        .of_kind = ++director->seen[event->kind],
        .of_special = event->kind == EV_ROLL ? ++director->special_rolls[roll_special(event)] : 0};
    CueMatches matches = cue_index_find(&director->event_cues, CUE_WHEN, event, ordinal);
    for (const Cue *cue; !director->too_many_cues && (cue = cue_matches_next(&matches));) {
        char line[MAX_TEXT];
        Text text = TEXT_IN(line);
        cue_expand(&text, cue, event, NULL, event->t);
        if (command_queue_add(&director->commands, (QueuedCommand){.cue_line = cue->line}, line) >
            MOST_WAITING_CUES)
            director->too_many_cues = true;
        if (emitter != director->host->director->thread)
            host_call(&director->host->sched);
    }
}

static void emit_name(M *m, NameKind kind, size_t index, const char *name)
{
    char cut[MAX_TEXT];
    text_copy(cut, sizeof cut, name);
    emit(m, (Event){.kind = EV_NAME, .how = (uint8_t)kind, .other = (int32_t)index, .text = cut});
}

static void emit_opening(M *m)
{
    const Scenario *scenario = host_of(m)->scenario;
    emit(m, (Event){.kind = EV_START,
                    .other = (int32_t)scenario->part,
                    .text = scenario->part_count > 0 ? scenario->parts[scenario->part] : ""});
    emit_name(m, NAME_SCENARIO, 0, scenario->name);
    emit_name(m, NAME_TITLE, 0, scenario->title);
    for (size_t i = 0; i < scenario->func_count; i++)
        emit_name(m, NAME_FUNC, i, scenario->funcs[i].name);
    for (size_t i = 0; i < scenario->chan_count; i++) {
        emit_name(m, NAME_CHAN, i, scenario->chans[i].name);
        emit(m, (Event){.kind = EV_CHAN,
                        .how = CHAN_OP_MAKE,
                        .other = (int32_t)i,
                        .extra = scenario->chans[i].capacity});
    }
    for (size_t i = 0; i < scenario->mutex_count; i++) {
        emit_name(m, NAME_MUTEX, i, scenario->mutexes[i]);
        emit(m, (Event){.kind = EV_MUTEX, .how = MUTEX_OP_MAKE, .other = (int32_t)i});
    }
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (!setting_info(id)->screen)
            emit(m, (Event){.kind = EV_SET,
                            .other = (int32_t)id,
                            .value = settings_get(&m->sched->settings, id)});
}

static bool has_gc_statement(const Scenario *scenario)
{
    for (size_t i = 0; i < scenario->op_count; i++)
        if (scenario->ops[i].kind == OP_GC)
            return true;
    return false;
}

static void open_run(M *m)
{
    Sched *sched = m->sched;
    emit_opening(m);
    machine_apply(m, SETTING_QUOTA);
    director_resize(m);
    P *first = sched->allp[0];
    first->schedtick = FIRST_TICK;
    const int32_t main_func = host_of(m)->scenario->main;
    if (host_start_sysmon(m) &&
        (!has_gc_statement(host_of(m)->scenario) || host_start_collector(m)) &&
        main_func != NO_ID) {
        newproc(m, NULL, &host_of(m)->functions[main_func], 1, first, QUEUE_RUNNEXT);
        host_of(m)->roots++;
        director_start_p(m, first);
    }
}

/* Returns whether the command may have left work for an idle P. */
static bool carry_out(Director *director, const QueuedCommand *queued)
{
    M *m = director->host->director;
    Command command;
    Problem problem;
    const bool done = command_parse(queued->line, host_of(m)->scenario, &command, &problem) &&
                      director_carry_out(m, &command, &problem);
    if (done && director->ended && (command.kind == COMMAND_BURST || command.kind == COMMAND_HOG))
        director->ended = false;
    char said[MAX_TEXT];
    Text text = TEXT_IN(said);
    const char *answer = done ? queued->line : problem.message;
    text_add_printable(&text, answer, strlen(answer));
    emit(m, (Event){.kind = EV_COMMAND,
                    .text = said,
                    .extra = done ? ANSWER_DONE : ANSWER_REFUSED,
                    .how = (uint8_t)queued->origin,
                    .line = queued->cue_line,
                    .value = (int64_t)queued->turn});
    return done && (command.kind == COMMAND_BURST || command.kind == COMMAND_HOG ||
                    command.kind == COMMAND_SET);
}

/* A live director that is late catches up one due time at each standstill. */
static void post_due_cues(Director *director, Nanos now)
{
    const Nanos due = director->timetable.due;
    while (due <= now - director->epoch && director->timetable.due == due && !director->ended) {
        const Cue *cue = timetable_take(&director->timetable);
        command_queue_add(&director->commands, (QueuedCommand){.cue_line = cue->line},
                          cue->command);
    }
}

/* Does each `go ... on Pn` that an M has asked for. Returns whether there was any. */
static bool serve_go_requests(M *director)
{
    bool any = false;
    for (int32_t i = 0; i < director->sched->mcount; i++) {
        HostM *asker = host_m(director->sched->allm[i]);
        const Op *op = asker->go_op;
        if (op)
            director_spawn(director, asker->go_parent, op->target, op->count, op->place);
        asker->go_op = NULL;
        any |= op != NULL;
    }
    return any;
}

static void serve_requests(Director *director)
{
    M *m = director->host->director;
    bool new_work = serve_go_requests(m);
    command_queue_take_all(&director->commands, &director->taken);
    for (size_t i = 0; i < director->taken.count; i++)
        new_work |= carry_out(director, &director->taken.items[i]);
    if (new_work && !director->ended)
        wakep(m);
}

static M *blocked_forever(const Sched *sched)
{
    for (int32_t i = 0; i < sched->mcount; i++)
        if (sched->allm[i]->blocked && host_m(sched->allm[i])->blocked_until == NEVER)
            return sched->allm[i];
    return NULL;
}

/* Whether nothing will ever run again. While someone is at the keyboard, a blocked M may yet be
 * unblocked. */
static bool is_deadlocked(Director *director)
{
    const Sched *sched = &director->host->sched;
    for (int32_t i = 0; i < sched->mcount; i++) {
        M *m = sched->allm[i];
        const bool stuck_forever = host_m(m)->stuck && m->blocked &&
                                   host_m(m)->blocked_until == NEVER && director->unattended;
        if (!m->parked && !stuck_forever)
            return false;
    }
    const bool sysmon_will_help = sched->npheld > 0 && sched->settings.handoff != HANDOFF_OFF;
    const bool waiter_will_run = sched->npidle > 0 && netpoll_next_due(sched) != NEVER;
    const bool collects = sched->gc.wanted || sched->gc.under_way;
    return !sysmon_will_help && !collects && !waiter_will_run && director->timetable.due == NEVER &&
           command_queue_is_empty(&director->commands);
}

static void end_run(Director *director, Ending ending, uint32_t line, const char *message)
{
    director->ended = true;
    emit(director->host->director, (Event){.kind = EV_END,
                                           .how = (uint8_t)ending,
                                           .extra = director->host->failure.fatal,
                                           .line = line,
                                           .text = message});
}

static void check_for_end(Director *director)
{
    const Host *host = director->host;
    M *m = host->director;
    if (director->too_many_cues)
        host_hit_limit(m, 0,
                       "cues set each other off, past the limit of 100,000 at once; "
                       "give the `when` a number, so that it fires only once");
    host_check_time(m, m->now, 0);
    const bool cues_to_come =
        m->now - director->epoch < director->last_cue || director->timetable.due != NEVER;
    if (host->failure.happened) {
        end_run(director, host->failure.ending, host->failure.line, host->failure.message);
    } else if (director->host->roots == 0 && !cues_to_come &&
               command_queue_is_empty(&director->commands)) {
        end_run(director, END_DONE, 0, "");
    } else if (m->now >= director->deadline) {
        m->now = director->deadline;
        director->deadline = NEVER;
        end_run(director, END_TIME, 0, "");
    } else if (director->host->roots > 0 && is_deadlocked(director)) {
        M *blocked = blocked_forever(m->sched);
        char message[96] = "";
        if (blocked && host_m(blocked)->stuck)
            (void)snprintf(message, sizeof message, "M%d is blocked, and nothing will unblock it",
                           blocked->id);
        end_run(director, END_DEADLOCK, 0, message);
    }
}

/* Returns whether the clock must stand still: at the end, or until a thief has its answer. */
static bool must_hold_clock(Director *director)
{
    if (!director->ended)
        check_for_end(director);
    return director->ended || game_serve(director->host->director);
}

/* No one is at the keyboard. A scored run plays itself, and any run can do without a reroll.
 * Returns whether the clock must still be held. */
static bool answer_for_no_one(Director *director)
{
    M *m = director->host->director;
    Request *request = game_serve(m);
    if (m->sched->settings.score || request->kind == EV_ASK_REROLL)
        game_answer_carelessly(m, request);
    else if (request->kind == EV_ASK_ROLL)
        end_run(director, END_LIMIT, 0,
                "`dice manual` has no face left, and no one to ask; "
                "give more with --do 'at 0 roll 7 12 20', or set `dice on`");
    else
        end_run(director, END_LIMIT, 0,
                "`victim manual` has no one to ask; answer with --do 'when ask-victim rob', "
                "or set `victim richest`");
    return must_hold_clock(director);
}

static Nanos next_standstill(Director *director, Nanos next_unblock)
{
    const Sched *sched = &director->host->sched;
    const Nanos now = director->host->director->now;
    Nanos next = nanos_min(next_unblock, director->deadline);
    next = nanos_min(next, nanos_after(director->epoch, director->timetable.due));
    if (director->host->roots == 0 && director->last_cue > now - director->epoch)
        next = nanos_min(next, nanos_after(director->epoch, director->last_cue));
    if (director->unattended && blocked_forever(sched))
        next = nanos_min(next, now + STUCK_CHECK_PERIOD);
    if (!command_queue_is_empty(&director->commands)) /* cues that its own work has fired */
        next = nanos_min(next, now + nanos_max(sched->settings.op_cost, 1));
    return next;
}

/* One standstill's work. Returns when the next is due, or -1 if the clock must stand still. */
static Nanos run_standstill(Director *director)
{
    M *m = director->host->director;
    post_due_cues(director, m->now);
    serve_requests(director);
    bool held = must_hold_clock(director);
    /* Before the clock stops, `when end burst 10` and `when ask-roll roll 7` get their chance. */
    for (int32_t round = 0; round < MOST_ROUNDS_WITHOUT_TIME && held; round++) {
        if (command_queue_is_empty(&director->commands) ||
            (director->ended && director->unattended))
            break;
        serve_requests(director);
        held = must_hold_clock(director);
    }
    if (held && !director->ended && director->unattended)
        held = answer_for_no_one(director);
    return held ? -1 : next_standstill(director, director_expire_blocks(m));
}

void director_run(void *argument)
{
    Director *director = argument;
    Sched *sched = &director->host->sched;
    M *m = director->host->director;
    m->thread->activity = "";
    standstill_begin(m);
    m->now = director->epoch;
    open_run(m);
    for (;;) {
        const Nanos next = run_standstill(director);
        clock_hold(sched->clock, next < 0);
        if (next >= 0)
            standstill_end(m);
        thread_park(m->thread, next < 0 ? NEVER : next);
        standstill_begin(m);
    }
}
