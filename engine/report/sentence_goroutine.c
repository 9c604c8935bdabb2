/* The sentences of events in one goroutine's life. */
#include <inttypes.h>

#include "engine/report/sentence_internal.h"

static void add_queue(Text *out, const Event *event)
{
    if (event->how == QUEUE_GLOBAL) {
        text_add(out, "the global queue");
    } else {
        text_addf(out, "P%d's %s", event->p, event->how == QUEUE_RUNNEXT ? "runnext" : "queue");
    }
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

void tell_spawn(Text *out, const Note *note, const Model *model)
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

void tell_run(Text *out, const Note *note, const Model *model)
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
    } else if (event->extra == RUN_FOR_FAIRNESS) {
        text_add(out, ": on this tick the global queue goes first, for fairness.");
    } else {
        text_add(out, " from the global queue, having nothing in its own.");
    }
}

void tell_work(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    text_addf(out, "G%u has %s of %s ahead.", event->g, nanos_label(event->value).text,
              event->how == WORK_SPIN ? "a tight loop, with no safe point," : "work");
}

void tell_exit(Text *out, const Note *note, const Model *model)
{
    text_addf(out, "G%u (%s) finished on P%d.", note->event.g, model_func_name(model, note->func),
              note->event.p);
}

void tell_park(Text *out, const Note *note, const Model *model)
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

void tell_ready(Text *out, const Note *note, const Model *model)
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

void tell_yield(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    text_addf(out, "G%u %s: it goes to ", event->g,
              event->how == QUEUE_GLOBAL ? "yielded" : "gave way to a starving G");
    add_queue(out, event);
    text_add(out, ".");
}

void tell_signal(Text *out, const Note *note, const Model *model)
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

void tell_preempt(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    const Label ran = nanos_label(note->duration);
    (void)model;
    if (event->how == BY_PROCS) {
        text_addf(out, "P%d is being removed, so G%u goes to the global queue.", event->p,
                  event->g);
    } else if (note->inherited) {
        text_addf(out, "G%u got only the end of a slice: %s it to the global queue.", event->g,
                  event->how == BY_SIGURG ? "SIGURG sent" : "sysmon sent");
    } else if (event->how == BY_SIGURG) {
        text_addf(out, "G%u had run for %s: SIGURG sent it to the global queue.", event->g,
                  ran.text);
    } else {
        text_addf(out, "G%u had run for %s: a safe point sent it to the global queue.", event->g,
                  ran.text);
    }
}

void tell_syscall(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    if (event->how == SYSCALL_BY_BLOCK) {
        text_addf(out, "G%u is stuck in the kernel with M%d, as if in a syscall.", event->g,
                  event->m);
    } else {
        text_addf(out, "G%u made a syscall, which blocks its thread M%d in the kernel.", event->g,
                  event->m);
    }
}

void tell_print(Text *out, const Note *note, const Model *model)
{
    (void)model;
    text_addf(out, "G%u printed: %s", note->event.g, note->text);
}
