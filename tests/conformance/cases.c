#include "tests/conformance/cases.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/fatal.h"

enum { MOST_BYTES = 1 << 15, MOST_SETS = 8 };

static void read_text(Text *out, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        fatal("cannot read %s; run this from the top of the source tree", path);
    out->length = fread(out->data, 1, out->size, file);
    fclose(file);
    if (out->length == out->size)
        fatal("%s is over the limit of %d bytes", path, MOST_BYTES);
}

static size_t part_named(const Scenario *scenario, const char *name)
{
    for (size_t part = 0; part < scenario->part_count; part++)
        if (strcmp(scenario->parts[part], name) == 0)
            return part;
    fatal("%s has no part '%s'", scenario->name, name);
}

static Scenario *compile(const ScenarioSource *source, const ScenarioOptions *options)
{
    Problem problem;
    Scenario *scenario = scenario_load(source, options, &problem);
    if (!scenario)
        fatal("%s:%u: %s", problem.file, problem.line, problem.message);
    return scenario;
}

Scenario *case_load(const char *name)
{
    static const char part_key[] = "part=";
    char words[MAX_TEXT];
    text_copy(words, sizeof words, name);
    char *rest = NULL;
    const char *first = strtok_r(words, " ", &rest);
    const char *sets[MOST_SETS];
    const char *part = NULL;
    ScenarioOptions options = {.sets = sets};
    for (const char *set; options.set_count < MOST_SETS && (set = strtok_r(NULL, " ", &rest));) {
        if (strncmp(set, part_key, strlen(part_key)) == 0)
            part = set + strlen(part_key);
        else
            sets[options.set_count++] = set;
    }

    char bytes[MOST_BYTES];
    Text text = TEXT_IN(bytes);
    if (!first)
        fatal("a case is a seed or a scenario's path");
    if (isdigit((unsigned char)first[0]))
        case_generate(&text, strtoull(first, NULL, 10));
    else
        read_text(&text, first);
    const ScenarioSource source = {name, first, bytes, text.length};
    Scenario *scenario = compile(&source, &options);
    if (!part)
        return scenario;
    options.part = part_named(scenario, part);
    scenario_free(scenario);
    return compile(&source, &options);
}
