#include "app/probe/toolchain.h"

#include <stdlib.h>
#include <string.h>

#define GET_GO "install one from https://go.dev/dl, and put it on your PATH"
#define OR_WATCH "'gmpscope watch -- go run FILE.go' shows less, but works with any Go"

enum { OLDEST_MINOR = 24, NEWEST_MINOR = 26 };
enum { ROOT, VERSION, MODULE_CACHE, SYSTEM, MACHINE, HOST_MACHINE, ANSWERS };

const char *const TOOLCHAIN_QUESTION[] = {"go",   "env",    "GOROOT",     "GOVERSION", "GOMODCACHE",
                                          "GOOS", "GOARCH", "GOHOSTARCH", NULL};

bool toolchain_check_system(Problem *problem)
{
#ifdef __linux__
    (void)problem;
    return true;
#else
    return problem_set(problem, "the probe runs only on Linux; " OR_WATCH);
#endif
}

bool toolchain_refuse_absence(Problem *problem)
{
    return problem_set(problem, "this needs " TRIED_GOS ", and no 'go' can be run; " GET_GO);
}

bool toolchain_refuse_misfit(const Toolchain *toolchain, Problem *problem)
{
    return problem_set(problem,
                       "the probe does not fit the runtime of %s in %s; use an unchanged " TRIED_GOS
                       ". " OR_WATCH,
                       toolchain->name, toolchain->root);
}

bool toolchain_read(Toolchain *toolchain, const char *answer, Problem *problem)
{
    char lines[ANSWERS][MAX_PATH];
    for (size_t i = 0; i < ANSWERS; i++) {
        const size_t length = strcspn(answer, "\n");
        (void)snprintf(lines[i], MAX_PATH, "%.*s", (int)length, answer);
        answer += length + (answer[length] == '\n');
    }
    const char *number = strstr(lines[VERSION], "go1.");
    const long minor = number ? strtol(number + strlen("go1."), NULL, 10) : 0;
    text_copy(toolchain->root, sizeof toolchain->root, lines[ROOT]);
    Text name = TEXT_IN(toolchain->name);
    text_add(&name, number ? "Go " : "a Go before 1.16"); /* which has no GOVERSION */
    if (number)
        text_add_bytes(&name, number + 2, strcspn(number + 2, " -"));
    toolchain->untried = minor > NEWEST_MINOR;

    const size_t cache_length = strlen(lines[MODULE_CACHE]);
    if (minor < OLDEST_MINOR)
        return problem_set(problem,
                           "this needs " TRIED_GOS ", and yours is %s; " GET_GO ". " OR_WATCH,
                           toolchain->name);
    if (cache_length > 0 && strncmp(lines[ROOT], lines[MODULE_CACHE], cache_length) == 0 &&
        lines[ROOT][cache_length] == '/')
        return problem_set(problem,
                           "go.mod or GOTOOLCHAIN has fetched %s into the module cache, where Go "
                           "allows no overlay; "
                           "install that version from https://go.dev/dl, or set GOTOOLCHAIN=local",
                           toolchain->name);
    if (strcmp(lines[SYSTEM], "linux") != 0 || strcmp(lines[MACHINE], lines[HOST_MACHINE]) != 0)
        return problem_set(
            problem, "Go is set to build for %s/%s, which cannot run here; unset GOOS and GOARCH",
            lines[SYSTEM], lines[MACHINE]);
    if (strcmp(lines[MACHINE], "amd64") != 0 && strcmp(lines[MACHINE], "arm64") != 0)
        return problem_set(problem, "the probe is for amd64 and arm64, not %s; " OR_WATCH,
                           lines[MACHINE]);
    return true;
}
