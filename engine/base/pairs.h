/* INI files as people write them: in any encoding that decode_text knows, indented or not, with or
 * without quotes, and with comments after ';' or '# '. */
#pragma once

#include <stddef.h>

#include "engine/base/problem.h"

typedef struct {
    const char *section;      /* "" before the first */
    const char *name, *value; /* without any quotes, and with single spaces */
    const char *path;         /* the value as a file's name: it keeps those inside it */
    uint32_t line;
} Pair;

/* Returns false, with the problem's message set, to refuse the pair. */
typedef bool PairTaker(void *context, const Pair *pair, Problem *problem);

/* Hands each pair to `take`. Stops at the first mistake, which it places in `file`. */
bool pairs_parse(const char *file, const char *bytes, size_t size, PairTaker *take, void *context,
                 Problem *problem);

/* Checks the value of a `version` key against the latest known. `what` is the kind of file. */
bool pairs_check_version(const char *value, const char *what, int32_t latest, Problem *problem);
