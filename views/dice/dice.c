/* The dice view: shares the screen out among its panes, and shows the rules with their keys. */
#include "views/dice/dice.h"

#include "engine/model/odds.h"
#include "views/setting_steps.h"

enum {
    LOG_FROM_WIDTH = 160,
    LOG_WIDTH = 44,
    WIDEST_THROW = 78,
    TALLEST_TOP = 26,
    FACES_WIDTH = 42
};

typedef struct {
    const char *keys, *name;
    const char *click;
    SettingId setting;
    int32_t value_width; /* of its widest usual value, so that the line holds still */
} Rule;

static const Rule RULES[] = {
    {"←→", "DC", "Right", SETTING_DC, 2},    {"c", "crit", "c", SETTING_CRIT, 3},
    {"f", "fumble", "f", SETTING_FUMBLE, 3}, {"a", "advantage", "a", SETTING_ADVANTAGE, 3},
    {"y", "manual", "y", SETTING_DICE, 3},   {"[]", "cost", "]", SETTING_ROLL_COST, 5},
};

bool dice_is_rolling_for(const Scene *scene, int32_t p)
{
    return scene_die_is_rolling(scene) && scene->state->spotlight.note.event.p == p;
}

Ink dice_ink_of_face(const Model *model, int32_t face)
{
    const Watched *log = &model->watched;
    if (!log->on)
        return odds_face_passes(&model->settings, face) ? ROLE_GOOD : ROLE_BAD;
    return (uint32_t)face <= log->highest_failed                            ? ROLE_BAD
           : log->lowest_passed > 0 && (uint32_t)face >= log->lowest_passed ? ROLE_GOOD
                                                                            : ROLE_DIM;
}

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
        roll->p >= model->p_count)
        return tally;
    tally.rolls--;
    take_one(&tally.failed, roll->how == ROLL_FAILED);
    take_one(&tally.stole, roll->how == ROLL_STOLE);
    take_one(&tally.empty, roll->how == ROLL_EMPTY);
    take_one(&tally.crits, roll_special(roll) & ROLL_CRIT);
    take_one(&tally.fumbles, roll_special(roll) & ROLL_FUMBLE);
    take_one(&tally.faces[(roll_face(roll) - 1) % DIE_FACES], true);
    take_one(&tally.rolls_under[model->settings.advantage], true);
    tally.expected_passes -= model->roll_odds;
    if (model->ps[roll->p].tries == 0 && tally.searches > 0) {
        tally.searches--;
        take_one(&tally.searches_passed, roll->how != ROLL_FAILED);
        tally.expected_searches_passed -= model->search_odds;
    }
    return tally;
}

static int32_t rule_width(const Rule *rule)
{
    return text_width(rule->keys) + text_width(rule->name) + rule->value_width + 2;
}

static void put_rule(Pen *pen, const Scene *scene, const Rule *rule)
{
    int64_t value = setting_now(scene->state, scene->model, rule->setting);
    const bool is_switch = setting_info(rule->setting)->kind == VALUE_CHOICE;
    if (rule->setting == SETTING_DICE)
        value = value == DICE_MANUAL ? DICE_ON : DICE_OFF;
    const bool against = rule->setting == SETTING_ADVANTAGE && value == ADVANTAGE_AGAINST;
    const Ink ink = !is_switch ? ROLE_TEXT | INK_BOLD : value ? ROLE_CRIT : ROLE_DIM;
    Rect drawn = pen_text(pen, ROLE_BAR_KEY | INK_UNDERLINE, rule->keys);
    drawn.width = rule_width(rule);
    pen->x++;
    if (against) {
        pen_text(pen, ROLE_BAD | INK_BOLD, "disadvantage");
    } else {
        pen_format(pen, ROLE_TEXT, "%s ", rule->name);
        pen_text(pen, ink,
                 rule->setting == SETTING_ROLL_COST ? nanos_label(value).text
                                                    : setting_label(rule->setting, value).text);
    }
    grid_add_hotspot(pen->grid, rect_overlap(drawn, pen->clip), "key %s", rule->click);
    if (!is_switch)
        grid_add_hotspot(pen->grid, rect_part(drawn, 0, 0, 1, 1), "key %s",
                         rule->setting == SETTING_DC ? "Left" : "[");
}

/* Cuts their rows off the bottom of the area: one, or two where it is narrow. */
static void draw_rules(const Scene *scene, Rect *area, bool with_heading)
{
    int32_t width = 0;
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        width += rule_width(&RULES[i]);
    const int32_t gaps = (int32_t)COUNT_OF(RULES) - 1;
    const int32_t gap = int_clamp((area->width - 1 - width) / gaps, 1, 5);
    Rect rows = rect_cut_bottom(area, (width + gaps < area->width ? 1 : 2) + with_heading);
    if (with_heading)
        rows = draw_rule(scene->grid, rows, ROLE_HEADING, "house rules", "");
    rect_cut_left(&rows, 1);
    Pen pen = pen_at(scene->grid, rows, 0);
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        if (rule_width(&RULES[i]) > pen_room(&pen))
            pen = pen_at(scene->grid, rows, pen.y - rows.y + 1);
        const int32_t start = pen.x;
        put_rule(&pen, scene, &RULES[i]);
        pen.x = start + rule_width(&RULES[i]) + gap;
    }
}

static void draw_party_band(const Scene *scene, Rect band)
{
    const int32_t width = robberies_width(scene->model, band.width * 2 / 5);
    const Rect robberies =
        rect_cut_right(&band, band.width >= 60 && !scene->model->watched.on ? width : 0);
    const Rect divider = rect_cut_right(&band, robberies.width > 0 ? 1 : 0);
    party_draw(scene, band);
    robberies_draw(scene, robberies);
    draw_divider(scene->grid, divider);
}

static void draw_top_band(const Scene *scene, Rect band)
{
    const Rect log = rect_cut_right(&band, band.width >= LOG_FROM_WIDTH ? LOG_WIDTH : 0);
    const Rect log_divider = rect_cut_right(&band, log.width > 0 ? 1 : 0);
    const int32_t width =
        int_min(WIDEST_THROW, int_min(band.width * 9 / 20, band.width - FACES_WIDTH - 1));
    throw_draw(scene, rect_cut_left(&band, width >= 20 ? width : band.width));
    const Rect divider = rect_cut_left(&band, 1);
    const int32_t odds = band.height >= 2 * ODDS_FULL_HEIGHT + 3 ? ODDS_FULL_HEIGHT : ODDS_HEIGHT;
    odds_draw(scene, rect_cut_bottom(&band, odds));
    faces_draw(scene, band);
    throw_draw_log(scene, log);
    draw_divider(scene->grid, divider);
    draw_divider(scene->grid, log_divider);
}

/* The die is served first, then a line for each P, and then their cards. */
static int32_t party_height(const Model *model, Rect area)
{
    const int32_t procs = procs_in_use(model);
    if (area.height < 11)
        return 0;
    if (area.height < 26)
        return int_min(int_max(procs, 3) + 2, int_max((area.height + 1) / 3, 4));
    const int32_t wanted = procs <= 4 ? CARD_HEIGHT + 1 : area.height * 2 / 5 + 1;
    return int_max(wanted, area.height - TALLEST_TOP);
}

static void draw_dice(const Scene *scene, Rect area)
{
    if (!watched_knows(&scene->model->watched, KNOWS_ROLLS)) {
        area = rect_inset(draw_rule(scene->grid, area, ROLE_HEADING, "the d20", ""), 1, 0);
        draw_wrapped(scene->grid, area, ROLE_DIM,
                     "Go has no dice, and this source has logged no roll.");
        return;
    }
    if (!scene->model->watched.on)
        draw_rules(scene, &area, area.height >= 18);
    const Rect party = rect_cut_bottom(&area, party_height(scene->model, area));
    /* From the bottom up, so that each divider finds the rule that it ends on. */
    draw_party_band(scene, party);
    draw_top_band(scene, area);
}

static bool write_manual(const ViewState *state, const Model *model, Text *line, Problem *why_not)
{
    (void)state, (void)why_not;
    text_add(line, model->settings.dice == DICE_MANUAL ? "set dice on" : "set dice manual");
    return true;
}

// clang-format off
static const KeyInfo KEYS[] = {
    {"Right", .setting = SETTING_DC, .step = STEP_UP, .label = "←→",
        .help = "Dice: lower or raise the DC"},
    {"Left", .setting = SETTING_DC, .step = STEP_DOWN},
    {"c", .setting = SETTING_CRIT, .step = STEP_ROUND, .label = "c",
        .help = "Dice: a natural 20 takes all"},
    {"f", .setting = SETTING_FUMBLE, .step = STEP_ROUND, .label = "f",
        .help = "Dice: a natural 1 is a fumble"},
    {"a", .setting = SETTING_ADVANTAGE, .step = STEP_ROUND, .label = "a",
        .help = "Dice: advantage, against or neither"},
    {"y", .write = write_manual, .label = "y", .help = "Dice: you throw, and type the number"},
    {"]", .setting = SETTING_ROLL_COST, .step = STEP_UP, .label = "[]",
        .help = "Dice: make a roll quicker or slower"},
    {"[", .setting = SETTING_ROLL_COST, .step = STEP_DOWN},
    {0},
};
// clang-format on

const ViewInfo DICE_VIEW = {.name = "dice", .draw = draw_dice, .keys = KEYS};
