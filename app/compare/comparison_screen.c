#include "app/compare/comparison_screen.h"

#include <stdlib.h>

#include "app/compare/comparison_source.h"
#include "app/source/engine_source.h"
#include "app/source/loop.h"
#include "engine/base/memory.h"
#include "views/compare/compare.h"

enum { EVENTS_IN_REHEARSAL = 50000 };          /* of each side */
static const Nanos SHORTEST_PLAY = 8 * SECOND; /* in wall time */

typedef struct {
    Screen screen;
    ScreenState state;
    const ComparisonPlan *plan;
} ComparisonScreen;

static void give_up_if_long(Sink *sink, const Source *source, bool idle)
{
    (void)idle;
    sink->done = source->model->events > EVENTS_IN_REHEARSAL;
}

/* Lockstep repeats exactly, so a short comparison can be run unseen first. That gives the progress
 * bars their ends and the lanes a scale that holds still. */
static void rehearse(const ComparisonScreen *self)
{
    const Source *shown = screen_source(&self->screen);
    Source *source = comparison_source_new(self->plan, MODEL_FIGURES, false);
    source->seeds_on = shown->seeds_on;
    source_start(source, 0);
    loop_run(source, &(Sink){.poll = give_up_if_long});

    const Comparison *result = comparison_of(source);
    Comparison *comparison = comparison_of(shown);
    comparison->length = 0;
    for (int32_t side = 0; side < comparison->count && comparison_is_over(result); side++) {
        comparison->length = nanos_max(comparison->length, comparison_elapsed(result, side));
        comparison->sides[side].goroutines = result->sides[side].model->totals.created;
    }
    source_free(source);
}

static void run_to(Playhead *playhead, Nanos t)
{
    playhead_aim_at_time(playhead, t);
    while (playhead->goal.kind != GOAL_NONE)
        playhead_update(playhead, playhead->clock.wall);
}

static void restart(ComparisonScreen *self, bool paused)
{
    Playhead *playhead = &self->state.playhead;
    source_start(playhead->source, 0);
    playhead_rest_on(playhead, playhead->source);
    rehearse(self);
    playhead->clock.paused = true;
    run_to(playhead, 0);
    playhead->clock.paused = paused;
}

static bool command_all(Playhead *playhead, const Command *command, const char *line,
                        Problem *problem)
{
    Comparison *comparison = comparison_of(playhead->source);
    run_to(playhead, comparison_source_reach(playhead->source));
    for (int32_t side = 0; side < comparison->count; side++)
        if (comparison->sides[side].model->ended)
            return problem_set(problem,
                               "A %s must reach %s sides, and one has ended: r starts again.",
                               command->kind == COMMAND_BURST ? "burst" : "command",
                               comparison->count == 2 ? "both" : "all");
    for (int32_t side = 0; side < comparison->count; side++)
        comparison->sides[side].goroutines = 0;
    return playhead_command(playhead, command, line, problem);
}

/* Those that mean nothing once the comparison is over. */
static void steer(Playhead *playhead, const Command *command)
{
    const bool paused = playhead->clock.paused;
    playhead_pause(playhead, command->kind == COMMAND_STOP
                                 ? paused
                                 : command->kind == COMMAND_PAUSE || command->kind == COMMAND_STEP);
    if (command->kind == COMMAND_STEP)
        playhead_aim(playhead, GOAL_EVENT, command->event);
    if (command->kind == COMMAND_NEXT && !paused)
        playhead_aim(playhead, GOAL_END, EV_KIND_COUNT);
    if (command->kind == COMMAND_STOP)
        source_stop(playhead->source, END_QUIT, "");
    while (command->kind == COMMAND_STOP && !source_is_over(playhead->source))
        run_to(playhead, playhead->source->now);
}

static bool carry_out(ComparisonScreen *self, const Command *command, const char *line,
                      Problem *problem)
{
    Playhead *playhead = &self->state.playhead;
    const CommandKind kind = command->kind;
    const bool over = source_is_over(playhead->source);
    if (kind == COMMAND_SPEED || kind == COMMAND_THEME || kind == COMMAND_SHOT ||
        kind == COMMAND_HELP || kind == COMMAND_QUIT)
        return screen_apply(&self->screen, command, problem);
    if (kind == COMMAND_RESEED && !plan_shares_seed(self->plan))
        return problem_set(problem,
                           "The seeds are what is being compared, so they stay as they are.");
    for (int32_t side = 0; kind == COMMAND_RESEED && side < self->plan->count; side++)
        if (!scenario_check_seeds_on(plan_scenario(self->plan, side),
                                     playhead->source->seeds_on + 1, problem))
            return false;
    comparison_of(playhead->source)->stepped = NO_SIDE;
    if (command_is_for_engine(command))
        return command_all(playhead, command, line, problem);

    if (kind == COMMAND_RESTART || kind == COMMAND_RESEED || kind == COMMAND_PREVIOUS) {
        playhead->source->seeds_on += kind == COMMAND_RESEED;
        restart(self, kind == COMMAND_PREVIOUS || (playhead->clock.paused && !over));
    } else if (kind != COMMAND_PAUSE && kind != COMMAND_RESUME && kind != COMMAND_STEP &&
               kind != COMMAND_NEXT && kind != COMMAND_STOP) {
        return problem_set(problem, "`%s` is for a single run, and this is a comparison",
                           command_info(kind)->name);
    } else if (!over) {
        steer(playhead, command);
    }
    return true;
}

static void describe(ScreenState *state)
{
    playhead_describe(&state->playhead);
    state->view.parts = 0;
}

static bool command(Screen *screen, const Command *typed, const char *line, Problem *problem)
{
    const bool done = carry_out((ComparisonScreen *)screen, typed, line, problem);
    describe(screen->state);
    return done;
}

static void note_step(void *screen, const Event *event)
{
    const Source *source = screen_source(screen);
    if (((Screen *)screen)->state->playhead.goal.kind == GOAL_EVENT)
        comparison_of(source)->stepped =
            event->kind == EV_END || event_weight(event) == WEIGHT_QUIET
                ? NO_SIDE
                : comparison_source_side(source);
}

static Nanos update(Screen *screen, Nanos wall)
{
    const Nanos next = playhead_update(&screen->state->playhead, wall);
    describe(screen->state);
    return next;
}

static void draw(const Screen *screen, const ViewState *view, Grid *grid)
{
    comparison_draw(grid, comparison_of(screen_source(screen)), view);
}

/* The verdict counts as a caption, so that an export gives it a mark and a still. */
static ScreenStatus status(Screen *screen)
{
    const Comparison *comparison = comparison_of(screen_source(screen));
    const bool over = comparison_is_over(comparison);
    const char *violation = "";
    for (int32_t side = 0; side < comparison->count && !violation[0]; side++)
        violation = comparison->sides[side].model->violation;
    return (ScreenStatus){comparison->title, over ? "The verdict" : comparison->premise, violation,
                          over};
}

static void destroy(Screen *screen)
{
    source_free(screen_source(screen));
    screen_state_free(screen->state);
    free(screen);
}

/* A lesson's speed counts on dwelling at each steal, and a comparison never dwells. */
static Speed speed_to_follow(Speed speed, Nanos length)
{
    while (length > 0 && (double)length / (double)speed < (double)SHORTEST_PLAY / (double)SECOND &&
           pacing_neighbouring_speed(speed, -1) != speed)
        speed = pacing_neighbouring_speed(speed, -1);
    return speed;
}

Screen *comparison_screen_new(const ComparisonPlan *plan, const ScreenOptions *options, Nanos wall)
{
    static const ScreenCalls calls = {update, command, draw, status, destroy, .jump = NULL};
    ComparisonScreen *self = memory_alloc(1, sizeof *self);
    ScreenState *state = &self->state;
    Source *source = comparison_source_new(plan, MODEL_FULL, true);
    self->screen = (Screen){&calls, state};
    self->plan = plan;
    screen_state_init(state, source, (PlayheadOwner){self, .event = note_step}, options, wall);
    state->playhead.never_dwells = true;
    restart(self, options->paused);

    const Speed speed = source->scenario->settings.speed;
    state->view.speed =
        options->own_speed ? speed : speed_to_follow(speed, comparison_of(source)->length);
    state->view.own_keys = COMPARISON_KEYS;
    state->view.selected = (Target){TARGET_NONE, 0};
    state->view.selected_p = NO_ID;
    describe(state);
    return &self->screen;
}
