/* Usage: soak [--live] [--log] FIRST COUNT
 * Runs the trials of COUNT seeds, and stops at the first that fails. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/fatal.h"
#include "engine/base/nanos.h"
#include "tests/soak/trial.h"

enum { SECONDS_A_TRIAL = 60, TRIALS_A_REPORT = 100000 };

/* Written before each trial, since a signal handler can format nothing. */
static char how_to_repeat[128];

static void write_error(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(EXIT_FAILURE);
}

static void write_how_to_repeat(void)
{
    write_error(how_to_repeat);
}

static void on_signal(int number)
{
    write_error(number == SIGALRM ? "FAILED: the engine is stuck in a loop\n"
                                  : "FAILED: the engine crashed\n");
    write_how_to_repeat();
    _exit(EXIT_FAILURE);
}

static bool read_number(const char *word, uint64_t *number)
{
    char *end = NULL;
    *number = strtoull(word, &end, 10);
    return word[0] >= '0' && word[0] <= '9' && *end == '\0';
}

static bool read_arguments(char **words, TrialOptions *options, uint64_t *count)
{
    for (; *words && strncmp(*words, "--", 2) == 0; words++) {
        if (strcmp(*words, "--live") == 0)
            options->live = true;
        else if (strcmp(*words, "--log") == 0)
            options->log = stdout;
        else
            return false;
    }
    return words[0] && words[1] && !words[2] && read_number(words[0], &options->seed) &&
           read_number(words[1], count);
}

int main(int argc, char **argv)
{
    TrialOptions options = {0};
    uint64_t count = 0;
    if (argc < 1 || !read_arguments(argv + 1, &options, &count)) {
        fputs("usage: soak [--live] [--log] FIRST COUNT\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    static const int signals[] = {SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], on_signal);
    fatal_add_cleanup(write_how_to_repeat);

    const Nanos start = nanos_wall();
    uint64_t events = 0;
    for (uint64_t done = 1; done <= count; done++, options.seed++) {
        (void)snprintf(how_to_repeat, sizeof how_to_repeat, "To repeat it: make soak%s SEED=%llu\n",
                       options.live ? "-live" : "", (unsigned long long)options.seed);
        alarm(SECONDS_A_TRIAL);
        const Verdict verdict = trial_run(&options);
        if (verdict.fault[0] != '\0') {
            fprintf(stderr, "FAILED: %s\n%s", verdict.fault, how_to_repeat);
            return EXIT_FAILURE;
        }
        events += verdict.events;
        if (done % TRIALS_A_REPORT == 0 || done == count)
            printf("%s seeds passed: %s events in %s\n", count_label(done).text,
                   count_label(events).text, nanos_label(nanos_wall() - start).text);
    }
    return EXIT_SUCCESS;
}
