#include "app/commands/usage.h"

#include <string.h>

enum { SUBCOMMAND_COLUMN = 28, FLAG_COLUMN = 20 };

/* A term that is too wide for its column gets a line of its own. */
static void print_row(FILE *stream, const char *term, int column, const char *help)
{
    if (strlen(term) > (size_t)column) {
        fprintf(stream, "  %s\n", term);
        term = "";
    }
    fprintf(stream, "  %-*s  %s\n", column, term, help);
}

static void print_flags(FILE *stream, const char *heading, Syntax syntax)
{
    fprintf(stream, "\n%s:\n", heading);
    for (size_t i = 0; flag_at(i); i++) {
        const Flag *flag = flag_at(i);
        if (!syntax_lists(syntax, flag))
            continue;
        char buffer[2 * MAX_NAME];
        Text term = TEXT_IN(buffer);
        if (flag->alias)
            text_addf(&term, "%s, ", flag->alias);
        text_addf(&term, "%s%s", flag->name, flag->value ? " " : "");
        syntax_add_value(&term, syntax, flag);
        print_row(stream, buffer, FLAG_COLUMN, flag->help);
    }
}

static void print_program(FILE *stream)
{
    fputs("gmpscope runs a Go-style G-M-P scheduler on real threads, and shows it at work.\n"
          "\n"
          "Usage: gmpscope [LESSON|FILE...] [options]\n"
          "       gmpscope SUBCOMMAND ... [options]\n"
          "\n"
          "With no argument it plays a demo. In the dashboard, ? shows the keys; q quits.\n"
          "\n"
          "Subcommands, each with its own --help:\n",
          stream);
    for (size_t i = 0; subcommand_at(i); i++) {
        const Subcommand *subcommand = subcommand_at(i);
        char term[2 * MAX_NAME];
        (void)snprintf(term, sizeof term, "%s %s", subcommand->name, subcommand->operands);
        print_row(stream, term, SUBCOMMAND_COLUMN, subcommand->help);
    }
    print_flags(stream, "Options for running", subcommand_at(0)->syntax);
    fputs("\nExit status: 0 fine, 1 the run failed, 2 bad usage or input.\n", stream);
}

void usage_print(const Subcommand *subcommand, FILE *stream)
{
    if (!subcommand) {
        print_program(stream);
        return;
    }
    fprintf(stream, "Usage: gmpscope %s [options]%s%s\n\n%s.\n", subcommand->name,
            subcommand->operands[0] ? " " : "", subcommand->operands, subcommand->help);
    print_flags(stream, "Options", subcommand->syntax);
    if (subcommand->example)
        fprintf(stream, "\nExample:\n  gmpscope %s %s\n", subcommand->name, subcommand->example);
}
