/* The score: a finished run beside its rivals, what luck and the choices did, and the parts so far.
 */
#include "engine/model/summary.h"
#include "views/dice/dice.h"

enum {
    NAME_WIDTH = 21,
    TIME_WIDTH = 8,
    NOTE_WIDTH = 25,
    CELL_WIDTH = 9,
    PART_WIDTH = 14,
    LEAST_RACE = 6,
    BARS = 4
};

typedef struct {
    const char *name;
    Nanos elapsed;
    Score score;
} Result;

/* The lesson's earlier parts, and then this one. */
static Result result_of(const Model *model, size_t index)
{
    if (index < model->earlier_count)
        return (Result){model->earlier[index].part, model->earlier[index].elapsed,
                        model->earlier[index].score};
    return (Result){model->part, model_elapsed(model, model->now), model->score};
}

static Result sum_of_results(const Model *model)
{
    Result sum = {.name = "in all"};
    for (size_t i = 0; i <= model->earlier_count; i++) {
        const Result each = result_of(model, i);
        sum.elapsed = nanos_after(sum.elapsed, each.score.go > 0 ? each.elapsed : 0);
        sum.score.go = nanos_after(sum.score.go, each.score.go);
        sum.score.careless = nanos_after(sum.score.careless, each.score.careless);
        sum.score.same_dice = nanos_after(sum.score.same_dice, each.score.same_dice);
    }
    return sum;
}

static Label points_of(Result result)
{
    return number_label(score_points(result.score.go, result.elapsed));
}

void score_draw_progress(const Scene *scene, Rect box)
{
    const Model *model = scene->model;
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    if (scene->state->parts > 1)
        text_addf(&text, "encounter %d of %d", model->part_index + 1, scene->state->parts);
    Rect line = draw_pane(scene->grid, box, ROLE_HEADING, "tasks done", figure);
    const Result sum = sum_of_results(model);
    text = TEXT_IN(figure);
    text_addf(&text, "  %s of %s", count_label(model->totals.finished).text,
              count_label(model->totals.created).text);
    Pen pen = pen_at(scene->grid, rect_cut_right(&line, sum.score.go > 0 ? 20 : 0), 0);
    if (sum.score.go > 0)
        pen_format(&pen, ROLE_DIM, "%6s points so far", points_of(sum).text);
    pen = pen_at(scene->grid, rect_cut_right(&line, int_max(text_width(figure), 10)), 0);
    pen_right(&pen, ROLE_TEXT, figure);
    dice_draw_bar(scene->grid, line, ROLE_GOOD,
                  model->totals.created > 0
                      ? (double)model->totals.finished / (double)model->totals.created
                      : 0,
                  false);
}

static Ink ink_of_effect(Nanos added)
{
    return added > 0 ? ROLE_BAD : ROLE_GOOD;
}

/* Each bar differs from the one above it by one cause, which stands at its end. */
static void draw_race(const Scene *scene, Rect box)
{
    const Model *model = scene->model;
    const Result result = result_of(model, model->earlier_count);
    const struct {
        const char *name, *cause;
        Nanos took;
        Ink ink;
    } bars[BARS] = {{"plain Go", "", result.score.go, ROLE_PROC},
                    {"careless, fair dice", "the rules", result.score.careless, ROLE_DIM},
                    {"careless, your dice", "luck", result.score.same_dice, ROLE_DIE},
                    {"you", "your choices", result.elapsed, ROLE_STEAL}};
    char title[MAX_NAME];
    Text text = TEXT_IN(title);
    text_addf(&text, "%s points", points_of(result).text);
    Rect area = draw_pane(scene->grid, box, ROLE_CRIT | INK_BOLD, title, "Go's time is 100");
    Nanos longest = 1;
    for (size_t i = 0; i < BARS; i++)
        longest = nanos_max(longest, bars[i].took);
    const int32_t pitch = int_clamp((area.height + 1) / BARS, 1, 4);
    rect_cut_top(&area, (area.height - BARS * pitch + (pitch > 1)) / 2);
    for (size_t i = 0; i < BARS; i++) {
        Rect rows = rect_cut_top(&area, pitch);
        rect_cut_bottom(&rows, pitch > 1 && rows.height == pitch);
        const int32_t middle = (rows.height - 1) / 2;
        const Ink look = i + 1 == BARS ? ROLE_TEXT | INK_BOLD : ROLE_TEXT;
        Pen pen = pen_at(scene->grid, rect_cut_left(&rows, NAME_WIDTH), middle);
        pen_text(&pen, look, bars[i].name);
        pen = pen_at(
            scene->grid,
            rect_cut_right(&rows, rows.width >= TIME_WIDTH + NOTE_WIDTH ? NOTE_WIDTH + 1 : 0),
            middle);
        const Nanos added = i > 0 ? bars[i].took - bars[i - 1].took : 0;
        if (i > 0)
            pen_format(&pen, ink_of_effect(added) | INK_BOLD, " %s %s %s", bars[i].cause,
                       added > 0 ? "cost" : "saved", nanos_label(added > 0 ? added : -added).text);
        pen = pen_at(scene->grid, rect_cut_right(&rows, TIME_WIDTH), middle);
        pen_move(&pen, 1);
        pen_text(&pen, look, nanos_label(bars[i].took).text);
        dice_draw_bar(scene->grid, rows, bars[i].ink, (double)bars[i].took / (double)longest,
                      pitch == 1);
    }
}

static void put_cell(Pen *pen, Rect *line, int32_t width, Ink ink, const char *words)
{
    *pen = pen_at(pen->grid, rect_cut_left(line, line->width >= width ? width : 0), 0);
    pen_right(pen, ink, words);
}

static void put_effect(Pen *pen, Rect *line, int32_t width, Nanos added)
{
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    text_addf(&text, "%c%s", added > 0 ? '+' : '-', nanos_label(added > 0 ? added : -added).text);
    put_cell(pen, line, width, ink_of_effect(added), words);
}

static void draw_result(Grid *grid, Rect line, int32_t width, Result result, Ink ink)
{
    Pen pen = pen_at(grid, rect_cut_left(&line, PART_WIDTH), 0);
    pen_fit(&pen, ink, result.name, PART_WIDTH);
    if (result.score.go == 0)
        return;
    put_cell(&pen, &line, width, ROLE_CRIT | INK_BOLD, points_of(result).text);
    put_cell(&pen, &line, width, ROLE_DIM,
             number_label(score_points(result.score.go, result.score.careless)).text);
    put_cell(&pen, &line, width, ink, nanos_label(result.elapsed).text);
    put_cell(&pen, &line, width, ink, nanos_label(result.score.go).text);
    put_effect(&pen, &line, width, result.score.same_dice - result.score.careless);
    put_effect(&pen, &line, width, result.elapsed - result.score.same_dice);
}

/* The latest parts, as many as fit, and the sum of all. */
static void draw_results(const Scene *scene, Rect box)
{
    static const char *const headings[] = {"points ", "careless ", "you ",
                                           "Go ",     "luck ",     "choices "};
    const Model *model = scene->model;
    Rect area = draw_pane(scene->grid, box, ROLE_HEADING, "so far", "");
    const int32_t width =
        int_max((area.width - PART_WIDTH) / (int32_t)COUNT_OF(headings), CELL_WIDTH + 1);
    Rect line = {area.x + PART_WIDTH + 1, box.y, area.width - PART_WIDTH, 1};
    Pen pen = {.grid = scene->grid};
    for (size_t i = 0; i < COUNT_OF(headings) && area.height > 0; i++) {
        char words[MAX_NAME];
        Text text = TEXT_IN(words);
        text_addf(&text, " %s", headings[i]);
        put_cell(&pen, &line, width, ROLE_DIM, words);
    }
    draw_result(scene->grid, rect_cut_bottom(&area, 1), width, sum_of_results(model),
                ROLE_TEXT | INK_BOLD);
    for (size_t i = model->earlier_count + 1; i > 0 && area.height > 0; i--)
        draw_result(scene->grid, rect_cut_bottom(&area, 1), width, result_of(model, i - 1),
                    ROLE_TEXT);
}

void score_draw(const Scene *scene, Rect area)
{
    const int32_t parts = (int32_t)scene->model->earlier_count + 1;
    const int32_t rows = int_min(parts + 3, area.height - LEAST_RACE);
    if (parts > 1 && rows >= 3)
        draw_results(scene, rect_cut_bottom(&area, rows));
    draw_race(scene, area);
}
