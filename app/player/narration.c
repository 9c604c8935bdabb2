#include "app/player/narration.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/output/writers.h"
#include "engine/report/description.h"
#include "engine/report/sentence.h"

enum { LONGEST_LINE = 4 * MAX_TEXT };

static const Source *source_of(const Narration *narration)
{
    return screen_source(narration->screen);
}

/* Called straight after writing, while errno is still the write's. */
static void check_stream(Narration *narration)
{
    if (narration->error == 0 && ferror(narration->stream))
        narration->error = errno != 0 ? errno : EIO;
}

void narration_flush(Narration *narration)
{
    (void)fflush(narration->stream);
    check_stream(narration);
}

static void write_lines(Narration *narration, const char *text)
{
    if (narration->in_prompt)
        (void)fputc('\n', narration->stream);
    narration->in_prompt = false;
    while (*text) {
        char buffer[LONGEST_LINE];
        Text line = TEXT_IN(buffer);
        const size_t length = strcspn(text, "\n");
        text_add_printable(&line, text, length);
        write_line(narration->stream, buffer, narration->ascii);
        check_stream(narration);
        narration->lines++;
        text += length + (text[length] == '\n');
    }
}

/* A run's title and settings come after its start, so this waits for the first thing to tell. */
static void introduce(Narration *narration)
{
    const Source *source = source_of(narration);
    const Model *model = source->model;
    if (narration->introduced || !(model->title[0] || model->scenario[0]))
        return;
    narration->introduced = true;
    char buffer[2 * MAX_TEXT];
    Text text = TEXT_IN(buffer);
    text_addf(&text, "\n%s", model->title[0] ? model->title : model->scenario);
    text_add(&text, strchr(".?!", buffer[text.length - 1]) ? "" : ".");
    if (model->part[0] && source->scenario)
        text_addf(&text, " Part %d of %zu: %s.", model->part_index + 1,
                  source->scenario->part_count, model->part);
    if (!model->watched.on)
        text_addf(&text, " %d P%s, seed %s.", model->settings.procs,
                  model->settings.procs == 1 ? "" : "s",
                  setting_label(SETTING_SEED, model->settings.seed).text);
    write_lines(narration, buffer);
}

void narration_tell(Narration *narration, const char *text)
{
    introduce(narration);
    write_lines(narration, text);
}

void narration_tellf(Narration *narration, const char *format, ...)
{
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    narration_tell(narration, line);
}

/* The time is told only where it has changed, since a voice has to read all of it. */
static void tell_at(Narration *narration, Nanos t, const char *sentence)
{
    const Label stamp = nanos_label(t - source_of(narration)->model->started);
    if (strcmp(stamp.text, narration->stamp.text) == 0)
        narration_tell(narration, sentence);
    else
        narration_tellf(narration, "At %s: %s", stamp.text, sentence);
    narration->stamp = stamp;
}

void narration_tell_note(Narration *narration, const Note *note)
{
    char buffer[2 * MAX_TEXT];
    Text sentence = TEXT_IN(buffer);
    sentence_write(&sentence, note, source_of(narration)->model);
    tell_at(narration, note->event.t, buffer);
}

void narration_turn_page(Narration *narration)
{
    narration->lines = 0;
    memset(narration->told, 0, sizeof narration->told);
}

void narration_tell_passed_over(Narration *narration)
{
    char buffer[MAX_TEXT];
    Text counts = TEXT_IN(buffer);
    for (EventKind kind = 0; kind < EV_KIND_COUNT; kind++) {
        const uint64_t count = narration->passed_over[kind];
        if (count > 0)
            text_addf(&counts, "%s%s %s event%s", counts.length > 0 ? ", " : "",
                      count_label(count).text, event_name(kind), count == 1 ? "" : "s");
        narration->passed_over[kind] = 0;
    }
    if (counts.length > 0)
        narration_tellf(narration, "Passed over: %s.", buffer);
}

void narration_tell_program(Narration *narration)
{
    const Scenario *scenario = source_of(narration)->scenario;
    narration->program_told = true;
    if (!scenario) {
        narration_tell(narration, "This run has no scenario to read.");
        return;
    }
    narration_tell(narration, "The program:");
    for (const char *line = scenario->is_go ? scenario->text : scenario->listing; *line;) {
        const size_t length = strcspn(line, "\n");
        if (length > 0 && line[0] != '#' && strncmp(line + strspn(line, "\t"), "//", 2) != 0)
            narration_tellf(narration, "%.*s", (int)length, line);
        line += length + (line[length] == '\n');
    }
    if (scenario->main != NO_ID)
        narration_tellf(narration, "It starts with %s.", scenario->funcs[scenario->main].name);
}

/* What a lesson has put on show or pointed at, since its captions speak of that. */
static void tell_what_is_on_show(Narration *narration)
{
    const ViewState *view = &narration->screen->state->view;
    const Source *source = source_of(narration);
    const bool in_pane = view->panes != ALL_PANES && view->panes >> PANE_SOURCE & 1;
    if (!narration->program_told && source->scenario && (view->view == VIEW_SOURCE || in_pane)) {
        narration_tell_program(narration);
        narration->lines = 0; /* the page that speaks of it should follow it */
    }

    const Target pointed = view->pointed;
    if (pointed.kind == narration->pointed.kind && pointed.id == narration->pointed.id)
        return;
    narration->pointed = pointed;
    char buffer[LONGEST_LINE];
    Text text = TEXT_IN(buffer);
    Problem ignored;
    if (pointed.kind == TARGET_PANE && pointed.id == PANE_GLOBAL)
        description_of_global_queue(&text, source->model);
    else if (pointed.kind == TARGET_P || pointed.kind == TARGET_M || pointed.kind == TARGET_G)
        screen_describe(narration->screen, pointed, &text, &ignored);
    if (text.length > 0)
        narration_tell(narration, buffer);
}

static void tell_caption(Narration *narration, const char *caption, CommandKind kind)
{
    const char *label = kind == COMMAND_ASK    ? "Question"
                        : kind == COMMAND_CARD ? "Title"
                                               : "Caption";
    if (command_waits(kind))
        narration_tell_passed_over(narration);
    tell_what_is_on_show(narration);
    memset(narration->told, 0, sizeof narration->told);
    if (caption[0])
        narration_tellf(narration, "%s: %s", label, caption);
}

void narration_tell_arrival(Narration *narration)
{
    const ViewState *view = &narration->screen->state->view;
    const Source *source = source_of(narration);
    const Note *latest = notes_recent(&source->model->steps, 0);
    memset(narration->passed_over, 0, sizeof narration->passed_over);
    narration->stamp = nanos_label(model_elapsed(source->model, source->now));
    narration_tellf(narration, "The time is now %s.", narration->stamp.text);
    if (latest)
        narration_tell_note(narration, latest);
    const bool asks = view->play == PLAY_ASKING && !view->caption_is_said;
    tell_caption(narration, view->caption,
                 view->caption_is_card ? COMMAND_CARD
                 : asks                ? COMMAND_ASK
                                       : COMMAND_SAY);
}

void narration_catch_up(Narration *narration)
{
    ViewState *view = &narration->screen->state->view;
    const Source *source = source_of(narration);
    if (source->opening && !source->model->ended)
        return;
    introduce(narration);
    tell_what_is_on_show(narration);
    if (view->notice[0])
        narration_tellf(narration, "%s%s", view->notice_is_error ? "Error: " : "", view->notice);
    view->notice[0] = '\0';
    if (view->mistake[0] && strcmp(view->mistake, narration->mistake) != 0)
        narration_tellf(narration, "Error in the saved file, so this is still the old text: %.*s",
                        (int)strcspn(view->mistake, "\n"), view->mistake);
    text_copy(narration->mistake, sizeof narration->mistake, view->mistake);
}

/* --- As the playhead's narrator --- */

static void hear_start(Narration *narration, const Event *start)
{
    narration_tell_passed_over(narration);
    memset(narration->told, 0, sizeof narration->told);
    narration->introduced = false;
    narration->program_told &= start->other > 0;
    narration->stamp = (Label){""};
    narration->pointed = (Target){TARGET_NONE, 0};
}

static void hear_end(Narration *narration)
{
    char *ending = sentence_ending_whole(source_of(narration)->model);
    narration_tell_passed_over(narration);
    narration_tell(narration, ending);
    free(ending);
}

/* A note cuts a long line short, so this reads the event. */
static void hear_output(Narration *narration, const Event *event)
{
    char line[2 * MAX_TEXT];
    Text text = TEXT_IN(line);
    if (event->g != NO_G)
        text_addf(&text, "G%u printed: ", event->g);
    else
        text_add(&text, "The program wrote: ");
    text_add(&text, event->text ? event->text : "");
    tell_at(narration, event->t, line);
}

/* The eye skips a repeat, but a voice cannot. So where captions carry the story, only the first few
 * events of a kind are told after each; and a look into an empty queue is told only for a step. */
static bool is_worth_hearing(Narration *narration, const Event *event)
{
    enum { FEW = 4 };
    return event_fires_cues(event) && (!scenario_has_captions(source_of(narration)->scenario) ||
                                       narration->told[event->kind]++ < FEW);
}

static void hear_event(void *listener, const Event *event, bool dwelt_on)
{
    Narration *narration = listener;
    Playhead *playhead = &narration->screen->state->playhead;
    const ViewState *view = playhead->view;
    const Model *model = playhead->source->model;
    const bool is_output = event->kind == EV_PRINT || event->kind == EV_OUTPUT;
    const bool is_followed = view->view == VIEW_GOROUTINES && view->selected.kind == TARGET_G &&
                             view->selected.id == event->g && event_weight(event) != WEIGHT_QUIET;
    const bool wanted =
        playhead->goal.kind != GOAL_NONE
            ? dwelt_on
            : is_output || is_followed || (dwelt_on && is_worth_hearing(narration, event));
    const bool is_notable = dwelt_on || is_output || pacing_is_notable(model);
    if (event->kind == EV_START)
        hear_start(narration, event);
    else if (event->kind == EV_END)
        hear_end(narration);
    else if (wanted && is_output)
        hear_output(narration, event);
    else if (wanted)
        narration_tell_note(narration, &model->last);
    else if (is_notable && event_fires_cues(event) && !event_is_request(event->kind) &&
             event->kind != EV_COMMAND)
        narration->passed_over[event->kind]++;

    /* Nothing else would hold the playhead up in a flood of these. */
    if (wanted && !dwelt_on && narration->paged && narration->lines >= LINES_IN_A_PAGE)
        playhead_pause(playhead, true);
}

static void hear_caption(void *listener, const Command *caption)
{
    tell_caption(listener, caption->text, caption->kind);
}

static void hear_description(void *listener, const char *lines)
{
    narration_tell(listener, lines);
}

void narration_start(Narration *narration)
{
    narration->screen->state->playhead.narrator =
        (Narrator){narration, hear_event, hear_caption, hear_description};
}
