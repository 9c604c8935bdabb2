/* Neighbours in a column are alike, so their differences are small and often repeat. Items go in
 * batches, so that each is still in the cache for its last column. */
#include "engine/record/columns.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"

enum { BATCH = 512, SIZE_BYTES = 4 };
enum { MOST_ALLOCATED = 512 << 20 }; /* since a few bytes can describe any number of items */

static size_t batch_at(size_t first, size_t count)
{
    return count - first < BATCH ? count - first : BATCH;
}

/* Returns the end of the output, with room for `size` more bytes. */
static uint8_t *make_room(ByteWriter *out, size_t size)
{
    if (out->size + size > out->capacity) {
        out->capacity = 2 * (out->size + size);
        out->bytes = memory_resize(out->bytes, out->capacity, 1);
    }
    return out->bytes + out->size;
}

static void add_number(ByteWriter *out, uint64_t number)
{
    const uint8_t *end = bytes_put_number(make_room(out, LONGEST_NUMBER), number);
    out->size = (size_t)(end - out->bytes);
}

void bytes_add_sized(ByteWriter *out, const void *bytes, size_t size)
{
    add_number(out, size);
    if (size > 0)
        memcpy(make_room(out, size), bytes, size);
    out->size += size;
}

static void write_numbers(ByteWriter *out, const Member *member, const uint8_t *items,
                          size_t stride, size_t count)
{
    int64_t values[BATCH];
    member_get(member, items, stride, count, values);
    uint8_t *end = make_room(out, 2 * count * LONGEST_NUMBER);
    uint64_t value = 0;
    uint64_t difference = 0;
    for (size_t i = 0; i < count;) {
        const bool repeats = (uint64_t)values[i] - value == difference;
        difference = (uint64_t)values[i] - value;
        value = (uint64_t)values[i++];
        end = bytes_put_number(end, zigzag(difference));
        const size_t first = i;
        for (; repeats && i < count && (uint64_t)values[i] == value + difference; i++)
            value += difference;
        if (repeats)
            end = bytes_put_number(end, i - first);
    }
    out->size = (size_t)(end - out->bytes);
}

static void write_items(ByteWriter *out, const Schema *schema, const uint8_t *items, size_t count);

static void write_column(ByteWriter *out, const Member *member, const uint8_t *items, size_t stride,
                         size_t count)
{
    bytes_add_sized(out, member->name, strlen(member->name));
    *make_room(out, 1 + SIZE_BYTES) = (uint8_t)member->kind;
    const size_t start = out->size += 1 + SIZE_BYTES;
    if (member->kind == MEMBER_NUMBER)
        write_numbers(out, member, items, stride, count);
    for (size_t i = 0; member->kind != MEMBER_NUMBER && i < count; i++) {
        const void *data = member_data(member, items + i * stride);
        if (member->of)
            write_items(out, member->of, data, member_length(member, items + i * stride));
        else
            bytes_add_sized(out, data, data ? strnlen(data, member->size) : 0);
    }
    bytes_put_little(out->bytes + start - SIZE_BYTES, out->size - start, SIZE_BYTES);
}

static bool is_stored(const Member *member)
{
    return member->kind != MEMBER_IGNORED && member->kind != MEMBER_CAPACITY;
}

static void write_items(ByteWriter *out, const Schema *schema, const uint8_t *items, size_t count)
{
    size_t columns = 0;
    for (size_t m = 0; m < schema->member_count; m++)
        columns += is_stored(&schema->members[m]);
    add_number(out, count);
    for (size_t first = 0; first < count; first += BATCH) {
        add_number(out, columns);
        for (size_t m = 0; m < schema->member_count; m++)
            if (is_stored(&schema->members[m]))
                write_column(out, &schema->members[m], items + first * schema->size, schema->size,
                             batch_at(first, count));
    }
}

void columns_write(ByteWriter *out, const Schema *schema, const void *item)
{
    write_items(out, schema, item, 1);
}

/* The functions below take a ByteReader of NULL for what the writer lacked, and fill in initial
 * values. They go by the order of our rows and not of the columns, so a count is known before its
 * use. */
typedef struct {
    const void *root;
    bool older, newer;
    size_t allocated;
} Reading;

/* Items `first` to `first + count` of an array. */
typedef struct {
    uint8_t *items; /* the first of those */
    size_t stride, first, count;
} Batch;

static bool take_numbers(ByteReader *column, int64_t *values, size_t count)
{
    ByteReader in = *column; /* in registers */
    uint64_t value = 0;
    uint64_t difference = 0;
    for (size_t i = 0; i < count;) {
        const uint64_t before = difference;
        difference = unzigzag(bytes_take_number(&in));
        uint64_t more = difference == before ? bytes_take_number(&in) : 0;
        if (more >= count - i)
            return false;
        do
            values[i++] = (int64_t)(value += difference);
        while (more-- > 0);
    }
    *column = in;
    return true;
}

static bool are_in_range(const Reading *reading, const Member *member, Batch batch,
                         const int64_t *values)
{
    int64_t most = 0;
    int64_t before = -1;
    if (member->limit)
        member_get(member->limit, reading->root, 0, 1, &most);
    if (member->rises && batch.first > 0)
        member_get(member, batch.items - batch.stride, 0, 1, &before);
    const uint64_t width = (uint64_t)most + (uint64_t)member->most - (uint64_t)member->least;
    bool sound = !member->limit || most >= member->least - member->most;
    for (size_t i = 0; width != UINT64_MAX && i < batch.count; i++)
        sound &= (uint64_t)values[i] - (uint64_t)member->least <= width;
    for (size_t i = 0; member->rises && i < batch.count; before = values[i++])
        sound &= values[i] > before;
    return sound;
}

static bool read_numbers(const Reading *reading, ByteReader *in, const Member *member, Batch batch)
{
    int64_t values[BATCH];
    if (!in)
        member_get(member, batch.items, batch.stride, batch.count, values); /* from set_defaults */
    for (size_t i = 0; !in && member->initial != 0 && i < batch.count; i++)
        values[i] = member->initial;
    if ((in && !take_numbers(in, values, batch.count)) ||
        !are_in_range(reading, member, batch, values))
        return false;
    member_put(member, batch.items, batch.stride, batch.count, values);
    return true;
}

/* Where a text or items go: in their owner, or in new memory that it points to. NULL if too much.
 */
static void *place_for(Reading *reading, const Member *member, uint8_t *owner, size_t count,
                       size_t size)
{
    if (!member->is_pointer)
        return owner + member->offset;
    if (count > (MOST_ALLOCATED - reading->allocated) / size)
        return NULL;
    reading->allocated += count * size;
    void *data = memory_in_bulk(memory_alloc(count, size), count * size);
    memcpy(owner + member->offset, &data, sizeof data);
    return data;
}

static bool read_text(Reading *reading, ByteReader *in, const Member *member, uint8_t *owner)
{
    char *buffer = place_for(reading, member, owner, 1, member->size);
    if (buffer && in) {
        const ByteReader stored = bytes_take(in, bytes_take_number(in));
        Text text = text_in(buffer, member->size);
        text_add_printable(&text, (const char *)stored.next, (size_t)(stored.end - stored.next));
    }
    return buffer != NULL;
}

static bool read_items(Reading *reading, ByteReader *in, const Schema *schema, uint8_t *items,
                       size_t count);

static bool read_array(Reading *reading, ByteReader *in, const Member *member, uint8_t *owner)
{
    const bool fixed = !member->counter && !member->length;
    const size_t count = fixed ? member->count : member_length(member, owner);
    const uint64_t stored = in ? bytes_take_number(in) : 0;
    reading->newer |= fixed && stored > count;
    if (stored > count || (in && !fixed && stored < count))
        return false;
    if (member->is_pointer && (fixed ? stored : count) == 0)
        return true;
    const Schema *of = member->of;
    uint8_t *items = place_for(reading, member, owner, count, of->size);
    return items && read_items(reading, in, of, items, (size_t)stored) &&
           read_items(reading, NULL, of, items + stored * of->size, count - (size_t)stored);
}

static bool read_column(Reading *reading, ByteReader *in, const Member *member, Batch batch)
{
    bool sound = member->kind != MEMBER_NUMBER || read_numbers(reading, in, member, batch);
    for (size_t i = 0; sound && member->kind != MEMBER_NUMBER && i < batch.count; i++) {
        uint8_t *owner = batch.items + i * batch.stride;
        if (member->kind == MEMBER_TEXT)
            sound = read_text(reading, in, member, owner);
        else if (member->kind == MEMBER_ITEMS)
            sound = read_array(reading, in, member, owner);
        else if (member->kind == MEMBER_CAPACITY)
            member_fit_capacity(member, owner);
    }
    return sound && (!in || (!in->failed && in->next == in->end));
}

static bool is_named(ByteReader name, const char *wanted)
{
    const size_t length = (size_t)(name.end - name.next);
    return wanted && strlen(wanted) == length && memcmp(name.next, wanted, length) == 0;
}

/* Gives each of our members its column, or leaves its `next` NULL. Columns are mostly in our order.
 */
static bool find_columns(Reading *reading, ByteReader *in, const Schema *schema,
                         ByteReader *columns)
{
    size_t m = 0;
    for (uint64_t left = bytes_take_number(in); left > 0; left--) {
        const ByteReader name = bytes_take(in, bytes_take_number(in));
        const uint8_t *header = bytes_take(in, 1 + SIZE_BYTES).next;
        const ByteReader column =
            bytes_take(in, in->failed ? 0 : bytes_get_little(header + 1, SIZE_BYTES));
        if (in->failed)
            return false;
        for (size_t tried = 1; !is_named(name, schema->members[m].name) &&
                               !is_named(name, schema->members[m].former_name);
             m = (m + 1) % schema->member_count) {
            reading->newer = tried++ == schema->member_count;
            if (reading->newer)
                return false;
        }
        if (is_stored(&schema->members[m]) && header[0] != schema->members[m].kind)
            return false;
        columns[m] = column;
    }
    return !in->failed;
}

static bool read_batch(Reading *reading, ByteReader *in, const Schema *schema, Batch batch)
{
    for (size_t i = 0; schema->set_defaults && i < batch.count; i++)
        schema->set_defaults(batch.items + i * batch.stride);
    ByteReader *columns = memory_alloc(schema->member_count, sizeof *columns);
    bool sound = !in || find_columns(reading, in, schema, columns);
    for (size_t m = 0; sound && m < schema->member_count; m++) {
        const Member *member = &schema->members[m];
        reading->older |= in && is_stored(member) && !columns[m].next;
        sound = read_column(reading, is_stored(member) && columns[m].next ? &columns[m] : NULL,
                            member, batch);
    }
    free(columns);
    for (size_t i = 0; sound && schema->is_sound && i < batch.count; i++)
        sound = schema->is_sound(batch.items + i * batch.stride);
    return sound;
}

static bool read_items(Reading *reading, ByteReader *in, const Schema *schema, uint8_t *items,
                       size_t count)
{
    bool sound = true;
    for (size_t first = 0; sound && first < count; first += BATCH)
        sound = read_batch(
            reading, in, schema,
            (Batch){items + first * schema->size, schema->size, first, batch_at(first, count)});
    return sound;
}

void *columns_read(ByteReader *in, const Schema *schema, ColumnsResult *result)
{
    uint8_t *item = memory_alloc(1, schema->size);
    Reading reading = {.root = item};
    if (bytes_take_number(in) == 1 && read_items(&reading, in, schema, item, 1) &&
        in->next == in->end) {
        *result = reading.older ? COLUMNS_OLDER : COLUMNS_SAME;
        return item;
    }
    *result = reading.newer ? COLUMNS_NEWER : COLUMNS_UNSOUND;
    schema_free_owned(schema, item);
    free(item);
    return NULL;
}
