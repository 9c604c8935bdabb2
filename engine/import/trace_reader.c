/* Merges the threads' events into one order. Their clocks nearly agree, so the earliest event is
 * tried first; but it is taken only if the state allows it, and else the next earliest is tried. */
#include "engine/import/trace_reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/import/trace_state.h"

enum { OLDEST_VERSION = 22, NEWEST_VERSION = 26, EVENTS_AT_ONCE = 128, MOST_CURSORS = 16384 };

static const char HEADER_START[] = "go 1.";

/* Where one thread has got to. */
typedef struct {
    GoEvent event;
    Bytes bytes;
    size_t next_batch;
    TraceThread thread;
} Cursor;

struct TraceReader {
    Generation generation;
    TraceState state;
    Cursor *cursors;
    Cursor **order; /* of those that have an event left: the earliest last */
    size_t count;
    bool open; /* a generation is being merged */
    uint64_t first_tick;
    double tick_length;
};

/* Go's version in a header, or 0. */
static uint32_t version_in(const char *head, size_t size)
{
    static const char after[] = " trace\0\0\0";
    size_t at = strlen(HEADER_START);
    if (size <= at || memcmp(head, HEADER_START, at) != 0)
        return 0;
    uint32_t version = 0;
    for (; at < size && version < 1000 && head[at] >= '0' && head[at] <= '9'; at++)
        version = version * 10 + (uint32_t)(head[at] - '0');
    return at < size && size - at <= sizeof after && memcmp(head + at, after, size - at) == 0
               ? version
               : 0;
}

/* A header names the Go that brought the format in, and some lasted for several. */
static const char *later_versions(uint32_t version)
{
    return version == 11   ? " to 1.18"
           : version == 19 ? " or 1.20"
           : version == 23 ? " or 1.24"
                           : "";
}

bool trace_is_header(const char *head, size_t size)
{
    return version_in(head, size) != 0;
}

TraceReader *trace_reader_new(Reporter *reporter, const char *head, size_t size)
{
    TraceReader *reader = memory_alloc(1, sizeof *reader);
    const uint32_t version = version_in(head, size);
    reader->generation = (Generation){.reporter = reporter, .version = version, .position = size};
    reader->state = (TraceState){.reporter = reporter, .generation = &reader->generation};
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        reporter_fail(
            reporter, END_CUT,
            "this trace has the format of Go 1.%u%s, and gmpscope reads those of Go 1.%d to "
            "1.%d; %s",
            version, later_versions(version), OLDEST_VERSION, NEWEST_VERSION,
            version < OLDEST_VERSION ? "trace the program with a newer Go"
                                     : "a newer gmpscope may read it");
    return reader;
}

void trace_reader_free(TraceReader *reader)
{
    if (!reader)
        return;
    generation_free(&reader->generation);
    id_map_free(&reader->state.gs);
    id_map_free(&reader->state.thread_gs);
    free(reader->cursors);
    free(reader->order);
    free(reader);
}

void trace_reader_feed(TraceReader *reader, const char *bytes, size_t size)
{
    generation_feed(&reader->generation, bytes, size);
}

/* Reads the thread's next event. False if it has no more, or the trace is damaged. */
static bool step(const Generation *generation, Cursor *cursor)
{
    Bytes *bytes = &cursor->bytes;
    GoEvent *event = &cursor->event;
    if (bytes->next == bytes->end) {
        if (cursor->next_batch == generation->batch_count ||
            generation->batches[cursor->next_batch].thread != cursor->thread.id)
            return false;
        const Batch *batch = &generation->batches[cursor->next_batch++];
        bytes->next = generation->bytes + batch->start;
        bytes->end = bytes->next + batch->size;
        event->tick = batch->time;
    }
    /* A copy can stay in registers: a store to the event might change the cursor's own. */
    Bytes rest = *bytes;
    const size_t offset = (size_t)(rest.next - generation->bytes);
    event->type = *rest.next++;
    const uint32_t numbers = trace_numbers_of(event->type);
    if (numbers == 0)
        return generation_refuse(generation, offset, "an event is of no known type");
    event->tick += bytes_number(&rest);
    for (uint32_t i = 1; i < numbers; i++)
        event->args[i - 1] = bytes_number(&rest);
    bytes->next = rest.next;
    return !rest.overrun || generation_refuse(generation, offset, "an event is incomplete");
}

/* Moves order[at] towards the front, until the order is one of time again. */
static void sift(Cursor **order, size_t at)
{
    Cursor *cursor = order[at];
    for (; at > 0 && order[at - 1]->event.tick < cursor->event.tick; at--)
        order[at] = order[at - 1];
    order[at] = cursor;
}

static int by_thread(const void *left, const void *right)
{
    const Batch *a = left;
    const Batch *b = right;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static bool open_cursors(TraceReader *reader)
{
    Generation *generation = &reader->generation;
    const Batch *batches = generation->batches;
    const size_t room =
        1 + (generation->batch_count < MOST_CURSORS ? generation->batch_count : MOST_CURSORS);
    reader->cursors = memory_resize(reader->cursors, room, sizeof(Cursor));
    reader->order = memory_resize(reader->order, room, sizeof(Cursor *));
    for (size_t i = 0; i < generation->batch_count; i++) {
        if (i > 0 && batches[i].thread == batches[i - 1].thread)
            continue;
        if (reader->count == MOST_CURSORS)
            return reporter_fail(generation->reporter, END_LIMIT,
                                 "the trace has more than %d threads at once", MOST_CURSORS);
        Cursor *cursor = &reader->cursors[reader->count];
        *cursor = (Cursor){.next_batch = i,
                           .thread = trace_thread_resume(&reader->state, batches[i].thread)};
        if (!step(generation, cursor))
            return false;
        reader->order[reader->count] = cursor;
        sift(reader->order, reader->count++);
    }
    return true;
}

static bool begin_run(TraceReader *reader)
{
    Generation *generation = &reader->generation;
    char what[MAX_NAME];
    (void)snprintf(what, sizeof what, "Go 1.%u%s trace", generation->version,
                   later_versions(generation->version));
    reporter_begin(generation->reporter, "");
    reporter_learn(generation->reporter, KNOWS_TIME | KNOWS_STATES | KNOWS_CHANGES, what);
    generation_number_own_funcs(generation);
    generation_find_files(generation);
    for (size_t i = 0; i < generation->batch_count && !generation->reporter->failed;) {
        Cursor cursor = {.next_batch = i, .thread = {.id = generation->batches[i].thread}};
        while (step(generation, &cursor))
            trace_foresee(&reader->state, &cursor.event);
        i = cursor.next_batch;
    }
    return !generation->reporter->failed;
}

static bool open_generation(TraceReader *reader)
{
    Generation *generation = &reader->generation;
    const bool is_first = generation->count == 0;
    if (generation->batch_count > 0)
        qsort(generation->batches, generation->batch_count, sizeof(Batch), by_thread);
    if ((is_first && !begin_run(reader)) || !open_cursors(reader))
        return false;
    if (is_first) {
        reader->first_tick = reader->count > 0 ? reader->order[reader->count - 1]->event.tick : 0;
        reader->tick_length = (double)SECOND / (double)generation->frequency;
    }
    reader->open = true;
    return true;
}

static Nanos time_of(const TraceReader *reader, uint64_t tick)
{
    const double time =
        tick > reader->first_tick ? (double)(tick - reader->first_tick) * reader->tick_length : 0;
    return time < (double)(NEVER / 2) ? (Nanos)time : NEVER / 2;
}

static bool take_one(TraceReader *reader)
{
    const Generation *generation = &reader->generation;
    for (size_t at = reader->count; at-- > 0;) {
        Cursor *cursor = reader->order[at];
        if (!trace_can_happen(&reader->state, &cursor->thread, &cursor->event))
            continue;
        reporter_move_to(generation->reporter, time_of(reader, cursor->event.tick));
        trace_apply(&reader->state, &cursor->thread, &cursor->event);
        if (step(generation, cursor)) {
            sift(reader->order, at);
        } else {
            trace_thread_suspend(&reader->state, &cursor->thread);
            memmove(&reader->order[at], &reader->order[at + 1],
                    (--reader->count - at) * sizeof(Cursor *));
        }
        return !generation->reporter->failed;
    }
    const Cursor *earliest = reader->order[reader->count - 1];
    return generation_refuse(generation, (size_t)(earliest->bytes.next - generation->bytes),
                             "its events fit no order");
}

bool trace_reader_work(TraceReader *reader, bool at_end)
{
    if (!reader->open)
        return generation_gather(&reader->generation, at_end) && open_generation(reader);
    for (int32_t taken = 0; taken < EVENTS_AT_ONCE && reader->count > 0; taken++)
        if (!take_one(reader))
            return true;
    if (reader->count == 0) {
        generation_drop(&reader->generation);
        reader->open = false;
    }
    return true;
}
