/* One channel with its buffer, or one mutex with its holder, and the goroutines in line for it. */
#include <string.h>

#include "views/sync/sync.h"
#include "views/widgets/chip.h"
#include "views/widgets/palette.h"

enum { MOST_WALKED = 512 }; /* of a line; past those its blocks are not coloured */

/* A line, and how it stands. Its head is next to the body. */
typedef struct {
    WaitReason reason;
    WaitLine waiters;
    bool on_left;
    GId woken; /* has just left its head, and is on its way to a P; or NO_G */
} Line;

static Line line_of(const Scene *scene, Object object, WaitReason reason)
{
    const Model *model = scene->model;
    const ModelSync *sync = object.sync;
    const Note *note = scene_spotlight(scene, EV_READY);
    const ModelG *g = note ? model_g(model, note->event.g) : NULL;
    const SyncTable *table = object.is_mutex ? &model->mutexes : &model->chans;
    const bool leaves = g && scene->state->spotlight.progress < SPOTLIGHT_DONE &&
                        note->event.other != WAKER_SYSCALL && g->place != G_WAITING &&
                        g->reason == reason && note->object == sync - table->items;
    return (Line){reason,
                  reason == WAIT_SEND   ? sync->senders
                  : reason == WAIT_RECV ? sync->receivers
                                        : sync->lockers,
                  .woken = leaves ? g->id : NO_G};
}

static bool is_occupied(const Line *line)
{
    return line->waiters.length > 0 || line->woken != NO_G;
}

static Rect cut_near(Rect *area, const Line *line, int32_t columns)
{
    return line->on_left ? rect_cut_right(area, columns) : rect_cut_left(area, columns);
}

static Rect cut_block(Rect *area, const Line *line, QueueScale scale)
{
    const Rect block = cut_near(area, line, scale.width);
    cut_near(area, line, scale.gap);
    return block;
}

/* Returns the place of the goroutine that has been woken. */
static Rect draw_waiters(const Scene *scene, Rect area, const Columns *columns, const Line *line)
{
    const Waiter *waiters = scene->model->waiters.items;
    const QueueScale scale = columns->scale;
    Rect woken = {0};
    if (line->woken != NO_G) {
        woken = cut_block(&area, line, scale);
        draw_fill(scene->grid, woken, ROLE_BORDER, L'▒');
        woken = rect_part(woken, 0, woken.height / 2, woken.width, 1);
    }
    WaiterId at = line->waiters.head;
    uint32_t passed = 0;
    for (; passed < line->waiters.length && area.width >= scale.width; passed += scale.per_block) {
        queue_draw(scene, cut_block(&area, line, scale), scale,
                   (QueueRun){at ? waiters[at].g : 0, 1, .close = columns->close});
        for (uint32_t i = 0; i < scale.per_block && at; i++)
            at = passed + i < MOST_WALKED ? waiters[at].next : 0;
    }
    for (uint32_t i = passed + !rect_is_empty(woken); i < 4 && area.width >= scale.width; i++)
        queue_draw_slots(scene->grid, cut_block(&area, line, scale), scale, columns->close);
    return woken;
}

static uint32_t count_selecting(const Model *model, WaitLine line)
{
    uint32_t count = 0;
    for (WaiterId w = line.length <= MOST_WALKED ? line.head : 0; w;
         w = model->waiters.items[w].next)
        count += model->gs[model->waiters.items[w].g].reason == WAIT_SELECT;
    return count;
}

static void draw_heading(const Scene *scene, Rect area, const Line *line)
{
    const bool sends = line->reason == WAIT_SEND;
    const bool locks = line->reason == WAIT_MUTEX;
    const char *verb = sends ? "send" : locks ? "lock" : "receive";
    const uint32_t length = line->waiters.length;
    const uint32_t selecting = count_selecting(scene->model, line->waiters);
    char words[MAX_NAME];
    for (int32_t form = 0; form < 3; form++) {
        Text text = TEXT_IN(words);
        if (length == 0)
            text_add(&text, sends ? "senders" : locks ? "waiters" : "receivers");
        else
            text_addf(&text, "%s %sto %s", count_label(length).text, form < 2 ? "waiting " : "",
                      verb);
        if (selecting > 0 && form == 0)
            text_addf(&text, ", %u in a select", selecting);
        if (text_width(words) <= area.width)
            break;
    }
    Pen pen = pen_at(scene->grid, area, 0);
    const Ink ink = length > 0 ? ROLE_TEXT | INK_BOLD : ROLE_DIM;
    if (line->on_left)
        pen_right(&pen, ink, words);
    else
        pen_fit(&pen, ink, words, area.width);
}

static Rect draw_line(const Scene *scene, Rect area, const Columns *columns, const Line *line)
{
    const bool boxed = columns->name == 0;
    const uint32_t length = line->waiters.length;
    const char *arrow = line->reason == WAIT_RECV && !line->on_left ? "►" : "◄";
    const char *verb = line->reason == WAIT_SEND    ? "send"
                       : line->reason == WAIT_MUTEX ? "lock"
                                                    : "recv";
    const Ink ink = length > 0 ? ROLE_TEXT | INK_BOLD : ROLE_BORDER;
    Pen pen = pen_at(scene->grid, cut_near(&area, line, columns->arrow), area.height / 2);
    if (boxed) {
        pen_centre(&pen, ink, arrow);
        draw_heading(scene, rect_cut_top(&area, 1), line);
        rect_cut_bottom(&area, 1);
    } else if (length > 0 && line->on_left) {
        pen_format(&pen, ink, " %-*u %s %s", columns->arrow - 9, length, verb, arrow);
    } else if (length > 0) {
        pen_format(&pen, ink, " %s %s %*u", arrow, verb, columns->arrow - 9, length);
    }
    return draw_waiters(scene, area, columns, line);
}

/* --- The body --- */

/* A slot for each item while they fit, and then a bar. The oldest item is at the left. */
static void draw_buffer(Grid *grid, Rect area, const ModelSync *chan, bool close)
{
    const int64_t capacity = chan->capacity;
    const int32_t pitch = (int32_t)((area.width + 1) / capacity);
    const uint32_t solid = close ? L'▆' : L'█';
    if (pitch >= 2)
        rect_cut_left(&area, (area.width + 1 - pitch * (int32_t)capacity) / 2);
    const int64_t slots = pitch >= 2 ? capacity : area.width;
    const int64_t rounded_up = (chan->buffered * slots + capacity - 1) / capacity;
    const int64_t filled = rounded_up - (rounded_up == slots && chan->buffered < capacity);
    for (int64_t slot = 0; slot < slots; slot++) {
        draw_fill(grid, rect_cut_left(&area, pitch >= 2 ? pitch - 1 : 1),
                  slot < filled ? ROLE_STEAL : ROLE_BORDER,
                  slot < filled          ? solid
                  : close && !grid->flat ? L'▆'
                  : grid->flat           ? L'░'
                                         : L'▒');
        rect_cut_left(&area, pitch >= 2);
    }
}

static void write_fill(Text *out, const ModelSync *chan)
{
    if (chan->measured && chan->capacity > 0)
        text_addf(out, "%u/%u", chan->buffered, chan->capacity);
}

static void draw_chan(const Scene *scene, Rect area, const Columns *columns, const ModelSync *chan)
{
    Grid *grid = scene->grid;
    const int32_t row = area.height / 2;
    if (chan->closed && chan->buffered == 0) {
        put_fitting(grid, area, row, ROLE_BAD | INK_BOLD, "✗ closed", "closed");
    } else if (!chan->measured) {
        put_fitting(grid, area, row, ROLE_DIM, "buffer unseen", "unseen");
    } else if (chan->capacity == 0) {
        put_fitting(grid, area, row, ROLE_DIM, "no buffer", "no buf");
    } else {
        char fill[MAX_NAME];
        Text text = TEXT_IN(fill);
        text_add(&text, chan->closed ? " ✗" : " ");
        write_fill(&text, chan);
        if (columns->name > 0) {
            const int32_t most = 2 * chip_width(chan->capacity) + chan->closed;
            Pen pen = pen_at(grid, rect_cut_right(&area, most + 2 < area.width ? most : 0), 0);
            pen_right(&pen, chan->closed ? ROLE_BAD : ROLE_TEXT, fill);
        }
        draw_buffer(grid, area, chan, columns->close);
    }
}

static void draw_holder(const Scene *scene, Rect area, const ModelSync *mutex, bool close)
{
    const ModelG *g = model_g(scene->model, mutex->holder);
    const Ink fill = g ? palette_ink(scene, g->func, g->home) : ROLE_BAD;
    const bool pointed = target_is(scene->state->pointed, TARGET_G, mutex->holder);
    const Ink ink = (pointed ? ROLE_POINTED : ink_label_on(fill)) | (close ? INK_UNDERLINE : 0);
    char id[MAX_NAME];
    char name[2 * MAX_NAME];
    Text text = TEXT_IN(id);
    text_addf(&text, "%sG%u", pointed ? "►" : "", mutex->holder);
    text = TEXT_IN(name);
    text_addf(&text, "%s %s", id, g ? model_func_name(scene->model, g->func) : "has finished");
    draw_fill(scene->grid, area, ink, ' ');
    put_fitting(scene->grid, area, area.height / 2, ink | INK_BOLD, name, id);
    grid_add_hotspot(scene->grid, area, "select G%u", mutex->holder);
    if (area.height < 3)
        return;
    put_fitting(scene->grid, area, area.height / 2 - 1, ink, "held by", "");
    text = TEXT_IN(name);
    text_add(&text, "since ");
    program_add_line(&text, &scene->model->program, mutex->holder_line);
    put_fitting(scene->grid, area, area.height / 2 + 1, ink, mutex->holder_line ? name : "", "");
}

static void draw_mutex(const Scene *scene, Rect area, const Columns *columns,
                       const ModelSync *mutex)
{
    const int32_t row = area.height / 2;
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    if (mutex->locked && mutex->holder != NO_G) {
        draw_holder(scene, area, mutex, columns->close);
    } else if (mutex->readers > 0) {
        text_addf(&text, "%u reader%s", mutex->readers, mutex->readers == 1 ? "" : "s");
        put_fitting(scene->grid, area, row, ROLE_CAPTION | INK_BOLD, words, "read");
    } else if (mutex->locked || (!mutex->exact && mutex->woken == NO_G)) {
        put_fitting(scene->grid, area, row, ROLE_DIM, "holder unseen", "unseen");
    } else {
        text_add(&text, "free");
        if (mutex->woken != NO_G)
            text_addf(&text, ", G%u woken", mutex->woken);
        put_fitting(scene->grid, area, row, ROLE_GOOD | INK_BOLD, words, "free");
    }
}

/* A mutex has no receivers, and these take their place. */
static void draw_times(const Scene *scene, Rect area, const ModelSync *mutex)
{
    const Nanos now = scene_now(scene);
    const int32_t row = area.height / 2;
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    rect_cut_right(&area, 2);
    if (mutex->locked && mutex->exact)
        text_addf(&text, "held for %s", nanos_label(now - mutex->held_since).text);
    Pen pen = pen_at(scene->grid, area, row);
    pen_right(&pen, ROLE_TEXT, words);
    text = TEXT_IN(words);
    text_addf(&text, "%s blocked in all", nanos_label(blocked_time(&mutex->blocked, now)).text);
    pen = pen_at(scene->grid, area, row + 1);
    pen_right(&pen, ROLE_DIM, words);
}

/* A name that is too long loses its start, since those of a real program end in a line number. */
static void write_name(Text *out, const char *name, int32_t width)
{
    const char *end = name + strlen(name);
    const bool cut = text_width(name) > width;
    while (cut && name < end && text_width(name) >= width)
        utf8_next(&name, end);
    text_addf(out, "%s%s", cut ? "…" : "", name);
}

/* The top has its name, and the bottom its state. Returns the inside. */
static Rect draw_frame(const Scene *scene, Rect area, const Columns *columns, Object object)
{
    const ModelSync *sync = object.sync;
    char words[2 * MAX_NAME];
    Text text = TEXT_IN(words);
    text_add(&text, object.pointed ? "►" : "");
    if (columns->with_kind)
        text_add(&text, object.is_mutex ? "mutex " : "chan ");
    write_name(&text, sync->name, area.width - 6);
    const Rect inside =
        draw_pane(scene->grid, area, object.pointed ? ROLE_POINTED : ROLE_CAPTION, words, "");
    const bool full = sync->capacity > 0 && sync->buffered == sync->capacity;
    const char *state = sync->starving                   ? " starving"
                        : sync->closed && sync->buffered ? " closed"
                        : full                           ? " full"
                                                         : "";
    text = TEXT_IN(words);
    text_add(&text, " ");
    write_fill(&text, sync);
    text_addf(&text, "%s ", state + (text.length == 1 && *state));
    if (text.length > 2)
        put_fitting(scene->grid, rect_inset(area, 1, 0), area.height - 1,
                    (*state ? ROLE_BAD : ROLE_TEXT) | INK_BOLD, words, "");
    return inside;
}

Rect object_draw(const Scene *scene, Rect area, const Columns *columns, Object object)
{
    Pen pen = pen_at(scene->grid, rect_cut_left(&area, columns->name), 0);
    const Ink ink = object.sync->starving ? ROLE_BAD | INK_UNDERLINE : ROLE_CAPTION;
    char name[2 * MAX_NAME];
    Text text = TEXT_IN(name);
    text_add(&text, object.pointed ? "►" : "");
    write_name(&text, object.sync->name, columns->name - 1 - object.pointed);
    pen_text(&pen, object.pointed ? ROLE_POINTED : object.marked ? ROLE_SELECTED : ink, name);
    Rect left = rect_cut_left(&area, columns->left);
    Rect body = rect_cut_left(&area, columns->body);
    body = columns->name == 0 ? draw_frame(scene, body, columns, object) : body;
    if (object.is_mutex) {
        const Line lockers = line_of(scene, object, WAIT_MUTEX);
        draw_times(scene, left, object.sync);
        draw_mutex(scene, body, columns, object.sync);
        return draw_line(scene, area, columns, &lockers);
    }
    draw_chan(scene, body, columns, object.sync);

    const Line senders = line_of(scene, object, WAIT_SEND);
    Line receivers = line_of(scene, object, WAIT_RECV);
    receivers.on_left = columns->left > 0;
    if (!receivers.on_left && is_occupied(&receivers))
        left = rect_cut_left(&area, is_occupied(&senders) ? area.width / 2 : area.width);
    const Rect receiver = draw_line(scene, left, columns, &receivers);
    const Rect sender = draw_line(scene, area, columns, &senders);
    return rect_is_empty(sender) ? receiver : sender;
}
