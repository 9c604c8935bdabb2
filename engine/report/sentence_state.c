/* Sentences about how things stand: where a goroutine is, and how the run ended. */
#include "engine/report/sentence.h"

enum { GROUPS_NAMED = 5 };

/* With the verb for one G or for several. */
static void add_wait(Text *out, const ModelG *g, const Model *model, bool several)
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
    add_wait(out, g, model, false);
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

/* Goroutines of one function that are alike. */
typedef struct {
    const ModelG *first;
    GId gs[GS_NAMED];
    uint32_t count;
} Group;

typedef struct {
    Group items[GROUPS_NAMED];
    size_t count;
    uint64_t others;
} Groups;

static bool same_wait(const ModelG *a, const ModelG *b)
{
    return a->reason == b->reason && a->object == b->object;
}

/* Keeps the lowest ids, in order. */
static void add_member(Group *group, GId id)
{
    for (uint32_t i = 0; i < GS_NAMED; i++) {
        if (i == group->count || id < group->gs[i]) {
            const GId later = group->gs[i];
            group->gs[i] = id;
            id = later;
        }
        if (i == group->count)
            break;
    }
    group->count++;
}

/* All that are alive, by function; or those that wait, by function and by what they wait for. */
static Groups group_gs(const Model *model, bool by_wait)
{
    Groups groups = {0};
    for (size_t slot = 1; slot < model->g_capacity; slot++) {
        const ModelG *g = &model->gs[slot];
        if (by_wait ? g->place != G_WAITING : g->place == G_FREE)
            continue;
        size_t i = 0;
        while (i < groups.count && (groups.items[i].first->func != g->func ||
                                    (by_wait && !same_wait(groups.items[i].first, g))))
            i++;
        if (i == GROUPS_NAMED) {
            groups.others++;
            continue;
        }
        if (i == groups.count)
            groups.items[groups.count++].first = g;
        add_member(&groups.items[i], g->id);
    }
    return groups;
}

static void add_groups(Text *out, const Model *model, bool by_wait)
{
    const Groups groups = group_gs(model, by_wait);
    for (size_t i = 0; i < groups.count; i++) {
        const Group *group = &groups.items[i];
        text_add(out, i > 0 ? "; " : " ");
        sentence_gs(out, group->gs, group->count, GS_NAMED);
        text_addf(out, " (%s)", model_func_name(model, group->first->func));
        if (by_wait) {
            text_add(out, " ");
            add_wait(out, group->first, model, group->count > 1);
        }
    }
    if (groups.others > 0)
        text_addf(out, "; and %s more", count_label(groups.others).text);
    text_add(out, groups.count > 0 ? "." : "");
}

static void add_done(Text *out, const Model *model, const char *elapsed)
{
    const uint64_t created = model->totals.created;
    if (created == 0) {
        text_add(out, "Done: there was no goroutine to run.");
    } else if (created == model->totals.finished) {
        text_addf(out, "Done in %s: ", elapsed);
        if (created == 1)
            text_add(out, "its one goroutine finished.");
        else
            text_addf(out, "all %s goroutines finished.", count_label(created).text);
    } else {
        text_addf(out, "Done in %s. As in Go, the end of main cut off", elapsed);
        add_groups(out, model, false);
    }
}

static void add_watched_ending(Text *out, const Model *model, const char *elapsed)
{
    text_add(out, !model->ended               ? "Still watching"
                  : model->ending == END_DONE ? "Watched to the end"
                                              : "Stopped");
    if (watched_knows(&model->watched, KNOWS_TIME))
        text_addf(out, " after %s", elapsed);
    text_addf(out, "%s%s.", model->end_message[0] ? ": " : "", model->end_message);
}

void sentence_ending(Text *out, const Model *model)
{
    const Label elapsed = nanos_label(model_elapsed(model, model->now));
    if (model->watched.on) {
        add_watched_ending(out, model, elapsed.text);
    } else if (model->ended && model->ending == END_DONE) {
        add_done(out, model, elapsed.text);
    } else if (model->ended && model->ending == END_DEADLOCK) {
        text_addf(out, "Deadlock after %s: %s.", elapsed.text,
                  model->end_message[0] ? model->end_message : "all goroutines are asleep");
        add_groups(out, model, true);
    } else if (model->ended && model->ending >= END_LIMIT) {
        text_addf(out,
                  model->ending == END_PANIC ? "Panic after %s in %s." : "Stopped after %s: %s.",
                  elapsed.text, model->end_message[0] ? model->end_message : "no cause was given");
    } else {
        const char *opening = model->ending == END_TIME ? "Time was up" : "Stopped";
        text_addf(out, "%s after %s, with %s of %s goroutines finished.",
                  model->ended ? opening : "Still running", elapsed.text,
                  count_label(model->totals.finished).text,
                  count_label(model->totals.created).text);
    }
}

void sentence_distortion(Text *out, const Model *model)
{
    text_addf(out,
              "The figures are distorted: the machine cannot keep up at this speed. Its threads "
              "were late for %s of the run; lower the speed, or use --lockstep.",
              share_label(model_overdue_share(model)).text);
}
