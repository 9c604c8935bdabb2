/* The threads that hold no P, and sysmon, which never does. */
#include "views/overview/overview.h"
#include "views/widgets/chip.h"

typedef enum { GROUP_STUCK, GROUP_POLLING, GROUP_PARKED, GROUP_RETIRED, GROUP_COUNT } Group;

static const char *const GROUP_NAMES[GROUP_COUNT] = {"in the kernel", "polling", "parked",
                                                     "retired"};

/* GROUP_COUNT for a thread that has a P, or is being handed one. */
static Group group_of(const Scene *scene, int32_t id)
{
    const ModelM *m = &scene->model->ms[id];
    const Note *handoff = scene_spotlight(scene, EV_HANDOFF);
    const bool taking_over =
        handoff && handoff->event.other == id && handoff->number == scene->model->events;
    if (m->p != NO_ID || taking_over)
        return GROUP_COUNT;
    if (m->blocked || m->state == M_SYSCALL)
        return GROUP_STUCK;
    return m->state == M_POLLING   ? GROUP_POLLING
           : m->state == M_RETIRED ? GROUP_RETIRED
                                   : GROUP_PARKED;
}

void thread_write_state(Text *out, const Scene *scene, int32_t m)
{
    static const char *const states[] = {
        [M_PARKED] = "parked",
        [M_LOOKING] = "choosing a goroutine",
        [M_SEARCHING] = "searching for work",
        [M_RUNNING] = "running",
        [M_SYSCALL] = "in a syscall",
        [M_POLLING] = "polling timers and the net",
        [M_RESTING] = "resting from the dice",
        [M_RETIRING] = "about to retire",
        [M_RETIRED] = "retired",
    };
    const ModelM *thread = &scene->model->ms[m];
    text_add(out, thread->blocked ? "blocked" : states[thread->state]);
    if (group_of(scene, m) == GROUP_STUCK) {
        const Nanos since = thread->blocked ? thread->blocked_since : thread->since;
        text_addf(out, " for %s", nanos_label(scene_now(scene) - since).text);
    }
}

static void draw_one(const Scene *scene, Rect line, int32_t m)
{
    const ModelM *thread = &scene->model->ms[m];
    Pen pen = pen_at(scene->grid, line, 0);
    chip_m(&pen, scene, m);
    pen.x++;
    if (thread->g != NO_G) {
        pen_text(&pen, ROLE_DIM, line.width >= 36 ? "with " : "");
        chip_g(&pen, scene, thread->g, 0);
        pen.x++;
    }
    char state[MAX_NAME];
    Text text = TEXT_IN(state);
    thread_write_state(&text, scene, m);
    pen_fit(&pen, group_of(scene, m) == GROUP_STUCK ? ROLE_SYSCALL : ROLE_DIM, state, line.width);
}

/* "parked M4 M5 +12", in at most `width` columns. */
static void draw_group(const Scene *scene, Pen *pen, Group group, int32_t count, int32_t width)
{
    const int32_t end = pen->x + int_min(width, pen_room(pen));
    if (end - pen->x < text_width(GROUP_NAMES[group]) + 3)
        return;
    pen_text(pen, group == GROUP_STUCK ? ROLE_SYSCALL : ROLE_DIM, GROUP_NAMES[group]);
    const int32_t all = count;
    for (int32_t m = 0; m < scene->model->m_count && count > 0; m++) {
        if (group_of(scene, m) != group)
            continue;
        const int32_t kept = count > 1 ? 1 + chip_width((uint64_t)count) : 0;
        if (pen->x + 1 + chip_width((uint64_t)m) + kept > end)
            break;
        pen->x++;
        chip_m(pen, scene, m);
        count--;
    }
    if (count > 0)
        pen_format(pen, ROLE_TEXT, " %s%d", count == all ? "×" : "+", count);
    pen->x += 2;
}

static void draw_sysmon(const Scene *scene, Rect line)
{
    const Model *model = scene->model;
    Pen pen = pen_at(scene->grid, line, 0);
    pen_text(&pen, scene_spotlight(scene, EV_SIGNAL) ? ROLE_PREEMPT | INK_REVERSE : ROLE_THREAD,
             "sysmon");
    char state[MAX_NAME];
    Text text = TEXT_IN(state);
    const Nanos next = nanos_after(model->sysmon_looked, nanos_max(0, model->sysmon_sleep));
    if (model->ended || model->sysmon_sleep == NEVER)
        text_add(&text, " sleeps");
    else if (model->sysmon_sleep <= 0)
        text_add(&text, " keeps watch");
    else if (model->sysmon_sleep < MILLISECOND || next - scene_now(scene) < MILLISECOND / 10)
        text_addf(&text, " looks every %s", nanos_label(model->sysmon_sleep).text);
    else
        text_addf(&text, " looks again in %s", nanos_stamp(next - scene_now(scene)).text);
    pen_fit(&pen, ROLE_DIM, state, line.width);
}

/* Gives each stuck thread a line if there are lines enough; the one just handed off comes first. */
static bool draw_each_stuck(const Scene *scene, Rect *area, int32_t count)
{
    if (count > area->height)
        return false;
    const Note *handoff = scene_spotlight(scene, EV_HANDOFF);
    for (int32_t round = 0; round < 2; round++)
        for (int32_t m = 0; m < scene->model->m_count; m++)
            if (group_of(scene, m) == GROUP_STUCK &&
                (handoff && handoff->event.m == m) == (round == 0))
                draw_one(scene, rect_cut_top(area, 1), m);
    return true;
}

void threads_draw(Overview *overview, Rect area)
{
    const Scene *scene = overview->scene;
    int32_t counts[GROUP_COUNT + 1] = {0};
    for (int32_t m = 0; m < scene->model->m_count; m++)
        counts[group_of(scene, m)]++;
    const int32_t unemployed = scene->model->m_count - counts[GROUP_COUNT];
    char title[MAX_NAME];
    Text text = TEXT_IN(title);
    text_addf(&text, "%s: %d", area.width >= 30 ? "threads without a P" : "other Ms", unemployed);
    const Rect rule = rect_part(area, 0, 0, area.width, 1);
    area = rect_inset(pane_rule(scene, area, PANE_THREADS, title, ""), 1, 0);
    overview->threads = (Anchor){.name = rule, .queue = area};
    if (area.height > 1 || unemployed == 0)
        draw_sysmon(scene, rect_cut_bottom(&area, 1));

    if (draw_each_stuck(scene, &area, counts[GROUP_STUCK]))
        counts[GROUP_STUCK] = 0;
    int32_t groups = 0;
    for (Group group = 0; group < GROUP_COUNT; group++)
        groups += counts[group] > 0;
    Pen pen = pen_at(scene->grid, rect_cut_top(&area, 1), 0);
    for (Group group = 0; group < GROUP_COUNT; group++) {
        if (counts[group] == 0)
            continue;
        const int32_t share =
            area.height > 0 ? pen_room(&pen) : int_max(18, pen_room(&pen) / groups);
        draw_group(scene, &pen, group, counts[group], share);
        groups--;
        if (area.height > 0)
            pen = pen_at(scene->grid, rect_cut_top(&area, 1), 0);
    }
}
