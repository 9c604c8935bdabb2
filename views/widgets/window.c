#include "views/widgets/window.h"

#define SHORTEST_SPAN MICROSECOND
#define LONGEST_SPAN (1000000 * SECOND)

/* In seconds of the viewer's time. With more, most spans would be too narrow for their names. */
enum { MOST_SHOWN = 5 };

Nanos round_duration_up(Nanos duration)
{
    static const Nanos steps[] = {1, 2, 5};
    for (Nanos decade = 1; decade < LONGEST_SPAN; decade *= 10)
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            if (steps[i] * decade >= duration)
                return steps[i] * decade;
    return LONGEST_SPAN;
}

static Nanos elapsed(const ViewState *state, const Model *model)
{
    return model_elapsed(model, nanos_max(state->now, model->now));
}

static Nanos whole_run(const ViewState *state, const Model *model)
{
    return window_exactly(0, elapsed(state, model)).span;
}

/* The least of 10, 15, 20, 30, 40, 60, 80, 100 ... that is at least `duration`, so that the
 * duration fills two thirds of it or more. */
static Nanos fitting_span(Nanos duration)
{
    static const Nanos steps[] = {10, 15, 20, 30, 40, 60, 80};
    for (Nanos decade = SHORTEST_SPAN / 10; decade < LONGEST_SPAN / 10; decade *= 10)
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            if (steps[i] * decade >= duration)
                return steps[i] * decade;
    return LONGEST_SPAN;
}

/* It grows with a young run, whose first microseconds would else be less than a column. */
static Nanos suitable_span(const ViewState *state, const Model *model)
{
    if (model->ended)
        return whole_run(state, model);
    const Speed speed = nanos_min(nanos_max(state->speed, SHORTEST_SPAN), LONGEST_SPAN);
    return fitting_span(nanos_min(elapsed(state, model) + 1, MOST_SHOWN * speed));
}

static Window following(const ViewState *state, const Model *model, Nanos span)
{
    const Nanos page = span / 5;
    const Nanos beyond = nanos_max(0, elapsed(state, model) + 1 - span);
    return (Window){model->started + (beyond + page - 1) / page * page, span};
}

Window window_recent(const ViewState *state, const Model *model)
{
    return following(state, model, suitable_span(state, model));
}

Window window_chosen(const ViewState *state, const Model *model)
{
    const Nanos span = state->timeline_span > 0 ? nanos_max(state->timeline_span, SHORTEST_SPAN)
                                                : suitable_span(state, model);
    Window window = following(state, model, span);
    if (state->timeline_end != NEVER)
        window.start =
            nanos_max(model->started, nanos_min(window.start, state->timeline_end - span));
    return window;
}

Window window_exactly(Nanos start, Nanos end)
{
    return (Window){start, nanos_max(SHORTEST_SPAN, nanos_min(end - start, LONGEST_SPAN) + 1)};
}

Window window_growing(Nanos start, Nanos end)
{
    return (Window){start, fitting_span(end - start + 1)};
}

void window_zoom(ViewState *state, const Model *model, int32_t direction)
{
    const Window window = window_chosen(state, model);
    const Nanos widest = round_duration_up(whole_run(state, model));
    if (direction == 0) {
        state->timeline_span = suitable_span(state, model) >= elapsed(state, model) ? 0 : widest;
        state->timeline_end = NEVER;
        return;
    }
    Nanos span = round_duration_up(direction > 0 ? window.span * 2 / 5 : window.span + 1);
    span = nanos_min(nanos_max(span, SHORTEST_SPAN), nanos_max(widest, window.span));
    state->timeline_span = span;
    if (state->timeline_end != NEVER)
        state->timeline_end = window.start + window.span / 2 + span / 2;
}

void window_pan(ViewState *state, const Model *model, int32_t direction)
{
    const Window window = window_chosen(state, model);
    const Nanos start = nanos_max(model->started, window.start + direction * (window.span / 5));
    const bool caught_up = direction > 0 && start >= following(state, model, window.span).start;
    if (direction == 0 || caught_up) {
        state->timeline_end = NEVER;
    } else if (start != window.start) {
        state->timeline_span = window.span;
        state->timeline_end = start + window.span;
    }
}

Nanos window_column(Window window, int32_t column, int32_t columns)
{
    return window.start + window.span / columns * column + window.span % columns * column / columns;
}

int32_t window_column_at(Window window, Nanos moment, int32_t columns)
{
    return (int32_t)(((moment - window.start + 1) * columns - 1) / window.span);
}
