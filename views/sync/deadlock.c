/* A deadlock: each cycle as a ring of goroutines and mutexes, and a list of who else waits for
 * what. Where a ring has no room, the cycle is in the list, with a bracket that closes it. */
#include <stdlib.h>

#include "engine/base/memory.h"
#include "engine/model/cycles.h"
#include "engine/report/sentence.h"
#include "views/sync/sync.h"
#include "views/widgets/chip.h"
#include "views/widgets/palette.h"

enum {
    MOST_GROUPS = 64,
    MOST_WALKED = 4096, /* of the waiters, for each reason */
    NARROWEST_NODE = 8,
    WIDEST_NODE = 26,
    LEAST_ARROW = 4,
    LONGEST_ARROW = 26,
};
static const Ink ARROW = ROLE_BAD | INK_BOLD;

/* Goroutines of one function that wait for the same thing on the same line. */
typedef struct {
    const ModelG *first;
    uint32_t count;
} Group;

typedef struct {
    Cycles cycles;
    int32_t cycle_count, longest;
    Group groups[MOST_GROUPS]; /* outside the cycles, if all goroutines are asleep */
    int32_t group_count;
    uint64_t ungrouped;
} Deadlock;

static void add_waiter(Deadlock *deadlock, const ModelG *g)
{
    Group *group = deadlock->groups;
    const Group *end = deadlock->groups + deadlock->group_count;
    while (group < end && (group->first->func != g->func || group->first->line != g->line ||
                           group->first->reason != g->reason || group->first->object != g->object))
        group++;
    if (group == deadlock->groups + MOST_GROUPS)
        return;
    if (group == end)
        deadlock->groups[deadlock->group_count++] = (Group){g, 0};
    group->count++;
    deadlock->ungrouped--;
}

/* Release it with free(deadlock->cycles.links). */
static void gather(Deadlock *deadlock, const Model *model)
{
    static const WaitReason reasons[] = {WAIT_SEND,  WAIT_RECV,  WAIT_SELECT,
                                         WAIT_MUTEX, WAIT_NAMED, WAIT_CHILDREN};
    *deadlock = (Deadlock){.cycles = cycles_find(model)};
    const Cycles *cycles = &deadlock->cycles;
    for (size_t i = 0; i < cycles->count; i += cycles->links[i].length) {
        deadlock->cycle_count++;
        deadlock->longest = int_max(deadlock->longest, (int32_t)cycles->links[i].length);
    }
    if (!all_are_asleep(model))
        return;
    bool *in_cycle = memory_alloc(model->g_capacity + 1, sizeof(bool));
    for (size_t i = 0; i < cycles->count; i++)
        in_cycle[cycles->links[i].g - model->gs] = true;
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        const GList list = model->waiting[reasons[i]];
        deadlock->ungrouped += list.length;
        int32_t walked = 0;
        for (Slot slot = list.head; slot && walked++ < MOST_WALKED; slot = model->gs[slot].next)
            if (model->funcs[model->gs[slot].func].of_runtime)
                deadlock->ungrouped--;
            else if (!in_cycle[slot])
                add_waiter(deadlock, &model->gs[slot]);
    }
    deadlock->ungrouped -= cycles->count;
    free(in_cycle);
}

static int32_t rows_of_others(const Deadlock *deadlock)
{
    return deadlock->group_count + (deadlock->ungrouped > 0);
}

static bool rings_fit(const Deadlock *deadlock, int32_t width)
{
    return deadlock->cycle_count > 0 &&
           deadlock->longest * (NARROWEST_NODE + LEAST_ARROW) - LEAST_ARROW <= width;
}

/* --- Rings --- */

static void draw_goroutine(const Scene *scene, Rect area, const ModelG *g)
{
    Grid *grid = scene->grid;
    const Ink ink = ink_label_on(palette_ink(scene, g->func, g->home));
    const char *func = model_func_name(scene->model, g->func);
    const int32_t middle = area.height / 2;
    char id[MAX_NAME];
    char line[MAX_NAME];
    char all[3 * MAX_NAME];
    Text text = TEXT_IN(id);
    text_addf(&text, "G%u", g->id);
    text = TEXT_IN(line);
    if (g->line > 0)
        program_add_line(&text, &scene->model->program, g->line);
    text = TEXT_IN(all);
    text_addf(&text, "%s %s%s%s", id, func, *line ? ", " : "", line);

    draw_fill(grid, area, ink, ' ');
    grid_add_hotspot(grid, area, "select G%u", g->id);
    if (area.height == 1) {
        put_fitting(grid, area, 0, ink | INK_BOLD, all, id);
        return;
    }
    put_fitting(grid, area, middle - 1, ink | INK_BOLD, id, id);
    put_fitting(grid, area, middle, ink, func, func);
    put_fitting(grid, area, middle + 1, ink, line, "");
}

static void draw_mutex(const Scene *scene, Rect area, const ModelSync *mutex)
{
    char words[2 * MAX_NAME];
    Text text = TEXT_IN(words);
    if (area.height == 1) {
        text_addf(&text, "mutex %s", mutex->name);
        draw_fill(scene->grid, area, ROLE_BAR, ' ');
        put_fitting(scene->grid, area, 0, ROLE_BAR | INK_BOLD, words, mutex->name);
        return;
    }
    draw_pane(scene->grid, area, ROLE_DIM, area.width > 10 ? "mutex" : "", "");
    area = rect_inset(area, 1, 1);
    put_fitting(scene->grid, area, area.height / 2, ROLE_CAPTION, mutex->name, mutex->name);
    if (mutex->holder_line > 0) {
        text_add(&text, "locked on ");
        program_add_line(&text, &scene->model->program, mutex->holder_line);
    }
    put_fitting(scene->grid, area, area.height / 2 + 1, ROLE_DIM, words, "");
}

static void draw_across(Grid *grid, Rect from, Rect to, const char *label)
{
    const bool rightwards = to.x > from.x;
    const int32_t x = rect_right(rightwards ? from : to) + 1;
    const Rect gap = {x, from.y + from.height / 2, (rightwards ? to : from).x - 1 - x, 1};
    draw_fill(grid, gap, ARROW, L'━');
    grid_put(grid, rightwards ? rect_right(gap) - 1 : gap.x, gap.y, rightwards ? L'►' : L'◄',
             ARROW);
    put_fitting(grid, rect_inset(gap, 1, 0), 0, ARROW, label, "");
}

/* `side` is 1 for a label at the right of the arrow, and -1 for one at its left. */
static void draw_upright(Grid *grid, Rect within, Rect gap, bool down, int32_t side,
                         const char *label)
{
    draw_fill(grid, gap, ARROW, L'┃');
    grid_put(grid, gap.x, down ? rect_bottom(gap) - 1 : gap.y, down ? L'▼' : L'▲', ARROW);
    const int32_t width = text_width(label);
    const Rect place = {side > 0 ? gap.x + 1 : gap.x - width, gap.y + gap.height / 2, width, 1};
    put_fitting(grid, rect_overlap(within, place), 0, ARROW, label, "");
}

/* Clockwise from the top left: a G, the mutex that it waits for, the G that holds that, and so on.
 */
static void draw_ring(const Scene *scene, Rect area, const CycleLink *links)
{
    const int32_t count = (int32_t)links->length;
    const int32_t height = area.height >= 13 ? 5 : area.height >= 7 ? 3 : 1;
    const int32_t rise = int_min(area.height - 2 * height, height + 1);
    const int32_t roomy = (area.width - (count - 1) * 15) / count; /* leaves room for labels */
    const int32_t tight = (area.width - (count - 1) * LEAST_ARROW) / count;
    const int32_t width = int_min(roomy >= NARROWEST_NODE ? roomy : tight, WIDEST_NODE);
    const int32_t pitch =
        width + int_min((area.width - count * width) / int_max(count - 1, 1), LONGEST_ARROW);
    const int32_t x = area.x + (area.width - (count - 1) * pitch - width) / 2;
    const int32_t y = area.y + (area.height - 2 * height - rise) / 2;

    Rect before = {x, y + height + rise, width, height};
    for (int32_t i = 0; i < 2 * count; i++) {
        const bool on_top = i < count;
        const Rect node = {x + (on_top ? i : 2 * count - 1 - i) * pitch,
                           on_top ? y : y + height + rise, width, height};
        const ModelG *g = links[i / 2].g;
        const char *label = i % 2 ? " waits for " : " held by ";
        if (i % 2)
            draw_mutex(scene, node, &scene->model->mutexes.items[g->object]);
        else
            draw_goroutine(scene, node, g);
        const int32_t outwards = on_top ? -1 : 1;
        const Rect gap = {node.x + width / 2 + (count == 1 ? 2 * outwards : 0), y + height, 1,
                          rise};
        if (node.y == before.y)
            draw_across(scene->grid, before, node, label);
        else
            draw_upright(scene->grid, area, gap, !on_top, count == 1 ? outwards : -outwards, label);
        before = node;
    }
}

/* --- The list --- */

static void write_holdings(Text *out, const Model *model, GId g)
{
    const char *before = "holds ";
    for (size_t i = 0; i < model->mutexes.count && out->length < MAX_NAME; i++) {
        if (model->mutexes.items[i].holder == g) {
            text_addf(out, "%s%s", before, model->mutexes.items[i].name);
            before = ", ";
        }
    }
    text_add(out, out->length > 0 ? " and " : "");
}

static void write_wait(Text *out, const Model *model, Group group, bool with_holdings)
{
    const ModelG *g = group.first;
    const Waiters *waiters = &model->waiters;
    const size_t slot = (size_t)(g - model->gs);
    if (with_holdings && group.count == 1)
        write_holdings(out, model, g->id);
    sentence_wait_of(out, g, model, group.count > 1);
    const char *before = " on ";
    for (WaiterId w = g->reason == WAIT_SELECT && slot < waiters->g_count ? waiters->of_g[slot] : 0;
         w; w = waiters->items[w].sibling, before = ", ")
        text_addf(out, "%s%s", before, model_chan_name(model, waiters->items[w].object));
    if (g->reason != WAIT_MUTEX || (uint32_t)g->object >= model->mutexes.count)
        return;
    const GId holder = model->mutexes.items[g->object].holder;
    if (holder != NO_G)
        text_addf(out, model_g(model, holder) ? ", held by G%u" : ", which G%u never unlocked",
                  holder);
}

static void draw_waiter(const Scene *scene, Rect area, Group group, int32_t width)
{
    const Model *model = scene->model;
    const ModelG *g = group.first;
    const Rect block = rect_cut_left(&area, width);
    const Ink ink = ink_label_on(palette_ink(scene, g->func, g->home));
    char words[MAX_TEXT];
    Text text = TEXT_IN(words);
    text_addf(&text, group.count > 1 ? " %u × %s" : " G%u %s",
              group.count > 1 ? group.count : g->id, model_func_name(model, g->func));
    draw_fill(scene->grid, block, ink, ' ');
    Pen pen = pen_at(scene->grid, block, 0);
    pen_fit(&pen, ink | INK_BOLD, words, width);
    grid_add_hotspot(scene->grid, block, "select G%u", g->id);

    pen = pen_at(scene->grid, area, 0);
    text = TEXT_IN(words);
    program_add_line(&text, &model->program, g->line);
    if (g->line > 0)
        pen_format(&pen, ROLE_DIM, " %-7s", words);
    pen_text(&pen, ARROW, area.width >= 56 ? " ━━► " : " ");
    for (int32_t form = 0; form < 2; form++) {
        text = TEXT_IN(words);
        write_wait(&text, model, group, form == 0);
        if (text_width(words) <= pen_room(&pen))
            break;
    }
    pen_fit(&pen, ROLE_TEXT | INK_BOLD, words, pen_room(&pen));
}

static void draw_bracket(Grid *grid, Rect area, const Cycles *cycles, size_t link, bool spaced)
{
    const bool first = cycles->links[link].length > 0;
    const bool last = link + 1 == cycles->count || cycles->links[link + 1].length > 0;
    Pen pen = pen_at(grid, area, 0);
    pen_text(&pen, ARROW, first && last ? " ►" : first ? "┏►" : last ? "┗━" : "┃");
    if (spaced && !last)
        grid_put(grid, area.x, area.y + 1, L'┃', ARROW);
}

static Group row_at(const Deadlock *deadlock, int32_t links, int32_t row)
{
    return row < links ? (Group){deadlock->cycles.links[row].g, 1} : deadlock->groups[row - links];
}

static int32_t name_width(const Model *model, Group group)
{
    return int_max(chip_width(group.first->id), chip_width(group.count) + 1) + 3 +
           text_width(model_func_name(model, group.first->func));
}

/* `links` is how many of the cycles' links it starts with: all, or none. */
static void draw_list(const Scene *scene, Rect area, const Deadlock *deadlock, int32_t links,
                      int32_t first)
{
    const int32_t total = links + deadlock->group_count;
    const bool spaced = 2 * (links + rows_of_others(deadlock)) - 1 <= area.height;
    int32_t widest = 0;
    for (int32_t i = 0; i < total; i++)
        widest = int_max(widest, name_width(scene->model, row_at(deadlock, links, i)));
    for (int32_t i = first; i < total && area.height > 0; i++) {
        Rect row = rect_cut_top(&area, 1 + spaced);
        const Rect margin = rect_cut_left(&row, links > 0 ? 3 : 0);
        if (i < links)
            draw_bracket(scene->grid, margin, &deadlock->cycles, (size_t)i, spaced);
        draw_waiter(scene, rect_cut_top(&row, 1), row_at(deadlock, links, i),
                    int_min(widest, area.width / 3));
    }
    Pen pen = pen_at(scene->grid, area, 0);
    if (deadlock->ungrouped > 0)
        pen_format(&pen, ROLE_DIM, "and %s more", count_label(deadlock->ungrouped).text);
}

/* --- The whole --- */

bool deadlock_exists(const Model *model)
{
    return cycles_count_gs(model) > 0 || all_are_asleep(model);
}

int32_t deadlock_rows(const Model *model)
{
    Deadlock deadlock;
    gather(&deadlock, model);
    free(deadlock.cycles.links);
    return (int32_t)deadlock.cycles.count + rows_of_others(&deadlock);
}

int32_t deadlock_height(const Model *model, int32_t width)
{
    Deadlock deadlock;
    gather(&deadlock, model);
    free(deadlock.cycles.links);
    const int32_t others = 2 * rows_of_others(&deadlock);
    return rings_fit(&deadlock, width - 4) ? 2 + 15 * deadlock.cycle_count + others
                                           : 3 + 2 * (int32_t)deadlock.cycles.count + others;
}

static void draw_cut(const Scene *scene, Rect area, int32_t below)
{
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    text_addf(&text, " ▼ %d more%s ", below,
              scene->state->view == VIEW_SYNC ? "" : " in the sync view");
    Pen pen = pen_at(scene->grid, rect_inset(area, 2, 0), area.height - 1);
    if (below > 0)
        grid_add_hotspot(scene->grid, pen_right(&pen, ARROW, words), "%s",
                         scene->state->view == VIEW_SYNC ? "pan right" : "view sync");
}

void deadlock_draw(const Scene *scene, Rect area, int32_t cursor)
{
    Deadlock deadlock;
    gather(&deadlock, scene->model);
    const Cycles *cycles = &deadlock.cycles;
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    if (deadlock.cycle_count > 1)
        text_addf(&text, "%d cycles", deadlock.cycle_count);
    else if (deadlock.cycle_count == 1)
        text_addf(&text, "a cycle of %zu", cycles->count);
    else
        text_add(&text, "no one is left to wake them");
    Rect inside = pane_box(scene, area, PANE_SYNC, "✗ deadlock", figure);
    if (!target_is(scene->state->pointed, TARGET_PANE, PANE_SYNC))
        grid_paint(scene->grid, rect_part(area, 3, 0, text_width("✗ deadlock"), 1), ARROW);

    const int32_t others = rows_of_others(&deadlock);
    const int32_t least = 3 * deadlock.cycle_count + deadlock.cycle_count - 1;
    const bool rings = rings_fit(&deadlock, inside.width) &&
                       least + (cursor == NO_ID ? 0 : others) <= inside.height;
    if (rings) {
        const int32_t good = 9 * deadlock.cycle_count;
        const int32_t rows = int_max(least, inside.height - 2 * others >= good
                                                ? inside.height - 2 * others
                                                : inside.height - others - (others > 0));
        Rect top = rect_cut_top(&inside, rows);
        const int32_t each = (rows + 1) / deadlock.cycle_count - 1;
        for (size_t i = 0; i < cycles->count; i += cycles->links[i].length) {
            draw_ring(scene, rect_cut_top(&top, each), &cycles->links[i]);
            rect_cut_top(&top, 1);
        }
        rect_cut_top(&inside, inside.height > others);
    }
    const int32_t links = rings ? 0 : (int32_t)cycles->count;
    const int32_t spare = inside.height - (2 * (links + others) - 1);
    rect_cut_top(&inside, rings ? 0 : spare / 2);
    const int32_t first = cursor_top(cursor, inside.height, links + others);
    draw_list(scene, inside, &deadlock, links, first);
    if (cursor != NO_ID && links + others > inside.height)
        grid_put(scene->grid, inside.x - 1, inside.y + int_min(cursor - first, inside.height - 1),
                 L'›', ROLE_SELECTED);
    draw_cut(scene, area, links + others - first - inside.height);
    free(cycles->links);
}
