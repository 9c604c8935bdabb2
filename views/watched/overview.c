/* A real program's overview: shares the screen out among the panes that its source can fill. */
#include "views/overview/panes.h"
#include "views/source/pane.h"
#include "views/watched/watched.h"
#include "views/widgets/palette.h"

typedef enum { BAND_STAGE, BAND_LANES, BAND_CHART, BAND_WORDS, BAND_COUNT } Band;

enum { TOTALS_WIDTH = 24, MOST_LANES = 16 };

/* With no queues to draw, the stage has room beside it. */
static bool waiting_is_beside_stage(const Model *model)
{
    return (model->watched.knows & (KNOWS_STATES | KNOWS_SAMPLES)) == KNOWS_STATES;
}

static bool waiting_is_beside_chart(const Model *model)
{
    return model->watched.knows & KNOWS_STATES && model->watched.knows & KNOWS_SAMPLES;
}

/* Until the first line comes, the output gives up its space. */
static bool has_output(const Model *model)
{
    return model->output.count > 0;
}

static int32_t stage_width(const Model *model, int32_t width)
{
    return waiting_is_beside_stage(model) ? width * 11 / 20 : width;
}

/* A band grows to a wish's height if there are rows enough for all of it. */
static void share_rows(const Model *model, Rect area, int32_t *rows)
{
    static const uint32_t FIGURES = KNOWS_SAMPLES | KNOWS_CHANGES;
    const bool words = has_output(model) || waiting_is_beside_chart(model);
    const uint32_t knows = model->watched.knows & ~(words ? 0U : KNOWS_OUTPUT);
    const int32_t procs = procs_in_use(model);
    const bool traced = knows & KNOWS_CHANGES;
    const int32_t lanes = procs > MOST_LANES ? 0 : 2 + procs + traced;
    const int32_t stage =
        watched_procs_height(model, stage_width(model, area.width), area.height * 3 / 5);
    const int32_t spaced = procs > 8 ? 0 : procs + !traced; /* rows that a thicker stage adds */
    const struct {
        Band band;
        int32_t rows;
        uint32_t needs;
    } wishes[] = {
        {BAND_STAGE, int_min(stage, area.height), FIGURES},
        {BAND_WORDS, 3, KNOWS_OUTPUT},
        {BAND_LANES, lanes, KNOWS_CHANGES},
        {BAND_CHART, 4, FIGURES},
        {BAND_STAGE,
         watched_procs_height(model, stage_width(model, area.width), area.height * 4 / 5), FIGURES},
        {BAND_WORDS, 4, KNOWS_OUTPUT},
        {BAND_CHART, 6, KNOWS_SAMPLES},
        {BAND_WORDS, 5, KNOWS_OUTPUT},
        {BAND_CHART, 5, KNOWS_CHANGES},
        {BAND_WORDS, 4, KNOWS_CHANGES},
        {BAND_STAGE, stage + spaced - 1, KNOWS_SAMPLES},
        {BAND_LANES, lanes, KNOWS_STATES},
        {BAND_LANES, lanes > 0 ? lanes + 1 : 0, KNOWS_CHANGES},
        {BAND_CHART, 7, FIGURES},
        {BAND_LANES, lanes > 0 ? lanes + procs + 1 : 0, KNOWS_CHANGES},
        {BAND_WORDS, 6, KNOWS_OUTPUT | KNOWS_CHANGES},
        {BAND_CHART, 8, FIGURES},
        {BAND_STAGE, stage + spaced - 1, KNOWS_CHANGES},
        {BAND_STAGE, stage + 2 * spaced - 1, KNOWS_SAMPLES},
        {BAND_LANES, lanes > 0 ? lanes + procs + 1 : 0, KNOWS_STATES},
        {BAND_WORDS, 8, KNOWS_OUTPUT},
        {BAND_LANES, lanes > 0 ? lanes + 2 * procs + 1 : 0, KNOWS_CHANGES},
        {BAND_STAGE, stage + 3 * spaced - 1, KNOWS_SAMPLES},
    };
    int32_t left = area.height;
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        const int32_t more = wishes[i].rows - rows[wishes[i].band];
        if (knows & wishes[i].needs && more > 0 && more <= left) {
            rows[wishes[i].band] += more;
            left -= more;
        }
    }
    if (!(knows & FIGURES))
        rows[BAND_WORDS] += left;
    else
        rows[rows[BAND_CHART] == 0 || procs > MOST_LANES ? BAND_STAGE : BAND_CHART] += left;
}

/* Tells an export where a pane is, so that it can crop to it. */
static Rect as_pane(const Scene *scene, Pane pane, Rect area)
{
    scene->grid->panes[pane] = area;
    return area;
}

static void draw_stage(const Scene *scene, Rect band)
{
    const Rect stage = rect_cut_left(&band, stage_width(scene->model, band.width));
    watched_draw_procs(scene, as_pane(scene, PANE_PROCS, stage));
    if (waiting_is_beside_stage(scene->model))
        watched_draw_waiting(scene, as_pane(scene, PANE_WAITING, band));
}

static void draw_lanes(const Scene *scene, Rect band)
{
    history_draw(scene, band, false);
    if (scene->model->watched.knows & KNOWS_CHANGES)
        palette_draw_legend(scene, rect_part(band, 2, band.height - 1, band.width - 4, 1));
}

static void draw_totals_at_right(const Scene *scene, Rect *band)
{
    const int32_t width = int_min(TOTALS_WIDTH + band->width / 40, band->width / 2);
    watched_draw_totals(scene, as_pane(scene, PANE_TOTALS, rect_cut_right(band, width)));
}

static void draw_chart(const Scene *scene, Rect band)
{
    const int32_t waiting = has_output(scene->model) ? band.width * 11 / 20 : band.width;
    if (waiting_is_beside_chart(scene->model))
        watched_draw_waiting(scene, as_pane(scene, PANE_WAITING, rect_cut_left(&band, waiting)));
    else
        draw_totals_at_right(scene, &band);
    watched_draw_chart(scene, as_pane(scene, PANE_QUEUES, band));
}

static void draw_words(const Scene *scene, Rect band)
{
    if (waiting_is_beside_chart(scene->model)) {
        draw_totals_at_right(scene, &band);
        if (!has_output(scene->model)) {
            watched_draw_chart(scene, as_pane(scene, PANE_QUEUES, band));
            return;
        }
    }
    as_pane(scene, PANE_STORY, band);
    if (scene->model->watched.knows & KNOWS_OUTPUT)
        output_pane_draw(scene, as_pane(scene, PANE_OUTPUT, band));
    else
        story_draw(scene, band);
}

static void draw_overview(const Scene *scene, Rect area)
{
    static void (*const DRAW[BAND_COUNT])(const Scene *, Rect) = {draw_stage, draw_lanes,
                                                                  draw_chart, draw_words};
    int32_t rows[BAND_COUNT] = {0};
    share_rows(scene->model, area, rows);
    for (size_t band = 0; band < BAND_COUNT; band++)
        if (rows[band] > 0)
            DRAW[band](scene, rect_cut_top(&area, rows[band]));
}

const ViewInfo WATCHED_OVERVIEW = {.name = "overview", .draw = draw_overview};
