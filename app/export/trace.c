/* The slices are the model's lanes, and the counters its series. They are read each time the clock
 * moves on, so what lasts for no time at all leaves no slice. */
#include "app/export/trace.h"

#include <inttypes.h>
#include <stdlib.h>

#include "app/output/writers.h"
#include "engine/base/memory.h"
#include "engine/report/sentence.h"

/* The format's processes, which we use as groups of tracks. */
typedef enum { GROUP_PROCS = 1, GROUP_THREADS, GROUP_QUEUES, GROUP_STORY } Group;
static const char *const GROUPS[] = {
    [GROUP_PROCS] = "Processors (P)",
    [GROUP_THREADS] = "Threads (M)",
    [GROUP_QUEUES] = "Queue lengths",
    [GROUP_STORY] = "Story",
};

/* Viewers take thread numbers to be unique over all processes, and 0 to be the idle task. */
enum { TRACKS_IN_GROUP = 10000 };
enum { STORY_REMARKS, STORY_COLLECTOR };

static const char *const SPANS[] = {
    [SPAN_SEARCHING] = "looking for work",
    [SPAN_RUNNING] = "running",
    [SPAN_SYSCALL] = "syscall",
    [SPAN_BLOCKED] = "blocked",
    [SPAN_POLLING] = "polling",
    [SPAN_MANY] = NULL,
    [SPAN_MARKING] = "marking",
    [SPAN_OFF_CORE] = "waiting for a core",
};

typedef struct {
    Span span; /* the slice that is open; its start is the trace's own */
    int32_t func;
    bool named;
    int64_t name;  /* a real thread's number, which may change */
    int64_t count; /* a P's counter as last written, plus 1 */
} Track;

struct Trace {
    FILE *out;
    const Model *model;
    Nanos from;
    uint64_t flows;
    int64_t global; /* as Track.count */
    Track ps[MAX_PROCS], collector;
    Track *ms;
    size_t m_capacity;
};

static void put_time(FILE *out, const char *key, Nanos t)
{
    fprintf(out, ",\"%s\":%" PRId64 ".%03" PRId64, key, t / MICROSECOND, t % MICROSECOND);
}

/* The caller adds its own fields, and the closing brace. */
static void begin(const Trace *trace, char phase, Group group, int32_t track, const char *name,
                  Nanos t)
{
    fprintf(trace->out, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d", phase, (int)group,
            (int)group * TRACKS_IN_GROUP + track);
    put_time(trace->out, "ts", t);
    fputs(",\"name\":", trace->out);
    write_json_string(trace->out, name);
}

static void name_track(const Trace *trace, Group group, int32_t track, const char *name)
{
    begin(trace, 'M', group, track, "thread_name", 0);
    fprintf(trace->out, ",\"args\":{\"name\":\"%s\"}}", name);
    begin(trace, 'M', group, track, "thread_sort_index", 0);
    fprintf(trace->out, ",\"args\":{\"sort_index\":%d}}", track);
}

Trace *trace_open(FILE *stream, const Model *model, Nanos from)
{
    Trace *trace = memory_alloc(1, sizeof *trace);
    trace->out = stream;
    trace->model = model;
    trace->from = from;
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", stream);
    for (Group group = GROUP_PROCS; group <= GROUP_STORY; group++)
        fprintf(
            stream,
            "%s\n{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":\"%s\"}}",
            group == GROUP_PROCS ? "" : ",", (int)group, GROUPS[group]);
    name_track(trace, GROUP_STORY, STORY_REMARKS, "Captions and marks");
    return trace;
}

void trace_begin_at(Trace *trace, Nanos from)
{
    trace->from = from;
}

static const char *span_name(const Span *span, Group group)
{
    if (group == GROUP_STORY && span->kind != SPAN_IDLE)
        return span->kind == SPAN_RUNNING ? "marking" : "stop the world";
    return span->kind < COUNT_OF(SPANS) ? SPANS[span->kind] : NULL;
}

static void end_slice(const Trace *trace, Track *track, Group group, int32_t index, Nanos end)
{
    const Span span = track->span;
    const Nanos start = nanos_max(span.start, trace->from);
    const char *state = span_name(&span, group);
    track->span.kind = SPAN_IDLE;
    if (!state || end <= start)
        return;
    char buffer[MAX_TEXT];
    Text name = TEXT_IN(buffer);
    if (span.g != NO_G)
        text_addf(&name, "G%u %s", span.g, model_func_name(trace->model, track->func));
    if (span.g == NO_G || span.kind != SPAN_RUNNING)
        text_addf(&name, "%s%s", span.g == NO_G ? "" : ": ", state);
    begin(trace, 'X', group, index, buffer, start);
    /* Viewers add microseconds in floating point, where slices that abut may overlap. */
    put_time(trace->out, "dur", end - start - 1);
    fprintf(trace->out, ",\"cat\":\"%s\",\"args\":{", state);
    if (span.g != NO_G)
        fprintf(trace->out, "\"g\":%u%s", span.g, span.partner == NO_ID ? "" : ",");
    if (span.partner != NO_ID && group == GROUP_PROCS)
        fprintf(trace->out, "\"m\":%" PRId64, model_m_id(trace->model, span.partner));
    else if (span.partner != NO_ID)
        fprintf(trace->out, "\"p\":%d", span.partner);
    fputs("}}", trace->out);
}

static void follow_lane(const Trace *trace, Track *track, Group group, int32_t index,
                        const Lane *lane)
{
    if (lane->count == 0)
        return;
    const Span *span = &lane->spans[lane->count - 1];
    if (span->kind == track->span.kind && span->g == track->span.g &&
        span->partner == track->span.partner)
        return;
    const Model *model = trace->model;
    end_slice(trace, track, group, index, model->now);
    const ModelG *g = span->g == NO_G ? NULL : model_g(model, span->g);
    track->span = *span;
    track->span.start = model->now;
    track->func = g ? g->func : NO_ID;
}

static void follow_series(const Trace *trace, int64_t *written, int32_t p, const Series *series)
{
    const int64_t length = series->count > 0 ? series->points[series->count - 1].value : 0;
    if (series->count == 0 || length + 1 == *written || length == NOT_SAMPLED)
        return;
    *written = length + 1;
    char name[MAX_NAME] = "global";
    if (p != NO_ID)
        (void)snprintf(name, sizeof name, "P%d", p);
    begin(trace, 'C', GROUP_QUEUES, 0, name, nanos_max(trace->model->now, trace->from));
    fprintf(trace->out, ",\"args\":{\"queued\":%" PRId64 "}}", length);
}

static void introduce(const Trace *trace, Track *track, Group group, int32_t index, int64_t number)
{
    char name[MAX_NAME] = "Garbage collector";
    if (track->named && track->name == number)
        return;
    if (group != GROUP_STORY)
        (void)snprintf(name, sizeof name, "%c%" PRId64, group == GROUP_PROCS ? 'P' : 'M', number);
    name_track(trace, group, index, name);
    track->named = true;
    track->name = number;
}

/* Writes what has changed, now that the model stays as it is until `next`. */
static void catch_up(Trace *trace, Nanos next)
{
    const Model *model = trace->model;
    if (next <= trace->from || next <= model->now)
        return;
    const bool queues = watched_knows(&model->watched, KNOWS_SAMPLES);
    trace->ms =
        memory_reserve(trace->ms, &trace->m_capacity, (size_t)model->m_count, sizeof(Track));
    for (int32_t p = 0; p < model->p_count; p++) {
        introduce(trace, &trace->ps[p], GROUP_PROCS, p, p);
        follow_lane(trace, &trace->ps[p], GROUP_PROCS, p, &model->ps[p].lane);
        if (queues)
            follow_series(trace, &trace->ps[p].count, p, &model->ps[p].queue);
    }
    for (int32_t m = 0; m < model->m_count; m++) {
        introduce(trace, &trace->ms[m], GROUP_THREADS, m, model_m_id(model, m));
        follow_lane(trace, &trace->ms[m], GROUP_THREADS, m, &model->ms[m].lane);
    }
    if (queues)
        follow_series(trace, &trace->global, NO_ID, &model->global_queue);
    if (model->watched.collector.count > 0)
        introduce(trace, &trace->collector, GROUP_STORY, STORY_COLLECTOR, 0);
    follow_lane(trace, &trace->collector, GROUP_STORY, STORY_COLLECTOR, &model->watched.collector);
}

static void end_slices(Trace *trace, Nanos end)
{
    for (int32_t p = 0; p < MAX_PROCS; p++)
        end_slice(trace, &trace->ps[p], GROUP_PROCS, p, end);
    for (size_t m = 0; m < trace->m_capacity; m++)
        end_slice(trace, &trace->ms[m], GROUP_THREADS, (int32_t)m, end);
    end_slice(trace, &trace->collector, GROUP_STORY, STORY_COLLECTOR, end);
}

static void put_sentence(const Trace *trace)
{
    char buffer[MAX_TEXT];
    Text sentence = TEXT_IN(buffer);
    sentence_write(&sentence, &trace->model->last, trace->model);
    fputs(",\"args\":{\"what\":", trace->out);
    write_json_string(trace->out, buffer);
    fputs("}}", trace->out);
}

/* Each end of a flow needs a slice to sit in. One a nanosecond long nests in whatever is there. */
static void put_steal(Trace *trace, int32_t victim, int32_t thief, Nanos t)
{
    trace->flows++;
    for (int32_t side = 0; side < 2; side++) {
        const int32_t p = side == 0 ? victim : thief;
        char name[MAX_NAME];
        (void)snprintf(name, sizeof name, side == 0 ? "robbed by P%d" : "stole from P%d",
                       side == 0 ? thief : victim);
        begin(trace, 'X', GROUP_PROCS, p, name, t);
        put_time(trace->out, "dur", 1);
        fputs(",\"cat\":\"steal\"", trace->out);
        put_sentence(trace);
        begin(trace, side == 0 ? 's' : 'f', GROUP_PROCS, p, "steal", t);
        fprintf(trace->out, ",\"cat\":\"steal\",\"id\":%" PRIu64 "%s}", trace->flows,
                side == 0 ? "" : ",\"bp\":\"e\"");
    }
}

static void put_instant(const Trace *trace, const Event *event)
{
    const bool on_p = event->p != NO_ID;
    begin(trace, 'i', on_p ? GROUP_PROCS : GROUP_STORY, on_p ? event->p : STORY_REMARKS,
          event_name(event->kind), event->t);
    fputs(",\"s\":\"t\",\"cat\":\"event\"", trace->out);
    put_sentence(trace);
}

void trace_before(Trace *trace, const Event *event)
{
    catch_up(trace, event->t);
    if (event->kind == EV_START)
        end_slices(trace, event->t); /* while their functions still have names */
}

void trace_after(Trace *trace, const Event *event)
{
    if (event->t < trace->from)
        return;
    /* A real program's log has the roll that stole, and no steal after it. */
    const bool logged =
        trace->model->watched.on && event->kind == EV_ROLL && event->how == ROLL_STOLE;
    if (logged || (event->kind == EV_STEAL && event->count > 0))
        put_steal(trace, event->other, event->p, event->t);
    else if (event_weight(event) == WEIGHT_NOTABLE || event->kind == EV_PRINT)
        put_instant(trace, event);
}

void trace_remark(Trace *trace, Nanos t, const char *kind, const char *text)
{
    if (t < trace->from || !text[0])
        return;
    begin(trace, 'i', GROUP_STORY, STORY_REMARKS, text, t);
    fprintf(trace->out, ",\"s\":\"t\",\"cat\":\"%s\"}", kind);
}

void trace_close(Trace *trace, Nanos end)
{
    catch_up(trace, nanos_max(end, trace->model->now + 1));
    end_slices(trace, end);
    fputs("\n]}\n", trace->out);

    free(trace->ms);
    free(trace);
}
