/* Shares the screen out. The sides have bands of the same height, so that the eye can go straight
 * across, and below them are the figures, between the two dice. More than two sides each have
 * a die and figures of their own. */
#include "views/compare/compare.h"

#include "views/compare/standing.h"
#include "views/dice/pane.h"
#include "views/frame/frame.h"

/* From the top. */
typedef enum { BAND_BANNER, BAND_STAGE, BAND_LANES, BAND_DIE, BAND_FIGURES, BAND_COUNT } Band;

enum { BORDERS = 2, MARGIN = 2, ROOMY_HEIGHT = 26, LEAST_FIGURES_WIDTH = 24, MOST_LANES = 16 };

static bool has_dice(const Standing *standing)
{
    bool any = false;
    for (int32_t side = 0; side < standing->comparison->count; side++)
        any |= standing->scenes[side].model->settings.dice != DICE_OFF;
    return any;
}

static StageHeights shared_stage_heights(const Standing *standing, int32_t width)
{
    StageHeights all = {0};
    for (int32_t side = 0; side < standing->comparison->count; side++) {
        const StageHeights own = side_stage_heights(standing, side, width);
        all = (StageHeights){int_max(all.least, own.least), int_max(all.good, own.good),
                             int_max(all.most, own.most)};
    }
    return all;
}

static int32_t die_width(const Standing *standing, int32_t height)
{
    return int_max(dice_pane_width(&standing->scenes[0], height),
                   dice_pane_width(&standing->scenes[1], height));
}

/* The most rows, up to `most`, that the dice have the columns to fill; 0 without dice. */
static int32_t die_height(const Standing *standing, int32_t width, int32_t most)
{
    enum { LEAST_DIE = 7 };
    while (most > LEAST_DIE && 2 * die_width(standing, most) + LEAST_FIGURES_WIDTH > width)
        most--;
    return has_dice(standing) ? most : 0;
}

typedef struct {
    Band band;
    int32_t rows;
} Wish;

/* A band grows to a wish's height if there are rows enough for all of it. Returns those left. */
static int32_t grant(const Wish *wishes, size_t count, int32_t left, int32_t *rows)
{
    for (const Wish *wish = wishes; wish < wishes + count; wish++) {
        const int32_t more = wish->rows - rows[wish->band];
        if (more > 0 && more <= left) {
            rows[wish->band] += more;
            left -= more;
        }
    }
    return left;
}

/* While the race is on, the queues come first, and then the dice. */
static void share_rows_racing(const Standing *standing, Rect area, int32_t *rows)
{
    const StageHeights stage = shared_stage_heights(standing, area.width / 2);
    const int32_t procs = most_procs(standing);
    const int32_t lanes = procs <= MOST_LANES ? procs : 0;
    const int32_t figures = BORDERS + (int32_t)standing->measures.count;
    const Wish wishes[] = {
        {BAND_BANNER, 2},
        {BAND_STAGE, int_min(stage.least, int_max(area.height - 8, int_min(7, area.height - 2)))},
        {BAND_FIGURES, 3},
        {BAND_FIGURES, 4},
        {BAND_FIGURES, 5},
        {BAND_FIGURES, die_height(standing, area.width, 6)},
        {BAND_STAGE, stage.least},
        {BAND_FIGURES, die_height(standing, area.width, 7)},
        {BAND_FIGURES, die_height(standing, area.width, 9)},
        {BAND_LANES, lanes > 0 ? BORDERS + lanes : 0},
        {BAND_FIGURES, figures},
        {BAND_STAGE, stage.good},
        {BAND_BANNER, 3},
        {BAND_FIGURES, die_height(standing, area.width, int_min(area.height / 3, 15))},
        {BAND_LANES, lanes > 0 ? BORDERS + int_max(2 * lanes, 4) : 0},
        {BAND_BANNER, area.height > 40 ? 5 : 0},
    };
    const int32_t left = grant(wishes, COUNT_OF(wishes), area.height, rows);
    /* A few rows are of no use to the stage, unless it has towers. */
    rows[left > procs || rows[BAND_STAGE] < stage.good || procs > MOST_LANES ? BAND_STAGE
                                                                             : BAND_FIGURES] +=
        left;
}

/* Once it is over the queues are mostly empty, and its history is the picture. */
static void share_rows_after(const Standing *standing, Rect area, int32_t *rows)
{
    const int32_t procs = most_procs(standing);
    const bool queued = standing->scenes[0].model->queued + standing->scenes[1].model->queued > 0;
    const int32_t figures = BORDERS + (int32_t)standing->measures.count;
    const Wish wishes[] = {
        {BAND_BANNER, 2},
        {BAND_LANES, int_min(BORDERS + int_min(procs, 4), area.height - 2)},
        {BAND_FIGURES, 4},
        {BAND_FIGURES, 5},
        {BAND_FIGURES, 7},
        {BAND_BANNER, 3},
        {BAND_LANES, BORDERS + int_min(procs, MOST_LANES)},
        {BAND_FIGURES, figures},
        {BAND_STAGE, queued ? shared_stage_heights(standing, area.width / 2).least : 0},
        {BAND_LANES, BORDERS + 2 * procs},
        {BAND_FIGURES, int_min(area.height / 3, 15)},
        {BAND_BANNER, area.height > 36 ? 5 : 0},
    };
    const int32_t left = grant(wishes, COUNT_OF(wishes), area.height, rows);
    const int32_t uneven = rows[BAND_FIGURES] > 0 ? left % int_max(procs, 1) : 0;
    rows[BAND_LANES] += left - uneven;
    rows[BAND_FIGURES] += uneven;
}

/* For more than two. A column that is too narrow for a stage has lanes in its place. */
static void share_rows_in_columns(const Standing *standing, Rect column, int32_t *rows)
{
    enum { LEAST_STAGE_WIDTH = 30, DIE_OVER_WORDS = 8, TALLEST_DIE = 13 };
    const bool racing = standing->verdict.kind == VERDICT_OPEN;
    const int32_t procs = int_min(most_procs(standing), MOST_LANES);
    const int32_t die = has_dice(standing) && racing
                            ? int_min(column.width / 2 + 3,
                                      int_clamp(column.height / 2, DIE_OVER_WORDS, TALLEST_DIE))
                            : 0;
    const StageHeights stage = racing && column.width >= LEAST_STAGE_WIDTH
                                   ? shared_stage_heights(standing, column.width)
                                   : (StageHeights){0};
    const bool staged = stage.least > 0 && stage.least <= column.height - die - 3;
    const Wish wishes[] = {
        {BAND_BANNER, 2},
        {BAND_DIE, int_min(die, 5)},
        {BAND_DIE, int_min(die, DIE_OVER_WORDS)},
        {BAND_STAGE, staged ? stage.least : 0},
        {BAND_LANES, staged ? 0 : BORDERS + int_min(procs, 4)},
        {BAND_DIE, die},
        {BAND_BANNER, 3},
        {BAND_FIGURES, racing ? 0 : 5},
        {BAND_LANES, staged ? 0 : BORDERS + procs},
        {BAND_FIGURES, 5},
        {BAND_LANES, BORDERS + procs},
        {BAND_FIGURES, BORDERS + (int32_t)standing->measures.count},
        {BAND_STAGE, staged ? stage.good : 0},
    };
    const int32_t left = grant(wishes, COUNT_OF(wishes), column.height, rows);
    rows[rows[BAND_LANES] > 0 || !staged ? BAND_LANES : die > 0 ? BAND_DIE : BAND_STAGE] += left;
}

static void draw_side(const Standing *standing, int32_t side, Rect area, const int32_t *rows)
{
    side_draw_banner(standing, side, rect_cut_top(&area, rows[BAND_BANNER]));
    const int32_t procs = procs_in_use(standing->scenes[side].model);
    if (procs == 0)
        return;
    /* With rows to spare, a stage of fewer Ps would draw its queues on a larger scale. */
    int32_t stage = rows[BAND_STAGE];
    if (procs < most_procs(standing) && rows[BAND_LANES] > 0)
        stage = int_min(stage, side_stage_heights(standing, side, area.width).good);
    if (stage > 0)
        side_draw_stage(standing, side, rect_cut_top(&area, stage));
    side_draw_lanes(standing, side, area);
}

static void draw_dice_and_figures(const Standing *standing, Rect band)
{
    if (has_dice(standing) && band.height > BORDERS) {
        const int32_t width =
            int_min(die_width(standing, band.height), (band.width - LEAST_FIGURES_WIDTH) / 2);
        dice_pane_draw(&standing->scenes[0], rect_cut_left(&band, width));
        dice_pane_draw(&standing->scenes[1], rect_cut_right(&band, width));
    }
    figures_draw(standing, band);
}

static void draw_pair(const Standing *standing, Rect body)
{
    int32_t rows[BAND_COUNT] = {0};
    (standing->verdict.kind == VERDICT_OPEN ? share_rows_racing : share_rows_after)(standing, body,
                                                                                    rows);
    draw_dice_and_figures(standing, rect_cut_bottom(&body, rows[BAND_FIGURES]));
    const int32_t width = body.width / 2;
    draw_side(standing, 0, rect_cut_left(&body, width), rows);
    draw_side(standing, 1, rect_cut_right(&body, width), rows);
}

static void draw_columns(const Standing *standing, Rect body)
{
    const int32_t count = standing->comparison->count;
    const int32_t width = body.width / count;
    int32_t rows[BAND_COUNT] = {0};
    share_rows_in_columns(standing, rect_part(body, 0, 0, width, body.height), rows);
    for (int32_t side = 0; side < count; side++) {
        Rect column = rect_part(body, side * width, 0, width, body.height);
        figures_draw_side(standing, side, rect_cut_bottom(&column, rows[BAND_FIGURES]));
        if (rows[BAND_DIE] > 0)
            dice_pane_draw(&standing->scenes[side], rect_cut_bottom(&column, rows[BAND_DIE]));
        draw_side(standing, side, column, rows);
    }
}

static const char *how_things_stand(const Standing *standing)
{
    return standing->verdict.result[0] ? standing->verdict.result : standing->comparison->premise;
}

static int32_t commentary_height(const Standing *standing, Rect body)
{
    return int_clamp(wrap_height(how_things_stand(standing), body.width - MARGIN),
                     1 + (body.height >= ROOMY_HEIGHT), 2);
}

/* The event that a step has come to, or else how things stand. So that stepping moves no box, a
 * long sentence covers the row below. */
static void draw_commentary(const Standing *standing, Rect body)
{
    const Comparison *comparison = standing->comparison;
    Grid *grid = standing->scenes[0].grid;
    char words[MAX_TEXT];
    Text text = TEXT_IN(words);
    if (comparison->stepped != NO_SIDE) {
        const Scene *scene = &standing->scenes[comparison->stepped];
        text_addf(&text, "%s: ", side_letter(comparison->stepped));
        scene_sentence(&text, scene, &scene->state->spotlight.note);
    } else {
        text_add(&text, how_things_stand(standing));
    }
    Rect area = rect_cut_top(&body, int_min(wrap_height(words, body.width - MARGIN), 2));
    draw_fill(grid, area, ROLE_TEXT, ' ');
    const Rect sign = rect_cut_left(&area, MARGIN);
    draw_fill(grid, rect_part(sign, 0, 0, 1, draw_wrapped(grid, area, ROLE_CAPTION, words)),
              ROLE_HEADING, L'▌');
}

/* Cuts its rows off the bottom of `body`. */
static void draw_verdict(const Standing *standing, Rect *body)
{
    static const Ink inks[] = {ROLE_CAPTION, ROLE_TEXT, ROLE_DIM};
    const Verdict *verdict = &standing->verdict;
    Grid *grid = standing->scenes[0].grid;
    char caveat[MAX_TEXT];
    Text text = TEXT_IN(caveat);
    text_addf(&text, "%s: s tries another, and sweep hundreds.", verdict->caveat);
    const char *const paragraphs[] = {verdict->result, verdict->differences, caveat};
    int32_t needed = BORDERS;
    for (size_t i = 0; i < COUNT_OF(paragraphs); i++)
        needed += wrap_height(paragraphs[i], body->width - 2 * MARGIN);
    const bool won = verdict->winner != NO_SIDE;
    Rect area = draw_pane(grid, rect_cut_bottom(body, int_min(needed, body->height / 2)),
                          won ? side_ink(verdict->winner) | INK_BOLD : ROLE_HEADING,
                          won ? "★ verdict" : "verdict", "");
    for (size_t i = 0; i < COUNT_OF(paragraphs) && area.height > 0; i++)
        rect_cut_top(&area, draw_wrapped(grid, area, inks[i], paragraphs[i]));
}

/* The side whose clock runs longest speaks for all. */
static const Model *longer_run(const Comparison *comparison)
{
    const Side *sides = comparison->sides;
    int32_t longest = 0;
    for (int32_t side = 1; side < comparison->count && sides[longest].model->ended; side++)
        if (!sides[side].model->ended ||
            comparison_elapsed(comparison, side) > comparison_elapsed(comparison, longest))
            longest = side;
    return sides[longest].model;
}

/* All sides' lanes share one scale: the whole track, if the race is expected to stay on it. */
static Window shared_window(const Comparison *comparison, const ViewState *state)
{
    const Model *model = longer_run(comparison);
    const Nanos track = comparison->length + comparison->length / 50 + 1;
    if (!model->ended && comparison->length > 0 && comparison->now <= track)
        return (Window){0, track};
    return window_recent(state, model);
}

static void draw_top_bar(Grid *grid, Rect line, const Comparison *comparison,
                         const ViewState *state)
{
    /* The bar shows only what the sides have in common. */

    Model common = *longer_run(comparison);
    common.part[0] = '\0';
    if (comparison->sides[0].model->settings.seed != comparison->sides[1].model->settings.seed)
        common.settings.seed = SEED_UNSET;
    text_copy(common.title, sizeof common.title, comparison->title);
    const Model *models[MOST_SIDES];
    for (int32_t side = 0; side < comparison->count; side++)
        models[side] = comparison->sides[side].model;
    top_bar_draw_compared(&(Scene){.grid = grid, .model = &common, .state = state}, line, models,
                          comparison->count);
}

void comparison_draw(Grid *grid, const Comparison *comparison, const ViewState *state)
{
    if (!view_begin(grid))
        return;
    Standing standing = {comparison, .verdict = comparison_verdict(comparison),
                         .measures = comparison_measures(comparison),
                         .window = shared_window(comparison, state)};
    ViewState states[MOST_SIDES];
    for (int32_t side = 0; side < MOST_SIDES; side++) {
        states[side] = *state;
        states[side].spotlight.on = side == comparison->stepped;
        standing.scenes[side] = (Scene){grid, comparison->sides[side].model, &states[side], 0};
    }
    Rect area = {0, 0, grid->width, grid->height};
    draw_top_bar(grid, rect_cut_top(&area, 1), comparison, state);
    const Rect bottom_line = bottom_line_take_room(state, &area);

    Rect body = area;
    if (standing.verdict.kind == VERDICT_OPEN)
        rect_cut_top(&body, commentary_height(&standing, body));
    else
        draw_verdict(&standing, &body);
    (comparison->count == 2 ? draw_pair : draw_columns)(&standing, body);
    if (standing.verdict.kind == VERDICT_OPEN)
        draw_commentary(&standing, area);

    if (state->overlay == OVERLAY_HELP)
        comparison_draw_help(grid, area);
    bottom_line_draw(&standing.scenes[0], bottom_line, area);
}
