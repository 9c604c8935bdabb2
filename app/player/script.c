#include "app/player/script.h"

#include <stdlib.h>
#include <string.h>

#include "app/player/screen_track.h"
#include "engine/base/memory.h"

const ScriptLine *script_after(const Script *script, Nanos t)
{
    size_t low = 0;
    for (size_t high = script->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (script->lines[middle].t <= t)
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0 ? script->lines : script->lines + low;
}

const ScriptLine *script_line_at(const Script *script, Nanos t, CommandKind kind)
{
    for (const ScriptLine *line = script_after(script, t); line != script->lines && line[-1].t == t;
         line--)
        if (command_is_caption(kind) ? command_is_caption(line[-1].kind) : line[-1].kind == kind)
            return line - 1;
    return NULL;
}

ScriptLine *script_add(Script *script, Nanos t, CommandKind kind, const char *text)
{
    script->lines =
        memory_reserve(script->lines, &script->capacity, script->count + 1, sizeof(ScriptLine));
    const size_t index = (size_t)(script_after(script, t) - script->lines);
    ScriptLine *line = &script->lines[index];
    memmove(line + 1, line, (script->count++ - index) * sizeof *line);
    *line = (ScriptLine){t, kind, memory_copy_text(text), .settled = t};
    return line;
}

void script_remove(Script *script, const ScriptLine *line)
{
    const size_t index = (size_t)(line - script->lines);
    free(line->text);
    memmove(&script->lines[index], line + 1, (--script->count - index) * sizeof *line);
}

void script_free(Script *script)
{
    for (size_t i = 0; i < script->count; i++)
        free(script->lines[i].text);
    free(script->lines);
    free(script->cuts);
    *script = (Script){0};
}

/* --- Finding it in a track --- */

typedef struct {
    Script script;
    TrackReader track;
    char caption[MAX_TEXT], note[MAX_TEXT]; /* of the instant before */
    bool card;
    size_t unsettled; /* the first line whose animation may still be running */
} Finder;

static void find_caption(Finder *finder)
{
    const ViewState *view = &finder->track.view;
    const bool card = view->caption_is_card && view->caption[0];
    const bool card_ends = finder->card && !view->caption[0]; /* which needs no line */
    const bool asks = view->play == PLAY_ASKING && view->caption[0];
    if ((card != finder->card || strcmp(view->caption, finder->caption) != 0) && !card_ends)
        script_add(&finder->script, finder->track.t,
                   card   ? COMMAND_CARD
                   : asks ? COMMAND_ASK
                          : COMMAND_SAY,
                   view->caption);
    text_copy(finder->caption, sizeof finder->caption, view->caption);
    finder->card = card;
}

static void settle(Finder *finder, size_t limit, Nanos t)
{
    for (; finder->unsettled < limit; finder->unsettled++)
        finder->script.lines[finder->unsettled].settled = t;
}

static void read_instant(Finder *finder, Nanos t)
{
    TrackReader *track = &finder->track;
    Script *script = &finder->script;
    const Nanos before = track->t;
    const size_t earlier = script->count;
    for (const Event *entry; (entry = track_take(track, t));)
        if (entry->other == CHANGE_MARK && entry->text[0])
            script_add(script, t, COMMAND_MARK, entry->text)->place =
                (Spot){(uint64_t)entry->value, track->view.now};
    find_caption(finder);
    if (strcmp(track->view.note, finder->note) != 0) {
        text_copy(finder->note, sizeof finder->note, track->view.note);
        script_add(script, t, COMMAND_NOTE, finder->note);
    }
    if (script_line_at(script, t, COMMAND_SAY))
        settle(finder, earlier, before);
    if (finder->card || track_is_at_rest(track))
        settle(finder, script->count, t);
}

Script script_find(Tape *track)
{
    Finder finder = {0};
    track_start(&finder.track, track);
    for (Nanos t; (t = track_next_time(&finder.track)) != NEVER;)
        read_instant(&finder, t);
    finder.script.length = finder.track.t;
    settle(&finder, finder.script.count, finder.track.t);
    reader_free(&finder.track.reader);
    return finder.script;
}
