#include "engine/import/sampler.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum { MOST_MS = 16 * MAX_THREADS, BEING_SCANNED = 0x1000 };

void sampler_begin(Sampler *sampler, const SchedLine *head)
{
    sampler->head = *head;
    sampler->p_lines = sampler->g_lines = 0;
    sampler->m_count = sampler->g_count = 0;
    sampler->reason_count = 0;
    sampler->lost_a_line = false;
}

static uint32_t narrow(uint64_t number)
{
    return number < NOT_SAMPLED ? (uint32_t)number : NOT_SAMPLED;
}

static void add_p(Sampler *sampler, const SchedLine *line)
{
    if (line->id != sampler->p_lines || line->numbers[KEY_QUEUE] >= NOT_SAMPLED)
        return;
    if (sampler->p_lines++ >= MAX_PROCS)
        return;
    sampler->head.local[line->id] = narrow(line->numbers[KEY_QUEUE]);
    sampler->head.ticks[line->id] = narrow(line->numbers[KEY_TICK]);
    sampler->head.has_ticks = true;
    sampler->statuses[line->id] = narrow(line->numbers[KEY_STATUS]);
}

/* By the numbers of the runtime's own statuses. */
static Seen seen_as(uint64_t status)
{
    switch (status & ~(uint64_t)BEING_SCANNED) {
    case 1:
        return SEEN_RUNNABLE;
    case 2:
    case 8: /* its stack is being moved */
        return SEEN_RUNNING;
    case 3:
        return SEEN_SYSCALL;
    case 4:
    case 9:  /* stopped, for the collector to look at */
    case 10: /* leaked */
        return SEEN_WAITING;
    default:
        return SEEN_GONE;
    }
}

static int8_t keep_reason(Sampler *sampler, const SchedLine *line)
{
    char *name = sampler->reasons[sampler->reason_count];
    Text text = text_in(name, REASON_SIZE);
    text_add_bytes(&text, line->reason ? line->reason : "", line->reason_length);
    for (int8_t i = 0; i < sampler->reason_count; i++)
        if (strcmp(sampler->reasons[i], name) == 0)
            return i;
    return (int8_t)(sampler->reason_count + 1 < MAX_REASONS ? sampler->reason_count++ : NO_ID);
}

/* The reason of a G that is not waiting is a stale one. */
static void add_g(Sampler *sampler, const SchedLine *line)
{
    const Seen seen = seen_as(line->numbers[KEY_STATUS]);
    sampler->g_lines++;
    if (seen == SEEN_GONE || line->id == 0 || sampler->g_count == MAX_GOROUTINES)
        return;
    sampler->gs =
        memory_reserve(sampler->gs, &sampler->g_capacity, sampler->g_count + 1, sizeof(SampledG));
    sampler->gs[sampler->g_count++] = (SampledG){
        .m = seen == SEEN_RUNNING || seen == SEEN_SYSCALL ? line->numbers[KEY_M] : NO_NUMBER,
        .id = reporter_g(line->id),
        .seen = (uint8_t)seen,
        .reason = (int8_t)(seen == SEEN_WAITING ? keep_reason(sampler, line) : NO_ID)};
}

void sampler_add(Sampler *sampler, const SchedLine *line)
{
    if (line->kind == LINE_P) {
        add_p(sampler, line);
    } else if (line->kind == LINE_G) {
        add_g(sampler, line);
    } else if (sampler->m_count < MOST_MS) {
        sampler->ms = memory_reserve(sampler->ms, &sampler->m_capacity, sampler->m_count + 1,
                                     sizeof(SampledM));
        sampler->ms[sampler->m_count++] =
            (SampledM){line->id, line->numbers[KEY_P], line->numbers[KEY_SPINNING] == 1};
    }
}

bool sampler_is_usable(const Sampler *sampler)
{
    return !sampler->head.detailed || sampler->p_lines == sampler->head.numbers[KEY_PROCS];
}

/* The runtime lists dead goroutines too and never forgets one, so the list never gets shorter. */
bool sampler_is_complete(const Sampler *sampler)
{
    return !sampler->head.detailed ||
           (sampler->g_lines > 0 && sampler->g_lines >= sampler->most_g_lines);
}

static int16_t p_in_range(const Reporter *reporter, uint64_t p)
{
    return (int16_t)(p < (uint64_t)reporter->procs ? (int16_t)p : NO_ID);
}

/* Notes each M's P, for its G to find, and sets `state` for those that need an event. */
static void note_ms(Sampler *sampler, Reporter *reporter)
{
    for (size_t i = sampler->m_count; i-- > 0;) { /* the oldest is listed last */
        const SampledM *m = &sampler->ms[i];
        if (sampler->known_ms.count >= 2 * (size_t)MOST_MS ||
            reporter_thread(reporter, m->id) == NO_ID)
            continue;
        IdEntry *known = id_map_add(&sampler->known_ms, m->id);
        known->state = known->stamp == 0 || m->p != NO_NUMBER || known->number != NO_NUMBER;
        known->number = m->p;
        known->flag = m->spinning;
        known->stamp = sampler->samples;
    }
}

static void report_ms(Sampler *sampler, Reporter *reporter, bool is_whole)
{
    IdMap *ms = &sampler->known_ms;
    for (size_t i = 0; i < ms->capacity; i++) {
        while (ms->entries[i].used) {
            IdEntry *known = &ms->entries[i];
            const bool listed = known->stamp == sampler->samples;
            const IdEntry *slot = id_map_find(&reporter->slots, known->id);
            Event event = reporter_event(EV_SEEN_M);
            event.m = (int16_t)(slot ? (int16_t)slot->number : NO_ID);
            event.p = p_in_range(reporter, listed ? known->number : NO_NUMBER);
            event.how = !listed ? SEEN_M_GONE : known->flag ? SEEN_M_SPINNING : SEEN_M_THERE;
            if (slot && (listed ? known->state : is_whole))
                reporter_emit(reporter, event);
            if (listed || !is_whole)
                break;
            id_map_remove(ms, known);
        }
    }
}

static Event seen_g(GId g, Seen seen)
{
    Event event = reporter_event(EV_SEEN_G);
    event.g = g;
    event.how = (uint8_t)seen;
    event.value = UNKNOWN_FUNC;
    return event;
}

/* One on a thread is reported every time, since another may have been seen there meanwhile. */
static void report_gs(Sampler *sampler, Reporter *reporter)
{
    int32_t reasons[MAX_REASONS];
    for (int8_t i = 0; i < sampler->reason_count; i++)
        reasons[i] = reporter_reason(reporter, sampler->reasons[i], strlen(sampler->reasons[i]));
    for (size_t i = 0; i < sampler->g_count && sampler->known_gs.count < MAX_GOROUTINES; i++) {
        const SampledG *g = &sampler->gs[i];
        Event event = seen_g(g->id, (Seen)g->seen);
        event.other = g->reason == NO_ID ? NO_ID : reasons[g->reason];
        const IdEntry *m = id_map_find(&sampler->known_ms, g->m);
        if (m) {
            event.m = reporter_thread(reporter, g->m);
            event.p = p_in_range(reporter, m->number);
        }
        IdEntry *known = id_map_add(&sampler->known_gs, g->id);
        if (m || known->stamp == 0 || known->state != g->seen ||
            known->number != (uint64_t)event.other)
            reporter_emit(reporter, event);
        known->state = g->seen;
        known->number = (uint64_t)event.other;
        known->stamp = sampler->samples;
    }
}

/* These go first, so that the model never holds more than the sample does. */
static void report_gone(Sampler *sampler, Reporter *reporter)
{
    IdMap *gs = &sampler->known_gs;
    for (size_t i = 0; i < sampler->g_count; i++) {
        IdEntry *known = id_map_find(gs, sampler->gs[i].id);
        if (known)
            known->stamp = sampler->samples;
    }
    for (size_t i = 0; i < gs->capacity; i++) {
        while (gs->entries[i].used && gs->entries[i].stamp != sampler->samples) {
            reporter_emit(reporter, seen_g((GId)gs->entries[i].id, SEEN_GONE));
            id_map_remove(gs, &gs->entries[i]);
        }
    }
}

static void report_figures(const Sampler *sampler, Reporter *reporter)
{
    const SchedLine *head = &sampler->head;
    const uint32_t *const lists[] = {head->local, head->ticks, sampler->statuses};
    const size_t procs = (size_t)reporter->procs;
    uint32_t numbers[SAMPLE_FIGURES + COUNT_OF(lists) * MAX_PROCS];
    Event event = reporter_event(EV_SAMPLE);
    for (; event.count < SAMPLE_FIGURES; event.count++)
        numbers[event.count] = narrow(head->numbers[event.count]);
    for (size_t list = 0; list < 1U + head->has_ticks + head->detailed; list++)
        for (size_t p = 0; p < procs; p++)
            numbers[event.count++] = lists[list][p];
    for (size_t p = 0; p < procs; p++)
        event.extra += head->local[p];
    event.how = head->numbers[KEY_STOPPING] == 1 ? WORLD_STOPS : WORLD_RUNS;
    event.gs = numbers;
    event.other = reporter->procs;
    event.value = sampler_uptime(sampler);
    reporter_emit(reporter, event);
}

Nanos sampler_uptime(const Sampler *sampler)
{
    return nanos_min((Nanos)sampler->head.id, NEVER / 4 / MILLISECOND) * MILLISECOND;
}

void sampler_report(Sampler *sampler, Reporter *reporter)
{
    if (!reporter_set_procs(reporter, sampler->head.numbers[KEY_PROCS]))
        return;
    sampler->samples++;
    if (sampler->head.detailed) {
        const bool is_whole = !sampler->lost_a_line && sampler_is_complete(sampler);
        note_ms(sampler, reporter);
        if (is_whole)
            report_gone(sampler, reporter);
        report_gs(sampler, reporter);
        report_ms(sampler, reporter, is_whole);
        if (sampler->g_lines > sampler->most_g_lines)
            sampler->most_g_lines = sampler->g_lines;
    }
    report_figures(sampler, reporter);
}

void sampler_forget(Sampler *sampler)
{
    id_map_free(&sampler->known_gs);
    id_map_free(&sampler->known_ms);
    sampler->samples = 0;
    sampler->most_g_lines = 0;
}

void sampler_free(Sampler *sampler)
{
    sampler_forget(sampler);
    free(sampler->ms);
    free(sampler->gs);
}
