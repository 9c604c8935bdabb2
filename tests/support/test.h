/* cmocka, with tests that list themselves, so that none can be left out. A test program includes
 * this first, writes each test as TEST(a_sentence) { ... }, and needs no main. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/base/sanitisers.h"

/* For a test that repeats one path thousands of times: a sanitiser would only make it slow. */
#if defined(WITH_ASAN) || defined(WITH_TSAN)
#define SKIP_IF_SANITISED() skip()
#else
#define SKIP_IF_SANITISED() (void)0
#endif

static struct CMUnitTest all_tests[256];
static size_t all_test_count;

/* With cmocka's functions to make and to free the test's *state. */
#define TEST_WITH(name, set_up, tear_down)                                                         \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void list_##name(void)                                     \
    {                                                                                              \
        all_tests[all_test_count++] =                                                              \
            (struct CMUnitTest)cmocka_unit_test_setup_teardown(name, set_up, tear_down);           \
    }                                                                                              \
    static void name(void **state __attribute__((unused)))

#define TEST(name) TEST_WITH(name, NULL, NULL)

int main(void)
{
    return _cmocka_run_group_tests("tests", all_tests, all_test_count, NULL, NULL);
}
