/* The names of a Summary's figures. */
#pragma once

#include "engine/model/summary.h"

typedef enum {
    FIGURE_COUNT,   /* uint64_t */
    FIGURE_TIME,    /* Nanos */
    FIGURE_SHARE,   /* double, from 0 to 1 */
    FIGURE_FLAG,    /* bool */
    FIGURE_WORD,    /* char[] */
    FIGURE_FACES,   /* uint64_t[DIE_FACES] */
    FIGURE_SETTING, /* the offset is a SettingId */
} FigureType;

/* One figure: its path in the JSON summary, and where it is in a Summary or a FuncSummary. */
typedef struct {
    const char *path; /* "steals.attempts"; NULL ends a table */
    FigureType type;
    size_t offset;
    uint32_t needs; /* a watched program has it if its source shows any of these Knows bits */
} Figure;

/* With each setting under "settings.", and func_figures under "funcs.NAME.", these are the whole
 * JSON summary and all the figures that a caption may use. */
extern const Figure run_figures[];
extern const Figure func_figures[];

/* A real program's summary has these too. */
extern const Figure watched_figures[];

/* Whether the source shows the figure. The engine shows all. */
bool summary_knows(const Summary *summary, const Figure *figure);
bool summary_knows_of_func(const Summary *summary, const FuncSummary *func, const char *path);

/* Where the figure is in `record`, the Summary or FuncSummary of its table. */
static inline const void *figure_in(const Figure *figure, const void *record)
{
    return (const char *)record + figure->offset;
}
