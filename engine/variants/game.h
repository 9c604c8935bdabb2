/* Unlike Go: the dice as a game. Each P has a character sheet, and a thief may stop the clock to
 * ask the player whom to rob, what the die shows, or whether to throw it again. */
#pragma once

#include "engine/event/sheet.h"
#include "engine/sched/steal.h"

typedef struct {
    uint8_t faces[1024];
    uint32_t count;
} Faces;

/* A thief's question. The thief writes it before it waits, and the director answers it at a
 * standstill. */
typedef struct {
    M *thief;       /* NULL if there is no question */
    EventKind kind; /* the event that asks it */
    int32_t victim; /* which the answer to an EV_ASK_VICTIM replaces */
    bool answered;
    bool rerolls;
    uint8_t faces[2];
    uint32_t face_count;
    uint32_t announced; /* the `value` of the latest event that asked it, plus 1; or 0 */
} Request;

/* A zeroed one is ready. */
typedef struct Game {
    /* Changed only while every M waits. */
    Sheet sheets[MAX_PROCS];
    uint32_t rerolls; /* Inspirations spent */
    int32_t turn;     /* the P whose request was put to the player last */
    bool careless;    /* nothing is asked: any victim with work will do, and no roll is repeated */
    uint64_t luck;    /* another number gives other dice and victims, but the same tasks */

    Request requests[MAX_PROCS];

    Lock lock;   /* guards the next two */
    Faces given; /* for the next rolls */
    Faces kept;  /* the first that were thrown against a victim with work */
} Game;

/* --- For a thief --- */

/* Waits for the answer, with the clock stopped. False if a command has made the question moot. */
bool game_ask(M *m, Request *request);

/* Moves `count` given faces into `faces`, or as many as there are unless it must be `all_or_none`.
 * Returns how many it moved. */
uint32_t game_take_faces(M *m, uint8_t *faces, uint32_t count, bool all_or_none);
void game_keep_faces(M *m, const uint8_t *faces, uint32_t count);

/* How many dice the P throws, and one throw of one of them. */
uint32_t game_dice_count(const Sched *sched, const P *p);
uint8_t game_throw(P *p);

/* --- For the director --- */

/* Puts the next request to the player, and returns it; or NULL if the clock may run. */
Request *game_serve(M *director);

/* These carry out the commands of their names. With no faces, or NO_ID for the victim, chance
 * decides. */
bool game_roll(M *director, const uint8_t *faces, uint32_t count, Problem *problem);
bool game_rob(M *director, int32_t victim, Problem *problem);
bool game_reroll(M *director, bool wanted, Problem *problem);
void game_sheet(M *director, P *p, const SheetEdit *edit);

/* Answers as a player does who only presses Enter. */
void game_answer_carelessly(M *director, Request *request);
