/* Keyframes of format 1 were the memory of gmpscope 0.1.0's model, on a 64-bit little-endian
 * machine. They are pieces, each with its size in the 8 bytes before it: HEADER, the active cues,
 * the Model, and then what each pointer led to. These schemas describe that memory, so they never
 * change. */
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/record/keyframe.h"

static const struct {
    uint32_t piece_size[2];
    char release[16];
    uint32_t layout, sizes[8];
} HEADER = {{52}, "0.1.0", 2, {65000, 64, 504, 96, 120, 1984, 24, 39}};

static size_t buckets_length(const void *rows)
{
    return bytes_get_little(rows, 1) * 128; /* from `used` */
}

static size_t index_length(const void *model)
{
    return bytes_get_little((const uint8_t *)model + 64936, 4) + 1; /* from `bucket_mask` */
}

static size_t lives_length(const void *model)
{
    const uint64_t life_count = bytes_get_little((const uint8_t *)model + 64992, 8);
    return life_count < 4096 ? life_count : 4096;
}

// clang-format off
#define ROW(x, at, of_kind, ...) {#x, .offset = (at), .kind = MEMBER_##of_kind, __VA_ARGS__}
#define U8(x, at) ROW(x, at, NUMBER, .size = 1)
#define I16(x, at) ROW(x, at, NUMBER, .size = 2, .is_signed = true)
#define I32(x, at) ROW(x, at, NUMBER, .size = 4, .is_signed = true)
#define U32(x, at) ROW(x, at, NUMBER, .size = 4)
#define N64(x, at) ROW(x, at, NUMBER, .size = 8)
#define TEXT(x, at, bytes) ROW(x, at, TEXT, .size = (bytes))
#define NAME(x, at) ROW(x, at, TEXT, .size = 64, .is_pointer = true)
#define FIXED(x, at, Type, n) ROW(x, at, ITEMS, .of = &V1_##Type, .count = (n))
#define OWNED(x, at, Type, length) ROW(x, at, ITEMS, .of = &V1_##Type, .is_pointer = true, length)
#define ARRAY(x, at, Type, ...) ROW(x, at, ITEMS, .of = &V1_##Type, .is_pointer = true, .counter = &(const Member)__VA_ARGS__)
#define SCHEMA(Type, bytes, ...) static const Schema V1_##Type = {#Type, bytes, SCHEMA_ROWS(__VA_ARGS__)}

/* Name and offset. The rows that lead to pointers are in the order of their pieces. */
SCHEMA(uint8_t, 1, U8(, 0));
SCHEMA(uint32_t, 4, U32(, 0));
SCHEMA(uint64_t, 8, N64(, 0));
SCHEMA(Name, 8, NAME(, 0));
SCHEMA(Event, 56, N64(t, 0), N64(value, 8), U32(g, 16), I32(other, 20), U32(extra, 24),
    U32(line, 28), I16(p, 32), I16(m, 34), U8(kind, 36), U8(how, 37), U32(count, 40));
SCHEMA(Settings, 112, U32(clock, 0), N64(seed, 8), N64(speed, 16), I32(procs, 24), U32(steal, 28),
    U32(idle, 32), U32(search, 36), U8(runnext, 40), U32(ring, 44), U32(global_check, 48),
    U32(preempt, 52), N64(slice, 56), U32(handoff, 64), U32(dice, 68), I32(dc, 72), U8(crit, 76),
    U8(fumble, 77), U32(advantage, 80), N64(roll_cost, 88), N64(op_cost, 96), U32(work, 104),
    U8(pace, 108));
SCHEMA(GList, 12, U32(head, 0), U32(tail, 4), U32(length, 8));
SCHEMA(DiceTally, 264, N64(rolls, 0), N64(failed, 8), N64(stole, 16), N64(empty, 24),
    N64(crits, 32), N64(fumbles, 40), FIXED(faces, 48, uint64_t, 20),
    FIXED(rolls_under, 208, uint64_t, 3), N64(expected_passes, 232), N64(searches, 240),
    N64(searches_passed, 248), N64(expected_searches_passed, 256));
SCHEMA(Totals, 376, N64(created, 0), N64(finished, 8), N64(attempts, 16), N64(steals, 24),
    N64(stolen, 32), N64(preemptions, 40), N64(syscalls, 48), N64(handoffs, 56), N64(spills, 64),
    N64(lock_waits, 72), N64(lock_wait_time, 80), U32(peak_threads, 88), U32(peak_global, 92),
    U32(peak_alive, 96), N64(wasted, 104), FIXED(dice, 112, DiceTally, 1));
SCHEMA(Note, 272, FIXED(event, 0, Event, 1), N64(number, 56), U32(repeats, 64), U32(displaced, 68),
    U32(last_g, 72), I32(func, 76), I32(object, 80), N64(duration, 88), U32(held, 96),
    U32(about, 100), U32(roll, 104), U8(inherited, 108), FIXED(gs, 112, uint32_t, 8),
    TEXT(text, 112, 160));
SCHEMA(Notes, 17416, FIXED(items, 0, Note, 64), N64(count, 17408));
SCHEMA(Spread, 32, N64(p50, 0), N64(p99, 8), N64(max, 16), N64(mean, 24));
SCHEMA(FuncSummary, 176, TEXT(name, 0, 64), N64(created, 64), N64(finished, 72), N64(runs, 80),
    N64(found, 88), N64(waits, 96), N64(lives, 104), FIXED(wait, 112, Spread, 1),
    FIXED(life, 144, Spread, 1));
SCHEMA(WatchedTotals, 104, N64(samples, 0), N64(torn, 8), N64(dropped_bytes, 16),
    N64(output_lines, 24), N64(found, 32), N64(threads, 40), N64(peak_threads, 48),
    N64(peak_local, 56), N64(gc_cycles, 64), N64(pauses, 72), N64(mark_time, 80),
    N64(pause_time, 88), N64(longest_pause, 96));
SCHEMA(Summary, 1984, TEXT(scenario, 0, 1024), TEXT(part, 1024, 64), TEXT(ended, 1088, 64),
    FIXED(settings, 1152, Settings, 1), N64(elapsed, 1264), FIXED(totals, 1272, Totals, 1),
    N64(alive, 1648), N64(waiting, 1656), N64(queued, 1664), N64(running, 1672), N64(threads, 1680),
    N64(peak_alive, 1688), N64(peak_global, 1696), N64(peak_threads, 1704), N64(busy, 1712),
    N64(utilisation, 1720), N64(pass_rate, 1728), N64(pass_odds, 1736), N64(search_rate, 1744),
    N64(search_odds, 1752), FIXED(wait, 1760, Spread, 1),
    ARRAY(funcs, 1792, FuncSummary, N64(, 1800)), N64(func_count, 1800), U8(is_watched, 1808),
    U32(knows, 1812), TEXT(source, 1816, 64), FIXED(watched, 1880, WatchedTotals, 1));
SCHEMA(Bucket, 16, N64(count, 0), N64(largest, 8));
SCHEMA(HistogramRows, 64, U8(used, 0), FIXED(place, 1, uint8_t, 57),
    ROW(buckets, 64, ITEMS, .of = &V1_Bucket, .length = buckets_length));
SCHEMA(Histogram, 40, N64(count, 0), N64(min, 8), N64(max, 16), N64(sum, 24),
    OWNED(rows, 32, HistogramRows, .count = 1));
SCHEMA(ModelFunc, 120, NAME(name, 0), N64(created, 8), N64(finished, 16), N64(runs, 24),
    N64(found, 32), FIXED(wait, 40, Histogram, 1), FIXED(life, 80, Histogram, 1));
SCHEMA(Look, 20, U32(state, 0), U32(from, 4), U8(fairness, 8), U8(stealing, 9), I32(pass, 12),
    I32(victim, 16));
SCHEMA(Span, 24, N64(start, 0), U32(g, 8), I16(partner, 12), U8(kind, 14), U8(marks, 15),
    U8(busy, 16));
SCHEMA(Lane, 24, ARRAY(spans, 0, Span, N64(, 8)), N64(count, 8));
SCHEMA(Point, 16, N64(t, 0), U32(value, 8), U32(peak, 12));
SCHEMA(Series, 24, ARRAY(points, 0, Point, N64(, 8)), N64(count, 8));
SCHEMA(ModelP, 504, U32(state, 0), N64(since, 8), I32(m, 16), I32(lost_m, 20), N64(handed_at, 24),
    U32(g, 32), N64(running_since, 40), N64(work_start, 48), N64(work_end, 56), U32(work, 64),
    U8(signalled, 68), U32(runnext, 72), FIXED(local, 76, GList, 1), U32(tick, 88),
    FIXED(look, 92, Look, 1), N64(busy, 112), N64(runs, 120), N64(steals, 128), N64(loot, 136),
    N64(robbed, 144), FIXED(dice, 152, DiceTally, 1), I32(streak, 416), I32(best_streak, 420),
    I32(worst_streak, 424), OWNED(loot_from, 432, uint32_t, .count = 256),
    FIXED(lane, 440, Lane, 1), FIXED(queue, 464, Series, 1), N64(absent, 488), U32(tries, 496),
    U32(passed_roll, 500));
SCHEMA(ModelM, 96, U32(state, 0), N64(since, 8), N64(until, 16), I32(p, 24), U32(g, 28),
    U8(blocked, 32), N64(blocked_since, 40), N64(blocked_until, 48), N64(id, 56), I32(lost_p, 64),
    FIXED(lane, 72, Lane, 1));
SCHEMA(Names, 24, ARRAY(items, 0, Name, N64(, 8)), N64(count, 8));
SCHEMA(ModelG, 64, N64(born, 0), N64(since, 8), N64(wait_value, 16), U32(id, 24), U32(n, 28),
    I32(func, 32), U32(line, 36), I32(object, 40), U32(prev, 44), U32(next, 48), U32(chain, 52),
    I16(p, 56), U8(place, 58), U8(reason, 59));
SCHEMA(Sample, 3104, N64(t, 0), FIXED(figures, 8, uint32_t, 6), FIXED(lists[0], 32, uint32_t, 256),
    FIXED(lists[1], 1056, uint32_t, 256), FIXED(lists[2], 2080, uint32_t, 256));
SCHEMA(Reason, 44, TEXT(name, 0, 40), U32(waiting, 40));
SCHEMA(OutputLine, 241, TEXT(text, 0, 240), U8(on_stderr, 240));
SCHEMA(Output, 21584, N64(count, 96), FIXED(ring, 6108, OutputLine, 64)); /* within Watched */
SCHEMA(Watched, 21584, U8(on, 0), U32(knows, 4), TEXT(what, 8, 64),
    FIXED(totals, 72, WatchedTotals, 1), FIXED(sample, 176, Sample, 1), N64(widest_thread, 3280),
    FIXED(reasons, 3288, Reason, 64), U32(reason_count, 6104),
    U32(highest_failed, 21532), U32(lowest_passed, 21536), U8(marking, 21540), U8(paused, 21541),
    N64(marking_since, 21544), N64(paused_since, 21552), FIXED(collector, 21560, Lane, 1));
SCHEMA(Happening, 64, N64(t, 0), N64(duration, 8), N64(value, 16), U32(about, 24), U32(g, 28),
    I32(other, 32), I32(object, 36), I32(func, 40), U32(extra, 44), U32(line, 48), I16(p, 52),
    I16(m, 54), U8(kind, 56), U8(how, 57), U8(inherited, 58));
SCHEMA(Model, 65000, U32(detail, 0), N64(events, 8), N64(now, 16), TEXT(violation, 24, 256),
    TEXT(scenario, 280, 1024), TEXT(title, 1304, 1024), TEXT(part, 2328, 64), I32(part_index, 2392),
    N64(started, 2400), N64(last_exit, 2408), N64(ended_at, 2416), U8(ended, 2424),
    U32(ending, 2428), TEXT(end_message, 2432, 1024), U32(end_line, 3456), U8(awaiting_roll, 3460),
    FIXED(asked_roll, 3464, Event, 1), FIXED(settings, 3520, Settings, 1), N64(earlier_count, 3640),
    FIXED(fired, 3648, uint64_t, 39), N64(func_count, 3968), N64(g_capacity, 4032),
    I32(p_count, 4048), I32(m_count, 4064), FIXED(global, 4068, GList, 1),
    FIXED(waiting, 4080, GList, 7), U32(queued, 4164), I32(running, 4168), N64(sysmon_looked, 4176),
    N64(sysmon_sleep, 4184), FIXED(totals, 4192, Totals, 1), FIXED(last, 26152, Note, 1),
    FIXED(story, 26424, Notes, 1), FIXED(steps, 43840, Notes, 1), FIXED(rolls, 61256, Event, 64),
    U32(bucket_mask, 64936), U32(free_slots, 64940), I32(vacant, 64944), U32(threads_held, 64948),
    N64(lane_limit, 64952), N64(roll_odds, 64960), N64(search_odds, 64968), N64(life_count, 64992),
    ARRAY(earlier, 3632, Summary, N64(, 3640)), ARRAY(funcs, 3960, ModelFunc, N64(, 3968)),
    ARRAY(ps, 4040, ModelP, U32(, 4048)), ARRAY(ms, 4056, ModelM, U32(, 4064)),
    FIXED(chans, 3976, Names, 1), FIXED(mutexes, 4000, Names, 1),
    ARRAY(gs, 4024, ModelG, N64(, 4032)), OWNED(buckets, 64928, uint32_t, .length = index_length),
    FIXED(global_queue, 64840, Series, 1), FIXED(threads_in_use, 64864, Series, 1),
    FIXED(alive, 64888, Series, 1), FIXED(watched, 4568, Watched, 1),
    FIXED(output, 4568, Output, 1), OWNED(lives, 64976, Happening, .length = lives_length));
// clang-format on

typedef struct {
    uint8_t *bytes; /* a copy of the keyframe, whose pointers are set to its own pieces */
    ByteReader in;
    ByteReader ms; /* this piece came early, straight after `ps` */
} Pieces;

static ByteReader take_piece(ByteReader *in)
{
    const uint8_t *size = bytes_take(in, 8).next;
    return bytes_take(in, in->failed ? 0 : bytes_get_little(size, 8));
}

/* Some arrays were stored as every item's first byte, then every item's second, and so on, with the
 * first 8 bytes of an item as a difference from the item before. */
static void join_planes(uint8_t *item, size_t item_size, size_t count)
{
    if (item_size <= 8 || item_size > 64 || count < 64 || count * item_size > 1 << 20)
        return;
    uint8_t *planes = memory_copy(item, count * item_size);
    for (size_t i = 0; i < count; i++, item += item_size) {
        for (size_t byte = 0; byte < item_size; byte++)
            item[byte] = planes[byte * count + i];
        if (i > 0)
            bytes_put_little(item,
                             bytes_get_little(item, 8) + bytes_get_little(item - item_size, 8), 8);
    }
    free(planes);
}

/* Points a pointer at its piece, and returns that. A piece of the wrong size fails the input. */
static uint8_t *attach(Pieces *pieces, const Member *member, uint8_t *owner)
{
    const Schema *of = member->of;
    const ByteReader piece = of == &V1_ModelM ? pieces->ms : take_piece(&pieces->in);
    if (of == &V1_ModelP)
        pieces->ms = take_piece(&pieces->in);
    const size_t size = (size_t)(piece.end - piece.next);
    uint8_t *data = size > 0 ? pieces->bytes + (piece.next - pieces->bytes) : NULL;
    memcpy(owner + member->offset, &data, sizeof data);
    if (!of)
        pieces->in.failed |= !data || data[size - 1] != '\0';
    else if (of == &V1_HistogramRows)
        pieces->in.failed |= data && size != of->size + buckets_length(data) * V1_Bucket.size;
    else if (size % of->size != 0 || size / of->size != member_length(member, owner))
        pieces->in.failed = true;
    else if (data)
        join_planes(data, of->size, size / of->size);
    return data;
}

static void attach_all(Pieces *pieces, const Schema *schema, uint8_t *item)
{
    for (size_t m = 0; m < schema->member_count && !pieces->in.failed; m++) {
        const Member *member = &schema->members[m];
        uint8_t *data = member->is_pointer ? attach(pieces, member, item) : item + member->offset;
        const size_t count = member->of ? member_length(member, item) : 0;
        for (size_t i = 0; i < count && !pieces->in.failed; i++)
            attach_all(pieces, member->of, data + i * member->of->size);
    }
}

bool keyframe_migrate_v1(const uint8_t *bytes, size_t size, ByteWriter *out)
{
    if (size < sizeof HEADER || memcmp(bytes, &HEADER, sizeof HEADER) != 0)
        return false;
    Pieces pieces = {.bytes = memory_copy(bytes, size)};
    pieces.in = (ByteReader){pieces.bytes + sizeof HEADER, pieces.bytes + size, false};
    const ByteReader cues = take_piece(&pieces.in);
    const Member root = OWNED(, 0, Model, .count = 1);
    uint8_t *model = NULL;
    if (attach(&pieces, &root, (uint8_t *)&model))
        attach_all(&pieces, &V1_Model, model);
    const bool whole = model && !pieces.in.failed && pieces.in.next == pieces.in.end;
    if (whole) {
        bytes_add_sized(out, cues.next, (size_t)(cues.end - cues.next));
        columns_write(out, &V1_Model, model);
    }
    free(pieces.bytes);
    return whole;
}
