/* Keys: each stands for a command. Their tables feed the screen, the bottom line and the help. A
 * view's or an overlay's own keys are in its ViewInfo, and come before the dashboard's. */
#pragma once

#include "views/setting_steps.h"
#include "views/view.h"

/* Writes the command line that a key stands for at this moment. Returns false if there is none;
 * then `why_not` has a message for the user, or an empty one. */
typedef bool KeyWriter(const ViewState *state, const Model *model, Text *line, Problem *why_not);

/* When a key has its meaning. */
typedef enum {
    KEY_ALWAYS,
    KEY_IN_VIEW,    /* no overlay is open */
    KEY_IN_OVERLAY, /* one is */
    KEY_ASKING,     /* a question is waiting */
    KEY_ANSWERING,  /* a thief is, and no overlay is open */
    KEY_PICKING,    /* that thief wants a victim */
    KEY_IN_PAST,    /* the playhead is behind the present */
    KEY_IN_REPLAY,
    KEY_CAN_FORK, /* either of those, and the run is in lockstep */
    KEY_ON_SCRIPT,
    KEY_OFF_SCRIPT,
} KeyScope;

/* A table of these ends with a row that has no key. */
typedef struct KeyInfo {
    const char *key; /* by libtickit's name: "g", "Space", "Up", "PageDown", "C-c", "F5" */
    KeyScope scope;

    /* The command line; or what writes it; or the setting that it steps. A line that starts with
     * ":" is to be finished at the prompt. */
    const char *line;
    KeyWriter *write;
    SettingId setting;
    Step step;

    /* A row without a label is listed nowhere: its neighbour's label speaks for both. */
    const char *label; /* "+/-" */
    const char *help;  /* NULL leaves it out of the help */

    /* On the bottom line: a word or two. The highest ranks are kept when it is short of room, and
     * 0 is never shown. */
    const char *hint;
    bool hint_follows; /* the command's first word replaces it: "resume" for "pause" */
    uint8_t rank, rank_at_end;
    bool steers; /* the engine, so that a real program's bottom line leaves it out */
} KeyInfo;

enum { MAX_KEYS_LISTED = 160 };

typedef struct {
    const KeyInfo *items[MAX_KEYS_LISTED];
    size_t count;
} KeyList;

/* The row that counts for each key at this moment. For NULL, every row of the dashboard. */
KeyList keys_list(const ViewState *state);

/* As KeyWriter, for any key: "m" is "block M2" or "unblock M2". */
bool key_command(const char *key, const ViewState *state, const Model *model, Text *line,
                 Problem *why_not);

/* "pause" or "resume". */
KeyWriter key_write_pause;

/* The plainest answer to a thief: rob the selected P, throw the die, or keep the Inspiration. */
KeyWriter key_write_answer;
