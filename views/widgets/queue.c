#include "views/widgets/queue.h"

#include "views/widgets/chip.h"
#include "views/widgets/palette.h"

/* Past so many of a queue's goroutines, the blocks are not coloured. */
enum { MOST_WALKED = 2048, NAMED_WIDTH = 10, TALL = 3 };

static uint32_t blocks_for(QueueScale scale, uint32_t length)
{
    return length / scale.per_block + (length % scale.per_block != 0);
}

int32_t queue_columns(QueueScale scale, uint32_t length)
{
    return (int32_t)blocks_for(scale, length) * (scale.width + scale.gap);
}

/* The next of 1, 2, 3, 4, 5, 8, 10, 15, 20, 30 and so on. */
static uint32_t round_share_up(uint32_t least)
{
    static const uint32_t tenths[] = {10, 15, 20, 30, 40, 50, 80};
    for (uint64_t power = 1;; power *= 10)
        for (size_t i = 0; i < COUNT_OF(tenths); i++)
            if (tenths[i] * power / 10 >= least)
                return (uint32_t)(tenths[i] * power / 10);
}

QueueScale queue_scale(const Model *model, uint32_t longest, int32_t columns, int32_t rows)
{
    const int32_t label = int_max(3, chip_width(model->totals.created));
    const QueueScale scales[] = {
        {rows >= TALL ? int_max(NAMED_WIDTH, label + 2) : label + 2, 1, 1, true, rows >= TALL},
        {rows >= TALL ? label + 4 : label + 2, 1, 1, true, rows >= TALL},
        {label + 2, 1, 1, true, false},
        {label, 1, 1, true, false},
        {2, 1, 1, false, false},
        {1, 1, 1, false, false},
    };
    for (size_t i = 0; i < COUNT_OF(scales); i++)
        if ((int64_t)longest * (scales[i].width + 1) - 1 <= columns)
            return scales[i];
    const uint32_t room = (uint32_t)int_max(columns, 1);
    return (QueueScale){1, 0, round_share_up(longest / room + (longest % room != 0)), false, false};
}

static void draw_labels(const Scene *scene, Rect block, const ModelG *g, Ink ink, bool named)
{
    char label[MAX_NAME];
    Text text = TEXT_IN(label);
    const bool pointed = target_is(scene->state->pointed, TARGET_G, g->id);
    const bool arrow_fits = chip_width(g->id) < block.width;
    text_addf(&text, "%sG%u", pointed && arrow_fits ? "►" : "", g->id);
    if (pointed && !arrow_fits)
        grid_put(scene->grid, block.x - 1, block.y + (block.height - 1) / 2, L'►', ROLE_POINTED);
    const int32_t row = (block.height - 1 - named) / 2 + (named && block.height == TALL);
    Pen pen =
        pen_at(scene->grid, block, row - (named && block.height == TALL && scene->grid->flat));
    pen_centre(&pen, ink | INK_BOLD, label);
    if (named) {
        pen = pen_at(scene->grid, block, pen.y - block.y + 1);
        pen_centre(&pen, ink, model_func_name(scene->model, g->func));
    }
}

/* `g` is NULL for a block whose goroutine is not known. */
static void draw_block(const Scene *scene, Rect block, QueueScale scale, const ModelG *g,
                       bool fresh, bool close)
{
    const ViewState *state = scene->state;
    const bool pointed = g && target_is(state->pointed, TARGET_G, g->id);
    const bool followed = g && target_is(state->selected, TARGET_G, g->id);
    Ink ink = g ? palette_ink(scene, g->func, g->home) : ROLE_CHART;
    ink = followed || pointed ? ROLE_CAPTION : fresh ? ink_shade(ink, SHADE_PALE) : ink;

    if (scale.numbered && g) {
        const Ink label =
            (pointed ? ROLE_POINTED : ink_label_on(ink)) | (close || followed ? INK_UNDERLINE : 0);
        draw_fill(scene->grid, block, label, block.height > 1 && scene->grid->flat ? L'█' : ' ');
        if (block.height > 1 && scene->grid->flat)
            grid_paint(scene->grid, block, ink);
        draw_labels(scene, block, g, label, scale.named);
    } else {
        /* Tall blocks with no gap take turns in two shades, since ▊ on ▊ leaves seams. */
        const bool striped = scale.gap == 0 && block.height > 1 && !scene->grid->flat;
        const uint32_t solid = close                      ? L'▆'
                               : striped && block.x % 2   ? L'▓'
                               : scale.gap > 0 || striped ? L'█'
                                                          : L'▊';
        draw_fill(scene->grid, block, pointed ? ROLE_POINTED : ink,
                  pointed    ? L'▼'
                  : followed ? L'◆'
                             : solid);
    }
    if (g && scale.gap > 0)
        grid_add_hotspot(scene->grid, block, "select G%u", g->id);
}

/* Moves the run on past what it draws. */
static int32_t draw_some(const Scene *scene, Rect area, QueueScale scale, QueueRun *run,
                         uint32_t *walked)
{
    const ModelG *gs = scene->model->gs;
    int32_t x = 0;
    for (; run->length > 0 && x + scale.width <= area.width; x += scale.width + scale.gap) {
        const uint32_t held = run->length < scale.per_block ? run->length : scale.per_block;
        draw_block(scene, rect_part(area, x, 0, scale.width, area.height), scale,
                   run->first ? &gs[run->first] : NULL, run->length - held < run->fresh,
                   run->close);
        run->length -= held;
        for (uint32_t i = 0; i < held && run->first; i++)
            run->first = ++*walked < MOST_WALKED ? gs[run->first].next : 0;
    }
    return x;
}

int32_t queue_draw(const Scene *scene, Rect area, QueueScale scale, QueueRun run)
{
    uint32_t walked = 0;
    return draw_some(scene, area, scale, &run, &walked);
}

void queue_draw_slots(Grid *grid, Rect area, QueueScale scale, bool close)
{
    for (int32_t x = 0; !grid->flat && x + scale.width <= area.width; x += scale.width + scale.gap)
        draw_fill(grid, rect_part(area, x, 0, scale.width, area.height),
                  close ? ink_shade(ROLE_BORDER, SHADE_FAINT) : ROLE_BORDER, close ? L'▆' : L'░');
}

int32_t queue_draw_crowd(const Scene *scene, Rect area, GList list)
{
    if (rect_is_empty(area))
        return 0;
    const uint32_t each_row = (list.length + (uint32_t)area.height - 1) / (uint32_t)area.height;
    const QueueScale scale = queue_scale(scene->model, each_row, area.width, 1);
    QueueRun run = {list.head, list.length,
                    .close = area.height > 1 && queue_columns(scale, list.length) > area.width + 1};
    uint32_t walked = 0;
    int32_t widest = 0;
    while (area.height > 0)
        widest = int_max(widest, draw_some(scene, rect_cut_top(&area, 1), scale, &run, &walked));
    return widest;
}

Slot queue_slot_from_end(const Model *model, GList list, uint32_t count)
{
    Slot slot = count <= MOST_WALKED ? list.tail : 0;
    for (uint32_t i = 1; i < count && slot; i++)
        slot = model->gs[slot].prev;
    return slot;
}
