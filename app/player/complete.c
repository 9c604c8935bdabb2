#include "app/player/complete.h"

#include <string.h>
#include <strings.h>

#include "engine/scenario/keywords.h"
#include "engine/scenario/scanner.h"
#include "themes/theme.h"

typedef struct {
    const Vocabulary *vocabulary;
    Completions *completions;
    const char *typed; /* the start of the word */
    size_t position;   /* which argument it is, from 0 */
    Word previous;     /* the word before it */
} Request;

static void offer(const Request *request, const char *word)
{
    Completions *completions = request->completions;
    if (completions->count < MAX_COMPLETIONS && strlen(word) < MAX_NAME &&
        strncasecmp(word, request->typed, strlen(request->typed)) == 0)
        text_copy(completions->words[completions->count++], MAX_NAME, word);
}

static void offer_all(const Request *request, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        offer(request, words[i]);
}

static void offer_list(const Request *request, const char *const *words)
{
    for (; words && *words; words++)
        offer(request, *words);
}

static void offer_keywords(const Request *request, Keywords list)
{
    offer_all(request, list.words, list.count);
}

static void offer_ids(const Request *request, char letter, int32_t count)
{
    for (int32_t id = 0; id < count; id++) {
        char word[16];
        (void)snprintf(word, sizeof word, "%c%d", letter, id);
        offer(request, word);
    }
}

static void offer_funcs(const Request *request, const char *suffix)
{
    const Scenario *scenario = request->vocabulary->scenario;
    for (size_t i = 0; scenario && i < scenario->func_count; i++) {
        char word[2 * MAX_NAME];
        (void)snprintf(word, sizeof word, "%s%s", scenario->funcs[i].name, suffix);
        offer(request, word);
    }
}

static void offer_targets(const Request *request)
{
    offer_ids(request, 'P', request->vocabulary->procs);
    offer_ids(request, 'M', request->vocabulary->threads);
}

static void offer_chans_and_mutexes(const Request *request)
{
    const Scenario *scenario = request->vocabulary->scenario;
    for (size_t i = 0; scenario && i < scenario->chan_count; i++)
        offer(request, scenario->chans[i].name);
    if (scenario)
        offer_all(request, (const char *const *)scenario->mutexes, scenario->mutex_count);
}

static void complete_burst(const Request *request)
{
    if (strcasecmp(request->previous.text, "on") == 0) {
        offer(request, "global");
        offer_ids(request, 'P', request->vocabulary->procs);
    } else if (request->position == 1 || request->position == 2) {
        offer(request, "on");
        if (request->position == 1)
            offer_funcs(request, "");
    }
}

static void complete_set(const Request *request)
{
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const SettingInfo *info = setting_info(id);
        if (info->fixed)
            continue;
        if (request->position == 0)
            offer(request, info->name);
        else if (request->position == 1 && info->choices &&
                 strcasecmp(request->previous.text, info->name) == 0)
            offer_all(request, info->choices, (size_t)info->max + 1);
        else if (request->position == 1 && info->no_limit &&
                 strcasecmp(request->previous.text, info->name) == 0)
            offer(request, info->no_limit);
    }
}

static void complete_sheet(const Request *request)
{
    static const char *const pairs[] = {
        "name=", "bonus=", "guard=", "advantage=on", "advantage=off", "advantage=against"};
    if (request->position == 0)
        offer_ids(request, 'P', request->vocabulary->procs);
    else
        offer_all(request, pairs, COUNT_OF(pairs));
}

static void complete_free_text(const Request *request, CommandKind kind)
{
    const Vocabulary *vocabulary = request->vocabulary;
    if (kind == COMMAND_THEME)
        offer_list(request, theme_names());
    if (kind == COMMAND_FILTER)
        offer_funcs(request, "");
    for (int32_t i = 0; kind == COMMAND_OPEN && i < vocabulary->lesson_count; i++)
        offer(request, vocabulary->lessons[i].name);
}

static void complete_moment(const Request *request)
{
    const Tape *tape = request->vocabulary->tape;
    for (size_t i = 0; tape && i < tape_mark_count(tape); i++)
        offer(request, tape_mark_at(tape, i)->name);
    offer_list(request, (const char *const[]){"start", "end", NULL});
}

static void complete_argument(const Request *request, CommandKind kind)
{
    const Arguments arguments = command_info(kind)->arguments;
    if (request->position > 0 && arguments != ARGS_BURST && arguments != ARGS_SETTING &&
        arguments != ARGS_NAMES && arguments != ARGS_SHEET)
        return;
    offer_keywords(request, view_keywords(kind));
    // clang-format off
    switch (arguments) {
    case ARGS_MARKING:
    case ARGS_NONE: case ARGS_FACES: case ARGS_MARK: case ARGS_NAME: case ARGS_NAMES: break;
    case ARGS_BURST:     complete_burst(request); break;
    case ARGS_BLOCK:
    case ARGS_THREAD:    offer_ids(request, 'M', request->vocabulary->threads); break;
    case ARGS_SHEET:     complete_sheet(request); break;
    case ARGS_CONSENT:   offer(request, "no"); break;
    case ARGS_VICTIM:
    case ARGS_PROC:      offer_ids(request, 'P', request->vocabulary->procs); break;
    case ARGS_SETTING:   complete_set(request); break;
    case ARGS_EVENT:     offer_keywords(request, keywords_of(KEYWORDS_EVENTS)); break;
    case ARGS_MOMENT:    complete_moment(request); break;
    case ARGS_SPEED:     offer(request, "faster"); offer(request, "slower"); break;
    case ARGS_TEXT:
    case ARGS_PATH:      complete_free_text(request, kind); break;
    case ARGS_POINT:     offer(request, "none"); offer_targets(request);
                         offer_chans_and_mutexes(request); break;
    case ARGS_GOROUTINE: offer(request, "none"); offer_funcs(request, "#1"); break;
    case ARGS_SELECTION: offer_keywords(request, keywords_of(KEYWORDS_SELECTS));
                         offer_targets(request); break;
    case ARGS_ZOOM:      offer_keywords(request, keywords_of(KEYWORDS_ZOOMS)); break;
    case ARGS_PAN:       offer_keywords(request, keywords_of(KEYWORDS_PANS)); break;
    case ARGS_TARGET:    offer_targets(request); break;
    }
    // clang-format on
}

void command_complete(const char *line, const Vocabulary *vocabulary, Completions *completions)
{
    const char *space = strrchr(line, ' ');
    const char *typed = space ? space + 1 : line;
    *completions = (Completions){.start = (size_t)(typed - line)};
    Request request = {.vocabulary = vocabulary, .completions = completions, .typed = typed};

    Scanner whole = scanner_on(line);
    size_t kind = 0;
    Problem unknown;
    if (keywords_find(KEYWORDS_COMMANDS, scan_word(&whole).text, &kind, &unknown))
        completions->command = command_info((CommandKind)kind);

    Scanner before = {.next = line, .end = typed};
    if (!scan_word(&before).text[0]) {
        offer_keywords(&request, keywords_of(KEYWORDS_COMMANDS));
        return;
    }
    for (; !scan_is_done(&before); request.position++)
        request.previous = scan_word(&before);

    if (completions->command)
        complete_argument(&request, (CommandKind)kind);
}
