/* The top bar. Its pieces compete for room by rank, and the title takes whatever they leave. */
#include <inttypes.h>
#include <string.h>

#include "views/frame/frame.h"
#include "views/house_rules.h"

/* From left to right. Those that come and go are on the left, so that the others hold still. */
typedef enum {
    PIECE_TITLE_START,
    PIECE_TITLE_HEAD, /* on to its colon */
    PIECE_TITLE_REST,
    PIECE_PART,
    PIECE_PART_NUMBER,
    PIECE_CLOCK,
    PIECE_SEED,
    PIECE_SEED_NOTE,
    PIECE_DISTORTED_CAUSE,
    PIECE_DISTORTED,
    PIECE_STATE_SIGN,
    PIECE_STATE_WORD,
    PIECE_SPEED,
    PIECE_TIME,
    PIECE_HOUSE,
    PIECE_RULE, /* the first of RULES_NAMED */
    PIECE_COUNT = PIECE_RULE + 4
} Piece;

enum { RULES_NAMED = PIECE_COUNT - PIECE_RULE, TITLE_START = 10, TITLE_HEAD = 26 };
enum { RANK_OF_A_REPLAY = 73, RANK_OF_TIME_AT_END = 55, RANK_OF_SPEED_AT_END = 42 };
enum { RANK_OF_SEED_BELOW_TITLE = 49 };

// clang-format off
static const int32_t RANKS[PIECE_COUNT] = {
    [PIECE_HOUSE] = 99, [PIECE_STATE_SIGN] = 98, [PIECE_DISTORTED] = 96, [PIECE_RULE] = 95,
    [PIECE_TITLE_START] = 90, [PIECE_TIME] = 80, [PIECE_PART] = 76, [PIECE_TITLE_HEAD] = 74,
    [PIECE_SEED] = 70, [PIECE_STATE_WORD] = 65, [PIECE_SPEED] = 60, [PIECE_DISTORTED_CAUSE] = 58,
    [PIECE_PART_NUMBER] = 54,
    [PIECE_SEED_NOTE] = 52, [PIECE_TITLE_REST] = 50, [PIECE_RULE + 1] = 45, [PIECE_CLOCK] = 40,
    [PIECE_RULE + 2] = 35, [PIECE_RULE + 3] = 30,
};
// clang-format on

typedef struct {
    const Scene *scene;
    HouseRules rules;
    size_t rule_count;
    char texts[PIECE_COUNT][2 * MAX_NAME]; /* empty for the title's */
    Claim claims[PIECE_COUNT];
} Bar;

static Text text_of(Bar *bar, size_t piece)
{
    return TEXT_IN(bar->texts[piece]);
}

static PlayState play_shown(const Scene *scene)
{
    return scene->model->awaiting_roll ? PLAY_ASKING : scene->state->play;
}

/* At the end it is worded as the result is, so that the two agree. */
static Label time_shown(const Scene *scene)
{
    const Nanos elapsed = model_elapsed(scene->model, scene_now(scene));
    return scene->model->ended ? nanos_label(elapsed)
                               : scene_stamp(scene, scene->model->started + elapsed);
}

static void word_state(Bar *bar)
{
    static const char *const signs[] = {
        [PLAY_RUNNING] = " ►", [PLAY_PAUSED] = " ‖ ", [PLAY_ASKING] = " ‖ ", [PLAY_ENDED] = " ■ "};
    static const char *const words[] = {[PLAY_RUNNING] = "",
                                        [PLAY_PAUSED] = "PAUSED ",
                                        [PLAY_ASKING] = "WAITING ",
                                        [PLAY_ENDED] = "ENDED "};
    const Scene *scene = bar->scene;
    const bool seeking = scene->state->seeking;
    Text text = text_of(bar, PIECE_STATE_SIGN);
    text_add(&text, seeking ? " » " : caption_asks(scene) ? " ? " : signs[play_shown(scene)]);
    text = text_of(bar, PIECE_STATE_WORD);
    text_add(&text, seeking ? "SEEKING " : words[play_shown(scene)]);
    text = text_of(bar, PIECE_SPEED);
    text_addf(&text, " %sx ", speed_label(scene->state->speed).text);
    text = text_of(bar, PIECE_TIME);
    const Label time = time_shown(scene);
    if (watched_knows(&scene->model->watched, KNOWS_TIME))
        text_addf(&text, " %*s%s ", int_max(7 - text_width(time.text), 0), "", time.text);
    if (scene->state->play == PLAY_ENDED) {
        bar->claims[PIECE_TIME].rank = RANK_OF_TIME_AT_END;
        bar->claims[PIECE_SPEED].rank = RANK_OF_SPEED_AT_END;
    }
    if (!model_is_distorted(scene->model))
        return;
    text = text_of(bar, PIECE_DISTORTED_CAUSE);
    text_add(&text, " too fast: figures");
    text = text_of(bar, PIECE_DISTORTED);
    text_add(&text, " distorted ");
}

/* What it takes to repeat the run, for when it stands still and that can be noted down. */
static void word_origin(Bar *bar)
{
    const ViewState *state = bar->scene->state;
    const int64_t seed = bar->scene->model->settings.seed;
    const bool stopped = state->play == PLAY_PAUSED || state->play == PLAY_ENDED;
    Text text = text_of(bar, PIECE_CLOCK);
    if (state->source_kind && (stopped || state->scrub.replay))
        text_addf(&text, " %s ", state->source_kind);
    if (state->scrub.replay)
        bar->claims[PIECE_CLOCK].rank = RANK_OF_A_REPLAY;
    if (!stopped || seed == SEED_UNSET)
        return;
    text = text_of(bar, PIECE_SEED);
    text_addf(&text, " seed %" PRId64 " ", seed);
    text = text_of(bar, PIECE_SEED_NOTE);
    text_add(&text, state->seed_matters ? "" : "(no effect) ");
}

static void word_rules(Bar *bar, const Model *const *models, int32_t count)
{
    SettingId ids[SETTING_COUNT];
    for (int32_t i = 0; i < count; i++)
        bar->rules |= house_rules_of(models[i]);
    bar->rule_count = house_rules_list(bar->rules, ids);
    if (bar->rule_count == 0)
        return;
    Text text = text_of(bar, PIECE_HOUSE);
    text_add(&text, bar->rule_count > 1 ? " house rules" : " house rule");
    bar->claims[PIECE_HOUSE].width = 1;
    bar->claims[PIECE_RULE].width = bar->rule_count > 1 ? text_width(", …") : 0;
    for (size_t i = 0; i < bar->rule_count && i < RULES_NAMED; i++) {
        text = text_of(bar, PIECE_RULE + i);
        text_add(&text, i == 0 ? ": " : ", ");
        house_rule_write(&text, ids[i], models, count);
    }
}

static const char *title_of(const Model *model)
{
    return model->title[0] ? model->title : model->scenario;
}

/* What comes before a colon is a title by itself, which a few more letters would not be. */
static const char *end_of_head(const char *title)
{
    const char *colon = strstr(title, ": ");
    return colon && colon > title ? colon : title + strlen(title);
}

static void word_title(Bar *bar)
{
    const Scene *scene = bar->scene;
    const char *title = title_of(scene->model);
    const int32_t head = int_min(text_width_between(title, end_of_head(title)), TITLE_HEAD);
    const int32_t start = int_min(head, TITLE_START);
    bar->claims[PIECE_TITLE_START].width = start + 2;
    bar->claims[PIECE_TITLE_HEAD].width = head - start;
    bar->claims[PIECE_TITLE_REST].width = text_width(title) - head;
    Text text = text_of(bar, PIECE_PART);
    if (scene->model->part[0])
        text_addf(&text, " · %s", scene->model->part);
    text = text_of(bar, PIECE_PART_NUMBER);
    if (scene->state->runs > 1 && scene->state->parts > 1)
        text_addf(&text, " %d/%d", scene->model->part_index + 1, scene->state->parts);
}

/* Draws the pieces that are left, up to but without `end`. */
static Rect put_pieces(Pen *pen, const Bar *bar, Ink ink, size_t first, size_t end)
{
    Rect drawn = {pen->x, pen->y, 0, 1};
    for (size_t piece = first; piece < end; piece++)
        if (bar->claims[piece].rank > 0)
            drawn.width += pen_text(pen, ink, bar->texts[piece]).width;
    return drawn;
}

static int32_t width_of(const Bar *bar, size_t first, size_t end)
{
    int32_t width = 0;
    for (size_t piece = first; piece < end; piece++)
        width += bar->claims[piece].rank > 0 ? bar->claims[piece].width : 0;
    return width;
}

static void draw_title(const Bar *bar, Rect area)
{
    const char *title = title_of(bar->scene->model);
    const int32_t width = area.width - width_of(bar, PIECE_PART, PIECE_CLOCK);
    const char *end = text_width(title) > width ? end_of_head(title) : title + strlen(title);
    char shown[MAX_TEXT];
    Text text = TEXT_IN(shown);
    text_add_bytes(&text, title, (size_t)(end - title));
    Pen pen = pen_at(bar->scene->grid, area, 0);
    pen_fit(&pen, ROLE_BAR | INK_BOLD, shown, width);
    put_pieces(&pen, bar, ROLE_BAR, PIECE_PART, PIECE_CLOCK);
}

/* Cuts its cells off the right of the line. */
static void draw_rules(const Bar *bar, Rect *line)
{
    if (bar->rule_count == 0)
        return;
    char label[MAX_TEXT];
    Text text = TEXT_IN(label);
    text_add(&text, bar->texts[PIECE_HOUSE]);
    size_t named = 0;
    for (; named < bar->rule_count && named < RULES_NAMED; named++) {
        if (bar->claims[PIECE_RULE + named].rank == 0)
            break;
        text_add(&text, bar->texts[PIECE_RULE + named]);
    }
    if (named > 0 && named < bar->rule_count)
        text_add(&text, ", …");
    text_add(&text, " ");
    Pen pen = pen_at(bar->scene->grid, rect_cut_right(line, text_width(label)), 0);
    grid_add_hotspot(pen.grid, pen_text(&pen, HOUSE_RULE_INK, label), RULES_ACTION "%" PRIu64,
                     bar->rules);
}

static void draw_state(const Bar *bar, Rect *line)
{
    const Scene *scene = bar->scene;
    const int32_t width = width_of(bar, PIECE_CLOCK, PIECE_HOUSE);
    Pen pen = pen_at(scene->grid, rect_cut_right(line, width), 0);
    put_pieces(&pen, bar, ROLE_BAR, PIECE_CLOCK, PIECE_DISTORTED_CAUSE);
    Rect drawn = put_pieces(&pen, bar, ink_label_on(ROLE_BAD) | INK_BOLD, PIECE_DISTORTED_CAUSE,
                            PIECE_STATE_SIGN);
    grid_add_hotspot(scene->grid, drawn, DISTORTION_ACTION);
    const bool running = play_shown(scene) == PLAY_RUNNING && !scene->state->seeking;
    drawn =
        put_pieces(&pen, bar, running ? ROLE_BAR_KEY : ROLE_PAUSED, PIECE_STATE_SIGN, PIECE_SPEED);
    drawn.width += put_pieces(&pen, bar, ROLE_BAR, PIECE_SPEED, PIECE_TIME).width;
    grid_add_hotspot(scene->grid, drawn, "key Space");
    put_pieces(&pen, bar, ROLE_BAR, PIECE_TIME, PIECE_HOUSE);
}

/* The seed gives way to a whole title, but the end of one that cannot fit anyway pushes nothing
 * out. */
static void fit(Bar *bar, int32_t room)
{
    Claim trial[PIECE_COUNT];
    for (size_t piece = 0; piece < PIECE_COUNT; piece++)
        bar->claims[piece].width += text_width(bar->texts[piece]);
    memcpy(trial, bar->claims, sizeof trial);
    trial[PIECE_SEED].rank = RANK_OF_SEED_BELOW_TITLE;
    trial[PIECE_SEED_NOTE].rank = RANK_OF_SEED_BELOW_TITLE - 1;
    claims_fit(trial, PIECE_COUNT, room);
    if (trial[PIECE_TITLE_REST].rank > 0 && trial[PIECE_TITLE_REST].width > 0)
        memcpy(bar->claims, trial, sizeof trial);
    else
        bar->claims[PIECE_TITLE_REST].rank = 0;
    claims_fit(bar->claims, PIECE_COUNT, room);
}

void top_bar_draw_compared(const Scene *scene, Rect line, const Model *const *models, int32_t count)
{
    Bar bar = {.scene = scene};
    for (size_t piece = 0; piece < PIECE_COUNT; piece++)
        bar.claims[piece].rank = RANKS[piece];
    word_title(&bar);
    word_origin(&bar);
    word_state(&bar);
    word_rules(&bar, models, count);
    fit(&bar, line.width);

    draw_fill(scene->grid, line, ROLE_BAR, ' ');
    draw_rules(&bar, &line);
    draw_state(&bar, &line);
    draw_title(&bar, rect_inset(line, 1, 0));
}

void top_bar_draw(const Scene *scene, Rect line)
{
    top_bar_draw_compared(scene, line, &scene->model, 1);
}
