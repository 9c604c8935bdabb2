/* What a recording costs: bytes an event on disk, and the time of a seek in ten million events.
 * Times are the processor time of the thread that would be drawing.
 *
 *     make bench-record */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "app/lessons/playlist.h"
#include "engine/base/fatal.h"
#include "engine/base/random.h"
#include "engine/engine.h"
#include "engine/record/moment.h"
#include "engine/record/tape_internal.h"
#include "tests/support/folder.h"

enum { EVENTS = 10000000, SEEKS = 100, FEW_SEEKS = 9 };

static const struct {
    const char *name, *text; /* a lesson has no text */
} RUNS[] = {
    {"demo", NULL},
    {"dice on 16 Ps", "set dice on\nset procs 16\nfunc worker\n cpu 20us..200us\nend\n"
                      "func main\n repeat forever\n go worker x50\n wait\n end\nend\n"},
    {"live yields", "set clock live\nset op-cost 0\nset procs 2\n"
                    "func worker\n repeat forever\n yield\n end\nend\n"
                    "func main\n go worker x100\n wait\nend\n"},
    {"a million Gs", "func worker\n repeat forever\n yield\n end\nend\n"
                     "func main\n go worker x1000000\n wait\nend\n"},
};

static Playlist load(const char *name, const char *text)
{
    const char *sets[] = {"seed=1", "clock=lockstep"};
    Playlist playlist = {0};
    Problem problem;
    if (!text) {
        playlist_load(&playlist, &name, 1, &(Options){.sets = {sets, 2}}, &problem);
    } else {
        const ScenarioOptions options = {.sets = sets, .set_count = strstr(text, "live") ? 1 : 2};
        playlist = (Playlist){calloc(1, sizeof(Scenario *)), 1};
        playlist.runs[0] =
            scenario_load(&(ScenarioSource){name, name, text, strlen(text)}, &options, &problem);
    }
    if (playlist.count == 0 || !playlist.runs[0])
        fatal("%s: %s", name, problem.message);
    return playlist;
}

/* Other programs on the machine do not lengthen this. */
static Nanos processor_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

/* Returns the time taken. With no tape it only folds, for comparison. */
static Nanos play(const Scenario *scenario, Tape *tape)
{
    const Nanos start = processor_time();
    Engine *engine = engine_start(
        scenario, &(EngineOptions){.settings = scenario->settings, .unattended = true});
    Model *model = model_new(MODEL_FULL);
    engine_set_speed(engine, SECOND);
    while (model->events < EVENTS) {
        const Event *event = engine_peek(engine, NEVER);
        if (!event) {
            engine_idle(engine);
            continue;
        }
        REQUIRE(model_apply(model, event) && !model->ended);
        if (tape)
            tape_add_event(tape, event, model);
        engine_pop(engine);
    }
    engine_stop(engine);
    model_free(model);
    return processor_time() - start;
}

static int by_length(const void *a, const void *b)
{
    return (*(const Nanos *)a > *(const Nanos *)b) - (*(const Nanos *)a < *(const Nanos *)b);
}

/* Returns the times in rising order. A seek to a keyframe folds nothing. */
static const Nanos *time_seeks(Tape *tape, size_t count, bool to_keyframes)
{
    static Nanos times[SEEKS];
    Random random = random_stream(1, 1);
    Moment moment = {0};
    for (size_t i = 0; i < count; i++) {
        Spot goal = {random_below(&random, EVENTS), NEVER};
        if (to_keyframes)
            goal = tape->keys[tape->key_count - 1 - i % 2].at;
        const Nanos start = processor_time();
        REQUIRE(moment_seek(&moment, tape, EVENTS, goal) && moment.model->events == goal.position);
        times[i] = processor_time() - start;
    }
    moment_free(&moment);
    qsort(times, count, sizeof *times, by_length);
    return times;
}

static void measure(const char *name, const Scenario *scenario, const char *path)
{
    Problem problem;
    const Nanos bare = play(scenario, NULL);
    Recorder *recorder = recorder_open(path, (RecorderOptions){.patient = true}, &problem);
    REQUIRE(recorder);
    Tape *tape = tape_new(HISTORY_BYTES, recorder);
    const Nanos taped = play(scenario, tape);
    tape_free(tape);
    struct stat status;
    REQUIRE(recorder_close(recorder, &problem) && stat(path, &status) == 0);

    const Nanos start = processor_time();
    tape = tape_open(path, &problem);
    const Nanos opening = processor_time() - start;
    REQUIRE(tape);
    const Nanos loading = time_seeks(tape, FEW_SEEKS, true)[FEW_SEEKS / 2];
    const Nanos *times = time_seeks(tape, SEEKS, false);
    printf("%-14s %11.2f %9s %9s %9s %11s %10s %11s\n", name, (double)status.st_size / EVENTS,
           nanos_label(bare).text, nanos_label(taped).text, nanos_label(opening).text,
           nanos_label(times[SEEKS / 2]).text, nanos_label(times[SEEKS - 1]).text,
           nanos_label(loading).text);
    fflush(stdout);
    tape_free(tape);
    unlink(path);
}

int main(void)
{
    char *folder = folder_make();
    char path[1024];
    snprintf(path, sizeof path, "%s/bench.gmprec", folder);
    printf("%-14s %11s %9s %9s %9s %11s %10s %11s\n", "10M events", "bytes/event", "untaped",
           "taped", "open", "median seek", "worst seek", "to keyframe");
    for (size_t i = 0; i < COUNT_OF(RUNS); i++) {
        Playlist playlist = load(RUNS[i].name, RUNS[i].text);
        measure(RUNS[i].name, playlist.runs[0], path);
        playlist_free(&playlist);
    }
    folder_remove(folder);
    return 0;
}
