#include "app/watch/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "engine/base/memory.h"

enum { OUTPUT, ERRORS, ENDED, CONTROL, FAILURE, CHANNELS };
enum { OURS, THEIRS };

static const Nanos GRACE = 2 * SECOND;

static void write_message(int channel, const void *what, size_t size)
{
    while (write(channel, what, size) < 0 && errno == EINTR) {
    }
}

static bool read_message(int channel, void *what, size_t size)
{
    ssize_t got = 0;
    do
        got = read(channel, what, size);
    while (got < 0 && errno == EINTR);
    return got == (ssize_t)size;
}

static _Noreturn void report_errno_and_exit(int channel)
{
    const int error = errno;
    write_message(channel, &error, sizeof error);
    _exit(EXIT_FAILURE);
}

static _Noreturn void exec_program(const Launch *launch, int channels[CHANNELS][2])
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* in case the supervisor is killed along with us */
#endif
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    dup2(channels[OUTPUT][THEIRS], STDOUT_FILENO);
    dup2(channels[ERRORS][THEIRS], STDERR_FILENO);
    const int failure = channels[FAILURE][THEIRS];
    if (launch->through_go && dup2(STDERR_FILENO, DIRECT_STDERR) < 0)
        report_errno_and_exit(failure);
    const Passed passed = launch->passed;
    if ((passed.theirs > 0 && dup2(passed.ours, passed.theirs) < 0) ||
        (launch->folder && chdir(launch->folder) != 0))
        report_errno_and_exit(failure);
    if (launch->variable)
        setenv(launch->variable, launch->value, 1);
    for (const char *const *setting = launch->settings; setting && *setting; setting++)
        putenv(memory_copy_text(*setting));
    execvp(launch->arguments[0], launch->arguments);
    report_errno_and_exit(failure);
}

/* On Linux the supervisor inherits every orphan, also those that left the program's group. */
static void kill_orphans(void)
{
#ifdef __linux__
    char path[MAX_NAME];
    (void)snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
    for (bool killed = true; killed;) {
        char list[4096] = "";
        const int file = open(path, O_RDONLY | O_CLOEXEC);
        killed = false;
        if (file < 0 || read(file, list, sizeof list - 1) < 0)
            return;
        close(file);
        char *end = list;
        for (long pid; (pid = strtol(end, &end, 10)) > 0 && *end == ' ';)
            if (kill((pid_t)pid, SIGKILL) == 0 && waitpid((pid_t)pid, NULL, 0) > 0)
                killed = true;
    }
#endif
}

static void on_child(int number)
{
    (void)number;
}

/* Reaps orphans, but not the program: while it is a zombie, its group's number cannot be reused. */
static bool has_ended(pid_t program)
{
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == program)
            return true;
        if (info.si_pid == 0)
            return false;
        waitpid(info.si_pid, NULL, 0);
    }
}

/* Returns once the program has ended, its grace has run out, or we have gone. */
static bool await_end(pid_t program, int control)
{
    sigset_t mask;
    sigfillset(&mask);
    sigdelset(&mask, SIGCHLD);
    Nanos deadline = NEVER;
    for (Nanos left; !has_ended(program) && (left = deadline - nanos_wall()) > 0;) {
        fd_set readable;
        FD_ZERO(&readable);
        FD_SET(control, &readable);
        const struct timespec wait = {left / SECOND, left % SECOND};
        if (pselect(control + 1, &readable, NULL, NULL, deadline == NEVER ? NULL : &wait, &mask) <=
            0)
            continue;
        int number = 0;
        if (!read_message(control, &number, sizeof number))
            return true;
        kill(-program, number);
        deadline = nanos_min(deadline, nanos_wall() + GRACE);
    }
    return deadline != NEVER;
}

static _Noreturn void supervise(const Launch *launch, int channels[CHANNELS][2], bool shares_stdin)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = on_child}, NULL);
    setsid();
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, "gmp-keeper");
#endif
    for (size_t i = 0; i < CHANNELS; i++)
        close(channels[i][OURS]);
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = shares_stdin ? STDOUT_FILENO : STDIN_FILENO; stream <= STDERR_FILENO;
         stream++)
        dup2(nothing, stream);
    const pid_t program = fork();
    if (program < 0)
        report_errno_and_exit(channels[FAILURE][THEIRS]);
    if (program == 0)
        exec_program(launch, channels);
    setpgid(program, program);
    close(STDIN_FILENO);
    close(channels[OUTPUT][THEIRS]);
    close(channels[ERRORS][THEIRS]);
    close(channels[FAILURE][THEIRS]);

    ChildEnd end;
    memset(&end, 0, sizeof end);
    end.stopped = await_end(program, channels[CONTROL][THEIRS]);
    kill(-program, SIGKILL);
    kill(program, SIGKILL);
    waitpid(program, &end.status, 0);
    kill_orphans();
    write_message(channels[ENDED][THEIRS], &end, sizeof end);
    _exit(EXIT_SUCCESS);
}

/* The control channel is a socket, because writing to one whose reader has gone need not raise
 * SIGPIPE. */
static bool open_channels(int channels[CHANNELS][2])
{
    for (size_t i = 0; i < CHANNELS; i++) {
        if ((i == CONTROL ? socketpair(AF_UNIX, SOCK_STREAM, 0, channels[i]) : pipe(channels[i])) !=
            0)
            return false;
        fcntl(channels[i][OURS], F_SETFD, FD_CLOEXEC);
        fcntl(channels[i][THEIRS], F_SETFD, FD_CLOEXEC);
    }
    return true;
}

static void close_side(int channels[CHANNELS][2], size_t side)
{
    for (size_t i = 0; i < CHANNELS; i++)
        if (channels[i][side] >= 0)
            close(channels[i][side]);
}

static const char *advice_on(const char *name, int error)
{
    struct stat about;
    const char *ending = strrchr(name, '.');
    if (stat(name, &about) != 0)
        return "";
    if (S_ISDIR(about.st_mode) || (ending && strcmp(ending, ".go") == 0))
        return "; for Go source, put go run before its name";
    return error == ENOENT && !strchr(name, '/') ? "; put ./ before its name" : "";
}

bool child_start(Child *child, const Launch *launch, bool shares_stdin, Problem *problem)
{
    int channels[CHANNELS][2];
    memset(channels, -1, sizeof channels);
    const pid_t supervisor = open_channels(channels) ? fork() : -1;
    int error = errno;
    if (supervisor == 0)
        supervise(launch, channels, shares_stdin);
    close_side(channels, THEIRS);
    if (supervisor > 0 && !read_message(channels[FAILURE][OURS], &error, sizeof error)) {
        close(channels[FAILURE][OURS]);
        *child = (Child){supervisor, channels[OUTPUT][OURS], channels[ERRORS][OURS],
                         channels[ENDED][OURS], channels[CONTROL][OURS]};
        return true;
    }
    close_side(channels, OURS);
    if (supervisor > 0)
        waitpid(supervisor, NULL, 0);
    const char *name = launch->arguments[0];
    problem_set(problem, "cannot run it: %s%s", strerror(error), advice_on(name, error));
    return problem_at(problem, name, 0);
}

void child_stop(const Child *child, int signal)
{
    (void)send(child->control, &signal, sizeof signal, MSG_NOSIGNAL);
}

ChildEnd child_wait(Child *child)
{
    ChildEnd end = {0};
    if (!read_message(child->ended, &end, sizeof end))
        end = (ChildEnd){.status =
                             SIGKILL}; /* the supervisor was killed, and took the program along */
    while (waitpid(child->supervisor, NULL, 0) < 0 && errno == EINTR) {
    }
    close(child->output);
    close(child->errors);
    close(child->ended);
    close(child->control);
    return end;
}
