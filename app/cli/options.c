#include "app/cli/options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "engine/base/literal.h"
#include "engine/base/memory.h"
#include "engine/base/seed.h"
#include "engine/event/settings.h"

#define FIELD(of, name) .kind = (of), .field = offsetof(Options, name)

// clang-format off
static const Flag FLAGS[] = {
    {"--procs", .value = "N", .groups = FLAGS_SCENARIO, .kind = FLAG_SETTING,
     .help = "How many Ps there are (GOMAXPROCS)"},
    {"--seed", .value = "N|WORD", .groups = FLAGS_SCENARIO, .kind = FLAG_SETTING,
     .help = "The seed of all that is drawn: a number, or any id"},
    {"--speed", .value = "X", .groups = FLAGS_SCENARIO | FLAGS_SPEED, .kind = FLAG_SETTING,
     .help = "Engine time for each unit of wall time, such as 1/50"},
    {"--live", .groups = FLAGS_SCENARIO | FLAGS_CLOCK, .kind = FLAG_SET, .preset = "clock=live",
     .help = "Run on real threads, which race"},
    {"--lockstep", .groups = FLAGS_SCENARIO | FLAGS_CLOCK, .kind = FLAG_SET, .preset = "clock=lockstep",
     .help = "Run in virtual time: one seed, one run"},
    {"--for", .value = "DUR", .groups = FLAGS_SCENARIO | FLAGS_WATCH, FIELD(FLAG_DURATION, duration),
     .help = "End the run after this much engine time"},
    {"--part", .value = "NAME", .groups = FLAGS_SCENARIO, FIELD(FLAG_TEXT, part),
     .help = "Run one part of a lesson that has several"},
    {"--set", .value = "KEY=VALUE", .groups = FLAGS_SCENARIO, .kind = FLAG_SET,
     .help = "Give a setting or a parameter; may repeat"},
    {"--do", .value = "LINE", .groups = FLAGS_SCENARIO, FIELD(FLAG_LIST, lines),
     .help = "Add a line such as 'at 20ms burst 100'; may repeat"},

    {"--vary", .value = "KEY=VALUES", .groups = FLAGS_VARY, FIELD(FLAG_LIST, varies),
     .help = "The values to try: A,B,C or A..B or A..B:STEP"},
    {"--runs", .value = "N", .groups = FLAGS_SWEEP, FIELD(FLAG_NUMBER, runs), .max = 1000000,
     .help = "Runs for each value, each on its own seed (100)"},
    {"--measure", .value = "FIGURE", .groups = FLAGS_SWEEP, FIELD(FLAG_LIST, measures),
     .help = "What to report, such as threads.created; may repeat"},
    {"--jobs", .value = "N", .groups = FLAGS_SWEEP, FIELD(FLAG_NUMBER, jobs), .max = 256,
     .help = "How many run at once (one for each core)"},

    {"--answers", .groups = FLAGS_QUIZ, FIELD(FLAG_SWITCH, answers),
     .help = "Add the answers, and the steps to them"},

    {"--every", .value = "DUR", .groups = FLAGS_WATCH, FIELD(FLAG_DURATION, every),
     .help = "How often to sample: 100ms, or down to about 10ms"},
    {"--process", .value = "N", .groups = FLAGS_WATCH, FIELD(FLAG_NUMBER, process), .max = 1000000,
     .help = "Which to follow, if several processes give samples"},

    {"--paused", .groups = FLAGS_SCREEN, FIELD(FLAG_SWITCH, paused),
     .help = "Start with the clock stopped"},
    {"--theme", .value = "NAME|FILE", .groups = FLAGS_SCREEN, FIELD(FLAG_TEXT, theme),
     .help = "The colours"},
    {"--ascii", .groups = FLAGS_SCREEN, FIELD(FLAG_SWITCH, ascii),
     .help = "Draw with ASCII characters only"},
    {"--no-config", .groups = FLAGS_SCREEN, FIELD(FLAG_SWITCH, no_config),
     .help = "Leave the config file unread"},
    {"--notes", .value = "TTY", .groups = FLAGS_NOTES, FIELD(FLAG_TEXT, notes),
     .help = "Show the speaker's notes on another terminal"},

    {"--plain", .groups = FLAGS_PLAIN, FIELD(FLAG_SWITCH, plain),
     .help = "Tell it in lines of prose, as for a screen reader"},
    {"--headless", .groups = FLAGS_OUTPUT, FIELD(FLAG_SWITCH, headless),
     .help = "Print the result in place of the dashboard"},
    {"--format", .value = "FORMAT", .groups = FLAGS_OUTPUT | FLAGS_QUIZ, .kind = FLAG_FORMAT,
     .help = "What to print, with no dashboard"},

    {"--explore", .groups = FLAGS_REPLAY, FIELD(FLAG_SWITCH, explore),
     .help = "Explore the run freely, not as it was presented"},
    {"--record", .value = "FILE", .groups = FLAGS_RECORD, FIELD(FLAG_TEXT, record),
     .help = "Keep a recording, such as talk.gmprec"},

    {"--output", "-o", .value = "FILE", .groups = FLAGS_EXPORT, FIELD(FLAG_TEXT, export.output),
     .help = "A .html, .cast, .gif, .mp4, .png, .svg, .txt or .json"},
    {"--output", "-o", .value = "FILE", .groups = FLAGS_EDIT, FIELD(FLAG_TEXT, export.output),
     .help = "The new recording, such as fixed.gmprec"},
    {"--output", "-o", .value = "FILE", .groups = FLAGS_SWEEP, FIELD(FLAG_TEXT, export.output),
     .help = "Also draw a chart, as a .svg or a .png"},
    {"--force", .groups = FLAGS_FILE, FIELD(FLAG_SWITCH, force),
     .help = "Replace the file if it exists"},
    {"--from", .value = "TIME|MARK", .groups = FLAGS_EXPORT, FIELD(FLAG_TEXT, export.from),
     .help = "Start at this engine time or mark"},
    {"--to", .value = "TIME|MARK", .groups = FLAGS_EXPORT, FIELD(FLAG_TEXT, export.to),
     .help = "Stop at this engine time or mark"},
    {"--length", .value = "DUR", .groups = FLAGS_EXPORT, FIELD(FLAG_PLAYING_TIME, export.length),
     .help = "Stop after this much playing time"},
    {"--at", .value = "TIME|MARK", .groups = FLAGS_EXPORT, FIELD(FLAG_TEXT, export.at),
     .help = "The moment of a still (the end)"},
    {"--later", .value = "DUR", .groups = FLAGS_EXPORT, FIELD(FLAG_TEXT, export.later),
     .help = "Take the still this much playing time after --at"},
    {"--cues", .groups = FLAGS_EXPORT, FIELD(FLAG_SWITCH, export.cues),
     .help = "Write a numbered still for each caption"},
    {"--marks", .groups = FLAGS_EXPORT, FIELD(FLAG_SWITCH, export.marks),
     .help = "Write a numbered still for each mark"},
    {"--bare", .groups = FLAGS_EXPORT, FIELD(FLAG_SWITCH, export.bare),
     .help = "Leave out the key bar, hints and echoed keys"},
    {"--size", .value = "COLSxROWS", .groups = FLAGS_EXPORT, FIELD(FLAG_TEXT, export.size),
     .help = "The size of the screen (100x30)"},
    {"--pixels", .value = "WxH", .groups = FLAGS_EXPORT, FIELD(FLAG_TEXT, export.pixels),
     .help = "The largest size of the picture (1920x1080)"},
    {"--view", .value = "NAME", .groups = FLAGS_EXPORT, FIELD(FLAG_TEXT, export.view),
     .help = "Keep to this view"},
    {"--pane", .value = "NAME,...", .groups = FLAGS_EXPORT, FIELD(FLAG_TEXT, export.pane),
     .help = "Keep only these panes of the overview, or caption"},
    {"--fps", .value = "N", .groups = FLAGS_EXPORT, FIELD(FLAG_NUMBER, export.fps), .max = 60,
     .help = "Frames a second (20; 10 in a GIF)"},
    {"--max-pause", .value = "DUR", .groups = FLAGS_EXPORT, FIELD(FLAG_PLAYING_TIME, export.max_pause),
     .help = "Trim a screen that stands still to this long (3s)"},
    {"--hold", .value = "DUR", .groups = FLAGS_EXPORT, FIELD(FLAG_TEXT, export.hold),
     .help = "Show the last frame for at least this long (3s)"},

    {"--help", "-h", .groups = FLAGS_GENERAL, FIELD(FLAG_SWITCH, help),
     .help = "Show this help"},
    {"--version", "-V", .groups = FLAGS_GENERAL, FIELD(FLAG_SWITCH, version),
     .help = "Show the version"},
};
// clang-format on

static const char *const FORMATS[] = {
    [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_EVENTS] = "events",
    [FORMAT_LOG] = "log",   [FORMAT_CSV] = "csv",
};

Status status_refuse(const Problem *problem)
{
    problem_print(problem, stderr);
    return STATUS_USAGE;
}

const Flag *flag_at(size_t index)
{
    return index < COUNT_OF(FLAGS) ? &FLAGS[index] : NULL;
}

static bool syntax_takes(Syntax syntax, const Flag *flag)
{
    return (flag->groups & (syntax.groups | FLAGS_GENERAL)) != 0;
}

bool syntax_lists(Syntax syntax, const Flag *flag)
{
    return syntax_takes(syntax, flag) && !(flag->groups & syntax.unlisted);
}

void syntax_add_value(Text *out, Syntax syntax, const Flag *flag)
{
    if (flag->kind != FLAG_FORMAT) {
        text_add(out, flag->value ? flag->value : "");
        return;
    }
    const size_t start = out->length;
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (syntax.formats & 1U << i)
            text_addf(out, "%s%s", out->length > start ? "|" : "", FORMATS[i]);
}

static void words_add(Words *words, const char *word)
{
    words->items = memory_resize(words->items, words->count + 1, sizeof *words->items);
    words->items[words->count++] = word;
}

void options_add_set(Options *options, const char *set)
{
    char *copy = memory_copy_text(set);
    options->copies = memory_resize(options->copies, options->copy_count + 1, sizeof copy);
    options->copies[options->copy_count++] = copy;
    words_add(&options->sets, copy);
}

static bool take_setting(Options *options, const char *name, const char *value, Problem *problem)
{
    SettingId id = SETTING_COUNT;
    int64_t parsed = 0;
    if (!setting_find(name, &id, problem) || !setting_parse(id, value, &parsed, problem))
        return false;
    const Label label = setting_label(id, parsed);
    char set[MAX_TEXT];
    (void)snprintf(set, sizeof set, "%s=%s", name,
                   id == SETTING_SEED && seed_is_word(value) ? value : label.text);
    options_add_set(options, set);
    return true;
}

static bool take_format(Options *options, Syntax syntax, const char *value, Problem *problem)
{
    const char *names[COUNT_OF(FORMATS)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (!(syntax.formats & 1U << i))
            continue;
        if (strcasecmp(value, FORMATS[i]) == 0) {
            options->format = (Format)i;
            options->headless = true;
            return true;
        }
        names[count++] = FORMATS[i];
    }
    return problem_unknown(problem, "format", value, names, count);
}

static bool take_flag(Options *options, Syntax syntax, const Flag *flag, const char *value,
                      Problem *problem)
{
    void *field = (char *)options + flag->field;
    switch (flag->kind) {
    case FLAG_SWITCH:
        *(bool *)field = true;
        break;
    case FLAG_TEXT:
        *(const char **)field = value;
        break;
    case FLAG_LIST:
        words_add(field, value);
        break;
    case FLAG_DURATION:
        return literal_duration(value, field, problem) &&
               (*(Nanos *)field > 0 || problem_set(problem, "it must be longer than 0; try 100ms"));
    case FLAG_PLAYING_TIME:
        return literal_playing_time(value, field, problem) &&
               (*(Nanos *)field > 0 || problem_set(problem, "it must be longer than 0; try 3s"));
    case FLAG_NUMBER:
        return literal_number(value, "it", 1, flag->max, field, problem);
    case FLAG_SET:
        options_add_set(options, flag->preset ? flag->preset : value);
        break;
    case FLAG_SETTING:
        return take_setting(options, flag->name + 2, value, problem);
    case FLAG_FORMAT:
        return take_format(options, syntax, value, problem);
    }
    return true;
}

static const Flag *find_flag(Syntax syntax, const char *name, Problem *problem)
{
    /* Compared without their dashes, which would make any two short names look alike. */
    const char *bare = name + strspn(name, "-");
    const char *valid[COUNT_OF(FLAGS)];
    size_t count = 0;
    bool elsewhere = false;
    for (const Flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++) {
        const bool named =
            strcmp(name, flag->name) == 0 || (flag->alias && strcmp(name, flag->alias) == 0);
        if (named && syntax_takes(syntax, flag))
            return flag;
        elsewhere = elsewhere || named;
        if (syntax_lists(syntax, flag))
            valid[count++] = flag->name + 2;
    }

    SettingId id = SETTING_COUNT;
    const char *nearest = nearest_word(bare, valid, count);
    if (elsewhere)
        problem_set(problem, "this subcommand does not take %s; see its --help", name);
    else if ((syntax.groups & FLAGS_SCENARIO) && !(nearest && strcasecmp(nearest, bare) == 0) &&
             setting_find(bare, &id, problem))
        problem_set(problem, "unknown option '%s'; did you mean '--set %s=VALUE'?", name, bare);
    else if (nearest)
        problem_set(problem, "unknown option '%s'; did you mean '--%s'?", name, nearest);
    else
        problem_set(problem, "unknown option '%s'; --help lists them", name);
    return NULL;
}

/* Reads the flag at arguments[*next], and its value if that follows. */
static bool parse_flag(Options *options, Syntax syntax, const char *const *arguments, size_t count,
                       size_t *next, Problem *problem)
{
    const char *argument = arguments[(*next)++];
    const char *equals = strchr(argument, '=');
    char name[MAX_NAME];
    Text text = TEXT_IN(name);
    text_add_bytes(&text, argument, strcspn(argument, "="));
    const Flag *flag = find_flag(syntax, name, problem);
    if (!flag)
        return false;
    if (!flag->value && equals)
        return problem_set(problem, "%s takes no value; leave out '%s'", name, equals);

    const char *value = equals ? equals + 1 : "";
    if (flag->value && !equals && *next < count && strncmp(arguments[*next], "--", 2) != 0)
        value = arguments[(*next)++];
    if (flag->value && !value[0]) {
        char shape[MAX_NAME];
        text = TEXT_IN(shape);
        syntax_add_value(&text, syntax, flag);
        return problem_set(problem, "%s needs a value; write: %s %s", name, name, shape);
    }
    return take_flag(options, syntax, flag, value, problem) || problem_at(problem, flag->name, 0);
}

bool options_parse(Options *options, Syntax syntax, const char *const *arguments, size_t count,
                   Problem *problem)
{
    *options = (Options){0};
    bool flags_ended = false;
    for (size_t next = 0; next < count;) {
        const char *argument = arguments[next];
        if (flags_ended || argument[0] != '-' || argument[1] == '\0') {
            words_add(&options->operands, arguments[next++]);
            options->after_dashes += flags_ended;
        } else if (strcmp(argument, "--") == 0) {
            flags_ended = true;
            next++;
        } else if (!parse_flag(options, syntax, arguments, count, &next, problem)) {
            return false;
        }
    }
    return !(options->plain && (options->headless || options->notes)) ||
           problem_set(problem,
                       "--plain does not go with --headless, --format or --notes; leave one out");
}

bool options_want_headless(const Options *options)
{
    return options->headless || (!options->plain && !isatty(STDOUT_FILENO));
}

void options_free(Options *options)
{
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (FLAGS[i].kind == FLAG_LIST)
            free(((Words *)((char *)options + FLAGS[i].field))->items);
    for (size_t i = 0; i < options->copy_count; i++)
        free(options->copies[i]);
    free(options->copies);
    free(options->operands.items);
    free(options->sets.items);
    *options = (Options){0};
}
