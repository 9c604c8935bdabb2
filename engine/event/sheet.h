/* A P's character sheet, and what two sheets make of the rules of a roll. */
#pragma once

#include "engine/event/event.h"

enum { SHEET_NAME = 32, MOST_MODIFIER = 10 };

/* A zeroed one changes nothing. */
typedef struct {
    char name[SHEET_NAME];
    int32_t bonus; /* added to its rolls */
    int32_t guard; /* added to the DC of those who rob it */
    AdvantageRule advantage;
} Sheet;

typedef enum {
    SHEET_KEY_NAME,
    SHEET_KEY_BONUS,
    SHEET_KEY_GUARD,
    SHEET_KEY_ADVANTAGE,
    SHEET_KEY_COUNT
} SheetKey;
extern const char *const SHEET_KEYS[SHEET_KEY_COUNT];

/* What one `sheet` command says. */
typedef struct {
    Sheet values;
    uint32_t given; /* a bit for each SheetKey */
} SheetEdit;

/* Reads one KEY=VALUE into the edit. */
bool sheet_parse(SheetEdit *edit, const char *key, const char *value, Problem *problem);
void sheet_apply(Sheet *sheet, const SheetEdit *edit);

/* Writes the command that makes this edit. */
void sheet_write_command(Text *line, int32_t p, const SheetEdit *edit);

/* The EV_SHEET that tells of it, without its p. It borrows the name. */
Event sheet_event(const Sheet *sheet);

static inline bool sheet_changes_rolls(const Sheet *sheet)
{
    return sheet->bonus != 0 || sheet->guard != 0 || sheet->advantage != ADVANTAGE_OFF;
}

/* The setting's and the thief's own together. As in D&D, the two kinds cancel out. */
AdvantageRule sheet_advantage(const Settings *settings, const Sheet *thief);

/* The settings under which a P with no sheet would have the same odds: their `dc` is the least face
 * that passes, and may lie beyond the die. */
Settings sheet_rules(const Settings *settings, const Sheet *thief, const Sheet *victim);
