#include "app/player/player.h"

#include <stdlib.h>
#include <string.h>

#include "app/lessons/library.h"
#include "app/player/fork.h"
#include "app/player/reload.h"
#include "app/player/screen_track.h"
#include "app/probe/go_source.h"
#include "app/source/endless.h"
#include "app/source/engine_source.h"
#include "engine/base/memory.h"
#include "engine/scenario/scanner.h"
#include "views/keys.h"

/* In wall time. */
static const Nanos UNATTENDED_WAIT = 2 * SECOND;
static const Nanos VIEW_IS_KEPT = 20 * SECOND;
static const Nanos GREETING_STAYS = 8 * SECOND;

typedef struct {
    Screen screen;
    ScreenState state;
    Travel travel;
    ScreenTrack track;
    ScreenOptions options; /* its recorder goes once it has failed, and the user has been told */
    RestartCount restarts;
    Reload reload;
    Build *build;     /* of a Go program that is being opened, or NULL */
    Nanos returns_to; /* after a reload, captions before this engine time hold nothing up */
    SheetEdit sheets[MAX_PROCS]; /* as they were typed, which a restart keeps */
    bool sheets_due;             /* this run has still to be given them */
    bool speed_typed;            /* so a restart keeps it */
    bool answered_at_end;        /* a question has followed the end of this run */

    /* Wall times. */
    Nanos patience_end;    /* unattended: when a question or a pause goes on by itself */
    Nanos next_run_at;     /* 0 unless the next part is about to start by itself */
    Nanos view_kept_until; /* the user is at work in the view, so cues leave it alone */
} Player;

Travel *player_travel(Screen *player)
{
    return &((Player *)player)->travel;
}

/* Whether another seed could give another run. */
static bool seed_matters(const Source *source)
{
    const Scenario *scenario = source->scenario;
    if (scenario && scenario->is_go)
        return source->model->settings.dice != DICE_OFF;
    return !scenario || scenario->random || scenario->procs_change ||
           source->model->settings.procs > 1 || source->model->p_count > 1;
}

void player_describe(Screen *player)
{
    playhead_describe(&player->state->playhead);
    travel_describe(player_travel(player), ((Player *)player)->options.unattended);
    const Source *source = screen_source(player);
    ViewState *view = &player->state->view;
    view->seed_matters = seed_matters(source);
    view->turn =
        !source->model->awaiting_roll || !source->calls->command || view->play == PLAY_ASKING
            ? TURN_NONE
        : model_awaits(source->model, EV_ASK_VICTIM) ? TURN_PICK
        : model_awaits(source->model, EV_ASK_ROLL)   ? TURN_THROW
                                                     : TURN_REROLL;
}

void player_return_to_recording(Screen *player)
{
    travel_return_to_recording(player_travel(player));
    ((Player *)player)->track = (ScreenTrack){0};
}

/* --- Runs --- */

static void start_run(Player *player, size_t run)
{
    player->speed_typed &= run == screen_source(&player->screen)->run;
    if (run != screen_source(&player->screen)->run)
        memset(player->sheets, 0, sizeof player->sheets);
    player->sheets_due = true;
    playhead_start_run(&player->state.playhead, run);
}

/* They are typed again once the run has opened, and so come after the scenario's own. */
static void give_sheets(Player *player, Source *source)
{
    player->sheets_due = false;
    for (int32_t p = 0; p < source->model->settings.procs; p++) {
        const Command sheet = {.kind = COMMAND_SHEET, .place = p, .sheet = player->sheets[p]};
        char line[MAX_TEXT];
        Text text = TEXT_IN(line);
        sheet_write_command(&text, p, &sheet.sheet);
        if (sheet.sheet.given != 0)
            source_command(source, &sheet, line);
    }
}

/* What a lesson did to the screen does not outlast its run. */
static void hear_event(void *screen, const Event *event)
{
    Player *player = screen;
    const Source *source = screen_source(screen);
    ViewState *view = &player->state.view;
    const Settings *settings = NULL;
    if (player->sheets_due && !source->opening && source->calls->command)
        give_sheets(player, screen_source(screen));
    if (event->kind == EV_START) {
        const ViewState fresh = view_initial();
        view->caption[0] = view->note[0] = '\0';
        view->caption_is_card = false;
        view->panes = fresh.panes;
        view->pointed = fresh.pointed;
        view->selected = (Target){TARGET_P, (uint32_t)view->selected_p};
        view->timeline_end = fresh.timeline_end;
        view->view = player->travel.view_by_cue ? fresh.view : view->view;
        player->travel.view_by_cue = false;
        settings = source->scenario ? &source->scenario->settings : NULL;
    } else if (event->kind == EV_ASK_VICTIM) {
        view->selected_p = event->other;
        view->selected = (Target){TARGET_P, (uint32_t)event->other};
    } else if (event->kind == EV_SET && source->model->watched.on &&
               event->other != SETTING_PROCS) {
        settings = &source->model->settings;
    }
    if (settings && !player->speed_typed) {
        view->speed = settings->speed;
        view->pace = settings->pace;
    }
}

static bool refuse_without_engine(const Source *source, const Command *command, Problem *problem)
{
    const char *name = command_info(command->kind)->name;
    if (source->model->watched.on)
        return problem_set(problem, "`%s` is for scenarios: a Go program can only be watched",
                           name);
    return problem_set(problem, "`%s` needs a running engine, and this is a %s", name,
                       source->kind);
}

/* Once a lesson of several parts is over, it is the whole lesson that starts again. */
static bool restart(Player *player, const Command *command, const Event *cue, Problem *problem)
{
    Source *source = screen_source(&player->screen);
    Playhead *playhead = &player->state.playhead;
    if (!source->calls->start)
        return refuse_without_engine(source, command, problem);
    if (cue && !endless_allows_restart(&player->restarts, playhead->clock.wall, problem)) {
        player->state.stopped = *problem;
        playhead_pause(playhead, true);
        return problem_at(&player->state.stopped, cue->line ? source->scenario->file : "--do",
                          cue->line);
    }
    const size_t part = source->scenario->part;
    const bool lesson_over =
        source->model->ended && part + 1 == source->scenario->part_count && part <= source->run;
    for (size_t run = 0; command->kind == COMMAND_RESEED && engine_source_scenario(source, run);
         run++)
        if (!scenario_check_seeds_on(engine_source_scenario(source, run), source->seeds_on + 1,
                                     problem))
            return false;
    source->seeds_on += command->kind == COMMAND_RESEED;
    start_run(player, source->run - (lesson_over ? part : 0));
    return true;
}

/* Makes a source that has not started the present. */
static void take_up(Player *player, Source *source)
{
    Travel *travel = &player->travel;
    Source *old = travel->present;
    Model *model = old ? old->model : model_new(MODEL_FULL);
    if (old) {
        source->now = old->now;
        old->model = NULL;
    }
    travel_replace_present(travel, source, model, old ? NULL : tape_new(HISTORY_BYTES, NULL));
    travel->foreign = false;
    travel->present_since = travel_latest(travel).position + 1;
    player->state.view.mistake[0] = '\0';
}

static void begin_lesson(Player *player, Source *source)
{
    take_up(player, source);
    player->state.playhead.clock.paused = player->speed_typed = false;
    player->state.view.overlay = OVERLAY_NONE;
    memset(player->sheets, 0, sizeof player->sheets);
    start_run(player, 0);
}

/* There is room for one of Go's complaints. A line that starts with # only names the package. */
static void tell_failure(ViewState *view, const Problem *problem, const char *complaints)
{
    if (complaints[0] == '#')
        complaints += strcspn(complaints, "\n") + (strchr(complaints, '\n') != NULL);
    if (complaints[0] != '\0')
        view_notify(view, true, "%.*s", (int)strcspn(complaints, "\n"), complaints);
    else
        view_notify(view, true, "%s%s%s", problem->file, problem->file[0] ? ": " : "",
                    problem->message);
}

/* What is on the screen goes on until the program has been built. Returns when to look again. */
static Nanos tend_build(Player *player, Nanos wall)
{
    ViewState *view = &player->state.view;
    Executable executable;
    Problem problem;
    const BuildState state = build_poll(player->build, 0, &executable, &problem);
    if (state == BUILD_UNDER_WAY) {
        view_notify(view, false, "Building with Go: %s packages so far.%s",
                    count_label(build_progress(player->build)).text,
                    build_is_first(player->build) ? " Only the first build is slow." : "");
        return wall + FRAME_TIME;
    }
    const Options options = {.defaults = player->options.defaults,
                             .plain = true /* stdin is ours */};
    Source *source =
        state == BUILD_DONE ? go_source_new(executable, &options, NULL, &problem) : NULL;
    view->notice[0] = '\0';
    if (source)
        begin_lesson(player, source);
    else
        tell_failure(view, &problem, state == BUILD_FAILED ? build_complaints(player->build) : "");
    build_free(player->build);
    player->build = NULL;
    return wall;
}

static bool open_lesson(Player *player, const char *name, Problem *problem)
{
    build_free(player->build);
    player->build = library_is_go(name) ? build_start(&(GoTarget){.operands = {&name, 1}}) : NULL;
    if (player->build) {
        player->state.view.overlay = OVERLAY_NONE;
        return true;
    }
    Playlist playlist;
    if (!playlist_load(&playlist, &name, 1, &(Options){.defaults = player->options.defaults},
                       problem))
        return false;
    text_copy(player->reload.opened, sizeof player->reload.opened, name);
    begin_lesson(player, engine_source_new(playlist, 0, false));
    return true;
}

/* A run that stood still is brought back to the same time; any other starts again. */
static void reload_lesson(Player *player)
{
    const Source *old = player->travel.present;
    Playhead *playhead = &player->state.playhead;
    Text mistake = TEXT_IN(player->state.view.mistake);
    Playlist playlist;
    if (!reload_playlist(&player->reload, engine_source_scenario(old, old->run), &playlist,
                         &mistake))
        return;
    const size_t run = old->run < playlist.count ? old->run : playlist.count - 1;
    if (strcmp(playlist.runs[run]->text, old->scenario->text) == 0) {
        playlist_free(&playlist);
        return;
    }
    const bool paused = playhead->clock.paused;
    const bool stood_still = paused || playhead->asking;
    const Nanos elapsed = model_elapsed(playhead->source->model, playhead->source->now);
    Source *source = engine_source_new(playlist, old->duration, false);
    source->seeds_on = old->seeds_on;
    source->run = run;
    take_up(player, source);
    player->travel.view_by_cue = false;
    player->view_kept_until = playhead->clock.wall + VIEW_IS_KEPT;
    start_run(player, run);
    playhead->clock.paused = paused;
    player->returns_to = stood_still && elapsed > 0 ? source->now + elapsed : 0;
    if (player->returns_to > 0)
        playhead_aim_at_time(playhead, player->returns_to);
    view_notify(playhead->view, false, "Reloaded %s.", source->scenario->name);
}

/* --- Commands --- */

static bool step(Player *player, EventKind kind, Problem *problem)
{
    Source *source = screen_source(&player->screen);
    const bool in_past = travel_is_in_past(&player->travel);
    if (!player->travel.present && source_is_over(source))
        return problem_set(problem, "the recording ends here: p goes back, and r plays it again");
    if (source->model->ended && !source_cue(source) && !in_past)
        return problem_set(problem, "the run has ended: r starts it again%s",
                           model_is_probed(source->model) ? "" : ", and g adds work");
    if (source->model->awaiting_roll && !in_past && !source->calls->peek(source, source->now))
        return problem_set(problem, "the clock waits for you: enter goes on");
    playhead_pause(&player->state.playhead, true);
    playhead_aim(&player->state.playhead, GOAL_EVENT, kind);
    return true;
}

static void next_cue(const Screen *screen, Text *line)
{
    const Travel *travel = &((const Player *)screen)->travel;
    const Source *present = travel->present;
    const char *written = present ? cue_runner_next_caption(&present->cues, present->model) : NULL;
    if (!(travel_is_in_past(travel) && history_next_caption(travel->history, line)) && written)
        text_add(line, written);
}

static bool has_captions_ahead(const Player *player)
{
    char buffer[MAX_NAME];
    Text line = TEXT_IN(buffer);
    next_cue(&player->screen, &line);
    return line.length > 0 || (player->travel.present && player->travel.present->cues.count > 0);
}

/* A clicker's one button has to do whatever "go on" means at the moment. */
static void go_on(Player *player)
{
    Playhead *playhead = &player->state.playhead;
    Source *source = playhead->source;
    const bool in_past = travel_is_in_past(&player->travel);
    if (!playhead->asking) /* whoever hurries the lesson on wants to see what it shows */
        player->view_kept_until = 0;
    if (source->calls->start && source_is_over(source) && source->run + 1 < source->runs) {
        start_run(player, source->run + 1);
        if (playhead->clock.paused && scenario_has_captions(source->scenario))
            playhead_aim(playhead, GOAL_CAPTION, EV_KIND_COUNT);
    } else if (playhead->asking || source_cue(source)) {
        playhead_go_on(playhead);
        if (playhead->clock.paused)
            playhead_aim(playhead, GOAL_CAPTION, EV_KIND_COUNT);
    } else if (!source->model->ended || in_past) {
        playhead_aim(playhead, has_captions_ahead(player) ? GOAL_CAPTION : GOAL_NOTABLE,
                     EV_KIND_COUNT);
    }
}

/* Takes a caption or a note. One that was typed becomes a cue on the tape. */
static void take_words(Player *player, const Command *command, const Event *cue)
{
    Playhead *playhead = &player->state.playhead;
    if (!cue && !travel_is_in_past(&player->travel)) {
        char line[MAX_TEXT];
        Text text = TEXT_IN(line);
        text_addf(&text, "%s %s", command_info(command->kind)->name, command->text);
        tape_add(playhead->source->tape, &(Event){.kind = ENTRY_CUE,
                                                  .t = playhead->source->now,
                                                  .how = TRIGGER_TYPED,
                                                  .extra = 1,
                                                  .text = line});
    }
    if (command->kind == COMMAND_NOTE) {
        text_copy(playhead->view->note, sizeof playhead->view->note, command->text);
        return;
    }
    Command shown = *command;
    const bool passed = cue && cue->t < player->returns_to && playhead->goal.kind == GOAL_TIME;
    shown.kind = passed ? COMMAND_SAY : command->kind;
    playhead_show_caption(playhead, &shown, passed ? NULL : cue);
    const Nanos read_by = playhead->clock.wall + view_reading_time(command->text);
    playhead->typed_end = cue ? 0 : read_by;
    player->patience_end = read_by + UNATTENDED_WAIT;
}

static bool change_theme(Player *player, const Command *command, const Event *cue, Problem *problem)
{
    if (cue && player->travel.foreign && command->text[0] && !theme_is_named(command->text))
        return problem_set(problem, "a recording may not load the theme file '%s'", command->text);
    if (!screen_apply(&player->screen, command, problem))
        return false;
    if (!cue)
        player->travel.own_theme = player->state.theme;
    return true;
}

static bool command_engine(Player *player, const Command *command, const char *line,
                           const Event *cue, Problem *problem)
{
    if (!travel_to_present(&player->travel, command, problem))
        return false;
    const Source *source = screen_source(&player->screen);
    if (!command_is_for_engine(command))
        return restart(player, command, cue, problem);
    if (!source->calls->command)
        return refuse_without_engine(source, command, problem);
    Playhead *playhead = &player->state.playhead;
    const CommandKind kind = command->kind;
    const bool throws = kind == COMMAND_ROLL && source->model->settings.dice == DICE_MANUAL;
    const bool answers = throws || kind == COMMAND_ROB || kind == COMMAND_REROLL;
    if (answers)
        playhead_go_on(playhead);
    if (!playhead_command(playhead, command, line, problem))
        return false;
    playhead->thrown |= throws;
    if (kind == COMMAND_SHEET) {
        sheet_apply(&player->sheets[command->place].values, &command->sheet);
        player->sheets[command->place].given |= command->sheet.given;
    }
    /* Even a paused run shows what came of an answer. */
    if (playhead->clock.paused && playhead->goal.kind == GOAL_NONE &&
        player->state.view.turn != TURN_NONE && !source->model->awaiting_roll && answers)
        playhead_aim(playhead, GOAL_NOTABLE, EV_KIND_COUNT);
    return true;
}

/* Notes who chose what, and returns false for a cue that is to be passed over: it does not take a
 * view away from someone who is using it, nor put a question between a throw and its result. */
static bool note_choice(Player *player, CommandKind kind, bool by_cue)
{
    const Nanos wall = player->state.playhead.clock.wall;
    if (by_cue && kind == COMMAND_VIEW && player->state.view.view != VIEW_OVERVIEW &&
        wall < player->view_kept_until)
        return false;
    if (by_cue && kind == COMMAND_ASK && player->state.playhead.thrown)
        return false;
    if (!by_cue && (kind == COMMAND_VIEW || kind == COMMAND_SET))
        player->view_kept_until = wall + VIEW_IS_KEPT;
    if (kind == COMMAND_VIEW || kind == COMMAND_FOLLOW)
        player->travel.view_by_cue = by_cue;
    if (kind == COMMAND_PAUSE || kind == COMMAND_STEP)
        player->patience_end = wall + UNATTENDED_WAIT;
    return true;
}

/* The cue is NULL for a command that was typed. */
static bool carry_out(Player *player, const Command *command, const char *line, const Event *cue,
                      Problem *problem)
{
    const CommandKind kind = command->kind;
    Playhead *playhead = &player->state.playhead;
    if (!note_choice(player, kind, cue != NULL))
        return true;
    if (command_is_for_engine(command) || kind == COMMAND_RESTART || kind == COMMAND_RESEED)
        return command_engine(player, command, line, cue, problem);
    if (kind == COMMAND_BACK || kind == COMMAND_PREVIOUS || kind == COMMAND_SEEK ||
        kind == COMMAND_SAVE)
        return travel_command(&player->travel, command, problem);
    if (kind == COMMAND_FORK)
        return fork_here(&player->travel, problem);
    if (kind == COMMAND_OPEN)
        return open_lesson(player, command->text, problem);
    if (kind == COMMAND_STEP)
        return step(player, command->event, problem);
    if (kind == COMMAND_THEME)
        return change_theme(player, command, cue, problem);
    if (kind == COMMAND_STOP)
        return problem_set(problem, "`stop` is for a comparison; try `pause`, or `quit`");
    if (kind == COMMAND_REJOIN)
        return problem_set(problem, "`rejoin` is for a replay that you have left to explore");

    player->speed_typed |= !cue && (kind == COMMAND_SPEED || kind == COMMAND_SET);
    if (kind == COMMAND_NEXT) {
        go_on(player);
    } else if (command_is_caption(kind) || kind == COMMAND_NOTE) {
        take_words(player, command, cue);
    } else if (kind == COMMAND_SET) { /* `pace`, the only other setting that is the screen's */
        player->state.view.pace = command->value != 0;
        playhead->dwell_end = playhead->caption_end = 0;
    } else if (kind == COMMAND_MARK) {
        tape_mark(playhead->source->tape, travel_here(&player->travel), command->text);
        if (!cue)
            view_notify(playhead->view, false, "Marked: `seek %s` comes back here.", command->text);
    } else {
        player_describe(
            &player->screen); /* the view's source text may be of a past that was left */
        return screen_apply(&player->screen, command, problem);
    }
    return true;
}

static bool command(Screen *screen, const Command *typed, const char *line, Problem *problem)
{
    const ViewState *view = &screen->state->view;
    if (typed->kind == COMMAND_NEXT && view->turn != TURN_NONE) {
        char buffer[MAX_NAME];
        Text answer = TEXT_IN(buffer);
        key_write_answer(view, screen_source(screen)->model, &answer, problem);
        return screen_do(screen, buffer, problem);
    }
    const bool done = carry_out((Player *)screen, typed, line, NULL, problem);
    player_describe(screen);
    return done;
}

static void hear_cue(void *screen, const Event *cue)
{
    Player *player = screen;
    Command parsed;
    Problem problem;
    if (!command_parse(cue->text, screen_source(screen)->scenario, &parsed, &problem) ||
        !carry_out(player, &parsed, cue->text, cue, &problem))
        view_notify(&player->state.view, true, cue->line > 0 ? "Line %u: %s" : "--do%.0u: %s",
                    cue->line, problem.message);
}

/* --- Updating --- */

/* A lesson's parts follow each other by themselves. The next lesson waits for the lecturer. */
static bool next_run_follows(Player *player)
{
    const Source *source = screen_source(&player->screen);
    const bool same_lesson =
        source->scenario && source->scenario->part + 1 < source->scenario->part_count;
    return source->calls->start && source->run + 1 < source->runs &&
           (same_lesson || player->options.unattended) && !player->state.playhead.clock.paused &&
           playhead_is_at_end(&player->state.playhead);
}

/* Does what no one else is there to do. Returns when it next will, or NEVER. */
static Nanos move_on_unasked(Player *player)
{
    Playhead *playhead = &player->state.playhead;
    const Nanos wall = playhead->clock.wall;
    if (player->options.unattended && (playhead->asking || playhead->clock.paused)) {
        if (wall < player->patience_end)
            return player->patience_end;
        playhead->asking = playhead->clock.paused = false;
        return wall;
    }
    if (!next_run_follows(player)) {
        player->next_run_at = 0;
        return NEVER;
    }
    /* A question at the end has held the result for as long as it was wanted. */
    if (player->next_run_at == 0)
        player->next_run_at = player->answered_at_end
                                  ? wall
                                  : nanos_max(playhead_reading_end(playhead), wall + BETWEEN_RUNS);
    if (wall < player->next_run_at)
        return player->next_run_at;
    start_run(player, playhead->source->run + 1);
    return wall;
}

static void watch_recorder(Player *player)
{
    Problem problem;
    if (player->options.recorder && !recorder_check(player->options.recorder, &problem)) {
        view_notify(&player->state.view, true,
                    "%s: %s. The run goes on, and `save` can still keep it.", problem.file,
                    problem.message);
        player->options.recorder = NULL;
    }
}

static Nanos update(Screen *screen, Nanos wall)
{
    Player *player = (Player *)screen;
    Playhead *playhead = &player->state.playhead;
    watch_recorder(player);
    const Nanos build_due = player->build ? tend_build(player, wall) : NEVER;
    const Source *present = player->travel.present;
    const Scenario *shown = present ? present->scenario : NULL;
    if (reload_is_wanted(&player->reload, shown && !shown->is_go ? shown : NULL, wall))
        reload_lesson(player);
    Nanos next = playhead_update(playhead, wall);
    const Source *source = playhead->source;
    player->answered_at_end =
        source->model->ended && !source->opening && (playhead->asking || player->answered_at_end);
    next = nanos_min(next, move_on_unasked(player));
    player_describe(screen);
    if (player->travel.present)
        screen_track_write(&player->track, &player->state, travel_here(&player->travel).position,
                           next <= wall + FRAME_TIME);
    return nanos_min(nanos_min(next, build_due), player->reload.due);
}

static bool catch_up(void *screen, Nanos until)
{
    return travel_catch_up(player_travel(screen), until);
}

static void draw(const Screen *screen, const ViewState *view, Grid *grid)
{
    view_draw(grid, screen_source(screen)->model, view);
}

static ScreenStatus status(Screen *screen)
{
    Playhead *playhead = &screen->state->playhead;
    const Source *source = playhead->source;
    const Model *model = source->model;
    const Source *present = player_travel(screen)->present;
    const bool last = !present || (source == present && source->run + 1 >= source->runs);
    return (ScreenStatus){model->title[0] ? model->title : model->scenario,
                          screen->state->view.caption, model->violation,
                          last && playhead_is_at_end(playhead) &&
                              playhead->clock.wall >= playhead_reading_end(playhead)};
}

static bool jump(Screen *screen, Spot spot, Problem *problem)
{
    const bool done = travel_to(player_travel(screen), spot, problem);
    player_describe(screen);
    return done;
}

/* Its playhead keeps to the clock's limit, so it is never past a time. If the jump fails, playing
 * still gets there. */
static void skip(Screen *screen, Nanos t, bool exactly)
{
    Playback *clock = &screen->state->playhead.clock;
    const bool paused = clock->paused;
    Problem problem;
    if (screen->state->view.notice_is_greeting)
        screen->state->view.notice[0] = '\0';
    if (!exactly && !player_travel(screen)->present)
        travel_to(player_travel(screen), (Spot){NO_POSITION, t}, &problem);
    clock->paused = paused;
    player_describe(screen);
}

static MarkState mark_state(const Screen *screen, size_t index)
{
    return travel_mark_state(&((const Player *)screen)->travel, index);
}

/* The typing of a note is left out, since a replay's audience would see it. */
static void echo_key(Screen *screen, const char *key, const char *line)
{
    Player *player = (Player *)screen;
    char buffer[sizeof player->state.view.pressed];
    Text text = TEXT_IN(buffer);
    text_addf(&text, "%s %s", key, line);
    Scanner words = scanner_on(line);
    if (player->travel.present && !scan_accept(&words, command_info(COMMAND_NOTE)->name))
        screen_track_add(&player->track, &player->state, CHANGE_KEY, 0, buffer);
}

static void destroy(Screen *screen)
{
    Player *player = (Player *)screen;
    if (player->track.primed)
        screen_track_add(&player->track, &player->state, CHANGE_END, 0, NULL);
    build_free(player->build);
    travel_end(&player->travel);
    screen_state_free(&player->state);
    free(player);
}

/* The demo's first words. Unlike a caption they hold nothing up, and go by themselves. */
static void greet(Player *player, const Source *source)
{
    const Scenario *scenario = source->scenario;
    if (!source->calls->command || !scenario || strcmp(scenario->name, DEFAULT_LESSON) != 0)
        return;
    ViewState *view = &player->state.view;
    Text text = TEXT_IN(view->notice);
    if (scenario->settings.dice != DICE_OFF)
        text_add(&text, "Real Go has no die. As a house rule, thieves roll to steal.\n");
    text_add(&text, "G is a goroutine, M a thread, P a processor.");
    if (!player->options.unattended)
        text_add(&text, GREETING_HINT);
    view->notice_is_greeting = true;
    view->notice_left = GREETING_STAYS;
}

Screen *player_new(Source *source, const ScreenOptions *options, Nanos wall)
{
    static const ScreenCalls calls = {update, command,    draw,     status,   destroy, jump,
                                      skip,   mark_state, echo_key, next_cue, NULL};
    Player *player = memory_alloc(1, sizeof *player);
    ScreenState *state = &player->state;
    player->screen = (Screen){&calls, state};
    player->options = *options;
    player->reload.options = options->reload;
    screen_state_init(state, source, (PlayheadOwner){player, hear_cue, hear_event, catch_up},
                      options, wall);
    travel_begin(&player->travel, state, options);
    if (options->paused)
        playhead_aim(&state->playhead, GOAL_EVENT, EV_KIND_COUNT);
    greet(player, source);
    player_describe(&player->screen);
    return &player->screen;
}
