#include "tests/support/test.h"

#include "engine/report/summary.h"
#include "tests/support/go_output.h"
#include "tests/support/imported.h"

#define FIGURES " gomaxprocs=2 idleprocs=1 threads=5 spinningthreads=0 idlethreads=2 runqueue=8 "
#define SAMPLE(ms) "SCHED " #ms "ms:" FIGURES "[3 4]\n"

static const WatchedTotals *totals(const Imported *imported)
{
    return &imported->model->watched.totals;
}

TEST(every_spelling_gives_the_same_figures)
{
    static const char *const spellings[] = {
        SAMPLE(70),
        "SCHED 70ms:" FIGURES "[ 3 4 ] schedticks=[ 9 10 ]\n",
        "SCHED 70ms:" FIGURES "novelty=7 [3 4]\r\n",
        "SCHED 70ms:" FIGURES "[3 4]",
        "\x1b[35mapi  |\x1b[0m " SAMPLE(70),
        "Jan 01 00:00:01 host api[77]: " SAMPLE(70),
        "{\"log\":\"SCHED 70ms:" FIGURES "[3 4]\\n\",\"stream\":\"stderr\"}\n",
        "working..." SAMPLE(70),
        "SCHED 70ms: gomaxprocs=2 idleprocs=1 threads=5\nspinningthreads=0 idlethreads=2 "
        "runqueue=8 [3\n4]\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Imported imported = imported_text(spellings[i]);
        assert_holds(imported.events,
                     "{\"t\":70000000,\"ev\":\"sample\",\"procs\":2,\"threads\":5,\"global\":8,"
                     "\"local\":[3,4],\"uptime\":70000000,\"idle_procs\":1,\"spinning\":0,"
                     "\"need_spinning\":null,\"idle_threads\":2,\"ticks\":");
        assert_holds(imported.events, i == 1 ? "\"ticks\":[9,10]" : "\"ticks\":null");
        assert_int_equal(totals(&imported)->torn, 0);
        assert_int_equal(totals(&imported)->output_lines, strstr(spellings[i], "working") != NULL);
        imported_free(&imported);
    }
}

TEST(what_samples_cannot_know_is_null)
{
    Imported imported = imported_text(SAMPLE(40000) SAMPLE(41000));
    static const char *const parts[] = {
        "\"seed\": null",        "\"procs\": 2",          "\"elapsed_ns\": 1000000000",
        "\"alive\": null",       "\"attempts\": null",    "\"succeeded\": null",
        "\"preemptions\": null", "\"utilisation\": null", "\"funcs\": null",
        "\"rolls\": null",       "\"samples\": 2",        "{\"created\": null, \"peak\": 5}"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_holds(imported.summary, parts[i]);
    imported_free(&imported);
}

TEST(a_line_torn_anywhere_is_counted_and_never_guessed)
{
    static const char line[] = "SCHED 200ms:" FIGURES "[ 3 4 ] schedticks=[ 9 10 ]";
    for (int cut = 1; line[cut]; cut++) {
        char text[MAX_TEXT];
        snprintf(text, sizeof text, SAMPLE(100) "%.*s17 served!\n%s\n" SAMPLE(300), cut, line,
                 line + cut);
        Imported imported = imported_text(text);
        assert_int_equal(totals(&imported)->samples, 2);
        assert_int_equal(totals(&imported)->torn, 1);
        assert_holds(imported.events, "17 served!");
        imported_free(&imported);
    }
}

TEST(a_last_line_that_is_cut_off_is_torn)
{
    Imported imported = imported_text(SAMPLE(100) "SCHED 200ms:" FIGURES "[3 4");
    assert_true(totals(&imported)->samples == 1 && totals(&imported)->torn == 1);
    imported_free(&imported);
}

TEST(detail_gives_real_ids_and_only_true_wait_reasons)
{
    Imported imported = imported_text(DETAILED_SAMPLES);
    static const char *const parts[] = {
        "\"g\":1,\"p\":null,\"m\":null,\"state\":\"waiting\",\"reason\":\"chan receive (nil "
        "chan)\"",
        "\"g\":40,\"p\":0,\"m\":12,\"state\":\"running\",\"reason\":null,\"func\":null",
        "\"g\":41,\"p\":null,\"m\":0,\"state\":\"syscall\",\"reason\":null",
        "\"g\":42,\"p\":null,\"m\":null,\"state\":\"runnable\"",
        "\"p\":1,\"m\":7,\"state\":\"spinning\"",
        "\"g\":40,\"p\":null,\"m\":null,\"state\":\"gone\"",
        "\"p\":null,\"m\":7,\"state\":\"gone\"",
        "\"ticks\":[31,17],\"statuses\":[1,1],\"world\":null}\n{\"t\":500000000,\"ev\":\"output\","
        "\"text\":"
        "\"halfway\""};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_holds(imported.events, parts[i]);
    assert_null(strstr(imported.events, "\"g\":43"));
    assert_holds(imported.summary, "{\"created\": null, \"finished\": null, \"alive\": 4,");
    assert_int_equal(imported.model->ps[0].state, P_SYSCALL);
    assert_int_equal(imported.model->ps[1].state, P_IDLE);
    imported_free(&imported);
}

TEST(an_older_go_writes_minus_one_and_a_p_in_a_syscall)
{
    Imported imported = imported_text(
        "log: SCHED 5ms: gomaxprocs=1 idleprocs=0 threads=2 spinningthreads=0 idlethreads=0 "
        "runqueue=0 gcwaiting=0 nmidlelocked=0 stopwait=0 sysmonwait=0\n"
        "log:   P0: status=2 schedtick=4 syscalltick=1 m=-1 runqsize=2 gfreecnt=0\n"
        "log:   M0: p=-1 curg=5 mallocing=0 throwing=0 preemptoff=write heap dump locks=0 dying=0 "
        "spinning=false blocked=false lockedg=-1\n"
        "log:   G5: status=3() m=0 lockedm=-1\n");
    assert_holds(imported.events, "\"statuses\":[2]");
    assert_holds(imported.events, "\"g\":5,\"p\":null,\"m\":0,\"state\":\"syscall\"");
    assert_true(totals(&imported)->torn == 0 && totals(&imported)->output_lines == 0);
    imported_free(&imported);
}

TEST(a_goroutine_whose_line_is_lost_is_not_taken_for_gone)
{
    const int kept = (int)(strstr(DETAILED_SAMPLES, "  G41: status=4") - DETAILED_SAMPLES);
    static const char *const ends[] = {"", "  G41: status=4(IO wait) m=niloops\n lockedm=nil\n"
                                           "  G42: status=3() m=12 lockedm=nil\n"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        char text[4 * MAX_TEXT];
        snprintf(text, sizeof text, "%.*s%s", kept, DETAILED_SAMPLES, ends[i]);
        Imported imported = imported_text(text);
        assert_true(totals(&imported)->samples == 2 && totals(&imported)->torn == i);
        assert_non_null(model_g(imported.model, 41));
        assert_int_equal(strstr(imported.events, "\"text\":\"oops\"") != NULL, i);
        imported_free(&imported);
    }
}

TEST(processes_are_told_apart_and_never_drawn_as_one)
{
    static const char text[] =
        SAMPLE(0) SAMPLE(100) SAMPLE(201) SAMPLE(0) SAMPLE(302) SAMPLE(103) SAMPLE(403) SAMPLE(204);
    Imported both = imported_text(text);
    assert_true(both.findings.processes == 2 && both.findings.overlapped &&
                both.findings.lasting == 2);
    assert_string_equal(both.model->part, "process 2");
    assert_true(totals(&both)->samples == 3 && both.model->earlier[0].watched.samples == 3);
    Imported first = imported_bytes(text, strlen(text), 64, FOLLOW_OLDEST);
    assert_true(totals(&first)->samples == 5 && first.model->earlier_count == 0);
    Imported third = imported_bytes(text, strlen(text), 64, 3);
    assert_string_equal(third.problem, "there is no process 3: only 2 gave samples");
    imported_free(&both);
    imported_free(&first);
    imported_free(&third);
}

TEST(a_restarted_program_is_not_mistaken_for_the_old_one)
{
    Imported imported = imported_text(SAMPLE(0) SAMPLE(125) SAMPLE(250) SAMPLE(0) SAMPLE(100)
                                          SAMPLE(200) SAMPLE(300));
    assert_true(imported.findings.processes == 2 && !imported.findings.overlapped);
    assert_int_equal(totals(&imported)->samples, 4);
    imported_free(&imported);
}

TEST(a_log_of_rolls_has_no_empty_no_rate_and_no_time)
{
    Imported imported = imported_text(LOGGED_ROLLS);
    assert_holds(imported.summary, "\"rolls\": 3, \"failed\": 2, \"stole\": 1, \"empty\": null");
    assert_holds(imported.summary, "\"pass_rate\": null");
    assert_holds(imported.summary, "\"procs\": null, \"ended\": \"done\", \"elapsed_ns\": null");
    assert_holds(imported.events,
                 "\"p\":2,\"m\":null,\"victim\":0,\"face\":16,\"outcome\":\"stole\",\"dc\":null");
    assert_holds(imported.events, "\"text\":\"task 9 is over\"");
    assert_holds(imported.events, "\"text\":\"task 3 is over\"");
    assert_int_equal(totals(&imported)->torn, 1);
    assert_int_equal(watched_dc(&imported.model->watched), 16);
    imported_free(&imported);
}

TEST(escape_codes_never_reach_an_event)
{
    Imported imported = imported_text(
        "\x1b]0;title\a\x1b[2Ja\x1b(Bb\x1bPq\x1b\\c\b\xc2\x9b\x9b\n\x1b]never ends\n" SAMPLE(1));
    assert_string_equal(imported.model->output.ring[0].text,
                        "abc\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd");
    assert_int_equal(totals(&imported)->samples, 1);
    imported_free(&imported);
}

TEST(tabs_keep_their_columns)
{
    Imported imported = imported_text(SAMPLE(1) "\tmain.go:5\nµs\tok\t1\n");
    assert_string_equal(imported.model->output.ring[0].text, "        main.go:5");
    assert_string_equal(imported.model->output.ring[1].text, "µs      ok      1");
    imported_free(&imported);
}

TEST(a_blank_line_counts_whatever_ends_it)
{
    static const char *const starts[] = {"a\n\n", "a\r\n\r\n", "\ra\r\r\n\r\r\n"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        char text[MAX_TEXT];
        snprintf(text, sizeof text, "%s" SAMPLE(1) "SCHED 2ms: gomaxprocs=", starts[i]);
        Imported imported = imported_text(text);
        assert_int_equal(totals(&imported)->output_lines, 2);
        assert_holds(imported.events, "\"what\":\"sample\",\"line\":4,");
        imported_free(&imported);
    }
}

TEST(what_is_none_of_the_formats_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"", "it is empty"},
        {"SCHEDULER up, gomaxprocs=4 🎲\n", "no SCHED line"},
        {"\x1f\x8b\x08 and so on, and on", "gzip"},
        {"\177ELF", "put -- before its name"},
        {"SCHED 1ms: gomaxprocs=2 idle", "torn or cut off"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Imported imported = imported_text(cases[i][0]);
        assert_holds(imported.problem, cases[i][1]);
        assert_string_equal(imported.events, "");
        imported_free(&imported);
    }
}

TEST(too_many_ps_name_the_limit)
{
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    text_add(&text, "SCHED 0ms: gomaxprocs=257 threads=3 runqueue=0 [");
    for (int32_t p = 0; p < 257; p++)
        text_add(&text, " 0");
    text_add(&text, " ]\n");
    Imported imported = imported_text(buffer);
    assert_holds(imported.problem, "257 Ps, and the limit is 256");
    imported_free(&imported);
}
