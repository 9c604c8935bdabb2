#include "engine/record/keyframe.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/base/version.h"
#include "engine/model/blocks.h"
#include "engine/report/summary.h"
#include "engine/record/codec.h"

/* Raise it when a field of the model moves or changes its meaning and no size below changes. */
enum { LAYOUT_VERSION = 2 };

typedef struct {
    char release[16];
    uint32_t version, sizes[8];
} Layout;

static const Layout LAYOUT = {GMPSCOPE_VERSION,
                              LAYOUT_VERSION,
                              {sizeof(Model), sizeof(ModelG), sizeof(ModelP), sizeof(ModelM),
                               sizeof(ModelFunc), sizeof(Summary), sizeof(Span), EV_KIND_COUNT}};

/* Most of a keyframe is histories: arrays of small items that each start with a rising time. They
 * pack a third smaller in planes, first every item's first byte and so on, with each time as a step
 * from the one before. That pays for more keyframes, and so for quicker seeks. A huge array is left
 * as it is, since the screen waits meanwhile. */
enum { LEAST_ITEMS = 64, LARGEST_ITEM = 64, LARGEST_IN_PLANES = 1 << 20 };

static bool goes_in_planes(const Block *block)
{
    return block->item_size > sizeof(uint64_t) && block->item_size <= LARGEST_ITEM &&
           block->size >= LEAST_ITEMS * block->item_size && block->size <= LARGEST_IN_PLANES;
}

static void split_into_planes(uint8_t *planes, const Block *block)
{
    const size_t count = block->size / block->item_size;
    const uint8_t *item = block->data;
    uint64_t before = 0;
    for (size_t i = 0; i < count; i++, item += block->item_size) {
        uint64_t t = 0;
        memcpy(&t, item, sizeof t);
        for (size_t byte = 0; byte < sizeof t; byte++)
            planes[byte * count + i] = (uint8_t)((t - before) >> 8 * byte);
        for (size_t byte = sizeof t; byte < block->item_size; byte++)
            planes[byte * count + i] = item[byte];
        before = t;
    }
}

static void join_planes(const uint8_t *planes, const Block *block)
{
    const size_t count = block->size / block->item_size;
    uint8_t *item = block->data;
    uint64_t t = 0;
    for (size_t i = 0; i < count; i++, item += block->item_size) {
        for (size_t byte = 0; byte < sizeof t; byte++)
            t += (uint64_t)planes[byte * count + i] << 8 * byte;
        memcpy(item, &t, sizeof t);
        for (size_t byte = sizeof t; byte < block->item_size; byte++)
            item[byte] = planes[byte * count + i];
    }
}

/* A keyframe is a row of pieces, each with its length before it: the layout, the props, the Model
 * struct, and the model's blocks. */
typedef struct {
    uint8_t *bytes; /* NULL only counts */
    size_t size;
} Output;

static void put_piece(Output *out, const void *piece, uint64_t size)
{
    if (out->bytes) {
        memcpy(out->bytes + out->size, &size, sizeof size);
        if (piece)
            memcpy(out->bytes + out->size + sizeof size, piece, size);
    }
    out->size += sizeof size + size;
}

static bool put_block(void *context, Block *block)
{
    Output *out = context;
    const bool measured = block->measure && block->data;
    put_piece(out, block->data, measured ? block->measure(block->data) : block->size);
    if (out->bytes && goes_in_planes(block))
        split_into_planes(out->bytes + out->size - block->size, block);
    return true;
}

static void put_model(Output *out, const Model *model, const Encoder *props)
{
    Model *shell = memory_copy(model, sizeof *model);
    put_piece(out, &LAYOUT, sizeof LAYOUT);
    put_piece(out, props ? props->bytes : NULL, props ? props->size : 0);
    put_piece(out, shell, sizeof *shell);
    model_visit_blocks(shell, put_block, out);
    free(shell);
}

size_t keyframe_size(const Model *model)
{
    Output out = {0};
    put_model(&out, model, NULL);
    return out.size;
}

uint8_t *keyframe_write(const Model *model, const ActiveCues *props, size_t *size)
{
    Encoder encoded = {0};
    for (size_t i = 0; i < props->count; i++) {
        const Event entry = active_cue_entry(&props->items[i]);
        encoder_add(&encoded, &entry);
    }
    const size_t room = keyframe_size(model) + encoded.size;
    Output out = {memory_in_bulk(memory_resize(NULL, room, 1), room), 0};
    put_model(&out, model, &encoded);
    free(encoded.bytes);
    *size = out.size;
    return out.bytes;
}

typedef struct {
    const uint8_t *next, *end;
    void **blocks; /* all that were allocated, since a model half read cannot be freed as one */
    size_t count, capacity;
} Input;

static const uint8_t *take_piece(Input *in, uint64_t *size)
{
    if ((size_t)(in->end - in->next) < sizeof *size)
        return NULL;
    memcpy(size, in->next, sizeof *size);
    const uint8_t *piece = in->next + sizeof *size;
    if (*size > (size_t)(in->end - piece))
        return NULL;
    in->next = piece + *size;
    return piece;
}

/* The pointer that the block has is its writer's, and means nothing here. A copy ends in a NUL, so
 * measuring one that should be text cannot run off its end. */
static bool take_block(void *context, Block *block)
{
    Input *in = context;
    uint64_t size = 0;
    const uint8_t *piece = take_piece(in, &size);
    if (!piece || (!block->measure && size != block->size))
        return false;
    block->data = NULL;
    if (size == 0)
        return true;
    in->blocks = memory_reserve(in->blocks, &in->capacity, in->count + 1, sizeof(void *));
    block->data = in->blocks[in->count++] = memory_copy(piece, size);
    if (goes_in_planes(block))
        join_planes(piece, block);
    return !block->measure || block->measure(block->data) == size;
}

static bool take_props(ActiveCues *props, const uint8_t *bytes, size_t size)
{
    Decoder decoder = {0};
    decoder_start(&decoder, bytes, size);
    for (Event entry; decoder_next(&decoder, &entry);)
        active_cues_add(props, &entry, (uint64_t)entry.value);
    const bool whole = !decoder.failed;
    decoder_free(&decoder);
    return whole;
}

Model *keyframe_read(const uint8_t *bytes, size_t size, bool trusted, ActiveCues *props)
{
    Input in = {.next = bytes, .end = bytes + size};
    uint64_t layout_size = 0;
    uint64_t props_size = 0;
    const uint8_t *layout = take_piece(&in, &layout_size);
    if (!layout || layout_size != sizeof LAYOUT || memcmp(layout, &LAYOUT, sizeof LAYOUT) != 0)
        return NULL;
    const uint8_t *encoded = take_piece(&in, &props_size);
    Block shell = {.size = sizeof(Model)};
    ActiveCues taken = {0};
    const bool sound = encoded && take_props(&taken, encoded, props_size) &&
                       take_block(&in, &shell) && model_visit_blocks(shell.data, take_block, &in) &&
                       in.next == in.end && (trusted || keyframe_check(shell.data));
    if (sound) {
        model_fit_blocks(shell.data);
        active_cues_copy(props, &taken);
    }
    for (size_t i = 0; !sound && i < in.count; i++)
        free(in.blocks[i]);
    free(in.blocks);
    active_cues_clear(&taken);
    return sound ? shell.data : NULL;
}
