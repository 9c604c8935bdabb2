/* A real program's goroutines and threads that no P holds. */
#include <string.h>

#include "views/watched/watched.h"
#include "views/widgets/chip.h"
#include "views/widgets/queue.h"

/* Of a longer list of waiting goroutines, the blocks come from the newest. */
enum { MOST_WALKED = 2000, SHARED_LINE = 56 };

static void draw_crowd(const Scene *scene, Rect area, QueueScale scale, int32_t reason,
                       uint32_t count)
{
    const Model *model = scene->model;
    Slot slot = scale.per_block == 1 ? model->waiting[WAIT_NAMED].tail : 0;
    for (int32_t walked = 0; slot && walked < MOST_WALKED; slot = model->gs[slot].prev, walked++) {
        if (model->gs[slot].object != reason || count == 0)
            continue;
        rect_cut_left(&area, queue_draw(scene, area, scale, (QueueRun){slot, 1, .close = true}));
        count--;
    }
    queue_draw(scene, area, scale, (QueueRun){.length = count, .close = true});
}

static const char *reason_name(const Watched *watched, int32_t reason)
{
    return reason == NO_ID ? "reason unknown" : watched_reason(watched, reason);
}

/* The runtime's own goroutines wait like this in every program. */
static bool is_chore(const Watched *watched, int32_t reason)
{
    static const char *const chores[] = {"(idle)",
                                         "sweep wait",
                                         "scavenge wait",
                                         "finalizer wait",
                                         "cleanup wait",
                                         "system goroutine wait",
                                         "trace reader (blocked)"};
    const char *name = reason == NO_ID ? "" : watched_reason(watched, reason);
    for (size_t i = 0; i < COUNT_OF(chores); i++)
        if (strstr(name, chores[i]))
            return true;
    return false;
}

/* The program's own reasons come first, and then the commonest. */
static uint64_t rank_of(const Watched *watched, int32_t reason, uint32_t count)
{
    return (is_chore(watched, reason) ? 0 : UINT64_C(1) << 32) + count;
}

typedef struct {
    int32_t reason;
    uint32_t count;
    uint64_t rank;
} Row;

static int32_t list_reasons(const Model *model, Row rows[MAX_REASONS + 1])
{
    const Watched *watched = &model->watched;
    int32_t count = 0;
    uint32_t unnamed = model->waiting[WAIT_NAMED].length;
    for (uint32_t reason = 0; reason <= watched->reason_count; reason++) {
        const bool named = reason < watched->reason_count;
        const uint32_t waiting = named ? watched->reasons[reason].waiting : unnamed;
        unnamed -= waiting;
        if (waiting == 0)
            continue;
        const int32_t id = named ? (int32_t)reason : NO_ID;
        const Row row = {id, waiting, rank_of(watched, id, waiting)};
        int32_t at = count++;
        for (; at > 0 && rows[at - 1].rank < row.rank; at--)
            rows[at] = rows[at - 1];
        rows[at] = row;
    }
    return count;
}

void watched_draw_waiting(const Scene *scene, Rect area)
{
    const Watched *watched = &scene->model->watched;
    Row rows[MAX_REASONS + 1];
    const int32_t count = list_reasons(scene->model, rows);
    const int32_t shown = int_clamp(area.height - 2, 0, count);
    char title[MAX_NAME];
    char more[MAX_NAME];
    Text text = TEXT_IN(title);
    text_addf(&text, "waiting: %s", count_label(scene->model->waiting[WAIT_NAMED].length).text);
    text = TEXT_IN(more);
    if (shown < count)
        text_addf(&text, "%d of %d reasons", shown, count);
    area = pane_box(scene, area, PANE_WAITING, title, more);

    uint32_t most = 1;
    for (int32_t i = 0; i < shown; i++)
        most = rows[i].count > most ? rows[i].count : most;
    const Rect names = rect_cut_left(&area, int_min(22, area.width * 11 / 20));
    const Rect counts =
        rect_cut_left(&area, 1 + int_max(2, text_width(count_label_short(most).text)));
    rect_cut_left(&area, 1);
    const QueueScale scale = queue_scale(scene->model, most, area.width, 1);
    for (int32_t i = 0; i < shown; i++) {
        const bool quiet = rows[i].reason == NO_ID || is_chore(watched, rows[i].reason);
        Pen pen = pen_at(scene->grid, names, i);
        pen_fit(&pen, quiet ? ROLE_DIM : ROLE_TEXT, reason_name(watched, rows[i].reason),
                names.width);
        pen = pen_at(scene->grid, counts, i);
        pen_right(&pen, quiet ? ROLE_DIM : ROLE_CAPTION, count_label_short(rows[i].count).text);
        draw_crowd(scene, rect_part(area, 0, i, area.width, 1), scale, rows[i].reason,
                   rows[i].count);
    }
}

static void put_count(Pen *pen, const char *name, uint64_t count)
{
    pen_format(pen, ROLE_HEADING, "%s: ", name);
    pen_format(pen, count > 0 ? ROLE_CAPTION : ROLE_DIM, "%s ", count_label(count).text);
}

/* Beside sampled queues they are only named, as those have drawn them already. */
static void draw_runnable(const Scene *scene, Rect line)
{
    const Model *model = scene->model;
    Pen pen = pen_at(scene->grid, line, 0);
    put_count(&pen, "runnable", model->global.length);
    if (!(model->watched.knows & KNOWS_SAMPLES)) {
        queue_draw_crowd(scene, rect_cut_right(&line, pen_room(&pen)), model->global);
        return;
    }
    for (Slot slot = model->global.head; slot; slot = model->gs[slot].next, pen.x++) {
        if (pen_room(&pen) < chip_width(model->gs[slot].id) + 2) {
            pen_text(&pen, ROLE_DIM, "…");
            break;
        }
        chip_g(&pen, scene, model->gs[slot].id, 0);
    }
}

static bool is_stuck(const ModelM *thread)
{
    return thread->p == NO_ID && thread->state == M_SYSCALL;
}

static void draw_threads(const Scene *scene, Rect line)
{
    const Model *model = scene->model;
    uint32_t stuck = 0;
    for (int32_t m = 0; m < model->m_count; m++)
        stuck += is_stuck(&model->ms[m]);
    Pen pen = pen_at(scene->grid, line, 0);
    put_count(&pen, line.width >= 50 ? "in the kernel without a P" : "in the kernel", stuck);
    for (int32_t m = 0; m < model->m_count; m++) {
        const ModelM *thread = &model->ms[m];
        if (!is_stuck(thread))
            continue;
        if (pen_room(&pen) < chip_width((uint64_t)thread->id) + 1 + chip_width(thread->g)) {
            pen_text(&pen, ROLE_DIM, "…");
            break;
        }
        chip_m(&pen, scene, m);
        pen_text(&pen, ROLE_DIM, "·");
        chip_g(&pen, scene, thread->g, 0);
        pen.x++;
    }
}

/* A trace shows no queues, so its runnable goroutines have a whole row. */
int32_t watched_off_stage_height(const Model *model, int32_t width)
{
    const uint32_t knows = model->watched.knows;
    return !(knows & KNOWS_STATES) ? 0 : knows & KNOWS_SAMPLES && width >= SHARED_LINE ? 1 : 2;
}

void watched_draw_off_stage(const Scene *scene, Rect area)
{
    if (rect_is_empty(area))
        return;
    const Rect runnable =
        area.height > 1 ? rect_cut_top(&area, 1) : rect_cut_left(&area, area.width / 2 - 2);
    rect_cut_left(&area, area.y == runnable.y ? 2 : 0);
    draw_runnable(scene, scene->grid->panes[PANE_GLOBAL] = runnable);
    draw_threads(scene, scene->grid->panes[PANE_THREADS] = area);
}
