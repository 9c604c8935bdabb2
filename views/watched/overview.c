/* A real program's overview: shares the screen out among the panes that its source can fill. */
#include "views/overview/panes.h"
#include "views/source/pane.h"
#include "views/watched/watched.h"

typedef enum { BAND_PROCS, BAND_PLACES, BAND_HISTORY, BAND_FIGURES, BAND_WORDS, BAND_COUNT } Band;

enum { TOTALS_WIDTH = 26, MOST_LANES = 16 };

/* A band grows to a wish's height if there are rows enough for all of it. The words get the rest.
 */
static void share_rows(const Model *model, Rect area, int32_t *rows)
{
    const uint32_t knows = model->watched.knows;
    const int32_t procs = procs_in_use(model);
    const bool traced = knows & KNOWS_CHANGES;
    const int32_t lanes = procs > MOST_LANES ? 0 : 1 + procs + traced;
    const struct {
        Band band;
        int32_t rows;
        uint32_t needs;
    } wishes[] = {
        {BAND_PROCS, watched_procs_height(model, area.width, int_max(area.height * 2 / 5, 3)),
         KNOWS_SAMPLES | KNOWS_CHANGES},
        {BAND_WORDS, 3, KNOWS_OUTPUT | KNOWS_CHANGES},
        {BAND_PLACES, 4, KNOWS_STATES},
        {BAND_HISTORY, lanes, KNOWS_CHANGES},
        {BAND_FIGURES, 4, KNOWS_SAMPLES | KNOWS_CHANGES},
        {BAND_WORDS, 4, KNOWS_OUTPUT | KNOWS_CHANGES},
        {BAND_PLACES, 5, KNOWS_STATES},
        {BAND_FIGURES, 6, KNOWS_SAMPLES | KNOWS_CHANGES},
        {BAND_WORDS, 5, KNOWS_OUTPUT | KNOWS_CHANGES},
        {BAND_HISTORY, lanes > 0 ? lanes + 1 : 0, KNOWS_STATES},
        {BAND_PLACES, 7, KNOWS_STATES},
        {BAND_FIGURES, 8, KNOWS_SAMPLES | KNOWS_CHANGES},
        {BAND_WORDS, 8, KNOWS_OUTPUT | KNOWS_CHANGES},
        {BAND_FIGURES, 11, KNOWS_SAMPLES},
        {BAND_PLACES, 10, KNOWS_STATES},
    };
    int32_t left = area.height;
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        const int32_t more = wishes[i].rows - rows[wishes[i].band];
        if (knows & wishes[i].needs && more > 0 && more <= left) {
            rows[wishes[i].band] += more;
            left -= more;
        }
    }
    rows[BAND_WORDS] += left;
}

/* Tells an export where a pane is, so that it can crop to it. */
static Rect as_pane(const Scene *scene, Pane pane, Rect area)
{
    scene->grid->panes[pane] = area;
    return area;
}

static void draw_procs(const Scene *scene, Rect band)
{
    watched_draw_procs(scene, as_pane(scene, PANE_PROCS, band));
}

static void draw_places(const Scene *scene, Rect band)
{
    Rect right = rect_cut_right(&band, band.width / 2 - 1);
    const Rect divider = rect_cut_right(&band, 1);
    watched_draw_runnable(scene,
                          as_pane(scene, PANE_GLOBAL, rect_cut_top(&right, right.height / 2)));
    watched_draw_threads(scene, as_pane(scene, PANE_THREADS, right));
    watched_draw_waiting(scene, as_pane(scene, PANE_WAITING, band));
    draw_divider(scene->grid, divider);
}

static void draw_figures(const Scene *scene, Rect band)
{
    const Rect totals =
        rect_cut_right(&band, int_min(TOTALS_WIDTH + band.width / 20, band.width / 2));
    const Rect divider = rect_cut_right(&band, 1);
    watched_draw_chart(scene, as_pane(scene, PANE_QUEUES, band));
    watched_draw_totals(scene, as_pane(scene, PANE_TOTALS, totals));
    draw_divider(scene->grid, divider);
}

static void draw_history(const Scene *scene, Rect band)
{
    history_draw(scene, band, false);
}

static void draw_words(const Scene *scene, Rect band)
{

    as_pane(scene, PANE_STORY, band);
    if (scene->model->watched.knows & KNOWS_OUTPUT)
        output_pane_draw(scene, as_pane(scene, PANE_OUTPUT, band));
    else
        story_draw(scene, band);
}

static void draw_overview(const Scene *scene, Rect area)
{
    static void (*const DRAW[BAND_COUNT])(const Scene *, Rect) = {
        draw_procs, draw_places, draw_history, draw_figures, draw_words};
    int32_t rows[BAND_COUNT] = {0};
    share_rows(scene->model, area, rows);
    /* From the bottom up, so that each divider finds the rule that it ends on. */
    for (size_t band = BAND_COUNT; band-- > 0;)
        if (rows[band] > 0)
            DRAW[band](scene, rect_cut_bottom(&area, rows[band]));
}

const ViewInfo WATCHED_OVERVIEW = {.name = "overview", .draw = draw_overview};
