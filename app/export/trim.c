#include "app/export/trim.h"

#include "app/player/pacing.h"

void cutter_start(Cutter *cutter, const Job *job, void *film)
{
    *cutter = (Cutter){.job = job, .film = film};
    cutter->frame = (Frame){.picture = &cutter->picture, .label = cutter->label};
}

static int64_t frames_in(const Cutter *cutter, Nanos wall)
{
    return (wall * cutter->job->rate + SECOND - 1) / SECOND;
}

static void flush(Cutter *cutter)
{
    Frame *frame = &cutter->frame;
    if (frame->length > 0 && !cutter->failed)
        cutter->failed = !cutter->job->medium->film->add(cutter->film, frame);
    frame->start += frame->length;
    frame->length = 0;
}

bool cutter_add(Cutter *cutter, const Picture *picture, const char *caption, const char *mark)
{
    Frame *frame = &cutter->frame;
    const char *label = mark[0] ? mark : caption;
    if (label[0] || !picture_equal(picture, &cutter->picture)) {
        flush(cutter);
        picture_copy(&cutter->picture, picture);
        text_copy(cutter->label, sizeof cutter->label, label);
    }
    if (caption[0])
        cutter->read_by = frame->start + frames_in(cutter, pacing_reading_time(caption));
    const Nanos longest = nanos_min(cutter->job->longest_pause, 3600 * SECOND);
    if (frame->length < frames_in(cutter, longest) ||
        frame->start + frame->length < cutter->read_by)
        frame->length++;
    return !cutter->failed;
}

Nanos cutter_finish(Cutter *cutter)
{
    const int64_t held = frames_in(cutter, cutter->job->hold);
    cutter->frame.length = cutter->frame.length > held ? cutter->frame.length : held;
    flush(cutter);
    picture_free(&cutter->picture);
    return cutter->frame.start * SECOND / cutter->job->rate;
}
