#include "tests/support/capture.h"

#include <setjmp.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "tests/support/folder.h"

static void read_back(FILE *file, char *buffer, size_t size)
{
    rewind(file);
    buffer[fread(buffer, 1, size - 1, file)] = '\0';
    fclose(file);
}

const Result *shell(const char *command)
{
    static Result result;
    char *binary = realpath(getenv("GMPSCOPE") ? getenv("GMPSCOPE") : "build/gmpscope", NULL);
    char *home = folder_make();
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    assert_true(binary && out && err);
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        execlp("sh", "sh", "-c",
               "binary=$1; export HOME=\"$2\"; unset XDG_DATA_HOME XDG_CONFIG_HOME; cd; "
               "gmpscope() { \"$binary\" \"$@\"; }; eval \"$3\"",
               "sh", binary, home, command, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    read_back(out, result.out, sizeof result.out);
    read_back(err, result.err, sizeof result.err);
    folder_remove(home);
    free(binary);
    return &result;
}

const char *output_of(const char *command)
{
    const Result *result = shell(command);
    assert_string_equal(result->err, "");
    assert_int_equal(result->status, 0);
    return result->out;
}

void skip_without(const char *tool)
{
    const char *argv[] = {"sh", "-c", "command -v \"$0\" >/dev/null", tool, NULL};
    pid_t child = 0;
    int status = 0;
    assert_int_equal(posix_spawnp(&child, "sh", NULL, NULL, (char **)argv, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    if (status != 0 && getenv("CI"))
        fail_msg("%s is not installed; add it to CI_NEEDS in the Makefile", tool);
    if (status != 0)
        skip();
}
