/* Writing one still. */
#pragma once

#include "app/picture/format.h"

/* The setup's stream and file are filled in here. The format may add a warning. */
bool shot_write(const char *path, bool replace, const FileFormat *format, Setup setup,
                const Picture *picture, Text *warning, Problem *problem);

/* The `shot` command: writes the grid to a new file. Adds a sentence for the user to the report. */
bool shot_take(const Grid *grid, const Theme *theme, const char *title, const char *typed,
               Text *report, Problem *problem);
