#include "engine/model/schema.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

/* A loop for each size, since a keyframe may have millions of numbers. A double goes as its bits.
 */
// clang-format off
#define GET(type) \
    for (size_t i = 0; i < count; i++) { type n; memcpy(&n, at + i * stride, sizeof n); to[i] = n; }
#define PUT(type) \
    for (size_t i = 0; i < count; i++) memcpy(at + i * stride, &(type){(type)from[i]}, sizeof(type));

void member_get(const Member *member, const void *owners, size_t stride, size_t count, int64_t *to)
{
    const uint8_t *at = (const uint8_t *)owners + member->offset;
    switch (member->is_signed ? -(int32_t)member->size : (int32_t)member->size) {
    case -1: GET(int8_t) break; // NOLINT(bugprone-signed-char-misuse,cert-str34-c): no character
    case -2: GET(int16_t) break;
    case -4: GET(int32_t) break;
    case 1: GET(uint8_t) break;
    case 2: GET(uint16_t) break;
    case 4: GET(uint32_t) break;
    default: GET(int64_t)
    }
}

void member_put(const Member *member, void *owners, size_t stride, size_t count,
                const int64_t *from)
{
    uint8_t *at = (uint8_t *)owners + member->offset;
    switch (member->size) {
    case 1: PUT(uint8_t) break;
    case 2: PUT(uint16_t) break;
    case 4: PUT(uint32_t) break;
    default: PUT(int64_t)
    }
}
// clang-format on

const void *member_data(const Member *member, const void *owner)
{
    const void *data = (const uint8_t *)owner + member->offset;
    if (member->is_pointer)
        memcpy(&data, data, sizeof data);
    return data;
}

size_t member_length(const Member *member, const void *owner)
{
    int64_t counted = 0;
    if (member->counter) {
        member_get(member->counter, owner, 0, 1, &counted);
        return (size_t)counted;
    }
    if (member->length)
        return member->length(owner);
    return member_data(member, owner) ? member->count : 0;
}

void member_fit_capacity(const Member *member, void *owner)
{
    member_put(member, owner, 0, 1, &(int64_t){(int64_t)member_length(member - 1, owner)});
}

typedef enum { WALK_MEASURE, WALK_COPY, WALK_FREE } Walk;

static size_t walk_items(Walk walk, const Schema *schema, uint8_t *items, size_t count);

static bool owns_memory(const Schema *schema)
{
    for (size_t m = 0; m < schema->member_count; m++) {
        const Member *member = &schema->members[m];
        if (member->is_pointer || (member->of && owns_memory(member->of)))
            return true;
    }
    return false;
}

static size_t walk_member(Walk walk, const Member *member, uint8_t *owner)
{
    uint8_t *data = owner + member->offset;
    if (member->is_pointer)
        memcpy(&data, owner + member->offset, sizeof data);
    if (!data)
        return 0;
    const size_t count = member->of ? member_length(member, owner) : 0;
    const size_t size = member->of ? count * member->of->size : strlen((const char *)data) + 1;
    if (member->is_pointer && walk == WALK_COPY) {
        data = memcpy(memory_in_bulk(memory_resize(NULL, size, 1), size), data, size);
        memcpy(owner + member->offset, &data, sizeof data);
    }
    const size_t within = member->of ? walk_items(walk, member->of, data, count) : 0;
    if (member->is_pointer && walk == WALK_FREE)
        free(data);
    return within + (member->is_pointer ? size : 0);
}

/* Returns the bytes that the items own. Only WALK_COPY writes to them. */
static size_t walk_items(Walk walk, const Schema *schema, uint8_t *items, size_t count)
{
    if (count > 1 && !owns_memory(schema))
        return 0;
    size_t bytes = 0;
    for (size_t m = 0; m < schema->member_count; m++) {
        const Member *member = &schema->members[m];
        for (size_t i = 0; (member->of || member->is_pointer) && i < count; i++)
            bytes += walk_member(walk, member, items + i * schema->size);
        for (size_t i = 0; member->kind == MEMBER_CAPACITY && walk == WALK_COPY && i < count; i++)
            member_fit_capacity(member, items + i * schema->size);
    }
    return bytes;
}

size_t schema_owned_bytes(const Schema *schema, const void *item)
{
    uint8_t *unchanged = NULL;
    memcpy(&unchanged, &item, sizeof item);
    return walk_items(WALK_MEASURE, schema, unchanged, 1);
}

void *schema_clone(const Schema *schema, const void *item)
{
    uint8_t *copy = memory_copy(item, schema->size);
    walk_items(WALK_COPY, schema, copy, 1);
    return copy;
}

void schema_free_owned(const Schema *schema, void *item)
{
    walk_items(WALK_FREE, schema, item, 1);
}
