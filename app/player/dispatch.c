/* The player's half of the command table. */
#include <string.h>

#include "app/export/shot.h"
#include "app/source/engine_source.h"
#include "app/player/state.h"

/* A command's effect should be on the very next frame, so the player waits for it, but not long. */
enum { ROUNDS_FOR_AN_ANSWER = 12, ROUNDS_IN_A_FLOOD = 4 };

static const Nanos UNATTENDED_WAIT = 2 * SECOND;
static const Nanos VIEW_IS_KEPT = 20 * SECOND;

static bool refuse_without_engine(const Player *player, const char *name, Problem *problem)
{
    if (player->model->watched.on)
        return problem_set(problem, "`%s` is for scenarios: a Go program can only be watched",
                           name);
    return problem_set(problem, "`%s` needs a running engine, and this is a %s", name,
                       player->source->kind);
}

static bool command_engine(Player *player, const Command *command, const char *line,
                           Problem *problem)
{
    Source *source = player->source;
    if (!source->calls->command)
        return refuse_without_engine(player, command_info(command->kind)->name, problem);
    source->calls->command(source, command, line);
    player->unanswered++;
    player->refusal.message[0] = '\0';
    playhead_aim(player, GOAL_ANSWER, EV_KIND_COUNT);
    int32_t busy_rounds = 0;
    for (int32_t round = 0;
         round < ROUNDS_FOR_AN_ANSWER && busy_rounds < ROUNDS_IN_A_FLOOD && player->unanswered > 0;
         round++) {
        const Advance advance = playhead_advance(player);
        busy_rounds += advance == ADVANCE_BUSY;
        if (advance == ADVANCE_CAUGHT_UP && player->source->own_clock)
            player->source->calls->idle(player->source);
    }
    if (player->refusal.message[0] == '\0')
        return true;
    player->view.notice[0] = '\0'; /* the caller shows it, where the command was given */
    *problem = player->refusal;
    return false;
}

static void set_paused(Player *player, bool paused)
{
    player->paused = paused;
    player->patience_end = player->wall + UNATTENDED_WAIT;
    if (player->goal.kind != GOAL_ANSWER)
        player->goal.kind = GOAL_NONE;
    if (paused) {
        playhead_drive_source(player, 0);
        playhead_settle_spotlight(player);
    } else {
        player->asking = false;
        player->dwell_end = player->caption_end = 0;
    }
}

static bool step(Player *player, EventKind kind, Problem *problem)
{
    const bool more_on_tape = past_is_showing(player);
    if (past_is_spent(player))
        return problem_set(problem, "the recording ends here: p goes back, and r plays it again");
    if (player->model->ended && !script_peek(&player->script) && !more_on_tape)
        return problem_set(problem, "the run has ended: r starts it again, and g adds work");
    if (player->model->awaiting_roll && !more_on_tape &&
        !player->source->calls->peek(player->source, player->view.now))
        return problem_set(problem, "the clock waits for a roll: type the number");
    set_paused(player, true);
    playhead_aim(player, GOAL_EVENT, kind);
    return true;
}

/* A clicker's one button has to do whatever "go on" means at the moment. */
static void go_on(Player *player)
{
    const Source *source = player->source;
    const bool all_said = player->model->ended && !player->opening && !past_is_showing(player) &&
                          !script_peek(&player->script);
    if (!player->asking) /* whoever hurries the lesson on wants to see what it shows */
        player->view_kept_until = 0;
    if (all_said && source->calls->start && source->act + 1 < source->acts) {
        playhead_start_act(player, source->act + 1);
        if (player->paused && script_has_captions(source->scenario))
            playhead_aim(player, GOAL_CAPTION, EV_KIND_COUNT);
    } else if (player->asking || script_peek(&player->script)) {
        player->asking = false;
        player->dwell_end = player->caption_end = 0;
        if (player->paused)
            playhead_aim(player, GOAL_CAPTION, EV_KIND_COUNT);
    } else if (!player->model->ended || past_is_showing(player)) {
        const bool captions = past_is_showing(player)
                                  ? past_has_captions_ahead(player)
                                  : script_has_captions_ahead(&player->script, player->model);
        playhead_aim(player, captions ? GOAL_CAPTION : GOAL_NOTABLE, EV_KIND_COUNT);
    }
}

static void show_caption(Player *player, const Command *command, const ScriptLine *cue)
{
    if (!cue) {
        ScriptLine typed = {.first = true};
        Text line = TEXT_IN(typed.command);
        text_addf(&line, "%s %s", command_info(command->kind)->name, command->text);
        past_note_cue(player, &typed);
    }
    text_copy(player->view.caption, sizeof player->view.caption, command->text);
    const Nanos reading = pacing_reading_time(command->text);
    const bool arrived = player->goal.kind == GOAL_CAPTION && reading > 0;
    player->asking = command->kind == COMMAND_ASK;
    player->patience_end = player->wall + reading + UNATTENDED_WAIT;
    /* A caption that comes again and again is a running commentary: it is read only once. */
    if (cue && ((cue->first && player->view.pace) || arrived) && !player->asking && reading > 0)
        player->caption_end = player->wall + reading;
    if (arrived || (player->asking && player->goal.kind != GOAL_ANSWER))
        player->goal.kind = GOAL_NONE;
}

static bool change_theme(Player *player, const char *name, bool by_cue, Problem *problem)
{
    if (by_cue && player->past.foreign && name[0] && !look_is_theme_name(name))
        return problem_set(problem, "a recording may not load the theme file '%s'", name);
    if (!theme_load(&player->theme, name[0] ? name : theme_after(player->theme.name), problem))
        return false;
    if (!by_cue)
        player->past.own_theme = player->theme;
    if (!name[0])
        player_notify(player, false, "Theme: %s", player->theme.name);
    return true;
}

/* Once a lesson of several parts is over, it is the whole lesson that starts again. */
static bool restart(Player *player, Problem *problem)
{
    const Source *source = player->source;
    if (!source->calls->start)
        return refuse_without_engine(player, "restart", problem);
    const size_t part = source->scenario->part;
    const bool lesson_over =
        player->model->ended && part + 1 == source->scenario->part_count && part <= source->act;
    playhead_start_act(player, source->act - (lesson_over ? part : 0));
    return true;
}

static bool open_lesson(Player *player, const char *name, Problem *problem)
{
    Playlist playlist;
    if (!playlist_load(&playlist, &name, 1, &(Options){.defaults = player->defaults}, problem))
        return false;
    past_leave_source(player);
    script_start(&player->script, NULL, 0);
    player->source->calls->free(player->source);
    player->source = stage_new(playlist, 0, player->view.now);
    player->paused = player->own_speed = false;
    player->view.overlay = OVERLAY_NONE;
    playhead_start_act(player, 0);
    return true;
}

static bool take_shot(Player *player, const char *path, Problem *problem)
{
    char buffer[MAX_TEXT];
    Text report = TEXT_IN(buffer);
    player_refresh_view(player);
    if (!shot_take(player, player->screen, path, &report, problem))
        return false;
    player_notify(player, false, "%s", buffer);
    return true;
}

bool dispatch_command(Player *player, const Command *command, const char *line,
                      const ScriptLine *cue, Problem *problem)
{
    if (!cue && show_intercept(player, command))
        return true;
    /* A cue does not take a view away from someone who is using it. */
    if (!cue && (command->kind == COMMAND_VIEW || command->kind == COMMAND_SET))
        player->view_kept_until = player->wall + VIEW_IS_KEPT;
    if (cue && command->kind == COMMAND_VIEW && player->view.view != VIEW_OVERVIEW &&
        player->wall < player->view_kept_until)
        return true;
    const bool needs_present = command_is_for_engine(command) || command->kind == COMMAND_RESTART;
    if (needs_present && !travel_to_present(player, command, problem))
        return false;
    if (command_is_for_engine(command))
        return command_engine(player, command, line, problem);
    switch (command->kind) {
    case COMMAND_PAUSE:
    case COMMAND_RESUME:
        set_paused(player, command->kind == COMMAND_PAUSE);
        return true;
    case COMMAND_STEP:
        return step(player, command->event, problem);
    case COMMAND_NEXT:
        go_on(player);
        return true;
    case COMMAND_SPEED:
        player->view.speed = command->direction
                                 ? pacing_neighbouring_speed(player->view.speed, command->direction)
                                 : command->value;
        player->own_speed |= !cue;
        return true;
    case COMMAND_SET: /* the only other setting that is the screen's */
        player->view.pace = command->value != 0;
        player->own_speed |= !cue;
        player->dwell_end = player->caption_end = 0;
        return true;
    case COMMAND_SAY:
    case COMMAND_ASK:
        show_caption(player, command, cue);
        return true;
    case COMMAND_THEME:
        return change_theme(player, command->text, cue != NULL, problem);
    case COMMAND_MARK:
        tape_mark(player->past.tape, past_here(player), command->text);
        if (!cue)
            player_notify(player, false, "Marked: `seek %s` comes back here.", command->text);
        return true;
    case COMMAND_BACK:
    case COMMAND_PREVIOUS:
    case COMMAND_SEEK:
    case COMMAND_FORK:
    case COMMAND_SAVE:
        return travel_command(player, command, problem);
    case COMMAND_RESTART:
        return restart(player, problem);
    case COMMAND_OPEN:
        return open_lesson(player, command->text, problem);
    case COMMAND_LESSONS:
        shelf_stock(&player->shelf, &player->view);
        return view_apply(&player->view, player->model, command, problem);
    case COMMAND_SHOT:
        return take_shot(player, command->text, problem);
    case COMMAND_QUIT:
        player->quit = true;
        return true;
    default:
        if (command->kind == COMMAND_VIEW || command->kind == COMMAND_FOLLOW)
            player->view_by_cue = cue != NULL;
        player_refresh_view(player); /* its source text may be that of a past that has been left */
        return view_apply(&player->view, player->model, command, problem);
    }
}

/* These would take away what is being read. */
static bool must_wait(const Player *player, CommandKind kind)
{
    const bool leaves = kind == COMMAND_RESTART || kind == COMMAND_QUIT;
    const bool unread =
        player->wall < player->caption_end || (player->paused && player->caption_end != 0);
    return player->asking || (unread && (leaves || kind == COMMAND_SAY || kind == COMMAND_ASK)) ||
           (leaves && player->wall < player->dwell_end);
}

void dispatch_script(Player *player)
{
    const ScriptLine *next = NULL;
    while ((next = script_peek(&player->script)) && !must_wait(player, next->cue->command_kind)) {
        const ScriptLine line = *next;
        const uint32_t where = line.cue->line;
        script_pop(&player->script);
        past_note_cue(player, &line);
        Command command;
        Problem problem;
        if (!command_parse(line.command, player->source->scenario, &command, &problem) ||
            !dispatch_command(player, &command, line.command, &line, &problem))
            player_notify(player, true, where > 0 ? "Line %u: %s" : "--do%.0u: %s", where,
                          problem.message);
    }
}
