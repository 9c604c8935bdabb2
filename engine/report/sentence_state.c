/* Sentences about where a goroutine is. */
#include "engine/report/sentence.h"

void sentence_wait_of(Text *out, const ModelG *g, const Model *model, bool several)
{
    text_addf(out, "%s%s", g->reason == WAIT_SLEEP ? "sleep" : "wait", several ? "" : "s");
    switch ((WaitReason)g->reason) {
    case WAIT_NET:
        text_add(out, " on the network");
        break;
    case WAIT_SEND:
        text_addf(out, " to send on %s", model_chan_name(model, g->object));
        break;
    case WAIT_RECV:
        text_addf(out, " to receive from %s", model_chan_name(model, g->object));
        break;
    case WAIT_MUTEX:
        text_addf(out, " to lock %s", model_mutex_name(model, g->object));
        break;
    case WAIT_NAMED:
        if (g->object != NO_ID)
            text_addf(out, ": %s", watched_reason(&model->watched, g->object));
        break;
    case WAIT_SELECT:
        text_add(out, " in a select");
        break;
    case WAIT_GC:
        text_add(out, " for a collection");
        break;
    case WAIT_CHILDREN:
        text_addf(out, " for the goroutines %s started", several ? "they" : "it");
        break;
    case WAIT_SLEEP:
    case WAIT_REASON_COUNT:
        break;
    }
}

void sentence_wait(Text *out, const ModelG *g, const Model *model)
{
    sentence_wait_of(out, g, model, false);
}

static void add_time_left(Text *out, Nanos until, Nanos now)
{
    if (until != NEVER && until > now)
        text_addf(out, " for %s more", nanos_label(until - now).text);
}

void sentence_state(Text *out, const ModelG *g, const Model *model, Nanos now)
{
    switch ((GPlace)g->place) {
    case G_FREE:
        text_add(out, "has finished");
        break;
    case G_RUNNEXT:
        text_addf(out, "is next to run on P%d", g->p);
        break;
    case G_LOCAL:
        text_addf(out, "waits its turn in P%d's queue", g->p);
        break;
    case G_GLOBAL:
        /* A watched program does not show which queue it is in. */
        text_add(out, model->watched.on ? "is runnable" : "waits its turn in the global queue");
        break;
    case G_RUNNING:
        text_add(out, "runs");
        if (g->p != NO_ID)
            text_addf(out, " on P%d", g->p);
        break;
    case G_SYSCALL:
        text_add(out, "holds its thread in the kernel");
        add_time_left(out, g->wait_value, now);
        break;
    case G_WAITING:
        if (g->reason != WAIT_SLEEP && g->reason != WAIT_NET) {
            sentence_wait(out, g, model);
        } else if (g->wait_value >= now) {
            sentence_wait(out, g, model);
            add_time_left(out, g->wait_value, now);
        } else {
            text_addf(out, "%s, but no P has noticed yet",
                      g->reason == WAIT_SLEEP ? "is due to wake" : "has its data");
        }
        break;
    }
}
