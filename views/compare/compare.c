/* Shares the screen out between the two sides. Each is drawn with the overview's own panes, in
 * bands of the same height, so that the eye can go straight across. */
#include "views/compare/compare.h"

#include "views/frame/frame.h"
#include "views/overview/overview.h"
#include "views/widgets/lanes.h"

/* From the top. */
typedef enum {
    BAND_BANNER,
    BAND_PROCS,
    BAND_PLACES,
    BAND_LANES,
    BAND_FIGURES,
    BAND_STORY,
    BAND_COUNT
} Band;

enum { FIGURE_WIDTH = 19, MARGIN = 3, ROOMY_HEIGHT = 26 };

/* What both sides are drawn from. */
typedef struct {
    const Comparison *comparison;
    Verdict verdict;
    Measures measures;
    Window window;
} Bout;

static Ink side_ink(int32_t side)
{
    return side == 0 ? ROLE_PROC : ROLE_STEAL;
}

static void draw_status(Pen *pen, const Bout *bout, int32_t side)
{
    static const char *const endings[END_CUT + 1] = {
        [END_DONE] = "✓ done",     [END_TIME] = "■ stopped", [END_DEADLOCK] = "✗ deadlock",
        [END_QUIT] = "■ stopped",  [END_LIMIT] = "✗ limit",  [END_PANIC] = "✗ panic",
        [END_CUT] = "■ broke off",
    };
    const Duel *duel = &bout->comparison->duel;
    const Model *model = duel->models[side];
    if (!model->ended)
        return;
    const bool won = bout->verdict.winner == side;
    const Ink ink = duel_has_failed(duel, side) ? ROLE_BAD
                    : model->ending == END_DONE ? ROLE_GOOD
                                                : ROLE_DIM;
    char status[MAX_NAME];
    Text text = TEXT_IN(status);
    text_addf(&text, " %s %s ", won ? "★ WINS" : endings[model->ending],
              nanos_label(duel_elapsed(duel, side)).text);
    pen->clip.width -= pen_right(pen, ink | INK_BOLD | (won ? INK_REVERSE : 0), status).width;
}

static void draw_banner(const Scene *scene, Rect area, const Bout *bout, int32_t side)
{
    area = rect_inset(area, 1, 0);
    rect_cut_top(&area, area.height > 2);
    Pen pen = pen_at(scene->grid, area, 0);
    draw_status(&pen, bout, side);
    pen = pen_at(scene->grid, pen.clip, 0);
    pen_format(&pen, ROLE_TEXT | INK_BOLD, "%s:", side_letter(side));
    pen.x++;
    pen_fit(&pen, side_ink(side) | INK_BOLD, bout->comparison->duel.labels[side], area.width);

    const Totals *totals = &scene->model->totals;
    const uint64_t expected = bout->comparison->goroutines[side];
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

static void draw_places(Overview *overview, Rect area)
{
    const Scene *scene = overview->scene;
    if (area.height >= 4) {
        global_draw(overview, rect_cut_top(&area, 2));
        waiting_draw(overview, area);
        return;
    }
    uint64_t waiting = 0;
    for (WaitReason reason = 0; reason < WAIT_REASON_COUNT; reason++)
        waiting += scene->model->waiting[reason].length;
    Pen pen = pen_at(scene->grid, rect_inset(area, 1, 0), 0);
    pen_text(&pen, ROLE_DIM, area.width >= 36 ? "global queue " : "global ");
    pen_format(&pen, ROLE_TEXT | INK_BOLD, "%-4s ", count_label(scene->model->global.length).text);
    pen_text(&pen, ROLE_DIM, "waiting ");
    pen_text(&pen, ROLE_TEXT | INK_BOLD, count_label(waiting).text);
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

static void draw_side(Grid *grid, Rect area, const int32_t *rows, const Bout *bout, int32_t side)
{
    ViewState state = *bout->comparison->state;
    state.spotlight = bout->comparison->spotlights[side];
    const Scene scene = {
        .grid = grid, .model = bout->comparison->duel.models[side], .state = &state};
    Rect bands[BAND_COUNT];
    for (Band band = 0; band < BAND_COUNT; band++)
        bands[band] = rect_cut_top(&area, rows[band]);
    draw_banner(&scene, bands[BAND_BANNER], bout, side);
    if (procs_in_use(scene.model) == 0)
        return;
    Overview overview = {.scene = &scene, .flight = flight_plan(&scene)};
    if (rows[BAND_PROCS] > 0)
        procs_draw(&overview, bands[BAND_PROCS]);
    if (rows[BAND_PLACES] > 0)
        draw_places(&overview, bands[BAND_PLACES]);
    if (rows[BAND_LANES] > 0)
        draw_lanes(&scene, bands[BAND_LANES], bout->window);
    if (rows[BAND_FIGURES] > 0)
        draw_figures(grid, bands[BAND_FIGURES], &bout->measures, side);
    if (rows[BAND_STORY] > 0)
        story_draw(&overview, bands[BAND_STORY]);
}

/* As in the overview, a band grows to a wish's height if there are rows enough for all of it. Once
 * the race is over the queues are empty, so its history comes first. */
static void share_rows(const Bout *bout, Rect area, int32_t *rows)
{
    const Duel *duel = &bout->comparison->duel;
    const bool over = duel_is_over(duel);
    const int32_t most = int_max(2, int_min(area.height - 3, int_max(area.height / 2, 5)));
    const int32_t procs = int_max(procs_in_use(duel->models[0]), procs_in_use(duel->models[1]));
    const int32_t queues = int_max(procs_height(duel->models[0], area.width, most),
                                   procs_height(duel->models[1], area.width, most));
    const int32_t columns = figure_columns(area.width);
    const int32_t figures = 1 + ((int32_t)bout->measures.count + columns) / columns;
    const bool rows_are_plenty = area.height > 20;
    const bool lanes_first = over && procs + 6 <= area.height;
    const struct {
        Band band;
        int32_t rows;
    } wishes[] = {
        {BAND_BANNER, 2},
        {lanes_first ? BAND_LANES : BAND_PROCS, lanes_first ? procs + 2 : queues},
        {BAND_PLACES, lanes_first ? 0 : 1},
        {BAND_FIGURES, 2},
        {BAND_FIGURES, 3},
        {BAND_FIGURES, 4},
        {BAND_LANES, procs + 2},
        {BAND_FIGURES, figures - 1},
        {BAND_PROCS, queues},
        {BAND_PLACES, 1},
        {BAND_FIGURES, figures},
        {BAND_BANNER, rows_are_plenty ? 3 : 0},
        {BAND_STORY, 3},
        {BAND_BANNER, rows_are_plenty ? 4 : 0},
        {BAND_PLACES, 4},
        {BAND_LANES, 2 * procs + 2},
        {BAND_STORY, 5},
        {BAND_PROCS, queues == procs + 1 ? 2 * procs + 2 : 0},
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
static void word_commentary(Paragraph *paragraph, const Bout *bout, Grid *grid)
{
    const Comparison *comparison = bout->comparison;
    Text text = TEXT_IN(paragraph->text);
    paragraph->ink = ROLE_CAPTION;
    for (int32_t side = 0; side < SIDES; side++) {
        if (comparison->spotlights[side].on) {
            const Scene scene = {
                .grid = grid, .model = comparison->duel.models[side], .state = comparison->state};
            text_addf(&text, "%s: ", side_letter(side));
            scene_sentence(&text, &scene, &comparison->spotlights[side].note);
            return;
        }
    }
    text_add(&text, bout->verdict.result[0] ? bout->verdict.result : comparison->premise);
}

/* Cuts its rows off the bottom of `body`. */
static void draw_verdict(Grid *grid, Rect *body, const Bout *bout)
{
    const Verdict *verdict = &bout->verdict;
    const bool open = verdict->kind == VERDICT_OPEN;
    Paragraph words[3] = {{.ink = ROLE_CAPTION}, {.ink = ROLE_TEXT}, {.ink = ROLE_DIM}};
    if (open) {
        word_commentary(&words[0], bout, grid);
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
static const Model *longer_run(const Duel *duel)
{
    const bool first_is_on = !duel->models[0]->ended;
    return duel->models[!first_is_on &&
                        (!duel->models[1]->ended || duel_elapsed(duel, 1) > duel_elapsed(duel, 0))];
}

/* Both sides' lanes share one scale: the whole track, if the race is expected to stay on it. */
static Window shared_window(const Comparison *comparison)
{
    const Model *model = longer_run(&comparison->duel);
    const Nanos track = comparison->length + comparison->length / 50 + 1;
    if (!model->ended && comparison->length > 0 && comparison->duel.now <= track)
        return (Window){0, track};
    return window_recent(comparison->state, model);
}

static void draw_top_bar(Grid *grid, Rect line, const Comparison *comparison)
{
    /* The bar shows only what the sides have in common. */
    const Duel *duel = &comparison->duel;
    Model common = *longer_run(duel);
    common.settings.dice = DICE_OFF;
    common.part[0] = '\0';
    if (duel->models[0]->settings.seed != duel->models[1]->settings.seed)
        common.settings.seed = SEED_UNSET;
    text_copy(common.title, sizeof common.title, comparison->title);
    top_bar_draw(&(Scene){.grid = grid, .model = &common, .state = comparison->state}, line);
}

void comparison_draw(Grid *grid, const Comparison *comparison)
{
    if (!view_begin(grid))
        return;
    const Bout bout = {comparison, duel_verdict(&comparison->duel),
                       duel_measures(&comparison->duel), shared_window(comparison)};
    const Scene scene = {
        .grid = grid, .model = comparison->duel.models[0], .state = comparison->state};
    Rect area = {0, 0, grid->width, grid->height};
    draw_top_bar(grid, rect_cut_top(&area, 1), comparison);
    key_line_draw_table(&scene, rect_cut_bottom(&area, 1), comparison_key);

    Rect body = area;
    draw_verdict(grid, &body, &bout);
    const int32_t width = (body.width - 1) / 2;
    const Rect left = rect_cut_left(&body, width);
    const Rect divider = rect_cut_left(&body, 1);
    int32_t rows[BAND_COUNT] = {0};
    share_rows(&bout, left, rows);
    draw_side(grid, left, rows, &bout, 0);
    draw_side(grid, rect_cut_left(&body, width), rows, &bout, 1);
    draw_divider(grid, divider);

    if (comparison->state->overlay == OVERLAY_HELP)
        comparison_draw_help(grid, area);
    notice_draw(&scene, area);
}
