/* Parts, parameters and settings: a value from --set wins over the part's, and that over the
 * file's. */
#include "engine/scenario/loader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/memory.h"
#include "engine/base/seed.h"
#include "engine/scenario/braces.h"
#include "engine/scenario/keywords.h"

/* Parameters can make a line 400 times as long, and a playlist holds the whole of every part. */
enum { MAX_FILLED_BYTES = 8 * MAX_SCENARIO_BYTES };

typedef struct {
    Word key;
    char value[MAX_TEXT];
} Pair;

SettingId scenario_setting_of_key(const Symbols *params, const char *key)
{
    SettingId id = 0;
    while (id < SETTING_COUNT && strcasecmp(key, setting_info(id)->name) != 0)
        id++;
    return setting_is_original(id) || symbols_find(params, key) < 0 ? id : SETTING_COUNT;
}

bool declare_part(Loader *loader)
{
    Word name;
    if (loader->line->number == 0)
        return problem_set(loader->problem, "a part can only be declared in the scenario's file");
    const bool good = scan_name(&loader->scanner, "part", &name, loader->problem);
    if (good && scan_accept(&loader->scanner, "="))
        return problem_set(loader->problem,
                           "the part needs a name; write: part NAME [KEY=VALUE...]");
    if (symbols_find(&loader->parts, name.text) >= 0)
        return problem_set(loader->problem, "there is already a part '%s'; rename one", name.text);
    if (loader->parts.count == MAX_PARTS)
        return problem_set(loader->problem, "the limit is %d parts", MAX_PARTS);
    if (name.text[0] && symbols_add(&loader->parts, name.text) == loader->options->part)
        loader->part_line = loader->line;
    return good;
}

/* Takes the rest of what the scanner covers as the pair's value. */
static bool read_value(Scanner *scanner, Pair *pair, bool with_comment, Problem *problem)
{
    char buffer[MAX_LINE];
    Text value = TEXT_IN(buffer);
    (with_comment ? scan_text : scan_phrase)(scanner, &value);
    if (value.length == 0)
        return problem_set(problem, "'%s' needs a value", pair->key.text);
    if (value.length >= sizeof pair->value)
        return problem_set(problem, "the value of '%s' is longer than the limit of %d bytes",
                           pair->key.text, MAX_TEXT - 1);
    const bool quoted = value.length >= 2 && strchr("\"'", buffer[0]) &&
                        strchr(buffer + 1, buffer[0]) == &buffer[value.length - 1];
    buffer[value.length - quoted] = '\0';
    text_copy(pair->value, sizeof pair->value, buffer + quoted);
    return true;
}

static bool check_param_name(const Loader *loader, const char *name)
{
    const SettingId id = scenario_setting_of_key(&loader->params, name);
    return (!setting_is_original(id) && strcasecmp(name, "main") != 0) ||
           problem_set(loader->problem,
                       "'%s' already has a meaning for --set; give the parameter another name",
                       name);
}

bool declare_param(Loader *loader)
{
    Pair pair;
    const char *name = pair.key.text;
    bool good = scan_name(&loader->scanner, "parameter", &pair.key, loader->problem) &&
                check_param_name(loader, name);
    if (symbols_find(&loader->params, name) >= 0)
        return problem_set(loader->problem,
                           "there is already a parameter '%s'; to change it, write %s=VALUE after "
                           "--set or on a part's line",
                           name, name);
    if (!name[0])
        return false;
    (void)scan_accept(&loader->scanner, "=");
    good = good && read_value(&loader->scanner, &pair, false, loader->problem);
    const uint32_t number = symbols_add(&loader->params, name);
    loader->values =
        memory_reserve(loader->values, &loader->value_capacity, number + 1, sizeof(Param));
    loader->values[number] =
        (Param){good ? memory_copy_text(pair.value) : NULL, loader->line, false};
    return good;
}

bool declare_draw(Loader *loader)
{
    if (!declare_param(loader))
        return false;
    loader->values[loader->params.count - 1].drawn = true;
    return true;
}

static bool read_key(Scanner *scanner, Pair *pair, Problem *problem)
{
    pair->key = scan_word(scanner);
    return scan_accept(scanner, "=") ||
           problem_set(problem, "expected KEY=VALUE, such as procs=2, not '%s'", pair->key.text);
}

typedef bool PairTaker(Loader *loader, const Pair *pair);

/* A part's value runs up to the next key, so that `slice=10 ms` is whole. */
static bool take_part_pairs(Loader *loader, PairTaker *take)
{
    Scanner *scanner = &loader->scanner;
    (void)scan_word(scanner);
    while (!scan_is_done(scanner)) {
        Pair pair;
        if (!read_key(scanner, &pair, loader->problem))
            return false;
        Scanner value = *scanner;
        for (Scanner ahead = *scanner; scan_word(&ahead).text[0] && !scan_accept(&ahead, "=");)
            *scanner = ahead;
        value.end = scanner->next;
        if (!read_value(&value, &pair, false, loader->problem) || !take(loader, &pair))
            return false;
    }
    return true;
}

static void take_option_pairs(Loader *loader, PairTaker *take)
{
    for (size_t i = 0; i < loader->options->set_count; i++) {
        Scanner scanner = scanner_on(loader->options->sets[i]);
        Pair pair;
        if (!read_key(&scanner, &pair, loader->problem) ||
            !read_value(&scanner, &pair, true, loader->problem) || !take(loader, &pair)) {
            problem_at(loader->problem, "--set", 0);
            loader->procs_unknown = true;
            loader_report(loader, NULL);
        }
    }
}

static bool take_param(Loader *loader, const Pair *pair)
{
    const int32_t number = symbols_find(&loader->params, pair->key.text);
    if (number >= 0) {
        free(loader->values[number].text);
        loader->values[number].text = memory_copy_text(pair->value);
        loader->values[number].drawn = false;
    }
    return true;
}

typedef struct {
    const Loader *loader;
    size_t known; /* how many of the parameters have their final value */
    size_t room;  /* for filled text, in bytes */
    bool met_unknown_value, met_drawn_value;
} Filling;

static bool fill_param(Text *out, const char *name, void *context)
{
    Filling *filling = context;
    const int32_t number = symbols_find(&filling->loader->params, name);
    if (number < 0 || (size_t)number >= filling->known)
        return false;
    const char *value = filling->loader->values[number].text;
    filling->met_unknown_value |= !value;
    filling->met_drawn_value |=
        filling->loader->values[number].drawn || filling->loader->values[number].line->drawn;
    text_add(out, value ? value : "1");
    return true;
}

/* Fills in a line's text, or the value that it gives to a parameter. */
static void fill_in(Loader *loader, Filling *filling, Line *line, char **text)
{
    char buffer[MAX_LINE];
    Text filled = TEXT_IN(buffer);
    filling->met_unknown_value = filling->met_drawn_value = false;
    braces_fill_some(&filled, *text, fill_param, filling);
    free(*text);
    *text = memory_copy_text(buffer);
    line->refused |= filling->met_unknown_value;
    line->drawn |= filling->met_drawn_value;
    if (filled.length + 4 >= MAX_LINE && !strchr(buffer, '#') && !line->refused) {
        problem_set(loader->problem, "the line is longer than the limit of %d bytes", MAX_LINE - 5);
        loader_report(loader, line);
    }
    if (filled.length > filling->room) {
        problem_set(loader->problem, "with its parameters filled in, and counted once for each "
                                     "part, the scenario passes the limit of 8 MiB");
        loader_report(loader, line);
        loader->stopped = true;
    }
    filling->room -= filled.length;
}

void loader_fill(const Loader *loader, Text *out, const char *text)
{
    braces_fill_some(out, text, fill_param, &(Filling){loader, .known = loader->params.count});
}

static void draw_param(Loader *loader, Param *param, const char *name)
{
    char buffer[MAX_TEXT];
    Text value = TEXT_IN(buffer);
    if (!draw_value(loader, name, param->text, &value)) {
        loader_report(loader, param->line);
        return;
    }
    free(param->text);
    param->text = memory_copy_text(buffer);

    Scenario *scenario = loader->scenario;
    if (!scenario->draws)
        scenario->draws = memory_alloc(loader->params.count, sizeof(Draw));
    scenario->draws[scenario->draw_count++] =
        (Draw){memory_copy_text(name), memory_copy_text(buffer)};
    scenario->random = true;
}

void fill_params(Loader *loader)
{
    if (loader->part_line && !loader->part_line->refused) {
        loader->scanner = scanner_on(loader->part_line->text);
        (void)scan_word(&loader->scanner);
        if (!take_part_pairs(loader, take_param))
            loader_report(loader, loader->part_line);
    }
    take_option_pairs(loader, take_param);

    /* A value may use the parameters above it, so no value can use itself. */
    Filling filling = {loader,
                       .room = MAX_FILLED_BYTES / (loader->parts.count ? loader->parts.count : 1)};
    for (; filling.known < loader->params.count && !loader->stopped; filling.known++) {
        Param *param = &loader->values[filling.known];
        if (param->text)
            fill_in(loader, &filling, param->line, &param->text);
        if (param->drawn && !param->line->refused)
            draw_param(loader, param, loader->params.names[filling.known]);
        if (param->line->refused) {
            free(param->text);
            param->text = NULL;
        }
    }
    for (size_t i = 0; i < loader->line_count && !loader->stopped; i++)
        fill_in(loader, &filling, &loader->lines[i], &loader->lines[i].text);
}

static bool put_setting(Loader *loader, SettingId id, const char *text)
{
    int64_t value = 0;
    if (!setting_parse(id, text, &value, loader->problem))
        return false;
    settings_put(&loader->scenario->settings, id, value);
    if (id == SETTING_SEED) {
        free(loader->scenario->seed_word);
        loader->scenario->seed_word = seed_is_word(text) ? memory_copy_text(text) : NULL;
    }
    if (id == SETTING_OP_COST)
        loader->op_cost_line = loader->line;
    return true;
}

static bool refuse_key(const Loader *loader, const char *key)
{
    const Keywords settings = keywords_of(KEYWORDS_SETTINGS);
    const size_t params = loader->params.count;
    const size_t count = params + settings.count + 1;
    const char **valid = memory_alloc(count, sizeof *valid);
    for (size_t i = 0; i + 1 < count; i++)
        valid[i] = i < params ? loader->params.names[i] : settings.words[i - params];
    valid[count - 1] = "main";
    problem_unknown(loader->problem, "setting or parameter", key, valid, count);
    free(valid);
    return false;
}

static bool take_setting(Loader *loader, const Pair *pair)
{
    const char *key = pair->key.text;
    const SettingId id = scenario_setting_of_key(&loader->params, key);
    if (id != SETTING_COUNT)
        return put_setting(loader, id, pair->value);
    if (strcasecmp(key, "main") != 0)
        return symbols_find(&loader->params, key) >= 0 || refuse_key(loader, key);
    uint32_t func = 0;
    if (!symbols_require(&loader->scenario->func_names, "function", pair->value, &func,
                         loader->problem))
        return false;
    loader->scenario->main = (int32_t)func;
    return true;
}

bool load_set(Loader *loader)
{
    if (scan_is_done(&loader->scanner))
        return problem_set(loader->problem, "set needs more; write: set KEY VALUE");
    Pair pair = {.key = scan_word(&loader->scanner)};
    SettingId id = SETTING_COUNT;
    if (!setting_find(pair.key.text, &id, loader->problem))
        return strcasecmp(pair.key.text, "GOMAXPROCS") == 0 &&
               problem_set(loader->problem, "unknown setting '%s'; write 'set procs N'",
                           pair.key.text);
    (void)scan_accept(&loader->scanner, "=");
    if (!read_value(&loader->scanner, &pair, false, loader->problem))
        return false;
    if (loader->past_first_part && loader->line->number > 0)
        return problem_set(loader->problem,
                           "is this setting for one part or for all? Put %s=%s on the part's line, "
                           "or move it above the first part",
                           pair.key.text, pair.value);
    return put_setting(loader, id, pair.value);
}

bool load_part(Loader *loader)
{
    return loader->line != loader->part_line || take_part_pairs(loader, take_setting);
}

void load_option_sets(Loader *loader)
{
    loader->line = NULL;
    take_option_pairs(loader, take_setting);
}
