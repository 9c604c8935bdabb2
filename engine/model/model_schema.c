/* Every member of the model, and of each struct in it, has one row here; a test fails if one has
 * none. Recordings store members by name, so rows can be added and moved freely.
 *
 * - The macros below make the rows, of the struct that T names: `{NUMBER(runs)}`, or for an array
 *   `{NUMBER(x_count)}, {ARRAY(xs, X, x_count)}, {CAPACITY(x_room)}`.
 * - Give an enum or an index its range, because a recording may hold any number. A row comes after
 *   the row of the count that it names.
 * - Where an older recording lacks a member it is 0, an empty text, or an index's least value, and
 *   an array has as many such items as its count says. `.initial = N` in the row overrides that.
 * - A renamed member needs `.former_name = "old"`, and a removed one leaves `{.name = "old"}`. */
#include "engine/model/fold.h"
#include "engine/model/life.h"
#include "engine/model/schema.h"
#include "engine/model/summary.h"

_Static_assert(NOTES_KEPT == 64 && ROLLS_KEPT == 64 && LIFE_KEPT == 4096,
               "recordings hold item i of a ring at i % its size: another size needs a migration");

static size_t bucket_count(const void *model)
{
    return (size_t)((const Model *)model)->bucket_mask + 1;
}

static size_t life_count(const void *model)
{
    return life_kept(model);
}

static void set_default_settings(void *settings)
{
    *(Settings *)settings = settings_default();
}

static bool settings_are_sound(const void *settings)
{
    bool sound = true;
    for (SettingId id = 0; sound && id < SETTING_COUNT; id++)
        sound = setting_allows(id, settings_get(settings, id)) ||
                settings_get(settings, id) == setting_info(id)->initial;
    return sound;
}

static bool dice_are_sound(const void *item)
{
    const DiceTally *dice = item;
    uint64_t faces = 0;
    for (size_t i = 0; i < DIE_FACES; i++)
        faces += dice->faces[i] <= dice->rolls ? dice->faces[i] : dice->rolls + 1;
    return faces == dice->rolls && dice->failed <= faces && dice->stole <= faces &&
           dice->failed + dice->stole + dice->empty == faces &&
           dice->searches_passed <= dice->searches && dice->searches <= faces &&
           dice->expected_passes >= 0 && dice->expected_passes <= (double)faces + 1 &&
           dice->expected_searches_passed >= 0 &&
           dice->expected_searches_passed <= (double)faces + 1;
}

static bool output_is_sound(const void *item)
{
    const Output *output = item;
    return output->size > 0 || output->count == 0;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): the arguments are types
#define OF(Type, x) (((Type *)NULL)->x)
#define IS_SIGNED(x) _Generic((x), signed char: 1, short: 1, int: 1, long: 1, long long: 1, bool: 0, \
    unsigned char: 0, unsigned short: 0, unsigned: 0, unsigned long: 0, unsigned long long: 0, double: 0)
#define PLACE(Type, x) .offset = offsetof(Type, x), .size = sizeof OF(Type, x), .is_signed = IS_SIGNED(OF(Type, x))
#define ROW(x, of_kind) .name = #x, .kind = of_kind, .offset = offsetof(T, x)
#define ROWS SCHEMA_ROWS
#define SCHEMA(Type, ...) static const Schema SCHEMA_##Type = {#Type, sizeof(Type), __VA_ARGS__}

/* Numbers: in a range; any, bools and doubles too; an index below a count in the Model; a time or
 * duration up to `now`. */
#define RANGE(x, from, to) .name = #x, .kind = MEMBER_NUMBER, PLACE(T, x), .least = from, .most = to
#define NUMBER(x) RANGE(x, _Generic(OF(T, x), bool: 0, default: INT64_MIN), _Generic(OF(T, x), bool: 1, default: INT64_MAX))
#define INDEX(x, from, end) RANGE(x, from, -1), .initial = from, .limit = &(const Member){PLACE(Model, end)}
#define PAST(x) RANGE(x, 0, 0), .limit = &(const Member){PLACE(Model, now)}
/* A char array, and an owned string. */
#define TEXT(x) ROW(x, MEMBER_TEXT), .size = _Generic(&OF(T, x), char(*)[]: sizeof OF(T, x))
#define NAME(x) ROW(x, MEMBER_TEXT), .size = _Generic(&OF(T, x), char **: MAX_NAME), .is_pointer = true
/* A struct or a fixed array; an owned array, whose length is given apart; one with a count. */
#define FIXED(x, Type) ROW(x, MEMBER_ITEMS), .of = &SCHEMA_##Type, \
    .count = _Generic(&OF(T, x), Type *: 1, Type(*)[]: sizeof OF(T, x) / sizeof(Type))
#define OWNED(x, Type) ROW(x, MEMBER_ITEMS), .of = &SCHEMA_##Type, .is_pointer = _Generic(&OF(T, x), Type **: true)
#define ARRAY(x, Type, n) OWNED(x, Type), .counter = &(const Member){PLACE(T, n)}
#define CAPACITY(x) .name = #x, .kind = MEMBER_CAPACITY, PLACE(T, x)
#define IGNORED(x) ROW(x, MEMBER_IGNORED)

#define PLAIN(Type) SCHEMA(Type, ROWS({"", .kind = MEMBER_NUMBER, .size = sizeof(Type), \
    .is_signed = IS_SIGNED((Type)0), .least = INT64_MIN, .most = INT64_MAX}))
PLAIN(uint8_t);
PLAIN(uint32_t);
PLAIN(uint64_t);

#define T Settings
#define SETTING_ROW(id, x, type) {NUMBER(x)},
SCHEMA(Settings, ROWS(SETTING_FIELDS(SETTING_ROW)), set_default_settings, settings_are_sound);
#undef T

#define T Event /* keyframe_check.c holds one that is in use to the rules of its kind */
SCHEMA(Event, ROWS({NUMBER(t)}, {NUMBER(value)}, {NUMBER(g)}, {NUMBER(other)}, {NUMBER(extra)},
    {NUMBER(line)}, {NUMBER(p)}, {NUMBER(m)}, {NUMBER(kind)}, {NUMBER(how)}, {NUMBER(count)},
    {IGNORED(gs)}, {IGNORED(text)}));
#undef T

#define T Note
SCHEMA(Note, ROWS({FIXED(event, Event)}, {NUMBER(number)}, {NUMBER(repeats)}, {NUMBER(displaced)},
    {NUMBER(last_g)}, {NUMBER(func)}, {NUMBER(object)}, {RANGE(duration, 0, NEVER)}, {NUMBER(held)},
    {NUMBER(about)}, {NUMBER(roll)}, {NUMBER(inherited)}, {FIXED(gs, uint32_t)}, {TEXT(text)}));
#undef T

#define T Notes
SCHEMA(Notes, ROWS({FIXED(items, Note)}, {NUMBER(count)}));
#undef T

#define T Happening
SCHEMA(Happening, ROWS({NUMBER(t)}, {RANGE(duration, 0, NEVER)}, {NUMBER(value)}, {NUMBER(about)},
    {NUMBER(g)}, {NUMBER(other)}, {NUMBER(object)}, {NUMBER(func)}, {NUMBER(extra)}, {NUMBER(line)},
    {NUMBER(p)}, {NUMBER(m)}, {NUMBER(kind)}, {NUMBER(how)}, {NUMBER(inherited)}));
#undef T

#define T Span
SCHEMA(Span, ROWS({PAST(start), .rises = true}, {NUMBER(g)}, {RANGE(partner, NO_ID, INT16_MAX)},
    {RANGE(kind, 0, SPAN_OFF_CORE)}, {NUMBER(marks)}, {NUMBER(busy)}, {NUMBER(victim)}, {NUMBER(loot)},
    {NUMBER(home)}, {NUMBER(func)}));
#undef T

#define T Lane
SCHEMA(Lane, ROWS({RANGE(count, 0, MAX_PIECES)}, {ARRAY(spans, Span, count)}, {CAPACITY(capacity)}));
#undef T

#define T Point
SCHEMA(Point, ROWS({PAST(t), .rises = true}, {NUMBER(value)}, {NUMBER(peak)}));
#undef T

#define T Series
SCHEMA(Series, ROWS({RANGE(count, 0, MAX_PIECES)}, {ARRAY(points, Point, count)}, {CAPACITY(capacity)}));
#undef T

#define T HistogramBucket
SCHEMA(HistogramBucket, ROWS({NUMBER(count)}, {RANGE(largest, 0, NEVER)}));
#undef T

#define T HistogramRows
SCHEMA(HistogramRows, ROWS({RANGE(used, 0, HISTOGRAM_ROWS)}, {FIXED(place, uint8_t)},
    {OWNED(buckets, HistogramBucket), .length = histogram_bucket_count}));
#undef T

#define T Histogram
SCHEMA(Histogram, ROWS({NUMBER(count)}, {RANGE(min, 0, NEVER)}, {NUMBER(max)}, {NUMBER(sum)},
    {FIXED(rows, HistogramRows)}), .is_sound = histogram_is_sound);
#undef T

#define T Blocked
SCHEMA(Blocked, ROWS({RANGE(total, 0, NEVER)}, {PAST(since)}, {NUMBER(count)}));
#undef T

#define T Waiter
SCHEMA(Waiter, ROWS({INDEX(g, 0, g_capacity)}, {NUMBER(object)}, {INDEX(prev, 0, waiters.count)},
    {INDEX(next, 0, waiters.count)}, {NUMBER(sibling)}, {NUMBER(reason)}));
#undef T

#define T Waiters
SCHEMA(Waiters, ROWS({RANGE(count, 1, UINT32_MAX), .initial = 1}, {ARRAY(items, Waiter, count)},
    {CAPACITY(capacity)}, {NUMBER(free)}, {NUMBER(g_count)}, {ARRAY(of_g, uint32_t, g_count)},
    {CAPACITY(g_capacity)}));
#undef T

#define T WaitLine
SCHEMA(WaitLine, ROWS({INDEX(head, 0, waiters.count)}, {NUMBER(tail)}, {NUMBER(length)}));
#undef T

#define T ModelSync /* in format 1, it was a name and no more */
SCHEMA(ModelSync, ROWS({NAME(name), .former_name = ""}, {NUMBER(exact)}, {NUMBER(measured)},
    {NUMBER(closed)}, {NUMBER(capacity)}, {NUMBER(buffered)}, {NUMBER(locked)}, {NUMBER(starving)},
    {NUMBER(holder)}, {NUMBER(holder_func)}, {NUMBER(holder_home)}, {NUMBER(holder_line)},
    {PAST(held_since)}, {NUMBER(readers)},
    {NUMBER(woken)}, {FIXED(senders, WaitLine)}, {FIXED(receivers, WaitLine)},
    {FIXED(lockers, WaitLine)}, {FIXED(blocked, Blocked)}, {NUMBER(uses)}, {PAST(used_at)}));
#undef T

#define T SyncTable
SCHEMA(SyncTable, ROWS({RANGE(count, 0, MAX_SYNC_OBJECTS)}, {ARRAY(items, ModelSync, count)},
    {CAPACITY(capacity)}));
#undef T

#define T Sheet
SCHEMA(Sheet, ROWS({TEXT(name)}, {RANGE(bonus, -MOST_MODIFIER, MOST_MODIFIER)},
    {RANGE(guard, -MOST_MODIFIER, MOST_MODIFIER)}, {RANGE(advantage, 0, ADVANTAGE_AGAINST)}));
#undef T

#define T Score
SCHEMA(Score, ROWS({RANGE(go, 0, NEVER / 2)}, {RANGE(careless, 0, NEVER / 2)},
    {RANGE(same_dice, 0, NEVER / 2)}));
#undef T

#define T DiceTally
SCHEMA(DiceTally, ROWS({RANGE(rolls, 0, INT64_MAX / 32)}, {NUMBER(failed)}, {NUMBER(stole)},
    {NUMBER(empty)}, {NUMBER(crits)}, {NUMBER(fumbles)}, {NUMBER(rerolls)}, {FIXED(faces, uint64_t)},
    {FIXED(rolls_under, uint64_t)}, {NUMBER(expected_passes)}, {NUMBER(searches)},
    {NUMBER(searches_passed)}, {NUMBER(expected_searches_passed)}), .is_sound = dice_are_sound);
#undef T

#define T Totals
SCHEMA(Totals, ROWS({NUMBER(created)}, {NUMBER(finished)}, {NUMBER(attempts)}, {NUMBER(steals)},
    {NUMBER(stolen)}, {NUMBER(preemptions)}, {NUMBER(syscalls)}, {NUMBER(handoffs)}, {NUMBER(spills)},
    {NUMBER(lock_waits)}, {RANGE(lock_wait_time, 0, NEVER)}, {NUMBER(peak_threads)},
    {NUMBER(peak_global)}, {NUMBER(peak_alive)}, {RANGE(wasted, 0, NEVER)}, {PAST(throttled)},
    {FIXED(dice, DiceTally)}));
#undef T

#define T ModelMachine
SCHEMA(ModelMachine, ROWS({NUMBER(off_core)}, {NUMBER(throttled)}, {PAST(throttled_since)},
    {RANGE(throttled_until, 0, NEVER)}));
#undef T

#define T Lag
SCHEMA(Lag, ROWS({PAST(overdue)}, {NUMBER(dispatches)}, {NUMBER(slow_dispatches)}));
#undef T

#define T ModelG
SCHEMA(ModelG, ROWS({PAST(born)}, {PAST(since)}, {NUMBER(wait_value)}, {NUMBER(id)}, {NUMBER(n)},
    {RANGE(func, 0, INT32_MAX)}, {NUMBER(line)}, {NUMBER(object)}, {INDEX(prev, 0, g_capacity)},
    {INDEX(next, 0, g_capacity)}, {INDEX(chain, 0, g_capacity)}, {INDEX(p, NO_ID, p_count)},
    {NUMBER(home)}, {RANGE(place, 0, G_WAITING)}, {RANGE(reason, 0, WAIT_REASON_COUNT - 1)},
    {NUMBER(locked)}));
#undef T

#define T GList
SCHEMA(GList, ROWS({INDEX(head, 0, g_capacity)}, {INDEX(tail, 0, g_capacity)}, {NUMBER(length)}));
#undef T

#define T Look
SCHEMA(Look, ROWS({RANGE(state, 0, LOOK_GAVE_UP)}, {RANGE(from, 0, FROM_WAIT)}, {NUMBER(fairness)},
    {NUMBER(stealing)}, {RANGE(pass, 0, INT16_MAX)}, {INDEX(victim, NO_ID, p_count)}));
#undef T

#define T ModelP
SCHEMA(ModelP, ROWS({RANGE(state, 0, P_MARKING)}, {RANGE(worker, 0, WORKER_IDLE)}, {PAST(since)}, {INDEX(m, NO_ID, m_count)},
    {INDEX(lost_m, NO_ID, m_count)}, {PAST(handed_at)}, {NUMBER(g)}, {PAST(running_since)},
    {NUMBER(work_start)}, {RANGE(work_end, 0, NEVER)}, {RANGE(work, 0, WORK_SPIN)}, {NUMBER(signalled)},
    {INDEX(runnext, 0, g_capacity)}, {FIXED(local, GList)}, {NUMBER(tick)}, {FIXED(look, Look)},
    {PAST(busy)}, {NUMBER(runs)}, {NUMBER(steals)}, {NUMBER(loot)}, {NUMBER(robbed)},
    {FIXED(sheet, Sheet)},
    {FIXED(dice, DiceTally)}, {RANGE(streak, -INT32_MAX, INT32_MAX)}, {NUMBER(best_streak)},
    {RANGE(worst_streak, -INT32_MAX, INT32_MAX)}, {OWNED(loot_from, uint32_t), .count = MAX_PROCS},
    {FIXED(lane, Lane)}, {FIXED(queue, Series)}, {PAST(absent)}, {NUMBER(tries)}, {NUMBER(passed_roll)}));
#undef T

#define T ModelM
SCHEMA(ModelM, ROWS({RANGE(state, 0, M_MARKING)}, {PAST(since)}, {NUMBER(until)},
    {INDEX(p, NO_ID, p_count)}, {NUMBER(g)}, {NUMBER(blocked)}, {PAST(blocked_since)},
    {NUMBER(blocked_until)}, {PAST(acquired_at)}, {NUMBER(id)},
    {NUMBER(locked_g)}, {NUMBER(off_core)}, {PAST(off_core_since)},
    {INDEX(lost_p, NO_ID, p_count)}, {FIXED(lane, Lane)}));
#undef T

#define T ModelFunc
SCHEMA(ModelFunc, ROWS({NAME(name)}, {NUMBER(created)}, {NUMBER(finished)}, {NUMBER(runs)},
    {NUMBER(found)}, {NUMBER(of_runtime)}, {NUMBER(homes)},
    {FIXED(wait, Histogram)}, {FIXED(life, Histogram)},
    {RANGE(starved, 0, NEVER)},
    {FIXED(blocked, Blocked)}));
#undef T

#define T Sample
SCHEMA(Sample, ROWS({PAST(t)}, {FIXED(figures, uint32_t)}, {FIXED(lists[0], uint32_t)},
    {FIXED(lists[1], uint32_t)}, {FIXED(lists[2], uint32_t)}, {NUMBER(stopping)}));
#undef T

#define T Reason
SCHEMA(Reason, ROWS({TEXT(name)}, {NUMBER(waiting)}));
#undef T

#define T OutputLine
SCHEMA(OutputLine, ROWS({TEXT(text)}, {PAST(t)}, {NUMBER(g)}, {NUMBER(func)}, {NUMBER(home)},
    {NUMBER(on_stderr)}));
#undef T

#define T Output /* in format 1, its size was always 64 */
SCHEMA(Output, ROWS({RANGE(count, 0, INT64_MAX)}, {RANGE(size, 0, OUTPUT_KEPT), .initial = 64},
    {ARRAY(ring, OutputLine, size)}, {CAPACITY(capacity)}), .is_sound = output_is_sound);
#undef T

#define T WatchedTotals
SCHEMA(WatchedTotals, ROWS({NUMBER(samples)}, {NUMBER(torn)}, {NUMBER(dropped_bytes)},
    {NUMBER(output_lines)}, {NUMBER(found)}, {NUMBER(threads)}, {NUMBER(peak_threads)},
    {NUMBER(peak_local)}, {NUMBER(gc_cycles)}, {NUMBER(pauses)}, {PAST(mark_time)}, {PAST(pause_time)},
    {NUMBER(stopping_samples)}, {NUMBER(longest_pause)}));
#undef T

#define T Watched
SCHEMA(Watched, ROWS({NUMBER(on)}, {NUMBER(knows)}, {TEXT(what)}, {FIXED(totals, WatchedTotals)},
    {FIXED(sample, Sample)}, {NUMBER(widest_thread)}, {FIXED(reasons, Reason)},
    {RANGE(reason_count, 0, MAX_REASONS)}, {.name = "output"}, {NUMBER(highest_failed)},
    {NUMBER(lowest_passed)}, {NUMBER(marking)}, {NUMBER(paused)}, {PAST(marking_since)},
    {PAST(paused_since)}, {NUMBER(all_stopped)}, {NUMBER(paused_by)}, {FIXED(collector, Lane)}));
#undef T

#define T ProgramFile
SCHEMA(ProgramFile, ROWS({TEXT(name)}, {NUMBER(before)}));
#undef T

#define T Program
SCHEMA(Program, ROWS({TEXT(go)}, {RANGE(file_count, 0, MAX_PROGRAM_FILES)},
    {ARRAY(files, ProgramFile, file_count)}, {CAPACITY(file_capacity)}));
#undef T

#define T Spread
SCHEMA(Spread, ROWS({NUMBER(p50)}, {NUMBER(p99)}, {NUMBER(max)}, {NUMBER(mean)}));
#undef T

#define T FuncSummary
SCHEMA(FuncSummary, ROWS({TEXT(name)}, {NUMBER(created)}, {NUMBER(finished)}, {NUMBER(runs)},
    {NUMBER(found)}, {NUMBER(waits)}, {NUMBER(lives)}, {FIXED(wait, Spread)}, {FIXED(life, Spread)},
    {NUMBER(starved)},
    {RANGE(blocked, 0, NEVER)}));
#undef T

#define T Summary
SCHEMA(Summary, ROWS({TEXT(scenario)}, {TEXT(part)}, {TEXT(ended)}, {FIXED(settings, Settings)},
    {RANGE(elapsed, 0, NEVER)}, {FIXED(totals, Totals)}, {NUMBER(alive)}, {NUMBER(waiting)},
    {NUMBER(queued)}, {NUMBER(running)}, {NUMBER(threads)}, {NUMBER(peak_alive)}, {NUMBER(peak_global)},
    {NUMBER(peak_threads)}, {NUMBER(busy)}, {NUMBER(utilisation)}, {NUMBER(pass_rate)},
    {NUMBER(pass_odds)}, {NUMBER(search_rate)}, {NUMBER(search_odds)}, {FIXED(wait, Spread)},
    {FIXED(score, Score)},
    {NUMBER(func_count)}, {ARRAY(funcs, FuncSummary, func_count)}, {NUMBER(is_watched)},
    {NUMBER(gc_cycles)}, {NUMBER(pauses)}, {NUMBER(pause_time)}, {NUMBER(longest_pause)},
    {NUMBER(distorted)}, {NUMBER(knows)}, {TEXT(source)}, {FIXED(watched, WatchedTotals)}));
#undef T

#define T Model
const Schema SCHEMA_Model = {"Model", sizeof(Model), ROWS(
    {RANGE(now, 0, NEVER / 2)}, {RANGE(p_count, 1, MAX_PROCS)}, {RANGE(m_count, 0, MAX_THREADS)},
    {RANGE(g_capacity, 1, MAX_GOROUTINES + 1)}, {RANGE(detail, MODEL_FULL, MODEL_FULL)},
    {NUMBER(events)}, {TEXT(violation)}, {TEXT(scenario)}, {TEXT(title)}, {TEXT(part)},
    {RANGE(part_index, 0, INT32_MAX)}, {PAST(started)}, {PAST(last_exit)}, {PAST(ended_at)},
    {NUMBER(ended)}, {RANGE(ending, 0, END_CUT)}, {TEXT(end_message)}, {NUMBER(end_line)},
    {NUMBER(end_is_fatal)}, {FIXED(score, Score)},
    {NUMBER(awaiting_roll)}, {FIXED(asked_roll, Event)}, {FIXED(settings, Settings)},
    {NUMBER(earlier_count)}, {ARRAY(earlier, Summary, earlier_count)}, {FIXED(fired, uint64_t)},
    {NUMBER(func_count)}, {ARRAY(funcs, ModelFunc, func_count)}, {CAPACITY(func_room)},
    {FIXED(waiters, Waiters)}, {FIXED(chans, SyncTable)}, {FIXED(mutexes, SyncTable)},
    {FIXED(output, Output)},
    {ARRAY(gs, ModelG, g_capacity)}, {CAPACITY(g_room)}, {INDEX(free_slots, 0, g_capacity)},
    {NUMBER(bucket_mask)}, {OWNED(buckets, uint32_t), .length = bucket_count},
    {ARRAY(ps, ModelP, p_count)}, {ARRAY(ms, ModelM, m_count)},
    {FIXED(global, GList)}, {FIXED(waiting, GList)}, {NUMBER(queued)}, {NUMBER(running)},
    {PAST(sysmon_looked)}, {RANGE(sysmon_sleep, 0, NEVER)}, {FIXED(totals, Totals)},
    {FIXED(watched, Watched)}, {FIXED(last, Note)}, {FIXED(story, Notes)}, {FIXED(steps, Notes)},
    {FIXED(rolls, Event)}, {FIXED(global_queue, Series)}, {FIXED(threads_in_use, Series)},
    {FIXED(alive, Series)}, {RANGE(vacant, 0, MAX_PROCS)}, {NUMBER(threads_held)},
    {RANGE(lane_limit, MIN_PIECES, MAX_PIECES)}, {NUMBER(roll_odds)}, {NUMBER(search_odds)},
    {FIXED(lag, Lag)}, {FIXED(machine, ModelMachine)}, {FIXED(program, Program)},
    {NUMBER(life_count)}, {OWNED(lives, Happening), .length = life_count}, {CAPACITY(life_room)})};
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)
