/* A real program's stage: its Ps, in as many columns as it takes, with their queues to one scale.
 */
#include "views/watched/watched.h"
#include "views/widgets/chart.h"
#include "views/widgets/chip.h"
#include "views/widgets/palette.h"
#include "views/widgets/queue.h"

enum {
    BORDERS = 2,
    MARGINS = 4,
    NARROWEST = 19,
    LENGTH_WIDTH = 4,
    TICK_WIDTH = 11,
    LEAST_PEAK = 8
};

/* A field that the source does not show, or that there is no room for, is empty. */
typedef struct {
    Rect name, thread, doing, length, queue, tick;
} Fields;

typedef struct {
    const Scene *scene;
    QueueScale scale;
    bool close; /* the rows touch */
} Stage;

static bool knows(const Model *model, uint32_t any)
{
    return model->watched.knows & any;
}

static Rect cut_field(Rect *row, int32_t width)
{
    const Rect field = rect_cut_left(row, width);
    rect_cut_left(row, 1);
    return field;
}

static Fields cut_fields(const Model *model, Rect row)
{
    const int32_t width = row.width;
    const int32_t name = chip_width((uint64_t)procs_in_use(model) - 1);
    const bool states = knows(model, KNOWS_STATES);
    Fields fields = {.name = cut_field(&row, states || width < 40 ? name : text_width("global"))};
    if (states && width >= 30)
        fields.thread = cut_field(&row, int_max(chip_width(model_widest_m(model)), 3));
    if (!knows(model, KNOWS_SAMPLES)) {
        fields.doing = row;
        return fields;
    }
    if (width >= 60 && model->watched.sample.lists[LIST_TICKS][0] != NOT_SAMPLED)
        fields.tick = rect_cut_right(&row, TICK_WIDTH);
    if (states)
        fields.doing = rect_cut_left(&row, width >= 100  ? 22
                                           : width >= 60 ? 18
                                           : width >= 36 ? 12
                                                         : 6);
    fields.length = cut_field(&row, LENGTH_WIDTH + (width >= 60));
    fields.queue = row;
    return fields;
}

static Pen pen_in_middle(const Stage *stage, Rect field)
{
    return pen_at(stage->scene->grid, field, (field.height - 1) / 2);
}

/* Without shades, only a P that runs something has a bar. */
static void draw_bar(const Stage *stage, Rect field, Ink fill, Ink ink, const char *words)
{
    Grid *grid = stage->scene->grid;
    const Ink look = stage->close && ink & INK_LABEL ? INK_UNDERLINE : 0;
    if (!grid->flat)
        draw_fill(grid, field, ink_label_on(fill) | look, ' ');
    else if (ink & INK_LABEL)
        draw_fill(grid, field, fill, stage->close ? L'▇' : L'█');
    Pen pen = pen_in_middle(stage, field);
    pen.x += field.width > text_width(words) + 1;
    pen_fit(&pen, ink_over(ink, fill) | look, words, pen_room(&pen));
}

static void draw_goroutine(const Stage *stage, Rect field, const ModelP *proc)
{
    const Scene *scene = stage->scene;
    const ModelG *g = model_g(scene->model, proc->g);
    const bool in_syscall = proc->state == P_SYSCALL;
    char words[MAX_TEXT];
    Text text = TEXT_IN(words);
    text_addf(&text, "G%u", proc->g);
    if (g->func != UNKNOWN_FUNC && field.width >= (in_syscall ? 36 : 12))
        text_addf(&text, " %s", model_func_name(scene->model, g->func));
    if (in_syscall)
        text_add(&text, text_width(words) + 13 <= field.width ? " in a syscall" : " sys");
    if (knows(scene->model, KNOWS_CHANGES) && text_width(words) + 13 <= field.width)
        text_addf(&text, " for %s", nanos_label(scene_now(scene) - g->since).text);
    const Ink fill = target_is(scene->state->selected, TARGET_G, proc->g) ? ROLE_CAPTION
                     : in_syscall                                         ? ROLE_SYSCALL
                                  : palette_ink(scene, g->func, g->home);
    draw_bar(stage, field, fill, ink_label_on(fill) | INK_BOLD, words);
    grid_add_hotspot(scene->grid, field, "select G%u", proc->g);
}

static void draw_doing(const Stage *stage, Rect field, int32_t p)
{
    const ModelP *proc = &stage->scene->model->ps[p];
    const uint32_t status = stage->scene->model->watched.sample.lists[LIST_STATUSES][p];
    const Ink track = ink_shade(ROLE_BORDER, SHADE_FAINT);
    const bool narrow = field.width < 12;
    if (proc->g != NO_G)
        draw_goroutine(stage, field, proc);
    else if (status == SAMPLED_SYSCALL)
        draw_bar(stage, field, track, ROLE_SYSCALL, narrow ? "sys" : "in a syscall");
    else if (status == SAMPLED_STOPPED)
        draw_bar(stage, field, track, ROLE_PREEMPT, narrow ? "stop" : "stopped");
    else if (proc->state == P_SEARCHING)
        draw_bar(stage, field, track, ROLE_STEAL, narrow ? "seek" : "searching");
    else if (proc->m != NO_ID || status == SAMPLED_RUNNING)
        draw_bar(stage, field, track, ROLE_DIM, narrow ? "pick" : "scheduling");
    else
        draw_bar(stage, field, track, ROLE_DIM, "idle");
}

/* A sample says how long a queue is, but not who is in it. */
static void draw_queue(const Stage *stage, const Fields *fields, uint32_t length)
{
    if (length == NOT_SAMPLED)
        return;
    Pen pen = pen_in_middle(stage, fields->length);
    pen_right(&pen, length > 0 ? ROLE_CAPTION : ROLE_DIM, count_label_short(length).text);
    queue_draw_slots(stage->scene->grid, fields->queue, stage->scale, stage->close);
    queue_draw(stage->scene, fields->queue, stage->scale,
               (QueueRun){.length = length, .close = stage->close});
}

static void draw_row(const Stage *stage, Rect row, int32_t p)
{
    const Scene *scene = stage->scene;
    const Model *model = scene->model;
    const Fields fields = cut_fields(model, row);
    grid_add_hotspot(scene->grid, row, "select P%d", p);
    Pen pen = pen_in_middle(stage, fields.name);
    pen.clip = (Rect){pen.clip.x - 1, pen.clip.y, pen.clip.width + 1, pen.clip.height};
    chip_p(&pen, scene, p);
    pen = pen_in_middle(stage, fields.thread);
    if (model->ps[p].m != NO_ID)
        chip_m(&pen, scene, model->ps[p].m);
    draw_doing(stage, fields.doing, p);
    draw_queue(stage, &fields, model->watched.sample.lists[LIST_LOCAL][p]);
    pen = pen_in_middle(stage, fields.tick);
    pen_right(&pen, ROLE_DIM, count_label(model->watched.sample.lists[LIST_TICKS][p]).text);
}

static void draw_global(const Stage *stage, Rect row)
{
    const Fields fields = cut_fields(stage->scene->model, row);
    Pen pen = pen_in_middle(stage, row);
    const Rect name = pen_text(&pen, ROLE_HEADING, "global");
    Fields shifted = fields;
    const int32_t shift = int_max(0, rect_right(name) + 1 - fields.length.x);
    shifted.length.x += shift;
    shifted.queue.x += shift;
    draw_queue(stage, &shifted, stage->scene->model->watched.sample.figures[SAMPLE_GLOBAL]);
}

/* Of what the chart of the queues shows, so that the scale holds still. */
static uint32_t longest_queue(const Scene *scene)
{
    const Model *model = scene->model;
    const Window window = window_recent(scene->state, model);
    uint32_t longest = LEAST_PEAK;
    for (int32_t p = -1; p < procs_in_use(model); p++) {
        const uint32_t peak =
            chart_peak(p < 0 ? &model->global_queue : &model->ps[p].queue, window);
        longest = peak > longest ? peak : longest;
    }
    return longest;
}

static void draw_borders(const Stage *stage, Rect area, const Fields *fields)
{
    Grid *grid = stage->scene->grid;
    const Model *model = stage->scene->model;
    if (!knows(model, KNOWS_SAMPLES))
        return;
    const Rect top = rect_part(area, text_width("╭─ processors ─"), 0, area.width - 17, 1);
    const int32_t x = int_max(top.x, fields->queue.x - 1);
    const int32_t room = rect_right(top) - x - fields->tick.width;
    Pen pen = pen_at(grid, top, 0);
    pen.x = x;
    pen_text(&pen, ROLE_DIM,
             room >= 32   ? " local queues, without runnext "
             : room >= 14 ? " local queues "
                          : "");
    if (!rect_is_empty(fields->tick) && rect_right(fields->tick) >= rect_right(top))
        pen_right(&pen, ROLE_DIM, " schedtick ");
    char scale[MAX_NAME];
    Text text = TEXT_IN(scale);
    text_addf(&text, " ▊ = %s Gs ", count_label(stage->scale.per_block).text);
    pen = pen_at(grid, rect_inset(area, 2, 0), area.height - 1);
    if (stage->scale.per_block > 1)
        pen_right(&pen, ROLE_TEXT | INK_BOLD, scale);
}

static int32_t columns_for(const Model *model, int32_t width, int32_t rows)
{
    const int32_t wanted = (procs_in_use(model) + rows - 1) / int_max(rows, 1);
    return int_clamp(wanted, 1, (width + 1) / NARROWEST);
}

/* Of the global queue, and of what no P holds. */
static int32_t other_rows(const Model *model, int32_t width)
{
    return knows(model, KNOWS_SAMPLES) + watched_off_stage_height(model, width);
}

int32_t watched_procs_height(const Model *model, int32_t width, int32_t most)
{
    const int32_t fixed = BORDERS + other_rows(model, width - MARGINS);
    const int32_t columns = columns_for(model, width - MARGINS, int_max(most - fixed, 1));
    const int32_t needed = fixed + (procs_in_use(model) + columns - 1) / columns;
    return needed == most + 1 ? needed : int_min(int_max(most, fixed + 1), needed);
}

/* Where they do not all fit, it scrolls to the selected one. */
void watched_draw_procs(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const int32_t procs = procs_in_use(model);
    Rect inside = pane_box(scene, area, PANE_PROCS, "processors", "");
    if (rect_is_empty(inside) || procs == 0)
        return;
    const int32_t below = int_min(watched_off_stage_height(model, inside.width), inside.height - 1);
    watched_draw_off_stage(scene, rect_cut_bottom(&inside, below));
    const bool global = knows(model, KNOWS_SAMPLES) && inside.height > 1;
    const int32_t columns = columns_for(model, inside.width, inside.height - global);
    const int32_t rows = (procs + columns - 1) / columns;
    const int32_t pitch = int_clamp((inside.height + 1) / (rows + global), 1, 6);
    const int32_t thickness = int_max(1, pitch - 1);
    const int32_t width = (inside.width + 1) / columns;
    const int32_t used = int_min(inside.height, (rows + global) * pitch - (pitch > 1));
    inside = rect_part(inside, 0, (inside.height - used) / 2, inside.width, used);

    const Fields any = cut_fields(model, rect_part(inside, 0, 0, width - 1, 1));
    const Stage stage = {scene, queue_scale(model, longest_queue(scene), any.queue.width, 1),
                         .close = pitch == 1};
    if (global)
        draw_global(&stage,
                    rect_part(rect_cut_bottom(&inside, thickness), 0, 0, width - 1, thickness));
    const int32_t shown = (inside.height + pitch - 1) / pitch;
    const int32_t top = cursor_top(selected_proc(scene->state, model) % rows, shown, rows);
    for (int32_t p = 0; p < procs; p++) {
        const Rect row =
            rect_part(inside, p / rows * width, (p % rows - top) * pitch, width - 1, thickness);
        if (!rect_is_empty(row))
            draw_row(&stage, row, p);
    }
    draw_scrollbar(scene->grid, (Rect){area.x, inside.y, area.width, inside.height}, top, rows);
    draw_borders(&stage, area, &any);
}
