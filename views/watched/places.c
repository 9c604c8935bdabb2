/* A real program's goroutines and threads that no P holds. */
#include <string.h>

#include "views/watched/watched.h"
#include "views/widgets/chip.h"

/* Of a longer list of waiting goroutines, the chips come from the newest. */
enum { MOST_WALKED = 2000 };

static Rect counted_rule(const Scene *scene, Rect area, const char *name, uint64_t count,
                         const char *figure)
{
    char title[MAX_NAME];
    Text text = TEXT_IN(title);
    text_addf(&text, "%s: %s", name, count_label(count).text);
    return rect_inset(draw_rule(scene->grid, area, ROLE_HEADING, title, figure), 1, 0);
}

void watched_draw_runnable(const Scene *scene, Rect area)
{
    const GList runnable = scene->model->global;
    area = counted_rule(scene, area, "runnable", runnable.length,
                        area.width >= 38 ? "queue unknown" : "");
    chip_queue(scene, area, (QueueChips){.list = runnable});
}

static void draw_reason(const Scene *scene, Rect line, int32_t reason, uint32_t count,
                        int32_t margin)
{
    const Model *model = scene->model;
    Pen pen = pen_at(scene->grid, line, 0);
    pen_format(&pen, ROLE_TEXT | INK_BOLD, "%*s ", margin, count_label_short(count).text);
    pen_fit(&pen, reason == NO_ID ? ROLE_DIM : ROLE_TEXT,
            reason == NO_ID ? "reason unknown" : watched_reason(&model->watched, reason),
            line.width);
    Slot slot = model->waiting[WAIT_NAMED].tail;
    for (int32_t walked = 0; slot && walked < MOST_WALKED; slot = model->gs[slot].prev, walked++) {
        const ModelG *g = &model->gs[slot];
        if (g->object != reason)
            continue;
        if (pen_room(&pen) <= chip_width(g->id))
            break;
        pen.x++;
        chip_g(&pen, scene, g->id, 0);
    }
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

void watched_draw_waiting(const Scene *scene, Rect area)
{
    const Watched *watched = &scene->model->watched;
    const uint32_t total = scene->model->waiting[WAIT_NAMED].length;
    struct {
        int32_t reason;
        uint32_t count;
        uint64_t rank;
    } rows[MAX_REASONS + 1];
    int32_t count = 0;
    uint32_t unnamed = total;
    uint32_t most = 0;
    for (uint32_t reason = 0; reason <= watched->reason_count; reason++) {
        const bool named = reason < watched->reason_count;
        const uint32_t waiting = named ? watched->reasons[reason].waiting : unnamed;
        unnamed -= waiting;
        if (waiting == 0)
            continue;
        const int32_t id = named ? (int32_t)reason : NO_ID;
        const uint64_t rank = rank_of(watched, id, waiting);
        most = waiting > most ? waiting : most;
        int32_t at = count++;
        for (; at > 0 && rows[at - 1].rank < rank; at--)
            rows[at] = rows[at - 1];
        rows[at].reason = id;
        rows[at].rank = rank;
        rows[at].count = waiting;
    }
    char more[MAX_NAME];
    Text text = TEXT_IN(more);
    if (count >= area.height && area.width >= 36)
        text_addf(&text, "%d of %d reasons", int_max(area.height - 1, 0), count);
    area = counted_rule(scene, area, "waiting", total, more);
    for (int32_t i = 0; i < count && i < area.height; i++)
        draw_reason(scene, rect_part(area, 0, i, area.width, 1), rows[i].reason, rows[i].count,
                    int_max(2, text_width(count_label_short(most).text)));
}

void watched_draw_threads(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    uint32_t stuck = 0;
    uint32_t others = 0;
    for (int32_t m = 0; m < model->m_count; m++) {
        stuck += model->ms[m].p == NO_ID && model->ms[m].state == M_SYSCALL;
        others += model->ms[m].p == NO_ID && model->ms[m].state == M_PARKED;
    }
    /* A trace does not say when a thread exits, so it cannot count the idle ones. */
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    if (model->watched.knows & KNOWS_SAMPLES && area.width >= 50)
        text_addf(&text, "elsewhere: %u", others);
    area =
        counted_rule(scene, area, area.width >= 36 ? "in the kernel without a P" : "in the kernel",
                     stuck, figure);
    int32_t row = 0;
    Pen pen = pen_at(scene->grid, area, row);
    for (int32_t m = 0; m < model->m_count; m++) {
        const ModelM *thread = &model->ms[m];
        if (thread->p != NO_ID || thread->state != M_SYSCALL)
            continue;
        if (pen_room(&pen) < chip_width((uint64_t)thread->id) + 1 + chip_width(thread->g))
            pen = pen_at(scene->grid, area, ++row);
        if (row >= area.height)
            break;
        chip_m(&pen, scene, m);
        pen_text(&pen, ROLE_DIM, "·");
        chip_g(&pen, scene, thread->g, 0);
        pen.x += 2;
    }
}
