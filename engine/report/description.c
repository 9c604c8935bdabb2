#include "engine/report/description.h"

#include <string.h>

#include "engine/model/life.h"
#include "engine/report/sentence.h"

enum { NAMED = 8, MOST_LINES = 16 /* of one kind */ };

/* The first few of some Gs, Ms or Ps, and how many there are. */
typedef struct {
    int64_t ids[NAMED];
    uint32_t count;
} Crowd;

static void crowd_add(Crowd *crowd, int64_t id)
{
    if (crowd->count < NAMED)
        crowd->ids[crowd->count] = id;
    crowd->count++;
}

static void add_crowd(Text *out, char letter, const Crowd *crowd)
{
    for (uint32_t i = 0; i < crowd->count && i < NAMED; i++)
        text_addf(out, "%s%c%s",
                  i == 0                  ? ""
                  : i + 1 == crowd->count ? " and "
                                          : ", ",
                  letter, number_label(crowd->ids[i]).text);
    if (crowd->count > NAMED)
        text_addf(out, " and %s more", count_label(crowd->count - NAMED).text);
}

/* A line such as "P2 and P3 are idle.", unless the crowd is empty. */
static void add_crowd_line(Text *out, char letter, const Crowd *crowd, const char *state)
{
    if (crowd->count == 0)
        return;
    add_crowd(out, letter, crowd);
    text_addf(out, " %s %s.\n", crowd->count == 1 ? "is" : "are", state);
}

static void add_function(Text *out, const Model *model, const ModelG *g)
{
    if (g && strcmp(model_func_name(model, g->func), "?") != 0)
        text_addf(out, " (%s)", model_func_name(model, g->func));
}

static void add_g(Text *out, const Model *model, GId id)
{
    text_addf(out, "G%u", id);
    add_function(out, model, model_g(model, id));
}

/* "is empty", or "has 3, from the front: G2, G3 and G4". */
static void add_queue(Text *out, const Model *model, const GList *queue)
{
    Crowd crowd = {0};
    for (Slot slot = queue->head; slot && crowd.count < NAMED; slot = model->gs[slot].next)
        crowd_add(&crowd, model->gs[slot].id);
    crowd.count = queue->length;
    if (queue->length > 1)
        text_addf(out, "has %s, from the front: ", count_label(queue->length).text);
    else
        text_add(out, queue->length == 1 ? "has only " : "is empty");
    add_crowd(out, 'G', &crowd);
}

/* --- Ps --- */

static void add_activity(Text *out, const Model *model, const ModelP *p, Nanos now)
{
    const Label m = number_label(p->m == NO_ID ? 0 : model_m_id(model, p->m));
    if (p->g == NO_G) {
        const char *search = p->local.length > 0 ? "has just stolen" : "looks for work to steal";
        text_add(out, p->state == P_IDLE        ? (model->watched.paused ? "is stopped" : "is idle")
                      : p->state == P_MARKING   ? "marks for the collector"
                      : p->state == P_RETIRED   ? "has retired"
                      : p->state == P_SEARCHING ? search
                                                : "is between goroutines");
    } else {
        text_add(out, p->state == P_SYSCALL ? "is held by the syscall of " : "runs ");
        add_g(out, model, p->g);
    }
    if (p->m != NO_ID)
        text_addf(out, ", on thread M%s", m.text);
    if (p->m != NO_ID && model->ms[p->m].off_core)
        text_add(out, ", which waits for a core");
    else if (p->state == P_RUNNING && p->work_end > now)
        text_addf(out, ", with %s of work left", nanos_label(p->work_end - now).text);
    text_add(out, ".");
}

/* A real program shows at most how long a queue is, and may not show what a P does. */
static void add_watched_p(Text *out, const Model *model, uint32_t p, Nanos now)
{
    const uint32_t queued = model->watched.sample.lists[LIST_LOCAL][p];
    if (model->ps[p].g != NO_G || watched_knows(&model->watched, KNOWS_CHANGES)) {
        text_addf(out, "P%u ", p);
        add_activity(out, model, &model->ps[p], now);
        if (model->watched.totals.samples > 0 && queued != NOT_SAMPLED)
            text_addf(out, " Its queue has %s.", count_label(queued).text);
    } else if (model->watched.totals.samples > 0 && queued != NOT_SAMPLED) {
        text_addf(out, "P%u's queue has %s.", p, count_label(queued).text);
    } else {
        text_addf(out, "Nothing is known of P%u.", p);
    }
}

bool description_of_p(Text *out, const Model *model, uint32_t p, Nanos now)
{
    if (p >= (uint32_t)model->p_count || model->ps[p].state == P_REMOVED)
        return false;
    const ModelP *proc = &model->ps[p];
    if (model->watched.on) {
        add_watched_p(out, model, p, now);
        return true;
    }
    text_addf(out, "P%u ", p);
    add_activity(out, model, proc, now);
    if (proc->runnext) {
        text_add(out, " Its runnext is ");
        add_g(out, model, model->gs[proc->runnext].id);
        text_add(out, ".");
    }
    text_add(out, " Its queue ");
    add_queue(out, model, &proc->local);
    text_add(out, ".");
    return true;
}

static void add_ps(Text *out, const Model *model, Nanos now)
{
    Crowd idle = {0};
    Crowd untold = {0};
    uint32_t told = 0;
    for (int32_t p = 0; p < model->p_count; p++) {
        const ModelP *proc = &model->ps[p];
        if (proc->state == P_REMOVED)
            continue;
        if (proc->state == P_IDLE && model_queued_on(proc) == 0 && !model->watched.on)
            crowd_add(&idle, p);
        else if (told++ >= MOST_LINES)
            crowd_add(&untold, p);
        else if (description_of_p(out, model, (uint32_t)p, now))
            text_add(out, "\n");
    }
    add_crowd_line(out, 'P', &untold, "left out here; ask for one by its name");
    add_crowd_line(out, 'P', &idle, model->watched.paused ? "stopped for the collector" : "idle");
    if (model->machine.throttled)
        text_add(out, "The quota is used up, so every thread stands still.\n");
}

void description_of_global_queue(Text *out, const Model *model)
{
    const uint32_t sampled = model->watched.sample.figures[SAMPLE_GLOBAL];
    if (!model->watched.on) {
        text_add(out, "The global queue ");
        add_queue(out, model, &model->global);
        text_add(out, ".");
    } else if (model->watched.totals.samples > 0 && sampled != NOT_SAMPLED) {
        text_addf(out, "The global queue has %s.", count_label(sampled).text);
    } else {
        text_add(out, "This source does not show the queues.");
    }
}

/* --- Goroutines --- */

bool description_of_g(Text *out, const Model *model, GId id, Nanos now)
{
    ModelG finished;
    const ModelG *g = id == NO_G ? NULL : model_g(model, id);
    if (!g && id != NO_G && model_finished(model, id, &finished, 1) == 1)
        g = &finished;
    if (!g && (id == NO_G || id > model->totals.created || model->watched.on))
        return false;
    text_addf(out, "G%u", id);
    add_function(out, model, g);
    text_add(out, g ? " " : " has finished.");
    if (!g)
        return true;
    sentence_state(out, g, model, now);
    uint32_t ahead = 0;
    for (Slot slot = g->prev; slot && (g->place == G_LOCAL || g->place == G_GLOBAL);
         slot = model->gs[slot].prev)
        ahead++;
    if (ahead > 0 && !model->watched.on)
        text_addf(out, ", behind %s", count_label(ahead).text);
    text_add(out, ".");
    return true;
}

/* A line for each thing that the goroutines of one list wait for. */
static void add_waiting(Text *out, const Model *model, const GList *list, Nanos now)
{
    struct {
        const ModelG *first;
        Crowd crowd;
    } groups[MOST_LINES + 1] = {0};
    for (Slot slot = list->head; slot; slot = model->gs[slot].next) {
        const ModelG *g = &model->gs[slot];
        size_t i = 0;
        while (i < MOST_LINES && groups[i].first && groups[i].first->object != g->object)
            i++;
        groups[i].first = groups[i].first ? groups[i].first : g;
        crowd_add(&groups[i].crowd, g->id);
    }
    for (size_t i = 0; i < MOST_LINES && groups[i].first; i++) {
        if (groups[i].crowd.count == 1) {
            description_of_g(out, model, groups[i].first->id, now);
        } else {
            add_crowd(out, 'G', &groups[i].crowd);
            text_add(out, " ");
            sentence_wait_of(out, groups[i].first, model, true);
            text_add(out, ".");
        }
        text_add(out, "\n");
    }
    add_crowd_line(out, 'G', &groups[MOST_LINES].crowd, "waiting for other things");
}

/* --- Threads --- */

static const char *state_of_thread(MState state)
{
    switch (state) {
    case M_PARKED:
        return "parked";
    case M_LOOKING:
        return "between goroutines";
    case M_SEARCHING:
        return "looking for work to steal";
    case M_RUNNING:
        return "running";
    case M_SYSCALL:
        return "blocked in the kernel";
    case M_POLLING:
        return "waiting for the network and the timers";
    case M_RESTING:
        return "resting from failed rolls";
    case M_RETIRING:
        return "about to retire";
    case M_MARKING:
        return "marking for the collector";
    case M_RETIRED:
        break;
    }
    return "retired";
}

static MState shown_state(const ModelM *m)
{
    return m->blocked ? M_SYSCALL : m->state;
}

bool description_of_m(Text *out, const Model *model, uint32_t m)
{
    int32_t slot = 0;
    while (slot < model->m_count && model_m_id(model, slot) != m)
        slot++;
    if (slot == model->m_count)
        return false;
    const ModelM *thread = &model->ms[slot];
    text_addf(out, "M%u is %s", m, state_of_thread(shown_state(thread)));
    if (thread->g != NO_G) {
        text_add(out, shown_state(thread) == M_RUNNING ? " " : " with ");
        add_g(out, model, thread->g);
    }
    if (thread->locked_g != NO_G)
        text_addf(out, ", is locked to G%u", thread->locked_g);
    if (thread->p == NO_ID)
        text_add(out, ", and holds no P.");
    else
        text_addf(out, ", and holds P%d.", thread->p);
    return true;
}

/* Of a real program's threads without a P, only those in a syscall are known to be doing anything.
 */
static void add_threads(Text *out, const Model *model)
{
    Crowd crowds[M_MARKING + 1] = {0};
    Crowd in_syscalls = {0};
    for (int32_t m = 0; m < model->m_count; m++) {
        const ModelM *thread = &model->ms[m];
        if (thread->p != NO_ID || (model->watched.on && thread->state != M_SYSCALL))
            continue;
        crowd_add(&crowds[shown_state(thread)], model_m_id(model, m));
        if (thread->g != NO_G)
            crowd_add(&in_syscalls, thread->g);
    }
    add_crowd_line(out, 'G', &in_syscalls, "in a syscall, with a thread but no P");
    for (size_t state = 0; state < COUNT_OF(crowds); state++)
        add_crowd_line(out, 'M', &crowds[state], state_of_thread((MState)state));
}

/* --- Channels and mutexes --- */

static void add_channels(Text *out, const Model *model)
{
    uint32_t told = 0;
    for (size_t i = 0; i < model->chans.count && told < MOST_LINES; i++) {
        const ModelSync *chan = &model->chans.items[i];
        if (!chan->measured)
            continue;
        text_addf(out, "The channel %s ", model_chan_name(model, (int32_t)i));
        if (chan->capacity == 0)
            text_add(out, "has no buffer");
        else
            text_addf(out, "holds %s of %s", count_label(chan->buffered).text,
                      count_label(chan->capacity).text);
        text_add(out, chan->closed ? ", and is closed.\n" : ".\n");
        told++;
    }
}

static void add_mutexes(Text *out, const Model *model)
{
    uint32_t told = 0;
    for (size_t i = 0; i < model->mutexes.count && told < MOST_LINES; i++) {
        const ModelSync *mutex = &model->mutexes.items[i];
        if (!mutex->exact && !mutex->locked)
            continue;
        text_addf(out, "The mutex %s is %s", model_mutex_name(model, (int32_t)i),
                  mutex->locked ? "locked" : "free");
        if (mutex->holder != NO_G) {
            text_add(out, " by ");
            add_g(out, model, mutex->holder);
        }
        text_add(out, mutex->starving ? ", and is starving.\n" : ".\n");
        told++;
    }
}

/* --- The whole --- */

static void add_totals(Text *out, const Model *model, Nanos now)
{
    const Totals *totals = &model->totals;
    const uint64_t alive = totals->created - totals->finished;
    text_addf(out, "%s %s", model->ended ? "The run ended at" : "The time is",
              nanos_label(model_elapsed(model, now)).text);
    if (!watched_knows(&model->watched, KNOWS_STATES | KNOWS_CHANGES)) {
        text_add(out, ". This source does not show goroutines.\n");
        return;
    }
    text_addf(out, ". Goroutines: %s running, %s ready to run, %s waiting and %s finished.\n",
              count_label((uint64_t)model->running).text, count_label(model->queued).text,
              count_label(alive - (uint64_t)model->running - model->queued).text,
              count_label(totals->finished).text);
}

void description_of_run(Text *out, const Model *model, Nanos now)
{
    add_totals(out, model, now);
    if (watched_knows(&model->watched, KNOWS_SAMPLES | KNOWS_STATES | KNOWS_CHANGES))
        add_ps(out, model, now);
    description_of_global_queue(out, model);
    text_add(out, "\n");
    for (size_t reason = 0; reason < WAIT_REASON_COUNT; reason++)
        add_waiting(out, model, &model->waiting[reason], now);
    add_threads(out, model);
    add_channels(out, model);
    add_mutexes(out, model);
}
