/* Where the user's own files are, by the XDG base directory specification. */
#pragma once

#include "engine/base/text.h"

enum { MAX_PATH = 4096 };

typedef enum { FOLDER_CONFIG, FOLDER_DATA, FOLDER_CACHE } UserFolder;

/* Adds the path of `leaf` in gmpscope's folder there, such as ~/.config/gmpscope/themes. Returns
 * false, having added nothing, if the user has no home. */
bool xdg_add(Text *path, UserFolder where, const char *leaf);

/* Adds a path that no shell has seen, with the user's home in place of the ~ of a leading ~/. */
void xdg_add_expanded(Text *path, const char *typed);
