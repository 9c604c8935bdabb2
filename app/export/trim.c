#include "app/export/trim.h"

#include <string.h>

#include "views/view.h"

void trim_start(Trim *trim, const Job *job, void *film)
{
    *trim = (Trim){.job = job, .film = film};
    trim->frame = (Frame){.picture = &trim->picture, .caption = trim->caption, .note = trim->note};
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

bool trim_add(Trim *trim, const Frame *next)
{
    Frame *frame = &trim->frame;
    const bool new_caption = strcmp(trim->caption, next->caption) != 0;
    if (next->cue_count > 0 || new_caption || strcmp(trim->note, next->note) != 0 ||
        !picture_equal(next->picture, &trim->picture)) {
        flush(trim);
        picture_copy(&trim->picture, next->picture);
        text_copy(trim->caption, sizeof trim->caption, next->caption);
        text_copy(trim->note, sizeof trim->note, next->note);
        frame->cues = next->cues;
        frame->cue_count = next->cue_count;
    }
    if (new_caption)
        trim->read_by = frame->start + frames_in(trim, view_reading_time(next->caption));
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
