#include "engine/import/generation.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum {
    LARGEST_BATCH = 64 << 10,
    LONGEST_BATCH_HEAD = 2 + 4 * 10,
    LARGEST_GENERATION = 1 << 30,
    DEEPEST_STACK = 128, /* one this deep has lost its outer frames */
};

void generation_feed(Generation *generation, const char *bytes, size_t size)
{
    if (size == 0)
        return;
    /* Not zeroed, so that room which is never used is never touched. */
    if (generation->size + size > generation->capacity) {
        generation->capacity = 2 * (generation->size + size);
        generation->bytes = memory_resize(generation->bytes, generation->capacity, 1);
    }
    memcpy(generation->bytes + generation->size, bytes, size);
    generation->size += size;
}

bool generation_refuse(const Generation *generation, size_t offset, const char *cause)
{
    return reporter_fail(generation->reporter, END_CUT,
                         "the trace is damaged near byte %" PRIu64 ": %s",
                         generation->position + offset, cause);
}

static bool takes_byte(Bytes *bytes, GoType type)
{
    const bool there = bytes->next < bytes->end && *bytes->next == type;
    bytes->next += there;
    return there;
}

static void read_strings(Generation *generation, Bytes *bytes)
{
    while (!bytes->overrun && takes_byte(bytes, GO_STRING)) {
        const uint64_t id = bytes_number(bytes);
        const uint64_t length = bytes_number(bytes);
        bytes->overrun |= length > (uint64_t)(bytes->end - bytes->next);
        if (bytes->overrun)
            return;
        IdEntry *string = id_map_add(&generation->strings, id);
        string->number = (uint64_t)(bytes->next - generation->bytes);
        string->stamp = (uint32_t)length;
        bytes->next += length;
    }
}

/* A frame is a program counter, a function, a file and a line. The innermost comes first. */
static void read_stacks(Generation *generation, Bytes *bytes)
{
    while (!bytes->overrun && takes_byte(bytes, GO_STACK)) {
        const uint64_t id = bytes_number(bytes);
        if (generation->reporter->files)
            id_map_add(&generation->frames, id)->number =
                (uint64_t)(bytes->next - generation->bytes);
        const uint64_t depth = bytes_number(bytes);
        uint64_t func = 0;
        for (uint64_t frame = 0; frame < depth && !bytes->overrun; frame++) {
            (void)bytes_number(bytes);
            func = bytes_number(bytes);
            (void)bytes_number(bytes);
            (void)bytes_number(bytes);
        }
        id_map_add(&generation->stacks, id)->number = depth < DEEPEST_STACK ? func : 0;
    }
}

static bool file_batch(Generation *generation, Batch batch)
{
    const uint8_t *start = generation->bytes + batch.start;
    Bytes bytes = {start, start + batch.size, false};
    if (takes_byte(&bytes, GO_STRINGS)) {
        generation->has_strings = true;
        read_strings(generation, &bytes);
    } else if (takes_byte(&bytes, GO_STACKS)) {
        read_stacks(generation, &bytes);
    } else if (takes_byte(&bytes, GO_SYNC) || (batch.size > 0 && *start == GO_FREQUENCY)) {
        if (takes_byte(&bytes, GO_FREQUENCY))
            generation->frequency = bytes_number(&bytes);
        return true;
    } else if (batch.size == 0 || *start == GO_CPU_SAMPLES) {
        return true;
    } else {
        generation->batches = memory_reserve(generation->batches, &generation->batch_capacity,
                                             generation->batch_count + 1, sizeof batch);
        generation->batches[generation->batch_count++] = batch;
        return true;
    }
    return (!bytes.overrun && bytes.next == bytes.end) ||
           generation_refuse(generation, batch.start, "a table makes no sense");
}

typedef enum { FRAME_TAKEN, FRAME_SHORT, FRAME_LAST, FRAME_BAD } Framing;

static Framing frame_batch(Generation *generation)
{
    const size_t left = generation->size - generation->framed;
    if (left == 0)
        return FRAME_SHORT;
    Bytes bytes = {generation->bytes + generation->framed, generation->bytes + generation->size,
                   false};
    if (takes_byte(&bytes, GO_END_OF_GENERATION)) {
        generation->framed++;
        return generation->number != 0 ? FRAME_LAST : FRAME_TAKEN;
    }
    const bool experimental = takes_byte(&bytes, GO_EXPERIMENTAL_BATCH);
    if (experimental)
        (void)bytes_number(&bytes);
    else if (!takes_byte(&bytes, GO_BATCH))
        return FRAME_BAD;
    const uint64_t number = bytes_number(&bytes);
    if (!bytes.overrun && generation->number != 0 && number != generation->number)
        return generation->version < 26 && number > generation->number ? FRAME_LAST : FRAME_BAD;
    Batch batch = {0};
    batch.thread = bytes_number(&bytes);
    batch.time = bytes_number(&bytes);
    const uint64_t size = bytes_number(&bytes);
    if (bytes.overrun)
        return left < LONGEST_BATCH_HEAD ? FRAME_SHORT : FRAME_BAD;
    if (number == 0 || size > LARGEST_BATCH)
        return FRAME_BAD;
    if (size > (uint64_t)(bytes.end - bytes.next))
        return FRAME_SHORT;
    batch.start = (size_t)(bytes.next - generation->bytes);
    batch.size = (size_t)size;
    generation->number = number;
    generation->framed = batch.start + batch.size;
    return experimental || file_batch(generation, batch) ? FRAME_TAKEN : FRAME_BAD;
}

static bool refuse_cut(const Generation *generation)
{
    return reporter_fail(generation->reporter, END_CUT,
                         "the trace is cut off at byte %" PRIu64 ", %s; a program must call "
                         "trace.Stop before it exits",
                         generation->position + generation->size,
                         generation->count > 0 ? "and its last second or so is lost"
                                               : "before any part of it is whole");
}

/* Before Go 1.26 nothing marks a generation's end but the next one's start, or the file's end
 * after the table of strings, which is written last. */
bool generation_gather(Generation *generation, bool at_end)
{
    Framing framing = FRAME_TAKEN;
    while (framing == FRAME_TAKEN)
        framing = frame_batch(generation);
    if (framing == FRAME_BAD)
        return generation_refuse(generation, generation->framed, "no batch of events starts there");
    if (framing == FRAME_LAST)
        return generation->frequency != 0 ||
               generation_refuse(generation, generation->framed, "a generation lacks its clock");
    if (generation->framed > LARGEST_GENERATION)
        return reporter_fail(generation->reporter, END_LIMIT,
                             "one generation of the trace is over the limit of 1 GiB");
    if (!at_end || (generation->size == 0 && generation->count > 0))
        return false;
    return (generation->version < 26 && generation->frequency != 0 && generation->has_strings) ||
           refuse_cut(generation);
}

void generation_drop(Generation *generation)
{
    generation->size -= generation->framed;
    memmove(generation->bytes, generation->bytes + generation->framed, generation->size);
    generation->position += generation->framed;
    generation->framed = generation->batch_count = 0;
    generation->number = generation->frequency = 0;
    generation->has_strings = false;
    generation->count++;
    id_map_free(&generation->strings);
    id_map_free(&generation->stacks);
    id_map_free(&generation->frames);
}

void generation_free(Generation *generation)
{
    id_map_free(&generation->strings);
    id_map_free(&generation->stacks);
    id_map_free(&generation->frames);
    free(generation->batches);
    free(generation->bytes);
}

const char *generation_string(const Generation *generation, uint64_t id, size_t *length)
{
    const IdEntry *string = id_map_find(&generation->strings, id);
    *length = string ? string->stamp : 0;
    return string ? (const char *)generation->bytes + string->number : "";
}

/* The answer is kept in the stack's `stamp`. */
int32_t generation_func(Generation *generation, uint64_t stack)
{
    IdEntry *entry = id_map_find(&generation->stacks, stack);
    if (!entry)
        return UNKNOWN_FUNC;
    if (!entry->flag) {
        size_t length = 0;
        const char *name = generation_string(generation, entry->number, &length);
        entry->stamp = (uint32_t)reporter_func(generation->reporter, name, length);
        entry->flag = true;
    }
    return (int32_t)entry->stamp;
}

static bool is_runtimes(const char *name, size_t length)
{
    static const char PACKAGE[] = "runtime";
    const size_t end = strlen(PACKAGE);
    return length > end && memcmp(name, PACKAGE, end) == 0 &&
           (name[end] == '.' || name[end] == '/');
}

/* Go numbers its stacks from 1, as it first meets them. */
void generation_number_own_funcs(Generation *generation)
{
    for (uint64_t stack = 1; stack <= generation->stacks.count; stack++) {
        const IdEntry *entry = id_map_find(&generation->stacks, stack);
        size_t length = 0;
        const char *name = entry ? generation_string(generation, entry->number, &length) : "";
        if (length > 0 && !is_runtimes(name, length))
            (void)generation_func(generation, stack);
    }
}

/* The answer is kept in the string's `state`, counted from NO_ID. */
int32_t generation_reason(Generation *generation, uint64_t string)
{
    IdEntry *entry = id_map_find(&generation->strings, string);
    if (!entry)
        return NO_ID;
    if (!entry->flag) {
        const char *name = (const char *)generation->bytes + entry->number;
        entry->state = (uint8_t)(reporter_reason(generation->reporter, name, entry->stamp) - NO_ID);
        entry->flag = true;
    }
    return entry->state + NO_ID;
}
