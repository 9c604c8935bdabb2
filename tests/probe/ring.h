/* The recorded ring: all the records of one run of go/recorded.go, on three Ps with the dice on. */
#pragma once

#include "app/probe/shared.h"

#define RING_FILE "tests/probe/recorded.ring.gz"
#define RING_SOURCE "tests/probe/go/recorded.go"
#define RING_OUTPUT "jobs done\ntimed out\n"

typedef struct {
    Record *slots;
    size_t count;
} Ring;

/* The caller frees the slots. */
Ring ring_read(const char *path);
