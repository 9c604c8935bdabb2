#include "app/probe/build.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/lessons/library.h"
#include "app/probe/cache.h"
#include "app/probe/toolchain.h"
#include "app/watch/child.h"
#include "engine/base/memory.h"
#include "engine/import/lines.h"

enum { MOST_SAID = 16 << 10 };

typedef enum { STEP_ASK_GO, STEP_LOCK, STEP_PATCH, STEP_COMPILE, STEP_FIND_FOLDER, STEP_DONE } Step;

/* It ends with NULL, and owns its texts. */
typedef struct {
    char **items;
    size_t count;
} Texts;

struct Build {
    Texts operands, arguments;
    bool tests;
    Step step;
    Toolchain toolchain;
    char probe[MAX_PATH], binary[MAX_PATH];
    int lock; /* on the probe's folder, or -1 */
    bool first;
    uint64_t compiled;
    Executable result;

    /* The tool that the step runs. */
    Child child;
    bool running;
    Lines lines[2];
    char said[2][MOST_SAID]; /* on each OutputStream */
    Text texts[2];
};

static void add(Texts *list, const char *text)
{
    list->items = memory_resize(list->items, list->count + 2, sizeof(char *));
    list->items[list->count++] = memory_copy_text(text);
    list->items[list->count] = NULL;
}

static void add_all(Texts *list, const char *const *texts)
{
    while (texts && *texts)
        add(list, *texts++);
}

static void free_all(char **items)
{
    for (char **item = items; item && *item; item++)
        free(*item);
    free(items);
}

void executable_free(Executable *executable)
{
    free_all(executable->arguments);
    executable->arguments = NULL;
}

/* A test binary has `go test`'s flags under longer names. */
static void add_test_argument(Texts *list, const char *argument)
{
    static const char FLAGS[] = " bench benchmem benchtime count cpu failfast fullpath list "
                                "parallel run short shuffle skip timeout v ";
    const char *name = argument + strspn(argument, "-");
    char word[MAX_NAME];
    (void)snprintf(word, sizeof word, " %.*s ", (int)strcspn(name, "="), name);
    const size_t size = strlen(name) + sizeof "-test.";
    char *longer = memory_alloc(size, 1);
    (void)snprintf(longer, size, "-test.%s", name);
    add(list, name != argument && strstr(FLAGS, word) ? longer : argument);
    free(longer);
}

/* "main.go", "server" for ./cmd/server or for . in there, and "net/http tests". */
static void name_target(char buffer[MAX_TEXT], const GoTarget *target)
{
    const char *first = target->operands.items[0];
    char *here = strcmp(first, ".") == 0 ? getcwd(NULL, 0) : NULL;
    const char *path = here ? here : first;
    const char *slash = strrchr(path, '/');
    const char *shown = slash && slash[1] && (here || !target->tests) ? slash + 1 : path;
    Text name = text_in(buffer, MAX_TEXT);
    text_add_printable(&name, shown, strlen(shown));
    text_add(&name, target->tests ? " tests" : "");
    free(here);
}

Build *build_start(const GoTarget *target)
{
    Build *build = memory_alloc(1, sizeof *build);
    build->lock = -1;
    build->tests = target->tests;
    for (size_t i = 0; i < target->operands.count; i++)
        add(&build->operands, target->operands.items[i]);
    for (size_t i = 0; i < target->arguments.count; i++)
        (target->tests ? add_test_argument : add)(&build->arguments, target->arguments.items[i]);

    name_target(build->result.name, target);
    return build;
}

void build_free(Build *build)
{
    if (!build)
        return;
    if (build->running) {
        child_stop(&build->child, SIGKILL);
        child_wait(&build->child);
    }
    if (build->lock >= 0)
        close(build->lock);
    free_all(build->operands.items);
    free_all(build->arguments.items);
    free(build);
}

/* --- Running a tool --- */

static bool run(Build *build, Texts command, Launch launch, Problem *problem)
{
    for (size_t i = 0; i < COUNT_OF(build->texts); i++)
        build->texts[i] = TEXT_IN(build->said[i]);
    launch.arguments = command.items;
    build->running = child_start(&build->child, &launch, false, problem);
    free_all(command.items);
    return build->running || toolchain_refuse_absence(problem);
}

/* With -v, Go names each package that it compiles on a line of its own. */
static void hear_line(Build *build, OutputStream stream, const char *line)
{
    if (stream == OUTPUT_STDERR && !strpbrk(line, " \t:")) {
        build->compiled++;
        return;
    }
    text_add_printable(&build->texts[stream], line, strlen(line));
    text_add(&build->texts[stream], "\n");
}

/* Returns false once the tool has ended, and all that it said has been heard. */
static bool listen_to_tool(Build *build, Nanos patience)
{
    struct pollfd streams[] = {[OUTPUT_STDOUT] = {build->child.output, POLLIN, 0},
                               [OUTPUT_STDERR] = {build->child.errors, POLLIN, 0}};
    size_t closed = 0;
    poll(streams, COUNT_OF(streams), (int)(patience / MILLISECOND));
    for (OutputStream stream = OUTPUT_STDOUT; stream <= OUTPUT_STDERR; stream++) {
        char bytes[MOST_SAID];
        const ssize_t size =
            streams[stream].revents ? read(streams[stream].fd, bytes, sizeof bytes) : -1;
        const char *cursor = bytes;
        for (const char *line;
             size > 0 && (line = lines_next(&build->lines[stream], &cursor, bytes + size));)
            hear_line(build, stream, line);
        closed += size == 0;
    }
    return closed < COUNT_OF(streams);
}

/* --- The steps --- */

static bool ask_go(Build *build, Problem *problem)
{
    for (char **operand = build->operands.items; *operand; operand++) {
        const EmbeddedFile *example = library_go_example(*operand);
        char path[MAX_PATH];
        if (example && !cache_write_example(example, path, problem))
            return false;
        if (example) {
            free(*operand);
            *operand = memory_copy_text(path);
        } else if (library_is_go_file(*operand) && access(*operand, F_OK) != 0) {
            problem_set(problem, "there is no such file; 'gmpscope lessons' lists the examples");
            return problem_at(problem, *operand, 0);
        }
    }
    Texts command = {0};
    add_all(&command, TOOLCHAIN_QUESTION);
    return toolchain_check_system(problem) && run(build, command, (Launch){0}, problem);
}

static bool patch(Build *build, Problem *problem)
{
    /* Whatever the user's project needs, the patcher is a plain program for this machine. */
    static const char *const PLAIN[] = {"GOFLAGS=-mod=mod", "GOWORK=off", "GO111MODULE=on",
                                        "GOTOOLCHAIN=local", NULL};
    build->first = true;
    if (!cache_write_probe(build->probe, problem))
        return false;
    Texts command = {0};
    add_all(&command, (const char *[]){"go", "run", "-v", "patcher.go", "hooks.go",
                                       build->toolchain.root, build->probe, NULL});
    return run(build, command, (Launch){.folder = build->probe, .settings = PLAIN}, problem);
}

static bool compile(Build *build, Problem *problem)
{
    char overlay[2 * MAX_PATH];
    (void)snprintf(overlay, sizeof overlay, "-overlay=%s/" CACHE_OVERLAY, build->probe);
    if (!cache_find_binary(build->probe, build->operands.items, build->tests, build->binary,
                           problem))
        return false;
    Texts command = {0};
    add_all(&command, build->tests ? (const char *[]){"go", "test", "-c", "-vet=off", NULL}
                                   : (const char *[]){"go", "build", "-v", NULL});
    add_all(&command, (const char *[]){overlay, "-trimpath=false", "-buildvcs=false", "-o",
                                       build->binary, NULL});
    add_all(&command, (const char *const *)build->operands.items);
    return run(build, command, (Launch){0}, problem);
}

/* Tests run in their package's folder. */
static bool find_folder(Build *build, Problem *problem)
{
    Texts command = {0};
    add_all(&command, (const char *[]){"go", "list", "-find", "-f", "{{.Dir}}", NULL});
    add_all(&command, (const char *const *)build->operands.items);
    return run(build, command, (Launch){0}, problem);
}

/* Starts the step's tool, or else moves on to the next step if it can. */
static bool begin_step(Build *build, Problem *problem)
{
    switch (build->step) {
    case STEP_ASK_GO:
        return ask_go(build, problem);
    case STEP_LOCK:
        if (!cache_lock_probe(&build->toolchain, build->probe, &build->lock, problem))
            return false;
        build->step += build->lock >= 0;
        return true;
    case STEP_PATCH:
        if (!cache_has_overlay(build->probe))
            return patch(build, problem);
        break;
    case STEP_COMPILE:
        close(build->lock);
        build->lock = -1;
        return compile(build, problem);
    case STEP_FIND_FOLDER:
        if (build->tests)
            return find_folder(build, problem);
        break;
    case STEP_DONE:
        return true;
    }
    build->step++;
    return true;
}

static bool judge_compiling(const Build *build, bool succeeded, Problem *problem)
{
    const char *name = build->result.name;
    const char *said = build->said[OUTPUT_STDERR];
    if (!succeeded &&
        (strstr(said, "# runtime\n") || strstr(said, "# sync\n") || strstr(said, "# syscall\n")))
        return toolchain_refuse_misfit(&build->toolchain, problem);
    if (!succeeded)
        return problem_set(problem, "Go cannot build %s; mend what it reports, and try again",
                           name);
    if (strstr(build->said[OUTPUT_STDOUT], "[no test files]"))
        return problem_set(problem,
                           "%s has no test files; to run it as a program, leave out 'test'",
                           build->operands.items[0]);
    return access(build->binary, X_OK) == 0 ||
           problem_set(problem,
                       "%s is not package main, so it cannot run; for its tests, write: gmpscope "
                       "go test PACKAGE",
                       name);
}

static bool end_step(Build *build, Problem *problem)
{
    const int status = child_wait(&build->child).status;
    const bool succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    const char *answer = build->said[OUTPUT_STDOUT];
    build->running = false;
    const Step step = build->step++;
    if (step == STEP_COMPILE)
        return judge_compiling(build, succeeded, problem);
    if (step == STEP_PATCH && !succeeded &&
        strstr(build->said[OUTPUT_STDERR], "no place for a hook"))
        return toolchain_refuse_misfit(&build->toolchain, problem);
    if (!succeeded)
        return problem_set(problem, "Go itself failed; mend what it reports, and try again");
    if (step == STEP_FIND_FOLDER)
        (void)snprintf(build->result.folder, MAX_PATH, "%.*s", (int)strcspn(answer, "\n"), answer);
    return step != STEP_ASK_GO || toolchain_read(&build->toolchain, answer, problem);
}

BuildState build_poll(Build *build, Nanos patience, Executable *executable, Problem *problem)
{
    if (build->running && !listen_to_tool(build, patience) && !end_step(build, problem))
        return BUILD_FAILED;
    while (!build->running && build->step != STEP_DONE) {
        const Step step = build->step;
        if (!begin_step(build, problem))
            return BUILD_FAILED;
        if (step == STEP_LOCK && build->lock < 0) { /* another gmpscope is patching */
            poll(NULL, 0, (int)(patience / MILLISECOND));
            break;
        }
    }
    if (build->step != STEP_DONE)
        return BUILD_UNDER_WAY;
    Texts command = {0};
    add(&command, build->binary);
    add_all(&command, (const char *const *)build->arguments.items);
    *executable = build->result;
    executable->arguments = command.items;
    executable->untried = build->toolchain.untried;
    text_copy(executable->go, sizeof executable->go, build->toolchain.name);
    return BUILD_DONE;
}

uint64_t build_progress(const Build *build)
{
    return build->compiled;
}

bool build_is_first(const Build *build)
{
    return build->first;
}

const char *build_complaints(const Build *build)
{
    return build->said[OUTPUT_STDERR];
}
