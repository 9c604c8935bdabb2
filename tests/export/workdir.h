/* A scratch folder in which a test runs the real binary's `export`, and reads what it wrote. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <dirent.h>
#include <fcntl.h>
#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/base/memory.h"
#include "tests/support/folder.h"
#include "tests/support/pty.h"

typedef struct {
    char *folder, *binary;
    int home;             /* the folder that the test was in */
    const char *variable; /* "NAME=value" for the program, or NULL */
    rlim_t largest_file;  /* or 0 */
    char *kept[64];       /* what workdir_read has given */
    size_t kept_count, size;
} Workdir;

static inline int workdir_setup(void **state)
{
    Workdir *workdir = *state = memory_alloc(1, sizeof *workdir);
    workdir->binary = realpath(getenv("GMPSCOPE") ? getenv("GMPSCOPE") : "build/gmpscope", NULL);
    workdir->folder = folder_make();
    workdir->home = open(".", O_RDONLY | O_CLOEXEC);
    return workdir->binary ? chdir(workdir->folder) : -1;
}

static inline int workdir_teardown(void **state)
{
    Workdir *workdir = *state;
    const int result = fchdir(workdir->home);
    close(workdir->home);
    folder_remove(workdir->folder);
    for (size_t i = 0; i < workdir->kept_count; i++)
        free(workdir->kept[i]);
    free(workdir->binary);
    free(workdir);
    return result;
}

#define WORKDIR_TEST(test) cmocka_unit_test_setup_teardown(test, workdir_setup, workdir_teardown)

static inline void workdir_write(const char *name, const char *text)
{
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

/* The whole file, for as long as the workdir lasts. Its size is left in `size`. */
static inline char *workdir_read(Workdir *workdir, const char *name)
{
    struct stat about = {0};
    FILE *file = fopen(name, "r");
    if (!file || stat(name, &about) != 0)
        fail_msg("there is no %s", name);
    char *bytes = memory_alloc((size_t)about.st_size + 1, 1);
    workdir->size = fread(bytes, 1, (size_t)about.st_size, file);
    fclose(file);
    assert_true(workdir->kept_count < sizeof workdir->kept / sizeof workdir->kept[0]);
    return workdir->kept[workdir->kept_count++] = bytes;
}

/* Runs a program, found on the PATH unless it is "gmpscope", with its output in .out and .err. */
static inline pid_t workdir_start(Workdir *workdir, const char *const *words)
{
    const pid_t child = fork();
    if (child != 0)
        return child;
    dup2(open(".out", O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
    dup2(open(".err", O_WRONLY | O_CREAT | O_TRUNC, 0600), STDERR_FILENO);
    setenv("XDG_CONFIG_HOME", workdir->folder, 1);
    setenv("XDG_DATA_HOME", workdir->folder, 1);
    if (workdir->variable)
        putenv((char *)workdir->variable);
    if (workdir->largest_file > 0)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){workdir->largest_file, workdir->largest_file});
    execvp(strcmp(words[0], "gmpscope") == 0 ? workdir->binary : words[0], (char *const *)words);
    _exit(127);
}

static inline int workdir_wait(pid_t child)
{
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static inline void workdir_expect(Workdir *workdir, int status, const char *said,
                                  const char *const *words)
{
    const int actual = workdir_wait(workdir_start(workdir, words));
    char *error = workdir_read(workdir, ".err");
    workdir->kept_count--;
    if (actual != status || (said[0] ? !strstr(error, said) : error[0] != '\0'))
        fail_msg("wanted status %d and '%s', not %d and '%s'", status, said, actual, error);
    free(error);
}

/* The first must succeed in silence; the second must end so, with these words on stderr. */
#define EXPORT(workdir, ...) EXPORT_SAYS(workdir, 0, "", __VA_ARGS__)
#define EXPORT_SAYS(workdir, status, said, ...)                                                    \
    workdir_expect(workdir, status, said, WORDS("gmpscope", "export", __VA_ARGS__))

/* Of those that are not hidden. */
static inline size_t workdir_count_files(void)
{
    size_t count = 0;
    DIR *folder = opendir(".");
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    if (folder)
        closedir(folder);
    return count;
}

#define assert_holds(text, part)                                                                   \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        if (!strstr(whole, part))                                                                  \
            fail_msg("no '%s' in:\n%.6000s", part, whole);                                         \
    } while (0)

static inline const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Eight workers, three steals and three captions, in 30ms. */
#define POOL                                                                                       \
    "title Pool\nset speed 1/20\nfunc worker\ncpu 10ms\nend\n"                                     \
    "func main\ngo worker x8\nwait\nend\n"                                                         \
    "at 0 say Eight start.\nwhen steal 1 say One thief.\nwhen end say Over.\n"

#define HOSTILE                                                                                    \
    "</text><script>a(\"b\\\")</script> &lt; ]]> \033[2J\033]0;x\007 \xc2\x9b \xef\xbf\xbf'"
#define HOSTILE_START "</text><script>a(\"b\\\")</script> &lt; ]]>"
