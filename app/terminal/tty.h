/* The terminal as a device: its descriptors, the signals that concern it, and putting it back
 * when the program cannot end in good order. Signal handlers take no argument, so the state
 * is global, and there is one tty at a time. */
#pragma once

#include <sys/types.h>

#include "engine/base/problem.h"

/* What signals have reported. */
enum { TTY_RESIZED = 1, TTY_CONTINUED = 2, TTY_SUSPEND = 4, TTY_QUIT = 8 };

typedef struct {
    int keys;     /* stdin, or /dev/tty when stdin is something else */
    FILE *screen; /* a copy of stdout, which a crash or a stall points at /dev/null */
    int wakeup;   /* readable when tty_take_flags has flags to return */
} Tty;

/* Notes the terminal's settings and installs the signal handlers. The descriptors stay ours. */
bool tty_open(Tty *tty, Problem *problem);

/* From now on a request to quit leaves the program some seconds to end by itself. */
void tty_close(void);

/* From now on a crash or fatal() writes `reset` and restores the settings. */
void tty_arm(const char *reset);

/* Restores the settings, and ends what tty_arm began. For the shell, unread input is dropped. */
void tty_disarm(bool for_the_shell);

/* As read(), but it never waits: a Ctrl-C throws away keys that select has just announced. */
ssize_t tty_read_keys(char *bytes, size_t size);

/* The TTY_ flags raised since the last call. TTY_QUIT stays raised. */
uint32_t tty_take_flags(void);

/* Stops our process group, as Ctrl-Z would, until it is continued. */
void tty_stop(void);

/* Waits until the shell has put us in the foreground. Returns false if told to quit instead. */
bool tty_await_foreground(void);
