/* Reads a line word by word. Words are parted by any kind of space, "=" and ".." are words of their
 * own, and "#" starts a comment, except in a name such as worker#3. A scanner is only a position,
 * so a copy of one looks ahead. */
#pragma once

#include "engine/base/nanos.h"
#include "engine/base/problem.h"
#include "engine/base/text.h"

typedef struct {
    const char *next, *end;
    bool playing_times; /* its durations are read by literal_playing_time */
} Scanner;

/* Empty at the end of the line. One too long to mean anything is cut, and ends in "...". */
typedef struct {
    char text[2 * MAX_NAME];
} Word;

Scanner scanner_on(const char *line);

/* The next word, without quotes around it. */
Word scan_word(Scanner *scanner);
Word scan_peek(const Scanner *scanner);

/* As scan_word, but between quotes it may have spaces, or be empty. */
Word scan_value(Scanner *scanner);

/* Steps over the next word if it is this one, in any letter case. */
bool scan_accept(Scanner *scanner, const char *word);

/* Whether only spaces and a comment are left. */
bool scan_is_done(const Scanner *scanner);

/* Refuses whatever is left; `usage` is the form that the line should have. */
bool scan_finish(const Scanner *scanner, const char *usage, Problem *problem);

/* Adds the rest of the line, "#" and all: trimmed, printable, with plain spaces and quotes. */
void scan_text(Scanner *scanner, Text *out);

/* The same, but only up to a comment. */
void scan_phrase(Scanner *scanner, Text *out);

/* Adds a file's name: up to a comment or between quotes, and otherwise just as it was typed. */
void scan_path(Scanner *scanner, Text *out);

/* A name to declare: letters, digits, "_" and "-". `what` is "function", "channel", ... Of one
 * that is refused, *name keeps the start that is good: "main" of "main()". */
bool scan_name(Scanner *scanner, const char *what, Word *name, Problem *problem);

/* "10ms" or "10 ms". */
bool scan_duration(Scanner *scanner, Nanos *duration, Problem *problem);

/* One duration, or a range such as "8ms..12ms" or "8..12ms". */
bool scan_durations(Scanner *scanner, Nanos *shortest, Nanos *longest, Problem *problem);

/* Cuts a step such as ":1ms" off the end of what the scanner covers, and returns a scanner over
 * what follows the colon; over nothing if there is no step. */
Scanner scan_split_step(Scanner *scanner);

/* A range as above, which may end in a step: "8..12ms:1ms". *step is 0 if it has none. */
bool scan_stepped_durations(Scanner *scanner, Nanos *shortest, Nanos *longest, Nanos *step,
                            Problem *problem);

/* A P's, an M's or a G's number, as in "P2", by its letter. */
bool scan_id(Scanner *scanner, char letter, uint32_t *id, Problem *problem);

/* "on Pn", "on global" or "global", if one is next; else leaves *place as it is. */
bool scan_place(Scanner *scanner, int32_t *place, Problem *problem);

/* Whether a byte may be part of a name. Those of letters beyond ASCII all may. */
bool is_name_byte(char byte);
