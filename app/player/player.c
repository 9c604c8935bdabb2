#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/player/state.h"
#include "engine/base/memory.h"

enum { FLOOD_EVENTS = 2000 };

/* In wall time. */
static const Nanos FRAME = 50 * MILLISECOND;
static const Nanos POLL = MILLISECOND;
static const Nanos LONGEST_STRIDE =
    250 * MILLISECOND; /* after a hitch, time is lost, not made up */
static const Nanos BETWEEN_PARTS = 2500 * MILLISECOND;
static const Nanos GREETING_STAYS = 15 * SECOND;

static const char GREETING[] = "G is a goroutine, M a thread, P a processor. For lessons, press l.";

Player *player_new(Source *source, const PlayerOptions *options, Nanos wall)
{
    const Settings usual = settings_default();
    Player *player = memory_alloc(1, sizeof *player);
    player->source = source;
    player->defaults = options->defaults;
    player->model = model_new(MODEL_FULL);
    player->view = view_initial();
    player->view.speed = usual.speed;
    player->view.pace = usual.pace;
    player->theme = options->theme;
    player->unattended = options->unattended;
    player->screen = options->screen;
    player->stop_at = NEVER;
    player->paused = options->paused;
    player->opening = true;
    player->wall = wall;
    script_start(&player->script, NULL, 0);
    playhead_aim(player, options->paused ? GOAL_EVENT : GOAL_NONE, EV_KIND_COUNT);
    past_begin(player, options);
    show_begin(player, options);
    if (options->greet) {
        player_notify(player, false, "%s", GREETING);
        player->notice_end = wall + GREETING_STAYS;
    }
    player_refresh_view(player);
    return player;
}

void player_free(Player *player)
{
    show_end(player);
    past_end(player);
    player->source->calls->free(player->source);
    timetable_free(&player->script.timetable);
    model_free(player->model);
    prompt_history_free(&player->history);
    shelf_free(&player->shelf);
    free(player);
}

void player_notify(Player *player, bool error, const char *format, ...)
{
    char raw[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    Text notice = TEXT_IN(player->view.notice);
    text_add_printable(&notice, raw, strlen(raw));
    player->view.notice_is_error = error;
    player->notice_end = player->wall + pacing_reading_time(raw) + (error ? 2 * SECOND : 0);
}

/* Whether another seed could give another run. */
static bool seed_matters(const Player *player)
{
    const Scenario *scenario = player->source->scenario;
    for (size_t i = 0; scenario && i < scenario->cue_count; i++)
        if (scenario->cues[i].for_engine && scenario->cues[i].command_kind == COMMAND_SET)
            return true; /* it may yet add Ps */
    return !scenario || scenario->random || player->model->settings.procs > 1 ||
           player->model->p_count > 1;
}

static PlayState play_state(const Player *player)
{
    const bool over = (player->model->ended && !player->opening) || past_is_spent(player);
    return player->asking   ? PLAY_ASKING
           : over           ? PLAY_ENDED
           : player->paused ? PLAY_PAUSED
                            : PLAY_RUNNING;
}

void player_refresh_view(Player *player)
{
    const Source *source = player->source;
    ViewState *view = &player->view;
    view->play = player->show.presenting ? view->play : play_state(player);
    view->source_kind = source->kind;
    view->source_text = source->scenario ? source->scenario->text : NULL;
    view->seed_matters = seed_matters(player);
    view->act = (int32_t)source->act + 1;
    view->acts = (int32_t)source->acts;
    view->parts = source->scenario ? (int32_t)source->scenario->part_count : 0;
    view->seeking = player->goal.kind == GOAL_TIME;
    travel_describe(player);
    if (player->show.presenting)
        return;
    if (player->animation_length > 0) {
        const Nanos passed = player->wall - player->animation_start;
        view->spotlight.progress = (int32_t)(SPOTLIGHT_DONE * passed / player->animation_length);
        if (passed >= player->animation_length)
            playhead_settle_spotlight(player);
    }
    if (player->wall >= player->notice_end)
        view->notice[0] = '\0';
}

static Nanos reading_end(const Player *player)
{
    return nanos_max(player->dwell_end, player->caption_end);
}

/* Only the wall time in which nothing held the playhead moves it on. */
static void move_target(Player *player, Nanos wall)
{
    const Nanos since = player->suspended ? wall : nanos_max(player->wall, reading_end(player));
    const double rate = (double)player->view.speed / (double)SECOND;
    const bool running = !player->paused && !player->asking && wall > since;
    const Nanos stride = running ? (Nanos)((double)(wall - since) * rate) : 0;
    const Nanos from =
        player->behind ? nanos_max(player->target, player->view.now) : player->view.now;
    player->target =
        nanos_min(from + stride, player->view.now + (Nanos)((double)LONGEST_STRIDE * rate));
    player->target = nanos_min(player->target, player->stop_at);
    player->wall = wall;
    player->suspended = false;
}

static bool run_is_over(const Player *player)
{
    return player->model->ended && !player->opening && !player->asking &&
           player->goal.kind == GOAL_NONE && !script_peek(&player->script);
}

/* A lesson's parts follow each other by themselves. The next lesson waits for the lecturer. */
static bool next_act_follows(const Player *player)
{
    const Source *source = player->source;
    const bool same_lesson =
        source->scenario && source->scenario->part + 1 < source->scenario->part_count;
    return run_is_over(player) && !player->paused && source->calls->start &&
           source->act + 1 < source->acts && (same_lesson || player->unattended);
}

/* Does what no one else is there to do. Returns when it next will, or NEVER. */
static Nanos move_on_unasked(Player *player)
{
    if (player->unattended && (player->asking || player->paused)) {
        if (player->wall < player->patience_end)
            return player->patience_end;
        player->asking = player->paused = false;
        return player->wall;
    }
    if (!next_act_follows(player)) {
        player->next_act_at = 0;
        return NEVER;
    }
    /* A question at the end has held the result for as long as it was wanted. */
    if (player->next_act_at == 0)
        player->next_act_at = player->answered_at_end
                                  ? player->wall
                                  : nanos_max(reading_end(player), player->wall + BETWEEN_PARTS);
    if (player->wall < player->next_act_at)
        return player->next_act_at;
    playhead_start_act(player, player->source->act + 1);
    return player->wall;
}

static Nanos next_update(const Player *player, Advance advance, uint64_t events)
{
    const Nanos wall = player->wall;
    if (advance == ADVANCE_BUSY)
        return wall;
    const bool expecting =
        player->goal.kind != GOAL_NONE || player->opening || events > FLOOD_EVENTS;
    if (advance == ADVANCE_CAUGHT_UP && expecting && player->source->own_clock)
        return wall + POLL;
    const bool stopped =
        player->model->ended || player->model->awaiting_roll || past_is_spent(player);
    Nanos next = player->view.notice[0] ? player->notice_end : NEVER;
    if (player->animation_length > 0 ||
        (advance == ADVANCE_CAUGHT_UP && (!stopped || player->opening)))
        next = nanos_min(next, wall + FRAME);
    if (reading_end(player) > wall && !player->paused)
        next = nanos_min(next, reading_end(player));
    return next;
}

Nanos player_update(Player *player, Nanos wall)
{
    if (player->show.presenting)
        return show_present(player, wall);
    move_target(player, wall);
    past_watch_recorder(player);
    const uint64_t events = player->model->events;
    const Advance advance = playhead_advance(player);
    player->behind = advance == ADVANCE_BUSY;
    player->answered_at_end =
        player->model->ended && !player->opening && (player->asking || player->answered_at_end);
    /* The engine is never more than one dwell ahead: it runs only once the screen has caught up. */
    if (advance == ADVANCE_HELD)
        playhead_drive_source(player, 0);
    else if (advance == ADVANCE_CAUGHT_UP && player->goal.kind == GOAL_NONE && !player->opening)
        playhead_drive_source(player, player->paused ? 0 : player->view.speed);
    const Nanos unasked = move_on_unasked(player);
    player_refresh_view(player);
    const uint64_t folded = player->model->events > events ? player->model->events - events : 0;
    const Nanos next = nanos_min(unasked, next_update(player, advance, folded));
    show_write(player, next <= wall + FRAME);
    return next;
}

void player_suspend(Player *player)
{
    playhead_drive_source(player, 0);
    player->suspended = true;
}

void player_stop_at(Player *player, Nanos t)
{
    player->stop_at = t;
}

void player_draw(const Player *player, Grid *grid)
{
    view_draw(grid, player->model, &player->view);
}

const Model *player_model(const Player *player)
{
    return player->model;
}

const ViewState *player_view(const Player *player)
{
    return &player->view;
}

const Tape *player_tape(const Player *player)
{
    return player->past.tape;
}

const Theme *player_theme(const Player *player)
{
    return &player->theme;
}

bool player_has_quit(const Player *player)
{
    return player->quit;
}

bool player_is_finished(const Player *player)
{
    if (player->show.presenting)
        return player->show.finished;
    if (past_is_showing(player))
        return past_is_spent(player) && !player->asking && player->wall >= reading_end(player);
    return run_is_over(player) && player->source->act + 1 >= player->source->acts &&
           player->wall >= reading_end(player);
}
