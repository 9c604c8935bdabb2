/* What a player needs in order to pick a victim: each P's sheet, its queue, and the odds against
 * it. */
#include "engine/model/odds.h"
#include "views/dice/dice.h"
#include "views/dice/roll.h"
#include "views/widgets/chip.h"
#include "views/widgets/palette.h"
#include "views/widgets/queue.h"
#include "views/widgets/route.h"

enum {
    GUTTER = 3,
    ODDS_WIDTH = 14,
    CONTENTS_WIDTH = 11,
    LONGEST_NAME = 12,
    MOST_COUNTED = 512,
    TALLEST = 5
};

typedef struct {
    const Scene *scene;
    int32_t thief, victim; /* of the try that is on show, or NO_ID */
    const Note *steal;     /* the one in the spotlight, or NULL */
    QueueScale scale;
} Table;

static Table table_of(const Scene *scene)
{
    const ShownRoll roll = roll_to_show(scene);
    const Note *steal = scene->model->awaiting_roll ? NULL : scene_spotlight(scene, EV_STEAL);
    const bool is_current = scene->model->awaiting_roll || scene_spotlight(scene, EV_ROLL);
    const Event *attempt = steal ? &steal->event : is_current ? &roll.event : NULL;
    return (Table){.scene = scene,
                   .thief = attempt ? attempt->p : NO_ID,
                   .victim = attempt ? attempt->other : NO_ID,
                   .steal = steal && steal->event.count > 0 ? steal : NULL};
}

static void put_sheet(Pen *pen, const Sheet *sheet)
{
    if (sheet->name[0]) {
        pen_fit(pen, ROLE_TEXT | INK_BOLD, sheet->name, LONGEST_NAME);
        pen->x++;
    }
    if (sheet->guard != 0)
        pen_format(pen, ROLE_SYSCALL, "guard %+d ", sheet->guard);
    if (sheet->bonus != 0)
        pen_format(pen, sheet->bonus > 0 ? ROLE_GOOD : ROLE_BAD, "bonus %+d ", sheet->bonus);
    if (sheet->advantage != ADVANTAGE_OFF)
        pen_fit(pen, sheet->advantage == ADVANTAGE_ON ? ROLE_GOOD : ROLE_BAD,
                sheet->advantage == ADVANTAGE_ON ? "advantage" : "disadvantage", pen_room(pen));
}

static void put_odds(Pen *pen, const Table *table, int32_t p)
{
    const Model *model = table->scene->model;
    const Settings rules = model_roll_rules(model, table->thief, p);
    const double odds = odds_of_roll(&rules);
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    text_addf(&text, "needs %d %3.0f%%", int_max(rules.dc, 1), 100 * odds);
    const Ink ink = odds >= 0.5 ? ROLE_GOOD : odds >= 0.3 ? ROLE_STEAL : ROLE_BAD;
    pen_right(pen, p == table->victim ? ink_label_on(ink) | INK_BOLD : ink, words);
}

static void draw_heading(const Table *table, Rect line, int32_t p)
{
    const Scene *scene = table->scene;
    const ModelP *proc = &scene->model->ps[p];
    const bool has_odds = table->thief != NO_ID && !table->steal && model_queued_on(proc) > 0 &&
                          scene->model->settings.dice != DICE_OFF;
    Pen pen = pen_at(scene->grid, rect_cut_right(&line, has_odds ? ODDS_WIDTH : 0), 0);
    if (has_odds)
        put_odds(&pen, table, p);
    pen = pen_at(scene->grid, line, 0);
    const bool marked = p == table->thief || p == table->victim;
    pen_format(&pen,
               marked ? ink_label_on(p == table->thief ? ROLE_STEAL : ROLE_PROC) | INK_BOLD
                      : ROLE_PROC,
               "P%d", p);
    pen.x++;
    put_sheet(&pen, &proc->sheet);
}

/* "28 goblin"; of a mixture, the two functions that come first. Colour alone would not tell them
 * apart. */
static void put_contents(Pen *pen, const Scene *scene, GList list)
{
    const Model *model = scene->model;
    int32_t funcs[2] = {NO_ID, NO_ID};
    uint32_t counts[2] = {0};
    for (Slot s = list.head; s && list.length <= MOST_COUNTED; s = model->gs[s].next) {
        const size_t i = funcs[0] != NO_ID && funcs[0] != model->gs[s].func;
        funcs[i] = funcs[i] == NO_ID ? model->gs[s].func : funcs[i];
        counts[i] += funcs[i] == model->gs[s].func;
    }
    if (counts[0] + counts[1] != list.length) {
        pen_format(pen, ROLE_TEXT, "%s queued", count_label(list.length).text);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(funcs) && counts[i] > 0 && pen_room(pen) >= 6; i++) {
        pen_format(pen, ROLE_TEXT | INK_BOLD, "%s%u ", i > 0 ? " " : "", counts[i]);
        pen_fit(pen, palette_ink(scene, funcs[i], 0), model_func_name(model, funcs[i]),
                pen_room(pen));
    }
}

static void draw_queue(const Table *table, Rect area, int32_t p)
{
    const Scene *scene = table->scene;
    const ModelP *proc = &scene->model->ps[p];
    const uint32_t fresh = table->steal && p == table->thief ? table->steal->event.count : 0;
    const int32_t used = queue_draw(scene, area, table->scale,
                                    (QueueRun){proc->local.head, proc->local.length, fresh, false});
    Pen pen = pen_at(scene->grid, area, (area.height - 1) / 2);
    pen_move(&pen, used + (used > 0 && table->scale.gap == 0));
    if (proc->local.length > 0)
        put_contents(&pen, scene, proc->local);
    else if (p == table->thief)
        pen_text(&pen, ROLE_STEAL | INK_BOLD, "the thief");
    else
        pen_text(&pen, ROLE_DIM,
                 proc->runnext     ? "one in runnext"
                 : proc->g != NO_G ? "on its last task"
                                   : "out of work");
}

/* The longest that a queue has been, so that the scale holds still. */
static uint32_t peak_of(const Model *model, int32_t first, int32_t end)
{
    uint32_t peak = 0;
    for (const ModelP *p = model->ps + first; p < model->ps + end; p++) {
        peak = p->local.length > peak ? p->local.length : peak;
        for (size_t i = 0; i < p->queue.count; i++)
            peak = p->queue.points[i].peak > peak ? p->queue.points[i].peak : peak;
    }
    return peak;
}

/* A try reaches from the thief to its victim, and the loot comes back the other way. */
static void draw_arrow(const Table *table, Rect gutter, int32_t thief_row, int32_t victim_row)
{
    const Scene *scene = table->scene;
    if (int_min(thief_row, victim_row) < 0 || int_max(thief_row, victim_row) >= gutter.height)
        return;
    const int32_t x = rect_right(gutter) - 1;
    const Route route = {x, gutter.y + (table->steal ? victim_row : thief_row), gutter.x, x,
                         gutter.y + (table->steal ? thief_row : victim_row)};
    if (table->steal)
        route_draw(scene->grid, route, ROLE_STEAL);
    else
        route_draw_reach(scene->grid, route, ROLE_DIE);
    if (table->steal && scene->state->spotlight.progress < SPOTLIGHT_DONE) {
        const Rect at =
            route_point(route, (double)scene->state->spotlight.progress / SPOTLIGHT_DONE);
        Pen pen = pen_at(scene->grid, (Rect){gutter.x - 1, at.y, GUTTER + 1, 1}, 0);
        pen_format(&pen, ink_label_on(ROLE_STEAL) | INK_BOLD, "+%-3s",
                   count_label_short(table->steal->event.count).text);
    }
}

static void draw_footer(const Scene *scene, Rect box)
{
    static const char *const loot[] = {
        [STEAL_HALF] = "half",    [STEAL_MIDDLE] = "the middle one", [STEAL_NONE] = "nothing",
        [STEAL_ONE] = "one task", [STEAL_ALL] = "everything",        [STEAL_MARGIN] = "by margin"};
    const Settings *settings = &scene->model->settings;
    Pen pen = dice_footer(scene->grid, box);
    pen_format(&pen, ROLE_DIM, " thieves take %s ", loot[settings->steal]);
    if (settings->dice != DICE_OFF && pen_room(&pen) >= 18)
        pen_format(&pen, ROLE_DIM, " a try costs %s ", nanos_label(settings->roll_cost).text);
}

void victims_draw(const Scene *scene, Rect box)
{
    const Model *model = scene->model;
    const int32_t procs = procs_in_use(model);
    const uint64_t spent = model->totals.dice.rerolls;
    const char *inspiration = spent < model->settings.inspiration ? "★ Inspiration"
                              : spent > 0                         ? "Inspiration spent"
                                                                  : "";
    Rect area = draw_pane(scene->grid, box, ROLE_HEADING, "whom to rob", inspiration);
    if (area.height < 2)
        return;
    draw_footer(scene, box);
    Table table = table_of(scene);
    const int32_t pitch = int_clamp((area.height + 1) / procs, 2, TALLEST);
    const int32_t shown = int_min(procs, (area.height + (pitch > 2)) / pitch);
    const int32_t top = cursor_top(
        table.victim != NO_ID ? table.victim : selected_proc(scene->state, model), shown, procs);
    rect_cut_top(&area, (area.height - shown * pitch + (pitch > 2)) / 2);
    const Rect gutter = rect_cut_left(&area, GUTTER);
    table.scale =
        queue_scale(model, peak_of(model, top, top + shown), area.width - CONTENTS_WIDTH, 1);
    for (int32_t row = 0; row < shown; row++) {
        Rect rows = rect_part(area, 0, row * pitch, area.width, int_max(pitch - 1, 2));
        const Rect whole = rows;
        draw_heading(&table, rect_cut_top(&rows, 1), top + row);
        draw_queue(&table, rows, top + row);
        grid_add_hotspot(scene->grid, whole, "%s P%d",
                         scene->state->turn == TURN_PICK ? "rob" : "select", top + row);
    }
    if (table.thief != NO_ID)
        draw_arrow(&table, gutter, (table.thief - top) * pitch, (table.victim - top) * pitch);
    draw_scrollbar(scene->grid, rect_inset(box, 0, 1), top,
                   procs * pitch - 1 > area.height ? procs : 0);
}
