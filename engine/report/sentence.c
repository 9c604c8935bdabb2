/* A sentence says what happened and then why, in 68 columns where ids and times are of the usual
 * size. It reads only its note, because the model may have moved on since. */
#include "engine/report/sentence.h"

#include "engine/report/sentence_internal.h"

enum { GS_NAMED = 4 };

static void add_gs(Text *out, const Note *note)
{
    if (note->event.count <= GS_NAMED) {
        sentence_gs(out, note->gs, note->event.count, GS_NAMED);
    } else {
        text_addf(out, "%s goroutines", count_label(note->event.count).text);
    }
}

static void tell_start(Text *out, const Note *note, const Model *model)
{
    (void)model;
    if (note->text[0] == '\0') {
        text_add(out, "The run begins.");
    } else {
        text_addf(out, "Part '%s' begins.", note->text);
    }
}

static void tell_name(Text *out, const Note *note, const Model *model)
{
    static const char *const openings[] = {"The scenario is", "Its title is", "It has a function",
                                           "It has a channel", "It has a mutex"};
    (void)model;
    text_addf(out, "%s '%s'.", openings[note->event.how], note->text);
}

static void tell_set(Text *out, const Note *note, const Model *model)
{
    const SettingId id = (SettingId)note->event.other;
    (void)model;
    text_addf(out, "The setting %s is %s%s.", setting_info(id)->name,
              note->event.how == SET_CHANGE ? "now " : "",
              setting_label(id, note->event.value).text);
}

static void tell_end(Text *out, const Note *note, const Model *model)
{
    static const char *const endings[] = {
        [END_DONE] = "The run is done",
        [END_TIME] = "The run's time is up",
        [END_DEADLOCK] = "Deadlock: every goroutine waits, and none can wake another",
        [END_QUIT] = "The run was stopped",
        [END_LIMIT] = "The run hit a limit",
        [END_PANIC] = "A goroutine panicked",
    };
    const bool has_cause = note->event.how >= END_LIMIT && note->text[0] != '\0';
    (void)model;
    text_addf(out, "%s%s%s.", endings[note->event.how], has_cause ? ": " : "",
              has_cause ? note->text : "");
}

static void tell_search(Text *out, const Note *note, const Model *model)
{
    (void)model;
    text_addf(out, "P%d has no work, so M%d looks for some to steal.", note->event.p,
              note->event.m);
}

/* "P1 rolled 20 against P0", from the `extra` of the roll. */
static void add_roll(Text *out, const Event *event, uint32_t packed)
{
    const Event roll = {.extra = packed};
    text_addf(out, "P%d rolled %s%u", event->p, roll_special(&roll) ? "a natural " : "",
              roll_face(&roll));
    if (roll_dropped(&roll) != 0) {
        text_addf(out, " (not %u)", roll_dropped(&roll));
    }
    text_addf(out, " against P%d", event->other);
}

static void tell_roll(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    add_roll(out, event, event->extra);
    if (event->how == ROLL_STOLE) {
        text_add(out, roll_special(event) & ROLL_CRIT ? ": it may take everything!"
                                                      : ". Passed: it may steal.");
    } else if (event->how == ROLL_EMPTY) {
        text_add(out, ". Passed, but found nothing to take.");
    } else if (roll_special(event) & ROLL_FUMBLE) {
        text_add(out, ". Fumble: it loses a turn!");
    } else {
        text_addf(out, " and needed %u. Failed!", roll_dc(event));
    }
}

static void tell_empty_look(Text *out, const Event *event)
{
    text_addf(out, "P%d looked in P%d's queue and found %s.", event->p, event->other,
              event->how == LOOT_MIDDLE && event->extra == 1 ? "only one, too few to share"
                                                             : "nothing to steal");
}

static void tell_steal(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    if (event->count == 0) {
        tell_empty_look(out, event);
        return;
    }
    if (note->roll != 0) {
        add_roll(out, event, note->roll);
        text_add(out, " and stole ");
        add_gs(out, note);
        text_add(out, event->how == LOOT_ALL ? "!" : ".");
        return;
    }
    text_addf(out, "P%d had no work and stole ", event->p);
    add_gs(out, note);
    if (event->how == LOOT_RUNNEXT) {
        text_addf(out, " from P%d's runnext.", event->other);
    } else if (event->how == LOOT_MIDDLE) {
        text_addf(out, " from the middle of P%d's queue.", event->other);
    } else if (note->about != NO_G) {
        text_addf(out, " from P%d's queue.", event->other);
    } else if (event->how == LOOT_ALL || event->extra <= event->count) {
        text_addf(out, ", all of P%d's queue.", event->other);
    } else {
        text_addf(out, ", half of P%d's %s.", event->other, count_label(event->extra).text);
    }
}

static void tell_spill(Text *out, const Note *note, const Model *model)
{
    (void)model;
    if (note->repeats > 1) {
        text_addf(out, "Full queues spilled %s times: %s Gs went to the global queue.",
                  count_label(note->repeats).text,
                  count_label((uint64_t)note->repeats * note->event.count).text);
        return;
    }
    text_addf(out, "P%d%s, so ", note->event.p,
              note->event.how == SPILL_REMOVED ? " is being removed" : "'s queue was full");
    add_gs(out, note);
    text_add(out, " went to the global queue.");
}

static void tell_refill(Text *out, const Note *note, const Model *model)
{
    (void)model;
    text_addf(out, "P%d also took ", note->event.p);
    add_gs(out, note);
    text_add(out, " from the global queue, for later.");
}

static void tell_contend(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    text_addf(out, "M%d waited %s for the lock on P%d's queue, which another held.", event->m,
              nanos_label(event->value).text, event->other);
}

static void tell_ask_roll(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    text_addf(out, "P%d wants to steal from P%d. Throw %s.", event->p, event->other,
              event->value > 1 ? "two d20s and enter 'roll N N'" : "a d20 and enter 'roll N'");
}

static void tell_thread(Text *out, const Note *note, const Model *model)
{
    (void)model;
    text_addf(out, "Thread M%d was created, %s.", note->event.m,
              note->event.m == 0 ? "the program's first" : "because no parked one was free");
}

static void tell_acquire(Text *out, const Note *note, const Model *model)
{
    static const char *const acquire_reasons[] = {
        [ACQUIRE_FOR_WORK] = ", which has work to do",
        [ACQUIRE_TO_SPIN] = ", which was idle, to look for work",
        [ACQUIRE_BY_HANDOFF] = " over from a blocked thread",
        [ACQUIRE_ON_RECHECK] = ": one last look showed work still queued",
        [ACQUIRE_AFTER_POLL] = ": a timer or the network ended its wait",
        [ACQUIRE_AFTER_SYSCALL] = " on its way back from a syscall",
    };
    (void)model;
    text_addf(out, "M%d took P%d%s.", note->event.m, note->event.p,
              acquire_reasons[note->event.how]);
}

static void tell_release(Text *out, const Note *note, const Model *model)
{
    static const char *const reasons[] = {
        [RELEASE_IDLE] = "has no work that it can get, and goes idle",
        [RELEASE_RETIRED] = "found no work, so it retires for good",
        [RELEASE_REMOVED] = "is removed, because procs was lowered",
    };
    (void)model;
    text_addf(out, "P%d %s.", note->event.p, reasons[note->event.how]);
}

static void tell_handoff(Text *out, const Note *note, const Model *model)
{
    static const struct {
        const char *cause, *giver, *when;
    } ways[] = {
        [TAKEN_BY_SYSMON] = {"is stuck in a syscall", "sysmon", ""},
        [TAKEN_AT_ONCE] = {"entered a syscall", "it", " at once"},
        [TAKEN_BY_RETURN] = {"is in a syscall", "it", ", its earlier thread"},
        [TAKEN_BY_BLOCK] = {"is blocked", "it", ""},
    };
    const Event *event = &note->event;
    (void)model;
    text_addf(out, "M%d %s, so %s ", event->m, ways[event->how].cause, ways[event->how].giver);
    if (event->other == NO_ID) {
        text_addf(out, "freed P%d, which goes idle.", event->p);
    } else {
        text_addf(out, "%s P%d to M%d%s.", event->how == TAKEN_BY_RETURN ? "lost" : "handed",
                  event->p, event->other, ways[event->how].when);
    }
}

static void tell_sleep(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    text_addf(out, "M%d ", event->m);
    if (event->how == SLEEP_PARKED) {
        text_add(out, "has no P, so it parks until it is needed.");
    } else if (event->how == SLEEP_POLLING) {
        text_add(out, "has no P, so it waits for the network and the timers.");
    } else if (event->how == SLEEP_RESTING) {
        text_addf(out, "rests for %s, because the dice keep failing it.", time_left(event).text);
    } else if (event->how == SLEEP_RETIRING) {
        text_addf(out, "found no work, and waits %s before it leaves.", time_left(event).text);
    } else {
        text_add(out, "has retired, and will not look for work again.");
    }
}

static void tell_sysmon(Text *out, const Note *note, const Model *model)
{
    (void)model;
    if (note->event.value == NEVER) {
        text_add(out, "Every P is idle, so sysmon sleeps until it is needed.");
    } else {
        text_addf(out, "sysmon checked the Ps, and looks again in %s.",
                  nanos_label(note->event.value).text);
    }
}

static void tell_burst(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    if (event->how == BURST_HOG) {
        text_addf(out, "A hog, G%u, which never gives way by itself, landed on ", event->g);
    } else {
        text_addf(out, "A burst of %s goroutine%s (%s) landed on ",
                  count_label((uint64_t)event->value).text, event->value == 1 ? "" : "s",
                  model_func_name(model, event->other));
    }
    if (event->p == NO_ID) {
        text_add(out, "the global queue.");
    } else {
        text_addf(out, "P%d.", event->p);
    }
}

static void tell_block(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    text_addf(out, "A command blocked M%d in the kernel", event->m);
    if (event->value == NEVER) {
        text_add(out, ", until it is unblocked.");
    } else {
        text_addf(out, " for %s.", time_left(event).text);
    }
}

static void tell_unblock(Text *out, const Note *note, const Model *model)
{
    (void)model;
    text_addf(out, "M%d is unblocked after %s.", note->event.m, nanos_label(note->duration).text);
}

static void tell_command(Text *out, const Note *note, const Model *model)
{
    (void)model;
    text_addf(out, "%s: %s", note->event.extra != ANSWER_DONE ? "Refused" : "Command", note->text);
}

static Teller *const tellers[EV_KIND_COUNT] = {
    [EV_START] = tell_start,     [EV_NAME] = tell_name,         [EV_SET] = tell_set,
    [EV_END] = tell_end,         [EV_SPAWN] = tell_spawn,       [EV_RUN] = tell_run,
    [EV_WORK] = tell_work,       [EV_EXIT] = tell_exit,         [EV_PARK] = tell_park,
    [EV_READY] = tell_ready,     [EV_YIELD] = tell_yield,       [EV_SIGNAL] = tell_signal,
    [EV_PREEMPT] = tell_preempt, [EV_SYSCALL] = tell_syscall,   [EV_PRINT] = tell_print,
    [EV_SEARCH] = tell_search,   [EV_ROLL] = tell_roll,         [EV_STEAL] = tell_steal,
    [EV_SPILL] = tell_spill,     [EV_REFILL] = tell_refill,     [EV_CONTEND] = tell_contend,
    [EV_THREAD] = tell_thread,   [EV_ASK_ROLL] = tell_ask_roll, [EV_ACQUIRE] = tell_acquire,
    [EV_RELEASE] = tell_release, [EV_HANDOFF] = tell_handoff,   [EV_SLEEP] = tell_sleep,
    [EV_SYSMON] = tell_sysmon,   [EV_BURST] = tell_burst,       [EV_BLOCK] = tell_block,
    [EV_UNBLOCK] = tell_unblock, [EV_COMMAND] = tell_command,
};

void sentence_write(Text *out, const Note *note, const Model *model)
{
    if (!sentence_watched(out, note, model)) {
        tellers[note->event.kind](out, note, model);
    }
}
