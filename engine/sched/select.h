/* `select`: one of several channel operations, whichever can go ahead first. */
#pragma once

#include "engine/sched/chan.h"

typedef enum { CASE_SEND, CASE_RECV, CASE_AFTER, CASE_DEFAULT } CaseKind;

typedef struct {
    CaseKind kind;
    Chan *chan;  /* to send on or receive from; else NULL */
    Nanos until; /* CASE_AFTER */
} Case;

typedef struct {
    Case cases[MAX_CASES];
    uint8_t count;
    uint32_t line;
} Select;

typedef struct {
    ChanResult result;
    uint8_t choice; /* the index of the case, unless g has parked */
} Selected;

/* For g, which m runs. If it parks, it calls select_resume when it runs again. */
Selected selectgo(M *m, G *g, const Select *select, Random *random);
Selected select_resume(M *m, G *g);
