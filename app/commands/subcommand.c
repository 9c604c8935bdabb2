#include "app/commands/subcommand.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "app/cli/config.h"
#include "app/commands/usage.h"
#include "app/lessons/library.h"
#include "engine/base/input.h"
#include "engine/base/version.h"

enum {
    RUN_FLAGS = FLAGS_SCENARIO | FLAGS_SCREEN | FLAGS_OUTPUT | FLAGS_NOTES,
    RUN_FORMATS = 1 << FORMAT_TEXT | 1 << FORMAT_JSON | 1 << FORMAT_EVENTS | 1 << FORMAT_LOG,
};

// clang-format off
static const Subcommand SUBCOMMANDS[] = {
    {"run", "[LESSON|FILE...]", "Play lessons or scenario files, in order",
     .example = "dice --set dc=16 --do 'at 20ms burst 100'",
     .most = SIZE_MAX,
     .syntax = {.groups = RUN_FLAGS | FLAGS_PLAIN | FLAGS_RECORD | FLAGS_FILE,
                .formats = RUN_FORMATS},
     .run = run_main},
    {"go", "[test] FILE.go...|PACKAGE", "Run and poke a Go program on Go's own scheduler",
     .example = "main.go --procs 4 --set dice=on -- its arguments", .fewest = 1, .most = SIZE_MAX,
     .syntax = {.groups = RUN_FLAGS | FLAGS_PLAIN | FLAGS_RECORD | FLAGS_FILE,
                .formats = RUN_FORMATS,
                .unlisted = FLAGS_CLOCK},
     .later = true, .run = go_main},
    {"replay", "RECORDING", "Play a recording again, or explore it",
     .example = "talk.gmprec --explore", .fewest = 1, .most = 1,
     .syntax = {.groups = FLAGS_SCREEN | FLAGS_OUTPUT | FLAGS_PLAIN | FLAGS_NOTES | FLAGS_REPLAY,
                .formats = RUN_FORMATS},
     .run = replay_main},
    {"sweep", "LESSON|FILE", "Run many seeds and settings, and plot the result",
     .example = "dice --vary dc=1..20 --runs 200", .fewest = 1, .most = 1,
     .syntax = {.groups = (RUN_FLAGS & ~FLAGS_NOTES) | FLAGS_VARY | FLAGS_SWEEP | FLAGS_FILE,
                .formats = 1 << FORMAT_TEXT | 1 << FORMAT_CSV | 1 << FORMAT_JSON,
                .unlisted = FLAGS_CLOCK | FLAGS_SPEED},
     .repeatable = true, .run = sweep_main},
    {"compare", "LESSON|FILE...", "Race up to four settings or files on one seed",
     .example = "dice --vary dc=1,20", .fewest = 1, .most = 4,
     .syntax = {.groups = RUN_FLAGS | FLAGS_VARY,
                .formats = RUN_FORMATS,
                .unlisted = FLAGS_CLOCK},
     .repeatable = true, .run = compare_main},
    {"watch", "FILE | -- PROGRAM", "Watch a real Go program, its log or its trace",
     .example = "-- go run .", .fewest = 1, .most = SIZE_MAX,
     .syntax = {.groups = (RUN_FLAGS & ~FLAGS_SCENARIO) | FLAGS_PLAIN | FLAGS_WATCH |
                          FLAGS_RECORD | FLAGS_FILE,
                .formats = RUN_FORMATS},
     .run = watch_main},
    {"lessons", "", "List the lessons, and your own", .run = lessons_main},
    {"show", "LESSON|RECORDING", "Print a lesson's text, or a recording's script",
     .example = "steal > mine.gmp", .fewest = 1, .most = 1, .run = show_main},
    {"edit", "RECORDING SCRIPT", "Mend a recording's captions, notes and pace",
     .example = "talk.gmprec talk.txt -o fixed.gmprec", .fewest = 2, .most = 2,
     .syntax = {.groups = FLAGS_EDIT | FLAGS_FILE},
     .later = true, .run = edit_main},
    {"check", "FILE...", "Find a scenario's mistakes without running it",
     .example = "mine.gmp", .fewest = 1, .most = SIZE_MAX,
     .syntax = {.groups = FLAGS_SCENARIO},
     .run = check_main},
    {"quiz", "LESSON|FILE", "Print a student's homework, or its answers",
     .example = "quiz-steal --seed s1234 --answers", .fewest = 1, .most = 1,
     .syntax = {.groups = FLAGS_SCENARIO | FLAGS_VARY | FLAGS_QUIZ,
                .formats = 1 << FORMAT_TEXT | 1 << FORMAT_JSON,
                .unlisted = FLAGS_CLOCK | FLAGS_SPEED},
     .repeatable = true, .later = true, .run = quiz_main},
    {"export", "WHAT -o FILE", "Make a picture, a video, a web deck or a trace",
     .example = "steal -o steal.gif --theme light", .fewest = 1, .most = SIZE_MAX,
     .syntax = {.groups = FLAGS_SCENARIO | FLAGS_SCREEN | FLAGS_VARY | FLAGS_REPLAY | FLAGS_FILE |
                          FLAGS_EXPORT,
                .unlisted = FLAGS_CLOCK},
     .repeatable = true, .run = export_main},
};
// clang-format on

const Subcommand *subcommand_at(size_t index)
{
    return index < COUNT_OF(SUBCOMMANDS) ? &SUBCOMMANDS[index] : NULL;
}

static const Subcommand *find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(SUBCOMMANDS); i++)
        if (strcmp(name, SUBCOMMANDS[i].name) == 0)
            return &SUBCOMMANDS[i];
    return NULL;
}

/* A first word that is neither a lesson nor a file may be a slip for a subcommand. */
static bool check_first_word(const char *word, Problem *problem)
{
    const char *names[COUNT_OF(SUBCOMMANDS)];
    for (size_t i = 0; i < COUNT_OF(SUBCOMMANDS); i++)
        names[i] = SUBCOMMANDS[i].name;
    if (strpbrk(word, "./") || !nearest_word(word, names, COUNT_OF(names)) || library_has(word))
        return true;
    return problem_unknown(problem, "subcommand", word, names, COUNT_OF(names));
}

static bool check_operands(const Subcommand *subcommand, const Words *operands, Problem *problem)
{
    if (operands->count < subcommand->fewest)
        return problem_set(problem, "%s needs more; write: gmpscope %s %s", subcommand->name,
                           subcommand->name, subcommand->operands);
    if (operands->count > subcommand->most)
        return problem_set(problem, "unexpected '%s'; write: gmpscope %s%s%s",
                           operands->items[subcommand->most], subcommand->name,
                           subcommand->operands[0] ? " " : "", subcommand->operands);
    return true;
}

/* Only then is the config file read: output for files and scripts is the same for every user. */
static bool opens_dashboard(const Subcommand *subcommand, const Options *options)
{
    const uint32_t both = FLAGS_SCREEN | FLAGS_OUTPUT;
    return (subcommand->syntax.groups & (both | FLAGS_SWEEP)) == both && !options->headless &&
           isatty(STDOUT_FILENO);
}

static void make_repeatable(const Subcommand *subcommand, Options *options)
{
    bool wants_live = false;
    for (size_t i = 0; i < options->sets.count; i++)
        wants_live = wants_live || strcasecmp(options->sets.items[i], "clock=live") == 0;
    if (wants_live)
        (void)fprintf(stderr,
                      "gmpscope: warning: with %s, a scenario runs in lockstep; for real threads, "
                      "use gmpscope run --live, and keep the run with --record\n",
                      subcommand->name);
    options->repeatable = true;
    options_add_set(options, "clock=lockstep");
}

/* `named` is the subcommand that the user typed, or NULL. */
static Status carry_out(const Subcommand *named, Options *options)
{
    const Subcommand *subcommand = named ? named : &SUBCOMMANDS[0];
    Problem problem;
    if (options->help) {
        usage_print(named, stdout);
        return STATUS_FINE;
    }
    if (options->version) {
        puts("gmpscope " GMPSCOPE_VERSION);
        return STATUS_FINE;
    }
    if (!check_operands(subcommand, &options->operands, &problem) ||
        (!named && options->operands.count > 0 &&
         !check_first_word(options->operands.items[0], &problem)))
        return status_refuse(&problem);
    if (subcommand->repeatable)
        make_repeatable(subcommand, options);
    for (size_t i = 0; i < options->operands.count; i++)
        input_expect(options->operands.items[i]);
    if (options->theme)
        input_expect(options->theme);
    if (options->notes && !opens_dashboard(subcommand, options)) {
        problem_set(&problem, "--notes goes with the dashboard, and this run has none");
        return status_refuse(&problem);
    }
    Config config;
    if (opens_dashboard(subcommand, options) && !options->no_config) {
        if (!config_load(&config, &problem))
            return status_refuse(&problem);
        config_apply(&config, options);
    }
    return subcommand->run(options);
}

/* Whether the command line is one that `run` took before the subcommand came: its only operand
 * is the name of a scenario of the user's. */
static bool names_own_scenario(const char *const *arguments, size_t count)
{
    Options options;
    Problem problem;
    const bool alone = options_parse(&options, SUBCOMMANDS[0].syntax, arguments, count, &problem) &&
                       options.operands.count == 1 && !options.help;
    options_free(&options);
    return alone && library_has(arguments[0]);
}

Status subcommand_dispatch(const char *const *arguments, size_t count)
{
    const size_t help = count > 0 && strcmp(arguments[0], "help") == 0;
    const Subcommand *named = count > help ? find(arguments[help]) : NULL;
    if (named && named->later && !help && names_own_scenario(arguments, count))
        named = NULL;
    const size_t taken = help + (named != NULL);

    Options options;
    Problem problem;
    const bool parsed = options_parse(&options, (named ? named : &SUBCOMMANDS[0])->syntax,
                                      arguments + taken, count - taken, &problem);
    options.help = options.help || help;
    const Status status = parsed ? carry_out(named, &options) : status_refuse(&problem);
    options_free(&options);

    if ((fflush(stdout) == 0 && !ferror(stdout)) || status != STATUS_FINE)
        return status;
    fprintf(stderr, "gmpscope: cannot write the output: %s\n", strerror(errno));
    return STATUS_FAILED;
}
