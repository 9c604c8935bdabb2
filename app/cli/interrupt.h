/* Signals, for a subcommand with no screen: Ctrl-C asks it to sum up and stop, even if its output
 * is blocked, and a closed pipe or a full file is an error that it can report. */
#pragma once

#include <stdbool.h>

/* Take the signals over, and give them back. The calls do not nest. */
void interrupt_catch(void);
void interrupt_release(void);

/* Whether SIGINT, SIGTERM or SIGHUP has come since interrupt_catch. */
bool interrupt_came(void);

/* Says on stderr why the output could not be written, given an errno or 0. */
void interrupt_tell_write_error(int error);
