/* Too many Ps for a row each: each has a tower as tall as its queue, on a base that shows what it
 * runs. The towers share one scale, and stand in bands if one is not wide enough. */
#include "views/overview/stage_internal.h"
#include "views/widgets/chip.h"
#include "views/widgets/palette.h"
#include "views/widgets/window.h"

enum { MARGIN = 5, GLOBAL_WIDTH = 7, WIDEST = 8, EIGHTHS = 8, LEAST_BAND = 2 };

/* Where there are several bands, they start at round numbers. */
static int32_t towers_across(const Scene *scene, int32_t width)
{
    enum { ROUND = 8 };
    const int32_t count = procs_on_stage(scene);
    const int32_t room = int_max(ROUND, width - MARGIN - GLOBAL_WIDTH);
    const int32_t bands = (count + room / ROUND * ROUND - 1) / (room / ROUND * ROUND);
    return count <= room ? count : (count + bands * ROUND - 1) / (bands * ROUND) * ROUND;
}

static int32_t band_count(const Scene *scene, int32_t width)
{
    const int32_t across = towers_across(scene, width);
    return (procs_on_stage(scene) + across - 1) / int_max(across, 1);
}

int32_t towers_least_height(const Scene *scene, int32_t width)
{
    const int32_t bands = band_count(scene, width);
    return bands == 1 ? 6 : bands * LEAST_BAND + 1;
}

/* Each cell has the colour of the G that stands at its height. */
static void draw_tower(const Stage *stage, Rect area, int32_t place, uint32_t most)
{
    const Scene *scene = stage->scene;
    const Model *model = scene->model;
    const uint32_t length = flight_queue_length(stage, place);
    const int64_t all = (int64_t)area.height * EIGHTHS;
    int32_t eighths =
        length == 0 ? 0 : (int32_t)(length >= most ? all : (length * all + most - 1) / most);
    const uint32_t each_cell = most / (uint32_t)int_max(area.height, 1);
    Slot slot = (place == PLACE_GLOBAL ? model->global : model->ps[place].local).head;
    for (; eighths > 0; eighths -= EIGHTHS) {
        const Ink ink =
            slot ? palette_ink(scene, model->gs[slot].func, model->gs[slot].home) : ROLE_CHART;
        const bool over = length > most && eighths == EIGHTHS;
        draw_fill(scene->grid, rect_cut_bottom(&area, 1), ink,
                  over ? L'▲' : (uint32_t)(L'▁' + int_min(eighths, EIGHTHS) - 1));
        for (uint32_t i = 0; i < each_cell && i < EIGHTHS && slot && model->gs[slot].next; i++)
            slot = model->gs[slot].next;
    }
}

/* The queue's length, on top of a tower that is wide enough, or at the foot of a full one. */
static void draw_count(const Stage *stage, Rect tower, int32_t p, uint32_t most)
{
    const uint32_t length = flight_queue_length(stage, p);
    const Label label = count_label_short(length);
    const int64_t filled = ((int64_t)length * tower.height + most - 1) / most;
    if (length == 0 || tower.width == 1 || text_width(label.text) > tower.width)
        return;
    Grid *grid = stage->scene->grid;
    if (filled < tower.height) {
        Pen above = pen_at(grid, tower, tower.height - 1 - (int32_t)filled);
        pen_centre(&above, ROLE_CAPTION, label.text);
    } else if (tower.height > 1) {
        Pen foot = pen_at(grid, tower, tower.height - 1);
        pen_centre(&foot, ink_label_on(grid_at(grid, foot.x, foot.y)->ink) | INK_BOLD, label.text);
    }
}

/* In the middle of a base that is filled with the ink's ground. */
static void put_sign(Pen *pen, Ink ink, const char *sign)
{
    draw_fill(pen->grid, pen->clip, ink, ' ');
    pen_centre(pen, ink, sign);
}

static void draw_base(const Scene *scene, Rect base, int32_t p)
{
    const ModelP *proc = &scene->model->ps[p];
    const ModelG *g = proc->g != NO_G ? model_g(scene->model, proc->g) : NULL;
    const bool pointed = target_is(scene->state->pointed, TARGET_P, (uint32_t)p);
    Pen pen = pen_at(scene->grid, base, 0);
    if (rect_is_empty(base))
        return;
    if (pointed || (base.width == 1 && scene->state->selected_p == p))
        pen_repeat(&pen, pointed ? ROLE_POINTED : ROLE_SELECTED, pointed ? L'▲' : L'◆', base.width);
    else if (p_is_stopped(scene->model, p) ||
             (proc->m != NO_ID && scene->model->ms[proc->m].off_core))
        pen_repeat(&pen, ROLE_BAD, L'‖', base.width);
    else if (proc->state == P_MARKING)
        pen_repeat(&pen, ink_label_on(ROLE_CRIT), 'm', base.width);
    else if (proc->state == P_SYSCALL)
        put_sign(&pen, ink_label_on(ROLE_SYSCALL), "s");
    else if (proc->state == P_SEARCHING)
        put_sign(&pen, ROLE_STEAL | INK_BOLD, "?");
    else if (g && proc->signalled)
        put_sign(&pen, ink_label_on(ROLE_PREEMPT), "↯");
    else if (g && base.width == 1) /* where the bases touch, and signs would run together */
        pen_text(&pen, palette_ink(scene, g->func, g->home), "━");
    else if (g)
        put_sign(&pen, ink_label_on(ink_shade(palette_ink(scene, g->func, g->home), SHADE_STRONG)),
                 "►");
    else
        pen_repeat(&pen, ROLE_BORDER, L'·', base.width);
}

static uint32_t tallest(const Scene *scene, int32_t rows, uint32_t least)
{
    uint32_t most = (uint32_t)int_max(rows, 4);
    most = least > most ? least : most;
    for (int32_t p = 0; p < procs_on_stage(scene); p++)
        most = scene->model->ps[p].local.length > most ? scene->model->ps[p].local.length : most;
    return (uint32_t)round_duration_up(most);
}

/* A name for each tower, or for every so many. */
static void draw_names(const Stage *stage, Rect line, int32_t pitch)
{
    const int32_t count = procs_on_stage(stage->scene);
    int32_t every = 1;
    while (every * pitch < chip_width((uint64_t)count - 1) + 1)
        every *= 2;
    Pen pen = pen_at(stage->scene->grid, line, 0);
    for (int32_t p = 0; p < count; p += every) {
        pen.x = stage->ps[p].name.x;
        chip_p(&pen, stage->scene, p);
    }
}

static void draw_global(Stage *stage, Rect area, int32_t rows, uint32_t most)
{
    const Scene *scene = stage->scene;
    scene->grid->panes[PANE_GLOBAL] = area;
    rect_cut_left(&area, 1);
    stage->global.queue = rect_inset(rect_cut_top(&area, rows), 1, 0);
    draw_tower(stage, stage->global.queue, PLACE_GLOBAL, most);
    Pen pen = pen_at(scene->grid, area, 0);
    stage->global.name = part_label(&pen, scene, PANE_GLOBAL, "global");
    pen = pen_at(scene->grid, area, 1);
    pen_centre(&pen, ROLE_CAPTION,
               count_label_short(flight_queue_length(stage, PLACE_GLOBAL)).text);
}

void towers_draw(Stage *stage, Rect area, bool with_global, uint32_t least_peak)
{
    const Scene *scene = stage->scene;
    const int32_t count = procs_on_stage(scene);
    const int32_t across = towers_across(scene, area.width);
    const int32_t bands = band_count(scene, area.width);
    const Rect detail =
        rect_cut_bottom(&area, area.height >= towers_least_height(scene, area.width));
    Rect side = rect_cut_right(&area, GLOBAL_WIDTH);
    const Rect names = rect_cut_bottom(&area, bands == 1 && area.height > 3);
    const int32_t rows = int_max(area.height / bands, 1) - 1;
    const int32_t pitch = int_clamp((area.width - MARGIN) / across, 1, WIDEST);
    const uint32_t most = tallest(scene, rows, least_peak);

    stage->towers = true;
    for (int32_t p = 0; p < count; p++) {
        Rect tower = rect_part(area, MARGIN + p % across * pitch, p / across * (rows + 1),
                               int_max(1, pitch - 1), rows + 1);
        grid_add_hotspot(scene->grid, tower, "select P%d", p);
        stage->ps[p].name = rect_cut_bottom(&tower, 1);
        stage->ps[p].queue = tower;
        draw_base(scene, stage->ps[p].name, p);
        draw_tower(stage, tower, p, most);
        draw_count(stage, tower, p, most);
        Pen pen = pen_at(scene->grid, area, stage->ps[p].name.y - area.y);
        if (p % across == 0)
            pen_format(&pen, bands > 1 ? ROLE_PROC : ROLE_DIM, bands > 1 ? "P%d" : "runs", p);
    }
    Pen pen = pen_at(scene->grid, rect_part(area, 0, 0, MARGIN - 1, rows), 0);
    const Label top = count_label_short(most);
    if (pitch <= int_max(2, text_width(top.text)) || rows < 2) /* or each tower has its count */
        pen_right(&pen, ROLE_DIM, top.text);
    draw_names(stage, names, pitch);
    if (with_global)
        draw_global(stage, side, rows, most);

    /* The selected P has a row as well, on a scale of its own. */
    const int32_t selected = int_max(0, selected_proc(scene->state, scene->model));
    const Fields fields = row_fields(scene->model, detail, false);
    stage->scale = queue_scale(scene->model, most, fields.queue.width, 1);
    if (!rect_is_empty(detail))
        row_draw(stage, &fields, selected);
}
