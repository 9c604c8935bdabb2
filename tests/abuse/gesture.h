/* What a restless user might do. Keys and commands come from the product's own tables, so new ones
 * are covered at once. Nothing holds a '/' or a '~': any file that is saved stays in the working
 * directory. */
#pragma once

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/scenario/command.h"

/* A key's name, as in views/keys.h; never one that quits or suspends. */
const char *gesture_key(Random *random);

/* Adds a command other than `quit`, which mostly parses. The scenario may be NULL. */
void gesture_command(Text *line, Random *random, const Scenario *scenario);

const char *gesture_paste(Random *random);
void gesture_size(Random *random, int32_t *width, int32_t *height);
const char *gesture_lesson(Random *random, char name[MAX_NAME]);
