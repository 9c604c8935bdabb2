/* The script of a talk, and the edit that follows it. */
#include <stdlib.h>

#include "app/player/talk.h"
#include "app/source/engine_source.h"
#include "app/source/loop.h"
#include "engine/base/fatal.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/target.h"

static Tape *record_lesson(void)
{
    const char *name = "steal";
    const char *sets[] = {"clock=lockstep", "seed=1"};
    Playlist playlist;
    REQUIRE(playlist_load(&playlist, &name, 1, &(Options){.sets = {sets, 2}}, &(Problem){0}));
    Source *source = engine_source_start(playlist, 0, false);
    Tape *tape = source->tape = tape_new(HISTORY_BYTES, NULL);
    loop_run(source, &(Sink){0});
    source_free(source);
    return tape;
}

/* Whatever an edit makes must be a talk that its own script leaves as it is. */
static void edit_again(Talk *talk)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    script_print(&talk->script, stream);
    REQUIRE(fclose(stream) == 0);
    Script same;
    Problem problem;
    const Nanos length = talk->script.length;
    REQUIRE(script_read(&same, fuzz_file(text, size), &talk->script, &problem));
    talk_edit(talk, &same);
    REQUIRE(talk->script.length == length && talk->script.count == same.count);
    script_free(&same);
    free(text);
}

static bool run_script(const uint8_t *bytes, size_t size)
{
    static Tape *recording;
    recording = recording ? recording : record_lesson();
    Talk talk;
    Script wanted;
    Problem problem;
    REQUIRE(talk_open(&talk, recording, true, &problem));
    const bool read = script_read(&wanted, fuzz_file(bytes, size), &talk.script, &problem);
    if (read) {
        talk_edit(&talk, &wanted);
        script_free(&wanted);
        edit_again(&talk);
    }
    talk_free(&talk);
    return read || exercise_problem(&problem);
}

static void sow_scripts(Sower *sower)
{
    sow_text(sower,
             "at 0s card Title: more\nat 0s note Hello.\nat 0s say One.\nat 2.5s mark here\n");
    sow_text(sower, "# Shorter\ncut 1s..3s\nat 2s ask Why?\nat 4s say\ncut 2..5s\ncut 9s..end\n");
}

const FuzzTarget FUZZ_SCRIPT = {"script", run_script, sow_scripts};
