/* A sentence says what happened and then why, in 68 columns where ids and times are of the usual
 * size. It reads only its note, because the model may have moved on since. */
#include "engine/model/sentence.h"

#include <inttypes.h>

typedef void Teller(Text *out, const Note *note, const Model *model);

enum { GS_NAMED = 4 };

static void add_gs(Text *out, const Note *note)
{
    if (note->event.count <= GS_NAMED) {
        sentence_gs(out, note->gs, note->event.count, GS_NAMED);
    } else {
        text_addf(out, "%s goroutines", count_label(note->event.count).text);
    }
}

static void add_queue(Text *out, const Event *event)
{
    if (event->how == QUEUE_GLOBAL) {
        text_add(out, "the global queue");
    } else {
        text_addf(out, "P%d's %s", event->p, event->how == QUEUE_RUNNEXT ? "runnext" : "queue");
    }
}

/* How long from the event until the moment in its value. */
static Label time_left(const Event *event)
{
    return nanos_label(event->value > event->t ? event->value - event->t : 0);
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
    text_addf(out, "The setting %s is %s%s.", setting_info(id)->name, note->event.how ? "now " : "",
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

/* In the story of a G that another pushed out of runnext, that is all that happened. */
static bool tell_displaced(Text *out, const Note *note)
{
    if (note->about == NO_G || note->about != note->displaced) {
        return false;
    }
    text_addf(out, "G%u took P%d's runnext, so G%u moved to the back of the queue.", note->event.g,
              note->event.p, note->about);
    return true;
}

static void add_destination(Text *out, const Note *note)
{
    add_queue(out, &note->event);
    if (note->displaced != NO_G) {
        text_addf(out, ", pushing G%u out", note->displaced);
    }
    text_add(out, ".");
}

static void tell_spawn(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    if (tell_displaced(out, note)) {
        return;
    }
    const char *func = model_func_name(model, event->other);
    if (event->value == NO_G) {
        text_addf(out, "G%u (%s) was started in ", event->g, func);
    } else {
        text_addf(out, "G%" PRId64 " started G%u (%s) in ", event->value, event->g, func);
    }
    add_destination(out, note);
}

static void tell_run(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    const Label waited = nanos_label(note->duration);
    (void)model;
    if (event->how == FROM_SYSCALL) {
        text_addf(out, "G%u is back from its syscall after %s, and goes on with P%d.", event->g,
                  waited.text, event->p);
        return;
    }
    text_addf(out, "P%d runs G%u", event->p, event->g);
    if (event->how == FROM_RUNNEXT) {
        text_add(out, " from runnext, which goes ahead of the queue.");
    } else if (event->how == FROM_LOCAL) {
        text_addf(out, ", the oldest in its queue, after a wait of %s.", waited.text);
    } else if (event->how == FROM_STEAL) {
        text_addf(out, ", which it has just stolen, after a wait of %s.", waited.text);
    } else if (event->how == FROM_NET) {
        text_add(out, ": it polled the network and found its data ready.");
    } else if (event->extra == 1) {
        text_add(out, ": on this tick the global queue goes first, for fairness.");
    } else {
        text_add(out, " from the global queue, having nothing in its own.");
    }
}

static void tell_work(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    text_addf(out, "G%u has %s of %s ahead.", event->g, nanos_label(event->value).text,
              event->how == WORK_SPIN ? "a tight loop, with no safe point," : "work");
}

static void tell_exit(Text *out, const Note *note, const Model *model)
{
    text_addf(out, "G%u (%s) finished on P%d.", note->event.g, model_func_name(model, note->func),
              note->event.p);
}

static void tell_park(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    const ModelG waiter = {
        .reason = event->how, .object = event->other, .wait_value = event->value};
    text_addf(out, "G%u ", event->g);
    sentence_wait(out, &waiter, model);
    if (event->how == WAIT_SLEEP || event->how == WAIT_NET) {
        text_addf(out, " for %s", time_left(event).text);
    } else if (event->how == WAIT_MUTEX && event->value != NO_G) {
        text_addf(out, ", which G%" PRId64 " holds", event->value);
    }
    text_addf(out, ", and frees P%d.", event->p);
}

static void tell_ready(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    const GId waker = (GId)event->value;
    if (tell_displaced(out, note)) {
        return;
    }
    switch ((Waker)event->other) {
    case WAKER_TIMER:
        text_addf(out, "G%u's sleep is over", event->g);
        break;
    case WAKER_NET:
        text_addf(out, "The network has data for G%u", event->g);
        break;
    case WAKER_CHAN:
        text_addf(out, "G%u woke G%u through %s", waker, event->g,
                  model_chan_name(model, note->object));
        break;
    case WAKER_CLOSE:
        text_addf(out, "G%u woke G%u by closing %s", waker, event->g,
                  model_chan_name(model, note->object));
        break;
    case WAKER_UNLOCK:
        text_addf(out, "G%u woke G%u by unlocking %s", waker, event->g,
                  model_mutex_name(model, note->object));
        break;
    case WAKER_STARVING:
        text_addf(out, "G%u was starving, so G%u handed it %s", event->g, waker,
                  model_mutex_name(model, note->object));
        break;
    case WAKER_CHILDREN:
        text_addf(out, "G%u's goroutines have all finished", event->g);
        break;
    case WAKER_SYSCALL:
        text_addf(out, "G%u's syscall is over but no P is free", event->g);
        break;
    }
    text_add(out, ": it goes to ");
    add_queue(out, event);
    text_add(out, ".");
}

static void tell_yield(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    text_addf(out, "G%u %s: it goes to ", event->g,
              event->how == QUEUE_GLOBAL ? "yielded" : "gave way to a starving G");
    add_queue(out, event);
    text_add(out, ".");
}

static void tell_signal(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    if (event->how == BY_PROCS) {
        text_addf(out, "P%d is being removed, so its goroutine is asked to stop.", event->p);
        return;
    }
    text_addf(out, "P%d's time slice is %s old, so sysmon ", event->p,
              nanos_label(event->value).text);
    if (event->how == BY_SIGURG) {
        text_addf(out, "sends SIGURG to M%d.", event->m);
    } else if (note->held != NO_G) {
        text_addf(out, "asks G%u to give way.", note->held);
    } else {
        text_add(out, "asks it to give way.");
    }
}

static void tell_preempt(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    const Label ran = nanos_label(note->duration);
    if (event->how == BY_PROCS) {
        text_addf(out, "P%d is being removed, so G%u goes to the global queue.", event->p,
                  event->g);
    } else if (note->duration < model->settings.slice && model->settings.runnext) {
        text_addf(out, "G%u's inherited slice ran out: %s it to the global queue.", event->g,
                  event->how == BY_SIGURG ? "SIGURG sent" : "sysmon sent");
    } else if (event->how == BY_SIGURG) {
        text_addf(out, "G%u had run for %s: SIGURG sent it to the global queue.", event->g,
                  ran.text);
    } else {
        text_addf(out, "G%u had run for %s: a safe point sent it to the global queue.", event->g,
                  ran.text);
    }
}

static void tell_syscall(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    if (event->how == 1) {
        text_addf(out, "G%u is stuck in the kernel with M%d, as if in a syscall.", event->g,
                  event->m);
    } else {
        text_addf(out, "G%u made a syscall, which blocks its thread M%d in the kernel.", event->g,
                  event->m);
    }
}

static void tell_print(Text *out, const Note *note, const Model *model)
{
    (void)model;
    text_addf(out, "G%u printed: %s", note->event.g, note->text);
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
    text_addf(out, "P%d%s, so ", note->event.p,
              note->event.how == 1 ? " is being removed" : "'s queue was full");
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
    static const char *const errands[] = {
        [ERRAND_WORK] = ", which has work to do",
        [ERRAND_SPIN] = ", which was idle, to look for work",
        [ERRAND_HANDOFF] = " over from a blocked thread",
        [ERRAND_RECHECK] = ": one last look showed work still queued",
        [ERRAND_POLL] = ": a timer or the network ended its wait",
        [ERRAND_SYSCALL] = " on its way back from a syscall",
    };
    (void)model;
    text_addf(out, "M%d took P%d%s.", note->event.m, note->event.p, errands[note->event.how]);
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
    if (event->how == 1) {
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
    text_addf(out, "%s: %s", note->event.extra ? "Refused" : "Command", note->text);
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
    tellers[note->event.kind](out, note, model);
}
