/* The roll that is on show, and the words about it that the dice view and the pane share. */
#pragma once

#include "views/widgets/d20.h"

typedef enum { ROLL_NONE, ROLL_AWAITED, ROLL_TUMBLING, ROLL_LANDED } RollStage;

typedef struct {
    RollStage stage;
    /* The EV_ROLL. One that is awaited has the faces that have been typed so far, and while the
     * player picks, the selected victim. */
    Event event;
    bool has_dc;      /* a real program's log does not say */
    int32_t progress; /* as the spotlight's */
} ShownRoll;

bool roll_is_awaited(const Model *model);
ShownRoll roll_to_show(const Scene *scene);

/* The die that counts. */
Die roll_die(const ShownRoll *roll);

/* The roll that is `age` before the latest, or NULL. */
const Event *roll_recent(const Model *model, uint64_t age);

/* Why no P can try to steal; NULL if one can. */
const char *roll_why_none(const Model *model);

/* "P1 tries P2", shorter where the pen has little room. */
void roll_put_pair(Pen *pen, const Event *event);

/* "14 + 5 against 16", with "?" for a face that has not landed. */
void roll_write_sum(Text *out, const ShownRoll *roll);

/* What the die is up against: "needs 11"; or with a bonus, once it has landed, "14+5 vs 16". */
void roll_put_target(Pen *pen, const ShownRoll *roll);

/* "✓ PASSED", and the like. */
const char *roll_verdict(const Event *roll);

/* That as a badge once the die has landed, and "rolling…" until then. */
void roll_put_verdict(Pen *pen, const ShownRoll *roll);

/* What follows from it: "steals", "finds none". */
const char *roll_consequence(const Event *roll);

/* Its face in two columns, filled if it passed. */
void roll_put_face(Pen *pen, const Event *roll);

/* Likewise those before the one on show, newest first; as many as fit. */
void roll_put_earlier(Pen *pen, const Model *model, const ShownRoll *roll);
