#include "app/output/headless.h"

#include <stdlib.h>

#include "app/cli/interrupt.h"
#include "app/cli/record_option.h"
#include "app/lessons/playlist.h"
#include "app/output/text_sink.h"
#include "engine/report/sentence.h"

/* A text sink that also tells of trouble, on stderr. */
typedef struct {
    TextSink text;
    void (*write_event)(Sink *sink, const Source *source, const Event *event);
    const Options *options;
    Status status;
} Headless;

static void tell(Headless *headless, const char *file, uint32_t line, const char *kind,
                 const char *message)
{
    Problem problem;
    problem_set(&problem, "%s%s", kind, message);
    problem_at(&problem, file, line);
    text_sink_flush(&headless->text);
    problem_print(&problem, stderr);
}

static void after(Sink *sink, const Source *source, const Event *event)
{
    Headless *headless = (Headless *)sink;
    const Options *options = headless->options;
    headless->write_event(sink, source, event);
    if (event->kind == EV_COMMAND && event->extra == ANSWER_REFUSED && !source_is_history(source))
        tell(headless, event->line ? source->scenario->file : "--do", event->line,
             "warning: ", event->text);
    /* JSON has no place for what a program that we started writes. */
    if (event->kind == EV_OUTPUT && options->format == FORMAT_JSON && !source_is_history(source) &&
        (model_is_probed(source->model) ||
         (source->timing == TIME_OUTSIDE && options->after_dashes > 0)))
        (void)fprintf(stderr, "%s\n", event->text);
}

/* The line to blame for a deadlock is where the longest-lived goroutine, usually main, waits. */
static uint32_t line_to_blame(const Model *model)
{
    const ModelG *oldest = NULL;
    for (size_t slot = 1; model->ending == END_DEADLOCK && slot < model->g_capacity; slot++) {
        const ModelG *g = &model->gs[slot];
        oldest = g->place == G_WAITING && (!oldest || g->id < oldest->id) ? g : oldest;
    }
    return model->end_line == 0 && oldest ? oldest->line : model->end_line;
}

bool headless_run_failed(const Model *model, const char *file, Problem *problem)
{
    char buffer[MAX_TEXT];
    Text why = TEXT_IN(buffer);
    const Ending ending = model->ending;
    if (model->violation[0])
        text_addf(&why, "bug: the scheduler broke an invariant at %s", model->violation);
    else if (model->ended && (ending == END_DEADLOCK || ending == END_LIMIT || ending == END_PANIC))
        sentence_ending(&why, model);
    problem_set(problem, "%s", buffer);
    const Place place = program_place(&model->program, line_to_blame(model));
    if (!model->violation[0])
        problem_at(problem, place.file ? place.file : file, place.line);
    return why.length > 0;
}

/* A deadlock's cycle may be longer than a Problem can hold. */
static void tell_failure(Headless *headless, const Model *model, const Problem *problem)
{
    char *ending = sentence_ending_whole(model);
    text_sink_flush(&headless->text);
    problem_print_as(problem, model->violation[0] ? problem->message : ending, stderr);
    free(ending);
}

/* Only an engine's own run is judged by its ending: a replay of a deadlock has gone well. */
static void run_over(Sink *sink, const Source *source, LoopEnd end)
{
    Headless *headless = (Headless *)sink;
    const Options *options = headless->options;
    const Scenario *scenario =
        source_is_history(source) || source->model->watched.on ? NULL : source->scenario;
    Problem problem;

    /* Someone who tries several seeds and gets one result should not think that they are broken. */
    if (scenario && options->format == FORMAT_TEXT && playlist_is_given(options, SETTING_SEED) &&
        !scenario->random && !scenario->is_go && source->model->totals.dice.rolls == 0 &&
        scenario->part_count == 0)
        tell(headless, scenario->file, 0, "note: ",
             "no duration is a range such as 8ms..12ms and no die was rolled, so the seed only "
             "orders victims and breaks ties");
    if (end == LOOP_BROKEN && source_is_history(source))
        tell(headless, options->operands.items[0], 0,
             "no scheduler can have done what it holds: ", source->model->violation);
    else if ((scenario || end == LOOP_BROKEN) &&
             headless_run_failed(source->model, scenario ? scenario->file : "", &problem))
        tell_failure(headless, source->model, &problem);
    else
        return;
    headless->status = STATUS_FAILED;
}

Status headless_run(Source *source, const Options *options)
{
    Recorder *recorder = NULL;
    Problem problem;
    if (!record_option_open(options, &recorder, &problem)) {
        source_free(source);
        return status_refuse(&problem);
    }
    Tape *tape = recorder ? tape_new(0, recorder) : NULL;
    if (tape) /* its keyframes need all that a screen would */
        source->tape = tape;
    else
        source->model->detail = text_sink_detail(options->format);

    Headless headless = {text_sink_on(stdout, options->format, options->ascii), .options = options};
    headless.write_event = headless.text.sink.after;
    headless.text.sink.after = after;
    headless.text.sink.wanted[EV_OUTPUT] = true;
    headless.text.sink.run_over = run_over;

    interrupt_catch();
    loop_run(source, &headless.text.sink);
    const Status status = record_option_close(recorder, headless.status);
    text_sink_finish(&headless.text, source->model);
    interrupt_tell_write_error(headless.text.error);
    source_free(source);
    tape_free(tape);
    interrupt_release();
    return headless.text.error == 0 ? status : STATUS_FAILED;
}
