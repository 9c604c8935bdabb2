/* Scratch folders for tests that need files. */
#pragma once

/* Makes an empty folder under $TMPDIR or /tmp, and returns its path. */
char *folder_make(void);

/* Removes the folder with all that it holds, and frees the path. */
void folder_remove(char *path);

/* The two as a cmocka setup and teardown, with the path in *state. */
int folder_setup(void **state);
int folder_teardown(void **state);
