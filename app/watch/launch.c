#include "app/watch/launch.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/memory.h"

static const Nanos USUAL_INTERVAL = 100 * MILLISECOND;

/* The value travels in a variable, so nothing of the user's is ever read by this shell. The
 * descriptor goes by its path, because sh's >& need not take more than one digit. */
static const char WRAPPER[] =
    "-exec=/bin/sh -c 'export GODEBUG=\"$GMPSCOPE_GODEBUG\"; exec \"$@\" 2>/dev/fd/199' sh";
_Static_assert(DIRECT_STDERR == 199, "WRAPPER names it");

/* The last one wins in Go too. NULL if there is none. */
static const char *value_of(const char *godebug, const char *key)
{
    const char *value = NULL;
    for (const char *at = godebug; *at; at += strcspn(at, ","), at += *at == ',')
        if (strncmp(at, key, strlen(key)) == 0)
            value = at + strlen(key);
    return value;
}

static char *extend_godebug(const char *own, Nanos every)
{
    const size_t size = strlen(own) + MAX_NAME;
    Text text = text_in(memory_alloc(size, 1), size);
    const char *interval = value_of(own, "schedtrace=");
    text_add_bytes(&text, own, strlen(own));
    if (every > 0 || !interval || *interval < '1' || *interval > '9') {
        const Nanos ms = (every > 0 ? every : USUAL_INTERVAL) / MILLISECOND;
        text_addf(&text, "%sschedtrace=%" PRId64, own[0] ? "," : "",
                  nanos_min(nanos_max(ms, 1), INT32_MAX));
    }
    if (!value_of(own, "scheddetail="))
        text_add(&text, ",scheddetail=1");
    return text.data;
}

/* The index after go's -C and its folder, which must come first, if they are at `at`. */
static size_t past_folder(const Words *command, size_t at)
{
    const char *word = at < command->count ? command->items[at] : "";
    if (strcmp(word, "-C") == 0 && at + 1 < command->count)
        return at + 2;
    return strncmp(word, "-C=", 3) == 0 ? at + 1 : at;
}

/* The index of `run` or `test`, or 0 for any other command. */
static size_t find_verb(const Words *command)
{
    const char *slash = strrchr(command->items[0], '/');
    const char *name = slash ? slash + 1 : command->items[0];
    const bool is_go =
        strcmp(name, "go") == 0 || strcmp(name, "gotip") == 0 || strncmp(name, "go1.", 4) == 0;
    const size_t at = past_folder(command, 1);
    const char *verb = is_go && at < command->count ? command->items[at] : "";
    return strcmp(verb, "run") == 0 || strcmp(verb, "test") == 0 ? at : 0;
}

static char *joined(const char *first, const char *second)
{
    const size_t size = strlen(first) + strlen(second) + 2;
    char *text = memory_alloc(size, 1);
    (void)snprintf(text, size, "%s %s", first, second);
    return text;
}

/* The user's own -exec would replace ours, so ours is made to run it. `go run` gives all that
 * follows its package to the program, and `go test` all that follows -args. */
static void wrap_own_exec(char **arguments, bool testing)
{
    for (char **at = arguments; *at && strcmp(*at, "-args") != 0; at++) {
        const char *flag = *at + strspn(*at, "-");
        if (flag == *at && !testing && (at == arguments || strchr(at[-1], '=') || at[-1][0] != '-'))
            return;
        const bool attached = flag != *at && strncmp(flag, "exec=", 5) == 0;
        if (!attached && (flag == *at || strcmp(flag, "exec") != 0 || !at[1]))
            continue;
        at += !attached;
        char *own = *at;
        *at = attached ? joined(WRAPPER, flag + 5) : joined(strchr(WRAPPER, '=') + 1, own);
        free(own);
    }
}

Launch launch_plan(const Words *command, const char *godebug, Nanos every)
{
    /* A cached result runs nothing, and packages that run at once would be mixed up. */
    static const char *const ADDED[] = {WRAPPER, "-count=1", "-p=1"};
    const size_t verb = find_verb(command);
    const bool testing = verb > 0 && strcmp(command->items[verb], "test") == 0;
    const size_t added = testing ? COUNT_OF(ADDED) : verb > 0;
    const size_t split = verb > 0 ? past_folder(command, verb + 1) : command->count;
    char **arguments = memory_alloc(command->count + added + 1, sizeof(char *));
    for (size_t i = 0; i < command->count; i++)
        arguments[i < split ? i : i + added] = memory_copy_text(command->items[i]);
    for (size_t i = 0; i < added; i++)
        arguments[split + i] = memory_copy_text(ADDED[i]);
    wrap_own_exec(arguments + split + added, testing);
    return (Launch){.arguments = arguments,
                    .variable = verb > 0 ? "GMPSCOPE_GODEBUG" : "GODEBUG",
                    .value = extend_godebug(godebug ? godebug : "", every),
                    .through_go = verb > 0};
}

void launch_free(Launch *launch)
{
    for (char **argument = launch->arguments; argument && *argument; argument++)
        free(*argument);
    free(launch->arguments);
    free(launch->value);
    *launch = (Launch){0};
}

static int open_program(const char *name)
{
    const char *path = getenv("PATH");
    if (strchr(name, '/') || !path)
        return open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    for (; *path; path += strcspn(path, ":"), path += *path == ':') {
        char file[PATH_MAX];
        (void)snprintf(file, sizeof file, "%.*s/%s", (int)strcspn(path, ":"), path, name);
        if (access(file, X_OK) == 0)
            return open(file, O_RDONLY | O_CLOEXEC);
    }
    return -1;
}

/* The linker aligns the mark to 16 bytes, so no read of whole blocks splits it. */
bool launch_is_go_binary(const char *name)
{
    static const char MARK[] = "\xff Go buildinf:";
    const int file = open_program(name);
    char block[1 << 16];
    bool found = false;
    for (ssize_t size; file >= 0 && !found && (size = read(file, block, sizeof block)) > 0;)
        found = memmem(block, (size_t)size, MARK, strlen(MARK)) != NULL;
    if (file >= 0)
        close(file);
    return found;
}
