#include "app/source/run_description.h"

#include <jansson.h>
#include <stdlib.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"

static json_t *array_of(char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_string(texts[i]));
    return array;
}

char *run_describe(const Source *source)
{
    const Scenario *scenario = source->scenario;
    json_t *object = json_pack("{sI sI sI}", "act", (json_int_t)source->run, "acts",
                               (json_int_t)source->runs, "for_ns", (json_int_t)source->duration);
    if (scenario)
        json_object_update_new(object,
                               json_pack("{ss ss sI sI so so}", "name", scenario->name, "text",
                                         scenario->text, "part", (json_int_t)scenario->part, "seed",
                                         (json_int_t)scenario->settings.seed, "sets",
                                         array_of(scenario->sets, scenario->set_count), "lines",
                                         array_of(scenario->lines, scenario->line_count)));
    if (scenario && scenario->is_go)
        json_object_set_new(object, "go", json_true());
    char *text = json_dumps(object, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(object);
    if (!text)
        fatal("out of memory");
    return text;
}

static int64_t number_in(const json_t *object, const char *key, int64_t most)
{
    const json_int_t number = json_integer_value(json_object_get(object, key));
    return number >= 0 && number <= most ? number : 0;
}

static const char *text_of(const json_t *string)
{
    return json_is_string(string) ? json_string_value(string) : "";
}

/* The texts are the object's; the caller frees the list. */
static const char **texts_in(const json_t *object, const char *key, size_t *count)
{
    const json_t *array = json_object_get(object, key);
    *count = json_array_size(array);
    const char **texts = memory_alloc(*count + 1, sizeof *texts);
    for (size_t i = 0; i < *count; i++)
        texts[i] = text_of(json_array_get(array, i));
    return texts;
}

static Scenario *load_part(const json_t *object, size_t part, Problem *problem)
{
    const json_t *text = json_object_get(object, "text");
    if (!json_is_string(text)) {
        problem_set(problem, "this run had no scenario");
        return NULL;
    }
    const char *name = text_of(json_object_get(object, "name"));
    const ScenarioSource source = {name, name, text_of(text), json_string_length(text),
                                   json_is_true(json_object_get(object, "go"))};
    ScenarioOptions options = {.part = part,
                               .seed = number_in(object, "seed", setting_info(SETTING_SEED)->max)};
    const char **sets = texts_in(object, "sets", &options.set_count);
    const char **lines = texts_in(object, "lines", &options.line_count);
    options.sets = sets;
    options.lines = lines;
    Scenario *scenario = scenario_load(&source, &options, problem);
    if (scenario && scenario->settings.seed == SEED_UNSET)
        scenario->settings.seed = options.seed;
    free(sets);
    free(lines);
    return scenario;
}

DescribedRun run_load(const char *description)
{
    json_t *object = json_loads(description, 0, NULL);
    Problem problem;
    const DescribedRun run = {
        .scenario = load_part(object, (size_t)number_in(object, "part", MAX_PARTS), &problem),
        .run = (size_t)number_in(object, "act", INT16_MAX),
        .runs = (size_t)number_in(object, "acts", INT16_MAX),
        .duration = number_in(object, "for_ns", NEVER)};
    json_decref(object);
    return run;
}

bool run_load_parts(const char *description, Playlist *playlist, Problem *problem)
{
    json_t *object = json_loads(description, 0, NULL);
    *playlist = (Playlist){.runs = memory_alloc(MAX_PARTS, sizeof(Scenario *))};
    Scenario *part = NULL;
    do {
        part = load_part(object, playlist->count, problem);
        playlist->runs[playlist->count++] = part;
    } while (part && playlist->count < part->part_count);
    json_decref(object);
    if (!part)
        playlist_free(playlist);
    return part != NULL;
}
