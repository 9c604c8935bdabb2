#include "app/player/recording.h"

#include <stdlib.h>
#include <unistd.h>

#include "engine/base/memory.h"
#include "engine/base/xdg.h"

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

/* `save talk` writes talk.gmprec, so `replay talk` finds it. */
static Tape *open_tape(const char *path, Problem *problem)
{
    char buffer[MAX_PATH];
    Text fuller = TEXT_IN(buffer);
    text_addf(&fuller, "%s" RECORDING_ENDING, path);
    const bool ending_left_out = access(path, F_OK) != 0 && access(buffer, F_OK) == 0;
    return tape_open(ending_left_out ? buffer : path, problem);
}

Source *recording_open(const char *path, Problem *problem)
{
    static const SourceCalls calls = {.peek = peek, .pop = pop, .free = destroy};
    Tape *tape = open_tape(path, problem);
    if (!tape)
        return NULL;
    Source *source = memory_alloc(1, sizeof *source);
    *source = (Source){.calls = &calls, .kind = "replay", .acts = 1, .tape = tape};
    return source;
}
