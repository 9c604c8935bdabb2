/* The spotlight's animation: goroutines, threads and probes travel between the panes. */
#include "views/overview/overview.h"
#include "views/widgets/chip.h"
#include "views/widgets/route.h"

/* The convoy is seen where it stood, travels, and is then seen where it came to. */
enum { DEPARTS = 150, ARRIVES = 750, CONVOY_GS = 3, LABEL_ROOM = 20 };

static const GList *queue_of(const Model *model, int32_t place)
{
    return place == PLACE_GLOBAL ? &model->global : &model->ps[place].local;
}

static bool is_proc(const Model *model, int32_t p)
{
    return p >= 0 && p < procs_in_use(model);
}

/* The goroutines that a note moves: the first few, and how many there are. */
static uint32_t movers(const Note *note, const GId **gs)
{
    const bool many = event_payload(note->event.kind) == PAYLOAD_GS;
    *gs = many ? note->gs : &note->event.g;
    return many ? note->event.count : 1;
}

/* Draws the convoy, and returns its width; a pen with no room only measures. */
static int32_t put_convoy(Pen *pen, const Note *note)
{
    const int32_t start = pen->x;
    const GId *gs = NULL;
    const uint32_t count = movers(note, &gs);
    const uint32_t named = count <= CONVOY_GS + 1 ? count : CONVOY_GS;
    if (note->event.kind == EV_HANDOFF) {
        pen_format(pen, ROLE_SYSCALL | INK_REVERSE | INK_BOLD, " M%d ", note->event.m);
        return pen->x - start;
    }
    for (uint32_t i = 0; i < named; i++) {
        pen_text(pen, ROLE_TEXT, i ? " " : "");
        pen_format(pen, ROLE_STEAL | INK_REVERSE | INK_BOLD, "G%u", gs[i]);
    }
    if (named < count) {
        pen_text(pen, ROLE_TEXT, " ");
        pen_format(pen, ink_of_event(&note->event) | INK_REVERSE | INK_BOLD, "+%u", count - named);
    }
    return pen->x - start;
}

/* A spotlight may rest on its event while the run goes on. Its path would then lead nowhere. */
static bool is_current(const Scene *scene)
{
    const Spotlight *spotlight = &scene->state->spotlight;
    const Note *latest = notes_recent(&scene->model->steps, 0);
    const bool overtaken = latest && latest->number > spotlight->note.number;
    return spotlight->on && is_proc(scene->model, spotlight->note.event.p) &&
           (spotlight->progress < SPOTLIGHT_DONE || !overtaken);
}

Flight flight_plan(const Scene *scene)
{
    const Model *model = scene->model;
    const Spotlight *spotlight = &scene->state->spotlight;
    const Event *event = &spotlight->note.event;
    Flight flight = {.from = NO_ID,
                     .to = NO_ID,
                     .departed = spotlight->progress >= DEPARTS,
                     .arrived = spotlight->progress >= ARRIVES};
    if (!is_current(scene))
        return flight;
    Pen ruler = {0};
    flight.width = put_convoy(&ruler, &spotlight->note);
    if (event->kind == EV_STEAL && is_proc(model, event->other)) {
        flight.from = event->other;
        flight.to = event->p;
        flight.from_ring = event->how != LOOT_RUNNEXT;
    } else if (event->kind == EV_REFILL) {
        flight.from = PLACE_GLOBAL;
        flight.to = event->p;
    } else if (event->kind == EV_SPILL || event->kind == EV_PREEMPT ||
               (event->kind == EV_YIELD && event->how == QUEUE_GLOBAL)) {
        flight.from = event->p;
        flight.to = PLACE_GLOBAL;
        flight.from_ring = event->kind == EV_SPILL;
    } else {
        return flight;
    }
    /* Once the model has moved them on again, there is nothing to hold back. */
    const GId *gs = NULL;
    const uint32_t count = movers(&spotlight->note, &gs);
    const GId last = count > 1 ? spotlight->note.last_g : gs[0];
    const GList *goal = queue_of(model, flight.to);
    if (count > 0 && goal->length >= count && model->gs[goal->tail].id == last)
        flight.count = count;
    return flight;
}

const Event *flight_handoff(const Overview *overview, int32_t p)
{
    const Note *note = scene_spotlight(overview->scene, EV_HANDOFF);
    return note && note->event.p == p && is_current(overview->scene) ? &note->event : NULL;
}

bool flight_leaves_seat(const Overview *overview, int32_t p)
{
    const Flight *flight = &overview->flight;
    const Event *handoff = flight_handoff(overview, p);
    if (handoff)
        return handoff->other != NO_ID;
    return flight->from == p && flight->to == PLACE_GLOBAL && !flight->from_ring &&
           flight->count > 0;
}

uint32_t flight_queue_length(const Overview *overview, int32_t place)
{
    const Flight *flight = &overview->flight;
    uint32_t length = queue_of(overview->scene->model, place)->length;
    if (place == flight->to && !flight->arrived)
        length -= flight->count;
    if (place == flight->from && flight->from_ring && !flight->departed)
        length += flight->count;
    return length;
}

void flight_draw_queue(Overview *overview, Anchor *anchor, int32_t place)
{
    const Flight *flight = &overview->flight;
    QueueChips chips = {.list = *queue_of(overview->scene->model, place)};
    if (place == flight->to && flight->arrived)
        chips.fresh = flight->count;
    else if (place == flight->to)
        chips.unseen = flight->count;
    Rect area = anchor->queue;
    if (place == flight->from && flight->from_ring && flight->count && !flight->departed)
        rect_cut_left(&area, flight->width + 1);
    anchor->last = chip_queue(overview->scene, area, chips);
}

static double share_flown(const Overview *overview)
{
    return (double)(overview->scene->state->spotlight.progress - DEPARTS) / (ARRIVES - DEPARTS);
}

static void draw_convoy_at(const Overview *overview, Rect at)
{
    Grid *grid = overview->scene->grid;
    if (overview->flight.arrived)
        return;
    at.width = overview->flight.width;
    at.x = int_clamp(at.x, 0, grid->width - at.width);
    /* A name that the convoy would half cover reads as another name, so all of it goes. */
    for (int32_t side = -1; side <= 1; side += 2) {
        for (int32_t x = side < 0 ? at.x - 1 : rect_right(at); x >= 0 && x < grid->width;
             x += side) {
            const uint32_t character = grid_at(grid, x, at.y)->character;
            if (character != 'G' && character != L'…' && (character < '0' || character > '9'))
                break;
            grid_put(grid, x, at.y, ' ', ROLE_TEXT);
        }
    }
    Pen pen = pen_at(grid, at, 0);
    put_convoy(&pen, &overview->scene->state->spotlight.note);
}

/* `course` is that of the convoy's first cell. */
static void draw_convoy(const Overview *overview, Route course)
{
    draw_convoy_at(overview, route_point(course, share_flown(overview)));
}

/* The first free column after what a queue holds. */
static int32_t after_queue(const Anchor *anchor)
{
    return rect_right(anchor->last) + (anchor->last.width > 0 ? 1 : 0);
}

/* A column to the right of every queue from one P to another. */
static int32_t bend_between(const Overview *overview, int32_t a, int32_t b)
{
    const Model *model = overview->scene->model;
    const Rect queue = overview->ps[a].queue;
    int64_t longest = 0;
    for (int32_t p = int_min(a, b); p <= int_max(a, b); p++)
        longest = model->ps[p].local.length > longest ? model->ps[p].local.length : longest;
    const int64_t needed =
        (longest + CONVOY_GS) * (chip_width(model->totals.created) + 1) + LABEL_ROOM;
    return needed > queue.width ? rect_right(queue) + PATH_WIDTH - 1 : queue.x + (int32_t)needed;
}

static Route route_between(const Overview *overview, int32_t from, int32_t to)
{
    const Anchor *ps = overview->ps;
    return (Route){after_queue(&ps[from]), ps[from].queue.y, bend_between(overview, from, to),
                   after_queue(&ps[to]), ps[to].queue.y};
}

/* A heat map has no room for a path or for names: both Ps light up, and a dot flies straight over
 * the others. */
static void draw_crowded(const Overview *overview, int32_t from, int32_t to, Ink ink)
{
    const Rect start = overview->ps[from].name;
    const Rect goal = overview->ps[to].name;
    grid_paint(overview->scene->grid, start, ink | INK_UNDERLINE | INK_BOLD);
    grid_paint(overview->scene->grid, goal, ink | INK_REVERSE | INK_BOLD);
    if (overview->flight.count > 0 && !overview->flight.arrived) {
        const Rect at =
            route_point((Route){start.x, start.y, goal.x, goal.x, goal.y}, share_flown(overview));
        grid_put(overview->scene->grid, at.x, at.y, L'●', ink | INK_BOLD);
    }
}

/* Between columns of Ps the path runs in the margins, before their names. */
static void draw_between_columns(const Overview *overview, const Event *event, Ink ink)
{
    const Scene *scene = overview->scene;
    const Rect victim = overview->ps[event->other].name;
    const Rect thief = overview->ps[event->p].name;
    const bool loot = event->kind == EV_STEAL && event->count > 0;
    const Rect from = loot ? victim : thief;
    const Rect to = loot ? thief : victim;
    const Arch arch = {from.x, from.y, overview->heading.y, to.x, to.y};
    grid_paint(scene->grid, victim, ink | INK_UNDERLINE | INK_BOLD);
    grid_paint(scene->grid, thief, ink | INK_REVERSE | INK_BOLD);
    arch_draw(scene->grid, arch, ink);
    if (overview->flight.count > 0) {
        Rect at = arch_point(arch, share_flown(overview));
        at.x += at.y == arch.top ? 0 : from.width + 1;
        draw_convoy_at(overview, at);
    } else if (!loot && scene->state->spotlight.progress < DIE_LANDS) {
        const Rect at = arch_point(arch, (double)scene->state->spotlight.progress / DIE_LANDS);
        grid_put(scene->grid, at.x, at.y, '?', ink | INK_REVERSE | INK_BOLD);
    }
}

static void draw_steal(const Overview *overview, const Event *steal)
{
    char label[MAX_NAME];
    Text text = TEXT_IN(label);
    text_addf(&text, "stole %u", steal->count);
    const Route route = route_between(overview, steal->other, steal->p);
    const Flight *flight = &overview->flight;
    const int32_t x = overview->ps[steal->p].queue.x;
    const Route course = {x, route.from_y, int_max(x, route.bend_x - flight->width), x, route.to_y};
    const bool on_label = flight->count > 0 && !flight->arrived &&
                          route_point(course, share_flown(overview)).y == route.to_y;
    route_draw(overview->scene->grid, route, ROLE_STEAL, on_label ? "" : label);
    if (flight->count > 0)
        draw_convoy(overview, course);
}

/* A thief reaches for a queue: with a roll, or with a look that finds nothing. */
static void draw_probe(const Overview *overview, const Event *event)
{
    const Scene *scene = overview->scene;
    const bool under_way = scene->state->spotlight.progress < DIE_LANDS;
    const Route route = route_between(overview, event->p, event->other);
    char label[MAX_NAME];
    Text text = TEXT_IN(label);
    if (event->kind == EV_STEAL)
        text_add(&text, under_way ? "" : "✗ nothing here");
    else if (!under_way)
        text_addf(&text, "%s rolled %u", event->how == ROLL_FAILED ? "✗" : "✓", roll_face(event));
    const Ink ink = event->kind == EV_ROLL && under_way ? ROLE_DIE : ink_of_event(event);
    route_draw(scene->grid, route, ink, label);
    if (under_way) {
        const Rect at = route_point(route, (double)scene->state->spotlight.progress / DIE_LANDS);
        grid_put(scene->grid, at.x, at.y, '?', ink | INK_REVERSE | INK_BOLD);
    }
}

/* Down the gap after the running goroutines, to the global queue. */
static void draw_to_global(const Overview *overview, const Event *event)
{
    const Anchor *proc = &overview->ps[event->p];
    const Anchor *global = &overview->global;
    const bool spills = event->kind == EV_SPILL;
    Route route = {spills ? proc->queue.x : proc->running.x, proc->queue.y, proc->gap,
                   after_queue(global), global->last.y};
    const int32_t landing = route.to_x;
    if (route.to_x >= route.bend_x) {
        route.to_x = route.bend_x;
        route.to_y = global->name.y;
    }
    if (overview->one_column)
        route_draw(overview->scene->grid, route, ink_of_event(event),
                   spills                    ? "spilled"
                   : event->kind == EV_YIELD ? "yielded"
                                             : "preempted");
    if (overview->flight.count > 0)
        draw_convoy(overview,
                    (Route){route.from_x, route.from_y, route.bend_x, landing, global->last.y});
}

static void draw_from_global(const Overview *overview, const Event *event)
{
    const Anchor *proc = &overview->ps[event->p];
    const Rect global = overview->global.queue;
    if (overview->one_column)
        route_draw(overview->scene->grid,
                   (Route){global.x, global.y, proc->gap, proc->queue.x, proc->queue.y},
                   ink_of_event(event), "");
    if (overview->flight.count > 0)
        draw_convoy(overview, (Route){global.x, global.y, proc->gap, proc->queue.x, proc->queue.y});
}

/* The blocked thread leaves its P's row for the threads that have none. */
static void draw_handoff(const Overview *overview, const Event *event)
{
    const Anchor *proc = &overview->ps[event->p];
    const Rect list = overview->threads.queue;
    Route route = {rect_right(proc->name) + 1, proc->name.y, proc->gap, list.x - 1, list.y};
    if (route.to_x <= route.bend_x) {
        route.to_x = route.bend_x;
        route.to_y--;
    }
    if (overview->one_column)
        route_draw(overview->scene->grid, route, ROLE_SYSCALL, "");
    route.to_x = list.x - 1;
    route.to_y = list.y;
    draw_convoy(overview, route);
}

void flight_draw(const Overview *overview)
{
    const Scene *scene = overview->scene;
    const Event *event = &scene->state->spotlight.note.event;
    const Flight *flight = &overview->flight;
    if (!is_current(scene) || rect_is_empty(overview->ps[event->p].name))
        return;
    const bool in_rows = !rect_is_empty(overview->ps[event->p].running);
    const bool to_global = in_rows && !rect_is_empty(overview->global.queue);
    if (event->kind == EV_STEAL || event->kind == EV_ROLL) {
        if (!is_proc(scene->model, event->other) || rect_is_empty(overview->ps[event->other].name))
            return;
        const Ink ink = scene_die_is_rolling(scene) ? ROLE_DIE : ink_of_event(event);
        if (rect_is_empty(overview->heading))
            draw_crowded(overview, event->other, event->p, ink);
        else if (!overview->one_column || rect_is_empty(overview->ps[event->p].queue))
            draw_between_columns(overview, event, ink);
        else if (event->kind == EV_STEAL && event->count > 0)
            draw_steal(overview, event);
        else
            draw_probe(overview, event);
    } else if (flight->to == PLACE_GLOBAL && to_global) {
        draw_to_global(overview, event);
    } else if (flight->from == PLACE_GLOBAL && to_global) {
        draw_from_global(overview, event);
    } else if (event->kind == EV_HANDOFF && in_rows && !rect_is_empty(overview->threads.queue)) {
        draw_handoff(overview, event);
    }
}
