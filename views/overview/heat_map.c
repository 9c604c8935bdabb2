/* Very many Ps: a tile each, which grows taller with its queue, but never so tall as to join the
 * one above. */
#include "views/overview/overview.h"
#include "views/widgets/chip.h"

enum { LABEL_WIDTH = 6, OTHER_ROWS = 3 /* the legend, and the selected P with its heading */ };

/* A power of two, so that the rows start at round numbers. */
static int32_t tiles_across(const Model *model, int32_t width, int32_t rows)
{
    int32_t across = 16;
    while (across * rows < procs_in_use(model) && 2 * across <= width - LABEL_WIDTH)
        across *= 2;
    return across;
}

int32_t heat_map_height(const Model *model, int32_t width, int32_t most)
{
    const int32_t across = tiles_across(model, width, int_min(most - OTHER_ROWS, 8));
    return OTHER_ROWS + (procs_in_use(model) + across - 1) / across;
}

/* The queue lengths at which a tile is of middle height, and tallest. */
typedef struct {
    uint32_t middle, top;
} Scale;

/* It widens when most queues are long, which would otherwise all look alike. */
static Scale scale_for(const Model *model)
{
    const Scale usual = {4, 32};
    const int32_t count = procs_in_use(model);
    int32_t long_ones = 0;
    for (int32_t p = 0; p < count; p++)
        long_ones += model_queued_on(&model->ps[p]) >= usual.top;
    return 2 * long_ones > count ? (Scale){64, 128} : usual;
}

static void draw_tile(Overview *overview, Rect tile, int32_t p, Scale scale)
{
    const Scene *scene = overview->scene;
    const ModelP *proc = &scene->model->ps[p];
    uint32_t glyph = L'·';
    Ink ink = ROLE_DIM;
    if (proc->state == P_RUNNING || proc->state == P_LOOKING) {
        const uint32_t queued = model_queued_on(proc);
        glyph = queued == 0             ? L'▁'
                : queued < scale.middle ? L'▃'
                : queued < scale.top    ? L'▅'
                                        : L'▇';
        ink = queued == 0 ? ROLE_GOOD : queued < scale.top ? ROLE_CHART : ROLE_PREEMPT;
    } else if (proc->state == P_SEARCHING) {
        glyph = '?';
        ink = ROLE_STEAL;
    } else if (proc->state == P_SYSCALL) {
        glyph = 's';
        ink = ROLE_SYSCALL;
    }
    const bool pointed = target_is(scene->state->pointed, TARGET_P, (uint32_t)p);
    if (pointed || p == selected_proc(scene->state, scene->model)) {
        glyph = pointed ? L'►' : L'◆';
        ink = pointed ? ROLE_POINTED : ROLE_SELECTED;
    }
    grid_add_hotspot(scene->grid, tile, "select P%d", p);
    tile.width = glyph >= L'▁' && glyph <= L'█' ? int_max(1, tile.width - 1) : 1;
    draw_fill(scene->grid, tile, ink, glyph);
    overview->ps[p] = (Anchor){.name = tile};
}

static void draw_legend(const Scene *scene, Rect line, Scale scale)
{
    char middle[MAX_NAME];
    char top[MAX_NAME];
    Text text = TEXT_IN(middle);
    text_addf(&text, "%u+", scale.middle);
    text = TEXT_IN(top);
    text_addf(&text, "%u+ Gs", scale.top);
    const struct {
        const char *sign, *meaning;
        Ink ink;
    } legend[] = {{"·", "idle", ROLE_DIM},        {"?", "search", ROLE_STEAL},
                  {"s", "syscall", ROLE_SYSCALL}, {"▁", "busy", ROLE_GOOD},
                  {"▃", "1+", ROLE_CHART},        {"▅", middle, ROLE_CHART},
                  {"▇", top, ROLE_PREEMPT},       {"◆", "selected", ROLE_SELECTED}};
    Pen pen = pen_at(scene->grid, line, 0);
    const bool pointed = target_is(scene->state->pointed, TARGET_PANE, PANE_PROCS);
    pen_text(&pen, pointed ? ROLE_POINTED : ROLE_TEXT, pointed ? "▼" : " ");
    for (size_t i = 0; i < COUNT_OF(legend) && text_width(legend[i].meaning) + 2 <= pen_room(&pen);
         i++) {
        pen_text(&pen, legend[i].ink, legend[i].sign);
        pen_format(&pen, ROLE_DIM, " %s  ", legend[i].meaning);
    }
}

void heat_map_draw(Overview *overview, Rect area)
{
    const Scene *scene = overview->scene;
    const int32_t count = procs_in_use(scene->model);
    const int32_t across = tiles_across(scene->model, area.width, area.height - OTHER_ROWS);
    const int32_t pitch = int_clamp((area.width - LABEL_WIDTH) / across, 1, 6);
    const Scale scale = scale_for(scene->model);
    draw_legend(scene, rect_cut_top(&area, 1), scale);
    const Rect map = rect_cut_top(&area, (count + across - 1) / across);
    for (int32_t p = 0; p < count; p++) {
        if (p % across == 0) {
            Pen pen = pen_at(scene->grid, map, p / across);
            pen_format(&pen, ROLE_PROC, " P%d", p);
        }
        const Rect tile = rect_part(map, LABEL_WIDTH + p % across * pitch, p / across, pitch, 1);
        if (!rect_is_empty(tile))
            draw_tile(overview, tile, p, scale);
    }
    if (area.height >= 2)
        proc_row_draw_heading(overview, rect_cut_top(&area, 1), ROLE_DIM);
    if (area.height >= 1)
        proc_row_draw(overview, rect_cut_top(&area, 1), selected_proc(scene->state, scene->model));
}
