#include "engine/import/reporter.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "engine/event/settings.h"
#include "engine/model/watched.h"

enum { LONGEST_WHOLE_NAME = 32 };

static const Nanos LATEST = NEVER / 4;

void reporter_init(Reporter *reporter, const char *name)
{
    memset(reporter, 0, sizeof *reporter);
    Text text = TEXT_IN(reporter->name);
    text_add_printable(&text, name, strlen(name));
}

static void forget_run(Reporter *reporter)
{
    id_map_free(&reporter->funcs);
    id_map_free(&reporter->reasons);
    id_map_free(&reporter->slots);
    reporter->knows = 0;
    reporter->procs = reporter->thread_count = 0;
}

void reporter_free(Reporter *reporter)
{
    forget_run(reporter);
    outbox_free(&reporter->outbox);
}

void reporter_move_to(Reporter *reporter, Nanos t)
{
    reporter->now = nanos_max(reporter->now, nanos_min(t, LATEST));
}

void reporter_emit_text(Reporter *reporter, Event event, const char *text, size_t length)
{
    char buffer[MAX_TEXT];
    Text printable = TEXT_IN(buffer);
    text_add_printable(&printable, text, length);
    event.text = buffer;
    event.count = (uint32_t)printable.length;
    reporter_emit(reporter, event);
}

static void emit_name(Reporter *reporter, NameKind kind, int32_t index, const char *name)
{
    Event event = reporter_event(EV_NAME);
    event.how = (uint8_t)kind;
    event.other = index;
    reporter_emit_text(reporter, event, name, strlen(name));
}

static void emit_setting(Reporter *reporter, SettingId id, int64_t value, bool change)
{
    Event event = reporter_event(EV_SET);
    event.other = (int32_t)id;
    event.value = value;
    event.how = change ? SET_CHANGE : SET_OPENING;
    reporter_emit(reporter, event);
}

void reporter_begin(Reporter *reporter, const char *part)
{
    forget_run(reporter);
    Event start = reporter_event(EV_START);
    start.other = reporter->runs++ % MAX_PARTS;
    reporter_emit_text(reporter, start, part, reporter->runs > 1 ? strlen(part) : 0);
    emit_name(reporter, NAME_SCENARIO, NO_ID, reporter->name);
    if (reporter->title)
        emit_name(reporter, NAME_TITLE, NO_ID, reporter->title);
    (void)reporter_func(reporter, "?", 1);
}

void reporter_read_files(Reporter *reporter)
{
    go_files_read(reporter->files);
    for (size_t i = 0; i < reporter->files->joined_count; i++) {
        const GoFile *file = reporter->files->joined[i];
        Event event = reporter_event(EV_NAME);
        event.how = NAME_FILE;
        event.other = (int32_t)i;
        event.value = file->before;
        reporter_emit_text(reporter, event, file->name, strlen(file->name));
    }
}

void reporter_end(Reporter *reporter, Ending ending, const char *why)
{
    Event end = reporter_event(EV_END);
    end.how = (uint8_t)ending;
    if (reporter->runs > 0)
        reporter_emit_text(reporter, end, why, strlen(why));
}

bool reporter_fail(Reporter *reporter, Ending ending, const char *format, ...)
{
    if (reporter->failed)
        return false;
    char cause[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    reporter->failed = true;
    reporter->failure = ending;
    problem_set(&reporter->problem, "%s", cause);
    return problem_at(&reporter->problem, reporter->name, 0);
}

/* Samples are few and play in real time. A trace is dense, and pausing on each syscall would take
 * hours. Rolls have no time, so they keep `pace`, or all would show at once. */
void reporter_learn(Reporter *reporter, uint32_t knows, const char *what)
{
    const uint32_t added = knows & ~reporter->knows;
    if (added == 0)
        return;
    Event event = reporter_event(EV_SOURCE);
    event.extra = reporter->knows |= knows;
    reporter_emit_text(reporter, event, what, strlen(what));
    if (added & KNOWS_TIME) {
        emit_setting(reporter, SETTING_SPEED, knows & KNOWS_CHANGES ? SECOND / 50 : SECOND, false);
        emit_setting(reporter, SETTING_PACE, false, false);
    }
}

bool reporter_set_procs(Reporter *reporter, uint64_t procs)
{
    if (procs > MAX_PROCS)
        return reporter_fail(reporter, END_LIMIT,
                             "the program has at least %" PRIu64 " Ps, and the limit is %d; run it "
                             "with a lower GOMAXPROCS",
                             procs, MAX_PROCS);
    if (procs > 0 && (int32_t)procs != reporter->procs) {
        reporter->procs = (int32_t)procs;
        emit_setting(reporter, SETTING_PROCS, reporter->procs, false);
    }
    return true;
}

/* FNV-1a. With a few thousand names, 64 bits tell them apart. */
static uint64_t hash_of(const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
    return hash;
}

static int32_t intern(Reporter *reporter, NameKind kind, const char *name, size_t limit)
{
    IdMap *names = kind == NAME_FUNC ? &reporter->funcs : &reporter->reasons;
    const IdEntry *known = id_map_find(names, hash_of(name));
    if (known)
        return (int32_t)known->number;
    if (name[0] == '\0' || names->count == limit)
        return NO_ID;
    const size_t index = names->count;
    id_map_add(names, hash_of(name))->number = index;
    emit_name(reporter, kind, (int32_t)index, name);
    return (int32_t)index;
}

int32_t reporter_func(Reporter *reporter, const char *name, size_t length)
{
    size_t start = 0;
    for (size_t i = 0; length > LONGEST_WHOLE_NAME && i < length && name[i] != '['; i++)
        start = name[i] == '/' ? i + 1 : start;
    char buffer[MAX_NAME];
    Text text = TEXT_IN(buffer);
    text_add_printable(&text, name + start, length - start);
    const int32_t func = intern(reporter, NAME_FUNC, buffer, MAX_FUNCS);
    return func == NO_ID ? UNKNOWN_FUNC : func;
}

int32_t reporter_reason(Reporter *reporter, const char *name, size_t length)
{
    char buffer[REASON_SIZE];
    Text text = TEXT_IN(buffer);
    text_add_printable(&text, name, length);
    return intern(reporter, NAME_REASON, buffer, MAX_REASONS);
}

static int32_t free_slot(Reporter *reporter)
{
    if (reporter->thread_count < MAX_THREADS)
        return reporter->thread_count++;
    int32_t oldest = 0;
    for (int32_t slot = 1; slot < MAX_THREADS; slot++)
        oldest = reporter->thread_used[slot] < reporter->thread_used[oldest] ? slot : oldest;
    if (reporter->thread_used[oldest] == reporter->now)
        return NO_ID;
    id_map_remove(&reporter->slots, id_map_find(&reporter->slots, reporter->thread_ids[oldest]));
    return oldest;
}

int16_t reporter_thread(Reporter *reporter, uint64_t id)
{
    const IdEntry *known = id_map_find(&reporter->slots, id);
    const int32_t slot = known             ? (int32_t)known->number
                         : id <= INT64_MAX ? free_slot(reporter)
                                           : NO_ID;
    if (slot == NO_ID)
        return NO_ID;
    if (!known) {
        id_map_add(&reporter->slots, id)->number = (uint64_t)slot;
        reporter->thread_ids[slot] = id;
        Event event = reporter_event(EV_THREAD);
        event.m = (int16_t)slot;
        event.value = (int64_t)id;
        reporter_emit(reporter, event);
    }
    reporter->thread_used[slot] = reporter->now;
    return (int16_t)slot;
}
