/* What a screen would show, as lines of prose. It tells the events that the playhead dwells on, and
 * counts those that it hurries over. */
#pragma once

#include <stdio.h>

#include "app/player/screen.h"

/* So many lines, and then the reader is given a turn. */
enum { LINES_IN_A_PAGE = 20 };

typedef struct {
    Screen *screen;
    FILE *stream;
    bool ascii;
    bool paged;     /* someone is there to ask for the next page */
    bool in_prompt; /* the line that the prompt is on has not been ended */
    uint32_t lines; /* told on this page */
    int error;      /* the errno of the first write that failed, or 0 */

    /* Its own. */
    bool introduced, program_told;
    Label stamp; /* the time that was told last */
    Target pointed;
    uint64_t passed_over[EV_KIND_COUNT];
    uint64_t told[EV_KIND_COUNT]; /* since the last caption or page */
    char mistake[MAX_TEXT];
} Narration;

/* Makes it the narrator of its screen. It must not move afterwards. */
void narration_start(Narration *narration);

/* Tells each line of a text, made printable. */
void narration_tell(Narration *narration, const char *text);
void narration_tellf(Narration *narration, const char *format, ...) PRINTF_LIKE(2, 3);

void narration_flush(Narration *narration);

/* Tells what has changed on the screen besides events and captions. Call it after each update. */
void narration_catch_up(Narration *narration);

/* Call it when the reader has had a turn. */
void narration_turn_page(Narration *narration);

void narration_tell_passed_over(Narration *narration);
void narration_tell_note(Narration *narration, const Note *note);
void narration_tell_program(Narration *narration);

/* After a jump: the time, the latest event, and the caption. */
void narration_tell_arrival(Narration *narration);
