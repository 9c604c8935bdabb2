/* The tables as parts of the man page. */
#include <string.h>

#include "app/build/describe.h"
#include "app/cli/config.h"
#include "app/lessons/library.h"
#include "engine/base/version.h"
#include "engine/scenario/keywords.h"
#include "themes/theme.h"
#include "views/keys.h"
#include "views/view.h"

/* Arrows are spelt out, as an ASCII terminal has none. */
static const struct {
    const char *text, *roff;
} ESCAPES[] = {
    {"\\", "\\e"}, {"-", "\\-"},      {"'", "\\(aq"},       {"\"", "\\(dq"},
    {"|", "|\\:"}, {"↑↓", "up/down"}, {"←→", "left/right"},
};

static void print_text(const char *text)
{
    if (text[0] == '.')
        fputs("\\&", stdout);
    for (const char *end = text + strlen(text); text < end;) {
        size_t i = 0;
        while (i < COUNT_OF(ESCAPES) &&
               strncmp(text, ESCAPES[i].text, strlen(ESCAPES[i].text)) != 0)
            i++;
        if (i < COUNT_OF(ESCAPES)) {
            fputs(ESCAPES[i].roff, stdout);
            text += strlen(ESCAPES[i].text);
            continue;
        }
        const uint32_t character = utf8_next(&text, end);
        printf(character < 0x80 ? "%c" : "\\[u%04X]", character);
    }
}

static void print_in(char font, const char *text)
{
    printf("\\f%c", font);
    print_text(text);
    fputs("\\fR", stdout);
}

static void print_term(const char *name, const char *value)
{
    print_in('B', name);
    if (value && value[0]) {
        putchar(' ');
        print_in('I', value);
    }
    putchar('\n');
}

static void print_sentence(const char *text)
{
    print_text(text);
    puts(".");
}

static void print_entry(const char *name, const char *value, const char *help)
{
    puts(".TP");
    print_term(name, value);
    print_sentence(help);
}

static void print_version(void)
{
    fputs(GMPSCOPE_VERSION, stdout);
}

static void print_synopsis(void)
{
    for (size_t i = 0; subcommand_at(i); i++) {
        fputs(".br\n\\fBgmpscope\\fR ", stdout);
        print_term(subcommand_at(i)->name, subcommand_at(i)->operands);
    }
}

static void print_subcommands(void)
{
    for (size_t i = 0; subcommand_at(i); i++) {
        const Subcommand *subcommand = subcommand_at(i);
        print_entry(subcommand->name, subcommand->operands, subcommand->help);
        if (subcommand->repeatable)
            puts("It runs in lockstep, from seed 1 unless one is set.");
        if (subcommand->example) {
            printf(".RS\n.EX\n$ gmpscope %s ", subcommand->name);
            print_text(subcommand->example);
            puts("\n.EE\n.RE");
        }
    }
}

/* A bit for each subcommand that takes the flag. */
static uint32_t takers_of(const Flag *flag)
{
    uint32_t takers = 0;
    for (size_t i = 0; subcommand_at(i); i++)
        takers |= (uint32_t)syntax_lists(subcommand_at(i)->syntax, flag) << i;
    return takers;
}

static void print_takers(uint32_t takers)
{
    const char *before = ".SS For ";
    for (size_t i = 0; subcommand_at(i); i++) {
        if (!(takers >> i & 1))
            continue;
        printf("%s%s", before, subcommand_at(i)->name);
        const uint32_t rest = takers >> (i + 1);
        before = rest & (rest - 1) ? ", " : " and ";
    }
    putchar('\n');
}

static void print_flag(const Flag *flag)
{
    char name[2 * MAX_NAME];
    char value[2 * MAX_NAME];
    Text text = TEXT_IN(name);
    text_addf(&text, "%s%s%s", flag->alias ? flag->alias : "", flag->alias ? ", " : "", flag->name);
    text = TEXT_IN(value);
    syntax_add_value(&text, (Syntax){.formats = UINT32_MAX}, flag);
    print_entry(name, value, flag->help);

    for (size_t i = 0; flag->kind == FLAG_FORMAT && subcommand_at(i); i++) {
        if (!syntax_lists(subcommand_at(i)->syntax, flag))
            continue;
        text = TEXT_IN(value);
        syntax_add_value(&text, subcommand_at(i)->syntax, flag);
        printf(".br\nFor %s: ", subcommand_at(i)->name);
        print_sentence(value);
    }
}

/* Flags that the same subcommands take share a heading. */
static void print_flags(void)
{
    for (size_t i = 0; flag_at(i); i++) {
        const uint32_t takers = takers_of(flag_at(i));
        size_t first = 0;
        while (takers_of(flag_at(first)) != takers)
            first++;
        if (first < i || takers == 0)
            continue;
        if (flag_at(i)->groups & FLAGS_GENERAL)
            puts(".SS For every subcommand");
        else
            print_takers(takers);
        for (size_t j = i; flag_at(j); j++)
            if (takers_of(flag_at(j)) == takers)
                print_flag(flag_at(j));
    }
}

static void print_lessons(void)
{
    Library library = library_list();
    for (size_t i = 0; i < library.count; i++) {
        puts(".TP 14n");
        print_term(library.lessons[i].name, NULL);
        print_sentence(library.lessons[i].title);
    }
    library_free(&library);
}

static void print_keys(void)
{
    const KeyList keys = keys_list(NULL);
    for (size_t i = 0; i < keys.count; i++) {
        if (!keys.items[i]->label || !keys.items[i]->help)
            continue;
        puts(".TP 14n");
        print_term(keys.items[i]->label, NULL);
        print_sentence(keys.items[i]->help);
    }
}

static void print_commands(bool engine)
{
    for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++) {
        const CommandInfo *info = command_info(kind);
        if (info->engine != engine)
            continue;
        print_entry(info->name, info->args, info->help);
        if (info->typed_only)
            puts("A scenario or a recording may not use it.");
    }
}

static void print_engine_commands(void)
{
    print_commands(true);
}

static void print_screen_commands(void)
{
    print_commands(false);
}

static void print_settings(void)
{
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const SettingInfo *info = setting_info(id);
        char buffer[MAX_TEXT];
        Text values = TEXT_IN(buffer);
        for (int64_t value = 0; info->choices && value <= info->max; value++)
            text_addf(&values, "%s%s", value > 0 ? "|" : "", info->choices[value]);
        if (info->no_limit)
            text_addf(&values, "%s|", info->no_limit);
        if (!info->choices)
            text_addf(&values, "%s..%s", setting_label(id, info->min).text,
                      setting_label(id, info->max).text);
        print_entry(info->name, buffer, info->help);
        fputs("Default: ", stdout);
        print_sentence(id == SETTING_SEED ? "drawn, and shown"
                                          : setting_label(id, info->initial).text);
        if (info->fixed)
            puts("It cannot change during a run.");
    }
}

static void print_config_keys(void)
{
    for (size_t i = 0; config_key_at(i); i++) {
        char name[MAX_NAME];
        (void)snprintf(name, sizeof name, "%s =", config_key_at(i)->name);
        print_entry(name, config_key_at(i)->value, config_key_at(i)->help);
    }
}

static void print_list(const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        print_in('B', words[i]);
        puts(i + 1 < count ? "," : ".");
    }
}

static void print_keywords(Keywords keywords)
{
    print_list(keywords.words, keywords.count);
}

static void print_views(void)
{
    print_keywords(view_keywords(COMMAND_VIEW));
}

static void print_panes(void)
{
    print_keywords(view_keywords(COMMAND_PANES));
}

static void print_events(void)
{
    print_keywords(keywords_of(KEYWORDS_EVENTS));
}

static void print_themes(void)
{
    size_t count = 0;
    while (theme_names()[count])
        count++;
    print_list(theme_names(), count);
}

static void print_limits(void)
{
    printf("%d Ps, %d threads, %d million live goroutines,\n"
           "a scenario of %d MiB, nesting %d deep,\n",
           MAX_PROCS, MAX_THREADS, MAX_GOROUTINES / 1000000, MAX_SCENARIO_BYTES >> 20, MAX_NESTING);
}

const Marker MANUAL_MARKERS[] = {
    {"@VERSION@", print_version},
    {"@SYNOPSIS@", print_synopsis},
    {"@SUBCOMMANDS@", print_subcommands},
    {"@FLAGS@", print_flags},
    {"@LESSONS@", print_lessons},
    {"@KEYS@", print_keys},
    {"@ENGINE_COMMANDS@", print_engine_commands},
    {"@SCREEN_COMMANDS@", print_screen_commands},
    {"@SETTINGS@", print_settings},
    {"@CONFIG_KEYS@", print_config_keys},
    {"@VIEWS@", print_views},
    {"@PANES@", print_panes},
    {"@EVENTS@", print_events},
    {"@THEMES@", print_themes},
    {"@LIMITS@", print_limits},
    {NULL, NULL},
};
