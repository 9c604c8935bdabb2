#include "engine/director/director.h"

#include "engine/director/orders.h"
#include "engine/sched/emit.h"
#include "engine/sched/goroutine.h"
#include "engine/sched/idle.h"
#include "engine/sched/netpoll.h"
#include "engine/sched/standstill.h"
#include "engine/sched/sysmon.h"

enum {
    FIRST_TICK = 6, /* Go has spent these on goroutines of its own by the time main runs */
    MOST_WAITING_CUES = 100000,
    LAST_WORDS = 4, /* rounds of cues that may answer each other while no time passes */
};
static const Nanos STUCK_CHECK_PERIOD = 10 * MILLISECOND;

void director_init(Director *director, Sched *sched, Nanos deadline, bool unattended)
{
    *director = (Director){.sched = sched,
                           .epoch = clock_now(sched->clock),
                           .deadline = deadline,
                           .unattended = unattended,
                           .event_cues = cue_index_build(sched->scenario, CUES_FOR_ENGINE),
                           .timetable = timetable_start_for_engine(sched->scenario),
                           .last_cue = -1};
    inbox_init(&director->inbox);
    for (size_t i = 0; i < sched->scenario->cue_count; i++)
        director->last_cue = nanos_max(director->last_cue, cue_last_due(&sched->scenario->cues[i]));
}

void director_destroy(Director *director)
{
    cue_index_free(&director->event_cues);
    timetable_free(&director->timetable);
    letters_free(&director->in_hand);
    inbox_destroy(&director->inbox);
}

void director_notice(Director *director, M *m, const Event *event)
{
    if (!event_fires_cues(event))
        return;
    const EventOrdinal ordinal = {
        .of_kind = ++director->seen[event->kind],
        .of_special = event->kind == EV_ROLL ? ++director->special_rolls[roll_special(event)] : 0};
    CueMatches matches = cue_index_find(&director->event_cues, CUE_WHEN, event, ordinal);
    for (const Cue *cue; !director->overwhelmed && (cue = cue_matches_next(&matches));) {
        char line[MAX_TEXT];
        Text text = TEXT_IN(line);
        cue_expand(&text, cue, event, NULL, event->t);
        if (inbox_post(&director->inbox, (Letter){.cue_line = cue->line}, line) > MOST_WAITING_CUES)
            director->overwhelmed = true;
        if (m != director->sched->director)
            standstill_call(director->sched);
    }
}

static void emit_name(M *m, NameKind kind, size_t index, const char *name)
{
    char cut[MAX_TEXT];
    text_copy(cut, sizeof cut, name);
    emit(m, (Event){.kind = EV_NAME, .how = (uint8_t)kind, .other = (int32_t)index, .text = cut});
}

static void introduce(M *m)
{
    const Scenario *scenario = m->sched->scenario;
    emit(m, (Event){.kind = EV_START,
                    .other = (int32_t)scenario->part,
                    .text = scenario->part_count > 0 ? scenario->parts[scenario->part] : ""});
    emit_name(m, NAME_SCENARIO, 0, scenario->name);
    emit_name(m, NAME_TITLE, 0, scenario->title);
    for (size_t i = 0; i < scenario->func_count; i++)
        emit_name(m, NAME_FUNC, i, scenario->funcs[i].name);
    for (size_t i = 0; i < scenario->chan_count; i++)
        emit_name(m, NAME_CHAN, i, scenario->chans[i].name);
    for (size_t i = 0; i < scenario->mutex_count; i++)
        emit_name(m, NAME_MUTEX, i, scenario->mutexes[i]);
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (!setting_info(id)->screen)
            emit(m, (Event){.kind = EV_SET,
                            .other = (int32_t)id,
                            .value = settings_get(&m->sched->settings, id)});
}

static void open_run(M *m)
{
    Sched *sched = m->sched;
    introduce(m);
    order_resize(m);
    P *first = sched->allp[0];
    first->schedtick = FIRST_TICK;
    if (!sched_start_thread(sched, &sched->sysmon, NO_ID,
                            &(ThreadSpec){.body = sysmon, .name = "sysmon"})) {
        sched_fail(
            m, END_LIMIT, 0,
            "the system refused a thread for sysmon; raise its limits (ulimit -u, ulimit -v)");
    } else if (sched->scenario->main != NO_ID) {
        newproc(m, NULL, (uint32_t)sched->scenario->main, 1, first, QUEUE_RUNNEXT);
        order_start_p(m, first);
    }
}

/* Returns whether the command may have left work for an idle P. */
static bool carry_out(Director *director, const Letter *letter)
{
    M *m = director->sched->director;
    Command command;
    Problem problem;
    const bool done = command_parse(letter->line, m->sched->scenario, &command, &problem) &&
                      order_carry_out(m, &command, &problem);
    if (done && director->ended && (command.kind == COMMAND_BURST || command.kind == COMMAND_HOG))
        director->ended = false;
    char said[MAX_TEXT];
    Text text = TEXT_IN(said);
    const char *answer = done ? letter->line : problem.message;
    text_add_printable(&text, answer, strlen(answer));
    emit(m, (Event){.kind = EV_COMMAND,
                    .text = said,
                    .extra = done ? ANSWER_DONE : ANSWER_REFUSED,
                    .how = (uint8_t)letter->origin,
                    .line = letter->cue_line,
                    .value = (int64_t)letter->turn});
    return done && command.kind != COMMAND_ROLL && command.kind != COMMAND_BLOCK &&
           command.kind != COMMAND_UNBLOCK;
}

/* A live director that is late catches up one due time at each standstill. */
static void post_due_cues(Director *director, Nanos now)
{
    const Nanos due = director->timetable.due;
    while (due <= now - director->epoch && director->timetable.due == due && !director->ended) {
        const Cue *cue = timetable_take(&director->timetable);
        inbox_post(&director->inbox, (Letter){.cue_line = cue->line}, cue->command);
    }
}

static bool place_for_goroutines(M *m)
{
    bool any = false;
    for (int32_t i = 0; i < m->sched->mcount; i++) {
        Placement *request = &m->sched->allm[i]->placement;
        if (request->op) {
            order_place(m, request->parent, request->op->target, request->op->count,
                        request->op->place);
            request->op = NULL;
            any = true;
        }
    }
    return any;
}

static void serve(Director *director)
{
    M *m = director->sched->director;
    bool new_work = place_for_goroutines(m);
    inbox_collect(&director->inbox, &director->in_hand);
    for (size_t i = 0; i < director->in_hand.count; i++)
        new_work |= carry_out(director, &director->in_hand.items[i]);
    if (new_work && !director->ended)
        wakep(m);
}

static const M *blocked_for_good(const Sched *sched)
{
    for (int32_t i = 0; i < sched->mcount; i++)
        if (sched->allm[i]->blocked && sched->allm[i]->blocked_until == NEVER)
            return sched->allm[i];
    return NULL;
}

/* Whether nothing will ever run again. While someone is at the keyboard, a blocked M may yet be let
 * go. */
static bool is_deadlocked(Director *director)
{
    const Sched *sched = director->sched;
    for (int32_t i = 0; i < sched->mcount; i++) {
        const M *m = sched->allm[i];
        const bool lost =
            m->stuck && m->blocked && m->blocked_until == NEVER && director->unattended;
        if (!m->parked && !lost)
            return false;
    }
    const bool sysmon_will_help = sched->npheld > 0 && sched->settings.handoff != HANDOFF_OFF;
    const bool waiter_will_run = sched->npidle > 0 && netpoll_next_due(sched) != NEVER;
    return !sysmon_will_help && !waiter_will_run && director->timetable.due == NEVER &&
           inbox_is_empty(&director->inbox);
}

static void end_run(Director *director, Ending ending, uint32_t line, const char *message)
{
    director->ended = true;
    director->faces_asked_for = 0;
    emit(director->sched->director,
         (Event){.kind = EV_END, .how = (uint8_t)ending, .line = line, .text = message});
}

static void judge_ending(Director *director)
{
    Sched *sched = director->sched;
    M *m = sched->director;
    if (director->overwhelmed)
        sched_fail(m, END_LIMIT, 0,
                   "cues set each other off, past the limit of 100,000 at once; "
                   "give the `when` a number, so that it fires only once");
    sched_check_time(m, m->now, 0);
    const bool cues_to_come =
        m->now - director->epoch < director->last_cue || director->timetable.due != NEVER;
    if (sched->failure.happened) {
        end_run(director, sched->failure.ending, sched->failure.line, sched->failure.message);
    } else if (sched->keepers == 0 && !cues_to_come && inbox_is_empty(&director->inbox)) {
        end_run(director, END_DONE, 0, "");
    } else if (m->now >= director->deadline) {
        m->now = director->deadline;
        director->deadline = NEVER;
        end_run(director, END_TIME, 0, "");
    } else if (sched->keepers > 0 && is_deadlocked(director)) {
        const M *blocked = blocked_for_good(sched);
        char message[96] = "";
        if (blocked && blocked->stuck)
            (void)snprintf(message, sizeof message, "M%d is blocked, and nothing will unblock it",
                           blocked->id);
        end_run(director, END_DEADLOCK, 0, message);
    }
}

/* `dice manual`: the clock stands still until the cup holds the faces that a thief wants. */
static void judge_dice(Director *director)
{
    Sched *sched = director->sched;
    DiceCup *cup = &sched->cup;
    if (cup->wanted <= cup->count || sched->settings.dice != DICE_MANUAL)
        cup->wanted = 0;
    const uint32_t missing = cup->wanted == 0 ? 0 : cup->wanted - cup->count;
    if (missing != 0 && missing != director->faces_asked_for)
        emit_about(sched->director, cup->thief->p, cup->thief,
                   (Event){.kind = EV_ASK_ROLL, .other = cup->victim, .value = missing});
    director->faces_asked_for = missing;
}

/* Returns whether the clock must stand still. */
static bool judge(Director *director)
{
    if (!director->ended)
        judge_ending(director);
    if (!director->ended)
        judge_dice(director);
    return director->ended || director->faces_asked_for > 0;
}

static Nanos next_business(Director *director, Nanos next_unblock)
{
    const Sched *sched = director->sched;
    const Nanos now = sched->director->now;
    Nanos next = nanos_min(next_unblock, director->deadline);
    next = nanos_min(next, nanos_after(director->epoch, director->timetable.due));
    if (sched->keepers == 0 && director->last_cue > now - director->epoch)
        next = nanos_min(next, nanos_after(director->epoch, director->last_cue));
    if (director->unattended && blocked_for_good(sched))
        next = nanos_min(next, now + STUCK_CHECK_PERIOD);
    if (!inbox_is_empty(&director->inbox)) /* cues that its own work has fired */
        next = nanos_min(next, now + nanos_max(sched->settings.op_cost, 1));
    return next;
}

/* One standstill's work. Returns when the next is due, or -1 if the clock must stand still. */
static Nanos preside(Director *director)
{
    M *m = director->sched->director;
    post_due_cues(director, m->now);
    serve(director);
    bool held = judge(director);
    /* Before the clock stops, `when end burst 10` and `when ask-roll roll 7` get their chance. */
    for (int32_t round = 0; round < LAST_WORDS && held; round++) {
        if (inbox_is_empty(&director->inbox) || (director->ended && director->unattended))
            break;
        serve(director);
        held = judge(director);
    }
    if (held && !director->ended && director->unattended)
        end_run(director, END_LIMIT, 0,
                "`dice manual` has no face left, and no one to ask; "
                "give more with --do 'at 0 roll 7 12 20', or set `dice on`");
    return held ? -1 : next_business(director, order_expire_blocks(m));
}

void director_run(void *argument)
{
    Director *director = argument;
    Sched *sched = director->sched;
    M *m = sched->director;
    m->thread->activity = "";
    standstill_begin(m);
    m->now = director->epoch;
    open_run(m);
    for (;;) {
        const Nanos next = preside(director);
        clock_hold(sched->clock, next < 0);
        if (next >= 0)
            standstill_end(m);
        thread_park(m->thread, next < 0 ? NEVER : next);
        standstill_begin(m);
    }
}
