/* Files that users have stored give the results that they gave when they were made. Never change
 * one of these files; add some for each new format.
 *
 * release-1/ has files of gmpscope 0.1.0. In trimmed/, NAME-N.gmprec is of format N and starts at a
 * keyframe, as when it is saved after history was dropped. Beside each are the summary and the
 * events that 0.1.0 printed for it; a later release may add fields to those, and a run's
 * events have gained `chan`, `mutex` and the opening values of later settings. */
#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include <cmocka.h>

#include "engine/record/moment.h"
#include "tests/support/model_digest.h"

#define FOLDER "tests/record/"

static const char *const TRIMMED[] = {"parts", "samples", "trace"};

static bool includes(json_t *actual, json_t *recorded)
{
    bool all = json_typeof(actual) == json_typeof(recorded);
    if (json_is_object(recorded)) {
        for (void *at = json_object_iter(recorded); all && at;
             at = json_object_iter_next(recorded, at)) {
            json_t *field = json_object_get(actual, json_object_iter_key(at));
            all = field && includes(field, json_object_iter_value(at));
        }
        return all;
    }
    if (!json_is_array(recorded))
        return json_equal(actual, recorded);
    for (size_t i = 0; all && i < json_array_size(recorded); i++)
        all = json_array_get(actual, i) &&
              includes(json_array_get(actual, i), json_array_get(recorded, i));
    return all && json_array_size(actual) == json_array_size(recorded);
}

static bool is_newer_bookkeeping(const char *line)
{
    bool newer = strstr(line, "\"ev\":\"chan\"") || strstr(line, "\"ev\":\"mutex\"");
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        char opening[MAX_TEXT];
        snprintf(opening, sizeof opening, "\"ev\":\"set\",\"key\":\"%s\"", setting_info(id)->name);
        newer |= !setting_is_original(id) && strstr(line, opening);
    }
    return newer;
}

static void assert_prints(const char *arguments, const char *format, const char *recorded_path)
{
    static char recorded_line[1 << 16];
    static char line[1 << 16];
    snprintf(line, sizeof line, "\"${GMPSCOPE:-build/gmpscope}\" %s --format %s 2>&1", arguments,
             format);
    FILE *output = popen(line, "r"); // NOLINT(cert-env33-c): the command is the test's own
    gzFile file = gzopen(recorded_path, "r");
    assert_true(output && file);
    size_t number = 0;
    while (gzgets(file, recorded_line, sizeof recorded_line)) {
        number++;
        do {
            if (!fgets(line, sizeof line, output))
                line[0] = '\0';
        } while (is_newer_bookkeeping(line));
        json_t *actual = json_loads(line, 0, NULL);
        json_t *recorded = json_loads(recorded_line, 0, NULL);
        json_object_del(recorded, "version"); /* of the gmpscope that prints it */
        for (size_t i = 0; i < json_array_size(json_object_get(recorded, "parts")); i++)
            json_object_del(json_array_get(json_object_get(recorded, "parts"), i), "version");
        if (!actual || !recorded || !includes(actual, recorded))
            fail_msg("%s:%zu has\n%sbut `%s` printed\n%s", recorded_path, number, recorded_line,
                     arguments, line);
        json_decref(actual);
        json_decref(recorded);
    }
    assert_true(number > 0);
    assert_null(fgets(line, sizeof line, output));
    assert_int_equal(pclose(output), 0);
    gzclose(file);
}

static void assert_results(const char *subcommand, const char *folder, const char *name,
                           const char *ending)
{
    char arguments[256];
    char path[256];
    snprintf(arguments, sizeof arguments, "%s " FOLDER "%s/%s%s", subcommand, folder, name, ending);
    snprintf(path, sizeof path, FOLDER "%s/%s.json", folder, name);
    assert_prints(arguments, "json", path);
    snprintf(path, sizeof path, FOLDER "%s/%s.events.gz", folder, name);
    assert_prints(arguments, "events", path);
}

static void the_first_releases_recordings_give_their_results(void **state)
{
    (void)state;
    assert_results("replay", "release-1", "presented", ".gmprec");
    assert_results("replay", "release-1", "sync", ".gmprec");
    assert_results("replay", "release-1", "trace", ".gmprec");
    assert_results("replay", "release-1", "trimmed", ".gmprec");
}

static void a_scenario_keeps_the_names_that_were_free_in_the_first_release(void **state)
{
    (void)state;
    assert_results("run", "release-1", "own-names", ".gmp");
}

static void trimmed_recordings_of_every_format_give_their_results(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(TRIMMED); i++)
        for (int32_t format = 1; format <= FORMAT_VERSION; format++) {
            char ending[32];
            snprintf(ending, sizeof ending, "-%d.gmprec", format);
            assert_results("replay", "trimmed", TRIMMED[i], ending);
        }
}

static uint64_t digest_of_start(const char *name, int32_t format)
{
    char path[256];
    Problem problem;
    Moment moment = {0};
    snprintf(path, sizeof path, FOLDER "trimmed/%s-%d.gmprec", name, format);
    Tape *tape = tape_open(path, &problem);
    assert_true(tape &&
                moment_seek(&moment, tape, tape_tip(tape, NO_POSITION).position, (Spot){0, 0}));
    assert_true(moment.at.position > 0);
    bool has_caption = false;
    for (size_t i = 0; i < moment.cues.count; i++)
        has_caption |= strstr(moment.cues.items[i].text, "has stolen.") != NULL;
    assert_int_equal(has_caption, strcmp(name, "parts") == 0);
    const uint64_t digest = model_digest(moment.model);
    moment_free(&moment);
    tape_free(tape);
    return digest;
}

/* The results leave out the lanes, the charts and the narration, which only the views draw. */
static void a_migrated_start_draws_like_the_same_start_in_format_2(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(TRIMMED); i++)
        assert_int_equal(digest_of_start(TRIMMED[i], 1), digest_of_start(TRIMMED[i], 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_releases_recordings_give_their_results),
        cmocka_unit_test(a_scenario_keeps_the_names_that_were_free_in_the_first_release),
        cmocka_unit_test(trimmed_recordings_of_every_format_give_their_results),
        cmocka_unit_test(a_migrated_start_draws_like_the_same_start_in_format_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
