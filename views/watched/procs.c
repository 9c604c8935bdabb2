/* A real program's Ps, a line each, in as many columns as it takes. */
#include "views/watched/watched.h"
#include "views/widgets/chip.h"

enum { NARROWEST = 15, LENGTH_WIDTH = 5, TICK_WIDTH = 11, DOING_WIDTH = 16 };

/* A field that the source does not show, or that there is no room for, is empty. */
typedef struct {
    Rect name, thread, doing, length, bar, tick;
} Fields;

static Fields cut_fields(const Model *model, Rect line)
{
    const Watched *watched = &model->watched;
    const bool states = watched->knows & KNOWS_STATES;
    const bool wide = line.width >= 60;
    Fields fields = {
        .name = rect_cut_left(&line, chip_width((uint64_t)procs_in_use(model) - 1) + 2 + wide)};
    if (states && line.width >= 26)
        fields.thread = rect_cut_left(
            &line, int_max(chip_width(model_widest_m(model)), wide ? 6 : 3) + 1 + wide);
    if (!(watched->knows & KNOWS_SAMPLES)) {
        fields.doing = rect_cut_left(&line, line.width - 1);
        return fields;
    }
    if (wide && watched->sample.lists[LIST_TICKS][0] != NOT_SAMPLED)
        fields.tick = rect_inset(rect_cut_right(&line, TICK_WIDTH + 2), 1, 0);
    if (states)
        fields.doing =
            rect_cut_left(&line, int_min(DOING_WIDTH + 8 * wide, line.width - LENGTH_WIDTH - 1));
    fields.length = rect_cut_left(&line, LENGTH_WIDTH);
    fields.bar = rect_inset(line, 1, 0);
    return fields;
}

static void draw_heading(const Scene *scene, Rect line)
{
    const Fields fields = cut_fields(scene->model, line);
    Pen pen = pen_at(scene->grid, fields.thread, 0);
    pen_text(&pen, ROLE_DIM, fields.thread.width > 6 ? "thread" : "M");
    pen = pen_at(scene->grid, fields.doing, 0);
    pen_text(&pen, ROLE_DIM, fields.doing.width > 7 ? "running" : "runs");
    pen = pen_at(scene->grid, fields.length, 0);
    pen_right(&pen, ROLE_DIM, "len");
    pen = pen_at(scene->grid, fields.bar, 0);
    pen_text(&pen, ROLE_DIM,
             fields.bar.width >= 28   ? "local queue, without runnext"
             : fields.bar.width >= 11 ? "local queue"
                                      : "");
    pen = pen_at(scene->grid, fields.tick, 0);
    pen_right(&pen, ROLE_DIM, "schedtick");
}

static void draw_goroutine(const Scene *scene, Pen *pen, const ModelP *proc)
{
    const Model *model = scene->model;
    const ModelG *g = model_g(model, proc->g);
    const bool in_syscall = proc->state == P_SYSCALL;
    const int32_t start = pen->x;
    chip_g(pen, scene, proc->g, in_syscall ? 0 : INK_REVERSE);
    pen->x = int_max(pen->x + 1, start + (pen_room(pen) > 12 ? 7 : 0));
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    text_add(&text, !in_syscall ? "" : pen_room(pen) >= 12 ? "in a syscall" : "sys");
    if (!(model->watched.knows & KNOWS_CHANGES)) {
        pen_fit(pen, ROLE_SYSCALL, words, pen_room(pen));
        return;
    }
    if (pen_room(pen) >= 40)
        text_addf(&text, " for %s", nanos_label(scene_now(scene) - g->since).text);
    if (g->func != UNKNOWN_FUNC)
        pen_fit(pen, ROLE_TEXT, model_func_name(model, g->func),
                pen_room(pen) - text_width(words) - 1);
    pen->x += in_syscall;
    pen_text(pen, in_syscall ? ROLE_SYSCALL : ROLE_DIM, words);
}

static void draw_doing(const Scene *scene, Rect field, int32_t p)
{
    const ModelP *proc = &scene->model->ps[p];
    const uint32_t status = scene->model->watched.sample.lists[LIST_STATUSES][p];
    Pen pen = pen_at(scene->grid, field, 0);
    if (proc->g != NO_G)
        draw_goroutine(scene, &pen, proc);
    else if (status == SAMPLED_SYSCALL)
        pen_fit(&pen, ROLE_SYSCALL, "in a syscall", field.width);
    else if (status == SAMPLED_STOPPED)
        pen_fit(&pen, ROLE_PREEMPT, "stopped", field.width);
    else if (proc->state == P_SEARCHING)
        pen_fit(&pen, ROLE_STEAL, "searching", field.width);
    else if (proc->m != NO_ID || status == SAMPLED_RUNNING)
        pen_fit(&pen, ROLE_DIM, "scheduling", field.width);
    else
        pen_fit(&pen, ROLE_DIM, "idle", field.width);
}

static void draw_row(const Scene *scene, Rect line, int32_t p)
{
    const Model *model = scene->model;
    const Sample *sample = &model->watched.sample;
    const Fields fields = cut_fields(model, line);
    grid_add_hotspot(scene->grid, line, "select P%d", p);
    Pen pen = pen_at(scene->grid, fields.name, 0);
    pen_move(&pen, 1);
    chip_p(&pen, scene, p);
    pen = pen_at(scene->grid, fields.thread, 0);
    if (model->ps[p].m != NO_ID)
        chip_m(&pen, scene, model->ps[p].m);
    else
        pen_text(&pen, ROLE_DIM, "·");
    draw_doing(scene, fields.doing, p);

    const uint32_t length = sample->lists[LIST_LOCAL][p];
    pen = pen_at(scene->grid, fields.length, 0);
    pen_right(&pen, length > 0 ? ROLE_TEXT | INK_BOLD : ROLE_DIM, count_label_short(length).text);
    /* A cell for each goroutine, until the longest queue so far would not fit. */
    const uint64_t width = (uint64_t)fields.bar.width;
    const uint64_t scale =
        model->watched.totals.peak_local > width ? model->watched.totals.peak_local : width;
    pen = pen_at(scene->grid, fields.bar, 0);
    pen_repeat(&pen, ROLE_CHART, L'■',
               scale > 0 ? (int32_t)((length * width + scale - 1) / scale % (width + 1)) : 0);
    pen = pen_at(scene->grid, fields.tick, 0);
    pen_right(&pen, ROLE_DIM, count_label(sample->lists[LIST_TICKS][p]).text);
}

static int32_t columns_for(const Model *model, int32_t width, int32_t rows)
{
    const int32_t wanted = (procs_in_use(model) + rows - 1) / rows;
    return int_clamp(wanted, 1, width / NARROWEST);
}

int32_t watched_procs_height(const Model *model, int32_t width, int32_t most)
{
    const int32_t columns = columns_for(model, width, int_max(most - 1, 1));
    const int32_t needed = 1 + (procs_in_use(model) + columns - 1) / columns;
    return needed == most + 1 ? needed : int_min(most, needed);
}

/* Where they do not all fit, it scrolls to the selected one. */
void watched_draw_procs(const Scene *scene, Rect area)
{
    const Rect heading = rect_cut_top(&area, 1);
    if (rect_is_empty(area))
        return;
    const int32_t procs = procs_in_use(scene->model);
    const int32_t columns = columns_for(scene->model, area.width, area.height);
    const int32_t rows = (procs + columns - 1) / columns;
    const int32_t width = area.width / columns;
    const int32_t top =
        cursor_top(selected_proc(scene->state, scene->model) % rows, area.height, rows);
    for (int32_t p = 0; p < procs; p++) {
        if (p % rows == 0)
            draw_heading(scene, rect_part(heading, p / rows * width, 0, width, 1));
        const Rect line = rect_part(area, p / rows * width, p % rows - top, width, 1);
        if (!rect_is_empty(line))
            draw_row(scene, line, p);
    }
    draw_scrollbar(scene->grid, area, top, rows);
}
