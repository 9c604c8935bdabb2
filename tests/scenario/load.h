/* Loading scenarios from text. Include it after cmocka.h. */
#pragma once

#include "engine/scenario/scenario.h"
#include "tests/support/refusal.h"

#define WORDS(...) (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))

static inline Scenario *try_load(const char *text, ScenarioOptions options, Problem *problem)
{
    return scenario_load(&(ScenarioSource){"t", "t.gmp", text, strlen(text)}, &options, problem);
}

static inline Scenario *load_with(const char *text, ScenarioOptions options)
{
    Problem problem;
    Scenario *scenario = try_load(text, options, &problem);
    if (!scenario) {
        fail_msg("%s:%u: %s", problem.file, problem.line, problem.message);
        abort();
    }
    return scenario;
}

static inline Scenario *load(const char *text)
{
    return load_with(text, (ScenarioOptions){0});
}
