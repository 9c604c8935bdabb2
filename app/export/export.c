/* An export is played more than once. Rehearsals draw next to nothing and cost little: they find
 * the marks, the length and the size, and every mistake, before there is a file. */
#include "app/export/export.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/interrupt.h"
#include "app/export/atomic_file.h"
#include "app/export/frames.h"
#include "app/export/shot.h"
#include "app/export/trim.h"
#include "engine/base/memory.h"

enum { MOST_CUES = 999 };
static const Nanos ENDLESS_LENGTH = 30 * SECOND;

typedef struct {
    Job *job;
    const Material *material;
    Progress *progress;
    Problem *problem;

    /* From the latest rehearsal. */
    int64_t frames;
    int32_t cues;
    char title[MAX_TEXT];
    Setup setup;

    Picture picture;
    char caption[MAX_TEXT]; /* of the frame before */
    char warning[MAX_TEXT];
} Studio;

void studio_warn(Progress *progress, const char *format, ...)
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

void studio_announce(Progress *progress, const char *path, const char *about)
{
    char buffer[MAX_TEXT];
    Text name = TEXT_IN(buffer);
    text_add_printable(&name, path, strlen(path));
    progress_end(progress);
    printf("%s: %s\n", buffer, about);
}

static bool start_camera(Studio *studio, Camera *camera)
{
    const Material *material = studio->material;
    studio->caption[0] = '\0';
    return camera_start(camera, studio->job,
                        material->subject(material->context, &studio->job->theme), material->finite,
                        studio->problem);
}

static void take_picture(Studio *studio, Camera *camera)
{
    const Job *job = studio->job;
    const Rect area = camera_draw(camera);
    picture_take(&studio->picture, studio->setup.cells, &camera->grid, area,
                 job->own_theme ? &job->theme : camera->glance.theme);
}

static bool caption_has_changed(Studio *studio, const Camera *camera)
{
    const bool changed = strcmp(studio->caption, camera->glance.caption) != 0;
    if (changed)
        text_copy(studio->caption, sizeof studio->caption, camera->glance.caption);
    return changed;
}

static void measure(Studio *studio, Camera *camera)
{
    const Rect area = camera_draw(camera);
    Size *cells = &studio->setup.cells;
    if (!rect_is_empty(area))
        *cells = (Size){int_max(cells->width, area.width), int_max(cells->height, area.height)};
}

/* A mark that is set again moves, so this notes where it is first seen. */
static void find_mark(Bound *bound, const Camera *camera)
{
    if (bound->mark[0] && bound->t == NEVER)
        bound->t = camera_find_mark(camera, bound->mark);
}

/* Takes into the job what a rehearsal has found out, and returns whether that changes it. */
static bool learn(Studio *studio, const Camera *camera, const Bound *from, const Bound *to)
{
    Job *job = studio->job;
    const bool found = from->t != job->from.t || to->t != job->to.t;
    job->from = *from;
    job->to = *to;
    if (camera->state != CAMERA_ENDLESS)
        return found;
    job->length = ENDLESS_LENGTH;
    studio_warn(studio->progress,
                "the run has no end in sight, so the export stops after %s of playing; choose "
                "with %s, --length or --for",
                nanos_label(job->length).text, job_is_still(job) ? "--at" : "--to");
    return true;
}

static bool is_open_ended(const Studio *studio)
{
    const Job *job = studio->job;
    return job->to.t == NEVER && job->length == NEVER && !studio->material->finite;
}

static bool check_run(const Studio *studio, const Camera *camera)
{
    if (camera->glance.violation[0])
        return problem_set(studio->problem, "the scheduler broke an invariant at %s",
                           camera->glance.violation);
    return camera->state != CAMERA_INTERRUPTED && camera_check_end(camera, studio->problem);
}

/* *again is set if the job has changed, or a pane has still to be measured. A still's picture is
 * its rehearsal's last frame. */
static bool rehearse(Studio *studio, bool first, bool *again)
{
    const Job *job = studio->job;
    const bool crops = job->pane != PANE_COUNT && !job_is_still(job);
    const bool measures = crops && !(first && is_open_ended(studio));
    Bound from = job->from;
    Bound to = job->to;
    Camera camera;
    bool fine = start_camera(studio, &camera);
    studio->cues = 0;
    studio->setup.cells = (Size){0};
    text_copy(studio->title, sizeof studio->title, camera.glance.title);
    for (bool more = fine; more; more = camera_next(&camera)) {
        studio->cues += caption_has_changed(studio, &camera) && studio->caption[0];
        find_mark(&from, &camera);
        find_mark(&to, &camera);
        if (measures)
            measure(studio, &camera);
        progress_show(studio->progress, (uint64_t)camera.frame, 0, "frames rehearsed");
    }
    fine = fine && check_run(studio, &camera);
    *again = fine && (learn(studio, &camera, &from, &to) || crops != measures);
    fine = fine && job_check_order(job, studio->problem);
    if (fine && !*again) {
        studio->frames = camera.frame + 1;
        measure(studio, &camera);
        take_picture(studio, &camera);
        if (camera.state == CAMERA_STUCK)
            studio_warn(studio->progress,
                        "the run waits for a key at %s, so the export ends there; for manual dice, "
                        "give the faces with --do 'roll 7 15'",
                        nanos_label(camera.glance.now).text);
    }
    camera_free(&camera);
    return fine;
}

static bool prepare(Studio *studio)
{
    const Job *job = studio->job;
    bool again = true;
    for (bool first = true; again; first = false)
        if (!rehearse(studio, first, &again))
            return false;
    Setup *setup = &studio->setup;
    setup->title = studio->title;
    setup->rate = job->rate;
    if (setup->cells.width == 0)
        return problem_set(
            studio->problem,
            "the %s pane is not on the screen; try a larger --size, or other moments",
            pane_name(job->pane));
    if (job->cues && studio->cues == 0)
        return problem_set(studio->problem,
                           "--cues makes a still for each caption, and there is none; %s",
                           studio->material->recorded ? "pick a moment with --at"
                                                      : "add one with --do 'at 20ms say TEXT'");
    if (job->cues && studio->cues > MOST_CUES)
        return problem_set(studio->problem,
                           "--cues would make %d stills, and the limit is %d; try --to",
                           studio->cues, MOST_CUES);
    const int32_t step = job->medium->even ? 2 : 1;
    const Size room = {job->pixels.width / step * step, job->pixels.height / step * step};
    return !job->medium->pixels ||
           geometry_fit(&setup->geometry, setup->cells, room, studio->problem);
}

static void announce(Studio *studio, const char *path, Nanos length)
{
    char buffer[MAX_NAME];
    Text about = TEXT_IN(buffer);
    const bool pixels = studio->job->medium->pixels;
    const Size size = pixels ? studio->setup.geometry.pixels : studio->setup.cells;
    text_addf(&about, "%dx%d %s", size.width, size.height, pixels ? "pixels" : "cells");
    if (length > 0)
        text_addf(&about, ", %s", nanos_label(length).text);
    studio_announce(studio->progress, path, buffer);
}

static bool write_still(Studio *studio, const char *path)
{
    const Job *job = studio->job;
    Text warning = TEXT_IN(studio->warning);
    if (!shot_write(path, job->force, job->medium, studio->setup, &studio->picture, &warning,
                    studio->problem))
        return false;
    announce(studio, path, 0);
    if (warning.length > 0)
        studio_warn(studio->progress, "%s", studio->warning);
    return true;
}

/* "talk.png" becomes "talk-07.png". The caller frees it. */
static char *cue_path(const Studio *studio, int32_t number)
{
    const char *path = studio->job->path;
    const char *ending = strrchr(path, '.');
    const size_t size = strlen(path) + sizeof "-999";
    char *numbered = memory_alloc(size, 1);
    (void)snprintf(numbered, size, "%.*s-%0*d%s", (int)(ending - path), path,
                   studio->cues > 99 ? 3 : 2, number, ending);
    return numbered;
}

static bool write_cue(Studio *studio, int32_t number)
{
    char *path = cue_path(studio, number);
    const bool written = write_still(studio, path);
    free(path);
    return written;
}

static bool cue_paths_are_free(const Studio *studio)
{
    bool fine = true;
    for (int32_t number = 1; fine && number <= studio->cues; number++) {
        char *path = cue_path(studio, number);
        fine = atomic_file_check(path, studio->job->force, studio->problem);
        free(path);
    }
    return fine;
}

static void show_progress(Studio *studio, const Camera *camera)
{
    progress_show(studio->progress, (uint64_t)camera->frame, (uint64_t)studio->frames, "frames");
}

/* A caption's still is taken once the animation that it came with has ended, or else on the last
 * frame that it is there. */
static bool write_cues(Studio *studio)
{
    Camera camera;
    bool fine = start_camera(studio, &camera);
    int32_t number = 0;
    bool waiting = false;
    for (bool more = fine; more; more = fine && camera_next(&camera)) {
        if (caption_has_changed(studio, &camera)) {
            fine = !waiting || write_cue(studio, number);
            waiting = studio->caption[0] != '\0';
            number += waiting;
        }
        if (waiting)
            take_picture(studio, &camera);
        if (fine && waiting && !camera.glance.animating) {
            fine = write_cue(studio, number);
            waiting = false;
        }
        show_progress(studio, &camera);
    }
    fine = fine && !interrupt_came() && (!waiting || write_cue(studio, number));
    camera_free(&camera);
    return fine;
}

/* Returns the film's length. If the film fails, closing it says why. */
static Nanos shoot(Studio *studio, void *film)
{
    Camera camera;
    Cutter cutter;
    cutter_start(&cutter, studio->job, film);
    for (bool more = start_camera(studio, &camera); more;) {
        char buffer[MAX_TEXT];
        Text marks = TEXT_IN(buffer);
        camera_marks_passed(&camera, &marks);
        take_picture(studio, &camera);
        const char *caption = caption_has_changed(studio, &camera) ? studio->caption : "";
        show_progress(studio, &camera);
        more = cutter_add(&cutter, &studio->picture, caption, buffer) && camera_next(&camera);
    }
    camera_free(&camera);
    return cutter_finish(&cutter);
}

static bool write_film(Studio *studio)
{
    const Job *job = studio->job;
    AtomicFile draft;
    if (!atomic_file_open(&draft, job->path, job->force, studio->problem))
        return false;
    studio->setup.stream = draft.stream;
    studio->setup.file = draft.temporary;
    Text warning = TEXT_IN(studio->warning);
    void *film = job->medium->film->open(&studio->setup, studio->problem);
    const Nanos length = film ? shoot(studio, film) : 0;
    if (!film || !job->medium->film->close(film, &warning, studio->problem) || interrupt_came()) {
        atomic_file_drop(&draft);
        return false;
    }
    if (!atomic_file_keep(&draft, studio->problem))
        return false;
    announce(studio, job->path, length);
    if (warning.length > 0)
        studio_warn(studio->progress, "%s", studio->warning);
    return true;
}

Status studio_make(Job *job, const Material *material, Progress *progress, Problem *problem)
{
    Studio studio = {job, material, progress, problem, .frames = 0};
    Status status = STATUS_USAGE;
    if (prepare(&studio) && (!job->cues || cue_paths_are_free(&studio))) {
        const bool written = job->medium->film ? write_film(&studio)
                             : job->cues       ? write_cues(&studio)
                                               : write_still(&studio, job->path);
        status = written ? STATUS_FINE : STATUS_FAILED;
    }
    picture_free(&studio.picture);
    return status;
}
