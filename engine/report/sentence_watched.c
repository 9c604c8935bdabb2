/* Sentences about a real Go program. They give a cause only where the source does. */
#include <inttypes.h>

#include "engine/report/sentence.h"

typedef void Teller(Text *out, const Note *note, const Model *model);

static void add_g(Text *out, const Note *note, const Model *model)
{
    text_addf(out, "G%u", note->event.g);
    if (note->func > UNKNOWN_FUNC) {
        text_addf(out, " (%s)", model_func_name(model, note->func));
    }
}

static void add_thread(Text *out, const Model *model, int32_t m)
{
    if (m == NO_ID) {
        text_add(out, "A thread");
    } else {
        text_addf(out, "M%" PRId64, model_m_id(model, m));
    }
}

static void add_p(Text *out, const Event *event)
{
    if (event->p != NO_ID) {
        text_addf(out, " on P%d", event->p);
    }
}

static void add_reason(Text *out, const Model *model, int32_t reason)
{
    if (reason != NO_ID) {
        text_addf(out, ": %s", watched_reason(&model->watched, reason));
    }
}

static void tell_move(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    const Label duration = nanos_label(note->duration);
    add_g(out, note, model);
    if (event->kind == EV_SPAWN) {
        text_add(out, " was created");
        if (event->value != NO_G) {
            text_addf(out, " by G%" PRId64, event->value);
        }
    } else if (event->kind == EV_RUN && event->how == FROM_SYSCALL) {
        text_addf(out, " is back from a syscall after %s", duration.text);
    } else if (event->kind == EV_RUN) {
        text_add(out, " runs");
        add_p(out, event);
        text_addf(out, " after %s runnable", duration.text);
    } else if (event->kind == EV_EXIT) {
        text_add(out, " finished");
        add_p(out, event);
    } else if (event->kind == EV_PARK) {
        text_add(out, " waits");
        add_reason(out, model, note->object);
    } else if (event->kind == EV_READY && event->other == WAKER_SYSCALL) {
        text_addf(out, " is back from a syscall after %s, and needs a P", duration.text);
    } else if (event->kind == EV_READY && event->value != NO_G) {
        text_addf(out, " was woken by G%" PRId64 " after waiting %s", event->value, duration.text);
    } else if (event->kind == EV_READY) {
        text_addf(out, " was woken by the runtime after waiting %s", duration.text);
    } else if (event->kind == EV_SYSCALL) {
        text_add(out, " entered a syscall");
        add_p(out, event);
    } else {
        text_add(out, event->kind == EV_PREEMPT ? " was preempted" : " gave way");
        add_p(out, event);
        text_addf(out, " after %s", duration.text);
    }
    text_add(out, ".");
}

static void tell_thread(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    add_thread(out, model, event->m);
    if (event->kind == EV_THREAD) {
        text_add(out, " is seen for the first time.");
    } else if (event->kind == EV_ACQUIRE) {
        text_addf(out, " took P%d.", event->p);
    } else if (event->kind == EV_RELEASE) {
        text_addf(out, " let go of P%d.", event->p);
    } else if (note->held != NO_G) {
        text_addf(out, " lost P%d after %s in G%u's syscall.", event->p,
                  nanos_label(note->duration).text, note->held);
    } else {
        text_addf(out, " lost P%d during a syscall.", event->p);
    }
}

static void tell_roll(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    (void)model;
    text_addf(out, "P%d rolled %u against P%d%s", event->p, roll_face(event), event->other,
              event->how == ROLL_FAILED ? ". Failed!" : " and stole.");
}

static void tell_source(Text *out, const Note *note, const Model *model)
{
    (void)model;
    text_addf(out, "The source is: %s.", note->text);
}

static void tell_sample(Text *out, const Note *note, const Model *model)
{
    const GId *figures = note->gs;
    (void)model;
    text_addf(out, "Sampled %u threads", figures[SAMPLE_THREADS]);
    if (figures[SAMPLE_IDLE_PROCS] != NOT_SAMPLED) {
        text_addf(out, ", %u of %d Ps idle", figures[SAMPLE_IDLE_PROCS], note->event.other);
    }
    text_addf(out, "; queued: %u local, %u global.", note->event.extra, figures[SAMPLE_GLOBAL]);
}

static void tell_seen_g(Text *out, const Note *note, const Model *model)
{
    static const char *const states[] = {
        [SEEN_RUNNABLE] = "was seen runnable",    [SEEN_RUNNING] = "was seen running",
        [SEEN_SYSCALL] = "was seen in a syscall", [SEEN_WAITING] = "was seen waiting",
        [SEEN_GONE] = "is no longer seen",
    };
    add_g(out, note, model);
    text_addf(out, " %s", states[note->event.how]);
    add_p(out, &note->event);
    add_reason(out, model, note->event.how == SEEN_WAITING ? note->object : NO_ID);
    text_add(out, ".");
}

static void tell_seen_m(Text *out, const Note *note, const Model *model)
{
    static const char *const states[] = {
        [SEEN_M_THERE] = " was seen",
        [SEEN_M_SPINNING] = " was seen searching",
        [SEEN_M_GONE] = " is no longer seen",
    };
    add_thread(out, model, note->event.m);
    text_add(out, states[note->event.how]);
    add_p(out, &note->event);
    text_add(out, ".");
}

static void tell_output(Text *out, const Note *note, const Model *model)
{
    (void)model;
    text_addf(out, "The program wrote: %s", note->text);
}

static void tell_torn(Text *out, const Note *note, const Model *model)
{
    (void)model;
    if (note->event.how == TORN_DROPPED) {
        text_addf(out, "The screen fell far behind, so %s bytes were skipped.",
                  count_label((uint64_t)note->event.value).text);
    } else {
        text_addf(out, "A line of a %s was torn or cut off, and is left out.",
                  note->event.how == TORN_ROLL ? "roll" : "sample");
    }
}

static void tell_gc(Text *out, const Note *note, const Model *model)
{
    const Label duration = nanos_label(note->duration);
    (void)model;
    if (note->event.how == GC_MARK_BEGIN) {
        text_add(out, "The collector marks, while the program runs.");
    } else if (note->event.how == GC_MARK_END) {
        text_addf(out, "The collector finished marking after %s.", duration.text);
    } else if (note->event.how == GC_PAUSE_BEGIN) {
        text_addf(out, "The world stops for %s.", note->text);
    } else {
        text_addf(out, "The world restarts after a pause of %s.", duration.text);
    }
}

static void tell_end(Text *out, const Note *note, const Model *model)
{
    (void)note;
    sentence_watched_ending(out, model);
}

static Teller *const tellers[EV_KIND_COUNT] = {
    [EV_SPAWN] = tell_move,     [EV_RUN] = tell_move,       [EV_EXIT] = tell_move,
    [EV_PARK] = tell_move,      [EV_READY] = tell_move,     [EV_YIELD] = tell_move,
    [EV_PREEMPT] = tell_move,   [EV_SYSCALL] = tell_move,   [EV_THREAD] = tell_thread,
    [EV_ACQUIRE] = tell_thread, [EV_RELEASE] = tell_thread, [EV_HANDOFF] = tell_thread,
    [EV_ROLL] = tell_roll,      [EV_END] = tell_end,        [EV_SOURCE] = tell_source,
    [EV_SAMPLE] = tell_sample,  [EV_SEEN_G] = tell_seen_g,  [EV_SEEN_M] = tell_seen_m,
    [EV_OUTPUT] = tell_output,  [EV_TORN] = tell_torn,      [EV_GC] = tell_gc,
};

bool sentence_watched(Text *out, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    if (event->kind == EV_NAME && event->how == NAME_REASON) {
        text_addf(out, "Goroutines may wait for '%s'.", note->text);
    } else if (tellers[event->kind] && (model->watched.on || event->kind >= EV_SOURCE)) {
        tellers[event->kind](out, note, model);
    } else {
        return false;
    }
    return true;
}

void sentence_watched_state(Text *out, const ModelG *g, const Model *model)
{
    static const char *const states[] = {
        [G_FREE] = "has finished", [G_GLOBAL] = "is runnable",
        [G_RUNNING] = "runs",      [G_SYSCALL] = "holds its thread in the kernel",
        [G_WAITING] = "waits",
    };
    text_add(out, states[g->place]);
    if (g->place == G_RUNNING && g->p != NO_ID) {
        text_addf(out, " on P%d", g->p);
    }
    add_reason(out, model, g->place == G_WAITING ? g->object : NO_ID);
}

void sentence_watched_ending(Text *out, const Model *model)
{
    const char *opening = !model->ended               ? "Still watching"
                          : model->ending == END_DONE ? "Watched to the end"
                                                      : "Stopped";
    text_add(out, opening);
    if (watched_knows(&model->watched, KNOWS_TIME)) {
        text_addf(out, " after %s", nanos_label(model_elapsed(model, model->now)).text);
    }
    text_addf(out, "%s%s.", model->end_message[0] ? ": " : "", model->end_message);
}
