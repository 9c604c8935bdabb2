/* The old track is copied an instant at a time. Its words are left out, and the script's are put in
 * their place. What happens within a cut all happens at once, but for the end of an
 * animation that a cue before the cut came with: that has an instant of its own, as the cue's stop.
 */
#include "app/player/track_edit.h"

#include <string.h>
#include <strings.h>

#include "app/player/screen_track.h"

/* On top of the time to read it. */
static const Nanos ADDED_WAIT = 2 * SECOND;

typedef struct {
    const char *caption, *note;
    CommandKind kind; /* of the caption */
    PlayState play;
} Wording;

typedef struct {
    TrackReader old;
    const Script *was, *wanted;
    const Tape *recording;
    Tape *out;

    Nanos now;      /* in the new track */
    bool old_waits; /* the old track's caption is a question or a card */
    bool unsettled; /* a cue from outside the cuts has not come to its stop */
    Nanos borrowed; /* by stops within a cut, from the time after it */
    Wording words, written;
} Editor;

static void put(Editor *editor, Change change, int64_t value, const char *text)
{
    tape_add(editor->out, &(Event){.kind = ENTRY_SCREEN,
                                   .t = editor->now,
                                   .other = (int32_t)change,
                                   .value = value,
                                   .text = text});
}

static void put_words(Editor *editor)
{
    const Wording *words = &editor->words;
    const Wording *written = &editor->written;
    if (strcmp(words->caption, written->caption) != 0)
        put(editor, CHANGE_CAPTION, 0, words->caption);
    if ((words->kind == COMMAND_CARD) != (written->kind == COMMAND_CARD))
        put(editor, CHANGE_CARD, words->kind == COMMAND_CARD, NULL);
    if (strcmp(words->note, written->note) != 0)
        put(editor, CHANGE_NOTE, 0, words->note);
    if (words->play != written->play)
        put(editor, CHANGE_PLAY, words->play, NULL);
    editor->written = *words;
}

static void end_card(Editor *editor)
{
    if (editor->words.kind == COMMAND_CARD) {
        editor->words.caption = "";
        editor->words.kind = COMMAND_SAY;
    }
}

/* Whether an echo is of the prompt while a line of the script was being typed: it has the typo. */
static bool echoes_script(const char *echo)
{
    if (strncmp(echo, ": ", 2) != 0)
        return false;
    const char *line = echo + 1 + strspn(echo + 1, " ");
    const size_t length = strcspn(line, " ");
    for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++)
        if (command_is_scripted(kind) && strncasecmp(line, command_info(kind)->name, length) == 0)
            return true;
    return false;
}

static void copy_instant(Editor *editor, Nanos t, bool is_cut)
{
    for (const Event *entry; (entry = track_take(&editor->old, t));) {
        const Change change = (Change)entry->other;
        if (change == CHANGE_NOTICE && strncmp(entry->text, "Marked: ", strlen("Marked: ")) == 0)
            put(editor, change, 0, "");
        else if (change != CHANGE_CAPTION && change != CHANGE_CARD && change != CHANGE_NOTE &&
                 change != CHANGE_PLAY && change != CHANGE_MARK &&
                 !(change == CHANGE_KEY && (is_cut || echoes_script(entry->text))))
            put(editor, change, entry->value, entry->text);
    }
    const ScriptLine *caption = script_line_at(editor->was, t, COMMAND_SAY);
    editor->old_waits = caption ? command_waits(caption->kind) : editor->old_waits;
    if (caption || editor->old.view.play != PLAY_ASKING)
        end_card(editor);
}

static void set_mark(Editor *editor, const ScriptLine *line)
{
    const ScriptLine *old = script_line_at(editor->was, line->t, COMMAND_MARK);
    for (const ScriptLine *at = script_after(editor->was, line->t - 1); old && at < old; at++)
        if (at->kind == COMMAND_MARK && strcmp(at->text, line->text) == 0)
            old = at;
    Spot place = old ? old->place : (Spot){editor->old.position, editor->old.view.now};
    const Mark *mark = NULL;
    for (size_t i = 0; old && (mark = tape_mark_at(editor->recording, i)); i++)
        if (mark->at.position == place.position && strcmp(mark->name, old->text) == 0)
            place = mark->at;
    tape_mark(editor->out, place, line->text);
    put(editor, CHANGE_MARK, (int64_t)place.position, line->text);
}

/* A question or a card for which the presenter did not wait holds the picture for a while. */
static void add_wait(Editor *editor, const ScriptLine *line)
{
    const ScriptLine *old = script_line_at(editor->was, line->t, COMMAND_SAY);
    if (old && command_waits(old->kind) &&
        script_line_at(editor->wanted, line->t, COMMAND_SAY) == line)
        return;
    editor->words.play = PLAY_ASKING;
    put_words(editor);
    editor->now += view_reading_time(line->text) + ADDED_WAIT;
    end_card(editor);
}

/* A note goes with the caption before it, so it is taken before that caption's wait. */
static const ScriptLine *follow_line(Editor *editor, const ScriptLine *line)
{
    const ScriptLine *limit = script_after(editor->wanted, line->t);
    const ScriptLine *next = line + 1;
    if (line->kind == COMMAND_MARK) {
        set_mark(editor, line);
    } else if (line->kind == COMMAND_NOTE) {
        editor->words.note = line->text;
    } else {
        editor->words.caption = line->text;
        editor->words.kind = line->kind;
        for (; next < limit && next->kind == COMMAND_NOTE; next++)
            editor->words.note = next->text;
        if (command_waits(line->kind))
            add_wait(editor, line);
    }
    return next;
}

/* Ends the instant of the new track, if a cue has its stop in it. */
static void settle(Editor *editor, bool is_cut)
{
    if (editor->unsettled && is_cut) {
        put_words(editor);
        editor->now++;
        editor->borrowed++;
    }
    editor->unsettled = false;
}

static void pass_time(Editor *editor, Nanos passed)
{
    const Nanos repaid = nanos_min(editor->borrowed, passed);
    editor->borrowed -= repaid;
    editor->now += passed - repaid;
}

static bool names_mark(const Script *script, const char *name)
{
    for (size_t i = 0; i < script->count; i++)
        if (script->lines[i].kind == COMMAND_MARK && strcasecmp(script->lines[i].text, name) == 0)
            return true;
    return false;
}

/* The marks that were set while no one watched are in no script, and stay. */
static void keep_other_marks(Editor *editor, const Tape *track)
{
    const Mark *mark = NULL;
    for (size_t i = 0; (mark = tape_mark_at(track, i)); i++)
        if (!names_mark(editor->was, mark->name))
            tape_mark(editor->out, mark->at, mark->name);
}

/* How much of the time up to t is left after the cuts. */
static Nanos time_kept(const Script *script, Nanos t)
{
    Nanos kept = t;
    for (size_t i = 0; i < script->cut_count && script->cuts[i].from < t; i++)
        kept -= nanos_min(script->cuts[i].to, t) - script->cuts[i].from;
    return kept;
}

Tape *track_edit(Tape *track, const Script *was, const Script *wanted, const Tape *recording)
{
    const Wording none = {"", "", COMMAND_SAY, PLAY_RUNNING};
    Editor editor = {.was = was, wanted, recording, tape_new(SIZE_MAX, NULL), .words = none, none};
    const Cut *last = wanted->cut_count > 0 ? &wanted->cuts[wanted->cut_count - 1] : NULL;
    const Nanos end = last && last->to == NEVER ? last->from : was->length + 1;
    keep_other_marks(&editor, track);
    track_start(&editor.old, track);
    Nanos before = 0;
    for (size_t done = 0;;) {
        const Nanos t = nanos_min(track_next_time(&editor.old),
                                  done < wanted->count ? wanted->lines[done].t : NEVER);
        const Nanos passed = time_kept(wanted, nanos_min(t, end)) - time_kept(wanted, before);
        if (passed > 0 || t >= end)
            put_words(&editor);
        pass_time(&editor, passed);
        if (t >= end)
            break;
        const bool is_cut = time_kept(wanted, t + 1) == time_kept(wanted, t);
        if (script_line_at(wanted, t, COMMAND_SAY))
            settle(&editor, is_cut);
        copy_instant(&editor, t, is_cut);
        while (done < wanted->count && wanted->lines[done].t == t) {
            editor.unsettled |= !is_cut && script_line_is_cue(&wanted->lines[done]);
            done = (size_t)(follow_line(&editor, &wanted->lines[done]) - wanted->lines);
        }
        const PlayState play = editor.old.view.play;
        const bool unasked = editor.old_waits && !command_waits(editor.words.kind);
        editor.words.play = play == PLAY_ASKING && unasked ? PLAY_PAUSED : play;
        if (track_is_at_rest(&editor.old))
            settle(&editor, is_cut);
        before = t;
    }
    editor.now -= end > was->length;
    put(&editor, CHANGE_END, 0, NULL);
    reader_free(&editor.old.reader);
    return editor.out;
}
