/* The faces so far as bars, in front of what a fair die would have given, and parted by the DC. */
#include <math.h>

#include "engine/model/odds.h"
#include "views/dice/dice.h"

enum { SCALE_WIDTH = 4, EIGHTHS = 8 };

typedef struct {
    const Scene *scene;
    DiceTally tally;
    Settings rules;
    char whose[MAX_NAME]; /* the pair whose sheets have a part in the rules, or "" */
    Rect bars;
    int32_t pitch; /* each face has these columns: a gap, then its bar */
    int32_t dc;    /* the least face that passes; 0 if it is not known */
    double most;   /* the count that the height stands for */
} Chart;

/* ROLE_DIM where a real program's log leaves open whether the face passes. */
static Ink ink_of_face(const Chart *chart, int32_t face)
{
    const Model *model = chart->scene->model;
    const Watched *log = &model->watched;
    if (log->on)
        return (uint32_t)face <= log->highest_failed                            ? ROLE_BAD
               : log->lowest_passed > 0 && (uint32_t)face >= log->lowest_passed ? ROLE_GOOD
                                                                                : ROLE_DIM;
    if (face == DIE_FACES && model->settings.crit)
        return ROLE_CRIT;
    if (face == 1 && model->settings.fumble)
        return ROLE_PREEMPT;
    return odds_face_passes(&chart->rules, face) ? ROLE_GOOD : ROLE_BAD;
}

/* How often a fair die would have shown the face, each roll under the rule of its moment. Before
 * the first roll, the shape to expect. */
static double fair_count(const Model *model, const DiceTally *tally, int32_t face)
{
    Settings settings = model->settings;
    double count = tally->rolls == 0 ? odds_of_face(&settings, face) : 0;
    for (size_t rule = 0; rule < COUNT_OF(tally->rolls_under); rule++) {
        settings.advantage = (AdvantageRule)rule;
        count += (double)tally->rolls_under[rule] * odds_of_face(&settings, face);
    }
    return count;
}

/* It goes up in round steps, so that most rolls change only one bar. */
static double scale_for(const Model *model, const DiceTally *tally)
{
    static const double steps[] = {4, 6, 8, 10, 15, 20, 30};
    double needed = 0;
    for (int32_t face = 1; face <= DIE_FACES; face++)
        needed = fmax(needed, fmax((double)tally->faces[face - 1], fair_count(model, tally, face)));
    if (tally->rolls == 0)
        return 2.0 / DIE_FACES;
    double power = 1;
    while (needed > power * steps[COUNT_OF(steps) - 1])
        power *= 10;
    size_t step = 0;
    while (needed > power * steps[step])
        step++;
    return power * steps[step];
}

static Ink fair_ink(void)
{
    return ink_shade(ROLE_DIM, SHADE_FAINT);
}

static Rect slot_of(const Chart *chart, int32_t face)
{
    return rect_part(chart->bars, (face - 1) * chart->pitch, 0, chart->pitch, chart->bars.height);
}

/* Stacks eighths of a cell from the area's floor. Where the top lies within the lowest `shaded`
 * rows, the rest of its cell stays shaded. */
static void stack(Grid *grid, Rect area, Ink ink, Shade shade, int32_t eighths, int32_t shaded)
{
    if (grid->flat && shade != SHADE_FULL)
        eighths = (eighths + EIGHTHS / 2) / EIGHTHS * EIGHTHS;
    draw_fill(grid, rect_cut_bottom(&area, eighths / EIGHTHS), ink, shade_block(shade));
    const Ink top = ink_shade(ink, shade);
    if (eighths % EIGHTHS > 0)
        draw_fill(grid, rect_cut_bottom(&area, 1),
                  eighths / EIGHTHS < shaded ? ink_over(top, fair_ink()) : top,
                  (uint32_t)(L'▁' + eighths % EIGHTHS - 1));
}

static void draw_face(const Chart *chart, int32_t face)
{
    const Model *model = chart->scene->model;
    Grid *grid = chart->scene->grid;
    Rect slot = slot_of(chart, face);
    const Ink ink = ink_of_face(chart, face);
    const double per_roll = slot.height * EIGHTHS / chart->most;
    /* A log leaves rolls out, so nothing could be called fair. */
    const int32_t fair =
        model->watched.on ? 0 : (int32_t)lround(fair_count(model, &chart->tally, face) * per_roll);
    stack(grid, slot, fair_ink(), SHADE_FAINT, fair, 0);
    rect_cut_left(&slot, 1);
    stack(grid, slot, ink, SHADE_FULL,
          (int32_t)ceil((double)chart->tally.faces[face - 1] * per_roll),
          grid->flat ? 0 : (fair + 1) / EIGHTHS);
}

/* In the gap before the DC's bar, with its name on top. */
static void draw_dc(const Chart *chart, Rect heading)
{
    Grid *grid = chart->scene->grid;
    const int32_t at = chart->bars.x + int_min(chart->dc - 1, DIE_FACES) * chart->pitch;
    for (int32_t y = heading.y; y < rect_bottom(chart->bars); y++) {
        const bool shaded =
            !grid->flat && grid_at(grid, at, y)->character == shade_block(SHADE_FAINT);
        grid_put(grid, at, y, L'┃', shaded ? ink_over(ROLE_TEXT, fair_ink()) : ROLE_TEXT);
    }
    Rect right = heading;
    const Rect left = rect_cut_left(&right, at - heading.x - 1);
    rect_cut_left(&right, 3);
    char name[2 * MAX_NAME];
    Text text = TEXT_IN(name);
    if (chart->whose[0])
        text_addf(&text, "%s needs %d", chart->whose, chart->dc);
    else
        text_addf(&text, "DC %d", chart->dc);
    const bool name_is_right = right.width >= text_width(name);
    Pen pen = pen_at(grid, left, 0);
    if (!name_is_right)
        pen_right(&pen, ROLE_TEXT | INK_BOLD, name);
    else if (left.width >= 6)
        pen_right(&pen, ROLE_BAD, "◄ fail");
    pen = pen_at(grid, right, 0);
    if (name_is_right)
        pen_text(&pen, ROLE_TEXT | INK_BOLD, name);
    if (pen_room(&pen) >= 8)
        pen_text(&pen, ROLE_GOOD, "  pass ►");
}

/* Leaves it out if it would touch a number that is there already. */
static void put_number(const Chart *chart, Rect axis, int32_t face)
{
    Grid *grid = chart->scene->grid;
    const int32_t width = face < 10 ? 1 : 2;
    const int32_t column = face * chart->pitch - width - (chart->pitch - 1 - width) / 2;
    Pen pen = pen_at(grid, axis, axis.height > 1 && face >= 10 ? (face + chart->dc) % 2 : 0);
    pen_move(&pen, int_min(column, axis.width - width));
    const Rect around = rect_overlap(pen.clip, (Rect){pen.x - 1, pen.y, width + 2, 1});
    for (int32_t x = around.x; x < rect_right(around) && !rect_is_empty(around); x++)
        if (grid_at(grid, x, pen.y)->character != ' ')
            return;
    const Ink ink = face == chart->dc ? ROLE_TEXT | INK_BOLD : ROLE_DIM;
    const Rect drawn = pen_format(&pen, ink, "%d", face);
    if (model_awaits(chart->scene->model, EV_ASK_ROLL))
        grid_add_hotspot(grid, drawn, "roll %d", face);
}

/* Where not all numbers fit, the DC comes first, then the ends, then every fifth. */
static void draw_axis(const Chart *chart, Rect axis)
{
    static const int32_t landmarks[] = {DIE_FACES, 1, 10, 5, 15};
    if (chart->dc >= 1 && chart->dc <= DIE_FACES)
        put_number(chart, axis, chart->dc);
    for (size_t i = 0; i < COUNT_OF(landmarks); i++)
        put_number(chart, axis, landmarks[i]);
    for (int32_t face = 1; face <= DIE_FACES && (chart->pitch > 2 || axis.height > 1); face++)
        put_number(chart, axis, face);
}

static void draw_scale(const Chart *chart, Rect area)
{
    if (chart->tally.rolls == 0 || area.width < SCALE_WIDTH)
        return;
    const Label most = count_label_short((uint64_t)chart->most);
    rect_cut_right(&area, text_width(most.text) < area.width ? 1 : 0);
    Pen pen = pen_at(chart->scene->grid, area, 0);
    pen_right(&pen, ROLE_DIM, most.text);
    pen = pen_at(chart->scene->grid, area, area.height - 1);
    pen_right(&pen, ROLE_DIM, "0");
}

/* Returns the inside. The title says how the rolls came out, where there is room. */
static Rect draw_frame(const Chart *chart, Rect box, bool with_odds)
{
    const Model *model = chart->scene->model;
    const DiceTally *tally = &chart->tally;
    const char *legend = model->watched.on ? "as logged" : "shaded: a fair die";
    char title[MAX_TEXT];
    Text text = TEXT_IN(title);
    text_addf(&text, "%s roll%s", count_label(tally->rolls).text, tally->rolls == 1 ? "" : "s");
    const size_t short_length = text.length;
    text_addf(&text, ": %s failed, %s stole", count_label_short(tally->failed).text,
              count_label_short(tally->stole).text);
    if (!model->watched.on)
        text_addf(&text, ", %s found none", count_label_short(tally->empty).text);
    if (tally->rolls == 0 || text_width(title) + text_width(legend) + 9 > box.width)
        title[short_length] = '\0';
    const Rect inside = draw_pane(chart->scene->grid, box, ROLE_HEADING, title, legend);
    if (!with_odds || model->watched.on)
        return inside;
    Pen pen = dice_footer(chart->scene->grid, box);
    pen_format(&pen, ROLE_DIM, " odds %s ", share_label(odds_of_roll(&chart->rules)).text);
    if (tally->rolls > 0)
        pen_format(&pen, ROLE_DIM, " seen %s ",
                   share_label(1 - (double)tally->failed / (double)tally->rolls).text);
    return inside;
}

void faces_draw(const Scene *scene, Rect box, bool with_odds)
{
    const Model *model = scene->model;
    Chart chart = {.scene = scene, .tally = dice_tally(scene, NO_ID)};
    Text whose = TEXT_IN(chart.whose);
    chart.rules = dice_rules_on_show(scene, &whose);
    chart.dc =
        model->watched.on ? (int32_t)watched_dc(&model->watched) : int_max(chart.rules.dc, 1);
    chart.most = scale_for(model, &chart.tally);
    Rect area = draw_frame(&chart, box, with_odds);
    chart.pitch = int_max(2, (area.width - SCALE_WIDTH) / DIE_FACES);
    const int32_t spare = area.width - chart.pitch * DIE_FACES;
    if (spare < 0 || area.height < FACES_LEAST_HEIGHT - 2)
        return;
    const Rect scale = rect_cut_left(&area, int_min(spare, (spare + SCALE_WIDTH) / 2));
    area.width = chart.pitch * DIE_FACES;
    const Rect heading = rect_cut_top(&area, 1);
    /* Whoever throws by hand may click any number, so then all must be there. */
    const bool two_rows = chart.pitch == 2 && model->settings.dice == DICE_MANUAL;
    const Rect axis = rect_cut_bottom(&area, two_rows ? 2 : 1);
    chart.bars = area;
    for (int32_t face = 1; face <= DIE_FACES; face++) {
        draw_face(&chart, face);
        if (model_awaits(model, EV_ASK_ROLL))
            grid_add_hotspot(scene->grid, slot_of(&chart, face), "roll %d", face);
    }
    if (chart.dc > 0)
        draw_dc(&chart, heading);
    draw_axis(&chart, axis);
    draw_scale(&chart, rect_part(scale, 0, 1, scale.width, area.height));
}
