#include "app/output/sink.h"

#include <errno.h>
#include <stdlib.h>

#include "app/output/writers.h"
#include "engine/base/memory.h"
#include "engine/report/sentence.h"

struct Sink {
    FILE *stream;
    Format format;
    bool ascii;
    bool follows_summary; /* so a blank line is due */
    int error;
    Model *model;
    Tape *tape;
    Model *taped; /* a keyframe needs all that a screen would, of all the runs so far */
};

static Model *new_model(Format format)
{
    return model_new(format == FORMAT_LOG ? MODEL_NOTES : MODEL_FIGURES);
}

Sink *sink_open(FILE *stream, Format format, bool ascii)
{
    Sink *sink = memory_alloc(1, sizeof *sink);
    *sink = (Sink){.stream = stream, .format = format, .ascii = ascii, .model = new_model(format)};
    return sink;
}

void sink_record(Sink *sink, Recorder *recorder)
{
    if (recorder) {
        sink->tape = tape_new(0, recorder);
        sink->taped = model_new(MODEL_FULL);
    }
}

Tape *sink_tape(const Sink *sink)
{
    return sink->tape;
}

void sink_resume(Sink *sink, const Model *model)
{
    model_free(sink->model);
    sink->model = model_clone(model);
}

const Model *sink_model(const Sink *sink)
{
    return sink->model;
}

int sink_error(const Sink *sink)
{
    return sink->error;
}

/* Called straight after writing, while errno is still the write's. */
static void check_stream(Sink *sink)
{
    if (sink->error == 0 && ferror(sink->stream)) {
        sink->error = errno != 0 ? errno : EIO;
    }
}

/* Text sums up every part as it ends; JSON waits for the last, and has them all in one object. */
static void sum_up(Sink *sink, bool last_part)
{
    if (sink->error != 0 || sink->model->fired[EV_START] == 0) {
        return;
    }
    if (sink->format == FORMAT_TEXT) {
        write_summary_text(sink->stream, sink->model, sink->ascii);
        sink->follows_summary = true;
    } else if (sink->format == FORMAT_JSON && last_part) {
        write_summary_json(sink->stream, sink->model);
    }
    check_stream(sink);
}

static void narrate(Sink *sink, Nanos t, const char *mark, const char *sentence)
{
    if (sink->format == FORMAT_LOG) {
        fprintf(sink->stream, "%9s  ", nanos_stamp(t - sink->model->started).text);
    }
    fputs(mark, sink->stream);
    write_line(sink->stream, sentence, sink->ascii);
    check_stream(sink);
}

static void write_for_people(Sink *sink, const Event *event)
{
    char buffer[2 * MAX_TEXT];
    const Model *model = sink->model;
    if (event->kind == EV_START) {
        fputs(sink->follows_summary ? "\n" : "", sink->stream);
        if (model->part[0] != '\0') {
            narrate(sink, event->t, "[part] ", model->part);
        }
    } else if (event->kind == EV_PRINT || event->kind == EV_OUTPUT) {
        write_line(sink->stream, event->text ? event->text : "", false);
    } else if (sink->format == FORMAT_LOG && event_weight(event) != WEIGHT_QUIET) {
        Text sentence = TEXT_IN(buffer);
        if (event->kind == EV_END) {
            sentence_ending(&sentence, model);
        } else {
            sentence_write(&sentence, &model->last, model);
        }
        narrate(sink, event->t, "", buffer);
    } else {
        return;
    }
    check_stream(sink);
}

static NEVER_INLINE bool fold_and_write(Sink *sink, const Event *event)
{
    if (event->kind == EV_START) {
        sum_up(sink, event->other <= sink->model->part_index);
    }
    const bool sound = model_apply(sink->model, event);
    if (sink->tape) {
        model_apply(sink->taped, event);
        tape_add_event(sink->tape, event, sink->taped);
    }
    if (sink->error != 0 || sink->format == FORMAT_JSON) {
        return sound;
    }
    if (sink->format == FORMAT_EVENTS) {
        /* Even a faulty event is written: it is the one that somebody will want to see. */
        write_event_json(sink->stream, event, sink->model);
        check_stream(sink);
    } else if (sound) {
        write_for_people(sink, event);
    }
    return sound;
}

bool sink_event(Sink *sink, const Event *event)
{
    const bool only_counted = sink->format == FORMAT_JSON && !sink->tape && event->kind != EV_START;
    return only_counted ? model_apply(sink->model, event) : fold_and_write(sink, event);
}

void sink_caption(Sink *sink, Nanos t, const char *text, bool question)
{
    if (sink->error == 0 && text[0] != '\0' &&
        (sink->format == FORMAT_TEXT || sink->format == FORMAT_LOG)) {
        narrate(sink, t, question ? "[ask] " : "[say] ", text);
    }
}

void sink_conclude(Sink *sink)
{
    sum_up(sink, true);
    model_free(sink->model);
    sink->model = new_model(sink->format);
}

void sink_flush(Sink *sink)
{
    if (sink->error == 0) {
        fflush(sink->stream);
        check_stream(sink);
    }
}

int sink_close(Sink *sink)
{
    sum_up(sink, true);
    sink_flush(sink);
    const int error = sink->error;
    model_free(sink->model);
    model_free(sink->taped);
    tape_free(sink->tape);
    free(sink);
    return error;
}
