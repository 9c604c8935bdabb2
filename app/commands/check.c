/* gmpscope check */
#include "app/lessons/playlist.h"
#include "app/commands/subcommand.h"

static void print_count(size_t count, const char *one, const char *many)
{
    if (count > 0)
        printf(", %zu %s", count, count == 1 ? one : many);
}

static void print_verdict(const Playlist *playlist)
{
    const Scenario *scenario = playlist->acts[0];
    size_t funcs = 0;
    for (size_t i = 0; i < scenario->func_count; i++)
        funcs += scenario->funcs[i].line > 0;
    printf("%s: ok", scenario->file);
    print_count(funcs, "function", "functions");
    print_count(scenario->chan_count, "channel", "channels");
    print_count(scenario->mutex_count, "mutex", "mutexes");
    if (playlist->count > 1)
        print_count(playlist->count, "part", "parts");
    else
        print_count(scenario->cue_count, "cue", "cues");
    puts(scenario->main == NO_ID ? ", no main" : "");
}

Status check_main(const Options *options)
{
    Status status = STATUS_FINE;
    for (size_t i = 0; i < options->operands.count; i++) {
        Playlist playlist;
        Problem problem;
        if (playlist_load(&playlist, &options->operands.items[i], 1, options, &problem)) {
            print_verdict(&playlist);
            playlist_free(&playlist);
        } else {
            status = subcommand_refuse(&problem);
        }
    }
    return status;
}
