/* Runs the real binary in a pseudo-terminal, as a shell's foreground job, and reads its screen with
 * libvterm. A wait that runs out of patience prints the screen and fails the test. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Pty Pty;

/* A NULL-terminated list: .args = WORDS("run", "dice"). */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *const *args; /* for $GMPSCOPE, or else build/gmpscope */
    int (*stand_in)(void);   /* runs in place of the binary */
    const char *term;        /* xterm-256color if NULL */
    int32_t width, height;   /* 80x24 if 0 */
    const char *const *env;  /* "NAME=value" sets and "NAME" unsets; LANG starts as C.UTF-8 */
    const char *input;       /* if set, stdin is a pipe that holds this short text */
    size_t memory;           /* if set, a cap on the program's address space, in bytes */
} PtyOptions;

enum { PTY_DEFAULT_COLOUR = -1 };

typedef struct {
    uint32_t character;
    int32_t fg, bg; /* 0 to 255, or PTY_DEFAULT_COLOUR */
    bool bold, reverse, underline;
} PtyCell;

/* HOME is an empty folder of the program's own, and no XDG variable is set. */
Pty *pty_start(PtyOptions options);

/* Kills the program if it still runs, and removes its home. */
void pty_free(Pty *pty);

/* A cmocka teardown, for tests that keep their Pty in *state. */
int pty_teardown(void **state);

const char *pty_home(const Pty *pty);

/* Reading. The screen changes only during a wait. */

void pty_wait_for(Pty *pty, const char *text);
void pty_wait_until_gone(Pty *pty, const char *text);
void pty_wait_until(Pty *pty, bool (*holds)(Pty *pty, const void *context), const void *context,
                    const char *what);

/* Reads whatever comes for so many nanoseconds. This is for leaving a gap, never for waiting. */
void pty_linger(Pty *pty, int64_t nanoseconds);

/* Each row ends in "\n", without its trailing spaces. Valid until the next call on this Pty. */
const char *pty_screen(Pty *pty);

/* The first cell of the text's first occurrence. */
bool pty_find(Pty *pty, const char *text, int32_t *x, int32_t *y);
PtyCell pty_cell(const Pty *pty, int32_t x, int32_t y);

/* Every byte that the program has written so far, with a NUL after them. */
const char *pty_output(const Pty *pty, size_t *size);

/* Acting. */

/* Sends the bytes as they are. */
void pty_type(Pty *pty, const char *bytes);

/* Presses "Enter", "Escape", "Tab", "Backspace", "Space", "Up", "Down", "Left", "Right", "Home",
 * "End", "PageUp", "PageDown", "F5" or a control key such as "C-z", as xterm sends it. */
void pty_key(Pty *pty, const char *name);
bool pty_knows_key(const char *name);

/* As in a real terminal, these send nothing, or no brackets, unless the program asked for them. */
void pty_click(Pty *pty, int32_t x, int32_t y);
void pty_drag(Pty *pty, int32_t from_x, int32_t from_y, int32_t to_x, int32_t to_y);
void pty_wheel(Pty *pty, int32_t x, int32_t y, int32_t direction);
void pty_paste(Pty *pty, const char *text);

void pty_resize(Pty *pty, int32_t width, int32_t height);
void pty_signal(Pty *pty, int number);

/* Closes the terminal, without the SIGHUP that a shell would pass on. */
void pty_hang_up(Pty *pty);

/* Stops reading and fills the terminal's buffer, so that writes block until the program ends. */
void pty_stall(Pty *pty);
void pty_unstall(Pty *pty);

/* Ending. */

/* The exit status, or 128 plus the signal that ended the program. */
int32_t pty_wait_exit(Pty *pty);
void pty_wait_stopped(Pty *pty);

/* Returns whether it stopped. */
bool pty_wait_stopped_or_ended(Pty *pty);

/* What the program has left changed, such as "the mouse is reported"; "" if nothing. */
const char *pty_damage(Pty *pty);
#define assert_restored(pty) assert_string_equal(pty_damage(pty), "")
