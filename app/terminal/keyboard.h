/* Turns the bytes that a terminal sends into keys, mouse reports and pastes. */
#pragma once

#include "app/terminal/terminal.h"

typedef struct Keyboard Keyboard;

/* Puts `fd` into raw mode and its keypad into the mode that terminfo describes, but never reads it;
 * -1 is for bytes that come from no device. Returns NULL if `term` is unknown. */
Keyboard *keyboard_open(const char *term, int fd);
void keyboard_close(Keyboard *keyboard);

/* Undo and redo what keyboard_open did to the device. */
void keyboard_pause(Keyboard *keyboard);
void keyboard_resume(Keyboard *keyboard);

void keyboard_feed(Keyboard *keyboard, const char *bytes, size_t length, Nanos wall);

/* Call when no more bytes are there. Decides what has waited too long for its end, such as a lone
 * Escape. Returns the time after which to call it again, or NEVER. */
Nanos keyboard_settle(Keyboard *keyboard, Nanos wall);

/* Takes the oldest decoded input; false if there is none. */
bool keyboard_next(Keyboard *keyboard, Input *input);
