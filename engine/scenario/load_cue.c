/* Cues: at, every, when and before. A cue keeps its command as text, since its figures are only
 * known when it fires, but the command is tried here so that it cannot fail during the run. */
#include "engine/scenario/loader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/literal.h"
#include "engine/base/memory.h"
#include "engine/report/figures.h"
#include "engine/scenario/braces.h"
#include "engine/scenario/keywords.h"

typedef struct {
    const char *value; /* for a figure that is a word of its own */
    size_t figures;
} Placeholder;

static bool fill_placeholder(Text *out, const char *name, void *context)
{
    (void)name;
    Placeholder *placeholder = context;
    const int32_t before = out->length > 0 ? toupper((uint8_t)out->data[out->length - 1]) : ' ';
    text_add(out, before == 'P' ? "0" : before == ' ' ? placeholder->value : "1");
    placeholder->figures++;
    return true;
}

/* Parses the command with made-up figures: it is good if a number, a time or a name makes it so. */
static bool try_command(const Loader *loader, const char *text, Command *command, bool *has_figures)
{
    static const char *const values[] = {"4", "4ms", "task"};
    Problem later;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        Placeholder placeholder = {.value = values[i]};
        char buffer[MAX_LINE];
        Text line = TEXT_IN(buffer);
        (void)braces_fill_all(&line, text, fill_placeholder, &placeholder);
        *has_figures = placeholder.figures > 0;
        Problem *problem = i == 0 ? loader->problem : &later;
        if (command_parse(buffer, loader->scenario, command, problem) &&
            (!loader->options->check_command || loader->options->check_command(command, problem)))
            return true;
    }
    return false;
}

typedef struct {
    const Loader *loader;
    FigureScope scope;
} FigureCheck;

/* The function that a path such as "funcs.order.runs" or "slow.funcs.order.runs" names, or -1. */
static int32_t func_in_path(const Symbols *funcs, const char *path)
{
    const char *name = strcasestr(path, ".funcs.");
    name = strncasecmp(path, "funcs.", 6) == 0 ? path + 6 : name ? name + 7 : "";
    Word word;
    text_copy(word.text, sizeof word.text, name);
    word.text[strcspn(word.text, ".")] = '\0';
    return symbols_find(funcs, word.text);
}

static bool check_figure(Text *out, const char *name, void *context)
{
    (void)out;
    const FigureCheck *check = context;
    const Loader *loader = check->loader;

    if (figure_names_sync(name, &check->scope) && !check->scope.event_only)
        return loader->scenario->quotes_sync = true;

    /* figure_check goes through every function that it is offered, so it first gets just one. */
    const int32_t func = func_in_path(&loader->scenario->func_names, name);
    FigureScope narrow = check->scope;
    narrow.funcs += func < 0 ? 0 : func;
    narrow.func_count = 1;
    if (figure_check(name, &narrow, loader->problem) ||
        figure_check(name, &check->scope, loader->problem))
        return true;
    if (nearest_word(name, (const char *const *)loader->params.names, loader->params.count))
        return loader_unknown_param(loader, name);
    return false;
}

static bool check_figures(const Loader *loader, const Cue *cue, const char *text)
{
    const Symbols *funcs = &loader->scenario->func_names;
    FigureCheck check = {
        .loader = loader,
        .scope = {.event = cue->event,
                  .event_only = cue->for_engine,
                  .funcs = (const char *const *)funcs->names,
                  .func_count = funcs->count,
                  .chans = (const char *const *)loader->chans.names,
                  .chan_count = loader->chans.count,
                  .mutexes = (const char *const *)loader->mutexes.names,
                  .mutex_count = loader->mutexes.count,
                  .any_sync = loader->scenario->is_go,
                  .parts = (const char *const *)loader->parts.names,
                  .part_count = loader->part_line ? loader->options->part + 1 : 0},
    };
    char unused[1];
    Text nowhere = TEXT_IN(unused);
    return braces_fill_all(&nowhere, text, check_figure, &check);
}

static bool check_allowed(const Loader *loader, const Cue *cue, const Command *command,
                          bool has_figures)
{
    const CommandInfo *info = command_info(command->kind);
    const bool typed = loader->line->number == 0 && command->kind != COMMAND_OPEN;
    if (info->typed_only && !typed)
        return problem_set(loader->problem,
                           "a scenario may not touch files, so it cannot %s; type that at the "
                           "prompt%s",
                           info->name, command->kind == COMMAND_OPEN ? "" : ", or give it to --do");
    if (command->kind == COMMAND_THEME && (has_figures || strpbrk(command->text, "/.~")))
        return problem_set(loader->problem, "a scenario may not touch files, so it can only name a "
                                            "theme; give a theme's file to --theme");
    const bool changes_run = command->kind == COMMAND_SET ? cue->for_engine : info->engine;
    if (cue->kind == CUE_BEFORE && changes_run)
        return problem_set(
            loader->problem,
            "'before' only holds the screen, and %s would change the run; use 'when'", info->name);
    for (size_t i = 0; i < cue->condition_count; i++)
        if (cue->for_engine && cue->conditions[i].of_goroutine)
            return problem_set(loader->problem,
                               "%s is a command on the engine, so only the event's own fields can "
                               "narrow it, and %s has no func; try g= or line=",
                               info->name, event_name(cue->event));
    return true;
}

static void note_effects(Loader *loader, const Command *command)
{
    loader_note_place(loader, command->place);
    if (command->kind == COMMAND_SET && command->setting == SETTING_PROCS)
        loader->procs_unknown = loader->scenario->procs_change = true;
    if (command->kind == COMMAND_SET && command->setting == SETTING_OP_COST && command->value == 0)
        loader->free_ops_cue = loader->line;
}

/* The rest of the line, without its comment unless the command's argument may hold a "#". */
static void read_command(Loader *loader, Text *text)
{
    static const CommandKind whole[] = {COMMAND_SAY,    COMMAND_ASK,  COMMAND_CARD, COMMAND_NOTE,
                                        COMMAND_FILTER, COMMAND_SHOT, COMMAND_SAVE};
    const Word name = scan_peek(&loader->scanner);
    bool keep = false;
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        keep = keep || strcasecmp(name.text, command_info(whole[i])->name) == 0;
    (keep ? scan_text : scan_phrase)(&loader->scanner, text);
}

/* A question is kept as an `ask`, and an answer as a `say`. */
static bool add_to_quiz(Loader *loader, Cue cue, CommandKind kind)
{
    const char *keyword = kind == COMMAND_ASK ? "question" : "answer";
    Scenario *scenario = loader->scenario;
    char buffer[MAX_LINE];
    Text text = TEXT_IN(buffer);
    text_addf(&text, "%s ", command_info(kind)->name);
    const size_t start = text.length;
    scan_text(&loader->scanner, &text);
    if (text.length >= MAX_TEXT)
        return problem_set(loader->problem, "the %s is longer than the limit of %zu bytes", keyword,
                           MAX_TEXT - 1 - start);
    if (text.length == start)
        return problem_set(loader->problem, "%s needs more; write: %s TEXT", keyword, keyword);
    if (kind == COMMAND_SAY && scenario->quiz_count == 0 && !loader->failed)
        return problem_set(loader->problem, "this answer has no question; put one above it");
    if (!check_figures(loader, &cue, buffer))
        return false;
    cue.command_kind = kind;
    cue.line = loader->line->number;
    cue.command = memory_copy_text(buffer);
    scenario->quiz = memory_reserve(scenario->quiz, &loader->quiz_capacity,
                                    scenario->quiz_count + 1, sizeof cue);
    scenario->quiz[scenario->quiz_count++] = cue;
    return true;
}

static bool add_cue(Loader *loader, Cue cue)
{
    if (scan_accept(&loader->scanner, "question"))
        return add_to_quiz(loader, cue, COMMAND_ASK);
    if (scan_accept(&loader->scanner, "answer"))
        return add_to_quiz(loader, cue, COMMAND_SAY);
    char buffer[MAX_LINE];
    Text text = TEXT_IN(buffer);
    read_command(loader, &text);
    if (text.length >= MAX_TEXT)
        return problem_set(loader->problem, "the command is longer than the limit of %d bytes",
                           MAX_TEXT - 1);

    /* An unknown name in braces is the likelier cause of a command's failing, so it goes first. */
    Command command;
    bool has_figures = false;
    if (!check_figures(loader, &cue, buffer) ||
        !try_command(loader, buffer, &command, &has_figures))
        return false;
    cue.command_kind = command.kind;
    cue.for_engine = command_is_for_engine(&command);
    if (!check_allowed(loader, &cue, &command, has_figures) ||
        (cue.for_engine && !check_figures(loader, &cue, buffer)))
        return false;
    note_effects(loader, &command);
    loader->line->listed = cue.for_engine;

    Scenario *scenario = loader->scenario;
    cue.line = loader->line->number;
    cue.command = memory_copy_text(buffer);
    scenario->cues =
        memory_reserve(scenario->cues, &loader->cue_capacity, scenario->cue_count + 1, sizeof cue);
    scenario->cues[scenario->cue_count++] = cue;
    return true;
}

static Cue new_cue(CueKind kind)
{
    return (Cue){.kind = kind, .until = NEVER, .event = EV_KIND_COUNT};
}

static bool check_next_filled(const Loader *loader)
{
    return loader_check_filled(loader, scanner_on(scan_peek(&loader->scanner).text));
}

static bool read_moment(Loader *loader, Nanos *moment)
{
    return check_next_filled(loader) && scan_duration(&loader->scanner, moment, loader->problem);
}

bool load_opening_command(Loader *loader)
{
    return add_cue(loader, new_cue(CUE_AT));
}

bool load_at(Loader *loader)
{
    Cue cue = new_cue(CUE_AT);
    return read_moment(loader, &cue.time) && add_cue(loader, cue);
}

bool load_every(Loader *loader)
{
    Cue cue = new_cue(CUE_EVERY);
    if (!read_moment(loader, &cue.time))
        return false;
    if (cue.time == 0)
        return problem_set(loader->problem, "'every 0' would never let time pass; try every 1ms");
    if (scan_accept(&loader->scanner, "until") && !read_moment(loader, &cue.until))
        return false;
    return add_cue(loader, cue);
}

/* Besides the kinds of event, a cue may name the rolls that set off a house rule. */
static bool read_event(Loader *loader, Cue *cue)
{
    _Static_assert((size_t)EV_KIND_COUNT + 2 <= MAX_KEYWORDS, "both fit in a Keywords");
    Keywords events = keywords_of(KEYWORDS_EVENTS);
    events.words[events.count++] = "crit";
    events.words[events.count++] = "fumble";
    const Word word = scan_word(&loader->scanner);
    size_t index = 0;
    if (!literal_choice(word.text, events.what, events.words, events.count, &index,
                        loader->problem))
        return is_statement(word.text) &&
               problem_set(loader->problem,
                           "'%s' is a statement, not an event; try spawn when a goroutine starts, "
                           "work when it "
                           "computes, park when it must wait, or ready when it is woken",
                           word.text);
    cue->event = index < EV_KIND_COUNT ? (EventKind)index : EV_ROLL;
    if (index >= EV_KIND_COUNT)
        cue->special = index == EV_KIND_COUNT ? ROLL_CRIT : ROLL_FUMBLE;
    return true;
}

static bool load_event_cue(Loader *loader, Cue cue)
{
    if (scan_is_done(&loader->scanner))
        return problem_set(loader->problem, "an event is missing; try one like steal or handoff");
    if (!check_next_filled(loader) || !read_event(loader, &cue) || !check_next_filled(loader))
        return false;
    int64_t nth = 0;
    if (isdigit((uint8_t)scan_peek(&loader->scanner).text[0]) &&
        !literal_number(scan_word(&loader->scanner).text, "the event's number", 1, UINT32_MAX, &nth,
                        loader->problem))
        return false;
    cue.nth = (uint64_t)nth;
    const bool added = load_where(loader, &cue) && add_cue(loader, cue);
    if (!added)
        free(cue.conditions);
    return added;
}

bool load_when(Loader *loader)
{
    return load_event_cue(loader, new_cue(CUE_WHEN));
}

bool load_before(Loader *loader)
{
    return load_event_cue(loader, new_cue(CUE_BEFORE));
}

static Cue at_the_end(void)
{
    Cue cue = new_cue(CUE_WHEN);
    cue.event = EV_END;
    return cue;
}

bool load_question(Loader *loader)
{
    return add_to_quiz(loader, at_the_end(), COMMAND_ASK);
}

bool load_answer(Loader *loader)
{
    return add_to_quiz(loader, at_the_end(), COMMAND_SAY);
}
