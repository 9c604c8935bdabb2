/* gmpscope show */
#include <stdlib.h>

#include "app/commands/subcommand.h"
#include "app/lessons/library.h"
#include "engine/base/decode.h"

Status show_main(const Options *options)
{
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
