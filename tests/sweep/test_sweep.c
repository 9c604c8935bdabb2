#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include <jansson.h>
#include <math.h>

#include "app/sweep/report.h"
#include "tests/support/folder.h"
#include "tests/support/pty.h"
#include "tests/support/refusal.h"
#include "tests/support/run.h"

#define RANDOM "param n 8\nfunc job\ncpu 1ms..9ms\nend\nfunc main\ngo job x{n}\nwait\nend\n"

/* It deadlocks on the seeds on which `rival` gets to the lock first. */
#define RACY                                                                                       \
    "mutex m\nfunc rival\nsleep 1ms..2ms\nlock m\nend\n"                                           \
    "func main\ngo rival\nsleep 1ms..2ms\nlock m\nend\n"

typedef struct {
    char *folder, *output;
    char file[MAX_TEXT];
    Sweep sweep;
    Problem problem;
} Bench;

static int set_up(void **state)
{
    Bench *bench = *state = calloc(1, sizeof *bench);
    bench->folder = folder_make();
    snprintf(bench->file, sizeof bench->file, "%s/a.gmp", bench->folder);
    return 0;
}

static int tear_down(void **state)
{
    Bench *bench = *state;
    sweep_free(&bench->sweep);
    folder_remove(bench->folder);
    free(bench->output);
    free(bench);
    return 0;
}

/* `what` is a lesson's name, or a scenario's text. */
static bool plan(Bench *bench, const char *what, const char *const *words)
{
    const char *arguments[32] = {what, "--lockstep"};
    if (strchr(what, '\n')) {
        FILE *file = fopen(arguments[0] = bench->file, "w");
        fputs(what, file);
        fclose(file);
    }
    size_t count = 2;
    while (*words)
        arguments[count++] = *words++;
    Options options;
    assert_true(options_parse(&options, (Syntax){~0U, ~0U}, arguments, count, &bench->problem));
    options.repeatable = true;
    sweep_free(&bench->sweep);
    const bool planned = sweep_plan(&bench->sweep, &options, &bench->problem);
    options_free(&options);
    return planned;
}

static const Sweep *sweep_on(Bench *bench, size_t jobs, const char *what, const char *const *words)
{
    if (!plan(bench, what, words))
        fail_msg("%s", bench->problem.message);
    const SweepRules rules = {.jobs = jobs, .most_events = UINT64_MAX};
    assert_int_equal(sweep_run(&bench->sweep, &rules, &bench->problem), STATUS_FINE);
    return &bench->sweep;
}
#define SWEEP(what, ...) sweep_on(*state, 2, what, WORDS(__VA_ARGS__))

static const char *written(Bench *bench, Format format, Page page)
{
    size_t size = 0;
    free(bench->output);
    page.stream = open_memstream(&bench->output, &size);
    if (format == FORMAT_TEXT)
        sweep_write_text(&bench->sweep, &page);
    else
        (format == FORMAT_CSV ? sweep_write_csv : sweep_write_json)(&bench->sweep, page.stream);
    fclose(page.stream);
    return bench->output;
}
#define WRITTEN(format) written(*state, format, (Page){.width = 80})

static void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no '%s' in:\n%s", part, text);
}

static void statistics_are_those_of_the_textbook(void **state)
{
    (void)state;
    double values[20];
    for (size_t i = 0; i < 20; i++)
        values[i] = (double)(i * 7 % 20 + 1);
    const Statistics got = statistics_of(values, 20);
    const double expected[STAT_COUNT] = {10.5, sqrt(35), 1, 1, 5, 10, 15, 19, 20};
    for (Statistic i = 0; i < STAT_COUNT; i++)
        assert_true(fabs(got.of[i] - expected[i]) < 1e-9);
    assert_true(statistics_of((double[]){0.1, 0.1, 0.1}, 3).of[STAT_SD] == 0);
}

static void a_row_is_made_of_the_runs_that_its_seeds_give(void **state)
{
    const Sweep *sweep = SWEEP(RANDOM, "--vary=procs=2,3", "--vary=n=5,9", "--runs=4", "--seed=7");
    double times[4];
    for (size_t i = 0; i < 4; i++) {
        Run *run = RUN(RANDOM, .sets = "procs=3 n=5", .seed = 7 + i);
        times[i] = (double)model_elapsed(run->model, run->model->now);
        run_free(run);
    }
    const Statistics expected = statistics_of(times, 4);
    assert_true(expected.of[STAT_SD] > 0);
    assert_memory_equal(&sweep->variants[2].statistics[0], &expected, sizeof expected);
}

static void the_number_of_jobs_changes_nothing(void **state)
{
    sweep_on(*state, 1, "dice", WORDS("--vary", "dc=1..21:5", "--runs", "20"));
    char *alone = strdup(WRITTEN(FORMAT_CSV));
    sweep_on(*state, 7, "dice", WORDS("--vary", "dc=1..21:5", "--runs", "20"));
    assert_string_equal(WRITTEN(FORMAT_CSV), alone);
    free(alone);
}

static void runs_that_fail_are_counted_and_kept_out_of_the_figures(void **state)
{
    const Variant *row = SWEEP(RACY, "--runs", "40")->variants;
    assert_in_range(row->endings[END_DEADLOCK], 5, 35);
    assert_int_equal(row->endings[END_DONE], 40 - row->endings[END_DEADLOCK]);
    assert_int_equal(row->measured, row->endings[END_DONE]);
    Run *run = RUN(RACY, .seed = (uint64_t)row->failed_seed);
    assert_int_equal(run->model->ending, END_DEADLOCK);
    run_free(run);
    assert_holds(WRITTEN(FORMAT_TEXT), " deadlock\n");

    SWEEP("dice", "--vary", "dice=manual", "--runs", "3", "--measure", "elapsed");
    assert_holds(WRITTEN(FORMAT_CSV), "\nmanual,3,0,0,0,3,0,,,,,,,,,\n");
    assert_holds(WRITTEN(FORMAT_JSON), "\"elapsed_ns\": null");
}

static void a_scenario_that_never_ends_needs_a_length(void **state)
{
    Bench *bench = *state;
    static const char *const endless[] = {
        "demo", "every 1ms burst 1\n",
        "func f\nrepeat forever\ncpu 1ms\nend\nend\nfunc main\ngo f\nwait\nend\n"};
    for (size_t i = 0; i < COUNT_OF(endless); i++) {
        assert_refused(endless[i], plan(bench, endless[i], WORDS("--runs=2")), &bench->problem,
                       "--for 1s");
        assert_true(bench->problem.line > 0);
        const Variant *row = SWEEP(endless[i], "--runs=2", "--for=20ms")->variants;
        assert_int_equal(row->endings[END_TIME], 2);
        assert_true(row->statistics[0].of[STAT_MEAN] == 20 * MILLISECOND);
    }
    SWEEP("func f\nrepeat forever\ncpu 1ms\nend\nend\nfunc main\ngo f\ncpu 1ms\nend\n", "--runs=1");

    assert_true(plan(bench, "at 0 burst 1\nwhen exit burst 1\nat 1h say Bye\n", WORDS("--runs=5")));
    const SweepRules rules = {.jobs = 2, .most_events = 5000};
    assert_int_equal(sweep_run(&bench->sweep, &rules, &bench->problem), STATUS_USAGE);
    assert_holds(bench->problem.message, "not ended after 5,000 events");
}

static void parts_are_an_axis_unless_one_is_chosen(void **state)
{
    const Sweep *sweep = SWEEP("preempt", "--runs=2", "--measure=funcs.waiter.wait.max");
    assert_int_equal(sweep->variant_count, 2);
    assert_holds(WRITTEN(FORMAT_TEXT), "cooperative  ");
    assert_holds(WRITTEN(FORMAT_TEXT), "300ms");
    assert_holds(WRITTEN(FORMAT_TEXT), "Every seed gave the same");
    sweep = SWEEP("preempt", "--runs=1", "--part=async", "--vary=slice=5ms,50ms");
    assert_int_equal(sweep->variant_count, 2);
    assert_int_equal(sweep->variants[1].scenario->settings.preempt, PREEMPT_ASYNC);
}

static void a_varied_seed_has_one_run(void **state)
{
    assert_int_equal(SWEEP("dice", "--vary=seed=1..3")->runs, 1);
}

static bool stop_after_ten(void *context, uint64_t done, uint64_t total)
{
    (void)context;
    (void)total;
    return done < 10;
}

static void an_interrupted_sweep_is_a_shorter_one(void **state)
{
    Bench *bench = *state;
    SWEEP("dice", "--vary=dc=1..3", "--runs=3");
    char *shorter = strdup(WRITTEN(FORMAT_CSV));
    assert_true(plan(bench, "dice", WORDS("--vary=dc=1..3", "--runs=1000")));
    const SweepRules rules = {.jobs = 1, .most_events = UINT64_MAX, .go_on = stop_after_ten};
    assert_int_equal(sweep_run(&bench->sweep, &rules, &bench->problem), STATUS_FINE);
    assert_true(bench->sweep.interrupted);
    assert_string_equal(WRITTEN(FORMAT_CSV), shorter);
    free(shorter);
}

static void users_text_stays_text(void **state)
{
    SWEEP("param who x\nfunc main\nprint {who}\nend\n", "--runs=1",
          "--vary=who==1+1,@A1,-2,'a,\"b\"',\033[2J\xff,007,12");
    const char *csv = WRITTEN(FORMAT_CSV);
    assert_holds(csv, "\n'=1+1,1,");
    assert_holds(csv, "\n'@A1,1,");
    assert_holds(csv, "\n'-2,1,");
    assert_holds(csv, "\n\"a,\"\"b\"\"\",1,");
    assert_null(strpbrk(csv, "\033\xff"));
    assert_null(strpbrk(WRITTEN(FORMAT_TEXT), "\033\xff"));
    json_t *root = json_loads(WRITTEN(FORMAT_JSON), 0, NULL);
    assert_non_null(root);
    json_decref(root);
    assert_holds(WRITTEN(FORMAT_JSON), "{\"who\": \"007\"}");
    assert_holds(WRITTEN(FORMAT_JSON), "{\"who\": 12}");
}

static void bars_stand_where_the_scale_says(void **state)
{
    SWEEP("param t 1ms\nset preempt off\nfunc main\ncpu {t}\nend\n", "--runs=1",
          "--vary=t=12ms,18ms", "--measure=elapsed");
    assert_holds(written(*state, FORMAT_TEXT, (Page){.width = 60, .ascii = true}),
                 "12ms | #\n"
                 "18ms |                                           #\n"
                 "     +-+------+------+------+------+------+------+------+\n"
                 "     12ms   13ms   14ms   15ms   16ms   17ms   18ms   19ms\n");
}

static void every_plot_fits_the_page_and_has_an_ascii_form(void **state)
{
    static const char *const axes[][2] = {{"--vary=dc=1..20", "--seed=1"},
                                          {"--vary=dc=1..20", "--vary=procs=1..3"},
                                          {"--vary=dc=1,20", "--vary=crit=off,on"}};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        SWEEP("dice", "--runs=3", axes[i][0], axes[i][1]);
        for (int32_t width = 20; width <= 120; width += 20) {
            const char *text = written(*state, FORMAT_TEXT, (Page){.width = width, .ascii = true});
            for (const char *line = text; *line; line += strcspn(line, "\n") + 1)
                assert_true(width < 80 || strcspn(line, "\n") < (size_t)width);
            for (const char *at = text; *at; at++)
                assert_true(*at == '\n' || (*at >= ' ' && *at <= '~' && *at != '?'));
            assert_holds(text, "\nrolls   ");
        }
    }
}

static void mistakes_name_their_flag(void **state)
{
    Bench *bench = *state;
    static const char *const cases[][6] = {
        {"--vary", "'procs'", "dice", "--vary=porcs=1,2"},
        {"--set", "'procs'", "dice", "--set=porcs=1", "--vary=dc=1,2"},
        {"--vary", "varied twice", "dice", "--vary=dc=1", "--vary=DC=2"},
        {"--vary", "--part", "preempt", "--vary=dc=1", "--vary=procs=2"},
        {"--measure", "'elapsed'", "dice", "--measure=elapsd"},
        {"--measure", "no count", "dice", "--measure=dice.faces"},
        {"", "lower --runs", "dice", "--vary=dc=1..20", "--runs=1000000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(cases[i][3], plan(bench, cases[i][2], &cases[i][3]), &bench->problem,
                       cases[i][1]);
        assert_string_equal(bench->problem.file, cases[i][0]);
    }
}

static void ctrl_c_takes_the_progress_bar_away_and_sums_up(void **state)
{
    Pty *pty = *state = pty_start((PtyOptions){
        .args = WORDS("sweep", "dice", "--runs", "1000000", "--jobs", "1"), .height = 50});
    pty_wait_for(pty, "s to go");
    pty_key(pty, "C-c");
    assert_int_equal(pty_wait_exit(pty), 1);
    assert_holds(pty_screen(pty), "interrupted; these are the first");
    assert_holds(pty_screen(pty), "finish time");
    assert_null(strstr(pty_screen(pty), "1,000,000"));
    assert_restored(pty);
}

static void a_terminal_gets_colour_unless_it_is_refused(void **state)
{
    (void)state;
    static const char *const settings[] = {"NO_COLOR", "NO_COLOR=1", "TERM=dumb"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        Pty *pty = pty_start(
            (PtyOptions){.args = WORDS("sweep", "dice", "--runs", "5"), .env = WORDS(settings[i])});
        size_t size = 0;
        assert_int_equal(pty_wait_exit(pty), 0);
        assert_holds(pty_output(pty, &size), "█");
        assert_int_equal(strchr(pty_output(pty, &size), '\033') != NULL, i == 0);
        pty_free(pty);
    }
}

#define BENCHED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_are_those_of_the_textbook),
        BENCHED(a_row_is_made_of_the_runs_that_its_seeds_give),
        BENCHED(the_number_of_jobs_changes_nothing),
        BENCHED(runs_that_fail_are_counted_and_kept_out_of_the_figures),
        BENCHED(a_scenario_that_never_ends_needs_a_length),
        BENCHED(parts_are_an_axis_unless_one_is_chosen),
        BENCHED(a_varied_seed_has_one_run),
        BENCHED(an_interrupted_sweep_is_a_shorter_one),
        BENCHED(users_text_stays_text),
        BENCHED(bars_stand_where_the_scale_says),
        BENCHED(every_plot_fits_the_page_and_has_an_ascii_form),
        BENCHED(mistakes_name_their_flag),
        cmocka_unit_test_teardown(ctrl_c_takes_the_progress_bar_away_and_sums_up, pty_teardown),
        cmocka_unit_test(a_terminal_gets_colour_unless_it_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
