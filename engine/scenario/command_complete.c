/* What could come next in a command that is being typed. */
#include "engine/scenario/command.h"

#include <string.h>
#include <strings.h>

#include "engine/scenario/keywords.h"
#include "engine/scenario/scanner.h"
#include "engine/scenario/scenario.h"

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

static void offer_keywords(const Request *request, KeywordSet set)
{
    const Keywords list = keywords_of(set);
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
    }
}

static void complete_only_argument(const Request *request, CommandKind kind)
{
    const Vocabulary *vocabulary = request->vocabulary;
    switch (kind) {
    case COMMAND_BLOCK:
    case COMMAND_UNBLOCK:
        offer_ids(request, 'M', vocabulary->threads);
        break;
    case COMMAND_HOG:
        offer_ids(request, 'P', vocabulary->procs);
        break;
    case COMMAND_STEP:
    case COMMAND_BACK:
        offer_keywords(request, KEYWORDS_EVENTS);
        break;
    case COMMAND_SEEK:
        offer_list(request, vocabulary->marks);
        break;
    case COMMAND_SPEED:
        offer_list(request, (const char *const[]){"faster", "slower", NULL});
        break;
    case COMMAND_VIEW:
        offer_keywords(request, KEYWORDS_VIEWS);
        break;
    case COMMAND_POINT:
        for (Pane pane = 0; pane < PANE_COUNT; pane++)
            offer(request, pane_name(pane));
        offer(request, "none");
        offer_targets(request);
        break;
    case COMMAND_FOLLOW:
        offer(request, "none");
        offer_funcs(request, "#1");
        break;
    case COMMAND_THEME:
        offer_list(request, vocabulary->themes);
        break;
    case COMMAND_SELECT:
        offer_keywords(request, KEYWORDS_SELECTS);
        offer_targets(request);
        break;
    case COMMAND_ZOOM:
    case COMMAND_PAN:
        offer_keywords(request, kind == COMMAND_ZOOM ? KEYWORDS_ZOOMS : KEYWORDS_PANS);
        break;
    case COMMAND_SORT:
        offer_keywords(request, KEYWORDS_SORTS);
        break;
    case COMMAND_FILTER:
        offer_funcs(request, "");
        break;
    case COMMAND_OPEN:
        offer_list(request, vocabulary->lessons);
        break;
    default:
        break;
    }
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
        offer_keywords(&request, KEYWORDS_COMMANDS);
        return;
    }
    for (; !scan_is_done(&before); request.position++)
        request.previous = scan_word(&before);

    if (!completions->command)
        return;
    if (kind == COMMAND_BURST)
        complete_burst(&request);
    else if (kind == COMMAND_SET)
        complete_set(&request);
    else if (kind == COMMAND_PANES)
        offer_keywords(&request, KEYWORDS_PANES);
    else if (request.position == 0)
        complete_only_argument(&request, (CommandKind)kind);
}
