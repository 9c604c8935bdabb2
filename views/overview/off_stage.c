/* What no P holds: goroutines that wait, and threads that are stuck in the kernel or have no work.
 */
#include "views/overview/stage_internal.h"
#include "views/widgets/chip.h"

enum { LEAST_CROWD = 6 }; /* columns */
enum { MOST_NAMED = 8 };  /* threads */

/* --- Goroutines --- */

static const char *const REASONS[WAIT_REASON_COUNT] = {
    [WAIT_SLEEP] = "sleep",  [WAIT_NET] = "net",       [WAIT_SEND] = "send",
    [WAIT_RECV] = "receive", [WAIT_MUTEX] = "mutex",   [WAIT_CHILDREN] = "WaitGroup",
    [WAIT_NAMED] = "other",  [WAIT_SELECT] = "select", [WAIT_GC] = "gc",
};

static bool is_runtimes(const Model *model, Slot slot)
{
    return model->funcs[model->gs[slot].func].of_runtime;
}

/* Those that wait for one reason, without Go's own: they have waited longest, and so come early. */
typedef struct {
    GList list;
    const char *name;
} Waiting;

static Waiting waiting_for(const Model *model, WaitReason reason)
{
    enum { MOST_WALKED = 512 };
    Waiting waiting = {model->waiting[reason], REASONS[reason]};
    if (!model_is_probed(model))
        return waiting;
    const ModelG *first = NULL;
    bool alike = true;
    Slot slot = waiting.list.head;
    for (int32_t walked = 0; slot && walked < MOST_WALKED; walked++, slot = model->gs[slot].next) {
        if (is_runtimes(model, slot)) {
            waiting.list.length--;
            continue;
        }
        waiting.list.head = first ? waiting.list.head : slot;
        first = first ? first : &model->gs[slot];
        alike &= model->gs[slot].object == first->object;
    }
    if (reason == WAIT_NAMED && first && alike && !slot && first->object != NO_ID)
        waiting.name = watched_reason(&model->watched, first->object);
    return waiting;
}

/* "sleep G4 G9" where the chips fit, else "sleep 120" and blocks. Returns the columns. */
static int32_t draw_reason(const Scene *scene, Rect area, const Waiting *waiting)
{
    const GList list = waiting->list;
    Pen pen = pen_at(scene->grid, area, 0);
    pen_format(&pen, ROLE_DIM, "%s ", waiting->name);
    if (list.length <= 4 &&
        (int32_t)list.length * (chip_width(scene->model->totals.created) + 1) - 1 <=
            pen_room(&pen)) {
        uint32_t left = list.length;
        for (Slot slot = list.head; slot && left > 0; slot = scene->model->gs[slot].next) {
            if (is_runtimes(scene->model, slot))
                continue;
            chip_g(&pen, scene, scene->model->gs[slot].id, 0);
            pen.x++;
            left--;
        }
        return pen.x - area.x;
    }
    pen_format(&pen, ROLE_CAPTION, "%s ", count_label(list.length).text);
    const int32_t used = pen.x - area.x;
    return used +
           (pen_room(&pen) >= LEAST_CROWD
                ? queue_draw_crowd(scene, rect_part(area, used, 0, area.width, area.height), list)
                : 0);
}

void waiting_draw(const Scene *scene, Rect area)
{
    Waiting shown[WAIT_REASON_COUNT];
    int32_t count = 0;
    if (rect_is_empty(area))
        return;

    /* The shortest lists go first, and leave what they do not need to the longer ones. */
    for (WaitReason reason = 0; reason < WAIT_REASON_COUNT; reason++) {
        const Waiting waiting = waiting_for(scene->model, reason);
        if (waiting.list.length == 0)
            continue;
        int32_t i = count++;
        for (; i > 0 && shown[i - 1].list.length > waiting.list.length; i--)
            shown[i] = shown[i - 1];
        shown[i] = waiting;
    }
    Pen pen = pen_at(scene->grid, area, 0);
    rect_cut_left(&area, part_label(&pen, scene, PANE_WAITING, "waiting:").width + 1);
    if (count == 0)
        pen_text(&pen, ROLE_DIM, " none");
    for (int32_t i = 0; i < count; i++) {
        const int32_t least =
            text_width(shown[i].name) + 1 + text_width(count_label(shown[i].list.length).text);
        const int32_t width = int_max(least, area.width / (count - i) - (i + 1 < count));
        if (area.width >= least)
            rect_cut_left(&area,
                          draw_reason(scene, rect_part(area, 0, 0, width, area.height), &shown[i]) +
                              1);
    }
}

/* --- Threads --- */

typedef enum {
    GROUP_STUCK,
    GROUP_NO_CORE,
    GROUP_LOCKED,
    GROUP_POLLING,
    GROUP_PARKED,
    GROUP_RETIRED,
    GROUP_COUNT
} Group;

static const char *const GROUP_NAMES[GROUP_COUNT] = {"in syscalls", "no CPU", "locked",
                                                     "polling",     "parked", "retired"};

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
    if (m->off_core)
        return GROUP_NO_CORE;
    if (m->state == M_PARKED && m->locked_g != NO_G)
        return GROUP_LOCKED;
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
        [M_MARKING] = "marking for the collector",
    };
    const ModelM *thread = &scene->model->ms[m];
    text_add(out, thread->blocked    ? "blocked"
                  : thread->off_core ? "waiting for a core"
                                     : states[thread->state]);
    if (group_of(scene, m) == GROUP_LOCKED)
        text_addf(out, ", locked to G%u", thread->locked_g);
    if (group_of(scene, m) == GROUP_STUCK) {
        const Nanos since = thread->blocked ? thread->blocked_since : thread->since;
        text_addf(out, " for %s", nanos_label(scene_now(scene) - since).text);
    }
}

/* "M0 G37 in a syscall for 2ms". Returns the columns. */
static int32_t draw_stuck(const Scene *scene, Rect line, int32_t m)
{
    const ModelM *thread = &scene->model->ms[m];

    Pen pen = pen_at(scene->grid, line, 0);
    chip_m(&pen, scene, m);
    pen.x++;
    if (thread->g != NO_G) {
        pen_text(&pen, ROLE_DIM, line.width >= 34 ? "with " : "");
        chip_g(&pen, scene, thread->g, 0);
        pen.x++;
    }
    char state[MAX_NAME];
    Text text = TEXT_IN(state);
    thread_write_state(&text, scene, m);
    pen_fit(&pen, ROLE_SYSCALL,
            text_width(state) <= pen_room(&pen) ? state
            : thread->blocked                   ? "blocked"
            : pen_room(&pen) >= 12              ? "in a syscall"
                                                : "syscall",
            line.width);
    return pen.x - line.x;
}

/* "parked M4 M5", or "parked 12". Returns the columns. */
static int32_t draw_group(const Scene *scene, Rect area, Group group, int32_t count)
{
    const Ink ink = group == GROUP_STUCK ? ROLE_SYSCALL : ROLE_DIM;
    Pen pen = pen_at(scene->grid, area, 0);
    if (area.width < text_width(GROUP_NAMES[group]) + chip_width((uint64_t)count))
        return 0;
    pen_text(&pen, ink, GROUP_NAMES[group]);
    if (count <= MOST_NAMED &&
        count * (chip_width(model_widest_m(scene->model)) + 1) <= pen_room(&pen)) {
        for (int32_t m = 0; m < scene->model->m_count; m++) {
            pen.x += group_of(scene, m) == group;
            if (group_of(scene, m) == group)
                chip_m(&pen, scene, m);
        }
        return pen.x - area.x;
    }
    pen_format(&pen, ROLE_CAPTION, " %d", count);
    return pen.x - area.x;
}

/* A block for each thread, in columns from the left, or for as many as there is room for. */
static void draw_crowd(const Scene *scene, Rect area, const int32_t counts[GROUP_COUNT + 1])
{
    const int32_t all = scene->model->m_count - counts[GROUP_COUNT];
    if (rect_is_empty(area) || all <= MOST_NAMED)
        return;
    const int32_t pitch = int_clamp(area.width / ((all + area.height - 1) / area.height), 1, 5);
    for (int32_t i = 0; i < int_min(all, area.width * area.height); i++)
        draw_fill(
            scene->grid,
            rect_part(area, i / area.height * pitch, i % area.height, int_max(1, pitch - 1), 1),
            i < counts[GROUP_STUCK] ? ROLE_SYSCALL : ROLE_DIM,
            i >= counts[GROUP_STUCK] ? L'▄'
            : pitch > 1              ? L'▆'
                                     : L'■');
}

/* sysmon shows when it acts, or when a caption points here. */
static void draw_sysmon(const Scene *scene, Rect line)
{
    const Model *model = scene->model;
    const bool acts = scene_spotlight(scene, EV_SIGNAL) != NULL;
    char state[MAX_NAME];
    Text text = TEXT_IN(state);
    if (model->ended || model->sysmon_sleep == NEVER)
        text_add(&text, "sysmon sleeps");
    else if (acts || model->sysmon_sleep <= 0)
        text_add(&text, acts ? " sysmon ↯ " : "sysmon keeps watch");
    else
        text_addf(&text, "sysmon looks every %s", nanos_label(model->sysmon_sleep).text);
    Pen pen = pen_at(scene->grid, line, 0);
    if ((acts || target_is(scene->state->pointed, TARGET_PANE, PANE_THREADS)) &&
        text_width(state) <= line.width)
        pen_text(&pen, acts ? ink_label_on(ROLE_PREEMPT) | INK_BOLD : ROLE_DIM, state);
}

void threads_draw(const Scene *scene, Rect area)
{
    enum { STUCK_WIDTH = 18, ROOMY_STUCK = 40 };
    int32_t counts[GROUP_COUNT + 1] = {0};
    if (rect_is_empty(area))
        return;
    for (int32_t m = 0; m < scene->model->m_count; m++)
        counts[group_of(scene, m)]++;
    draw_crowd(scene, rect_part(area, 0, 1, area.width, area.height), counts);
    Pen pen = pen_at(scene->grid, area, 0);
    rect_cut_left(&area, part_label(&pen, scene, PANE_THREADS,
                                    area.width >= 70 ? "threads without a P:" : "without a P:")
                                 .width +
                             1);
    rect_cut_right(&area, 1);
    if (counts[GROUP_COUNT] == scene->model->m_count && pen_room(&pen) > 10)
        rect_cut_left(&area, pen_text(&pen, ROLE_DIM, " none").width + 1);

    const int32_t each = counts[GROUP_STUCK] > 0 ? area.width / counts[GROUP_STUCK] : 0;
    for (int32_t m = 0; m < scene->model->m_count && each >= STUCK_WIDTH; m++)
        if (group_of(scene, m) == GROUP_STUCK)
            rect_cut_left(
                &area,
                draw_stuck(scene, rect_part(area, 0, 0, int_min(each - 2, ROOMY_STUCK), 1), m) + 2);
    for (Group group = each >= STUCK_WIDTH ? GROUP_STUCK + 1 : GROUP_STUCK; group < GROUP_COUNT;
         group++)
        if (counts[group] > 0)
            rect_cut_left(&area, draw_group(scene, area, group, counts[group]) + 2);
    draw_sysmon(scene, area);
}
