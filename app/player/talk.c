#include "app/player/talk.h"

#include <stdlib.h>
#include <string.h>

#include "app/player/player.h"
#include "app/player/screen_track.h"
#include "app/player/track_edit.h"
#include "engine/base/memory.h"

static const Nanos LONGEST_REHEARSAL = 3600 * SECOND;

static void write_frame(ScreenTrack *track, Screen *player, bool passed[MAX_MARKS], bool soon)
{
    const Travel *travel = player_travel(player);
    const Mark *mark = NULL;
    bool any = false;
    for (size_t i = 0; tape_mark_at(travel->history->tape, i); i++)
        any |= !passed[i] && travel_mark_state(travel, i) == MARK_PASSED;
    player->state->view.scrub.wanted = false;
    screen_track_write(track, player->state, travel_here(travel).position, soon && !any);
    for (size_t i = 0; (mark = tape_mark_at(travel->history->tape, i)); i++) {
        if (passed[i] || travel_mark_state(travel, i) != MARK_PASSED)
            continue;
        passed[i] = true;
        screen_track_add(track, player->state, CHANGE_MARK, (int64_t)mark->at.position, mark->name);
    }
}

/* The time of the first mark that has not been passed, so that a frame falls on it exactly. */
static Nanos next_mark_time(const Travel *travel)
{
    Nanos t = NEVER;
    const Mark *mark = NULL;
    for (size_t i = 0; (mark = tape_mark_at(travel->history->tape, i)); i++)
        if (travel_mark_state(travel, i) == MARK_AHEAD)
            t = nanos_min(t, mark->at.t);
    return t;
}

/* Plays the recording as its lesson would play by itself, and returns the track of that. */
static Tape *rehearse_track(Tape *recording, Problem *problem)
{
    ScreenOptions options = {.unattended = true};
    theme_load(&options.theme, theme_names()[0], problem);
    Screen *player = player_new(history_borrow(recording), &options, 0);
    ScreenTrack track = {tape_new(SIZE_MAX, NULL), .marks_made = tape_marks_made(recording)};
    const Mark *mark = NULL;
    for (size_t i = 0; (mark = tape_mark_at(recording, i)); i++)
        tape_mark(track.tape, mark->at, mark->name);

    bool passed[MAX_MARKS] = {false};
    bool over = false;
    for (Nanos wall = 0; !over && wall < LONGEST_REHEARSAL;) {
        player->state->playhead.clock.limit = next_mark_time(player_travel(player));
        const Nanos next = screen_update(player, wall);
        over = next == NEVER;
        if (next > wall)
            write_frame(&track, player, passed, next <= wall + FRAME_TIME);
        wall = nanos_max(wall, next);
    }
    screen_track_add(&track, player->state, CHANGE_END, 0, NULL);
    screen_free(player);
    if (over)
        return track.tape;
    tape_free(track.tape);
    problem_set(problem, "this was recorded with no screen, and would play for over an hour; "
                         "record a shorter run, or one with a higher --speed");
    return NULL;
}

bool talk_open(Talk *talk, Tape *recording, bool rehearse, Problem *problem)
{
    Reader reader = {0};
    reader_start_presentation(&reader, recording);
    const bool presented = reader_peek(&reader) != NULL;
    reader_free(&reader);
    *talk = (Talk){.recording = recording};
    if (!presented && !rehearse)
        return problem_set(problem, "this was recorded with no screen");
    talk->track = presented ? recording : rehearse_track(recording, problem);
    if (talk->track)
        talk->script = script_find(talk->track);
    return talk->track != NULL;
}

static void free_track(Talk *talk)
{
    if (talk->track != talk->recording)
        tape_free(talk->track);
}

void talk_free(Talk *talk)
{
    free_track(talk);
    script_free(&talk->script);
    for (size_t i = 0; i < talk->rewording_count; i++) {
        free(talk->rewordings[i].recorded);
        free(talk->rewordings[i].line);
    }
    free(talk->rewordings);
    *talk = (Talk){0};
}

static bool has_words(const ScriptLine *line, CommandKind kind, const char *text)
{
    return (command_is_caption(kind) ? command_is_caption(line->kind) : line->kind == kind) &&
           strcmp(line->text, text) == 0;
}

static const ScriptLine *find_words(const Script *script, CommandKind kind, const char *text)
{
    for (size_t i = 0; i < script->count; i++)
        if (has_words(&script->lines[i], kind, text))
            return &script->lines[i];
    return NULL;
}

/* Follows a line through an edit: its words stay if they are still somewhere, or else become those
 * that are now at its time, if any. */
static void follow_edit(Rewording *rewording, const Script *was, const Script *wanted)
{
    Command command;
    Problem problem;
    const ScriptLine *old = command_parse(rewording->line, NULL, &command, &problem)
                                ? find_words(was, command.kind, command.text)
                                : NULL;
    if (!old || !old->text[0] || find_words(wanted, old->kind, old->text))
        return;
    const ScriptLine *next = script_line_at(wanted, old->t, old->kind);
    const CommandKind clears = old->kind == COMMAND_NOTE ? COMMAND_NOTE : COMMAND_SAY;
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    text_add(&line, command_info(next ? next->kind : clears)->name);
    if (next && next->text[0])
        text_addf(&line, " %s", next->text);
    free(rewording->line);
    rewording->line = memory_copy_text(buffer);
}

static void list_rewordings(Talk *talk)
{
    talk->rewordings = memory_alloc(talk->script.count + 1, sizeof(Rewording));
    for (size_t i = 0; i < talk->script.count; i++) {
        const ScriptLine *old = &talk->script.lines[i];
        char buffer[MAX_TEXT];
        Text line = TEXT_IN(buffer);
        text_addf(&line, "%s %s", command_info(old->kind)->name, old->text);
        if (old->kind != COMMAND_MARK && old->text[0])
            talk->rewordings[talk->rewording_count++] =
                (Rewording){memory_copy_text(buffer), memory_copy_text(buffer)};
    }
}

void talk_edit(Talk *talk, const Script *wanted)
{
    if (!talk->rewordings)
        list_rewordings(talk);
    for (size_t i = 0; i < talk->rewording_count; i++)
        follow_edit(&talk->rewordings[i], &talk->script, wanted);
    Tape *track = track_edit(talk->track, &talk->script, wanted, talk->recording);
    free_track(talk);
    script_free(&talk->script);
    talk->track = track;
    talk->script = script_find(track);
}

static const char *reword(void *context, const char *line)
{
    const Talk *talk = context;
    Command command;
    Problem problem;
    if (!command_parse(line, NULL, &command, &problem) || !command_is_scripted(command.kind))
        return line;
    char buffer[MAX_TEXT];
    Text plain = TEXT_IN(buffer);
    text_addf(&plain, "%s %s", command_info(command.kind)->name, command.text);
    for (size_t i = 0; i < talk->rewording_count; i++)
        if (strcmp(talk->rewordings[i].recorded, buffer) == 0)
            return talk->rewordings[i].line;
    return line;
}

TapeEdit talk_as_edit(Talk *talk)
{
    return (TapeEdit){talk->track, {reword, talk}, false};
}
