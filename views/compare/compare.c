/* Shares the screen out between the two sides. Each is drawn with the overview's own panes, in
 * bands of the same height, so that the eye can go straight across. */
#include "views/compare/compare.h"

#include "views/frame/frame.h"
#include "views/overview/panes.h"
#include "views/overview/stage.h"
#include "views/widgets/chip.h"
#include "views/widgets/lanes.h"

/* From the top. */
typedef enum { BAND_BANNER, BAND_PROCS, BAND_LANES, BAND_FIGURES, BAND_STORY, BAND_COUNT } Band;

enum { FIGURE_WIDTH = 19, MARGIN = 3, ROOMY_HEIGHT = 26 };

static const StageOptions SIDE_STAGE = {.panes = 1U << PANE_PROCS | 1U << PANE_GLOBAL};

/* What both sides are drawn from. */
typedef struct {
    const Comparison *comparison;
    const ViewState *state;
    Verdict verdict;
    Measures measures;
    Window window;
} Standing;

static Ink side_ink(int32_t side)
{
    return side == 0 ? ROLE_PROC : ROLE_STEAL;
}

static void draw_status(Pen *pen, const Standing *standing, int32_t side)
{
    static const char *const endings[END_CUT + 1] = {
        [END_DONE] = "✓ done",     [END_TIME] = "■ stopped", [END_DEADLOCK] = "✗ deadlock",
        [END_QUIT] = "■ stopped",  [END_LIMIT] = "✗ limit",  [END_PANIC] = "✗ panic",
        [END_CUT] = "■ broke off",
    };
    const Comparison *comparison = standing->comparison;
    const Model *model = comparison->sides[side].model;
    if (!model->ended)
        return;
    const bool won = standing->verdict.winner == side;
    const Ink ink = comparison_has_failed(comparison, side) ? ROLE_BAD
                    : model->ending == END_DONE             ? ROLE_GOOD
                                                            : ROLE_DIM;
    char status[MAX_NAME];
    Text text = TEXT_IN(status);
    text_addf(&text, " %s %s ", won ? "★ WINS" : endings[model->ending],
              nanos_label(comparison_elapsed(comparison, side)).text);
    pen->clip.width -= pen_right(pen, ink | INK_BOLD | (won ? INK_REVERSE : 0), status).width;
}

static void draw_banner(const Scene *scene, Rect area, const Standing *standing, int32_t side)
{
    area = rect_inset(area, 1, 0);
    rect_cut_top(&area, area.height > 2);
    Pen pen = pen_at(scene->grid, area, 0);
    draw_status(&pen, standing, side);
    pen = pen_at(scene->grid, pen.clip, 0);
    pen_format(&pen, ROLE_TEXT | INK_BOLD, "%s:", side_letter(side));
    pen.x++;
    pen_fit(&pen, side_ink(side) | INK_BOLD, standing->comparison->sides[side].label, area.width);

    const Totals *totals = &scene->model->totals;
    const uint64_t expected = standing->comparison->sides[side].goroutines;
    const uint64_t all =
        scene->model->ended || expected < totals->created ? totals->created : expected;
    char count[MAX_NAME];
    Text text = TEXT_IN(count);
    const Label whole = count_label(all);
    text_addf(&text, " %*s of %s Gs", text_width(whole.text), count_label(totals->finished).text,
              whole.text);
    pen = pen_at(scene->grid, area, 1);
    const int32_t bar = area.width - text_width(count);
    const double share = all > 0 ? (double)totals->finished / (double)all : 0;
    const int32_t filled = (int32_t)(share * bar);
    pen_repeat(&pen, side_ink(side), L'█', filled);
    pen_repeat(&pen, ROLE_BORDER, L'░', bar - filled);
    pen_text(&pen, ROLE_TEXT, count);
}

static void draw_lanes(const Scene *scene, Rect area, Window window)
{
    const int32_t procs = procs_in_use(scene->model);
    area = draw_rule(scene->grid, area, ROLE_HEADING, "who ran when", "");
    lanes_draw_axis(scene, rect_cut_bottom(&area, area.height > procs), window);
    const int32_t pitch = int_clamp(area.height / procs, 1, 2);
    for (int32_t p = 0; p < procs; p++)
        lane_draw(scene, rect_cut_top(&area, pitch), p, window);
}

static int32_t figure_columns(int32_t width)
{
    return int_max(1, width / FIGURE_WIDTH);
}

/* They flow from left to right; one with a long name takes the room of two. */
static void draw_figures(Grid *grid, Rect area, const Measures *measures, int32_t side)
{
    area = draw_rule(grid, area, ROLE_HEADING, "figures", "");
    const int32_t columns = figure_columns(area.width);
    const int32_t pitch = area.width / columns;
    int32_t place = 0;
    for (size_t i = 0; i < measures->count; i++) {
        const Measure *measure = &measures->items[i];
        const int32_t span = columns > 1 && text_width(measure->name) + 8 > pitch ? 2 : 1;
        place += place % columns + span > columns;
        const Rect cell =
            rect_part(area, place % columns * pitch, place / columns, span * pitch, 1);
        place += span;
        Pen pen = pen_at(grid, rect_inset(cell, 1, 0), 0);
        const bool differs = measure->contrast >= NOTABLE_CONTRAST;
        const char *value = measure->shown[side].text;
        pen_fit(&pen, differs ? ROLE_TEXT : ROLE_DIM, measure->name,
                pen_room(&pen) - text_width(value) - 1);
        pen_right(&pen, differs ? side_ink(side) | INK_BOLD : ROLE_TEXT, value);
    }
}

static void draw_side(Grid *grid, Rect area, const int32_t *rows, const Standing *standing,
                      int32_t side)
{
    ViewState state = *standing->state;
    state.spotlight.on = side == standing->comparison->stepped;
    const Scene scene = {
        .grid = grid, .model = standing->comparison->sides[side].model, .state = &state};
    Rect bands[BAND_COUNT];
    for (Band band = 0; band < BAND_COUNT; band++)
        bands[band] = rect_cut_top(&area, rows[band]);
    draw_banner(&scene, bands[BAND_BANNER], standing, side);
    if (procs_in_use(scene.model) == 0)
        return;
    StageOptions options = SIDE_STAGE;
    for (int32_t other = 0; other < SIDES; other++) {
        const uint32_t peak =
            stage_peak(&(Scene){grid, standing->comparison->sides[other].model, &state, 0});
        options.least_peak = peak > options.least_peak ? peak : options.least_peak;
    }
    if (rows[BAND_PROCS] > 0)
        stage_draw(&scene, bands[BAND_PROCS], options, (Rect){0});
    if (rows[BAND_LANES] > 0)
        draw_lanes(&scene, bands[BAND_LANES], standing->window);
    if (rows[BAND_FIGURES] > 0)
        draw_figures(grid, bands[BAND_FIGURES], &standing->measures, side);
    if (rows[BAND_STORY] > 0)
        story_draw(&scene, bands[BAND_STORY]);
}

/* As in the overview, a band grows to a wish's height if there are rows enough for all of it. Once
 * the race is over the queues are empty, so its history comes first. */
static void share_rows(const Standing *standing, Rect area, int32_t *rows)
{
    const Comparison *comparison = standing->comparison;
    const bool over = comparison_is_over(comparison);
    const int32_t procs =
        int_max(procs_in_use(comparison->sides[0].model), procs_in_use(comparison->sides[1].model));
    const Scene widest = {
        .model = comparison->sides[procs_in_use(comparison->sides[1].model) == procs].model,
        .state = standing->state};
    const StageHeights stage = stage_heights(&widest, area.width, SIDE_STAGE);
    const int32_t queues = stage.least;
    const int32_t columns = figure_columns(area.width);
    const int32_t figures = 1 + ((int32_t)standing->measures.count + columns) / columns;
    const bool rows_are_plenty = area.height > 20;
    const bool lanes_first = over && procs + 6 <= area.height;
    const struct {
        Band band;
        int32_t rows;
    } wishes[] = {
        {BAND_BANNER, 2},
        {lanes_first ? BAND_LANES : BAND_PROCS, lanes_first ? procs + 2 : queues},
        {BAND_FIGURES, 2},
        {BAND_FIGURES, 3},
        {BAND_FIGURES, 4},
        {BAND_LANES, procs + 2},
        {BAND_FIGURES, figures - 1},
        {BAND_PROCS, queues},
        {BAND_FIGURES, figures},
        {BAND_BANNER, rows_are_plenty ? 3 : 0},
        {BAND_STORY, 3},
        {BAND_BANNER, rows_are_plenty ? 4 : 0},
        {BAND_LANES, 2 * procs + 2},
        {BAND_STORY, 5},
        {BAND_PROCS, stage.good},
    };
    int32_t left = area.height;
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        const int32_t more = wishes[i].rows - rows[wishes[i].band];
        if (more > 0 && more <= left) {
            rows[wishes[i].band] += more;
            left -= more;
        }
    }
    rows[rows[BAND_STORY] > 0 ? BAND_STORY : BAND_FIGURES] += left;
}

typedef struct {
    char text[MAX_TEXT];
    Ink ink;
} Paragraph;

/* While the race is on: the event that a step has come to, or else how things stand. */
static void word_commentary(Paragraph *paragraph, const Standing *standing, Grid *grid)
{
    const Comparison *comparison = standing->comparison;
    Text text = TEXT_IN(paragraph->text);
    paragraph->ink = ROLE_CAPTION;
    if (comparison->stepped != NO_SIDE) {
        const Scene scene = {.grid = grid,
                             .model = comparison->sides[comparison->stepped].model,
                             .state = standing->state};
        text_addf(&text, "%s: ", side_letter(comparison->stepped));
        scene_sentence(&text, &scene, &standing->state->spotlight.note);
        return;
    }
    text_add(&text, standing->verdict.result[0] ? standing->verdict.result : comparison->premise);
}

/* Cuts its rows off the bottom of `body`. */
static void draw_verdict(Grid *grid, Rect *body, const Standing *standing)
{
    const Verdict *verdict = &standing->verdict;
    const bool open = verdict->kind == VERDICT_OPEN;
    Paragraph words[3] = {{.ink = ROLE_CAPTION}, {.ink = ROLE_TEXT}, {.ink = ROLE_DIM}};
    if (open) {
        word_commentary(&words[0], standing, grid);
    } else {
        text_copy(words[0].text, MAX_TEXT, verdict->result);
        text_copy(words[1].text, MAX_TEXT, verdict->differences);
        Text text = TEXT_IN(words[2].text);
        text_addf(&text, "%s: s tries another, and sweep hundreds.", verdict->caveat);
    }
    const int32_t width = body->width - MARGIN - 1;
    int32_t needed = 0;
    for (size_t i = 0; i < COUNT_OF(words) && !open; i++)
        needed += wrap_height(words[i].text, width);
    const int32_t usual = body->height >= ROOMY_HEIGHT ? 3 : 2;
    Rect area = rect_cut_bottom(body, 1 + int_min(int_max(needed, usual), body->height / 2 - 1));
    area = draw_rule(grid, area, ROLE_HEADING, open ? "" : "verdict", "");
    grid_put(grid, area.x + 1, area.y, verdict->winner == NO_SIDE ? L'▌' : L'★',
             verdict->winner == NO_SIDE ? ROLE_HEADING : side_ink(verdict->winner));
    area = rect_part(area, MARGIN, 0, width, area.height);
    for (size_t i = 0; i < COUNT_OF(words) && area.height > 0; i++)
        rect_cut_top(&area, draw_wrapped(grid, area, words[i].ink, words[i].text));
}

/* The side whose clock runs longest speaks for both. */
static const Model *longer_run(const Comparison *comparison)
{
    const Side *sides = comparison->sides;
    const bool second_is_longer = !sides[1].model->ended || comparison_elapsed(comparison, 1) >
                                                                comparison_elapsed(comparison, 0);
    return sides[sides[0].model->ended && second_is_longer].model;
}

/* Both sides' lanes share one scale: the whole track, if the race is expected to stay on it. */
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
    top_bar_draw_compared(&(Scene){.grid = grid, .model = &common, .state = state}, line,
                          comparison->sides[0].model, comparison->sides[1].model);
}

void comparison_draw(Grid *grid, const Comparison *comparison, const ViewState *state)
{
    if (!view_begin(grid))
        return;
    const Standing standing = {comparison, state, comparison_verdict(comparison),
                               comparison_measures(comparison), shared_window(comparison, state)};
    const Scene scene = {.grid = grid, .model = comparison->sides[0].model, .state = state};
    Rect area = {0, 0, grid->width, grid->height};
    draw_top_bar(grid, rect_cut_top(&area, 1), comparison, state);
    const Rect bottom_line = rect_cut_bottom(&area, 1);

    Rect body = area;
    draw_verdict(grid, &body, &standing);
    const int32_t width = (body.width - 1) / 2;
    const Rect left = rect_cut_left(&body, width);
    const Rect divider = rect_cut_left(&body, 1);
    int32_t rows[BAND_COUNT] = {0};
    share_rows(&standing, left, rows);
    draw_side(grid, left, rows, &standing, 0);
    draw_side(grid, rect_cut_left(&body, width), rows, &standing, 1);
    draw_divider(grid, divider);

    if (state->overlay == OVERLAY_HELP)
        comparison_draw_help(grid, area);
    bottom_line_draw(&scene, bottom_line, area);
}
