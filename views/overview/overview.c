/* The overview: shares the screen out among its panes. */
#include <string.h>

#include "views/dice/pane.h"
#include "views/overview/overview.h"

static void last_roll_draw(Overview *overview, Rect area)
{
    dice_pane_draw(overview->scene, area);
}

static PaneDraw *const PANES[PANE_COUNT] = {
    [PANE_PROCS] = procs_draw,     [PANE_GLOBAL] = global_draw,  [PANE_WAITING] = waiting_draw,
    [PANE_THREADS] = threads_draw, [PANE_DICE] = last_roll_draw, [PANE_QUEUES] = charts_draw,
    [PANE_TOTALS] = totals_draw,   [PANE_STORY] = story_draw,    [PANE_LOOKED] = looked_draw,
    [PANE_SOURCE] = source_draw,
};

/* The screen is a stack of bands, from the top. */
typedef enum {
    BAND_PROCS,
    BAND_PLACES, /* where else goroutines and threads can be */
    BAND_HISTORY,
    BAND_FIGURES,
    BAND_STORY,
    BAND_LOOKED,
    BAND_COUNT
} Band;

static const uint32_t BAND_PANES[BAND_COUNT] = {
    [BAND_PROCS] = 1U << PANE_PROCS,
    [BAND_PLACES] = 1U << PANE_GLOBAL | 1U << PANE_WAITING | 1U << PANE_THREADS,
    [BAND_HISTORY] = 1U << PANE_PROCS,
    [BAND_FIGURES] = 1U << PANE_DICE | 1U << PANE_QUEUES | 1U << PANE_TOTALS,
    [BAND_STORY] = 1U << PANE_STORY,
    [BAND_LOOKED] = 1U << PANE_LOOKED,
};

enum { SOURCE_FROM_WIDTH = 120, TOTALS_WIDTH = 23, LEAST_CHART_WIDTH = 16 };

static bool is_shown(const Scene *scene, Pane pane)
{
    return PANES[pane] && (scene->state->panes >> pane & 1);
}

/* A band that a caption points at is served first, so that it is there on a small screen too. */
static bool is_pointed_at(const Scene *scene, Band band)
{
    const Target pointed = scene->state->pointed;
    return band != BAND_HISTORY && pointed.kind == TARGET_PANE && pointed.id < PANE_COUNT &&
           (BAND_PANES[band] >> pointed.id & 1);
}

/* Rows that no band wished for go to the one that can best use them. */
static void give_away(int32_t *rows, int32_t spare)
{
    static const Band takers[] = {BAND_STORY, BAND_FIGURES, BAND_HISTORY, BAND_PLACES, BAND_PROCS};
    for (size_t i = 0; i < COUNT_OF(takers); i++) {
        if (rows[takers[i]] > 0) {
            rows[takers[i]] += spare;
            return;
        }
    }
}

/* Rows go out in the order of a wish list: a band grows to a wish's height if there are rows enough
 * for all of it. Nothing that changes from event to event has a say, so the layout holds still. */
static void share_rows(const Scene *scene, Rect area, int32_t *rows)
{
    const uint32_t panes = scene->state->panes;
    const int32_t procs = procs_in_use(scene->model);
    const bool alone =
        (panes & ALL_PANES & ~(1U << PANE_LOOKED | 1U << PANE_SOURCE)) == 1U << PANE_PROCS;
    const int32_t most =
        alone ? area.height - 1 : int_max(area.height * 3 / 5, int_min(area.height, 9));
    const int32_t tight = procs_height(scene->model, area.width, most);
    const int32_t airy = tight == 1 + procs ? 2 + 2 * procs : tight;
    const int32_t lanes = procs <= 16 ? int_max(procs, 2) : area.height;
    const struct {
        Band band;
        int32_t rows;
    } wishes[] = {
        {BAND_PROCS, int_min(tight, area.height)},
        {BAND_LOOKED, 1},
        {BAND_PLACES, 2},
        {BAND_STORY, 2},
        {BAND_FIGURES, 4},
        {BAND_PLACES, 4},
        {BAND_STORY, 3},
        {BAND_FIGURES, 6},
        {BAND_STORY, 4},
        {BAND_HISTORY, 1 + lanes},
        {BAND_PROCS, airy - 2},
        {BAND_FIGURES, 8},
        {BAND_STORY, 5},
        {BAND_PROCS, airy},
        {BAND_PLACES, 5},
        {BAND_HISTORY, 2 + lanes},
        {BAND_STORY, 6},
        {BAND_HISTORY, 2 + 2 * lanes},
        {BAND_FIGURES, 10},
        {BAND_FIGURES, 13},
        {BAND_PLACES, 6},
        {BAND_STORY, 8},
        {BAND_PLACES, 8},
    };
    int32_t left = area.height;
    for (int32_t round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT_OF(wishes); i++) {
            const Band band = wishes[i].band;
            const int32_t more = wishes[i].rows - rows[band];
            const bool urgent = i == 0 || (is_pointed_at(scene, band) && wishes[i].rows <= 4);
            if ((round == 1 || urgent) && (panes & BAND_PANES[band]) && more > 0 && more <= left) {
                rows[band] += more;
                left -= more;
            }
        }
    }
    give_away(rows, left);
}

/* Sharing out fewer rows afresh could drop a whole band just as the class looks for the result. */
static bool take_back(int32_t *rows, int32_t wanted)
{
    static const struct {
        Band band;
        int32_t keeps;
    } givers[] = {
        {BAND_STORY, 2}, {BAND_LOOKED, 0}, {BAND_PLACES, 4}, {BAND_FIGURES, 4}, {BAND_PLACES, 2}};
    for (size_t i = 0; i < COUNT_OF(givers); i++) {
        const int32_t given = int_clamp(rows[givers[i].band] - givers[i].keeps, 0, wanted);
        rows[givers[i].band] -= given;
        wanted -= given;
    }
    return wanted == 0;
}

typedef struct {
    Rect panes[PANE_COUNT];
    Rect history;
    Rect dividers[PANE_COUNT];
    size_t divider_count;
} Layout;

/* Cuts a pane off the left of a band, and a divider after it; the last one takes all. */
static Rect cut_pane(Layout *layout, Rect *band, int32_t width, bool last)
{
    const Rect pane = rect_cut_left(band, last ? band->width : width);
    if (!last)
        layout->dividers[layout->divider_count++] = rect_cut_left(band, 1);
    return pane;
}

static void lay_out_places(const Scene *scene, Layout *layout, Rect band)
{
    const bool global = is_shown(scene, PANE_GLOBAL);
    const bool threads = is_shown(scene, PANE_THREADS);
    const bool stacks = band.height >= 4;
    const bool waiting = is_shown(scene, PANE_WAITING) &&
                         (stacks || !global || !threads || band.width >= 76 ||
                          target_is(scene->state->pointed, TARGET_PANE, PANE_WAITING));
    if (global || waiting) {
        const int32_t width =
            global && waiting && !stacks ? band.width * 3 / 5 : band.width / 2 + 1;
        Rect left = cut_pane(layout, &band, width, !threads);
        if (global && stacks)
            layout->panes[PANE_GLOBAL] =
                rect_cut_top(&left, waiting ? left.height / 2 : left.height);
        else if (global)
            layout->panes[PANE_GLOBAL] = cut_pane(layout, &left, left.width / 2, !waiting);
        layout->panes[PANE_WAITING] = left;
    }
    layout->panes[PANE_THREADS] = band;
}

static void lay_out_figures(const Scene *scene, Layout *layout, Rect band)
{
    const Target pointed = scene->state->pointed;
    const int32_t dice_width = int_min(dice_pane_width(scene, band.height), band.width * 3 / 5);
    const bool dice = is_shown(scene, PANE_DICE) && dice_width > 0;
    const int32_t room = band.width - (dice ? dice_width + 1 : 0);
    bool charts = is_shown(scene, PANE_QUEUES) && room >= LEAST_CHART_WIDTH;
    bool totals = is_shown(scene, PANE_TOTALS) && room >= TOTALS_WIDTH;
    if (charts && totals && room <= TOTALS_WIDTH + LEAST_CHART_WIDTH) {
        totals = target_is(pointed, TARGET_PANE, PANE_TOTALS);
        charts = !totals;
    }
    if (dice)
        layout->panes[PANE_DICE] = cut_pane(layout, &band, dice_width, !charts && !totals);
    const int32_t totals_width = band.width >= 4 * TOTALS_WIDTH ? TOTALS_WIDTH + 6 : TOTALS_WIDTH;
    if (charts)
        layout->panes[PANE_QUEUES] =
            cut_pane(layout, &band, band.width - totals_width - 1, !totals);
    layout->panes[PANE_TOTALS] = band;
}

static Layout lay_out(const Scene *scene, Rect area)
{
    Layout layout = {0};
    if (is_shown(scene, PANE_SOURCE) && scene->state->source_text &&
        area.width >= SOURCE_FROM_WIDTH) {
        layout.panes[PANE_SOURCE] = rect_cut_right(&area, area.width * 3 / 10);
        layout.dividers[layout.divider_count++] = rect_cut_right(&area, 1);
    }
    int32_t rows[BAND_COUNT] = {0};
    share_rows(scene, (Rect){.width = area.width, .height = area.height + scene->lent_rows}, rows);
    if (!take_back(rows, scene->lent_rows)) {
        memset(rows, 0, sizeof rows);
        share_rows(scene, area, rows);
    }
    layout.panes[PANE_PROCS] = rect_cut_top(&area, rows[BAND_PROCS]);
    lay_out_places(scene, &layout, rect_cut_top(&area, rows[BAND_PLACES]));
    layout.history = rect_cut_top(&area, rows[BAND_HISTORY]);
    lay_out_figures(scene, &layout, rect_cut_top(&area, rows[BAND_FIGURES]));
    layout.panes[PANE_STORY] = rect_cut_top(&area, rows[BAND_STORY]);
    layout.panes[PANE_LOOKED] = rect_cut_top(&area, rows[BAND_LOOKED]);
    return layout;
}

static void draw_overview(const Scene *scene, Rect area)
{
    if (procs_in_use(scene->model) == 0)
        return;
    Overview overview = {.scene = scene, .flight = flight_plan(scene)};
    const Layout layout = lay_out(scene, area);
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        if (!is_shown(scene, pane) || rect_is_empty(layout.panes[pane]))
            continue;
        PANES[pane](&overview, layout.panes[pane]);
        scene->grid->panes[pane] = layout.panes[pane];
    }
    if (!rect_is_empty(layout.history))
        history_draw(&overview, layout.history);
    for (size_t i = 0; i < layout.divider_count; i++)
        draw_divider(scene->grid, layout.dividers[i]);
    flight_draw(&overview);
}

const ViewInfo OVERVIEW_VIEW = {.name = "overview", .draw = draw_overview};
