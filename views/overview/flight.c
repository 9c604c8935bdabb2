/* The spotlight's animation: goroutines, threads and looks travel across the stage. */
#include <math.h>

#include "views/overview/stage_internal.h"
#include "views/widgets/route.h"

/* What moves is seen where it stood, travels, and is then seen where it came to. */
enum { DEPARTS = 150, ARRIVES = 750, LABEL_ROOM = 19 };

static GList list_of(const Model *model, int32_t place)
{
    return place == PLACE_GLOBAL ? model->global : model->ps[place].local;
}

static bool is_proc(const Model *model, int32_t p)
{
    return p >= 0 && p < procs_in_use(model);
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
    Flight flight = {NULL, NO_ID, NO_ID, .departed = spotlight->progress >= DEPARTS,
                     .arrived = spotlight->progress >= ARRIVES};
    const bool has_victim = event->kind == EV_STEAL || event->kind == EV_ROLL;
    if (!is_current(scene) || (has_victim && !is_proc(model, event->other)))
        return flight;

    flight.event = event;
    if (event->kind == EV_STEAL || event->kind == EV_REFILL) {
        flight.from = event->kind == EV_STEAL ? event->other : PLACE_GLOBAL;
        flight.to = event->p;
        flight.from_ring = event->kind == EV_REFILL || event->how != LOOT_RUNNEXT;
    } else if (event->kind == EV_SPILL || event->kind == EV_PREEMPT ||
               (event->kind == EV_YIELD && event->how == QUEUE_GLOBAL)) {
        flight.from = event->p;
        flight.to = PLACE_GLOBAL;
        flight.from_ring = event->kind == EV_SPILL;
    } else {
        return flight;
    }

    /* Once the model has moved them on again, there is nothing to hold back. */
    const bool many = event_payload(event->kind) == PAYLOAD_GS;
    const uint32_t count = many ? event->count : 1;
    const GId last = !many ? event->g : count > 1 ? spotlight->note.last_g : spotlight->note.gs[0];
    const GList goal = list_of(model, flight.to);
    if (count > 0 && goal.length >= count && model->gs[goal.tail].id == last)
        flight.count = count;
    return flight;
}

/* --- The queues --- */

static uint32_t still_to_leave(const Flight *flight, int32_t place)
{
    return place == flight->from && flight->from_ring && !flight->departed ? flight->count : 0;
}

static uint32_t still_to_come(const Flight *flight, int32_t place)
{
    return place == flight->to && !flight->arrived ? flight->count : 0;
}

uint32_t flight_queue_length(const Stage *stage, int32_t place)
{
    return list_of(stage->scene->model, place).length + still_to_leave(&stage->flight, place) -
           still_to_come(&stage->flight, place);
}

static QueueRun movers(const Stage *stage)
{
    const Model *model = stage->scene->model;
    const Flight *flight = &stage->flight;
    return (QueueRun){queue_slot_from_end(model, list_of(model, flight->to), flight->count),
                      flight->count, flight->count, stage->close};
}

void flight_draw_queue(const Stage *stage, Rect area, int32_t place)
{
    const Flight *flight = &stage->flight;
    const GList list = list_of(stage->scene->model, place);
    if (still_to_leave(flight, place) > 0)
        rect_cut_left(&area, queue_draw(stage->scene, area, stage->scale, movers(stage)));
    queue_draw(stage->scene, area, stage->scale,
               (QueueRun){list.head, list.length - still_to_come(flight, place),
                          place == flight->to && flight->arrived ? flight->count : 0,
                          stage->close});
}

/* --- Paths --- */

static const Fields *fields_of(const Stage *stage, int32_t place)
{
    return place == PLACE_GLOBAL ? &stage->global : &stage->ps[place];
}

static double share_flown(const Stage *stage)
{
    return (double)(stage->scene->state->spotlight.progress - DEPARTS) / (ARRIVES - DEPARTS);
}

static bool is_in_the_air(const Stage *stage)
{
    return stage->flight.departed && !stage->flight.arrived;
}

/* The column after so many goroutines of a queue. */
static int32_t column_after(const Stage *stage, int32_t place, uint32_t length)
{
    const Rect queue = fields_of(stage, place)->queue;
    return int_min(queue.x + queue_columns(stage->scale, length), rect_right(queue) - 2);
}

static int32_t tail_of(const Stage *stage, int32_t place)
{
    return column_after(stage, place, flight_queue_length(stage, place));
}

/* From the end of one queue to the end of another, around all those between. */
static Route route_between(const Stage *stage, int32_t from, int32_t to)
{
    const Model *model = stage->scene->model;
    const Rect start = fields_of(stage, from)->queue;
    const Rect goal = fields_of(stage, to)->queue;
    int32_t bend =
        int_max(column_after(stage, from, list_of(model, from).length + stage->flight.count),
                column_after(stage, to, list_of(model, to).length));
    for (int32_t p = 0; p < procs_in_use(model); p++)
        if ((stage->ps[p].queue.y - start.y) * (stage->ps[p].queue.y - goal.y) < 0)
            bend = int_max(bend, tail_of(stage, p));
    const int32_t labelled = column_after(stage, stage->flight.event->p,
                                          model->ps[stage->flight.event->p].local.length) +
                             LABEL_ROOM;
    return (Route){tail_of(stage, from), middle_row(start),
                   int_min(int_max(bend + 3, labelled), rect_right(start)), tail_of(stage, to),
                   middle_row(goal)};
}

/* On the arm that is in the row of the P that acts, as near the bend as it goes. */
static void label_route(const Stage *stage, Route route, Ink ink, const char *longer,
                        const char *shorter)
{
    const bool at_start = route.from_y == middle_row(stage->ps[stage->flight.event->p].queue);
    const int32_t room = route.bend_x - (at_start ? route.from_x : route.to_x) - 2;
    const char *label = text_width(longer) + 2 <= room ? longer : shorter;
    if (text_width(label) + 2 <= room)
        draw_badge(stage->scene->grid,
                   route.bend_x - text_width(label) - 2 - int_min(2, room - text_width(label) - 2),
                   at_start ? route.from_y : route.to_y, ink, label);
}

/* The goroutines travel in a line, in an arc from where they stood to where they will stand. */
static void draw_movers(const Stage *stage, Rect from, int32_t furthest)
{
    const Flight *flight = &stage->flight;
    if (flight->count == 0 || flight->arrived || (!flight->departed && flight->from_ring))
        return;
    const Rect goal = fields_of(stage, flight->to)->queue;
    const int32_t width = queue_columns(stage->scale, flight->count);
    const int32_t to_x = tail_of(stage, flight->to);
    const Route course = {from.x, from.y, int_max(int_min(from.x, to_x), furthest - width), to_x,
                          goal.y};
    const Rect at = route_point(course, share_flown(stage));
    queue_draw(stage->scene, rect_overlap(stage->inside, (Rect){at.x, at.y, width, goal.height}),
               stage->scale, movers(stage));
}

static void draw_transfer(const Stage *stage, const char *verb)
{
    const Flight *flight = &stage->flight;
    const Ink ink = ink_of_event(flight->event);
    const Route route = route_between(stage, flight->from, flight->to);
    char label[MAX_NAME];
    Text text = TEXT_IN(label);
    text_addf(&text, "%s %u", verb, flight->event->count);
    route_draw(stage->scene->grid, route, ink);
    if (!is_in_the_air(stage) || flight->count == 0)
        label_route(stage, route, ink, label, count_label(flight->event->count).text);
    const Fields *from = fields_of(stage, flight->from);
    draw_movers(stage, flight->from_ring || from->next.width == 0 ? from->queue : from->next,
                route.bend_x);
}

/* A thief reaches for a queue: with a roll, or with a look that finds nothing. */
static void draw_reach(const Stage *stage, const Event *event)
{
    const Scene *scene = stage->scene;
    const bool under_way = scene->state->spotlight.progress < DIE_LANDS;
    const Route route = route_between(stage, event->p, event->other);
    const Ink ink = event->kind == EV_ROLL && under_way ? ROLE_DIE : ink_of_event(event);
    const char *sign = event->kind == EV_STEAL || event->how == ROLL_FAILED ? "✗" : "✓";
    char label[MAX_NAME];
    Text text = TEXT_IN(label);
    if (event->kind == EV_STEAL)
        text_add(&text, "✗ nothing here");
    else
        text_addf(&text, "%s rolled %u", sign, roll_face(event));
    route_draw_reach(scene->grid, route, ink);
    if (under_way) {
        const Rect at = route_point(route, (double)scene->state->spotlight.progress / DIE_LANDS);
        grid_put(scene->grid, at.x, at.y, '?', ink_label_on(ink) | INK_BOLD);
    } else {
        label_route(stage, route, ink, label, sign);
    }
}

/* From the running goroutine's place, down the gap after it, to the global queue. */
static void draw_giving_way(const Stage *stage, const Event *event)
{
    const Fields *proc = &stage->ps[event->p];
    const Ink ink = event->kind == EV_YIELD ? ROLE_CHART : ROLE_PREEMPT;
    const int32_t gap =
        rect_right(proc->running) +
        (proc->name.width > 0 ? 0 : int_min(2, proc->next.x - rect_right(proc->running) - 1));
    const Route route = {rect_right(proc->running), middle_row(proc->running), gap,
                         int_max(gap, stage->global.length.x), middle_row(stage->global.queue)};
    const char *label = event->kind == EV_YIELD ? "yielded" : "↯ preempted";
    route_draw(stage->scene->grid, route, ink);
    if (gap - text_width(label) - 2 >
        stage->inside.x + text_width(stage->global.queue.height > 1 ? "global queue" : "global"))
        draw_badge(stage->scene->grid, gap - text_width(label) - 2, route.to_y, ink, label);
    draw_movers(stage, proc->running, gap);
}

/* The blocked thread leaves its P for the threads that have none. */
static void draw_handoff(const Stage *stage, const Event *event)
{
    const Rect running = stage->ps[event->p].running;
    const bool diagram = stage->ps[event->p].name.width == 0; /* where labels are on the left */
    const int32_t x = diagram ? rect_right(running) - 1 : running.x - 1;
    const Route route = {x, diagram ? rect_bottom(running) : middle_row(running), x, x,
                         stage->threads.y - 1};
    char label[MAX_NAME];
    Text text = TEXT_IN(label);
    text_addf(&text, "M%d", event->m);
    if (route.to_y > route.from_y)
        route_draw(stage->scene->grid, route, ROLE_SYSCALL);
    if (is_in_the_air(stage))
        draw_badge(stage->scene->grid, x - 2, route_point(route, share_flown(stage)).y,
                   ROLE_SYSCALL, label);
}

/* A woken goroutine flies straight from where it waited to the runnext. */
static void draw_wake_up(const Stage *stage, const Event *event, Rect from)
{
    const Rect next = stage->ps[event->p].next;
    const Slot slot = stage->scene->model->ps[event->p].runnext;
    if (stage->flight.arrived || next.width == 0 || !slot ||
        stage->scene->model->gs[slot].id != event->g)
        return;
    const double share = rect_is_empty(from) ? 1 : fmax(share_flown(stage), 0);
    const Rect at = {from.x + (int32_t)lround(share * (next.x - from.x)),
                     from.y + (int32_t)lround(share * (middle_row(next) - from.y)), next.width, 1};
    queue_draw(stage->scene, at, (QueueScale){next.width, 1, 1, true, false},
               (QueueRun){slot, 1, 1, false});
}

/* The row just above a tower. */
static int32_t above_tower(const Grid *grid, Rect tower)
{
    int32_t y = rect_bottom(tower) - 1;
    while (y > tower.y && grid_at(grid, tower.x, y)->character != ' ')
        y--;
    return y;
}

/* The two bases light up. Within a band the path is an arch over the towers; from one band to
 * another it would cross too much, and only what travels shows. */
static void draw_between_towers(const Stage *stage, const Event *event)
{
    Grid *grid = stage->scene->grid;
    const bool loot = event->kind == EV_STEAL && event->count > 0;
    const Ink ink = scene_die_is_rolling(stage->scene) ? ROLE_DIE : ink_of_event(event);
    const Fields *from = &stage->ps[loot ? event->other : event->p];
    const Fields *to = &stage->ps[loot ? event->p : event->other];
    const int32_t from_x = from->name.x + from->name.width / 2;
    const int32_t to_x = to->name.x + to->name.width / 2;
    Route route = {from_x, from->name.y, to_x, to_x, to->name.y};
    if (from->name.y == to->name.y && from->queue.height > 2) {
        route = (Route){from_x, from->queue.y, to_x, to_x,
                        int_max(above_tower(grid, to->queue), to->queue.y + 1)};
        for (int32_t y = above_tower(grid, from->queue); y > route.from_y; y--)
            grid_put(grid, from_x, y, L'┃', ink | INK_BOLD);
        grid_put(grid, from_x, route.from_y, to_x > from_x ? L'┏' : L'┓', ink | INK_BOLD);
        (loot ? route_draw : route_draw_reach)(grid, route, ink);
    }
    draw_fill(grid, from->name, ink, L'█');
    draw_fill(grid, to->name, ink, L'█');
    grid_put(grid, from_x, from->name.y, L'▲', ink_label_on(ink));
    grid_put(grid, to_x, to->name.y, L'▼', ink_label_on(ink));
    if (loot && is_in_the_air(stage)) {
        const Rect at = route_point(route, share_flown(stage));
        grid_put(grid, at.x, at.y, L'█', ink);
    }
}

void flight_draw(const Stage *stage, Rect woken)
{
    const Flight *flight = &stage->flight;
    const Event *event = flight->event;
    if (!event ||
        rect_is_empty(stage->towers ? stage->ps[event->p].name : stage->ps[event->p].queue))
        return;
    const bool between_ps = event->kind == EV_STEAL || event->kind == EV_ROLL;
    const bool has_global = !rect_is_empty(stage->global.queue);
    if (between_ps && event->other >= procs_on_stage(stage->scene))
        return;
    if (stage->towers) {
        if (between_ps && !rect_is_empty(stage->ps[event->other].name))
            draw_between_towers(stage, event);
    } else if (event->kind == EV_STEAL && event->count > 0) {
        draw_transfer(stage, "stole");
    } else if (between_ps) {
        draw_reach(stage, event);
    } else if (has_global && flight->from_ring) {
        draw_transfer(stage, event->kind == EV_SPILL ? "spilled" : "took");
    } else if (has_global && flight->to == PLACE_GLOBAL) {
        draw_giving_way(stage, event);
    } else if (event->kind == EV_HANDOFF && !rect_is_empty(stage->threads)) {
        draw_handoff(stage, event);
    } else if (event->kind == EV_READY) {
        draw_wake_up(stage, event, rect_is_empty(woken) ? stage->waiting : woken);
    }
}
