/* An export is played more than once. Rehearsals draw next to nothing and cost little: they find
 * the marks, the length and the size, and every mistake, before there is a file. */
#include "app/export/export.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/cli/interrupt.h"
#include "app/export/cues.h"
#include "app/export/trim.h"
#include "app/picture/atomic_file.h"
#include "app/picture/shot.h"
#include "app/source/endless.h"
#include "engine/base/memory.h"

enum { MOST_CUES = 999 };
static const Nanos ENDLESS_LENGTH = 30 * SECOND;

typedef struct {
    Job *job;
    ScreenMaker *make;
    void *context;
    Progress *progress;
    Problem *problem;

    /* From the latest rehearsal. */
    int64_t frame_count;
    CueList cues;
    uint32_t panes_seen;
    bool recorded;
    char title[MAX_TEXT];
    Setup setup;

    Picture picture;
    char warning[MAX_TEXT];
} Export;

void export_warn(Progress *progress, const char *format, ...)
{
    char raw[2 * MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    Problem warning;
    problem_set(&warning, "warning: %s", raw);
    progress_end(progress);
    problem_print(&warning, stderr);
}

/* One answer leads to the next request, so the advice has them all. */
void export_warn_of_wait(Progress *progress, const Model *model, Nanos t)
{
    export_warn(
        progress,
        "the run waits for %s at %s, so the export ends there; to have every pick and throw "
        "made for you, add --do 'when ask-victim rob' --do 'when ask-roll roll' "
        "--do 'when ask-reroll reroll no'",
        model_awaits(model, EV_ASK_VICTIM)   ? "a victim"
        : model_awaits(model, EV_ASK_ROLL)   ? "a throw"
        : model_awaits(model, EV_ASK_REROLL) ? "a choice of reroll"
                                             : "a key",
        nanos_label(t).text);
}

void export_announce(Progress *progress, const char *path, const char *about)
{
    char buffer[MAX_TEXT];
    Text name = TEXT_IN(buffer);
    text_add_printable(&name, path, strlen(path));
    progress_end(progress);
    printf("%s: %s\n", buffer, about);
}

static bool start_frames(Export *export, Frames *frames)
{
    /* Enough for a lesson that goes back a little. More would grow with the export's length. */
    enum { HISTORY = 4 << 20 };
    const ScreenOptions options = {
        .theme = export->job->theme, .unattended = true, .history_bytes = HISTORY};
    return frames_start(frames, export->job, export->make(export->context, &options),
                        export->problem);
}

static void take_picture(Export *export, Frames *frames)
{
    const Job *job = export->job;
    const Rect area = frames_draw(frames);
    picture_take(&export->picture, export->setup.cells, &frames->grid, area,
                 job->own_theme ? &job->theme : &frames->screen->state->theme);
}

static void measure(Export *export, Frames *frames)
{
    const Rect area = frames_draw(frames);
    Size *cells = &export->setup.cells;
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        export->panes_seen |= (uint32_t)!rect_is_empty(frames->grid.panes[pane]) << pane;
    if (!rect_is_empty(area))
        *cells = (Size){int_max(cells->width, area.width), int_max(cells->height, area.height)};
}

/* A mark that is set again moves, so this notes where it is first seen. */
static void find_mark(Bound *bound, const Frames *frames)
{
    if (bound->mark[0] && bound->t == NEVER)
        bound->t = frames_find_mark(frames, bound->mark);
}

static bool learn_halts(Export *export)
{
    Job *job = export->job;
    if (job_is_still(job) || job->halt_count > 0)
        return false;
    memcpy(job->halts, export->cues.marks, sizeof job->halts);
    job->halt_count = export->cues.mark_count;
    return job->halt_count > 0;
}

/* Takes into the job what a rehearsal has found out, and returns whether that changes it. */
static bool learn(Export *export, const Frames *frames, const Bound *from, const Bound *to)
{
    Job *job = export->job;
    const bool found = from->t != job->from.t || to->t != job->to.t;
    job->from = *from;
    job->to = *to;
    if (frames->state != FRAMES_ENDLESS)
        return found || learn_halts(export);
    job->length = ENDLESS_LENGTH;
    export_warn(export->progress,
                "the run has no end in sight, so the export stops after %s of playing; choose "
                "with %s, --length or --for",
                nanos_label(job->length).text, job_is_still(job) ? "--at" : "--to");
    return true;
}

static bool is_open_ended(const Frames *frames)
{
    return frames->job->to.t == NEVER && frames->job->length == NEVER &&
           endless_is_possible(screen_source(frames->screen));
}

static bool check_run(const Export *export, const Frames *frames)
{
    if (frames->screen->state->stopped.message[0]) {
        *export->problem = frames->screen->state->stopped;
        return false;
    }
    if (frames->status.violation[0])
        return problem_set(export->problem, "the scheduler broke an invariant at %s",
                           frames->status.violation);
    return frames->state != FRAMES_INTERRUPTED && frames_check_end(frames, export->problem);
}

/* *again is set if the job has changed, or a pane has still to be measured. A still's picture is
 * its rehearsal's last frame. */
static bool rehearse(Export *export, bool first, bool *again)
{
    const Job *job = export->job;
    const bool crops = job_crops(job) && !job_is_still(job);

    Bound from = job->from;
    Bound to = job->to;
    Frames frames;
    bool fine = start_frames(export, &frames);
    const bool measures = crops && !(first && is_open_ended(&frames));
    export->recorded = source_is_history(screen_source(frames.screen));
    cue_list_clear(&export->cues);
    export->panes_seen = 0;
    export->setup.cells = (Size){0};
    text_copy(export->title, sizeof export->title, frames.status.title);
    for (bool more = fine; more; more = frames_next(&frames)) {
        if (!job_is_still(job))
            cue_list_see(&export->cues, &frames);
        find_mark(&from, &frames);
        find_mark(&to, &frames);
        if (measures)
            measure(export, &frames);
        progress_show(export->progress, (uint64_t)frames.frame, 0, "frames rehearsed");
    }
    cue_list_end(&export->cues, &frames);
    fine = fine && check_run(export, &frames);
    *again = fine && (learn(export, &frames, &from, &to) || crops != measures);
    fine = fine && job_check_order(job, export->problem);
    if (fine && !*again) {
        export->frame_count = frames.frame + 1;
        measure(export, &frames);
        take_picture(export, &frames);
        if (frames.state == FRAMES_STUCK)
            export_warn_of_wait(export->progress, screen_source(frames.screen)->model,
                                frames_now(&frames));
    }
    frames_free(&frames);
    return fine;
}

static bool has_still(const Job *job, const FrameCue *cue)
{
    return cue->is_mark ? job->marks : job->cues;
}

static int32_t still_count(const Export *export)
{
    int32_t count = 0;
    for (size_t i = 0; i < export->cues.count; i++)
        count += has_still(export->job, &export->cues.items[i]);
    return count;
}

static bool check_series(const Export *export, Problem *problem)
{
    const Job *job = export->job;
    const char *flag = job->cues ? "--cues" : "--marks";
    const int32_t count = still_count(export);
    if (count == 0)
        return problem_set(problem, "%s makes a still for each %s, and there is none; %s", flag,
                           job->cues ? "caption" : "mark",
                           export->recorded ? "pick a moment with --at"
                           : job->cues      ? "add one with --do 'at 20ms say TEXT'"
                                            : "add one with --do 'when steal 1 mark loot'");
    return count <= MOST_CUES ||
           problem_set(problem, "%s would make %d stills, and the limit is %d; try --to", flag,
                       count, MOST_CUES);
}

static bool prepare(Export *export)
{
    const Job *job = export->job;
    bool again = true;
    for (bool first = true; again; first = false)
        if (!rehearse(export, first, &again))
            return false;
    Setup *setup = &export->setup;
    setup->title = export->title;
    setup->rate = job->rate;
    const uint32_t missing = job->panes & ~export->panes_seen;
    if (missing)
        return problem_set(
            export->problem,
            "the %s pane is not on the screen; try a larger --size, or other moments",
            view_keywords(COMMAND_POINT).words[__builtin_ctz(missing)]);
    if (job_is_series(job) && !check_series(export, export->problem))
        return false;
    const int32_t step = job->format->even ? 2 : 1;
    const Size room = {job->pixels.width / step * step, job->pixels.height / step * step};
    return !job->format->pixels ||
           geometry_fit(&setup->geometry, setup->cells, room, export->problem);
}

/* `more` may be "". */
static void announce(Export *export, const char *path, const char *more)
{
    char buffer[2 * MAX_NAME];
    Text about = TEXT_IN(buffer);
    const bool pixels = export->job->format->pixels;
    const Size size = pixels ? export->setup.geometry.pixels : export->setup.cells;
    text_addf(&about, "%dx%d %s", size.width, size.height, pixels ? "pixels" : "cells");
    if (more[0])
        text_addf(&about, ", %s", more);
    export_announce(export->progress, path, buffer);
}

static bool write_still(Export *export, const char *path, const char *mark)
{
    const Job *job = export->job;
    Text warning = TEXT_IN(export->warning);
    if (!shot_write(path, job->force, job->format, export->setup, &export->picture, &warning,
                    export->problem))
        return false;
    announce(export, path, mark);
    if (warning.length > 0)
        export_warn(export->progress, "%s", export->warning);
    return true;
}

/* "talk.png" becomes "talk-07.png". The caller frees it. */
static char *numbered_path(const char *path, int32_t number, int32_t digits)
{
    const char *ending = strrchr(path, '.');
    const size_t size = strlen(path) + sizeof "-999";
    char *numbered = memory_alloc(size, 1);
    (void)snprintf(numbered, size, "%.*s-%0*d%s", (int)(ending - path), path, digits, number,
                   ending);
    return numbered;
}

static int32_t digits_for(int32_t count)
{
    return count > 99 ? 3 : 2;
}

static bool cue_paths_are_free(const Export *export)
{
    const int32_t count = still_count(export);
    bool fine = true;
    for (int32_t number = 1; fine && number <= count; number++) {
        char *path = numbered_path(export->job->path, number, digits_for(count));
        fine = atomic_file_check(path, export->job->force, export->problem);
        free(path);
    }
    return fine;
}

/* They may be the user's own, so they are named and not removed. */
static void warn_of_surplus(const Export *export)
{
    const int32_t count = still_count(export);
    char *first = NULL;
    char *last = NULL;
    for (int32_t digits = 2; digits <= 3; digits++) {
        for (int32_t number = digits == digits_for(count) ? count + 1 : 1;
             number <= (digits == 2 ? 99 : MOST_CUES); number++) {
            char *path = numbered_path(export->job->path, number, digits);
            if (access(path, F_OK) != 0) {
                free(path);
            } else if (!first) {
                first = path;
            } else {
                free(last);
                last = path;
            }
        }
    }
    if (first)
        export_warn(export->progress,
                    "%s%s%s %s no part of this export; remove what an earlier one left", first,
                    last ? " to " : "", last ? last : "", last ? "are" : "is");
    free(first);
    free(last);
}

static void show_progress(Export *export, const Frames *frames)
{
    progress_show(export->progress, (uint64_t)frames->frame, (uint64_t) export->frame_count,
                  "frames");
}

static bool write_cues(Export *export)
{
    const CueList *cues = &export->cues;
    const int32_t digits = digits_for(still_count(export));
    Frames frames;
    bool fine = start_frames(export, &frames);
    int32_t number = 0;
    for (size_t i = 0; fine && i < cues->count; i++) {
        const FrameCue *cue = &cues->items[i];
        if (!has_still(export->job, cue))
            continue;
        while (frames.frame < cue->frame && frames_next(&frames))
            show_progress(export, &frames);
        take_picture(export, &frames);
        char *path = numbered_path(export->job->path, ++number, digits);
        fine = !interrupt_came() && write_still(export, path, cue->is_mark ? cue->text : "");
        free(path);
    }
    frames_free(&frames);
    if (fine)
        warn_of_surplus(export);
    return fine;
}

/* Returns the film's length. If the film fails, closing it says why. */
static Nanos add_frames(Export *export, void *film)
{
    const CueList *cues = &export->cues;
    size_t done = 0;
    Frames frames;
    Trim trim;
    trim_start(&trim, export->job, film);
    for (bool more = start_frames(export, &frames); more;) {
        take_picture(export, &frames);
        Frame frame = {.picture = &export->picture,
                       .caption = frames.status.caption,
                       .note = frames.screen->state->view.note,
                       .cues = done < cues->count ? &cues->items[done] : NULL};
        for (; done < cues->count && cues->items[done].frame == frames.frame; done++)
            frame.cue_count++;
        show_progress(export, &frames);
        more = trim_add(&trim, &frame) && frames_next(&frames);
    }
    frames_free(&frames);
    return trim_finish(&trim);
}

static bool write_film(Export *export)
{
    const Job *job = export->job;
    AtomicFile file;
    if (!atomic_file_open(&file, job->path, job->force, export->problem))
        return false;
    export->setup.stream = file.stream;
    export->setup.file = file.temporary;
    Text warning = TEXT_IN(export->warning);
    void *film = job->format->film->open(&export->setup, export->problem);
    const Nanos length = film ? add_frames(export, film) : 0;
    if (!film || !job->format->film->close(film, &warning, export->problem) || interrupt_came()) {
        atomic_file_drop(&file);
        return false;
    }
    if (!atomic_file_keep(&file, export->problem))
        return false;
    announce(export, job->path, nanos_label(length).text);
    if (warning.length > 0)
        export_warn(export->progress, "%s", export->warning);
    return true;
}

Status export_frames(Job *job, ScreenMaker *make, void *context, Progress *progress,
                     Problem *problem)
{
    Export export = {job, make, context, progress, problem, .frame_count = 0};
    Status status = STATUS_USAGE;
    if (prepare(&export) && (!job_is_series(job) || cue_paths_are_free(&export))) {
        const bool written = job->format->film    ? write_film(&export)
                             : job_is_series(job) ? write_cues(&export)
                                                  : write_still(&export, job->path, "");
        status = written ? STATUS_FINE : STATUS_FAILED;
    }
    picture_free(&export.picture);
    cue_list_clear(&export.cues);
    return status;
}
