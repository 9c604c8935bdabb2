#include "app/terminal/keyboard.h"

#include <stdlib.h>
#include <string.h>
#include <tickit.h>

#include "engine/base/memory.h"

/* libtickit drops what does not fit into its decoder's small buffer. */
enum { LARGEST_PUSH = 64 };

/* A paste whose end was lost must not take all later keys for its text. */
#define PASTE_TIMEOUT (2 * SECOND)

static const char paste_start[] = "\033[200~";
static const char paste_end[] = "\033[201~";
enum { BRACKET_LENGTH = sizeof paste_start - 1 };

/* Where the bytes that libtickit has been given leave off. */
typedef struct {
    bool after_escape, in_sequence;
    bool mouse, malformed;   /* the control sequence is */
    bool in_number;          /* its last byte was a digit */
    uint32_t length;         /* of the control sequence */
    uint32_t character_left; /* bytes of a UTF-8 character */
} SequenceFilter;

struct Keyboard {
    TickitTerm *tickit;
    SequenceFilter filter;

    Input *queue;
    size_t taken, count, capacity;

    size_t matched; /* bytes of the bracket that we are looking for */
    bool pasting;
    Nanos paste_deadline;
    size_t paste_length; /* may be more than is kept */
    char paste[MAX_TEXT + BRACKET_LENGTH];
};

/* One key, as different terminals send it. A key that is read together with an Escape before it
 * looks like Alt and that key, but Ctrl-C and Ctrl-Z must still work. */
static const struct {
    const char *sent, *name;
} synonyms[] = {
    {" ", "Space"},   {"C-j", "Enter"},  {"KPEnter", "Enter"}, {"C-h", "Backspace"},
    {"Find", "Home"}, {"Select", "End"}, {"M-C-c", "C-c"},     {"M-C-z", "C-z"},
};

static Input *enqueue(Keyboard *keyboard, InputKind kind)
{
    keyboard->queue =
        memory_reserve(keyboard->queue, &keyboard->capacity, keyboard->count + 1, sizeof(Input));
    Input *input = &keyboard->queue[keyboard->count++];
    *input = (Input){.kind = kind};
    return input;
}

static int on_key(TickitTerm *tickit, TickitEventFlags flags, void *info, void *user)
{
    (void)tickit, (void)flags;
    const char *name = ((const TickitKeyEventInfo *)info)->str;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcmp(name, synonyms[i].sent) == 0)
            name = synonyms[i].name;

    const InputKind kind = strcmp(name, "C-z") == 0   ? INPUT_SUSPEND
                           : strcmp(name, "C-c") == 0 ? INPUT_QUIT
                                                      : INPUT_KEY;
    Text text = TEXT_IN(enqueue(user, kind)->text);
    text_add_printable(&text, name, strlen(name));
    return 1;
}

static int on_mouse(TickitTerm *tickit, TickitEventFlags flags, void *info, void *user)
{
    (void)tickit, (void)flags;
    const TickitMouseEventInfo *mouse = info;
    Input *input = NULL;
    if (mouse->type == TICKIT_MOUSEEV_WHEEL && mouse->button <= TICKIT_MOUSEWHEEL_DOWN) {
        input = enqueue(user, INPUT_WHEEL);
        input->direction = mouse->button == TICKIT_MOUSEWHEEL_UP ? -1 : 1;
    } else if (mouse->type == TICKIT_MOUSEEV_PRESS && mouse->button == 1) {
        input = enqueue(user, INPUT_CLICK);
    } else if (mouse->type == TICKIT_MOUSEEV_DRAG && mouse->button == 1) {
        input = enqueue(user, INPUT_DRAG);
    } else {
        return 1;
    }
    input->x = mouse->col;
    input->y = mouse->line;
    return 1;
}

/* Given key_mouse, the decoder takes the start of an SGR mouse report for an old-style one, and the
 * rest for keys. And libtickit aborts for lack of output strings that it will never use. */
static const char *filter_terminfo(const char *name, const char *value, void *data)
{
    (void)data;
    if (strcmp(name, "key_mouse") == 0)
        return NULL;
    return value || strncmp(name, "key", 3) == 0 ? value : "";
}

Keyboard *keyboard_open(const char *term, int fd)
{
    static const struct TickitTerminfoHook hook = {.getstr = filter_terminfo};
    TickitTerm *tickit = tickit_term_build(&(struct TickitTermBuilder){
        .termtype = term,
        .open = TICKIT_OPEN_FDS,
        .input_fd = fd,
        .output_fd = -1,
        .ti_hook = &hook,
    });
    if (!tickit)
        return NULL;
    Keyboard *keyboard = memory_alloc(1, sizeof *keyboard);
    keyboard->tickit = tickit;
    tickit_term_set_utf8(tickit, true);
    tickit_term_bind_event(tickit, TICKIT_TERM_ON_KEY, 0, on_key, keyboard);
    tickit_term_bind_event(tickit, TICKIT_TERM_ON_MOUSE, 0, on_mouse, keyboard);
    return keyboard;
}

void keyboard_close(Keyboard *keyboard)
{
    tickit_term_unref(keyboard->tickit);
    free(keyboard->queue);
    free(keyboard);
}

/* Whether `byte` completes the bracket. */
static bool completes(Keyboard *keyboard, const char *bracket, char byte)
{
    if (byte != bracket[keyboard->matched])
        keyboard->matched = 0;
    if (byte == bracket[keyboard->matched])
        keyboard->matched++;
    return keyboard->matched == BRACKET_LENGTH;
}

static void finish_paste(Keyboard *keyboard)
{
    size_t length = keyboard->paste_length - keyboard->matched;
    if (length > sizeof keyboard->paste)
        length = sizeof keyboard->paste;
    while (length > 0 && keyboard->paste[length - 1] == '\n')
        length--;
    for (size_t i = 0; i < length; i++)
        if (keyboard->paste[i] == '\n')
            keyboard->paste[i] = ' ';

    Text text = TEXT_IN(enqueue(keyboard, INPUT_PASTE)->text);
    text_add_printable(&text, keyboard->paste, length);
    keyboard->pasting = false;
    keyboard->matched = 0;
    keyboard->paste_length = 0;
}

static void feed_paste(Keyboard *keyboard, char byte)
{
    if (keyboard->paste_length < sizeof keyboard->paste)
        keyboard->paste[keyboard->paste_length] = (char)(byte == '\r' ? '\n' : byte);
    keyboard->paste_length++;
    if (completes(keyboard, paste_end, byte))
        finish_paste(keyboard);
}

static bool opens_sequence(SequenceFilter *filter, uint8_t code)
{
    enum { EIGHT_BIT_OPENER = 0x9b };
    const bool continues = filter->character_left > 0 && (code & 0xc0) == 0x80;
    const bool opens = code == '[' ? filter->after_escape : code == EIGHT_BIT_OPENER && !continues;
    filter->after_escape = code == '\033';
    filter->character_left = continues                     ? filter->character_left - 1
                             : code >= 0xc0 && code < 0xf8 ? 1U + (code >= 0xe0) + (code >= 0xf0)
                                                           : 0;
    return opens;
}

/* The decoder goes outside its arrays if a control sequence has too many numbers, too large a one,
 * one left out, or a sign that its key does not take. None of our keys is like that, so such a
 * sequence is cut short and given an ending that means nothing. Returns whether to pass `byte` on.
 */
static bool filter_byte(SequenceFilter *filter, char *byte)
{
    enum { LONGEST_SEQUENCE = 15 };
    const uint8_t code = (uint8_t)*byte;
    bool opens = opens_sequence(filter, code);
    if (filter->in_sequence && (code < '@' || code >= 0x80)) {
        const bool room = filter->length < LONGEST_SEQUENCE;
        const bool digit = code >= '0' && code <= '9';
        filter->length += room;
        filter->mouse |= code == '<';
        filter->malformed |=
            !room || code < '0' || code > '<' || (code != '<' && !digit && !filter->in_number);
        filter->in_number = digit;
        return room;
    }
    filter->malformed |= !filter->in_number && (filter->length > 0 || code == 'u' || code == '~');
    if (filter->in_sequence &&
        (filter->malformed || (filter->mouse && code != 'M' && code != 'm'))) {
        *byte = 'z';
        opens = false;
    }
    filter->in_sequence = opens;
    filter->mouse = filter->malformed = filter->in_number = false;
    filter->length = 0;
    return true;
}

/* Hands libtickit the bytes up to the start of a paste, and returns how many. It gets the opening
 * bracket too, which it drops, so that nothing need be held back from it. */
static size_t feed_keys(Keyboard *keyboard, const char *bytes, size_t length)
{
    char filtered[LARGEST_PUSH];
    size_t kept = 0;
    size_t count = 0;
    while (count < length && count < LARGEST_PUSH && !keyboard->pasting) {
        filtered[kept] = bytes[count];
        kept += filter_byte(&keyboard->filter, &filtered[kept]);
        keyboard->pasting = completes(keyboard, paste_start, bytes[count++]);
    }
    if (keyboard->pasting)
        keyboard->matched = 0;
    tickit_term_input_push_bytes(keyboard->tickit, filtered, kept);
    return count;
}

void keyboard_feed(Keyboard *keyboard, const char *bytes, size_t length, Nanos wall)
{
    for (size_t done = 0; done < length;) {
        if (keyboard->pasting)
            feed_paste(keyboard, bytes[done++]);
        else
            done += feed_keys(keyboard, bytes + done, length - done);
    }
    keyboard->paste_deadline = wall + PASTE_TIMEOUT;
}

Nanos keyboard_settle(Keyboard *keyboard, Nanos wall)
{
    if (keyboard->pasting && wall < keyboard->paste_deadline)
        return keyboard->paste_deadline - wall;
    if (keyboard->pasting)
        finish_paste(keyboard);

    /* A timeout that has run out yields one key; pushing nothing yields those behind it. */
    int milliseconds = tickit_term_input_check_timeout_msec(keyboard->tickit);
    if (milliseconds < 0) {
        tickit_term_input_push_bytes(keyboard->tickit, "", 0);
        milliseconds = tickit_term_input_check_timeout_msec(keyboard->tickit);
    }
    if (milliseconds < 0)
        keyboard->filter = (SequenceFilter){0};
    return milliseconds < 0 ? NEVER : milliseconds * MILLISECOND;
}

void keyboard_pause(Keyboard *keyboard)
{
    /* What is unread now is thrown away, and the end of a paste may be among it. */
    if (keyboard->pasting)
        finish_paste(keyboard);
    tickit_term_pause(keyboard->tickit);
}

void keyboard_resume(Keyboard *keyboard)
{
    tickit_term_resume(keyboard->tickit);
}

bool keyboard_next(Keyboard *keyboard, Input *input)
{
    if (keyboard->taken == keyboard->count) {
        keyboard->taken = keyboard->count = 0;
        return false;
    }
    *input = keyboard->queue[keyboard->taken++];
    return true;
}
