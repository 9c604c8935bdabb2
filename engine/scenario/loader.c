#include "engine/scenario/loader.h"

#include <string.h>
#include <strings.h>

#include "engine/base/memory.h"
#include "engine/scenario/braces.h"

bool loader_advise(const Loader *loader, const char *advice)
{
    return problem_set(loader->problem, "%s; %s", loader->problem->message, advice);
}

void loader_note_place(Loader *loader, int32_t place)
{
    if (place > loader->highest_p) {
        loader->highest_p = place;
        loader->highest_p_line = loader->line;
    }
}

bool loader_unknown_param(const Loader *loader, const char *name)
{
    const char *nearest =
        nearest_word(name, (const char *const *)loader->params.names, loader->params.count);
    if (nearest)
        return problem_set(loader->problem, "unknown parameter {%s}; did you mean {%s}?", name,
                           nearest);
    return problem_set(loader->problem,
                       "unknown parameter {%s}; declare it with 'param %s VALUE', or write {{ and "
                       "}} for plain braces",
                       name, name);
}

typedef struct {
    const Loader *loader;
    bool allow_n;
} Unfilled;

static bool fill_n_or_refuse(Text *out, const char *name, void *context)
{
    const Unfilled *unfilled = context;
    if (!unfilled->allow_n || strcasecmp(name, "n") != 0)
        return loader_unknown_param(unfilled->loader, name);
    text_add_character(out, PRINT_N);
    return true;
}

bool loader_check_filled(const Loader *loader, Scanner stretch)
{
    char buffer[MAX_LINE];
    Text phrase = TEXT_IN(buffer);
    scan_phrase(&stretch, &phrase);
    char unused[1];
    Text nowhere = TEXT_IN(unused);
    return braces_fill_all(&nowhere, buffer, fill_n_or_refuse, &(Unfilled){.loader = loader});
}

bool loader_read_text(Loader *loader, bool allow_n, char **text)
{
    char typed[MAX_LINE];
    Text rest = TEXT_IN(typed);
    scan_text(&loader->scanner, &rest);
    if (rest.length >= MAX_TEXT)
        return problem_set(loader->problem, "the text is longer than the limit of %d bytes",
                           MAX_TEXT - 1);
    char filled[MAX_TEXT];
    Text out = TEXT_IN(filled);
    if (!braces_fill_all(&out, typed, fill_n_or_refuse, &(Unfilled){loader, allow_n}))
        return false;
    *text = memory_copy_text(filled);
    return true;
}
