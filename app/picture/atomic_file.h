/* A file that is written under another name, and takes its own only once it is whole. */
#pragma once

#include "engine/base/problem.h"

typedef struct {
    const char *path;
    bool replace;
    char *temporary; /* beside it */
    FILE *stream;
    uint64_t size; /* once it is kept */
} AtomicFile;

/* Whether the path is free, or may be replaced. One of the inputs never may. */
bool atomic_file_check(const char *path, bool replace, Problem *problem);

/* One file is open at a time, and fatal() removes it. The path must outlive it. */
bool atomic_file_open(AtomicFile *file, const char *path, bool replace, Problem *problem);

/* Each of these ends the file. If it cannot be kept, an older file is left as it was. */
bool atomic_file_keep(AtomicFile *file, Problem *problem);
void atomic_file_drop(AtomicFile *file);
