/* `gmpscope export` as a user meets it: moments, stills, refusals and files. */
#include "tests/export/workdir.h"

#include <sched.h>
#include <signal.h>

static void a_still_shows_all_that_has_happened_by_its_moment_and_no_more(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", "set speed 1\nset op-cost 1ns\nfunc main\ncpu 7ms\nprint one\ncpu 1ms\n"
                           "print two\ncpu 1s\nend\n");
    EXPORT(workdir, "a.gmp", "-o", "a.txt", "--at", "7.5ms", "--do", "panes story");
    const char *text = workdir_read(workdir, "a.txt");
    assert_holds(text, " 7.5ms\n");
    assert_holds(text, "printed: one");
    assert_null(strstr(text, "printed: two"));
}

static void a_still_is_of_the_end_unless_it_is_told_otherwise(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL);
    EXPORT(workdir, "a.gmp", "-o", "a.TXT", "--size", "80x24", "--ascii", "--seed", "7");
    assert_string_equal(workdir_read(workdir, ".out"), "a.TXT: 80x24 cells\n");
    const char *text = workdir_read(workdir, "a.TXT");
    assert_holds(text, "ENDED");
    assert_holds(text, "Over.");
    assert_holds(text, "seed 7");
    size_t lines = 0;
    for (; *text; text++) {
        assert_true((uint8_t)*text < 0x80);
        lines += *text == '\n';
    }
    assert_int_equal(lines, 24);
}

static void the_chosen_view_wins_over_the_lesson(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL "at 5ms view source\n");
    EXPORT(workdir, "a.gmp", "-o", "a.txt");
    EXPORT(workdir, "a.gmp", "-o", "b.txt", "--view", "overview");
    assert_null(strstr(workdir_read(workdir, "a.txt"), "who ran when"));
    assert_holds(workdir_read(workdir, "b.txt"), "who ran when");
}

static void a_crop_holds_one_pane_and_nothing_else(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL);
    EXPORT(workdir, "a.gmp", "-o", "a.txt", "--pane", "totals");
    const char *text = workdir_read(workdir, "a.txt");
    assert_memory_equal(text, "╭─ totals ", strlen("╭─ totals "));
    assert_holds(text, "9 of 9");
    assert_null(strstr(text, "P0"));
    EXPORT_SAYS(workdir, 2, "pane is not on the screen", "a.gmp", "-o", "b.txt", "--pane", "source",
                "--size", "30x8");
    EXPORT(workdir, "a.gmp", "-o", "c.txt", "--pane", "totals", "--do", "panes procs");
    assert_holds(workdir_read(workdir, "c.txt"), "9 of 9");
}

static void each_caption_gets_a_numbered_still(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL);
    EXPORT(workdir, "a.gmp", "-o", "a.txt", "--cues");
    assert_int_equal(workdir_count_files(), 4);
    assert_holds(workdir_read(workdir, "a-01.txt"), "Eight start.");
    assert_holds(workdir_read(workdir, "a-02.txt"), "One thief.");
    assert_holds(workdir_read(workdir, "a-02.txt"), " stole ");
    assert_holds(workdir_read(workdir, "a-03.txt"), "Over.");

    unlink("a-01.txt");
    EXPORT_SAYS(workdir, 2, "a-02.txt: this file exists", "a.gmp", "-o", "a.txt", "--cues");
    assert_int_equal(workdir_count_files(), 3);
}

static void a_comparison_is_exported_with_its_verdict(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL);
    workdir_write("b.gmp", "func main\ncpu 1ms\nend\n");
    EXPORT(workdir, "a.gmp", "--vary", "steal=half,none", "-o", "a.txt");
    assert_holds(workdir_read(workdir, "a.txt"), "B: steal=none");
    assert_holds(workdir_read(workdir, "a.txt"), "ENDED");
    EXPORT(workdir, "a.gmp", "b.gmp", "-o", "b.txt", "--at", "5ms");
    assert_holds(workdir_read(workdir, "b.txt"), "a against b");
    assert_holds(workdir_read(workdir, "b.txt"), " 5.0ms\n");
}

static void the_same_input_gives_the_same_bytes_in_any_locale(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL "set dice on\nat 1ms say Ωμέγα 漢\n");
    const char *const endings[] = {"cast", "gif", "png", "svg", "txt", "json"};
    for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
        char names[2][16];
        const char *bytes[2];
        size_t sizes[2];
        for (int run = 0; run < 2; run++) {
            snprintf(names[run], sizeof names[run], "%d.%s", run, endings[i]);
            workdir->variable = run == 0 ? "LC_ALL=C" : "LC_ALL=C.UTF-8";
            const char *brief = strcmp(endings[i], "gif") == 0 ? "--pixels=640x360" : "--seed=1";
            assert_int_equal(
                workdir_wait(workdir_start(
                    workdir, WORDS("gmpscope", "export", "a.gmp", brief, "-o", names[run]))),
                0);
            bytes[run] = workdir_read(workdir, names[run]);
            sizes[run] = workdir->size;
        }
        assert_int_equal(sizes[0], sizes[1]);
        assert_memory_equal(bytes[0], bytes[1], sizes[0]);
    }
}

static void an_endless_run_is_cut_at_a_stated_length(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", "set speed 1/1000\nfunc main\nrepeat forever\ncpu 1ms\nend\nend\n");
    EXPORT_SAYS(workdir, 0, "stops after 30s", "a.gmp", "-o", "a.cast", "--hold", "0",
                "--max-pause", "1m");
    assert_string_equal(workdir_read(workdir, ".out"), "a.cast: 100x30 cells, 30s\n");
    EXPORT(workdir, "a.gmp", "-o", "b.cast", "--hold", "0", "--length", "2s");
    assert_string_equal(workdir_read(workdir, ".out"), "b.cast: 100x30 cells, 2s\n");
}

static void a_run_that_waits_for_a_key_ends_there_with_a_warning(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL "set dice manual\n");
    EXPORT_SAYS(workdir, 0, "waits for a throw", "a.gmp", "-o", "a.cast");
    EXPORT_SAYS(workdir, 0, "when ask-roll roll", "a.gmp", "-o", "a.json");
}

static void the_advice_for_a_run_that_waits_plays_it_to_its_end(void **state)
{
    Workdir *workdir = *state;
    EXPORT_SAYS(workdir, 0, "waits for a victim", "quest", "-o", "a.txt");
    const char *advice = strstr(workdir_read(workdir, ".err"), "--do");
    char line[512];
    snprintf(line, sizeof line, "\"$0\" export quest -o b.txt %s", advice);
    workdir_expect(workdir, 0, "", WORDS("sh", "-c", line, workdir->binary));
    assert_holds(workdir_read(workdir, "b.txt"), "5/5");
    assert_holds(workdir_read(workdir, "b.txt"), "ENDED");
}

static void mistakes_are_named_and_leave_no_file(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL);
    EXPORT_SAYS(workdir, 2, "-o talk.gif", "a.gmp");
    EXPORT_SAYS(workdir, 2, "write 3s,", "a.gmp", "-o", "a.gif", "--hold", "3");
    EXPORT_SAYS(workdir, 2, "write 3s,", "a.gmp", "-o", "a.gif", "--length", "3");
    static const char *const cases[][4] = {
        {"a.jpg", "--ascii", "--ascii", "must end in one of .cast, .gif"},
        {"a.gif", "--at=1ms", "--ascii", "try --from and --to"},
        {"a.png", "--from=1ms", "--ascii", "try --at"},
        {"a.png", "--later=1s", "--ascii", "goes with --at"},
        {"a.gif", "--cues", "--ascii", "it makes stills"},
        {"a.json", "--view=dice", "--ascii", "no screen"},
        {"a.gif", "--from=9ms", "--to=2ms", "after --to"},
        {"a.gif", "--from=5s", "--ascii", "after the run's end"},
        {"a.json", "--from=5s", "--ascii", "after the run's end"},
        {"a.png", "--at=5s", "--ascii", "--at: 5s is after the run's end"},
        {"a.png", "--at=nowhere", "--ascii", "no mark 'nowhere'"},
        {"a.gif", "--to=nowhere", "--ascii", "no mark 'nowhere'"},
        {"a.json", "--to=nowhere", "--ascii", "no mark 'nowhere'"},
        {"a.png", "--at=12", "--ascii", "--at: "},
        {"a.png", "--size=100", "--ascii", "such as 100x30"},
        {"a.png", "--size=100x9999", "--ascii", "--size: the height"},
        {"a.png", "--size=400x200", "--pixels=640x360", "too small to read"},
        {"a.png", "--view=timline", "--ascii", "did you mean 'timeline'"},
        {"a.png", "--pane=dice", "--view=stats", "crops the overview"},
        {"a.png", "--theme=drak", "--ascii", "did you mean 'dark'"},
        {"a.gif", "--fps=60", "--ascii", "limit of 50"},
        {"a.gif", "--hold=2h", "--ascii", "--hold: "},
        {"a.gif", "--do=shot b.png", "--ascii", "`shot` is for the dashboard"},
        {"a.json", "--vary=dc=1,2", "--ascii", "a trace is of one run"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        EXPORT_SAYS(workdir, 2, cases[i][3], "a.gmp", "-o", cases[i][0], cases[i][1], cases[i][2]);
    EXPORT_SAYS(workdir, 1, "no/a.png: cannot write it", "a.gmp", "-o", "no/a.png");
    assert_int_equal(workdir_count_files(), 1);
}

static void an_existing_file_is_replaced_only_by_force(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL);
    workdir_write("a.txt", "mine");
    workdir_write("a.txt.1.part", "also mine");
    EXPORT_SAYS(workdir, 2, "add --force", "a.gmp", "-o", "a.txt");
    assert_string_equal(workdir_read(workdir, "a.txt"), "mine");
    EXPORT(workdir, "a.gmp", "-o", "a.txt", "--force");
    assert_holds(workdir_read(workdir, "a.txt"), "ENDED");
    assert_string_equal(workdir_read(workdir, "a.txt.1.part"), "also mine");
    assert_int_equal(mkfifo("b.txt", 0600), 0);
    EXPORT_SAYS(workdir, 2, "not an ordinary file", "a.gmp", "-o", "b.txt", "--force");
}

static void a_write_that_fails_keeps_the_old_file(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL);
    workdir->largest_file = 1000;
    const char *const names[] = {"a.cast", "a.gif", "a.png", "a.svg", "a.txt", "a.json"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        workdir_write(names[i], "mine");
        EXPORT_SAYS(workdir, 1, "cannot write it: File too large", "a.gmp", "-o", names[i],
                    "--force");
        assert_string_equal(workdir_read(workdir, names[i]), "mine");
        assert_int_equal(workdir_count_files(), 2 + i);
    }
}

static void ctrl_c_keeps_the_old_file_and_leaves_no_other(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.json", "mine");
    const pid_t child = workdir_start(
        workdir, WORDS("gmpscope", "export", "demo", "--from=900h", "-o", "a.json", "--force"));
    while (access("a.json.1.part", F_OK) != 0 && waitpid(child, NULL, WNOHANG) == 0)
        sched_yield();
    kill(child, SIGINT);
    assert_int_equal(workdir_wait(child), 1);
    assert_holds(workdir_read(workdir, ".err"), "interrupted");
    assert_string_equal(workdir_read(workdir, "a.json"), "mine");
    assert_int_equal(workdir_count_files(), 1);
}

static void a_caption_stays_plain_in_text_and_in_svg(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", "title " HOSTILE "\nfunc main\ncpu 1ms\nend\nat 0 say " HOSTILE "\n");
    EXPORT(workdir, "a.gmp", "-o", "a.txt");
    EXPORT(workdir, "a.gmp", "-o", "a.svg");
    assert_holds(workdir_read(workdir, "a.txt"), HOSTILE_START);
    assert_null(strpbrk(workdir_read(workdir, "a.txt"), "\033\007"));
    assert_null(strstr(workdir_read(workdir, "a.txt"), "\xc2\x9b"));

    const char *svg = workdir_read(workdir, "a.svg");
    assert_holds(svg, "&lt;/text&gt;&lt;script&gt;a(\"b\\\")&lt;/script&gt; &amp;lt; ]]&gt;");
    assert_null(strpbrk(svg, "\033\007"));
    assert_null(strstr(svg, "\xef\xbf\xbf"));
    for (const char *tag = svg; (tag = strchr(tag, '<')); tag++) {
        char name[16] = "";
        snprintf(name, sizeof name, " %.*s ", (int)strcspn(tag + 1, " >"), tag + 1);
        assert_holds(" ?xml svg /svg title /title rect polyline text /text ", name);
    }
}

static void a_character_that_no_font_has_gets_a_warning(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL "when end say Привет \xf4\x8f\xbf\xbd\n");
    EXPORT_SAYS(workdir, 0, "outline for \xf4\x8f\xbf\xbd (U+10FFFD), so", "a.gmp", "-o", "a.png");
    workdir_write("fonts.conf", "<fontconfig><cachedir>.</cachedir></fontconfig>");
    static char variable[PATH_MAX];
    snprintf(variable, sizeof variable, "FONTCONFIG_FILE=%s/fonts.conf", workdir->folder);
    workdir->variable = variable;
    EXPORT_SAYS(workdir, 1, "needs a font", "a.gmp", "-o", "b.png");
    assert_int_not_equal(access("b.png", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORKDIR_TEST(a_still_shows_all_that_has_happened_by_its_moment_and_no_more),
        WORKDIR_TEST(a_still_is_of_the_end_unless_it_is_told_otherwise),
        WORKDIR_TEST(the_chosen_view_wins_over_the_lesson),
        WORKDIR_TEST(a_crop_holds_one_pane_and_nothing_else),
        WORKDIR_TEST(each_caption_gets_a_numbered_still),
        WORKDIR_TEST(a_comparison_is_exported_with_its_verdict),
        WORKDIR_TEST(the_same_input_gives_the_same_bytes_in_any_locale),
        WORKDIR_TEST(an_endless_run_is_cut_at_a_stated_length),
        WORKDIR_TEST(a_run_that_waits_for_a_key_ends_there_with_a_warning),
        WORKDIR_TEST(the_advice_for_a_run_that_waits_plays_it_to_its_end),
        WORKDIR_TEST(mistakes_are_named_and_leave_no_file),
        WORKDIR_TEST(an_existing_file_is_replaced_only_by_force),
        WORKDIR_TEST(a_write_that_fails_keeps_the_old_file),
        WORKDIR_TEST(ctrl_c_keeps_the_old_file_and_leaves_no_other),
        WORKDIR_TEST(a_caption_stays_plain_in_text_and_in_svg),
        WORKDIR_TEST(a_character_that_no_font_has_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
