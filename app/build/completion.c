/* The tables as shell code that bash and zsh both read. The templates add each shell's own logic.
 */
#include <string.h>

#include "app/build/describe.h"
#include "app/lessons/library.h"
#include "engine/scenario/keywords.h"
#include "themes/theme.h"
#include "views/view.h"

/* An answer is a `case` arm that sets `rows`. Each row is "word" or "word:help". */
static void open_arm(const char *question, const char *first, const char *second)
{
    printf("    '%s%s%s%s%s') rows=(", question, first ? " " : "", first ? first : "",
           second ? " " : "", second ? second : "");
}

static void close_arm(void)
{
    puts(" ) ;;");
}

static void print_row(const char *word, const char *help)
{
    printf("%s'%s%s", help ? "\n        " : " ", word, help ? ":" : "");
    for (; help && *help; help++)
        printf(*help == '\'' ? "'\\'%c" : "%c", *help);
    putchar('\'');
}

static void print_keywords(Keywords keywords)
{
    for (size_t i = 0; i < keywords.count; i++)
        print_row(keywords.words[i], NULL);
}

static void print_choices(const char *choices)
{
    for (size_t length = 0; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        printf(" '%.*s'", (int)length, choices);
    }
}

/* The endings that the help names, as in "A .gif or a .png"; returns whether it names any. */
static bool print_endings(const char *help)
{
    const char *dot = strstr(help, " .");
    for (const char *at = dot; at; at = strstr(at + 1, " ."))
        printf(" '@file.%.*s'", (int)strspn(at + 2, "abcdefghijklmnopqrstuvwxyz0123456789"),
               at + 2);
    return dot != NULL;
}

/* Rows that start with '@' name what the shell must find out for itself. */
static void print_values(const Flag *flag, Syntax syntax)
{
    static const struct {
        const char *flag, *rows;
    } special[] = {
        {"--theme", "@themes|@file.ini"}, {"--part", "@parts"},         {"--do", "@commands"},
        {"--vary", "@settings"},          {"--record", "@file.gmprec"}, {"--notes", "@file"},
    };
    for (size_t i = 0; i < COUNT_OF(special); i++) {
        if (strcmp(flag->name, special[i].flag) == 0) {
            print_choices(special[i].rows);
            return;
        }
    }
    char value[2 * MAX_NAME];
    Text text = TEXT_IN(value);
    syntax_add_value(&text, syntax, flag);
    if (flag->kind == FLAG_SET)
        print_row("@settings", NULL);
    else if (strcmp(flag->name, "--view") == 0)
        print_keywords(view_keywords(COMMAND_VIEW));
    else if (strcmp(flag->name, "--pane") == 0)
        print_keywords(view_keywords(COMMAND_POINT));
    else if (value[0] >= 'a' && value[0] <= 'z')
        print_choices(value);
    else if (strstr(value, "FILE") && !print_endings(flag->help))
        print_row("@file", NULL);
}

/* `gmpscope lessons` keeps these from a pipe, so @lessons lacks them. */
static void print_go_examples(void)
{
    Library library = library_list();
    for (size_t i = 0; i < library.count; i++)
        if (library.lessons[i].is_go)
            print_row(library.lessons[i].name, library.lessons[i].title);
    library_free(&library);
}

/* The words of the usage line tell what the operands are. Go cannot run in lockstep. */
static void print_operands(const Subcommand *subcommand)
{
    const char *usage = subcommand->operands;
    const bool anything = strstr(usage, "WHAT") != NULL;
    if (anything || strstr(usage, "LESSON")) {
        print_row("@lessons", NULL);
        if (anything || !subcommand->repeatable)
            print_go_examples();
    }
    if (strstr(usage, "[test]"))
        print_row("test", NULL);
    if (anything || strstr(usage, "PROGRAM"))
        print_choices("@file|@program");
    else if (strstr(usage, "FILE.go") || strstr(usage, "SCRIPT"))
        print_row("@file", NULL);
    else if (strstr(usage, "RECORDING"))
        print_row("@file.gmprec", NULL);
    else if (strstr(usage, "FILE"))
        print_choices(subcommand->repeatable ? "@file.gmp" : "@file.gmp|@file.go");
}

static void print_subcommand(const Subcommand *subcommand)
{
    open_arm("operands", subcommand->name, NULL);
    print_operands(subcommand);
    close_arm();

    open_arm("flags", subcommand->name, NULL);
    for (size_t i = 0; flag_at(i); i++)
        if (syntax_lists(subcommand->syntax, flag_at(i)))
            print_row(flag_at(i)->name, flag_at(i)->help);
    close_arm();

    for (size_t i = 0; flag_at(i); i++) {
        const Flag *flag = flag_at(i);
        const char *const names[] = {flag->name, flag->alias};
        for (size_t j = 0; j < COUNT_OF(names) && names[j]; j++) {
            if (!flag->value || !syntax_lists(subcommand->syntax, flag))
                continue;
            open_arm("value", subcommand->name, names[j]);
            print_values(flag, subcommand->syntax);
            close_arm();
        }
    }
}

static void print_settings(void)
{
    open_arm("settings", NULL, NULL);
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        print_row(setting_info(id)->name, setting_info(id)->help);
    close_arm();
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const SettingInfo *info = setting_info(id);
        if (!info->choices)
            continue;
        open_arm("setting", info->name, NULL);
        for (int64_t value = 0; value <= info->max; value++)
            print_row(info->choices[value], NULL);
        close_arm();
    }
}

static void print_table(void)
{
    puts("# Sets `rows` to the answer, each row a word or word:help. Fails if there is none.\n"
         "_gmpscope_table() {\n    case $* in");
    open_arm("default", NULL, NULL);
    print_row(subcommand_at(0)->name, NULL);
    close_arm();
    open_arm("subcommands", NULL, NULL);
    for (size_t i = 0; subcommand_at(i); i++)
        print_row(subcommand_at(i)->name, subcommand_at(i)->help);
    close_arm();
    for (size_t i = 0; subcommand_at(i); i++)
        print_subcommand(subcommand_at(i));
    print_settings();

    open_arm("commands", NULL, NULL);
    for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++)
        if (!command_info(kind)->typed_only)
            print_row(command_info(kind)->name, command_info(kind)->help);
    close_arm();
    open_arm("themes", NULL, NULL);
    for (size_t i = 0; theme_names()[i]; i++)
        print_row(theme_names()[i], NULL);
    close_arm();
    puts("    *) rows=(); return 1 ;;\n    esac\n}");
}

const Marker COMPLETION_MARKERS[] = {{"@TABLE@", print_table}, {NULL, NULL}};
