/* Fuzz targets: one for each parser. A target returns if all is well, and aborts if not. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Is handed each seed: a sound input for the fuzzer to start from. */
typedef struct Sower {
    void (*take)(struct Sower *sower, const void *bytes, size_t size);
} Sower;

typedef struct {
    const char *name;
    /* Returns false if the input was refused. */
    bool (*run)(const uint8_t *bytes, size_t size);
    void (*sow)(Sower *sower);
} FuzzTarget;

extern const FuzzTarget FUZZ_SCENARIO, FUZZ_COMMAND, FUZZ_THEME, FUZZ_CONFIG, FUZZ_VARY,
    FUZZ_KEYBOARD, FUZZ_CONTAINER, FUZZ_RECORDING, FUZZ_KEYFRAME, FUZZ_GO_TEXT, FUZZ_GO_TRACE,
    FUZZ_SCRIPT, FUZZ_PLAIN;

/* NULL past the last. */
const FuzzTarget *fuzz_target_at(size_t index);

void sow_text(Sower *sower, const char *text);

/* The path of this process's one scratch file, which now holds these bytes. */
const char *fuzz_file(const void *bytes, size_t size);
