#include "app/output/text_sink.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "app/output/writers.h"
#include "engine/report/sentence.h"

ModelDetail text_sink_detail(Format format)
{
    return format == FORMAT_LOG ? MODEL_NOTES : MODEL_FIGURES;
}

/* Called straight after writing, while errno is still the write's. */
static void check_stream(TextSink *text)
{
    if (text->error == 0 && ferror(text->stream))
        text->error = errno != 0 ? errno : EIO;
    text->sink.failed = text->error != 0;
}

/* Text sums up every part as it ends; JSON waits for the last, and has them all in one object. */
static void sum_up(TextSink *text, const Model *model, bool last_part)
{
    if (text->error != 0 || model->fired[EV_START] == 0)
        return;
    if (text->format == FORMAT_TEXT)
        write_summary_text(text->stream, model, text->ascii);
    else if (text->format == FORMAT_JSON && last_part)
        write_summary_json(text->stream, model);
    text->follows_summary = text->format == FORMAT_TEXT;
    check_stream(text);
}

static void narrate(TextSink *text, Nanos t, const char *mark, const char *sentence)
{
    if (text->format == FORMAT_LOG)
        fprintf(text->stream, "%9s  ", nanos_stamp(t - text->started).text);
    fputs(mark, text->stream);
    write_line(text->stream, sentence, text->ascii);
}

static void write_for_people(TextSink *text, const Model *model, const Event *event)
{
    text->started = model->started;
    if (event->kind == EV_START) {
        fputs(text->follows_summary ? "\n" : "", text->stream);
        if (model->part[0] != '\0')
            narrate(text, event->t, "[part] ", model->part);
    } else if (event->kind == EV_PRINT || event->kind == EV_OUTPUT) {
        write_line(text->stream, event->text ? event->text : "", false);
    } else if (text->format == FORMAT_LOG && event->kind == EV_END) {
        char *ending = sentence_ending_whole(model);
        narrate(text, event->t, "", ending);
        free(ending);
    } else if (text->format == FORMAT_LOG && event_weight(event) != WEIGHT_QUIET) {
        char buffer[2 * MAX_TEXT];
        Text sentence = TEXT_IN(buffer);
        sentence_write(&sentence, &model->last, model);
        narrate(text, event->t, "", buffer);
    }
}

static void before(Sink *sink, const Source *source, const Event *event)
{
    const Model *model = source->model;
    ((TextSink *)sink)->started = model->started;
    if (event->kind == EV_START) {
        const bool other_lesson =
            source->scenario && strcmp(source->scenario->name, model->scenario) != 0;
        sum_up((TextSink *)sink, model, event->other <= model->part_index || other_lesson);
    }
}

static void after(Sink *sink, const Source *source, const Event *event)
{
    TextSink *text = (TextSink *)sink;
    if (text->error != 0 || text->format == FORMAT_JSON)
        return;
    if (text->format == FORMAT_EVENTS) /* a faulty one too: somebody will want to see it */
        write_event_json(text->stream, event, source->model);
    else if (!source->model->violation[0])
        write_for_people(text, source->model, event);
    check_stream(text);
}

static void cue(Sink *sink, const Command *command, Nanos t)
{
    TextSink *text = (TextSink *)sink;
    if (text->error == 0 && command_is_caption(command->kind) && command->text[0] &&
        (text->format == FORMAT_TEXT || text->format == FORMAT_LOG)) {
        char label[MAX_NAME];
        (void)snprintf(label, sizeof label, "[%s] ", command_info(command->kind)->name);
        narrate(text, t, label, command->text);
        check_stream(text);
    }
}

void text_sink_flush(TextSink *text)
{
    if (text->error == 0) {
        fflush(text->stream);
        check_stream(text);
    }
}

static void flush_if_idle(Sink *sink, const Source *source, bool idle)
{
    if (idle && source->timing != TIME_VIRTUAL)
        text_sink_flush((TextSink *)sink);
}

TextSink text_sink_on(FILE *stream, Format format, bool ascii)
{
    TextSink text = {{before, after, cue, flush_if_idle,
                      .wants_all = format == FORMAT_EVENTS || format == FORMAT_LOG},
                     .stream = stream,
                     .format = format,
                     .ascii = ascii};
    text.sink.wanted[EV_PRINT] = text.sink.wanted[EV_OUTPUT] = format == FORMAT_TEXT;
    return text;
}

void text_sink_finish(TextSink *text, const Model *model)
{
    sum_up(text, model, true);
    text_sink_flush(text);
}
