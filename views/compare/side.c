/* The boxes that each side has of its own. Whatever has a scale shares it with the other sides. */
#include <string.h>

#include "views/compare/standing.h"
#include "views/widgets/lanes.h"

enum { THICKEST_LANE = 12, TITLE_MARGINS = 9 };

static const StageOptions SIDE_STAGE = {.panes = 1U << PANE_PROCS | 1U << PANE_GLOBAL};

/* Nothing while it runs. */
static void write_status(Text *out, const Standing *standing, int32_t side)
{
    static const char *const endings[END_CUT + 1] = {
        [END_DONE] = "✓ done",     [END_TIME] = "■ stopped", [END_DEADLOCK] = "✗ deadlock",
        [END_QUIT] = "■ stopped",  [END_LIMIT] = "✗ limit",  [END_PANIC] = "✗ panic",
        [END_CUT] = "■ broke off",
    };
    const Comparison *comparison = standing->comparison;
    const Model *model = comparison->sides[side].model;
    if (model->ended)
        text_addf(out, " %s %s ",
                  standing->verdict.winner == side ? "★ WINS" : endings[model->ending],
                  nanos_label(comparison_elapsed(comparison, side)).text);
}

static int32_t widest_status(const Standing *standing)
{
    int32_t widest = 0;
    for (int32_t side = 0; side < standing->comparison->count; side++) {
        char status[MAX_NAME];
        Text text = TEXT_IN(status);
        write_status(&text, standing, side);
        widest = int_max(widest, text_width(status));
    }
    return widest;
}

static void draw_status(Pen *pen, const Standing *standing, int32_t side)
{
    const Comparison *comparison = standing->comparison;
    const Model *model = comparison->sides[side].model;
    const bool won = standing->verdict.winner == side;
    const Ink ink = comparison_has_failed(comparison, side) ? ROLE_BAD
                    : model->ending == END_DONE             ? ROLE_GOOD
                                                            : ROLE_DIM;
    char status[MAX_NAME];
    Text text = TEXT_IN(status);
    write_status(&text, standing, side);
    pen->clip.width -= pen_right(pen, (won ? ink_label_on(ink) : ink) | INK_BOLD, status).width;
}

static void draw_progress(const Standing *standing, int32_t side, Rect area, bool counted)
{
    const Scene *scene = &standing->scenes[side];
    const Totals *totals = &scene->model->totals;
    const uint64_t expected = standing->comparison->sides[side].goroutines;
    const uint64_t all =
        scene->model->ended || expected < totals->created ? totals->created : expected;
    char count[MAX_NAME];
    Text text = TEXT_IN(count);
    const Label whole = count_label(all);
    if (counted)
        text_addf(&text, " %*s of %s Gs", text_width(whole.text),
                  count_label(totals->finished).text, whole.text);
    Pen pen = pen_at(scene->grid, rect_cut_right(&area, text_width(count)), area.height / 2);
    pen_text(&pen, ROLE_TEXT, count);
    const double share = all > 0 ? (double)totals->finished / (double)all : 0;
    const int32_t filled = int_max((int32_t)(share * area.width), totals->finished > 0);
    draw_fill(scene->grid, rect_cut_left(&area, filled), side_ink(side), L'█');
    draw_fill(scene->grid, area, ROLE_BORDER, L'░');
}

/* Whether some side's label is wider than that. */
static bool cramped(const Standing *standing, int32_t width)
{
    bool wider = false;
    for (int32_t side = 0; side < standing->comparison->count; side++)
        wider |= text_width(standing->comparison->sides[side].label) > width;
    return wider;
}

void side_draw_banner(const Standing *standing, int32_t side, Rect area)
{
    Grid *grid = standing->scenes[side].grid;
    const bool boxed = area.height >= 3;
    const bool crowded = standing->comparison->count > 2;
    Pen pen = pen_at(grid, rect_inset(area, crowded ? boxed : 1 + boxed, 0), 0);
    const Rect inside = boxed ? draw_pane(grid, area, ROLE_HEADING, "", "")
                              : rect_part(area, 2, 1, area.width - 4, 1);
    /* A narrow column needs its top row for the name, so the result takes the count's place. */
    if (crowded && standing->scenes[side].model->ended) {
        Pen below = pen_at(grid, rect_part(area, 1, 1, area.width - 2, 1), 0);
        Rect bar = rect_overlap(inside, below.clip);
        rect_cut_right(&bar, widest_status(standing)); /* so that full bars are equally long */
        draw_progress(standing, side, bar, false);
        draw_status(&below, standing, side);
    } else {
        draw_progress(standing, side, inside, true);
        draw_status(&pen, standing, side);
    }
    pen = pen_at(grid, pen.clip, 0);
    pen_format(&pen, ROLE_TEXT | INK_BOLD, " %s: ", side_letter(side));
    const char *label = standing->comparison->sides[side].label;
    const char *equals = strchr(label, '=');
    pen_fit(&pen, side_ink(side) | INK_BOLD,
            crowded && equals && cramped(standing, pen_room(&pen) - 1) ? equals + 1 : label,
            pen_room(&pen) - 1);
    pen_text(&pen, ROLE_TEXT, " ");
}

StageHeights side_stage_heights(const Standing *standing, int32_t side, int32_t width)
{
    return stage_heights(&standing->scenes[side], width, SIDE_STAGE);
}

void side_draw_stage(const Standing *standing, int32_t side, Rect area)
{
    StageOptions options = SIDE_STAGE;
    for (int32_t other = 0; other < standing->comparison->count; other++) {
        const uint32_t peak = stage_peak(&standing->scenes[other]);
        options.least_peak = peak > options.least_peak ? peak : options.least_peak;
    }
    options.title = "processors";
    stage_draw(&standing->scenes[side], area, options, (Rect){0});
}

void side_draw_lanes(const Standing *standing, int32_t side, Rect area)
{
    const Scene *scene = &standing->scenes[side];
    const int32_t procs = procs_in_use(scene->model);
    const int32_t shown = int_min(procs, area.height - 2);
    if (shown <= 0)
        return;
    char which[MAX_NAME];
    Text text = TEXT_IN(which);
    if (shown < procs)
        text_addf(&text, "%d of %d Ps", shown, procs);
    /* Where only one of them fits, it matters more that Ps are left out. */
    static const char TITLE[] = "who ran when";
    const bool both =
        !which[0] || text_width(TITLE) + text_width(which) + TITLE_MARGINS <= area.width;
    Rect inside =
        draw_pane(scene->grid, area, ROLE_HEADING, both ? TITLE : which, both ? which : "");
    inside = (Rect){inside.x - 1, inside.y, inside.width + 1, inside.height};

    /* A side with shorter names is indented, so that all tracks are as long. */
    int32_t margin = 0;
    for (int32_t other = 0; other < standing->comparison->count; other++)
        margin = int_max(margin, lanes_margin(standing->scenes[other].model));
    rect_cut_left(&inside, margin - lanes_margin(scene->model));
    lanes_draw_axis(scene, (Rect){inside.x, rect_bottom(inside), inside.width, 1},
                    standing->window);
    const int32_t pitch = int_min(inside.height / shown, THICKEST_LANE);
    rect_cut_top(&inside, (inside.height - pitch * shown) / 2);
    for (int32_t p = 0; p < shown; p++)
        lane_draw(scene, rect_cut_top(&inside, pitch), p, standing->window);
}
