/* Luck against arithmetic: the exact odds beside the rates seen, and what the dice cost. */
#include "engine/model/odds.h"

#include <math.h>

#include "views/dice/dice.h"

enum { NAME_WIDTH = 14, SHARE_WIDTH = 7, NOTE_WIDTH = 18, LEAST_BAR = 8 };

typedef struct {
    const char *name;
    double exact;
    uint64_t passed, tries;
    double expected; /* passes, under the rules of each try */
} Odds;

/* The columns of the bars, which stand between the names and the figures. */
static int32_t bar_width(Rect area)
{
    const int32_t width = area.width - NAME_WIDTH - 2 * SHARE_WIDTH - NOTE_WIDTH;
    return width >= LEAST_BAR ? width : 0;
}

/* Returns a pen for the figures. */
static Pen draw_name_and_bar(Grid *grid, Rect line, const char *name, Ink ink, double share,
                             bool packed)
{
    const int32_t bar = bar_width(line);
    Pen pen = pen_at(grid, rect_cut_left(&line, NAME_WIDTH), 0);
    pen_text(&pen, ROLE_TEXT, name);
    dice_draw_bar(grid, rect_cut_left(&line, bar), ink, share, packed);
    return pen_at(grid, line, 0);
}

static void put_share(Pen *pen, Ink ink, double share)
{
    pen_format(pen, ink | INK_BOLD, "%*s", SHARE_WIDTH, share_label(share).text);
}

static void draw_odds(Grid *grid, Rect line, Odds odds, bool packed)
{
    Pen pen = draw_name_and_bar(grid, line, odds.name, ROLE_GOOD, odds.exact, packed);
    put_share(&pen, ROLE_GOOD, odds.exact);
    if (odds.tries == 0)
        return;
    const double tries = (double)odds.tries;
    put_share(&pen, ROLE_TEXT, (double)odds.passed / tries);
    pen.x += 2;
    /* Rolls under earlier rules are no test of the present ones, so say what they should give. */
    if (fabs(odds.expected / tries - odds.exact) > 0.0005)
        pen_format(&pen, ROLE_DIM, "%s due", share_label(odds.expected / tries).text);
    else if (pen_room(&pen) >= 12)
        pen_format(&pen, ROLE_DIM, "%s of %s", count_label_short(odds.passed).text,
                   count_label_short(odds.tries).text);
    else
        pen_format(&pen, ROLE_DIM, "of %s", count_label_short(odds.tries).text);
}

/* Its bar is that time's share of all in which the Ps could have run goroutines. */
static void draw_cost(const Scene *scene, Rect line, bool packed)
{
    const Model *model = scene->model;
    const Nanos wasted = model_wasted(model, scene_now(scene));
    double all = (double)wasted;
    for (int32_t p = 0; p < model->p_count; p++)
        all += (double)model_busy(model, p, scene_now(scene));
    Pen pen = draw_name_and_bar(scene->grid, line, "the cost", ROLE_STEAL,
                                all > 0 ? (double)wasted / all : 0, packed);
    if (bar_width(line) == 0) {
        pen = pen_at(scene->grid, line, 0);
        pen_text(&pen, ROLE_TEXT, "the cost:");
    }
    pen_text(&pen, ROLE_DIM, " Ps idle ");
    pen_text(&pen, ROLE_STEAL | INK_BOLD, nanos_label(wasted).text);
    pen_text(&pen, ROLE_DIM, " while Gs queued");
}

static void draw_what_the_log_shows(const Scene *scene, Rect box)
{
    const Watched *log = &scene->model->watched;
    char words[MAX_TEXT];
    Text text = TEXT_IN(words);
    if (watched_dc(log))
        text_addf(&text, "The DC must be %u. ", watched_dc(log));
    text_add(&text, "No odds: a pass that finds nothing is not logged.");
    draw_wrapped(scene->grid, draw_pane(scene->grid, box, ROLE_HEADING, "the log", ""), ROLE_TEXT,
                 words);
}

void odds_draw(const Scene *scene, Rect box)
{
    if (scene->model->watched.on) {
        draw_what_the_log_shows(scene, box);
        return;
    }
    Grid *grid = scene->grid;
    char whose[MAX_NAME];
    Text text = TEXT_IN(whose);
    const Settings rules = dice_rules_on_show(scene, &text);
    const Settings *settings = &rules;
    char title[2 * MAX_NAME];
    text = TEXT_IN(title);
    text_addf(&text, "odds%s%s", whose[0] ? " " : "", whose);
    const DiceTally tally = dice_tally(scene, NO_ID);
    Rect area = draw_pane(grid, box, ROLE_HEADING, title, "");
    if (rect_is_empty(area))
        return;
    Pen pen = pen_at(grid, rect_inset(box, 2, 0), 0);
    pen_move(&pen, NAME_WIDTH + bar_width(area) + 1);
    pen_text(&pen, ROLE_DIM, " exact   seen ");
    const int32_t pitch = box.height >= ODDS_FULL_HEIGHT ? 2 : 1;
    draw_odds(grid, rect_part(area, 0, 0, area.width, 1),
              (Odds){"one roll", odds_of_roll(settings), tally.rolls - tally.failed, tally.rolls,
                     tally.expected_passes},
              pitch == 1);
    draw_odds(grid, rect_part(area, 0, pitch, area.width, 1),
              (Odds){"4-pass search", odds_of_search(settings), tally.searches_passed,
                     tally.searches, tally.expected_searches_passed},
              pitch == 1);
    draw_cost(scene, rect_part(area, 0, 2 * pitch, area.width, 1), pitch == 1);
}
