/* A P as a row: its thread, what it runs, its runnext and its queue. */
#include <math.h>

#include <string.h>

#include "views/overview/stage_internal.h"
#include "views/widgets/chip.h"
#include "views/widgets/palette.h"

enum { LENGTH_WIDTH = 4, LEAST_QUEUE = 8 };

static Rect cut_field(Rect *row, int32_t width, int32_t gap)
{
    const Rect field = rect_cut_left(row, width);
    rect_cut_left(row, gap);
    return field;
}

Fields row_fields(const Model *model, Rect row, bool boxed)
{
    const int32_t width = row.width;
    const int32_t label = int_max(3, chip_width(model->totals.created));
    const bool wide = width >= 100;
    Fields fields = {0};
    if (boxed) {
        const bool narrow = width < 66;
        row = rect_inset(row, narrow ? 2 : 4, 0);
        row.width += narrow ? 0 : 2;
        fields.running = cut_field(&row, wide ? 26 : narrow ? 11 : 18, narrow ? 2 : 5);
        fields.next = cut_field(&row, wide ? 10 : narrow ? label + 1 : label + 4, !narrow);
    } else {
        fields.name = cut_field(&row, chip_width((uint64_t)procs_in_use(model) - 1), 1);
        if (width >= 34)
            fields.thread =
                cut_field(&row, int_max(2 + wide, chip_width(model_widest_m(model))), wide ? 2 : 1);
        fields.running = cut_field(&row,
                                   width >= 150  ? 34
                                   : wide        ? 22
                                   : width >= 70 ? 16
                                   : width >= 44 ? 12
                                                 : label + 3,
                                   width >= 44 ? 3 : 1);
        if (row.width >= label + LENGTH_WIDTH + LEAST_QUEUE + 2)
            fields.next = cut_field(&row, wide ? label + 2 : label + (width >= 70), 0);
    }
    fields.length = cut_field(&row, LENGTH_WIDTH - (width < 50 && model->totals.created < 100), 1);
    fields.queue = row;
    return fields;
}

/* --- What it runs --- */

/* The first of the words that fits. */
static const char *fitting(int32_t room, const char *longer, const char *shorter,
                           const char *shortest)
{
    return text_width(longer) <= room ? longer : text_width(shorter) <= room ? shorter : shortest;
}

/* A bar that is filled to `share`, with the words on it. */
static void draw_bar(Grid *grid, Rect area, Ink ink, double share, Ink look, const char *words)
{
    Rect rest = area;
    const Rect filled =
        rect_cut_left(&rest, int_max(1, (int32_t)lround(fmin(fmax(share, 0), 1) * area.width)));
    const Ink inks[] = {ink_label_on(ink) | look,
                        ink_label_on(ink_shade(ROLE_BORDER, SHADE_MEDIUM))};
    const Rect parts[] = {filled, rest};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        draw_fill(grid, parts[i], grid->flat ? ink : inks[i],
                  !grid->flat ? ' '
                  : i == 0    ? L'█'
                              : L'░');
        Pen pen = pen_in_middle(grid, parts[i]);
        pen.x = area.x + (area.width > text_width(words) + 1);
        pen_text(&pen, inks[i] | INK_BOLD, words);
    }
}

/* A Go function without its package, and the collector's worker in a word; "" for a scenario's. */
static const char *short_name(const char *func)
{
    if (strcmp(func, "runtime.gcBgMarkWorker") == 0)
        return "marks";
    return strchr(func, '.') ? strchr(func, '.') + 1 : "";
}

static void draw_goroutine(const Stage *stage, Rect area, const ModelP *proc, const ModelG *g)
{
    const Scene *scene = stage->scene;
    const ModelM *m = proc->m != NO_ID ? &scene->model->ms[proc->m] : NULL;
    const bool stuck = proc->state == P_SYSCALL || (m && m->blocked);
    const bool pointed = target_is(scene->state->pointed, TARGET_G, g->id);
    const bool off_core = m && (m->off_core || scene->model->machine.throttled) && !stuck;
    const char *signal = off_core ? (area.width < 16 ? "‖" : "no CPU")
                         : !proc->signalled && g->locked && area.width >= 16 ? "locked"
                         : !proc->signalled                                  ? ""
                         : area.width < 16                                   ? "↯"
                         : scene->model->settings.preempt == PREEMPT_ASYNC   ? "↯ SIGURG"
                                                                             : "↯ yield?";

    char words[3][2 * MAX_NAME];
    const char *const tails[] = {!stuck            ? model_func_name(scene->model, g->func)
                                 : m && m->blocked ? "is blocked"
                                                   : "in a syscall",
                                 !stuck ? short_name(model_func_name(scene->model, g->func))
                                 : m && m->blocked ? "blocked"
                                                   : "syscall",
                                 ""};
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        Text text = TEXT_IN(words[i]);
        text_addf(&text, "%sG%u%s%s", pointed ? "► " : "", g->id, tails[i][0] ? " " : "", tails[i]);
    }
    const double length = (double)proc->work_end - (double)proc->work_start;
    const Nanos now = off_core ? m->off_core_since : scene_now(scene);
    const double share =
        stuck || length <= 0 ? 1 : ((double)now - (double)proc->work_start) / length;
    const Ink ink = pointed ? ROLE_CAPTION
                    : stuck ? ROLE_SYSCALL
                            : palette_ink(scene, g->func, g->home);
    const Ink look =
        stage->close || target_is(scene->state->selected, TARGET_G, g->id) ? INK_UNDERLINE : 0;
    const int32_t room = area.width - (signal[0] ? text_width(signal) + 2 : 0);
    draw_bar(scene->grid, area, ink, share, look, fitting(room, words[0], words[1], words[2]));
    grid_add_hotspot(scene->grid, area, "select G%u", g->id);
    if (signal[0])
        draw_bar(scene->grid, rect_cut_right(&area, text_width(signal) + (area.width < 16 ? 0 : 2)),
                 off_core          ? ROLE_BAD
                 : proc->signalled ? ROLE_PREEMPT
                                   : ROLE_THREAD,
                 1, 0, signal);
}

/* Writes what a P with no goroutine does, in as many columns, and returns its ink. */
static Ink write_activity(Text *out, const Stage *stage, int32_t p, int32_t room)
{
    const Model *model = stage->scene->model;
    const ModelP *proc = &model->ps[p];
    const ModelM *m = proc->m != NO_ID ? &model->ms[proc->m] : NULL;
    const Event *event =
        stage->flight.event && stage->flight.event->p == p ? stage->flight.event : NULL;
    char longer[MAX_NAME];
    Text text = TEXT_IN(longer);
    const char *words[2] = {"idle", "idle"};
    Ink ink = ROLE_DIM;
    if (event && event->kind == EV_HANDOFF && event->other != NO_ID) {
        text_addf(&text, "handed to M%d", event->other);
        words[0] = "handoff", words[1] = "»", ink = ROLE_SYSCALL;
    } else if (model->ended) {
        words[0] = "ended", words[1] = "end";
    } else if (m && m->blocked) {
        words[0] = "blocked", words[1] = "sys", ink = ROLE_SYSCALL;
    } else if (m && m->off_core) {
        words[0] = "no CPU", words[1] = "‖", ink = ROLE_BAD;
    } else if (proc->state == P_MARKING) {
        text_add(&text, proc->worker == WORKER_IDLE ? "idle, so marks" : "GC marks");
        words[0] = "GC marks", words[1] = "GC", ink = ROLE_CRIT;
    } else if (p_is_stopped(model, p)) {
        text_add(&text, "stopped by GC");
        words[0] = "‖ stopped", words[1] = "‖", ink = ROLE_BAD;
    } else if (m && (m->state == M_RESTING || m->state == M_RETIRING)) {
        words[0] = m->state == M_RESTING ? "resting" : "retiring", words[1] = "wait";
    } else if (m && model->last.event.kind == EV_CONTEND && model->last.event.m == proc->m) {
        text_addf(&text, "waits for P%d's lock", model->last.event.other);
        words[0] = "lock wait", words[1] = "lock", ink = ROLE_BAD;
    } else if (event && (event->kind == EV_ROLL || event->kind == EV_STEAL)) {
        text_addf(&text,
                  event->kind == EV_STEAL && event->count > 0 ? "steals from P%d" : "tries P%d",
                  event->other);
        words[0] = "stealing", words[1] = "thief", ink = ROLE_STEAL;
    } else if (proc->state == P_SEARCHING) {
        text_addf(&text, "searching, pass %d", int_max(1, proc->look.pass));
        words[0] = "searching", words[1] = "seek", ink = ROLE_STEAL;
    } else if (proc->state == P_LOOKING) {
        words[0] = "choosing", words[1] = "pick";
    } else if (proc->state != P_IDLE) {
        words[0] = proc->state == P_RETIRED ? "retired" : "removed", words[1] = "gone";
    }
    text_add(out, fitting(room, longer[0] ? longer : words[0], words[0], words[1]));
    return ink;
}

/* The P that the spotlight is on is filled in, and so are those that the collector has, so that
 * the back row sees who acts. */
static void draw_activity(const Stage *stage, Rect area, int32_t p)
{
    Grid *grid = stage->scene->grid;
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    const Ink ink = write_activity(&text, stage, p, area.width - 1);
    if (ink == ROLE_CRIT || p_is_stopped(stage->scene->model, p) ||
        (ink != ROLE_DIM && stage->flight.event && stage->flight.event->p == p)) {
        draw_bar(grid, area, ink, 1, 0, words);
        return;
    }
    const Ink ground = ink_shade(ROLE_BORDER, SHADE_FAINT);
    draw_fill(grid, area, ink_over(ink, ground), ' ');
    Pen pen = pen_in_middle(grid, area);
    pen.x += area.width > text_width(words);
    pen_text(&pen, ink_over(ink, ground), words);
}

/* --- The row --- */

static void draw_length(Grid *grid, Rect field, uint32_t length)
{
    Pen pen = pen_in_middle(grid, field);
    const Label label = count_label_short(length);
    char figure[sizeof label];
    Text text = TEXT_IN(figure);
    text_addf(&text, length >= 1000 && length < 10000 ? "%.1sk" : "%s", label.text);
    pen_right(&pen, length ? ROLE_CAPTION : ROLE_DIM, figure);
}

static void draw_queue(const Stage *stage, const Fields *fields, int32_t place, uint32_t unlisted)
{
    draw_length(stage->scene->grid, fields->length, flight_queue_length(stage, place) + unlisted);
    queue_draw_slots(stage->scene->grid, fields->queue, stage->scale, stage->close);
    flight_draw_queue(stage, fields->queue, place);
}

static void draw_next(const Stage *stage, const Fields *fields, int32_t p)
{
    const Scene *scene = stage->scene;
    const Slot next = scene->model->ps[p].runnext;
    const Event *event = stage->flight.event;
    const bool woken =
        next && event && event->kind == EV_READY && event->g == scene->model->gs[next].id;
    const QueueScale scale = {fields->next.width, 1, 1, true,
                              stage->scale.named && fields->next.width >= 7};
    if (fields->next.x - rect_right(fields->running) >= 3)
        grid_put(scene->grid, fields->next.x - 2, middle_row(fields->next), L'◄', ROLE_BORDER);
    queue_draw_slots(scene->grid, fields->next, scale, stage->close);
    if (next && (!woken || stage->flight.arrived))
        queue_draw(scene, fields->next, scale, (QueueRun){next, 1, woken, stage->close});
}

void row_draw(const Stage *stage, const Fields *fields, int32_t p)
{
    const Scene *scene = stage->scene;
    const ModelP *proc = &scene->model->ps[p];
    const ModelG *g = proc->g != NO_G ? model_g(scene->model, proc->g) : NULL;
    grid_add_hotspot(
        scene->grid,
        (Rect){stage->inside.x, fields->queue.y, stage->inside.width, fields->queue.height},
        "select P%d", p);

    if (fields->name.width > 0) {
        Pen pen = pen_in_middle(scene->grid, (Rect){fields->name.x - 1, fields->name.y,
                                                    fields->name.width + 1, fields->name.height});
        pen.x++;
        chip_p(&pen, scene, p);
    }
    Pen pen = pen_in_middle(scene->grid, fields->thread);
    if (proc->m != NO_ID && fields->thread.width > 0)
        chip_m(&pen, scene, proc->m);
    if (g)
        draw_goroutine(stage, fields->running, proc, g);
    else
        draw_activity(stage, fields->running, p);
    if (fields->next.width > 0)
        draw_next(stage, fields, p);
    /* Where runnext has no field, it counts towards the length. */
    draw_queue(stage, fields, p, proc->runnext && fields->next.width == 0);
}

void row_draw_global(const Stage *stage)
{
    const Fields *fields = &stage->global;
    const Rect label = {stage->inside.x, fields->length.y, fields->length.x - stage->inside.x,
                        fields->length.height};
    Pen pen = pen_in_middle(stage->scene->grid, label);
    part_label(&pen, stage->scene, PANE_GLOBAL,
               label.width >= 36 && label.height > 1 ? "global queue" : "global");
    draw_queue(stage, fields, PLACE_GLOBAL, 0);
}

/* A box whose title is a chip and a word. Returns the pen for the chip. */
static Pen draw_titled_box(Grid *grid, Rect box, Role role, int32_t chip, const char *word)
{
    draw_pane(grid, box, ROLE_TEXT, "", "");
    grid_paint(grid, rect_part(box, 0, 0, box.width, 1), ink_shade(role, SHADE_STRONG));
    grid_paint(grid, rect_part(box, 0, box.height - 1, box.width, 1),
               ink_shade(role, SHADE_STRONG));
    grid_paint(grid, rect_part(box, 0, 0, 1, box.height), ink_shade(role, SHADE_STRONG));
    grid_paint(grid, rect_part(box, box.width - 1, 0, 1, box.height),
               ink_shade(role, SHADE_STRONG));
    Pen pen = pen_at(grid, rect_inset(box, 1 + (box.width > 16), 0), 0);
    pen_format(&pen, ROLE_DIM, "%*s %s ", chip + (chip > 0), "", word);
    pen_move(&pen, 1);
    return pen;
}

void row_draw_diagram(const Stage *stage, Rect area, int32_t p)
{
    const Scene *scene = stage->scene;
    const Fields *fields = &stage->ps[p];
    const int32_t m = scene->model->ps[p].m;
    Pen pen = draw_titled_box(scene->grid, area, ROLE_PROC, chip_width((uint64_t)p), "processor");
    chip_p(&pen, scene, p);

    const int32_t margin = int_min(2, fields->running.x - area.x - 1);
    const Rect thread = {fields->running.x - margin, fields->running.y - 1,
                         fields->running.width + 2 * margin, fields->running.height + 2};
    const int32_t chip = m == NO_ID ? 0 : chip_width((uint64_t)model_m_id(scene->model, m));
    pen = draw_titled_box(scene->grid, thread, m == NO_ID ? ROLE_BORDER : ROLE_THREAD, chip,
                          m == NO_ID ? "no thread" : "thread");
    if (m != NO_ID)
        chip_m(&pen, scene, m);

    pen = pen_at(scene->grid, (Rect){fields->next.x, thread.y, fields->next.width, 1}, 0);
    pen_centre(&pen, ROLE_DIM, fitting(fields->next.width, "runnext", "next", ""));
    pen = pen_at(scene->grid, (Rect){fields->queue.x, thread.y, fields->queue.width, 1}, 0);
    pen_text(&pen, ROLE_DIM,
             fitting(fields->queue.width, "local queue, oldest first", "local queue", ""));
}
