/* The box of channels and mutexes: which of them are shown, and how large. */
#include <string.h>

#include "views/sync/sync.h"
#include "views/widgets/chip.h"

enum {
    TWO_SIDES_FROM = 64, /* columns */
    NARROWEST_STACK = 52,
    LEAST_LINE = 4, /* goroutines that a line always has room for */
};

typedef struct {
    Object items[MOST_OBJECTS];
    int32_t count;
} Chosen;

int32_t objects_count(const Model *model)
{
    return (int32_t)(model->chans.count + model->mutexes.count);
}

int32_t objects_height(const Model *model, int32_t each)
{
    return 1 + int_min(objects_count(model), MOST_OBJECTS) * (each + 1);
}

static Object object_at(const Scene *scene, size_t index)
{
    const Model *model = scene->model;
    const bool is_mutex = index >= model->chans.count;
    index -= is_mutex ? model->chans.count : 0;
    return (Object){&(is_mutex ? model->mutexes : model->chans).items[index], is_mutex,
                    .pointed = target_is(scene->state->pointed,
                                         is_mutex ? TARGET_MUTEX : TARGET_CHAN, (uint32_t)index)};
}

/* The time blocked changes slowly, so that the order mostly holds still. */
static bool outranks(const ModelSync *a, const ModelSync *b, Nanos now)
{
    const Nanos lead = blocked_time(&a->blocked, now) - blocked_time(&b->blocked, now);
    return lead != 0 ? lead > 0 : a->uses > b->uses;
}

/* The first `most`: by rank, or in the program's order. */
static void choose(Chosen *chosen, const Scene *scene, int32_t most, bool ranked)
{
    const int32_t total = objects_count(scene->model);
    const Nanos now = scene_now(scene);
    chosen->count = 0;
    for (int32_t i = 0; i < total; i++) {
        const Object object = object_at(scene, (size_t)i);
        int32_t place = chosen->count;
        while (ranked && place > 0 && !chosen->items[place - 1].pointed &&
               (object.pointed || outranks(object.sync, chosen->items[place - 1].sync, now)))
            place--;
        if (place == most)
            continue;
        chosen->count += chosen->count < most;
        memmove(&chosen->items[place + 1], &chosen->items[place],
                (size_t)(chosen->count - 1 - place) * sizeof(Object));
        chosen->items[place] = object;
    }
}

static Columns columns_for(const Model *model, const Object *objects, int32_t count, int32_t width,
                           int32_t height)
{
    int32_t name = 0;
    int32_t longest = 0;
    for (const Object *object = objects; object < objects + count; object++) {
        const ModelSync *sync = object->sync;
        name = int_max(name, text_width(sync->name) + object->pointed);
        longest = int_max(longest, int_max((int32_t)(sync->senders.length + sync->lockers.length),
                                           (int32_t)sync->receivers.length));
    }
    /* With room for one more, and in steps, so that the scale seldom changes. */
    longest = longest / LEAST_LINE * LEAST_LINE + LEAST_LINE;

    const bool boxed = height >= LEAST_BOXED;
    /* No line is longer than the peak, which only grows: so the sides change once at most. */
    const bool two_sides = model->chans.count > 0 && width >= TWO_SIDES_FROM + (boxed ? 0 : 32) &&
                           model->totals.peak_alive <= (uint32_t)width / 4;
    Columns columns = {.arrow = boxed ? 3 : 9 + int_max(2, chip_width((uint64_t)longest) - 1)};
    columns.name = boxed ? 0 : int_min(name, width < 42 ? width / 4 : width / 3) + 1;
    columns.body = boxed ? int_min(int_max(name + (width < 42 ? 8 : 14), width / 4), width / 2)
                         : int_clamp(width / 6, 7, 24);
    columns.with_kind = columns.body >= name + 12;
    const int32_t rest = int_max(0, width - columns.name - columns.body);
    columns.left = two_sides ? rest / 2 : 0;
    columns.scale =
        queue_scale(model, (uint32_t)longest, (two_sides ? columns.left : rest) - columns.arrow,
                    boxed ? height - 2 : 1);
    return columns;
}

static void draw_absence(const Scene *scene, Rect area)
{
    area = pane_box(scene, area, PANE_SYNC, "channels and mutexes", "");
    const char *words =
        scene->model->watched.on
            ? "No channel or mutex has been seen. Samples and traces tell only why a goroutine "
              "waits, which the goroutines view shows."
            : "This program has no channel and no mutex. The lessons leak and mutex have: l lists "
              "them. In a scenario, declare one with 'chan jobs 4' or 'mutex ledger'.";
    draw_wrapped(scene->grid, area, ROLE_DIM, words);
}

static Rect draw_frame(const Scene *scene, Rect area, int32_t shown)
{
    const Model *model = scene->model;
    const int32_t total = objects_count(model);
    const char *title = model->mutexes.count == 0 ? (total == 1 ? "channel" : "channels")
                        : model->chans.count == 0 ? (total == 1 ? "mutex" : "mutexes")
                        : area.width < 44         ? "sync"
                                                  : "channels and mutexes";
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    if (shown < total)
        text_addf(&text, "%d of %s%s", shown, count_label((uint64_t)total).text,
                  area.width < TWO_SIDES_FROM ? "" : ", most blocked first");
    return pane_box(scene, area, PANE_SYNC, title, figure);
}

static void draw_scale(const Scene *scene, Rect area, QueueScale scale)
{
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    text_addf(&text, " ▊ = %s Gs ", count_label(scale.per_block).text);
    Pen pen = pen_at(scene->grid, rect_inset(area, 2, 0), area.height - 1);
    if (scale.per_block > 1)
        pen_right(&pen, ROLE_TEXT | INK_BOLD, words);
}

/* Objects that have only a row each stand in several stacks, if that shows more of them. */
Rect objects_draw(const Scene *scene, Rect area, int32_t cursor)
{
    const int32_t total = int_min(objects_count(scene->model), MOST_OBJECTS);
    const int32_t rows = area.height - 2;
    if (total == 0)
        draw_absence(scene, area);
    if (total == 0 || rows <= 0)
        return (Rect){0};
    const int32_t stacks = int_clamp((total + rows - 1) / rows, 1, area.width / NARROWEST_STACK);
    const int32_t shown = int_min(total, rows * stacks);
    const int32_t each = (shown + stacks - 1) / stacks;
    const int32_t first = cursor_top(cursor, shown, total);
    Chosen chosen;
    choose(&chosen, scene, first + shown, shown < objects_count(scene->model));
    const Rect inside = draw_frame(scene, area, shown);
    draw_scrollbar(scene->grid, rect_inset(area, 0, 1), first / stacks,
                   (total + stacks - 1) / stacks);

    const int32_t pitch = (rows + 1) / each;
    const int32_t height =
        rows / each < LEAST_BOXED ? 1 : int_clamp((pitch - 2) | 1, LEAST_BOXED, TALLEST_BOXED);
    const int32_t gap = pitch > height;
    const int32_t top = (rows - each * (height + gap) + gap) / 2;
    const int32_t width = (inside.width + 2) / stacks - 2;
    Columns columns = columns_for(scene->model, &chosen.items[first], shown, width, height);
    columns.close = height == 1 && gap == 0;
    draw_scale(scene, area, columns.scale);

    Rect woken = {0};
    for (int32_t i = 0; i < shown; i++) {
        Object object = chosen.items[first + i];
        object.marked = first + i == cursor && shown < total;
        const Rect row = rect_part(inside, i / each * (width + 2), top + i % each * (height + gap),
                                   width, height);
        const Rect place = object_draw(scene, row, &columns, object);
        woken = rect_is_empty(place) ? woken : place;
    }
    return woken;
}
