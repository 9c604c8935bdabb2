/* From a line to a Command: one small reader for each shape of arguments. */
#include "engine/scenario/command.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "engine/base/literal.h"
#include "engine/scenario/keywords.h"
#include "engine/scenario/scanner.h"
#include "engine/scenario/scenario.h"

typedef struct {
    Scanner scanner;
    const Scenario *scenario; /* or NULL */
    Command *command;
    Problem *problem;
} Reader;

static bool read_keyword(Reader *reader, KeywordSet set, size_t *index)
{
    return keywords_find(set, scan_word(&reader->scanner).text, index, reader->problem);
}

static bool read_func(Reader *reader, const char *name)
{
    if (!reader->scenario)
        return problem_set(reader->problem, "this run has no scenario, so no function '%s'", name);
    uint32_t func = 0;
    if (!symbols_require(&reader->scenario->func_names, "function", name, &func, reader->problem))
        return false;
    reader->command->func = (int32_t)func;
    return true;
}

/* Whether the next word is like "P2", whatever its number. */
static bool id_is_next(const Reader *reader, char letter)
{
    const Word word = scan_peek(&reader->scanner);
    return toupper((uint8_t)word.text[0]) == letter && isdigit((uint8_t)word.text[1]);
}

static bool read_target(Reader *reader, TargetKind kind)
{
    static const char letters[] = {[TARGET_P] = 'P', [TARGET_M] = 'M', [TARGET_G] = 'G'};
    reader->command->target.kind = kind;
    return scan_id(&reader->scanner, letters[kind], &reader->command->target.id, reader->problem);
}

static TargetKind next_target(const Reader *reader)
{
    return id_is_next(reader, 'P')   ? TARGET_P
           : id_is_next(reader, 'M') ? TARGET_M
           : id_is_next(reader, 'G') ? TARGET_G
                                     : TARGET_NONE;
}

static bool read_burst(Reader *reader)
{
    Command *command = reader->command;
    int64_t count = 0;
    if (!literal_number(scan_word(&reader->scanner).text, "the number of goroutines", 1,
                        MAX_GOROUTINES, &count, reader->problem))
        return false;
    command->count = (uint32_t)count;
    command->func = reader->scenario ? reader->scenario->task : NO_ID;

    Scanner ahead = reader->scanner;
    const bool placed = scan_accept(&ahead, "on") || scan_accept(&ahead, "global");
    const Word name = scan_peek(&reader->scanner);
    const bool known =
        reader->scenario && symbols_find(&reader->scenario->func_names, name.text) >= 0;
    if (!known && id_is_next(reader, 'P'))
        return problem_set(reader->problem, "write 'on %s' to say where they go", name.text);
    if (name.text[0] && (known || !placed) && !read_func(reader, scan_word(&reader->scanner).text))
        return false;
    return scan_place(&reader->scanner, &command->place, reader->problem);
}

static bool read_block(Reader *reader)
{
    return read_target(reader, TARGET_M) &&
           (scan_is_done(&reader->scanner) ||
            scan_duration(&reader->scanner, &reader->command->time, reader->problem));
}

static bool read_proc(Reader *reader)
{
    uint32_t p = 0;
    const bool valid = scan_id(&reader->scanner, 'P', &p, reader->problem);
    reader->command->place = (int32_t)p;
    return valid;
}

static bool read_marking(Reader *reader)
{
    reader->command->time = USUAL_MARKING;
    return scan_is_done(&reader->scanner) ||
           scan_duration(&reader->scanner, &reader->command->time, reader->problem);
}

static bool read_hog(Reader *reader)
{
    Command *command = reader->command;
    command->count = 1;
    command->func = reader->scenario ? reader->scenario->hog : NO_ID;
    return id_is_next(reader, 'P') ? read_proc(reader)
                                   : scan_place(&reader->scanner, &command->place, reader->problem);
}

static bool read_value(Reader *reader, SettingId id)
{
    char buffer[MAX_TEXT];
    Text value = TEXT_IN(buffer);
    scan_phrase(&reader->scanner, &value);
    if (value.length == 0)
        return problem_set(reader->problem, "%s needs a value, such as %s", setting_info(id)->name,
                           setting_label(id, setting_info(id)->initial).text);
    reader->command->setting = id;
    return setting_parse(id, buffer, &reader->command->value, reader->problem);
}

static bool read_speed(Reader *reader)
{
    Command *command = reader->command;
    command->kind = COMMAND_SPEED;
    if (scan_accept(&reader->scanner, "faster"))
        command->direction = 1;
    else if (scan_accept(&reader->scanner, "slower"))
        command->direction = -1;
    return command->direction != 0 || read_value(reader, SETTING_SPEED);
}

static bool read_set(Reader *reader)
{
    SettingId id = SETTING_COUNT;
    if (!setting_find(scan_word(&reader->scanner).text, &id, reader->problem))
        return false;
    const SettingInfo *info = setting_info(id);
    if (info->fixed && reader->scenario && reader->scenario->is_go)
        return problem_set(reader->problem, "%s cannot change while a Go program runs", info->name);
    if (info->fixed)
        return problem_set(reader->problem,
                           "%s cannot change mid-run; start with --set %s=VALUE, or set it at the "
                           "top of the scenario",
                           info->name, info->name);
    (void)scan_accept(&reader->scanner, "=");
    return id == SETTING_SPEED ? read_speed(reader) : read_value(reader, id);
}

static bool read_roll(Reader *reader)
{
    Command *command = reader->command;
    char buffer[MAX_TEXT];
    Text faces = TEXT_IN(buffer);
    scan_phrase(&reader->scanner, &faces);
    for (char *comma = strchr(buffer, ','); comma; comma = strchr(comma, ','))
        *comma = ' ';
    Scanner scanner = scanner_on(buffer);
    if (faces.length == 0)
        return true;
    do {
        int64_t face = 0;
        if (command->count == MAX_FACES)
            return problem_set(reader->problem, "the limit is %d faces at a time", MAX_FACES);
        if (!literal_number(scan_word(&scanner).text, "a face", 1, DIE_FACES, &face,
                            reader->problem))
            return false;
        command->faces[command->count++] = (uint8_t)face;
    } while (!scan_is_done(&scanner));
    return true;
}

static bool read_sheet(Reader *reader)
{
    Scanner *scanner = &reader->scanner;
    if (!read_proc(reader))
        return false;
    do {
        const Word key = scan_word(scanner);
        if (!scan_accept(scanner, "=") || scan_is_done(scanner))
            return problem_set(
                reader->problem,
                "a sheet takes KEY=VALUE: name=NAME, bonus=%d to %d, guard=%d to %d, "
                "advantage=off, on or against",
                -MOST_MODIFIER, MOST_MODIFIER, -MOST_MODIFIER, MOST_MODIFIER);
        if (!sheet_parse(&reader->command->sheet, key.text, scan_value(scanner).text,
                         reader->problem))
            return false;
    } while (!scan_is_done(scanner));
    return true;
}

static bool read_consent(Reader *reader)
{
    reader->command->value = !scan_accept(&reader->scanner, "no");
    return true;
}

static bool read_event(Reader *reader)
{
    size_t event = EV_KIND_COUNT;
    const bool valid =
        scan_is_done(&reader->scanner) || read_keyword(reader, KEYWORDS_EVENTS, &event);
    reader->command->event = (EventKind)event;
    return valid;
}

static bool time_is_next(const Reader *reader)
{
    const Word word = scan_peek(&reader->scanner);
    return isdigit((uint8_t)word.text[0]) || word.text[0] == '.' || word.text[0] == '-';
}

static bool read_mark(Reader *reader)
{
    if (time_is_next(reader))
        return problem_set(
            reader->problem,
            "start a mark's name with a letter, so that seek can tell it from a time");
    Text name = TEXT_IN(reader->command->text);
    scan_phrase(&reader->scanner, &name);
    return name.length < MAX_NAME ||
           problem_set(reader->problem, "the mark's name is longer than the limit of %d bytes",
                       MAX_NAME - 1);
}

static bool read_seek(Reader *reader)
{
    if (time_is_next(reader))
        return scan_duration(&reader->scanner, &reader->command->time, reader->problem);
    return read_mark(reader);
}

static bool read_text(Reader *reader)
{
    Text text = TEXT_IN(reader->command->text);
    scan_text(&reader->scanner, &text);
    return true;
}

static bool read_path(Reader *reader)
{
    Text path = TEXT_IN(reader->command->text);
    scan_path(&reader->scanner, &path);
    return true;
}

static bool read_names(Reader *reader, bool several)
{
    Text names = TEXT_IN(reader->command->text);
    do
        text_addf(&names, "%s%s", names.length > 0 ? " " : "", scan_word(&reader->scanner).text);
    while (several && !scan_is_done(&reader->scanner));
    return true;
}

static bool read_point(Reader *reader)
{
    if (scan_accept(&reader->scanner, "none"))
        return true;
    if (next_target(reader) != TARGET_NONE)
        return read_target(reader, next_target(reader));
    read_names(reader, false);
    const Scenario *scenario = reader->scenario;
    Command *command = reader->command;
    if (scenario && scenario->is_go) /* whose names are not known until it runs */
        command->target.kind = TARGET_CHAN;
    for (size_t i = 0; scenario && i < scenario->chan_count; i++)
        if (strcasecmp(scenario->chans[i].name, command->text) == 0)
            command->target = (Target){TARGET_CHAN, (uint32_t)i};
    for (size_t i = 0; scenario && i < scenario->mutex_count; i++)
        if (strcasecmp(scenario->mutexes[i], command->text) == 0)
            command->target = (Target){TARGET_MUTEX, (uint32_t)i};
    return true;
}

static bool read_follow(Reader *reader)
{
    if (scan_accept(&reader->scanner, "none"))
        return true;
    Word name = scan_peek(&reader->scanner);
    char *hash = strchr(name.text, '#');
    if (!hash)
        return read_target(reader, TARGET_G);
    (void)scan_word(&reader->scanner);
    *hash = '\0';
    int64_t nth = 0;
    if (!literal_number(hash + 1, "the number after #", 1, UINT32_MAX, &nth, reader->problem))
        return false;
    reader->command->count = (uint32_t)nth;
    text_copy(reader->command->text, MAX_TEXT, name.text);
    return !reader->scenario || reader->scenario->is_go || read_func(reader, name.text);
}

static bool read_direction(Reader *reader, KeywordSet set)
{
    size_t index = 0;
    const bool valid = read_keyword(reader, set, &index);
    reader->command->direction = (int32_t)index - 1;
    return valid;
}

static bool read_select(Reader *reader)
{
    if (next_target(reader) != TARGET_NONE)
        return read_target(reader, next_target(reader));
    if (!isdigit((uint8_t)scan_peek(&reader->scanner).text[0]))
        return read_direction(reader, KEYWORDS_SELECTS);
    int64_t row = 0;
    const bool valid = literal_number(scan_word(&reader->scanner).text, "the row", 1, INT32_MAX,
                                      &row, reader->problem);
    reader->command->count = (uint32_t)row;
    return valid;
}

static bool read_arguments(Reader *reader, Arguments arguments)
{
    // clang-format off
    switch (arguments) {
    case ARGS_NONE:      break;
    case ARGS_BURST:     return read_burst(reader);
    case ARGS_BLOCK:     return read_block(reader);
    case ARGS_THREAD:    return read_target(reader, TARGET_M);
    case ARGS_PROC:      return read_hog(reader);
    case ARGS_MARKING:   return read_marking(reader);
    case ARGS_SETTING:   return read_set(reader);
    case ARGS_FACES:     return read_roll(reader);
    case ARGS_EVENT:     return read_event(reader);
    case ARGS_MOMENT:    return read_seek(reader);
    case ARGS_MARK:      return read_mark(reader);
    case ARGS_SPEED:     return read_speed(reader);
    case ARGS_TEXT:      return read_text(reader);
    case ARGS_PATH:      return read_path(reader);
    case ARGS_NAME:      return read_names(reader, false);
    case ARGS_NAMES:     return read_names(reader, true);
    case ARGS_POINT:     return read_point(reader);
    case ARGS_GOROUTINE: return read_follow(reader);
    case ARGS_SELECTION: return read_select(reader);
    case ARGS_ZOOM:      return read_direction(reader, KEYWORDS_ZOOMS);
    case ARGS_SHEET:     return read_sheet(reader);
    case ARGS_VICTIM:    return scan_is_done(&reader->scanner) || read_proc(reader);
    case ARGS_CONSENT:   return read_consent(reader);
    case ARGS_PAN:       return read_direction(reader, KEYWORDS_PANS);
    case ARGS_TARGET:    return next_target(reader) == TARGET_NONE ||
                                read_target(reader, next_target(reader));
    }
    // clang-format on
    return true;
}

static bool lacks_arguments(const CommandInfo *info, Scanner scanner)
{
    if (!info->args[0] || info->args[0] == '[')
        return false;
    if (info->arguments != ARGS_TEXT)
        return scan_is_done(&scanner);
    char buffer[8];
    Text start = TEXT_IN(buffer);
    scan_text(&scanner, &start);
    return start.length == 0;
}

bool command_parse(const char *line, const Scenario *scenario, Command *command, Problem *problem)
{
    *command =
        (Command){.func = NO_ID, .place = PLACE_DEFAULT, .time = NEVER, .event = EV_KIND_COUNT};
    Reader reader = {scanner_on(line), scenario, command, problem};
    if (strlen(line) >= MAX_TEXT)
        return problem_set(problem, "the command is longer than the limit of %d bytes",
                           MAX_TEXT - 1);
    if (scan_is_done(&reader.scanner))
        return problem_set(problem, "a command is missing; try one like 'burst 10' or 'say Hello'");
    size_t kind = 0;
    if (!read_keyword(&reader, KEYWORDS_COMMANDS, &kind))
        return false;
    command->kind = (CommandKind)kind;

    const CommandInfo *info = command_info(command->kind);
    char usage[2 * MAX_NAME];
    (void)snprintf(usage, sizeof usage, "%s%s%s", info->name, info->args[0] ? " " : "", info->args);
    if (lacks_arguments(info, reader.scanner))
        return problem_set(problem, "%s needs more; write: %s", info->name, usage);
    return read_arguments(&reader, info->arguments) && scan_finish(&reader.scanner, usage, problem);
}
