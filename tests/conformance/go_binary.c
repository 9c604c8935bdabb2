#include "tests/conformance/go_binary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "tests/conformance/translate.h"

enum { LOG_SIZE = 1 << 20 /* as in go/twin.go */ };

typedef struct {
    bool fine;
    char *output; /* the caller frees it */
    char errors[4 * MAX_TEXT];
} Result;

static void read_back(FILE *file, char *buffer, size_t size)
{
    rewind(file);
    buffer[fread(buffer, 1, size - 1, file)] = '\0';
    fclose(file);
}

/* `arguments` are for env(1): settings, then the command. */
static Result execute(const char *const *arguments)
{
    FILE *output = tmpfile();
    FILE *errors = tmpfile();
    if (!output || !errors || ftruncate(fileno(output), LOG_SIZE) != 0)
        fatal("cannot make a temporary file: %s", strerror(errno));
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(errors), STDERR_FILENO);
        execvp("env", (char *const *)arguments);
        _exit(127);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child)
        fatal("cannot start a process: %s", strerror(errno));
    Result result = {.fine = status == 0, .output = memory_alloc(LOG_SIZE, 1)};
    read_back(output, result.output, LOG_SIZE);
    read_back(errors, result.errors, sizeof result.errors);
    return result;
}

GoBinary go_binary_build(const char *go, const char *folder, Scenario *const *scenarios,
                         size_t count)
{
    GoBinary go_binary;
    char path[MAX_TEXT];
    snprintf(path, sizeof path, "%s/programs.go", folder);
    snprintf(go_binary.binary, sizeof go_binary.binary, "%s/twin", folder);
    FILE *source = fopen(path, "w");
    if (!source)
        fatal("cannot write %s: %s", path, strerror(errno));
    translate_preamble(source);
    for (size_t i = 0; i < count; i++)
        translate(source, scenarios[i]);
    if (fclose(source) != 0)
        fatal("cannot write %s: %s", path, strerror(errno));

    Result result =
        execute((const char *[]){"env", "CGO_ENABLED=0", "GOTOOLCHAIN=local", "GOWORK=off", go,
                                 "build", "-C", folder, "-buildvcs=false", "-o", "twin", NULL});
    free(result.output);
    if (!result.fine)
        fatal("%s could not build %s: %s", go, folder, result.errors);

    result = execute((const char *[]){"env", "GOTOOLCHAIN=local", go, "env", "GOVERSION", NULL});
    result.output[strcspn(result.output, "\n")] = '\0';
    text_copy(go_binary.version, sizeof go_binary.version, result.output);
    free(result.output);
    return go_binary;
}

static Ending ending_of(const Result *result, const Scenario *scenario)
{
    if (result->fine)
        return END_DONE;
    if (strstr(result->errors, "all goroutines are asleep"))
        return END_DEADLOCK;
    if (!strstr(result->errors, "closed channel") && !strstr(result->errors, "unlocked mutex"))
        fatal("the Go program for %s failed: %s", scenario->name, result->errors);
    return END_PANIC;
}

Log go_binary_run(const GoBinary *go_binary, const Scenario *scenario)
{
    char procs[MAX_NAME];
    snprintf(procs, sizeof procs, "GOMAXPROCS=%d", scenario->settings.procs);
    char cores[MAX_NAME];
    snprintf(cores, sizeof cores, "0-%ld",
             (scenario->settings.cores ? scenario->settings.cores : sysconf(_SC_NPROCESSORS_CONF)) -
                 1);
    const bool async = scenario->settings.preempt == PREEMPT_ASYNC;
    const Result result =
        execute((const char *[]){"env", procs, "GOGC=off", "GOTRACEBACK=none",
                                 async ? "GODEBUG=" : "GODEBUG=asyncpreemptoff=1", "taskset", "-c",
                                 cores, go_binary->binary, scenario->name, NULL});
    Log log = {.ending = ending_of(&result, scenario)};
    char *rest = NULL;
    for (char *line = strtok_r(result.output, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        char *field = NULL;
        const int64_t value = strtoll(line + 1, &field, 10);
        const int32_t p = (int32_t)strtol(field, &field, 10);
        log_add(&log, (RecordKind)line[0], value, p, field + (*field == ' '));
    }
    free(result.output);
    return log;
}
