/* Keys: each stands for a command. One table feeds the player, the bottom line and the help. */
#pragma once

#include "views/setting_steps.h"

/* Keys go by libtickit's names: "g", "Space", "Up", "PageDown", "Enter", "Escape", "C-c", "F5". */

/* Writes the command line that a key stands for at this moment: "m" is "block M2" or "unblock M2",
 * and "Space" is "pause" or "resume". Returns false if the key means nothing here; then `why_not`
 * has a message for the user, or an empty one. A line that starts with ":" is to be finished at
 * the prompt. */
bool key_command(const char *key, const ViewState *state, const Model *model, Text *line,
                 Problem *why_not);

/* When a key has its meaning. */
typedef enum {
    KEY_ALWAYS,
    KEY_IN_VIEWS,   /* no overlay is open, and the view is one of `views` */
    KEY_IN_OVERLAY, /* an overlay is open: `overlay`, unless that is OVERLAY_NONE */
    KEY_ASKING,     /* a question is waiting */
    KEY_IN_PAST,    /* the playhead is behind the present */
    KEY_IN_REPLAY,
    KEY_CAN_FORK, /* either of those, and the run is in lockstep */
} KeyScope;

typedef struct {
    const char *key;
    KeyScope scope;
    uint32_t views; /* a bit for each ViewKind */

    /* The command line; or, where that depends on the moment, what writes it. */
    const char *line;
    bool (*write)(const ViewState *state, const Model *model, Text *line, Problem *why_not);
    /* Or the setting that it turns, if `turn` is not TURN_NONE. */
    SettingId setting;
    Turn turn;
    Overlay overlay;

    /* A row without a label is listed nowhere: its neighbour's label speaks for both. */
    const char *label; /* "+/-" */
    const char *help;  /* NULL leaves it out of the help */
    /* On the bottom line: a word or two. The highest
     * ranks are kept when it is short of room, and 0 is never shown. */
    const char *hint;
    bool hint_follows; /* the command's first word replaces it: "resume" for "pause" */
    uint8_t rank, rank_at_end;
    bool steers; /* the engine, so that a real program's bottom line leaves it out */
} KeyInfo;

/* Row i of the table, or NULL past its end. Of the rows for a key, the first in scope counts. */
const KeyInfo *key_info(size_t i);
bool key_in_scope(const KeyInfo *info, const ViewState *state);
