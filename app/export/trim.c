#include "app/export/trim.h"

#include "views/view.h"

void trim_start(Trim *trim, const Job *job, void *film)
{
    *trim = (Trim){.job = job, .film = film};
    trim->frame = (Frame){.picture = &trim->picture, .label = trim->label};
}

static int64_t frames_in(const Trim *trim, Nanos wall)
{
    return (wall * trim->job->rate + SECOND - 1) / SECOND;
}

static void flush(Trim *trim)
{
    Frame *frame = &trim->frame;
    if (frame->length > 0 && !trim->failed)
        trim->failed = !trim->job->format->film->add(trim->film, frame);
    frame->start += frame->length;
    frame->length = 0;
}

bool trim_add(Trim *trim, const Picture *picture, const char *caption, const char *mark)
{
    Frame *frame = &trim->frame;
    const char *label = mark[0] ? mark : caption;
    if (label[0] || !picture_equal(picture, &trim->picture)) {
        flush(trim);
        picture_copy(&trim->picture, picture);
        text_copy(trim->label, sizeof trim->label, label);
    }
    if (caption[0])
        trim->read_by = frame->start + frames_in(trim, view_reading_time(caption));
    const Nanos longest = nanos_min(trim->job->longest_pause, 3600 * SECOND);
    if (frame->length < frames_in(trim, longest) || frame->start + frame->length < trim->read_by)
        frame->length++;
    return !trim->failed;
}

Nanos trim_finish(Trim *trim)
{
    const int64_t held = frames_in(trim, trim->job->hold);
    trim->frame.length = trim->frame.length > held ? trim->frame.length : held;
    flush(trim);
    picture_free(&trim->picture);
    return trim->frame.start * SECOND / trim->job->rate;
}
