/* Goroutines that no P holds: those in the global queue, and those that wait. */
#include "views/overview/overview.h"
#include "views/widgets/chip.h"

static const char *const REASONS[WAIT_REASON_COUNT] = {
    [WAIT_SLEEP] = "sleep",  [WAIT_NET] = "net",       [WAIT_SEND] = "send",
    [WAIT_RECV] = "receive", [WAIT_MUTEX] = "mutex",   [WAIT_CHILDREN] = "WaitGroup",
    [WAIT_NAMED] = "other",  [WAIT_SELECT] = "select",
};

static Rect counted_rule(const Scene *scene, Rect area, Pane pane, const char *name, uint64_t count)
{
    char title[MAX_NAME];
    Text text = TEXT_IN(title);
    text_addf(&text, "%s: %s", name, count_label(count).text);
    return rect_inset(pane_rule(scene, area, pane, title, ""), 1, 0);
}

void global_draw(Overview *overview, Rect area)
{
    Rect inside = counted_rule(overview->scene, area, PANE_GLOBAL,
                               area.width >= 30 ? "global queue" : "global",
                               flight_queue_length(overview, PLACE_GLOBAL));
    rect_cut_right(&inside, 3);
    overview->global = (Anchor){.name = rect_cut_top(&area, 1), .queue = inside};
    flight_draw_queue(overview, &overview->global, PLACE_GLOBAL);
}

/* "sleep G4 G9" where the chips fit, else "sleep ×120" and as many as do. Returns the columns. */
static int32_t draw_reason(const Scene *scene, Rect area, WaitReason reason)
{
    const GList list = scene->model->waiting[reason];
    const int32_t chip = chip_width(scene->model->gs[list.tail].id) + 1;
    Pen pen = pen_at(scene->grid, area, 0);
    pen_format(&pen, ROLE_DIM, "%s ", REASONS[reason]);
    if ((int64_t)list.length * chip - 1 > pen_room(&pen)) {
        pen_format(&pen, ROLE_TEXT, "×%s ", count_label(list.length).text);
        if (pen_room(&pen) < 2 * chip + 1)
            return pen.x - area.x - 1;
    }
    const Rect rest = rect_part(area, pen.x - area.x, 0, area.width, 1);
    return rect_right(chip_queue(scene, rest, (QueueChips){.list = list})) - area.x;
}

void waiting_draw(Overview *overview, Rect area)
{
    const Scene *scene = overview->scene;
    const GList *waiting = scene->model->waiting;
    uint64_t total = 0;
    WaitReason reasons[WAIT_REASON_COUNT];
    int32_t count = 0;
    /* The shortest lists go first, and leave what they do not need to the longer ones. */
    for (WaitReason reason = 0; reason < WAIT_REASON_COUNT; reason++) {
        if (waiting[reason].length == 0)
            continue;
        total += waiting[reason].length;
        int32_t i = count++;
        for (; i > 0 && waiting[reasons[i - 1]].length > waiting[reason].length; i--)
            reasons[i] = reasons[i - 1];
        reasons[i] = reason;
    }
    area = counted_rule(scene, area, PANE_WAITING, "waiting", total);
    for (int32_t next = 0; next < count && area.height > 0;) {
        int32_t sharing = (count - next + area.height - 1) / area.height;
        Rect line = rect_cut_top(&area, 1);
        for (; sharing > 0; sharing--, next++) {
            const int32_t width = int_max(12, (line.width + 2) / sharing - 2);
            if (line.width >= text_width(REASONS[reasons[next]]) + 4)
                rect_cut_left(
                    &line, draw_reason(scene, rect_part(line, 0, 0, width, 1), reasons[next]) + 2);
        }
    }
}
