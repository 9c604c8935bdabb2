#include "app/player/recording.h"

#include <stdlib.h>

#include "engine/base/memory.h"

/* All of a recording is in the past, where the player reads the tape itself. */
static const Event *peek(Source *source, Nanos until)
{
    (void)source, (void)until;
    return NULL;
}

static void pop(Source *source)
{
    (void)source;
}

static void destroy(Source *source)
{
    tape_free(source->tape);
    free(source);
}

Source *recording_open(const char *path, Problem *problem)
{
    static const SourceCalls calls = {.peek = peek, .pop = pop, .free = destroy};
    Tape *tape = tape_open(path, problem);
    if (!tape)
        return NULL;
    Source *source = memory_alloc(1, sizeof *source);
    *source = (Source){.calls = &calls, .kind = "replay", .acts = 1, .tape = tape};
    return source;
}
