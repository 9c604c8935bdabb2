/* gmpscope quiz */
#include <stdlib.h>

#include "app/cli/page.h"
#include "app/cli/vary.h"
#include "app/commands/subcommand.h"
#include "app/lessons/library.h"
#include "app/lessons/playlist.h"
#include "app/quiz/sheet.h"
#include "engine/base/memory.h"

/* Adds a sheet for each part. `set` wins over the options, unless it is NULL. */
static bool add_sheets(json_t *sheets, const ScenarioSource *source, const Options *options,
                       const char *set, Problem *problem)
{
    Options own = *options;
    own.sets.items = memory_alloc(options->sets.count + 1, sizeof(char *));
    for (size_t i = 0; i < options->sets.count; i++)
        own.sets.items[i] = options->sets.items[i];
    if (set)
        own.sets.items[own.sets.count++] = set;
    Playlist playlist = {0};
    bool good = playlist_add(&playlist, source, &own, problem);
    for (size_t i = 0; good && i < playlist.count; i++) {
        json_t *sheet = sheet_make(playlist.runs[i], options->duration, options->answers, problem);
        good = sheet != NULL;
        if (good && json_array_append_new(sheets, sheet) != 0)
            memory_exhausted();
    }
    playlist_free(&playlist);
    free(own.sets.items);
    return good;
}

static bool add_class(json_t *sheets, const ScenarioSource *source, const Options *options,
                      Problem *problem)
{
    Vary vary;
    if (!vary_parse(options->varies.items[0], &(Symbols){0}, &vary, problem))
        return false;
    bool good = vary.setting == SETTING_SEED && options->varies.count == 1;
    if (!good) {
        problem_set(problem, "a quiz varies only its seed, as in seed=1..120 or seed=ada,bo");
        problem_at(problem, "--vary", 0);
    }
    for (size_t i = 0; good && i < vary.count; i++) {
        char buffer[MAX_TEXT];
        Text set = TEXT_IN(buffer);
        vary_add_set(&set, &vary, i);
        good = add_sheets(sheets, source, options, buffer, problem);
    }
    vary_free(&vary);
    return good;
}

/* A form feed starts each sheet after the first on a page of its own. */
static void write_sheets(const json_t *sheets, Format format)
{
    const bool ascii = page_on(stdout, false).ascii;
    for (size_t i = 0; i < json_array_size(sheets); i++) {
        if (format == FORMAT_JSON) {
            (void)json_dumpf(json_array_get(sheets, i), stdout, 0);
            putchar('\n');
        } else {
            (void)fputs(i > 0 ? "\f\n" : "", stdout);
            sheet_write_text(stdout, json_array_get(sheets, i), ascii);
        }
    }
}

/* All the sheets are made first, so that a class gets either all of them or none. */
Status quiz_main(const Options *options)
{
    ScenarioSource source;
    Problem problem;
    if (!library_open(options->operands.items[0], &source, &problem))
        return status_refuse(&problem);
    json_t *sheets = json_array();
    const bool good = options->varies.count > 0
                          ? add_class(sheets, &source, options, &problem)
                          : add_sheets(sheets, &source, options, NULL, &problem);
    if (good)
        write_sheets(sheets, options->format);
    json_decref(sheets);
    library_close(&source);
    return good ? STATUS_FINE : status_refuse(&problem);
}
