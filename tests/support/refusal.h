/* Assertions on what bad input is told. Include it after cmocka.h. */
#pragma once

#include <string.h>

#include "engine/base/problem.h"

/* Fails, naming the input, unless it was refused with a message that holds the phrase. */
static inline void assert_refused(const char *input, bool accepted, const Problem *problem,
                                  const char *phrase)
{
    if (accepted)
        fail_msg("accepted: %.200s", input);
    if (!strstr(problem->message, phrase))
        fail_msg("%.200s\nwas told: %s\nexpected: %s", input, problem->message, phrase);
}
