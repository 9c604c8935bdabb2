#include "app/compare/match.h"

#include <stdlib.h>
#include <string.h>

#include "app/compare/race.h"
#include "app/player/pacing.h"
#include "engine/base/memory.h"

enum { EVENTS_IN_ONE_GO = 20000, EVENTS_IN_REHEARSAL = 100000 };

/* In wall time. */
static const Nanos FRAME = 50 * MILLISECOND;
static const Nanos LONGEST_STRIDE = 250 * MILLISECOND;
static const Nanos SHORTEST_RACE = 8 * SECOND;

/* In engine time. */
static const Nanos FARTHEST_HURRY = 60 * SECOND;

/* What the playhead hurries towards, whether or not the race is paused. */
typedef enum { HURRY_NOT, HURRY_TO_EVENT, HURRY_TO_END } Hurry;

struct Match {
    Spectacle spectacle;
    Contest contest;
    Race race;
    int64_t seeds_on;
    Comparison comparison;
    ViewState view;
    Theme theme;
    bool paused, quit, suspended;
    Hurry hurry;
    Nanos target, give_up;  /* engine times */
    Nanos wall, notice_end; /* wall times */
};

static void notify(Match *match, bool error, const char *text)
{
    text_copy(match->view.notice, sizeof match->view.notice, text);
    match->view.notice_is_error = error;
    match->notice_end = match->wall + pacing_reading_time(text);
}

/* Lockstep repeats exactly, so a short race can be run unseen first. That gives the progress bars
 * their ends and the lanes a scale that holds still. */
static void rehearse(Match *match)
{
    Race race = race_start(&match->contest, match->seeds_on, MODEL_FIGURES);
    for (int32_t i = 0; i < EVENTS_IN_REHEARSAL && race_take(&race, NEVER) != NO_SIDE; i++)
        continue;
    const bool over = duel_is_over(&race.duel);
    match->comparison.length =
        over ? nanos_max(duel_elapsed(&race.duel, 0), duel_elapsed(&race.duel, 1)) : 0;
    for (int32_t side = 0; side < SIDES; side++)
        match->comparison.goroutines[side] = over ? race.models[side]->totals.created : 0;
    race_stop(&race);
}

static void dim_spotlights(Match *match)
{
    for (int32_t side = 0; side < SIDES; side++)
        match->comparison.spotlights[side].on = false;
}

static void start(Match *match)
{
    rehearse(match);
    match->race = race_start(&match->contest, match->seeds_on, MODEL_FULL);
    match->hurry = HURRY_NOT;
    match->target = 0;
    dim_spotlights(match);
    while (race_take(&match->race, 0) != NO_SIDE)
        continue;
}

static void hurry(Match *match, Hurry goal)
{
    match->hurry = goal;
    match->target = match->race.duel.now;
    match->give_up = nanos_after(match->target, FARTHEST_HURRY);
    dim_spotlights(match);
}

/* Whether the event that this side has just folded ends the hurry. */
static bool arrives(Match *match, int32_t side)
{
    const Model *model = match->race.models[side];
    if (match->hurry == HURRY_TO_EVENT && !model->ended &&
        event_weight(&model->last.event) != WEIGHT_QUIET) {
        match->comparison.spotlights[side] = (Spotlight){true, model->last, SPOTLIGHT_DONE};
        return true;
    }
    return match->hurry != HURRY_NOT && model->ended;
}

/* A hurry lengthens its stride by degrees, so that neither engine gets far ahead of the playhead,
 * where a burst would have to follow it. Returns false if there is more to do. */
static bool advance(Match *match)
{
    Nanos stride = MICROSECOND;
    for (int32_t i = 0; i < EVENTS_IN_ONE_GO; i++) {
        const int32_t side = race_take(&match->race, match->target);
        if (side != NO_SIDE && !arrives(match, side))
            continue;
        if (side != NO_SIDE || match->hurry == HURRY_NOT || match->target >= match->give_up ||
            duel_is_over(&match->race.duel)) {
            match->hurry = HURRY_NOT;
            match->target = match->race.duel.now;
            return true;
        }
        match->target += stride;
        stride = nanos_min(2 * stride, MILLISECOND);
    }
    return false;
}

static void refresh(Match *match)
{
    const Duel *duel = &match->race.duel;
    match->comparison.duel = *duel;
    match->view.now = duel->now;
    match->view.play = duel_is_over(duel) ? PLAY_ENDED : match->paused ? PLAY_PAUSED : PLAY_RUNNING;
    if (match->wall >= match->notice_end)
        match->view.notice[0] = '\0';
}

Nanos match_update(Match *match, Nanos wall, Nanos limit)
{
    const Nanos passed = match->suspended ? 0 : nanos_min(wall - match->wall, LONGEST_STRIDE);
    match->wall = wall;
    match->suspended = false;
    const double rate = (double)match->view.speed / (double)SECOND;
    if (!match->paused && match->hurry == HURRY_NOT)
        match->target = nanos_min(match->target + (Nanos)((double)passed * rate),
                                  match->race.duel.now + (Nanos)((double)LONGEST_STRIDE * rate));
    match->target = nanos_min(match->target, limit);
    const bool held = match->paused && match->hurry == HURRY_NOT;
    const bool caught_up = held || advance(match);
    refresh(match);
    if (!caught_up)
        return wall;
    if (match->view.play == PLAY_RUNNING)
        return wall + FRAME;
    return match->view.notice[0] ? match->notice_end : NEVER;
}

/* --- What the keys do --- */

static void toggle_pause(Match *match)
{
    match->paused = !match->paused;
    hurry(match, HURRY_NOT);
}

static void step(Match *match)
{
    match->paused = true;
    hurry(match, HURRY_TO_EVENT);
}

static void go_on(Match *match)
{
    hurry(match, match->paused ? HURRY_NOT : HURRY_TO_END);
    match->paused = false;
}

static void burst(Match *match)
{
    const bool given = race_command(&match->race, "burst 100 on P0");
    hurry(match, HURRY_NOT);
    if (given)
        memset(match->comparison.goroutines, 0, sizeof match->comparison.goroutines);
    else
        notify(match, true, "A burst must reach both sides, and one has ended: r starts again.");
}

static void faster(Match *match)
{
    match->view.speed = pacing_neighbouring_speed(match->view.speed, 1);
}

static void slower(Match *match)
{
    match->view.speed = pacing_neighbouring_speed(match->view.speed, -1);
}

static void call_off(Match *match)
{
    hurry(match, HURRY_NOT);
    race_call_off(&match->race, END_QUIT);
}

static void restart(Match *match)
{
    match->paused &= !duel_is_over(&match->race.duel);
    race_stop(&match->race);
    start(match);
}

static void rewind_and_wait(Match *match)
{
    restart(match);
    match->paused = true;
}

static void next_seed(Match *match)
{
    if (!contest_shares_seed(&match->contest)) {
        notify(match, true, "The seeds are what is being compared, so they stay as they are.");
        return;
    }
    match->seeds_on++;
    restart(match);
}

static void next_theme(Match *match)
{
    Problem problem;
    char notice[MAX_TEXT];
    Text text = TEXT_IN(notice);
    const bool loaded = theme_load(&match->theme, theme_after(match->theme.name), &problem);
    text_addf(&text, "Theme: %s", loaded ? match->theme.name : problem.message);
    notify(match, !loaded, notice);
}

static void toggle_help(Match *match)
{
    match->view.overlay = match->view.overlay == OVERLAY_HELP ? OVERLAY_NONE : OVERLAY_HELP;
}

static void quit(Match *match)
{
    match->quit = true;
}

static const struct {
    const char *name;
    void (*act)(Match *match);
    bool needs_race; /* it means nothing once the race is over */
} ACTIONS[] = {
    {"pause", toggle_pause, true}, {"step", step, true},         {"next", go_on, true},
    {"burst", burst, false},       {"faster", faster, false},    {"slower", slower, false},
    {"end", call_off, true},       {"restart", restart, false},  {"rewind", rewind_and_wait, false},
    {"seed", next_seed, false},    {"theme", next_theme, false}, {"help", toggle_help, false},
    {"quit", quit, false},
};

void match_key(Match *match, const char *key)
{
    const KeyInfo *info = NULL;
    for (size_t i = 0; (info = comparison_key(i)) != NULL; i++)
        if (strcmp(info->key, key) == 0 && key_in_scope(info, &match->view))
            break;
    match->view.notice[0] = '\0';
    for (size_t i = 0; info && i < COUNT_OF(ACTIONS); i++)
        if (strcmp(ACTIONS[i].name, info->line) == 0 &&
            !(ACTIONS[i].needs_race && duel_is_over(&match->race.duel)))
            ACTIONS[i].act(match);
    refresh(match);
}

const Comparison *match_comparison(const Match *match)
{
    return &match->comparison;
}

/* --- On a terminal --- */

static Nanos update(Spectacle *spectacle, Nanos wall)
{
    return match_update((Match *)spectacle, wall, NEVER);
}

static void take_input(Spectacle *spectacle, const Input *input)
{
    static const char key_prefix[] = "key ";
    Match *match = (Match *)spectacle;
    const InputKind kind = input->kind;
    const char *text = input->text;
    match->suspended |= kind == INPUT_SUSPEND;
    if (kind == INPUT_KEY)
        match_key(match, text);
    else if (kind == INPUT_CLICK && strncmp(text, key_prefix, strlen(key_prefix)) == 0)
        match_key(match, text + strlen(key_prefix));
}

static void draw(const Spectacle *spectacle, Grid *grid)
{
    comparison_draw(grid, &((const Match *)spectacle)->comparison);
}

static SpectacleState state(const Spectacle *spectacle)
{
    const Match *match = (const Match *)spectacle;
    return (SpectacleState){.theme = &match->theme,
                            .begun = true,
                            .quit = match->quit,
                            .violation = race_violation(&match->race)};
}

static void destroy(Spectacle *spectacle)
{
    match_free((Match *)spectacle);
}

Spectacle *match_spectacle(Match *match)
{
    static const SpectacleCalls calls = {
        .update = update, .take = take_input, .draw = draw, .state = state, .free = destroy};
    match->spectacle.calls = &calls;
    return &match->spectacle;
}

/* --- Beginning and end --- */

/* A lesson's speed counts on dwelling at each steal, and a race never dwells. */
static Speed speed_to_follow(Speed speed, Nanos length)
{
    while (length > 0 && (double)length / (double)speed < (double)SHORTEST_RACE / (double)SECOND &&
           pacing_neighbouring_speed(speed, -1) != speed)
        speed = pacing_neighbouring_speed(speed, -1);
    return speed;
}

static const char *premise(const Contest *contest)
{
    if (!contest_shares_seed(contest))
        return "The same program and settings. Only the seed differs.";
    return contest->one_scenario ? "The same program on the same seed. Which side finishes first?"
                                 : "Two programs on the same seed. Which side finishes first?";
}

Match *match_new(Contest *contest, const MatchOptions *options, Nanos wall)
{
    Match *match = memory_alloc(1, sizeof *match);
    *match = (Match){.contest = *contest,
                     .view = view_initial(),
                     .theme = options->theme,
                     .paused = options->paused,
                     .wall = wall};
    match->comparison = (Comparison){
        .title = match->contest.title, .premise = premise(contest), .state = &match->view};
    start(match);
    const Speed speed = contest_scenario(contest, 0)->settings.speed;
    match->view.speed =
        options->own_speed ? speed : speed_to_follow(speed, match->comparison.length);
    match->view.source_kind = "lockstep";
    match->view.selected = (Target){TARGET_NONE, 0};
    match->view.selected_p = NO_ID;
    refresh(match);
    return match;
}

void match_free(Match *match)
{
    race_stop(&match->race);
    contest_free(&match->contest);
    free(match);
}
