/* What builds keep in gmpscope's folder under XDG_CACHE_HOME. Any of it may be deleted between
 * runs. */
#pragma once

#include "app/probe/toolchain.h"
#include "engine/base/embedded.h"

#define CACHE_OVERLAY "overlay.json"

/* Names the folder for this probe and this state of Go's runtime, and tries to lock it. *lock is
 * then a descriptor to close, or -1 if another process has it. */
bool cache_lock_probe(const Toolchain *toolchain, char folder[MAX_PATH], int *lock,
                      Problem *problem);

bool cache_has_overlay(const char *folder);

/* Writes the probe's Go files. */
bool cache_write_probe(const char *folder, Problem *problem);

/* The place for the program that these operands name from the current directory. */
bool cache_find_binary(const char *folder, char *const *operands, bool tests, char path[MAX_PATH],
                       Problem *problem);

bool cache_write_example(const EmbeddedFile *example, char path[MAX_PATH], Problem *problem);
