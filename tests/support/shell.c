#include "tests/support/shell.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"

enum { MAX_ARGS = 64 };

static void set_environment(const char *home, const PtyOptions *options)
{
    static const char *const inherited[] = {
        "LC_ALL",          "LC_CTYPE",      "NO_COLOR",       "LINES",          "COLUMNS",
        "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME",
    };
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        unsetenv(inherited[i]);
    setenv("HOME", home, 1);
    setenv("LANG", "C.UTF-8", 1);
    setenv("TERM", options->term ? options->term : "xterm-256color", 1);
    for (const char *const *entry = options->env; entry && *entry; entry++) {
        char name[MAX_NAME];
        Text text = TEXT_IN(name);
        text_add_bytes(&text, *entry, strcspn(*entry, "="));
        if ((*entry)[text.length])
            setenv(name, *entry + text.length + 1, 1);
        else
            unsetenv(name);
    }
}

static _Noreturn void run_program(int terminal, const char *home, const PtyOptions *options)
{
    setpgid(0, 0);
    tcsetpgrp(terminal, getpid());
    for (int number = 1; number < NSIG; number++)
        (void)signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(terminal, fd);
    int ends[2];
    if (options->input && pipe(ends) == 0) {
        dprintf(ends[1], "%s", options->input);
        close(ends[1]);
        dup2(ends[0], STDIN_FILENO);
    }
    set_environment(home, options);
    if (options->stand_in)
        _exit(options->stand_in());

    const char *binary = getenv("GMPSCOPE");
    char *argv[MAX_ARGS] = {memory_copy_text(binary ? binary : "build/gmpscope")};
    for (size_t i = 0; options->args && options->args[i] && i + 2 < MAX_ARGS; i++)
        argv[i + 1] = memory_copy_text(options->args[i]);
    if (options->memory)
        setrlimit(RLIMIT_AS, &(struct rlimit){options->memory, options->memory});
    execv(argv[0], argv);
    perror(argv[0]);
    _exit(127);
}

void shell_run(int terminal, const char *home, const PtyOptions *options, int reports)
{
    setsid();
    ioctl(terminal, TIOCSCTTY, 0);
    (void)signal(SIGHUP, SIG_IGN);
    (void)signal(SIGTTOU, SIG_IGN);
    const pid_t program = fork();
    if (program == 0)
        run_program(terminal, home, options);
    int report = program;
    while (write(reports, &report, sizeof report) > 0 && waitpid(program, &report, WUNTRACED) > 0)
        continue;
    /* Leaving would hang the terminal up, so stay until the test lets go of it. */
    poll(&(struct pollfd){.fd = terminal}, 1, -1);
    _exit(0);
}
