/* gmpscope show */
#include <stdlib.h>

#include "app/commands/subcommand.h"
#include "app/lessons/library.h"
#include "app/player/talk.h"
#include "app/source/history.h"
#include "engine/base/decode.h"

static Status show_script(const char *path)
{
    Problem problem;
    Talk talk;
    Source *recording = history_open(path, &problem);
    const bool opened = recording && talk_open(&talk, recording->tape, true, &problem);
    if (opened) {
        history_warn(recording);
        script_print(&talk.script, stdout);
        talk_free(&talk);
    } else if (recording) {
        problem_at(&problem, path, 0);
    }
    source_free(recording);
    return opened ? STATUS_FINE : status_refuse(&problem);
}

Status show_main(const Options *options)
{
    if (history_is_recording(options->operands.items[0]))
        return show_script(options->operands.items[0]);
    ScenarioSource source;
    Problem problem;
    if (!library_open(options->operands.items[0], &source, &problem))
        return status_refuse(&problem);
    char *text = decode_text(source.file, source.bytes, source.size, &problem);
    library_close(&source);
    if (!text)
        return status_refuse(&problem);
    fputs(text, stdout);
    free(text);
    return STATUS_FINE;
}
