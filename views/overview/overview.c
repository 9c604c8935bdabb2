/* The overview: the stage, the program beside it, and bands of boxes below. Nothing that changes
 * from event to event has a say in the layout, so it holds still. */
#include "views/dice/pane.h"
#include "views/overview/panes.h"
#include "views/overview/stage.h"
#include "views/source/pane.h"
#include "views/sync/pane.h"

enum {
    HISTORY = PANE_COUNT, /* the lanes have no name: they come with `procs`, where there is room */
    MOST_BANDS = 4,
    MOST_BOXES = 10,
    LEAST_BAND = 4, /* rows, with the borders */
    LEAST_STAGE_WIDTH = 38,
};

typedef struct {
    uint32_t pane; /* or HISTORY */
    int32_t width; /* the least; a box that `grows` shares what is left over */
    bool grows;
    int32_t height; /* that it would like */
} Box;

typedef struct {
    Box boxes[MOST_BOXES];
    int32_t count, width, height;
} Band;

typedef struct {
    const Scene *scene;
    uint32_t needed; /* panes that were asked for by name, or are pointed at */
    uint32_t placed;
    bool counters; /* the totals are a part of the lanes' box */
    Band bands[MOST_BANDS];
    int32_t band_count;
} Layout;

static bool holds(uint32_t panes, uint32_t pane)
{
    return panes >> pane & 1;
}

/* Once all goroutines have finished, the past is the picture. */
static bool is_over(const Model *model)
{
    return model->ended && model->totals.finished == model->totals.created;
}

static Box history_box(const Layout *layout, Rect area)
{
    enum { TALL_SCREEN = 26 };
    const Scene *scene = layout->scene;
    const int32_t least = history_height(scene, layout->counters, 0);
    if (!holds(scene->state->panes | layout->needed, PANE_PROCS) ||
        scene->state->needed_panes == scene->state->panes)
        return (Box){HISTORY, 0, true, 0};
    if (!is_over(scene->model) || area.height < TALL_SCREEN)
        return (Box){HISTORY, 36, true, least};
    return (Box){HISTORY, area.width, true,
                 int_max(least, history_height(scene, layout->counters, area.height * 2 / 5))};
}

static Box sync_box(const Layout *layout, Rect area)
{
    const int32_t usual = area.width >= 120 ? 48 : 36;
    const int32_t width = all_are_asleep(layout->scene->model) ? area.width
                          : holds(layout->needed, PANE_SYNC)   ? usual * 4 / 3
                                                               : usual;
    return (Box){PANE_SYNC, width, true, sync_pane_height(layout->scene)};
}

/* The boxes that have something to show or are needed, the most telling first. */
static size_t list_boxes(const Layout *layout, Rect area, Box boxes[MOST_BOXES])
{
    const Scene *scene = layout->scene;
    const uint32_t allowed = scene->state->panes | layout->needed;
    const int32_t procs = procs_in_use(scene->model);
    const int32_t die = int_clamp(area.height * 9 / 20, LEAST_BAND + 1, 20);
    const bool rolls =
        scene->model->settings.dice != DICE_OFF && (procs > 1 || holds(layout->needed, PANE_DICE));
    const Box sync = sync_box(layout, area);
    const Box history = history_box(layout, area);
    /* The die and the channels together must not push the counts out of sight. */
    const bool crowded =
        rolls && dice_pane_width(scene, die) + sync.width + history.width > area.width;
    const Box all[] = {
        {PANE_DICE, dice_pane_width(scene, die), false, rolls ? die : 0},
        crowded ? history : sync,
        crowded ? sync : history,
        {PANE_OUTPUT, 28, true, output_pane_height(scene)},
        {PANE_STORY, holds(layout->needed, PANE_STORY) ? 40 : 72, true, 6},
        {PANE_DICE, dice_pane_width(scene, die), false, !rolls && procs > 1 ? 6 : 0},
        {PANE_QUEUES, 26, true, 2 + int_min(procs + 1, 7)},
        {PANE_TOTALS, 27, false, layout->counters ? 0 : 8},
        {PANE_SOURCE, 30, true, 0},
    };
    size_t count = 0;
    uint32_t listed = layout->placed;
    for (int32_t round = 0; round < 2; round++) {
        for (const Box *box = all; box < all + COUNT_OF(all); box++) {
            const bool wanted =
                round == 0 ? holds(layout->needed, box->pane)
                           : box->height > 0 && (box->pane == HISTORY || holds(allowed, box->pane));
            if (wanted && !holds(listed, box->pane) && count < MOST_BOXES)
                boxes[count++] = (Box){box->pane, int_min(box->width, area.width), box->grows,
                                       int_max(box->height, box->height > 0 ? LEAST_BAND : 6)};
            listed |= wanted ? 1U << box->pane : 0;
        }
    }
    return count;
}

static bool add_to_band(Band *band, Box box, int32_t width)
{
    if (band->width + box.width > width)
        return false;
    band->boxes[band->count++] = box;
    band->width += box.width;
    band->height = int_max(band->height, box.height);
    return true;
}

/* A box that is needed gets a band of its own if there are rows for the least of one; any other
 * only if the stage keeps its good height. */
static void fill_bands(Layout *layout, Rect area, StageHeights stage)
{
    Box boxes[MOST_BOXES];
    const size_t count = list_boxes(layout, area, boxes);
    const int32_t kept =
        is_over(layout->scene->model) ? stage.least : (stage.good + stage.most) / 2;
    for (const Box *box = boxes; box < boxes + count; box++) {
        int32_t taken = 0;
        bool added = false;
        for (Band *band = layout->bands; band < layout->bands + layout->band_count; band++) {
            added = added || add_to_band(band, *box, area.width);
            taken += band->height;
        }
        const bool first =
            layout->band_count == 0 && area.height - stage.least > LEAST_BAND &&
            (area.height - stage.good >= LEAST_BAND || box->pane != HISTORY || layout->counters);
        const bool has_rows =
            holds(layout->needed, box->pane)
                ? area.height - stage.least >= (layout->band_count + 1) * LEAST_BAND
                : first || area.height - taken - box->height >= kept;
        if (!added && has_rows && layout->band_count < MOST_BANDS)
            added = add_to_band(&layout->bands[layout->band_count++], *box, area.width);
        layout->placed |= added ? 1U << box->pane : 0;
    }
}

/* Returns the stage's rows. What it cannot use goes to the bands, and what it needs comes from the
 * tallest of them. */
static int32_t share_rows(Layout *layout, int32_t rows, StageHeights stage)
{
    Band *const end = layout->bands + layout->band_count;
    for (const Band *band = layout->bands; band < end; band++)
        rows -= band->height;
    for (int32_t round = 0; round < 2; round++) {
        const int32_t floor = round == 0 ? 2 * LEAST_BAND : LEAST_BAND;
        while (rows < (round == 0 ? stage.good : stage.least) && layout->band_count > 0) {
            Band *tallest = layout->bands;
            for (Band *band = layout->bands; band < end; band++)
                tallest = band->height >= tallest->height ? band : tallest;
            if (tallest->height <= floor)
                break;
            tallest->height--;
            rows++;
        }
    }
    for (int32_t i = 0; rows > stage.most && layout->band_count > 0; i++, rows--)
        layout->bands[i % layout->band_count].height++;
    return rows;
}

/* Returns where a woken goroutine was drawn, if this box has that. */
static Rect draw_box_of(const Layout *layout, uint32_t pane, Rect area)
{
    static void (*const draws[PANE_COUNT])(const Scene *, Rect) = {
        [PANE_DICE] = dice_pane_draw,     [PANE_QUEUES] = queues_draw,
        [PANE_TOTALS] = totals_draw,      [PANE_STORY] = story_draw,
        [PANE_SOURCE] = source_pane_draw, [PANE_OUTPUT] = output_pane_draw};
    if (pane == HISTORY) {
        history_draw(layout->scene, area, layout->counters);
        return (Rect){0};
    }
    layout->scene->grid->panes[pane] = area;
    if (pane == PANE_SYNC)
        return sync_pane_draw(layout->scene, area);
    draws[pane](layout->scene, area);
    return (Rect){0};
}

static Rect draw_band(const Layout *layout, const Band *band, Rect area)
{
    Rect woken = {0};
    int32_t spare = area.width - band->width;
    int32_t growing = 0;
    for (int32_t i = 0; i < band->count; i++)
        growing += band->boxes[i].grows;
    for (int32_t i = 0; i < band->count; i++) {
        const Box *box = &band->boxes[i];
        const int32_t more = box->grows ? spare / growing-- : 0;
        spare -= more;
        const Rect drawn =
            draw_box_of(layout, box->pane,
                        rect_cut_left(&area, i + 1 < band->count ? box->width + more : area.width));
        woken = rect_is_empty(drawn) ? woken : drawn;
    }
    return woken;
}

/* The columns of the program beside the stage, or 0. Unasked, it comes only where few Ps or a very
 * wide screen leave room for it. */
static int32_t source_width(const Layout *layout, Rect area)
{
    const Scene *scene = layout->scene;
    const int32_t wanted = source_pane_width(scene);
    if (holds(layout->needed, PANE_SOURCE))
        return area.width >= LEAST_STAGE_WIDTH + 24
                   ? int_clamp(wanted, 24,
                               int_min(area.width * 2 / 5, area.width - LEAST_STAGE_WIDTH))
                   : 0;
    const bool roomy = area.width >= (procs_in_use(scene->model) <= 2 ? 110 : 160);
    return roomy && holds(scene->state->panes, PANE_SOURCE) ? int_min(wanted, area.width / 3) : 0;
}

static void tell_of_missing(const Scene *scene, Rect line, uint32_t missing)
{
    const Keywords names = view_keywords(COMMAND_POINT);
    char words[MAX_TEXT];
    Text text = TEXT_IN(words);
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        if (holds(missing, pane))
            text_addf(&text, "%s%s", text.length > 0 ? ", " : " no room for: ", names.words[pane]);
    text_add(&text, " ");
    Pen pen = pen_at(scene->grid, rect_inset(line, 1, 0), 0);
    if (missing)
        pen_right(&pen, ROLE_BAD | INK_BOLD, words);
}

static void draw_overview(const Scene *scene, Rect area)
{
    const ViewState *state = scene->state;
    if (procs_in_use(scene->model) == 0)
        return;
    Layout layout = {scene, .needed = (state->panes == ALL_PANES ? 0 : state->panes) |
                                      state->needed_panes};
    if (state->pointed.kind == TARGET_PANE && state->pointed.id < PANE_COUNT)
        layout.needed |= state->panes & 1U << state->pointed.id;
    layout.needed |= all_are_asleep(scene->model) ? state->panes & 1U << PANE_SYNC : 0;
    if (state->pointed.kind == TARGET_CHAN || state->pointed.kind == TARGET_MUTEX)
        layout.needed |= 1U << PANE_SYNC;
    layout.counters = state->panes == ALL_PANES && !holds(state->needed_panes, PANE_TOTALS);
    layout.needed &= layout.counters ? ~(1U << PANE_TOTALS) : ~0U;

    const StageOptions options = {.panes = (state->panes | layout.needed) & STAGE_PANES,
                                  .named = state->panes != ALL_PANES};
    const int32_t side = options.panes ? source_width(&layout, area) : 0;
    StageHeights stage =
        options.panes ? stage_heights(scene, area.width - side, options) : (StageHeights){0};
    if (side > 0) {
        stage.good = int_max(stage.good, int_min(source_pane_height(scene), area.height * 3 / 5));
        stage.most = int_max(stage.most, int_min(source_pane_height(scene), area.height * 7 / 10));
    }
    stage.good = all_are_asleep(scene->model) ? stage.least : stage.good;
    layout.placed = options.panes | (side > 0 ? 1U << PANE_SOURCE : 0);

    /* Sharing out fewer rows afresh could drop a whole band just as the class looks for the result.
     */
    const bool can_lend = area.height - stage.least >= MOST_BANDS * LEAST_BAND / 2;
    fill_bands(
        &layout,
        (Rect){.width = area.width, .height = area.height + (can_lend ? scene->lent_rows : 0)},
        stage);
    const Rect last_line = rect_part(area, 0, area.height - 1, area.width, 1);
    Rect top = rect_cut_top(&area, share_rows(&layout, area.height, stage));
    Rect woken = {0};
    for (const Band *band = layout.bands; band < layout.bands + layout.band_count; band++) {
        const Rect drawn = draw_band(&layout, band, rect_cut_top(&area, band->height));
        woken = rect_is_empty(drawn) ? woken : drawn;
    }
    if (side > 0)
        draw_box_of(&layout, PANE_SOURCE, rect_cut_right(&top, side));
    if (options.panes)
        stage_draw(scene, top, options, woken);
    tell_of_missing(scene, last_line, layout.needed & ~layout.placed);
}

const ViewInfo OVERVIEW_VIEW = {.name = "overview", .draw = draw_overview};
