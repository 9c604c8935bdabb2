/* Loading a scenario: its lines, and the passes over them that loader.h describes. */
#include "engine/scenario/scenario.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/decode.h"
#include "engine/base/memory.h"
#include "engine/scenario/habits.h"
#include "engine/scenario/keywords.h"
#include "engine/scenario/loader.h"

static bool load_title(Loader *loader)
{
    char *title = NULL;
    if (loader->scenario->title && loader->line->number > 0)
        return problem_set(loader->problem, "the scenario already has a title; keep one");
    if (!loader_read_text(loader, false, &title))
        return false;
    free(loader->scenario->title);
    loader->scenario->title = title;
    return title[0] || problem_set(loader->problem, "title needs more; write: title TEXT");
}

typedef enum { PASS_VALUES, PASS_NAMES, PASS_REST, PASS_COUNT } Pass;

/* A kind of line that stands outside the functions. */
typedef struct {
    const char *name;
    bool (*read[PASS_COUNT])(Loader *loader); /* NULL where a pass has nothing to do */
    bool cue;                                 /* it belongs to the part above it */
    bool has_text;                            /* braces on its line may be more than parameters */
} Directive;

static const Directive DIRECTIVES[] = {
    {"title", {[PASS_REST] = load_title}, .has_text = true},
    {"set", {[PASS_REST] = load_set}, .has_text = false},
    {"param", {[PASS_VALUES] = declare_param}, .has_text = true},
    {"draw", {[PASS_VALUES] = declare_draw}, .has_text = true},
    {"chan", {[PASS_NAMES] = declare_chan}, .has_text = false},
    {"mutex", {[PASS_NAMES] = declare_mutex}, .has_text = false},
    {"func", {[PASS_NAMES] = declare_func, [PASS_REST] = load_func}, .has_text = false},
    {"at", {[PASS_REST] = load_at}, .cue = true, .has_text = true},
    {"every", {[PASS_REST] = load_every}, .cue = true, .has_text = true},
    {"when", {[PASS_REST] = load_when}, .cue = true, .has_text = true},
    {"before", {[PASS_REST] = load_before}, .cue = true, .has_text = true},
    {"question", {[PASS_REST] = load_question}, .cue = true, .has_text = true},
    {"answer", {[PASS_REST] = load_answer}, .cue = true, .has_text = true},
    {"part", {[PASS_VALUES] = declare_part, [PASS_REST] = load_part}, .has_text = false},
};

static const Directive *find_directive(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++)
        if (strcasecmp(word, DIRECTIVES[i].name) == 0)
            return &DIRECTIVES[i];
    return NULL;
}

/* The one that a word which is no directive's may have been meant for, or NULL. */
static const Directive *guess_directive(const char *word)
{
    const char *names[COUNT_OF(DIRECTIVES)];
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++)
        names[i] = DIRECTIVES[i].name;
    const char *nearest = nearest_word(habit_keyword(word), names, COUNT_OF(names));
    return nearest ? find_directive(nearest) : NULL;
}

static bool load_stray_line(Loader *loader)
{
    const Word word = scan_peek(&loader->scanner);
    Problem *problem = loader->problem;
    if (strcasecmp(word.text, "end") == 0)
        return problem_set(problem, "this 'end' has no func, repeat, range or select to close");
    size_t kind = 0;
    if (loader->line->number == 0 && keywords_find(KEYWORDS_COMMANDS, word.text, &kind, problem))
        return load_opening_command(loader); /* even if a statement has the same name */
    if (is_statement(word.text))
        return problem_set(problem, "'%s' belongs in a function, between 'func main' and 'end'",
                           word.text);
    if (habit_advice(word.text))
        return problem_set(problem, "unknown keyword '%s'; %s", word.text, habit_advice(word.text));
    if (keywords_find(KEYWORDS_SETTINGS, word.text, &kind, problem))
        return problem_set(problem, "'%s' is a setting; write: set %s VALUE", word.text, word.text);
    if (keywords_find(KEYWORDS_COMMANDS, word.text, &kind, problem))
        return problem_set(problem, "'%s' is a command, so say when: 'at 0 %s ...'", word.text,
                           word.text);

    const char *names[COUNT_OF(DIRECTIVES)];
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++)
        names[i] = DIRECTIVES[i].name;
    if (loader->line->number == 0 && !nearest_word(word.text, names, COUNT_OF(names)))
        return false;
    return loader_check_filled(loader, scanner_on(word.text)) &&
           problem_unknown(problem, "keyword", word.text, names, COUNT_OF(names));
}

/* Such a line is misplaced, or shows that the function above it lacks its end. */
static void report_directive_in_function(Loader *loader, const Directive *directive)
{
    const Block *block = &loader->blocks[loader->depth - 1];
    problem_set(
        loader->problem,
        "'%s' belongs outside the functions; move it, or give the '%s' on line %u its 'end'",
        directive->name, block->keyword, block->line->number);
    if (block->keyword[0] && !loader->line->refused)
        loader_report(loader, loader->line);
    if (!function_goes_on(loader))
        loader->depth = 0;
}

static bool load_directive(Loader *loader, const Directive *directive)
{
    if (loader->scenario->is_go && directive->read[PASS_NAMES])
        return problem_set(loader->problem,
                           "'%s' is for scenarios; a Go program takes a title, settings and cues",
                           directive->name);
    loader->line->listed = directive->read[PASS_NAMES] != NULL;
    if (directive->read[PASS_REST] == load_func) {
        report_open_blocks(loader);
        return load_func(loader);
    }
    if (loader->depth > 0)
        report_directive_in_function(loader, directive);
    if (directive->read[PASS_REST] == load_part)
        loader->in_other_part = loader->line != loader->part_line;
    loader->past_first_part |= directive->read[PASS_REST] == load_part;
    if (!directive->read[PASS_REST] ||
        (directive->cue && loader->in_other_part && loader->line->number > 0))
        return true;
    return (directive->has_text || loader_check_filled(loader, loader->scanner)) &&
           directive->read[PASS_REST](loader);
}

/* A line that starts with no directive. `meant` is the one that it may be a slip for. */
static void load_other_line(Loader *loader, const char *word, const Directive *meant)
{
    const size_t depth = loader->depth;
    const size_t spare_ends = loader->spare_ends;
    loader->line->listed = depth > 0;
    if (depth > 0 ? load_statement(loader) : load_stray_line(loader))
        return;
    if (!loader->line->refused)
        loader_report(loader, loader->line);
    if (meant && (depth == 0 || meant->read[PASS_REST] == load_func)) {
        loader->scanner = scanner_on(loader->line->text);
        (void)scan_word(&loader->scanner);
        (void)load_directive(loader, meant);
    } else if (loader->depth == depth && loader->spare_ends == spare_ends) {
        keep_nesting(loader, word);
    }
}

/* A misspelt directive is reported in the last pass, but declares its name like a good one. */
static void read_line(Loader *loader, Pass pass)
{
    Line *line = loader->line;
    if (pass == PASS_REST && line->number == 0 && loader->depth > 0 &&
        loader->blocks[0].line->number > 0)
        report_open_blocks(loader);
    loader->scanner = scanner_on(line->text);
    if (scan_is_done(&loader->scanner))
        return;
    const Word word = scan_peek(&loader->scanner);
    const Directive *exact = find_directive(word.text);
    const Directive *meant =
        exact || line->number == 0 || is_statement(word.text) ? exact : guess_directive(word.text);
    if (pass == PASS_REST && !exact) {
        load_other_line(loader, word.text, meant);
        return;
    }
    (void)scan_word(&loader->scanner);
    const bool good = pass == PASS_REST ? load_directive(loader, exact)
                                        : !meant || !meant->read[pass] || meant->read[pass](loader);
    if (!good && exact && !line->refused)
        loader_report(loader, line);
}

static void run_pass(Loader *loader, Pass pass)
{
    for (size_t i = 0; i < loader->line_count && !loader->stopped; i++) {
        loader->line = &loader->lines[i];
        read_line(loader, pass);
    }
}

static void add_line(Loader *loader, const char *text, size_t length, uint32_t number)
{
    if (scan_is_done(&(Scanner){.next = text, .end = text + length}))
        return;
    loader->lines =
        memory_reserve(loader->lines, &loader->line_capacity, loader->line_count + 1, sizeof(Line));
    loader->lines[loader->line_count++] =
        (Line){.text = memory_copy(text, length), .number = number};
}

static void add_lines(Loader *loader, const char *text, bool numbered)
{
    for (uint32_t number = 1; *text; number++) {
        const size_t length = strcspn(text, "\n");
        add_line(loader, text, length, numbered ? number : 0);
        text += length + (text[length] == '\n');
    }
}

static void add_go_comments(Loader *loader, const char *text)
{
    static const char MARK[] = "gmp:";
    for (uint32_t number = 1; *text; number++) {
        const char *end = text + strcspn(text, "\n");
        const char *comment = text + strspn(text, " \t");
        if (strncmp(comment, "//", 2) == 0) {
            const char *words = comment + 2 + strspn(comment + 2, " "); /* gofmt may add a space */
            if (strncmp(words, MARK, strlen(MARK)) == 0)
                add_line(loader, words + strlen(MARK), (size_t)(end - words) - strlen(MARK),
                         number);
        }
        text = end + (*end == '\n');
    }
}

static bool read_source(Loader *loader, const ScenarioSource *source)
{
    Scenario *scenario = loader->scenario;
    if (source->size <= MAX_SCENARIO_BYTES) {
        scenario->text = decode_text(scenario->file, source->bytes, source->size, loader->problem);
        if (!scenario->text)
            return false;
    }
    if (!scenario->text || strlen(scenario->text) > MAX_SCENARIO_BYTES) {
        problem_set(loader->problem, "the scenario is larger than the limit of 1 MiB");
        return problem_at(loader->problem, scenario->file, 0);
    }
    scenario->is_go = source->is_go;
    loader->procs_unknown |= source->is_go; /* the program may choose */
    if (source->is_go)
        add_go_comments(loader, scenario->text);
    else
        add_lines(loader, scenario->text, true);
    for (size_t i = 0; i < loader->options->line_count; i++)
        add_lines(loader, loader->options->lines[i], false);
    return true;
}

static void check_settings(Loader *loader)
{
    Settings settings = loader->scenario->settings;
    if (!settings_check(&settings, loader->problem))
        loader_report(loader, loader->op_cost_line);
    settings.op_cost = 0;
    if (loader->free_ops_cue && !settings_check(&settings, loader->problem))
        loader_report(loader, loader->free_ops_cue);
    if (loader->highest_p < settings.procs || loader->procs_unknown)
        return;
    problem_set(loader->problem, "there is no P%d: procs is %d, so the last is P%d; try procs %d",
                loader->highest_p, settings.procs, settings.procs - 1, loader->highest_p + 1);
    loader_report(loader, loader->highest_p_line);
}

static void compile(Loader *loader, const ScenarioSource *source)
{
    if (!read_source(loader, source)) {
        loader_report(loader, NULL);
        return;
    }
    run_pass(loader, PASS_VALUES);
    if (loader->options->part > 0 && !loader->part_line && !loader->failed) {
        problem_set(loader->problem, "the scenario has no part number %zu",
                    loader->options->part + 1);
        problem_at(loader->problem, loader->scenario->file, 0);
        loader_report(loader, NULL);
    }
    fill_params(loader);
    run_pass(loader, PASS_NAMES);
    declare_built_ins(loader);
    run_pass(loader, PASS_REST);
    report_open_blocks(loader);
    load_built_ins(loader);
    load_option_sets(loader);
    check_settings(loader);
    if (!loader->failed)
        loader->scenario->listing = loader_listing(loader);
    if (!loader->failed && loader->params.count > 0 && !source->is_go)
        loader->scenario->filled = loader_filled_text(loader);
}

/* Keeps the names of a set and frees the rest of it. */
static char **take_names(Symbols *symbols, size_t *count)
{
    char **names = symbols->names;
    *count = symbols->count;
    free(symbols->slots);
    return names;
}

static void free_texts(char **texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(texts[i]);
    free(texts);
}

static void finish(Loader *loader)
{
    Scenario *scenario = loader->scenario;
    scenario->parts = take_names(&loader->parts, &scenario->part_count);
    scenario->mutexes = take_names(&loader->mutexes, &scenario->mutex_count);
    if (!scenario->title)
        scenario->title = memory_copy_text(scenario->name);
    for (size_t i = 0; i < loader->line_count; i++)
        free(loader->lines[i].text);
    free(loader->lines);
    for (size_t i = 0; i < loader->params.count; i++)
        free(loader->values[i].text);
    free(loader->values);
    symbols_free(&loader->params);
    symbols_free(&loader->chans);
}

static char *copy_printable(const char *text)
{
    char buffer[MAX_TEXT];
    Text printable = TEXT_IN(buffer);
    text_add_printable(&printable, text, strlen(text));
    return memory_copy_text(buffer);
}

static char **copy_texts(const char *const *texts, size_t count)
{
    char **copies = memory_alloc(count + 1, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = memory_copy_text(texts[i]);
    return copies;
}

/* Returns the scenario even if it is bad. Its draws are from options->seed. */
static Scenario *load_on_seed(const ScenarioSource *source, const ScenarioOptions *options,
                              bool *failed, Problem *problem)
{
    Scenario *scenario = memory_alloc(1, sizeof *scenario);
    Problem latest;
    Loader loader = {.scenario = scenario,
                     .options = options,
                     .problem = &latest,
                     .first_problem = problem,
                     .seed = options->seed};
    scenario->name = copy_printable(source->name);
    scenario->file = copy_printable(source->file ? source->file : source->name);
    scenario->part = options->part;
    scenario->settings = options->defaults ? *options->defaults : settings_default();
    scenario->set_count = options->set_count;
    scenario->sets = copy_texts(options->sets, scenario->set_count);
    scenario->line_count = options->line_count;
    scenario->lines = copy_texts(options->lines, scenario->line_count);

    compile(&loader, source);
    finish(&loader);
    *failed = loader.failed;
    return scenario;
}

/* The line that sets the seed can be read only after the parameters are filled in, and some of
 * those need the seed. So a first reading finds it, and the second draws from it. */
static Scenario *load_one_part(const ScenarioSource *source, const ScenarioOptions *options,
                               bool *failed, Problem *problem)
{
    ScenarioOptions trial = *options;
    trial.mistakes = NULL;
    Scenario *scenario = load_on_seed(source, &trial, failed, problem);
    if (scenario->draw_count == 0 && !*failed)
        return scenario;

    trial.mistakes = options->mistakes;
    if (scenario->settings.seed != SEED_UNSET)
        trial.seed = scenario->settings.seed;
    scenario_free(scenario);
    scenario = load_on_seed(source, &trial, failed, problem);
    scenario->settings.seed = trial.seed;
    return scenario;
}

Scenario *scenario_load(const ScenarioSource *source, const ScenarioOptions *options,
                        Problem *problem)
{
    ScenarioOptions wanted = options ? *options : (ScenarioOptions){0};
    bool failed = false;
    Scenario *scenario = load_one_part(source, &wanted, &failed, problem);
    if (!failed)
        return scenario;
    Problem later;
    while (wanted.mistakes && wanted.mistakes->count < MAX_MISTAKES &&
           ++wanted.part < scenario->part_count)
        scenario_free(load_one_part(source, &wanted, &failed, &later));
    scenario_free(scenario);
    return NULL;
}

Scenario *scenario_redraw(const Scenario *scenario, int64_t seed, Problem *problem)
{
    char set[MAX_NAME];
    (void)snprintf(set, sizeof set, "seed=%s", number_label(seed).text);
    const char **sets = memory_alloc(scenario->set_count + 1, sizeof *sets);
    memcpy(sets, scenario->sets, scenario->set_count * sizeof *sets);
    sets[scenario->set_count] = set;
    Scenario *redrawn =
        scenario_load(&(ScenarioSource){scenario->name, scenario->file, scenario->text,
                                        strlen(scenario->text), scenario->is_go},
                      &(ScenarioOptions){.part = scenario->part,
                                         .sets = sets,
                                         .set_count = scenario->set_count + 1,
                                         .lines = (const char *const *)scenario->lines,
                                         .line_count = scenario->line_count,
                                         .defaults = &scenario->settings,
                                         .seed = seed},
                      problem);
    free(sets);
    return redrawn;
}

Symbols scenario_params(const ScenarioSource *source, const char *const *lines, size_t line_count)
{
    Problem ignored;
    Loader loader = {.scenario = memory_alloc(1, sizeof(Scenario)),
                     .options = &(ScenarioOptions){.lines = lines, .line_count = line_count},
                     .problem = &ignored,
                     .first_problem = &ignored};
    loader.scenario->name = memory_copy_text("");
    loader.scenario->file = memory_copy_text("");
    if (read_source(&loader, source))
        run_pass(&loader, PASS_VALUES);
    Symbols params = {0};
    for (size_t i = 0; i < loader.params.count; i++)
        (void)symbols_add(&params, loader.params.names[i]);
    finish(&loader);
    scenario_free(loader.scenario);
    return params;
}

void scenario_free(Scenario *scenario)
{
    if (!scenario)
        return;
    for (size_t i = 0; i < scenario->op_count; i++)
        free(scenario->ops[i].text);
    for (size_t i = 0; i < scenario->chan_count; i++)
        free(scenario->chans[i].name);
    for (size_t i = 0; i < scenario->cue_count; i++) {
        free(scenario->cues[i].command);
        free(scenario->cues[i].conditions);
    }
    for (size_t i = 0; i < scenario->draw_count; i++) {
        free(scenario->draws[i].name);
        free(scenario->draws[i].value);
    }
    for (size_t i = 0; i < scenario->quiz_count; i++) {
        free(scenario->quiz[i].command);
        free(scenario->quiz[i].conditions);
    }
    free(scenario->quiz);
    free(scenario->listing);
    free(scenario->filled);
    free(scenario->draws);
    free(scenario->seed_word);
    free_texts(scenario->sets, scenario->set_count);
    free_texts(scenario->lines, scenario->line_count);
    free_texts(scenario->parts, scenario->part_count);
    free_texts(scenario->mutexes, scenario->mutex_count);
    symbols_free(&scenario->func_names);
    free(scenario->ops);
    free(scenario->funcs);
    free(scenario->chans);
    free(scenario->cues);
    free(scenario->name);
    free(scenario->file);
    free(scenario->title);
    free(scenario->text);
    free(scenario);
}
