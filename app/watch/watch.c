#include "app/watch/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/watch/child.h"
#include "app/watch/spool.h"
#include "engine/base/input.h"
#include "engine/base/memory.h"

enum {
    READ_SIZE = 64 << 10,
    HEADLESS_ROOM = 4 << 20,
    SCREEN_ROOM = 256 << 20,
    FEEDS_IN_ONE_GO = 1024,
    KILLED = 128, /* plus the signal, as shells have it */
};

typedef struct {
    Source source;
    const Options *options;
    WatchOutcome *outcome;
    char name[MAX_TEXT];
    Importer *importer;
    bool fed_all;
    GoFiles files;
    Scenario *code; /* those files, for the source view and for recordings; or NULL */

    int file;     /* or -1 */
    Spool *spool; /* for all but a regular file */
    Launch launch;
    Child child;
    bool running; /* the child has not been waited for */
    bool interrupted;
    ChildEnd end;

    bool begun;
    Nanos started, latest; /* the first event's time, and that of the last one peeked */
    Nanos latest_at;       /* when the spool gave that one */
} Watch;

static bool is_launched(const Watch *watch)
{
    return watch->launch.arguments != NULL;
}

static void reap(Watch *watch)
{
    if (watch->running)
        watch->end = child_wait(&watch->child);
    watch->running = false;
}

static void finish(Watch *watch, Nanos at, int error)
{
    char buffer[MAX_TEXT];
    Text why = TEXT_IN(buffer);
    reap(watch);
    const int status = watch->end.status;
    if (error != 0) {
        text_addf(&why, "cannot read it: %s", strerror(error));
        problem_set(&watch->outcome->problem, "%s", buffer);
    } else if (is_launched(watch) && WIFSIGNALED(status)) {
        text_addf(&why, "the program was ended by signal %d (%s)", WTERMSIG(status),
                  strsignal(WTERMSIG(status)));
    } else if (is_launched(watch)) {
        text_addf(&why, "the program exited with status %d", WEXITSTATUS(status));
    }
    importer_finish(watch->importer,
                    error != 0           ? END_CUT
                    : watch->interrupted ? END_QUIT
                                         : END_DONE,
                    buffer, is_launched(watch) ? at : 0);
    watch->fed_all = true;
}

/* Returns false if there is nothing to give the importer for now. */
static bool feed(Watch *watch)
{
    Chunk chunk = {0};
    Nanos at = 0;
    int error = 0;
    if (watch->fed_all)
        return false;
    if (!watch->spool) {
        char bytes[READ_SIZE];
        const ssize_t size = read(watch->file, bytes, sizeof bytes);
        if (size > 0)
            importer_feed(watch->importer, (Chunk){.bytes = bytes, .size = (size_t)size});
        else if (size == 0 || errno != EINTR)
            finish(watch, 0, size == 0 ? 0 : errno);
    } else if (spool_take(watch->spool, &chunk)) {
        importer_feed(watch->importer, chunk);
        watch->latest_at = chunk.at;
    } else if (spool_is_over(watch->spool, &at, &error)) {
        finish(watch, at, error);
    } else {
        return false;
    }
    return true;
}

/* A pipe's time is that of its samples, and goes on between them. A file's is all there. */
static Nanos watch_now(Source *source)
{
    const Watch *watch = (const Watch *)source;
    if (!watch->spool || watch->fed_all)
        return NEVER;
    const Nanos now = spool_now(watch->spool);
    return is_launched(watch) ? now : watch->latest + now - watch->latest_at;
}

static void cut_short(Watch *watch, Ending ending, Nanos t)
{
    source_end(&watch->source, ending, t, "");
    if (watch->running)
        child_stop(&watch->child, SIGTERM);
}

static const Event *feed_for_event(Watch *watch)
{
    const Event *event = NULL;
    for (int32_t fed = 0; !event && (fed < FEEDS_IN_ONE_GO || !watch->spool) &&
                          !importer_problem(watch->importer) && feed(watch);
         fed++)
        event = importer_peek(watch->importer);
    return event;
}

static const Event *watch_peek(Source *source, Nanos until)
{
    Watch *watch = (Watch *)source;

    const Event *event = importer_peek(watch->importer);
    event = event ? event : feed_for_event(watch);
    if (event && !watch->begun)
        watch->started = event->t;
    watch->begun |= event != NULL;
    watch->latest = event ? event->t : watch->latest;
    if (watch->running && until != NEVER)
        source->kind = watch_now(source) - until > SECOND ? "behind" : "live";

    const Nanos duration = watch->options->duration;
    if (duration == 0 || !watch->begun)
        return event;
    const Nanos reached = event || !watch->running ? watch->latest : watch_now(source);
    if (reached - watch->started <= duration)
        return event;
    cut_short(watch, END_TIME, watch->started + duration);
    return NULL;
}

static void watch_pop(Source *source)
{
    importer_pop(((Watch *)source)->importer);
}

static void watch_idle(Source *source)
{
    Watch *watch = (Watch *)source;
    if (watch->spool)
        spool_wait(watch->spool);
}

static bool watch_is_over(Source *source)
{
    return importer_is_done(((Watch *)source)->importer);
}

/* Passes a Ctrl-C on to the program, or else ends the run after the events so far. */
static void watch_stop(Source *source, Ending ending)
{
    Watch *watch = (Watch *)source;
    watch->interrupted = true;
    if (watch->running)
        child_stop(&watch->child, SIGINT);
    else if (!is_launched(watch))
        cut_short(watch, ending, watch->latest);
}

static int status_of_program(const Watch *watch)
{
    const int status = watch->end.status;
    if (watch->end.stopped && !watch->interrupted)
        return STATUS_FINE;
    return WIFSIGNALED(status) ? KILLED + WTERMSIG(status) : WEXITSTATUS(status);
}

static void explain_silence(const Watch *watch, WatchOutcome *outcome)
{
    const char *program = watch->launch.arguments[0];
    if (watch->launch.through_go) {
        problem_set(
            &outcome->warning,
            "warning: there was no sample, because go started no program or it ended at once");
    } else if (launch_is_go_binary(program)) {
        problem_set(&outcome->warning, "warning: it ended before Go took its first sample");
    } else {
        problem_set(&outcome->problem, "this is not a Go program, and it started none that lasted: "
                                       "nothing answered GODEBUG=schedtrace");
        outcome->status = outcome->status == STATUS_FINE ? STATUS_USAGE : outcome->status;
    }
}

static void judge(const Watch *watch, WatchOutcome *outcome)
{
    const ImportFindings found = importer_findings(watch->importer);
    const Problem *problem = importer_problem(watch->importer);
    if (problem && outcome->problem.message[0] == '\0')
        outcome->problem = *problem;
    if (outcome->problem.message[0] != '\0')
        outcome->status = watch->begun ? STATUS_FAILED : STATUS_USAGE;
    else if (is_launched(watch))
        outcome->status = status_of_program(watch);
    if (is_launched(watch) && !found.saw_go && !problem && (watch->fed_all || watch->end.stopped))
        explain_silence(watch, outcome);
    if (found.processes > 1 && found.followed > 0 && watch->options->process == 0)
        problem_set(&outcome->warning,
                    "warning: %d processes gave samples%s, and number %d was followed%s; --process "
                    "N picks one",
                    found.processes, found.overlapped ? " at once, as under `go run`" : "",
                    found.followed, found.overlapped ? "" : " last");
    problem_at(&outcome->problem, watch->name, 0);
    problem_at(&outcome->warning, watch->name, 0);
}

/* The spool goes on reading while the program ends, which may have a last word to write. */
static void watch_free(Source *source)
{
    Watch *watch = (Watch *)source;
    Nanos at = 0;
    int error = 0;
    if (watch->running)
        child_stop(&watch->child, SIGTERM);
    for (Chunk chunk; watch->running && !spool_is_over(watch->spool, &at, &error);) {
        if (!spool_take(watch->spool, &chunk))
            spool_wait(watch->spool);
        else if (!importer_findings(watch->importer).saw_go)
            importer_feed(watch->importer, chunk);
    }
    if (watch->spool)
        spool_free(watch->spool);
    reap(watch);
    if (watch->importer) {
        judge(watch, watch->outcome);
        importer_free(watch->importer);
    }
    if (watch->file > STDIN_FILENO)
        close(watch->file);
    launch_free(&watch->launch);
    scenario_free(watch->code);
    go_files_free(&watch->files);
}

static size_t room_for(const Options *options)
{
    return options->headless ? HEADLESS_ROOM : SCREEN_ROOM;
}

static bool open_program(Watch *watch, Problem *problem)
{
    const Options *options = watch->options;
    const Words *command = &options->operands;
    Text name = TEXT_IN(watch->name);
    for (size_t i = 0; i < command->count; i++)
        text_addf(&name, "%s%s", i > 0 ? " " : "", command->items[i]);
    watch->launch = launch_plan(command, getenv("GODEBUG"), options->every);
    if (!child_start(&watch->child, &watch->launch, options->headless || !isatty(STDIN_FILENO),
                     problem))
        return false;
    watch->running = true;
    watch->source.kind = "live";
    watch->spool =
        spool_start(&(SpoolOptions){watch->child.output, watch->child.errors, watch->child.ended,
                                    room_for(options), !options->headless});
    const int32_t follow = options->process > 0 ? (int32_t)options->process : FOLLOW_OLDEST;
    watch->importer = importer_new(&(ImportOptions){watch->name, true, follow, NULL});
    return true;
}

/* A file can be read twice. Where processes ran at once, the user's is the one that the toolchain
 * started last. */
static int32_t survey(Watch *watch)
{
    const off_t start = lseek(watch->file, 0, SEEK_CUR);
    watch->importer = importer_new(&(ImportOptions){.name = "", .follow = INT32_MAX});
    while (feed(watch) && importer_findings(watch->importer).is_text)
        while (importer_peek(watch->importer))
            importer_pop(watch->importer);
    const ImportFindings found = importer_findings(watch->importer);
    importer_free(watch->importer);
    watch->fed_all = false;
    lseek(watch->file, start, SEEK_SET);
    return found.overlapped ? found.lasting : FOLLOW_NEWEST;
}

static bool open_file(Watch *watch, Problem *problem)
{
    const char *path = watch->options->operands.items[0];
    const bool is_stdin = strcmp(path, "-") == 0;
    text_copy(watch->name, sizeof watch->name, is_stdin ? "stdin" : path);
    watch->file = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    if (watch->file < 0 || fstat(watch->file, &about) != 0) {
        problem_set(problem, "cannot open it: %s%s", strerror(errno),
                    errno == ENOENT ? "; to run a program, put -- before its name" : "");
        return problem_at(problem, watch->name, 0);
    }
    if (S_ISDIR(about.st_mode) || isatty(watch->file)) {
        problem_set(
            problem,
            S_ISDIR(about.st_mode)
                ? "it is a folder; to run the package in it, write: gmpscope watch -- go run FOLDER"
                : "it is a terminal; write: PROGRAM 2>&1 | gmpscope watch -");
        return problem_at(problem, watch->name, 0);
    }
    input_note(watch->file);
    int32_t follow = (int32_t)watch->options->process;
    if (S_ISREG(about.st_mode) && follow == 0)
        follow = survey(watch);
    if (!S_ISREG(about.st_mode))
        watch->spool =
            spool_start(&(SpoolOptions){watch->file, -1, -1, room_for(watch->options), false});
    watch->source.kind = watch->spool ? "pipe" : "file";
    watch->importer = importer_new(&(ImportOptions){watch->name, false, follow, &watch->files});
    return true;
}

static bool await_first_event(Watch *watch)
{
    bool told = false;
    while (!watch_peek(&watch->source, NEVER) && !importer_is_done(watch->importer)) {
        if (!told && watch->spool && spool_now(watch->spool) > 2 * SECOND) {
            (void)fputs(
                "gmpscope: waiting for Go's output; it goes to stderr, so pipe it with 2>&1\n",
                stderr);
            told = true;
        }
        watch_idle(&watch->source);
    }
    return watch->begun;
}

static void load_code(Watch *watch)
{
    Problem ignored;
    const GoFiles *files = &watch->files;
    if (files->joined_count > 0)
        watch->code = scenario_load(
            &(ScenarioSource){watch->name, NULL, files->text, files->size, true}, NULL, &ignored);
    watch->source.scenario = watch->code;
    watch->source.without_cues = true;
}

Source *watch_open(const Options *options, WatchOutcome *outcome, Problem *problem)
{
    static const SourceCalls CALLS = {.peek = watch_peek,
                                      .pop = watch_pop,
                                      .free = watch_free,
                                      .now = watch_now,
                                      .is_over = watch_is_over,
                                      .idle = watch_idle,
                                      .stop = watch_stop};
    Watch *watch = source_new(sizeof *watch, &CALLS);
    watch->source.timing = TIME_OUTSIDE;
    watch->options = options;
    watch->outcome = outcome;
    watch->file = -1;
    memset(outcome, 0, sizeof *outcome);
    const bool opened =
        options->after_dashes > 0 ? open_program(watch, problem) : open_file(watch, problem);
    if (opened && await_first_event(watch)) {
        load_code(watch);
        return &watch->source;
    }
    source_free(&watch->source);
    if (opened)
        *problem = outcome->problem;
    return NULL;
}
