#include "views/goroutines/strip.h"

#include <string.h>

#include "engine/model/life.h"
#include "views/widgets/chart.h"

typedef struct {
    Window window;
    int32_t width;
    Doing doing;
    Nanos reached; /* `doing` goes on from here */
    Nanos due;     /* when a wait ends by itself, or NEVER */
    TimeSpent spent;
    int32_t column; /* the one that is being summed up */
    TimeSpent in_column;
    uint8_t columns[MOST_COLUMNS]; /* each a Doing */
} Strip;

static void start_strip(Strip *strip, Window window, int32_t width)
{
    *strip = (Strip){.window = window,
                     .width = int_min(width, MOST_COLUMNS),
                     .doing = DOING_NOTHING,
                     .due = NEVER};
    memset(strip->columns, DOING_NOTHING, sizeof strip->columns);
}

/* The longest; but a run that interrupts a wait shows however short it is. */
static Doing doing_in(const TimeSpent *spent)
{
    Doing longest = 0;
    for (Doing doing = 0; doing < DOING_NOTHING; doing++)
        longest = spent->in[doing] > spent->in[longest] ? doing : longest;
    return longest == DOING_WAITING && spent->in[DOING_RUNNING] > 0 ? DOING_RUNNING : longest;
}

static void add_time(Strip *strip, Nanos until)
{
    const Window window = strip->window;
    Nanos from = nanos_max(strip->reached, window.start);
    const Nanos to = nanos_min(until, window.start + window.span);
    if (strip->doing != DOING_NOTHING && until > strip->reached)
        strip->spent.in[strip->doing] += until - strip->reached;
    strip->reached = nanos_max(strip->reached, until);
    while (strip->doing != DOING_NOTHING && from < to && strip->width > 0) {
        const int32_t x = window_column_at(window, from, strip->width);
        const Nanos end = nanos_min(to, window_column(window, x + 1, strip->width));
        if (x != strip->column)
            strip->in_column = (TimeSpent){0};
        strip->column = x;
        strip->in_column.in[strip->doing] += end - from;
        strip->columns[x] = (uint8_t)doing_in(&strip->in_column);
        from = end;
    }
}

static void extend(Strip *strip, Nanos until)
{
    if (strip->doing == DOING_WAITING && strip->due < until) {
        add_time(strip, strip->due);
        strip->doing = DOING_QUEUED;
    }
    add_time(strip, until);
}

static Doing doing_after(const Happening *happening, Doing before)
{
    static const Doing seen[] = {[SEEN_RUNNABLE] = DOING_QUEUED,
                                 [SEEN_RUNNING] = DOING_RUNNING,
                                 [SEEN_SYSCALL] = DOING_SYSCALL,
                                 [SEEN_WAITING] = DOING_WAITING,
                                 [SEEN_GONE] = DOING_NOTHING};
    if (happening->g != happening->about)
        return before == DOING_NOTHING ? DOING_QUEUED : before;
    switch (happening->kind) {
    case EV_SPAWN:
    case EV_READY:
    case EV_YIELD:
    case EV_PREEMPT:
        return DOING_QUEUED;
    case EV_RUN:
    case EV_WORK:
        return DOING_RUNNING;
    case EV_PARK:
        return DOING_WAITING;
    case EV_SYSCALL:
        return DOING_SYSCALL;
    case EV_EXIT:
        return DOING_NOTHING;
    case EV_SEEN_G:
        return seen[happening->how];
    default:
        return before;
    }
}

static bool falls_due(uint8_t reason)
{
    return reason == WAIT_SLEEP || reason == WAIT_NET;
}

static void add_happening(Strip *strip, const Happening *happening)
{
    extend(strip, happening->t);
    strip->doing = doing_after(happening, strip->doing);
    if (happening->kind == EV_PARK)
        strip->due = falls_due(happening->how) && happening->value >= happening->t
                         ? happening->value
                         : NEVER;
}

/* Of a G whose whole story is forgotten, the model still knows its present state. */
static void finish_strip(Strip *strip, const Scene *scene, const ModelG *g)
{
    if (g->place == G_FREE)
        return;
    if (strip->doing == DOING_NOTHING) {
        strip->doing = doing_of(g);
        strip->reached = g->since;
        const bool timed = !scene->model->watched.on && falls_due(g->reason);
        strip->due = timed && g->wait_value >= g->since ? g->wait_value : NEVER;
    }
    extend(strip, scene_now(scene));
}

static uint64_t oldest_happening(const Model *model)
{
    return model->life_count > LIFE_KEPT ? model->life_count - LIFE_KEPT : 0;
}

static void draw_cells(Grid *grid, Rect area, Doing doing)
{
    const DoingInfo *info = doing_info(doing);
    const int32_t full = chart_band_height(grid, area.height);
    const Ink ink = doing == DOING_RUNNING ? info->ink : ink_shade(info->ink, SHADE_STRONG);
    if (grid->flat)
        draw_fill(grid, rect_cut_bottom(&area, doing >= DOING_QUEUED ? 1 : int_max(1, full / 8)),
                  ink, info->sign);
    else
        chart_fill_up(grid, area, ink,
                      doing == DOING_WAITING  ? int_max(2, full / 6)
                      : doing == DOING_QUEUED ? int_max(4, full / 2)
                                              : full);
}

static void draw_strip(Grid *grid, Rect area, const Strip *strip)
{
    for (int32_t x = 0, end = 0; x < strip->width; x = end) {
        for (end = x + 1; end < strip->width && strip->columns[end] == strip->columns[x];)
            end++;
        if (strip->columns[x] != DOING_NOTHING)
            draw_cells(grid, rect_part(area, x, 0, end - x, area.height), strip->columns[x]);
    }
}

void strips_draw(const Scene *scene, const StripPlace *places, int32_t count, Window window)
{
    enum { ID_BITS = 1024 };
    const Model *model = scene->model;
    Strip strips[MOST_STRIPS];
    bool wanted[ID_BITS] = {false}; /* by the id's low bits, to pass over the other Gs quickly */
    count = int_min(count, MOST_STRIPS);
    for (int32_t i = 0; i < count; i++) {
        start_strip(&strips[i], window, places[i].area.width);
        wanted[places[i].g->id % ID_BITS] = true;
    }
    for (uint64_t at = oldest_happening(model); at < model->life_count; at++) {
        const Happening *happening = &model->lives[at % LIFE_KEPT];
        for (int32_t i = 0; wanted[happening->about % ID_BITS] && i < count; i++)
            if (places[i].g->id == happening->about)
                add_happening(&strips[i], happening);
    }
    for (int32_t i = 0; i < count; i++) {
        finish_strip(&strips[i], scene, places[i].g);
        draw_strip(scene->grid, places[i].area, &strips[i]);
    }
}

TimeSpent strip_draw_life(const Scene *scene, const ModelG *g, Rect area, Rect axis)
{
    const Model *model = scene->model;
    uint64_t at = oldest_happening(model);
    while (at < model->life_count && model->lives[at % LIFE_KEPT].about != g->id)
        at++;
    if (at == model->life_count && g->place == G_FREE)
        return (TimeSpent){0};
    const Nanos start = at < model->life_count ? model->lives[at % LIFE_KEPT].t : g->since;
    const Window window = g->place == G_FREE ? window_exactly(start, g->since)
                                             : window_growing(start, scene_now(scene));
    Strip strip;
    start_strip(&strip, window, area.width);
    for (; at < model->life_count; at++)
        if (model->lives[at % LIFE_KEPT].about == g->id)
            add_happening(&strip, &model->lives[at % LIFE_KEPT]);
    finish_strip(&strip, scene, g);
    draw_strip(scene->grid, area, &strip);
    chart_draw_axis(scene, axis, window);
    return strip.spent;
}

void strip_put_sample(Pen *pen, Doing doing)
{
    draw_cells(pen->grid, pen_text(pen, ROLE_TEXT, " "), doing);
}
