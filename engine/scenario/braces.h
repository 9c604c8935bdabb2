/* Names in braces: parameters, a print's {n}, and a cue's figures. "{{" and "}}" stand for a brace
 * each, and a brace that encloses no name is only a brace. */
#pragma once

#include "engine/base/text.h"

/* Adds the name's value and returns true, or adds nothing and returns false. */
typedef bool BraceFiller(Text *out, const char *name, void *context);

/* Fills in the names that it can, and keeps the others and doubled braces for a later call. */
void braces_fill_some(Text *out, const char *text, BraceFiller *fill, void *context);

/* The last call on a text: makes doubled braces single. Returns false at the first name with no
 * value. */
bool braces_fill_all(Text *out, const char *text, BraceFiller *fill, void *context);
