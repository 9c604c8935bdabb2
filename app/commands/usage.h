/* --help, made from the tables of subcommands and flags. */
#pragma once

#include "app/commands/subcommand.h"

/* A subcommand's help, or for NULL the program's. */
void usage_print(const Subcommand *subcommand, FILE *stream);
