/* One P on one line. */
#include "views/overview/overview.h"
#include "views/widgets/chip.h"
#include "views/widgets/palette.h"

/* A line's fields; one that there is no room for is empty. */
typedef struct {
    Rect name, thread, running, next, length, queue;
    int32_t g_width;
    bool full; /* it has every field */
} Fields;

enum { FULL_WIDTH = 60, LENGTH_WIDTH = 3 };

static int32_t name_width(const Model *model)
{
    return 1 + chip_width((uint64_t)procs_in_use(model) - 1);
}

static int32_t g_width(const Model *model)
{
    return int_max(4, chip_width(model->totals.created));
}

int32_t proc_row_least_width(const Model *model)
{
    return name_width(model) + 1 + g_width(model) + 1 + LENGTH_WIDTH;
}

static Rect cut_field(Rect *line, int32_t width, int32_t gap)
{
    const Rect field = rect_cut_left(line, width);
    rect_cut_left(line, gap);
    return field;
}

static Fields cut_fields(const Model *model, Rect line)
{
    const int32_t width = line.width;
    const int32_t m_width = int_max(3, chip_width((uint64_t)model->m_count));
    Fields fields = {.g_width = g_width(model), .full = width >= FULL_WIDTH};
    if (fields.full) {
        const int32_t gap = width >= 100 ? 2 : 1;
        const int32_t running = width >= 150 ? 44 : width >= 100 ? 34 : width >= 76 ? 23 : 17;
        fields.name = cut_field(&line, name_width(model), gap + 1);
        fields.thread = cut_field(&line, 2 * m_width + 1, gap);
        fields.running = cut_field(&line, running + fields.g_width - 4, 2 + gap);
        fields.next = cut_field(&line, fields.g_width, 2);
        fields.length = cut_field(&line, LENGTH_WIDTH, 2);
        fields.queue = cut_field(&line, line.width - PATH_WIDTH, 0);
        return fields;
    }
    fields.name = cut_field(&line, name_width(model), 1);
    if (line.width >= m_width + fields.g_width + LENGTH_WIDTH + 3)
        fields.thread = cut_field(&line, m_width, 1);
    const int32_t spare = line.width - fields.g_width - LENGTH_WIDTH - 2;
    fields.running = cut_field(&line, fields.g_width + (spare >= 6 ? 6 : 0), 0);
    fields.length = cut_field(&line, 1 + LENGTH_WIDTH, 1);
    if (line.width >= fields.g_width + 4)
        fields.queue = cut_field(&line, line.width - 2, 0);
    return fields;
}

/* The first of the words that fits. */
static void put_fitting(Pen *pen, Ink ink, const char *longer, const char *shorter,
                        const char *shortest)
{
    const int32_t room = pen_room(pen);
    pen_fit(pen, ink,
            text_width(longer) <= room    ? longer
            : text_width(shorter) <= room ? shorter
                                          : shortest,
            room);
}

void proc_row_draw_heading(const Overview *overview, Rect line, Ink ink)
{
    const Fields fields = cut_fields(overview->scene->model, line);
    Grid *grid = overview->scene->grid;
    Pen pen = pen_at(grid, fields.thread, 0);
    put_fitting(&pen, ink, "thread", "M", "");
    pen = pen_at(grid, fields.running, 0);
    put_fitting(&pen, ink, "running", "runs", "");
    pen = pen_at(grid, fields.next, 0);
    pen_text(&pen, ink, "next");
    pen = pen_at(grid, fields.length, 0);
    pen_right(&pen, ink, "len");
    pen = pen_at(grid, fields.queue, 0);
    put_fitting(&pen, ink, "local queue, oldest first", "local queue", "queue");
}

static void draw_thread(const Overview *overview, const Fields *fields, int32_t p)
{
    const Scene *scene = overview->scene;
    const ModelP *proc = &scene->model->ps[p];
    const Event *handoff = flight_handoff(overview, p);
    const bool changing = handoff && proc->m == NO_ID;
    const int32_t lost = changing ? handoff->m : proc->lost_m;
    const int32_t m = changing ? handoff->other : proc->m;
    Pen pen = pen_at(scene->grid, fields->thread, 0);
    if (lost != NO_ID && lost != m && fields->full && (m != NO_ID || changing)) {
        chip_m(&pen, scene, lost);
        pen_text(&pen, ROLE_SYSCALL, "►");
    }
    if (m != NO_ID)
        chip_m(&pen, scene, m);
    else
        pen_text(&pen, ROLE_DIM, "·");
}

/* The same for every row, so that the bars line up. */
static int32_t func_width(const Model *model, int32_t room)
{
    enum { LEAST_BAR = 7, MOST_MEASURED = 32 };
    int32_t width = (room - 2) / 2;
    for (size_t func = 0; func < model->func_count && func < MOST_MEASURED; func++)
        width = int_max(width, text_width(model_func_name(model, (int32_t)func)));
    return int_min(width, room - 1 - LEAST_BAR);
}

static void draw_work(const Scene *scene, Pen *pen, const ModelP *proc)
{
    const ModelG *g = model_g(scene->model, proc->g);
    const int32_t room = pen_room(pen);
    if (g && room >= 18) {
        const int32_t width = func_width(scene->model, room);
        const int32_t x = pen->x;
        pen_fit(pen, ROLE_TEXT, model_func_name(scene->model, g->func), width);
        pen->x = x + width + 1;
    }
    const int32_t width = pen_room(pen) - 1;
    const double length = (double)proc->work_end - (double)proc->work_start;
    const double done = (double)scene_now(scene) - (double)proc->work_start;
    if (proc->signalled && width >= 6) {
        const bool async = scene->model->settings.preempt == PREEMPT_ASYNC;
        pen_bar(pen, palette_ink_of_g(scene, proc->g), length > 0 ? done / length : 0, width - 6);
        pen_text(pen, ROLE_PREEMPT | INK_REVERSE, async ? "↯SIGURG" : "↯yield?");
    } else if (width > 0) {
        pen_bar(pen, palette_ink_of_g(scene, proc->g), length > 0 ? done / length : 0, width);
        pen_text(pen, ROLE_PREEMPT | INK_BOLD, proc->signalled ? "↯" : "");
    }
}

static void draw_goroutine(const Scene *scene, const Fields *fields, const ModelP *proc)
{
    Pen pen = pen_at(scene->grid, fields->running, 0);
    if (proc->state == P_SYSCALL && fields->running.width <= fields->g_width) {
        pen_text(&pen, ROLE_SYSCALL, "sys");
        return;
    }
    chip_g(&pen, scene, proc->g, proc->state == P_RUNNING && fields->full ? INK_REVERSE : 0);
    pen_move(&pen, fields->g_width + 1);
    const ModelM *m = proc->m != NO_ID ? &scene->model->ms[proc->m] : NULL;
    const bool blocked = m && m->blocked;
    if (proc->state == P_RUNNING && !blocked) {
        draw_work(scene, &pen, proc);
        return;
    }
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    text_addf(&text, "%s for %s", blocked ? "blocked" : "syscall",
              nanos_label(scene_now(scene) - (blocked ? m->blocked_since : proc->since)).text);
    put_fitting(&pen, ROLE_SYSCALL, words, blocked ? "blocked" : "syscall", "sys");
}

static void draw_activity(const Scene *scene, const Fields *fields, const ModelP *proc)
{
    Pen pen = pen_at(scene->grid, fields->running, 0);
    const ModelM *m = proc->m != NO_ID ? &scene->model->ms[proc->m] : NULL;
    const Event *last = &scene->model->last.event;
    if (scene->model->ended && m) {
        put_fitting(&pen, ROLE_DIM, "stopped", "stop", "");
    } else if (m && m->blocked) {
        put_fitting(&pen, ROLE_SYSCALL, "blocked", "sys", "");
    } else if (m && m->state == M_RESTING) {
        put_fitting(&pen, ROLE_DIM, "resting from the dice", "resting", "rest");
    } else if (m && m->state == M_RETIRING) {
        put_fitting(&pen, ROLE_DIM, "about to retire", "retiring", "wait");
    } else if (last->kind == EV_CONTEND && last->m == proc->m && m) {
        char words[MAX_NAME];
        Text text = TEXT_IN(words);
        text_addf(&text, "waited for P%d's lock", last->other);
        put_fitting(&pen, ROLE_BAD, words, "lock wait", "lock");
    } else if (proc->state == P_SEARCHING && proc->local.length > 0) {
        put_fitting(&pen, ROLE_STEAL, "found work to steal", "stealing", "grab");
    } else if (proc->state == P_SEARCHING) {
        char words[MAX_NAME];
        Text text = TEXT_IN(words);
        text_addf(&text, "searching, pass %d", int_max(1, proc->look.pass));
        put_fitting(&pen, ROLE_STEAL, words, "searching", "seek");
    } else if (proc->state == P_LOOKING) {
        put_fitting(&pen, ROLE_DIM, "choosing a goroutine", "choosing", "pick");
    } else if (proc->state == P_IDLE) {
        pen_text(&pen, ROLE_DIM, "idle");
    } else {
        put_fitting(&pen, ROLE_DIM, proc->state == P_RETIRED ? "retired" : "removed", "gone", "");
    }
}

static void draw_length(Grid *grid, Rect field, uint32_t length)
{
    char figure[16];
    Text text = TEXT_IN(figure);
    if (length < 1000)
        text_addf(&text, "%u", length);
    else
        text_addf(&text, "%uk", length / 1000);
    Pen pen = pen_at(grid, field, 0);
    pen_right(&pen, length ? ROLE_TEXT | INK_BOLD : ROLE_DIM, figure);
}

void proc_row_draw(Overview *overview, Rect line, int32_t p)
{
    const Scene *scene = overview->scene;
    const ModelP *proc = &scene->model->ps[p];
    const Fields fields = cut_fields(scene->model, line);
    grid_add_hotspot(scene->grid, line, "select P%d", p);
    Pen pen = pen_at(scene->grid, fields.name, 0);
    pen_move(&pen, 1);
    chip_p(&pen, scene, p);
    draw_thread(overview, &fields, p);
    if (proc->g != NO_G)
        draw_goroutine(scene, &fields, proc);
    else if (!overview->one_column || !flight_leaves_seat(overview, p))
        draw_activity(scene, &fields, proc);

    pen = pen_at(scene->grid, fields.next, 0);
    if (proc->runnext)
        chip_g(&pen, scene, scene->model->gs[proc->runnext].id, 0);
    else
        pen_text(&pen, ROLE_DIM, "·");
    /* Where runnext has no field, it counts towards the length. */
    const uint32_t unlisted = proc->runnext && !fields.full ? 1 : 0;
    draw_length(scene->grid, fields.length, flight_queue_length(overview, p) + unlisted);

    Anchor *anchor = &overview->ps[p];
    *anchor = (Anchor){.name = fields.name,
                       .running = fields.running,
                       .queue = fields.queue,
                       .gap = rect_right(fields.running) + 1};
    flight_draw_queue(overview, anchor, p);
}
