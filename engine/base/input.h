/* Opening the files that the program reads. Each is noted, so that no output replaces one, and none
 * may keep us waiting unless the command line named it. One thread makes all the calls. */
#pragma once

#include "engine/base/problem.h"

/* Notes a word of the command line that may name an input; "-" is the standard input. */
void input_expect(const char *word);

/* Returns a descriptor for reading, or -1 and the problem. A pipe or a terminal is refused unless
 * it is expected and has not been opened before. */
int input_open(const char *path, Problem *problem);

/* Notes an input that the caller has opened itself. */
void input_note(int fd);

/* Refuses a path that leads to an input, by whatever link or spelling. */
bool input_check_output(const char *path, Problem *problem);
