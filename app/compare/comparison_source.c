#include "app/compare/comparison_source.h"

#include <stdlib.h>

#include "app/source/engine_source.h"
#include "engine/base/memory.h"

typedef struct {
    Source source;
    const ComparisonPlan *plan;
    ModelDetail detail;
    bool for_screen;
    Engine *engines[MOST_SIDES];
    Scenario *redrawn[MOST_SIDES];
    Model *models[MOST_SIDES];
    Comparison *comparison;
    int32_t side;
    Event end; /* for each side that is still running, once its kind is set */
} ComparisonSource;

Comparison *comparison_of(const Source *source)
{
    Comparison *comparison = ((const ComparisonSource *)source)->comparison;
    comparison->now = source->now;
    return comparison;
}

int32_t comparison_source_side(const Source *source)
{
    return ((const ComparisonSource *)source)->side;
}

Nanos comparison_source_reach(const Source *source)
{
    const ComparisonSource *self = (const ComparisonSource *)source;
    Nanos reach = source->now;
    for (int32_t side = 0; side < self->plan->count; side++)
        reach = nanos_max(reach, engine_now(self->engines[side]));
    return reach;
}

static void turn_to(ComparisonSource *self, int32_t side)
{
    self->side = side;
    self->source.model = self->models[side];
}

static const Event *earliest(ComparisonSource *self, Nanos until)
{
    const Event *first = NULL;
    for (int32_t side = 0; side < self->plan->count; side++) {
        const Event *event = self->models[side]->ended  ? NULL
                             : self->end.kind == EV_END ? &self->end
                                                        : engine_peek(self->engines[side], until);
        if (event && event->t <= until && (!first || event->t < first->t)) {
            first = event;
            turn_to(self, side);
        }
    }
    return first;
}

static const Event *peek(Source *source, Nanos until)
{
    ComparisonSource *self = (ComparisonSource *)source;
    Nanos reach = self->for_screen && !source->model->ended
                      ? nanos_min(comparison_source_reach(source), until)
                      : until;
    for (Nanos stride = MICROSECOND;; stride = nanos_min(2 * stride, MILLISECOND)) {
        const Event *event = earliest(self, reach);
        if (event || reach >= until)
            return event;
        reach = nanos_min(nanos_after(reach, stride), until);
    }
}

/* Between events the model is one that has not ended, for as long as there is such a one. */
static void pop(Source *source)
{
    ComparisonSource *self = (ComparisonSource *)source;
    if (self->end.kind != EV_END)
        engine_pop(self->engines[self->side]);
    for (int32_t side = 0;
         side < self->plan->count && source->model->ended && !source->model->violation[0]; side++)
        turn_to(self, side);
}

static bool is_over(Source *source)
{
    return comparison_is_over(comparison_of(source));
}

static void stop(Source *source, Ending ending)
{
    ((ComparisonSource *)source)->end = source_end_event(ending, source->now, "");
}

static void command(Source *source, const Command *parsed, const char *line)
{
    (void)parsed;
    const ComparisonSource *self = (const ComparisonSource *)source;
    source->unanswered += (uint32_t)self->plan->count - 1;
    for (int32_t side = 0; side < self->plan->count; side++)
        engine_command(self->engines[side], line);
}

static void stop_engines(ComparisonSource *self)
{
    for (int32_t side = 0; side < self->plan->count && self->engines[side]; side++) {
        engine_stop(self->engines[side]);
        model_free(self->models[side]);
        scenario_free(self->redrawn[side]);
    }
    self->source.model = NULL;
}

static void start(Source *source, size_t run)
{
    ComparisonSource *self = (ComparisonSource *)source;
    (void)run;
    stop_engines(self);
    for (int32_t side = 0; side < self->plan->count; side++) {
        int64_t seed = 0;
        const Scenario *scenario = scenario_seeds_on(plan_scenario(self->plan, side),
                                                     source->seeds_on, &self->redrawn[side], &seed);
        EngineOptions options = {
            .settings = scenario->settings, .duration = source->duration, .unattended = true};
        options.settings.seed = seed;
        self->engines[side] = engine_start(scenario, &options);
        self->models[side] = model_new(self->detail);
        self->comparison->sides[side] = (Side){self->models[side], self->plan->labels[side], 0};
    }
    source->now = 0;
    self->end = (Event){0};
    turn_to(self, 0);
}

static void destroy(Source *source)
{
    stop_engines((ComparisonSource *)source);
    free(((ComparisonSource *)source)->comparison);
}

static const char *premise(const ComparisonPlan *plan)
{
    if (!plan_shares_seed(plan))
        return "The same program and settings. Only the seed differs.";
    return plan->one_scenario ? "The same program on the same seed. Which side finishes first?"
           : plan->count == 2 ? "Two programs on the same seed. Which side finishes first?"
                              : "Several programs on the same seed. Which side finishes first?";
}

Source *comparison_source_new(const ComparisonPlan *plan, ModelDetail detail, bool for_screen)
{
    static const SourceCalls calls = {.peek = peek,
                                      .pop = pop,
                                      .free = destroy,
                                      .is_over = is_over,
                                      .stop = stop,
                                      .command = command,
                                      .start = start};
    ComparisonSource *self = source_new(sizeof *self, &calls);
    Source *source = &self->source;
    model_free(source->model);
    source->kind = "lockstep";
    source->scenario = plan_scenario(plan, 0);
    source->duration = plan->duration;
    source->without_cues = true; /* they speak of a single run */
    self->plan = plan;
    self->detail = detail;
    self->for_screen = for_screen;
    self->comparison = memory_alloc(1, sizeof(Comparison));
    *self->comparison = (Comparison){
        .count = plan->count, .title = plan->title, .premise = premise(plan), .stepped = NO_SIDE};
    source_start(source, 0);
    return source;
}
