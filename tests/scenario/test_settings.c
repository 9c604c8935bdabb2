#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/base/literal.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/event/settings.h"
#include "tests/support/refusal.h"

static void durations_read_as_go_and_people_spell_them(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        Nanos value;
    } cases[] = {
        {"0", 0},
        {"250ns", 250},
        {"3us", 3000},
        {"3µs", 3000},
        {"3μs", 3000},
        {"1.5ms", 1500000},
        {".5s", SECOND / 2},
        {"1h30m", 5400 * SECOND},
        {"1m0.5s", 60500 * MILLISECOND},
        {"10 MS", 10 * MILLISECOND},
        {"1,5ms", 1500000},
        {"0,125s", 125 * MILLISECOND},
        {"1.500ms", 1500000},
        {"0.000000001s", 1},
        {"1000h", MAX_DURATION},
        {"+2s", 2 * SECOND},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Nanos value = -1;
        Problem problem;
        assert_true(literal_duration(cases[i].text, &value, &problem));
        assert_int_equal(value, cases[i].value);
    }
}

static void a_bad_value_is_told_what_to_write(void **state)
{
    (void)state;
    static const struct {
        SettingId id;
        const char *text, *phrase;
    } cases[] = {
        {SETTING_SLICE, "10", "write 10ms"},
        {SETTING_SLICE, "1,500ms", "write 1.500 or 1500"},
        {SETTING_SLICE, "-1ms", "negative"},
        {SETTING_SLICE, "5sec", "the units are"},
        {SETTING_SLICE, "1ms 2ms", "not a duration"},
        {SETTING_SLICE, "", "not a duration"},
        {SETTING_SLICE, "0", "from 1us"},
        {SETTING_SLICE, "1000h1ns", "limit of 1000h"},
        {SETTING_SLICE, "99999999999999999999999h99999999999999999999h", "limit of 1000h"},
        {SETTING_PROCS, "257", "limit of 256"},
        {SETTING_PROCS, "0", "from 1 to 256"},
        {SETTING_PROCS, "-4", "from 1 to 256"},
        {SETTING_PROCS, "2.5", "whole number"},
        {SETTING_SEED, "-1", "from 0"},
        {SETTING_DC, "1,5", "whole number"},
        {SETTING_RING, "100", "power of two"},
        {SETTING_SPEED, "1/0", "not a speed"},
        {SETTING_SPEED, "0", "from 1/1000000 to 1000"},
        {SETTING_SPEED, "1,500", "ambiguous"},
        {SETTING_PREEMPT, "coperative", "did you mean 'cooperative'"},
        {SETTING_DICE, "yes", "try off, on or manual"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t value = 0;
        Problem problem;
        assert_refused(cases[i].text, setting_parse(cases[i].id, cases[i].text, &value, &problem),
                       &problem, cases[i].phrase);
    }
}

static void the_defaults_are_those_of_go(void **state)
{
    (void)state;
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    const Settings settings = settings_default();
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        text_addf(&text, "%s=%s ", setting_info(id)->name,
                  setting_label(id, settings_get(&settings, id)).text);
        assert_in_range(strlen(setting_info(id)->help), 1, 62);
    }
    assert_string_equal(
        buffer, "clock=live seed=drawn speed=1/50 procs=4 steal=half idle=park "
                "search=global-first runnext=on ring=256 global-check=61 preempt=async slice=10ms "
                "handoff=sysmon dice=off dc=11 crit=off fumble=off advantage=off roll-cost=100us "
                "op-cost=250ns work=wait pace=on victim=random look-cost=10us inspiration=0 "
                "score=off cores=enough quota=off ");
}

static void every_label_parses_back_to_its_value(void **state)
{
    (void)state;
    Random random = random_stream(1, 0);
    for (size_t turn = 0; turn < 20000; turn++) {
        const SettingId id = (SettingId)(turn % SETTING_COUNT);
        int64_t value = (int64_t)(random_next(&random) >> (1 + random_below(&random, 63)));
        if (id == SETTING_SPEED && turn % 3 == 0)
            value = SECOND / (1 + random_below(&random, 1000)) + random_below(&random, 2);
        if (!setting_allows(id, value))
            value = setting_info(id)->max;
        int64_t parsed = -1;
        Problem problem;
        assert_true(setting_parse(id, setting_label(id, value).text, &parsed, &problem));
        assert_int_equal(parsed, value);
    }
}

static void putting_a_setting_changes_no_other(void **state)
{
    (void)state;
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const SettingInfo *info = setting_info(id);
        const int64_t value = info->initial == info->max ? info->min : info->max;
        Settings settings = settings_default();
        settings_put(&settings, id, value);
        for (SettingId other = 0; other < SETTING_COUNT; other++)
            assert_int_equal(settings_get(&settings, other),
                             other == id ? value : setting_info(other)->initial);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(durations_read_as_go_and_people_spell_them),
        cmocka_unit_test(a_bad_value_is_told_what_to_write),
        cmocka_unit_test(the_defaults_are_those_of_go),
        cmocka_unit_test(every_label_parses_back_to_its_value),
        cmocka_unit_test(putting_a_setting_changes_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
