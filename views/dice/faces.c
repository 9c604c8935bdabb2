/* Luck against arithmetic: the faces and their fair line, and the exact odds beside the rates. */
#include <math.h>

#include "engine/model/odds.h"
#include "engine/report/sentence.h"
#include "views/dice/dice.h"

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

/* The line passes behind the bars. */
static void draw_fair_mark(Grid *grid, Rect area, double share)
{
    static const uint32_t thirds[] = {L'▁', L'─', L'‾'};
    const int32_t height = int_clamp((int32_t)(share * area.height * 3), 0, area.height * 3 - 1);
    const int32_t y = rect_bottom(area) - 1 - height / 3;
    for (int32_t x = area.x; x < rect_right(area) && area.height > 0; x++)
        if (grid_at(grid, x, y)->character == ' ')
            grid_put(grid, x, y, thirds[height % 3], ROLE_TEXT);
}

/* Where the faces are two columns apart there is room for every other number of two digits. */
static void draw_face_label(const Scene *scene, Rect slot, int32_t face, Ink ink)
{
    Pen pen = pen_at(scene->grid, slot, 0);
    if (slot.width > 2 || face < 10 || face % 2 == 0)
        pen_format(&pen, ink | (ink == ROLE_GOOD ? INK_UNDERLINE : 0), "%*d",
                   slot.width > 2 ? 2 : 1, face);
}

static void draw_face(const Scene *scene, Rect slot, int32_t face, const DiceTally *tally,
                      double most)
{
    enum { FINE = 1000 };
    const Model *model = scene->model;
    const Ink ink = dice_ink_of_face(model, face);
    const uint64_t count = tally->faces[face - 1];
    if (model->awaiting_roll)
        grid_add_hotspot(scene->grid, slot, "roll %d", face);
    draw_face_label(scene, rect_cut_bottom(&slot, 1), face, ink);
    if (count > 0)
        draw_column(scene->grid, rect_part(slot, 0, 0, slot.width - 1, slot.height), ink,
                    (uint64_t)ceil((double)count / most * FINE), FINE);
    if (!model->watched.on) /* a log leaves rolls out, so no line would be fair */
        draw_fair_mark(scene->grid, slot, fair_count(model, tally, face) / most);
}

void faces_draw(const Scene *scene, Rect area)
{
    const DiceTally tally = dice_tally(scene, NO_ID);
    uint64_t tallest = 0;
    double most = tally.rolls > 0 ? 4 : 0;
    for (int32_t face = 1; face <= DIE_FACES; face++) {
        tallest = tally.faces[face - 1] > tallest ? tally.faces[face - 1] : tallest;
        most = fmax(most, fmax((double)tallest, 1.25 * fair_count(scene->model, &tally, face)));
    }
    char title[MAX_NAME];
    Text text = TEXT_IN(title);
    text_addf(&text, "%s roll%s", count_label(tally.rolls).text, tally.rolls == 1 ? "" : "s");
    char legend[MAX_NAME];
    text = TEXT_IN(legend);
    if (area.width >= 56 && tallest > 0)
        text_addf(&text, "tallest: %s, ", count_label(tallest).text);
    text_add(&text, scene->model->awaiting_roll ? "or click a face"
                    : scene->model->watched.on  ? "as logged"
                                                : "line: a fair die");
    area = draw_rule(scene->grid, area, ROLE_HEADING, title, legend);
    const int32_t pitch = (area.width - 1) / DIE_FACES;
    const int32_t left = (area.width - pitch * DIE_FACES + 1) / 2;
    for (int32_t face = 1; face <= DIE_FACES && pitch >= 2 && area.height >= 2; face++)
        draw_face(scene, rect_part(area, left + (face - 1) * pitch, 0, pitch, area.height), face,
                  &tally, most);
}

enum { EXACT_AT = 14, SEEN_AT = 22, COUNTS_AT = 29 };

typedef struct {
    const char *name;
    double exact;
    uint64_t passed, tries;
    double expected; /* passes, under the rules of each try */
} Odds;

static void draw_odds_row(const Scene *scene, Rect line, Odds odds)
{
    Pen pen = pen_at(scene->grid, line, 0);
    pen_text(&pen, ROLE_TEXT, odds.name);
    pen_move(&pen, EXACT_AT);
    pen_format(&pen, ROLE_TEXT | INK_BOLD, "%6s", share_label(odds.exact).text);
    if (odds.tries == 0)
        return;
    const double tries = (double)odds.tries;
    pen_move(&pen, SEEN_AT - 1);
    pen_format(&pen, ROLE_CHART | INK_BOLD, "%6s", share_label((double)odds.passed / tries).text);
    pen_move(&pen, COUNTS_AT - 1);

    /* Rolls under earlier rules are no test of the present ones, so say what they should give. */
    const bool mixed = fabs(odds.expected / tries - odds.exact) > 0.0005;
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    text_addf(&text, "%s of %s", count_label(odds.passed).text, count_label(odds.tries).text);
    if (text_width(words) + (mixed ? 14 : 0) > pen_room(&pen)) {
        text = TEXT_IN(words);
        text_addf(&text, "of %s", count_label_short(odds.tries).text);
    }
    if (text_width(words) + (mixed ? 14 : 0) <= pen_room(&pen))
        pen_format(&pen, ROLE_DIM, "%s%s", words, mixed ? "; " : "");
    if (mixed)
        pen_format(&pen, ROLE_DIM, "%s due", share_label(odds.expected / tries).text);
    if (mixed && pen_room(&pen) >= 18)
        pen_text(&pen, ROLE_DIM, " under mixed rules");
}

static void draw_cost(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const Nanos wasted = model_wasted(model, scene_now(scene));
    Nanos busy = 0;
    for (int32_t p = 0; p < model->p_count; p++)
        busy += model_busy(model, p, scene_now(scene));
    Pen pen = pen_at(scene->grid, area, 0);
    pen_text(&pen, ROLE_TEXT, "In all, Ps idled ");
    pen_text(&pen, ROLE_STEAL | INK_BOLD, nanos_label(wasted).text);
    pen_text(&pen, ROLE_TEXT, " while Gs queued");
    if (busy <= 0)
        return;
    const double share = (double)wasted / ((double)wasted + (double)busy);
    pen = pen_at(scene->grid, area, 1);
    pen_bar(&pen, ROLE_STEAL, share, EXACT_AT - 1);
    pen_format(&pen, ROLE_DIM, " against %s running them", nanos_label(busy).text);
}

static void draw_what_the_log_shows(const Scene *scene, Rect area)
{
    const Watched *log = &scene->model->watched;
    const DiceTally tally = dice_tally(scene, NO_ID);
    char words[MAX_TEXT];
    Text text = TEXT_IN(words);
    text_addf(&text, "%s failed, %s stole, %s torn.\n", count_label(tally.failed).text,
              count_label(tally.stole).text, count_label(log->totals.torn).text);
    if (watched_dc(log))
        text_addf(&text, "The DC must be %u. ", watched_dc(log));
    text_add(&text, "No odds: a pass that finds nothing is not logged.");
    area = draw_rule(scene->grid, area, ROLE_HEADING, "the log", "");
    draw_wrapped(scene->grid, rect_inset(area, 1, 0), ROLE_TEXT, words);
}

void odds_draw(const Scene *scene, Rect area)
{
    if (scene->model->watched.on) {
        draw_what_the_log_shows(scene, area);
        return;
    }
    const Settings *settings = &scene->model->settings;
    const DiceTally tally = dice_tally(scene, NO_ID);
    const bool roomy = area.height >= ODDS_FULL_HEIGHT;
    Pen pen = pen_at(scene->grid, area, 0);
    area = draw_rule(scene->grid, area, ROLE_HEADING, "odds", "");
    pen_move(&pen, EXACT_AT + 1);
    pen_text(&pen, ROLE_DIM, " exact   seen ");
    draw_odds_row(scene, rect_inset(rect_cut_top(&area, 1), 1, 0),
                  (Odds){"one roll", odds_of_roll(settings), tally.rolls - tally.failed,
                         tally.rolls, tally.expected_passes});
    draw_odds_row(scene, rect_inset(rect_cut_top(&area, 1), 1, 0),
                  (Odds){"4-pass search", odds_of_search(settings), tally.searches_passed,
                         tally.searches, tally.expected_searches_passed});
    if (roomy) {
        pen = pen_at(scene->grid, rect_inset(rect_cut_top(&area, 1), 1, 0), 0);
        pen_format(&pen, ROLE_DIM, "%s failed, %s stole, %s found nothing",
                   count_label(tally.failed).text, count_label(tally.stole).text,
                   count_label(tally.empty).text);
        area = draw_rule(scene->grid, area, ROLE_HEADING, "the cost", "");
    }
    draw_cost(scene, rect_inset(area, 1, 0));
}
