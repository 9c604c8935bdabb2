#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/base/decode.h"
#include "tests/support/refusal.h"

#define BYTES(literal) literal, sizeof(literal) - 1

typedef struct {
    const char *bytes;
    size_t size;
    const char *text;
} Case;

static void assert_decoded(const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Problem problem;
        char *text = decode_text("f", cases[i].bytes, cases[i].size, &problem);
        assert_non_null(text);
        assert_string_equal(text, cases[i].text);
        free(text);
    }
}

static void every_line_end_becomes_one_newline(void **state)
{
    (void)state;
    static const Case cases[] = {
        {BYTES(""), ""},
        {BYTES("a\r\nb\r\n"), "a\nb\n"},
        {BYTES("a\r\rb"), "a\n\nb"},
        {BYTES("a\r\r\nb"), "a\nb"},
        {BYTES("a\u2028b\n\x1a"), "a\nb\n"},
    };
    assert_decoded(cases, COUNT_OF(cases));
}

static void every_encoding_becomes_utf8(void **state)
{
    (void)state;
    static const Case cases[] = {
        {BYTES("\xef\xbb\xbf"
               "5µs"),
         "5µs"},
        {BYTES("5\xb5s \x93x\x94\x85"), "5µs “x”…"},
        {BYTES("é\xe9"), "éé"},
        {BYTES("\xff\xfe"
               "x\0\r\0\n\0\x3c\xd8\xb2\xdf"),
         "x\n🎲"},
        {BYTES("\xfe\xff\0x\x03\xa9"), "xΩ"},
        {BYTES("g\0o\0\n\0"), "go\n"},
        {BYTES("\0g\0o\0\n"), "go\n"},
        {BYTES("\xff\xfe\0\0x\0\0\0\xb2\xf3\x01\0"), "x🎲"},
        {BYTES("\xff\xfe\x3c\xd8x\0y"), "\ufffdx\ufffd"},
    };
    assert_decoded(cases, COUNT_OF(cases));
}

static void control_characters_do_not_get_through(void **state)
{
    (void)state;
    static const Case cases[] = {{BYTES("\033[2J\001\tx\x81"), "\ufffd[2J\ufffd\tx\ufffd"}};
    assert_decoded(cases, COUNT_OF(cases));
}

static void binary_files_are_refused_by_name(void **state)
{
    (void)state;
    static const Case cases[] = {
        {BYTES("\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), "a picture"},
        {BYTES("\1\2\3\4\5\6\1\2\3\4\5\6\1\2\3\4\5\6"), "controls"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Problem problem;
        assert_null(decode_text("f", cases[i].bytes, cases[i].size, &problem));
        assert_refused(cases[i].text, false, &problem, "binary file");
        assert_string_equal(problem.file, "f");
    }
}

static void reading_stops_at_the_limit_and_names_what_failed(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"/dev/zero", "limit of 1 MiB"}, {"tests", "cannot read"}, {"tests/none", "cannot open"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Problem problem;
        size_t size = 0;
        assert_null(decode_read_file(cases[i][0], 1 << 20, &size, &problem));
        assert_refused(cases[i][0], false, &problem, cases[i][1]);
        assert_string_equal(problem.file, cases[i][0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_end_becomes_one_newline),
        cmocka_unit_test(every_encoding_becomes_utf8),
        cmocka_unit_test(control_characters_do_not_get_through),
        cmocka_unit_test(binary_files_are_refused_by_name),
        cmocka_unit_test(reading_stops_at_the_limit_and_names_what_failed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
