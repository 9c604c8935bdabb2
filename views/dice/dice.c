/* The dice view: shares the screen out among its panes. */
#include "views/dice/dice.h"

#include <math.h>

#include "views/dice/pane.h"
#include "views/dice/roll.h"
#include "views/widgets/d20.h"

enum {
    LEAST_THROW_WIDTH = 20,
    USUAL_THROW_WIDTH = 32,
    LOG_FROM_WIDTH = 170,
    LOG_WIDTH = 40,
    EXPLAINED_FROM_WIDTH = 150
};
enum {
    PARTY_FROM_WIDTH = 74,
    PARTY_FROM_HEIGHT = 17,
    TALL_FROM_HEIGHT = 25,
    RULES_LEAST_HEIGHT = 4
};

static void take_one(uint64_t *count, bool applies)
{
    *count -= applies && *count > 0;
}

DiceTally dice_tally(const Scene *scene, int32_t p)
{
    const Model *model = scene->model;
    DiceTally tally = p == NO_ID ? model->totals.dice : model->ps[p].dice;
    const Event *roll = &scene->state->spotlight.note.event;
    if (!scene_die_is_rolling(scene) || (p != NO_ID && p != roll->p) || tally.rolls == 0 ||
        roll->p >= model->p_count || roll->other >= model->p_count)
        return tally;
    tally.rolls--;
    take_one(&tally.failed, roll->how == ROLL_FAILED);
    take_one(&tally.stole, roll->how == ROLL_STOLE);
    take_one(&tally.empty, roll->how == ROLL_EMPTY);
    take_one(&tally.crits, roll_special(roll) & ROLL_CRIT);
    take_one(&tally.fumbles, roll_special(roll) & ROLL_FUMBLE);
    take_one(&tally.faces[(roll_face(roll) - 1) % DIE_FACES], true);
    const bool ends_search = model->ps[roll->p].tries == 0 && tally.searches > 0;
    const RollDue due = roll_due(model, roll, ends_search);
    take_one(&tally.rolls_under[due.advantage], true);
    take_one(&tally.searches, ends_search);
    take_one(&tally.searches_passed, roll->how != ROLL_FAILED);
    tally.expected_passes -= due.passes;
    tally.expected_searches_passed -= due.searches;
    return tally;
}

Settings dice_rules_on_show(const Scene *scene, Text *whose)
{
    const Model *model = scene->model;
    const ShownRoll roll = roll_to_show(scene);
    const int32_t thief =
        roll.stage == ROLL_NONE ? selected_proc(scene->state, model) : roll.event.p;
    if (thief < 0 || thief >= model->p_count || roll.event.other >= model->p_count)
        return model->settings;
    static const Sheet blank;
    const Sheet *victim = roll.stage == ROLL_NONE ? &blank : &model->ps[roll.event.other].sheet;
    const Settings rules = sheet_rules(&model->settings, &model->ps[thief].sheet, victim);
    if (whose && (rules.dc != model->settings.dc || rules.advantage != model->settings.advantage))
        text_addf(whose, roll.stage == ROLL_NONE ? "P%d%.0d" : "P%d►P%d", thief, roll.event.other);
    return rules;
}

void dice_draw_bar(Grid *grid, Rect area, Ink ink, double share, bool packed)
{
    const int32_t filled = int_max((int32_t)lround(share * area.width), share > 0 ? 1 : 0);
    const bool low = packed && !grid->flat;
    draw_fill(grid, rect_cut_left(&area, filled), ink, low ? L'▆' : L'█');
    draw_fill(grid, area, ink_shade(ROLE_BORDER, SHADE_FAINT), low ? L'▆' : L'░');
}

int32_t dice_spread_rows(Rect *area, int32_t count)
{
    const int32_t pitch = int_clamp((area->height + 1) / int_max(count, 1), 1, 2);
    rect_cut_top(area, (area->height - (count - 1) * pitch - 1) / 2);
    return pitch;
}

/* The die is served first. Below it is a row for each P, and on a tall screen a gap between them.
 */
static int32_t lower_height(const Model *model, Rect area)
{
    const int32_t procs = procs_in_use(model);
    const int32_t rules_alone =
        RULES_LEAST_HEIGHT + (area.width < rules_width(RULES_LEAST_HEIGHT, false));
    if (area.height < PARTY_FROM_HEIGHT || area.width < PARTY_FROM_WIDTH)
        return area.height >= rules_alone + 7 && !model->watched.on ? rules_alone : 0;
    if (area.height < TALL_FROM_HEIGHT)
        return int_clamp(procs + 2, 6, area.height / 3);
    const int32_t beyond_the_die = area.height - D20_MOST_ROWS - 7;
    return int_clamp(2 * procs + 3, 8, int_max(area.height * 3 / 8, beyond_the_die));
}

static void draw_lower_band(const Scene *scene, Rect band)
{
    if (!scene->model->watched.on) {
        const int32_t rules = rules_width(band.height, band.width >= EXPLAINED_FROM_WIDTH);
        const bool alone = band.width < PARTY_FROM_WIDTH || band.height <= RULES_LEAST_HEIGHT;
        rules_draw(scene, rect_cut_right(&band, alone ? band.width : rules));
        const int32_t robberies = robberies_width(scene->model, band.height);
        if (band.width - robberies >= PARTY_WIDTH && procs_in_use(scene->model) > 1)
            robberies_draw(scene, rect_cut_right(&band, robberies));
    }
    party_draw(scene, band);
}

static void draw_chances(const Scene *scene, Rect area)
{
    const int32_t odds = area.height >= ODDS_FULL_HEIGHT + 12                  ? ODDS_FULL_HEIGHT
                         : area.height >= ODDS_HEIGHT + FACES_LEAST_HEIGHT + 2 ? ODDS_HEIGHT
                                                                               : 0;
    odds_draw(scene, rect_cut_bottom(&area, odds));
    faces_draw(scene, area, odds == 0);
}

static void draw_upper_band(const Scene *scene, Rect band)
{
    const Rect log = rect_cut_right(&band, band.width >= LOG_FROM_WIDTH ? LOG_WIDTH : 0);
    throw_draw_log(scene, log);
    const int32_t beside = band.width - FACES_LEAST_WIDTH;
    if (beside >= LEAST_THROW_WIDTH && band.height >= FACES_LEAST_HEIGHT + 2) {
        int32_t width = int_min(int_min(band.width * 2 / 5, beside), 3 * band.height);
        if (band.width - FACES_NUMBERED_WIDTH >= USUAL_THROW_WIDTH)
            width = int_min(width, band.width - FACES_NUMBERED_WIDTH);
        throw_draw(scene, rect_cut_left(&band, width), rect_is_empty(log));
        draw_chances(scene, band);
        return;
    }
    if (beside >= 0 && band.height >= 9 + FACES_LEAST_HEIGHT)
        draw_chances(scene, rect_cut_bottom(&band, int_min(band.height / 2, band.height - 9)));
    if (band.height < 12 && scene->model->settings.dice != DICE_OFF)
        dice_pane_draw(scene, band);
    else
        throw_draw(scene, band, true);
}

/* Whoever picks the victims needs to see the queues more than the statistics. */
static void draw_game(const Scene *scene, Rect area)
{
    const bool scored = scene->model->settings.score && area.height >= PARTY_FROM_HEIGHT;
    score_draw_progress(scene, rect_cut_bottom(&area, scored ? 3 : 0));
    const int32_t width =
        int_min(int_min(area.width * 3 / 8, 3 * area.height), area.width - VICTIMS_LEAST_WIDTH);
    if (width >= LEAST_THROW_WIDTH && scene->model->settings.dice != DICE_OFF)
        throw_draw(scene, rect_cut_left(&area, width), true);
    victims_draw(scene, area);
}

static void draw_dice(const Scene *scene, Rect area)
{
    if (!watched_knows(&scene->model->watched, KNOWS_ROLLS)) {
        area = draw_pane(scene->grid, area, ROLE_HEADING, "the die", "");
        const Rect words = rect_cut_bottom(&area, 2);
        d20_draw(scene->grid, area, (Die){.ink = ROLE_DIM});
        Pen pen = pen_at(scene->grid, words, 1);
        pen_centre(&pen, ROLE_TEXT, "Go has no dice, and this source has logged no roll.");
        return;
    }
    if (scene->model->ended && scene->model->score.go > 0) {
        score_draw(scene, area);
    } else if (scene->model->settings.victim == VICTIM_MANUAL) {
        draw_game(scene, area);
    } else {
        draw_lower_band(scene, rect_cut_bottom(&area, lower_height(scene->model, area)));
        draw_upper_band(scene, area);
    }
}

const ViewInfo DICE_VIEW = {.name = "dice", .draw = draw_dice, .keys = RULES_KEYS};
