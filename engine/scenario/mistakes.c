/* Going on after a mistake. A refused line keeps the effect that it was most likely meant to have,
 * so that the lines after it are not blamed for it: see also read_line in scenario.c. */
#include "engine/scenario/loader.h"

#include <string.h>
#include <strings.h>

/* The list stays in order of line. Each part finds the mistakes of the shared lines again. */
static void insert(Mistakes *mistakes, const Problem *problem)
{
    Problem *items = mistakes->items;
    size_t at = 0;
    for (; at < mistakes->count && items[at].line <= problem->line; at++)
        if (items[at].line == problem->line && strcmp(items[at].message, problem->message) == 0)
            return;
    memmove(items + at + 1, items + at, (mistakes->count++ - at) * sizeof *items);
    items[at] = *problem;
}

void loader_report(Loader *loader, Line *line)
{
    Problem *problem = loader->problem;
    if (line) {
        line->refused = true;
        if (strstr(line->text, "\ufffd"))
            loader_advise(loader, "\ufffd stands for a control character, as in a colour code");
        if (line->drawn)
            problem_set(problem, "%s (as drawn from seed %s)", problem->message,
                        number_label(loader->seed).text);
        problem_at(problem, line->number > 0 ? loader->scenario->file : "--do", line->number);
        loader->procs_unknown |=
            strcasestr(line->text, "procs") || strstr(problem->message, "'procs'");
    }
    if (!loader->failed)
        *loader->first_problem = *problem;
    loader->failed = true;
    Mistakes *mistakes = loader->options->mistakes;
    if (mistakes && !loader->stopped)
        insert(mistakes, problem);
    loader->stopped |= !mistakes || mistakes->count == MAX_MISTAKES;
}

void report_open_blocks(Loader *loader)
{
    while (loader->depth > 0) {
        const Block *block = &loader->blocks[--loader->depth];
        problem_set(loader->problem,
                    "this '%s' has no 'end'; each func, repeat, range and select needs its own",
                    block->keyword);
        if (block->keyword[0])
            loader_report(loader, block->line);
    }
}

bool function_goes_on(const Loader *loader)
{
    enum { FARTHEST = 32 }; /* or a file of nothing but mistakes would take quadratic time */
    const size_t next = (size_t)(loader->line - loader->lines) + 1;
    for (size_t i = next; i < loader->line_count && i < next + FARTHEST; i++) {
        const Scanner scanner = scanner_on(loader->lines[i].text);
        const Word word = scan_peek(&scanner);
        if (is_statement(word.text) || strcasecmp(word.text, "func") == 0)
            return is_statement(word.text);
    }
    return false;
}
