/* Random scenarios, settings and commands. */
#pragma once

#include <stdbool.h>

#include "engine/base/random.h"
#include "engine/base/text.h"

enum { PLAN_FUNCS = 16, PLAN_BYTES = 16384 };

typedef struct {
    char text[PLAN_BYTES];
    /* If so, it must end as done, with every goroutine finished, whatever the commands. Its
     * goroutines print "[" when they have taken the mutex and "]" before they let it go. Otherwise
     * it may deadlock, panic or loop for ever. */
    bool must_finish;
    /* If it must finish: what each goroutine of a function does in its life. */
    struct {
        uint32_t prints, spawns;
    } each[PLAN_FUNCS];
} Plan;

void generate_plan(Plan *plan, Random *random, bool live);

/* Adds a command for the engine, which may well be refused. */
void generate_command(Text *out, Random *random, bool live);
