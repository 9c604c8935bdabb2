/* make install, uninstall and deb, and the man page. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "app/commands/subcommand.h"
#include "engine/base/version.h"
#include "engine/scenario/command.h"
#include "tests/support/capture.h"

/* Runs make in the source tree, on what is built already. */
#define MAKE                                                                                       \
    "build=${binary%/*}; unset MAKEFLAGS MAKELEVEL DESTDIR PREFIX; make() { command make -C "      \
    "\"$TREE\" -s "                                                                                \
    "BUILD=\"${build#\"$TREE\"/}\" -o \"${build#\"$TREE\"/}/gmpscope\" -o "                        \
    "\"${build#\"$TREE\"/}/describe\" \"$@\"; }; "
#define PAGE "\"${binary%/*}/share/gmpscope.1\""

static void install_puts_each_file_in_place_and_uninstall_takes_only_those(void **state)
{
    (void)state;
    assert_string_equal(
        output_of(
            MAKE
            "umask 077; at() { make \"$1\" DESTDIR=\"$HOME/a stage\" PREFIX=\"/it's mine\" "
            ">/dev/null; }; "
            "at install && at install && cd \"a stage/it's mine\" && bin/gmpscope --version && "
            "find . -type f ! -name '*.md' -perm -444 | LC_ALL=C sort && ls "
            "share/doc/gmpscope/install.md && "
            "touch bin/other && at uninstall && find . -type f"),
        "gmpscope " GMPSCOPE_VERSION "\n"
        "./bin/gmpscope\n"
        "./share/bash-completion/completions/gmpscope\n"
        "./share/man/man1/gmpscope.1\n"
        "./share/zsh/site-functions/_gmpscope\n"
        "share/doc/gmpscope/install.md\n"
        "./bin/other\n");
}

static void a_copy_in_the_home_folder_runs_every_lesson_far_from_the_source(void **state)
{
    (void)state;
    assert_string_equal(output_of(MAKE "make install 'PREFIX=~/.local' >/dev/null && "
                                       ".local/bin/gmpscope --lockstep --for 1ms --format json "
                                       "$(.local/bin/gmpscope lessons | cut -d' ' -f1) "
                                       ">out && grep -o netpoll out | uniq"),
                        "netpoll\n");
}

static void a_place_that_cannot_be_written_gets_advice(void **state)
{
    (void)state;
    const Result *result = shell(MAKE "touch file; make install PREFIX=\"$HOME/file\"");
    assert_int_not_equal(result->status, 0);
    assert_non_null(strstr(result->err, "sudo make install"));
}

static void the_deb_names_what_it_needs_and_holds_a_program_that_runs(void **state)
{
    (void)state;
    skip_without("dpkg-shlibdeps");
    if (shell("grep -q '__[at]san_init' \"$binary\"")->status == 0)
        skip();
    const Result *result =
        shell(MAKE "mkdir b && ln -s \"$build/gmpscope\" \"$build/share\" b && build=$HOME/b && "
                   "make deb MAINTAINER='Test <test@example.org>' && dpkg-deb -f b/*.deb && "
                   "dpkg-deb -c b/*.deb | grep -v '\\.md$' && "
                   "dpkg-deb -x b/*.deb root && root/usr/bin/gmpscope --version");
    assert_int_equal(result->status, 0);
    static const char *const phrases[] = {
        "libncursesw6",
        "fonts-dejavu-core",
        "Suggests: ffmpeg",
        "-rwxr-xr-x root/root",
        "./usr/share/man/man1/gmpscope.1.gz",
        "./usr/share/zsh/vendor-completions/_gmpscope",
        ("\ngmpscope " GMPSCOPE_VERSION),
    };
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (!strstr(result->out, phrases[i]))
            fail_msg("no '%s' in:\n%s", phrases[i], result->out);

    result = shell(MAKE "make deb MAINTAINER=nobody");
    assert_int_not_equal(result->status, 0);
    assert_non_null(strstr(result->err, "MAINTAINER='NAME <ADDRESS>'"));
}

static void the_man_page_is_clean(void **state)
{
    (void)state;
    assert_string_equal(shell("mandoc -T lint -W warning " PAGE " 2>&1")->out, "");
}

static void assert_has_entry(const char *entries, const char *name)
{
    char line[MAX_TEXT];
    (void)snprintf(line, sizeof line, "\n%s\n", name);
    if (!strstr(entries, line))
        fail_msg("the man page has no entry for %s", name);
}

static void the_man_page_has_an_entry_for_every_row_of_the_tables(void **state)
{
    (void)state;
    const char *entries = output_of("echo; mandoc -T ascii " PAGE " | sed 's/.\b//g' | "
                                    "sed -n 's/^       \\(-., \\)*\\([^ ][^ ]*\\).*/\\2/p'");
    for (size_t i = 0; subcommand_at(i); i++)
        assert_has_entry(entries, subcommand_at(i)->name);
    for (size_t i = 0; flag_at(i); i++)
        assert_has_entry(entries, flag_at(i)->name);
    for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++)
        assert_has_entry(entries, command_info(kind)->name);
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        assert_has_entry(entries, setting_info(id)->name);
}

static void the_man_pages_scenario_and_examples_run(void **state)
{
    (void)state;
    const char *out =
        output_of("sed -n '/^title /,/^.EE/p' " PAGE
                  " | grep -v '^[.\\]' >pool.gmp && gmpscope check pool.gmp && "
                  "sed -n '/^.SH EXAMPLES/,$s/^\\$ //p' " PAGE " | tr -d '\\\\' >examples && "
                  "set -e && . ./examples >out && grep -o -m1 '\"scenario\": *\"mine\"' out");
    assert_non_null(strstr(out, "mine"));
}

int main(void)
{
    char *tree = realpath(".", NULL);
    setenv("TREE", tree, 1);
    free(tree);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(install_puts_each_file_in_place_and_uninstall_takes_only_those),
        cmocka_unit_test(a_copy_in_the_home_folder_runs_every_lesson_far_from_the_source),
        cmocka_unit_test(a_place_that_cannot_be_written_gets_advice),
        cmocka_unit_test(the_deb_names_what_it_needs_and_holds_a_program_that_runs),
        cmocka_unit_test(the_man_page_is_clean),
        cmocka_unit_test(the_man_page_has_an_entry_for_every_row_of_the_tables),
        cmocka_unit_test(the_man_pages_scenario_and_examples_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
