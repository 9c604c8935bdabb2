/* The goroutines view: a list that can be sorted and filtered, and the chosen one's life. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/model/life.h"
#include "engine/scenario/keywords.h"
#include "views/goroutines/life.h"
#include "views/goroutines/strip.h"
#include "views/widgets/chart.h"
#include "views/widgets/chip.h"

enum {
    FINISHED_SHOWN = 256,
    TIME_WIDTH = 7,
    STATE_WIDTH = 15,
    LEAST_STRIP = 14,
    TALLEST_ROW = 5,
    OTHER_ROWS = 3, /* of the list: its box and its headings */
};

typedef struct {
    const ModelG *g;
    bool finished; /* these go last */
    int64_t key;
} Row;

typedef struct {
    Listed listed;
    ModelG finished[FINISHED_SHOWN + 1];
    Row rows[MOST_LISTED + FINISHED_SHOWN + 2];
    int32_t count;
    int32_t chosen; /* the selected G's row, or -1 */
} Listing;

/* In a few words: "queued on P2", "recv jobs". */
static void write_state(Text *out, const Model *model, const ModelG *g)
{
    static const char *const waits[WAIT_REASON_COUNT] = {
        [WAIT_SLEEP] = "sleep", [WAIT_NET] = "net",       [WAIT_SEND] = "send ",
        [WAIT_RECV] = "recv ",  [WAIT_MUTEX] = "lock ",   [WAIT_CHILDREN] = "wait",
        [WAIT_NAMED] = "",      [WAIT_SELECT] = "select", [WAIT_GC] = "gc",
    };
    if (g->place == G_WAITING) {
        text_add(out, waits[g->reason]);
        if (g->reason == WAIT_SEND || g->reason == WAIT_RECV)
            text_add(out, model_chan_name(model, g->object));
        else if (g->reason == WAIT_MUTEX)
            text_add(out, model_mutex_name(model, g->object));
        else if (g->reason == WAIT_NAMED)
            text_add(out, g->object == NO_ID && model_is_probed(model)
                              ? "waiting"
                              : watched_reason(&model->watched, g->object));
    } else if (g->place == G_GLOBAL) {
        text_add(out, model->watched.on ? "runnable" : "global queue");
    } else {
        text_add(out, g->place == G_RUNNEXT ? "next" : doing_info(doing_of(g))->word);
        if (g->place != G_FREE && g->place != G_SYSCALL && g->p != NO_ID)
            text_addf(out, " on P%d", g->p);
    }
}

static bool holds_word(const char *text, const char *word, size_t length)
{
    for (; *text; text++)
        if (tolower((uint8_t)*text) == tolower((uint8_t)*word) &&
            strncasecmp(text, word, length) == 0)
            return true;
    return false;
}

/* Each of the filter's words must be somewhere in the row, in any letter case. */
static bool passes_filter(const Model *model, const ModelG *g, const char *filter)
{
    if (!*filter)
        return true;
    char row[4 * MAX_NAME];
    Text text = TEXT_IN(row);
    text_addf(&text, "G%u %s ", g->id, doing_info(doing_of(g))->word);
    goroutine_write_name(&text, model, g);
    text_add(&text, " ");
    write_state(&text, model, g);
    while (*(filter += strspn(filter, " "))) {
        const size_t length = strcspn(filter, " ");
        if (!holds_word(row, filter, length))
            return false;
        filter += length;
    }
    return true;
}

static int64_t sort_key(const ModelG *g, SortOrder order)
{
    switch (order) {
    case SORT_FUNC:
        return g->func;
    case SORT_STATE:
        return (int64_t)doing_of(g) << 16 |
               (g->place == G_WAITING
                    ? (g->reason == WAIT_NAMED ? WAIT_NAMED + 1 + g->object : g->reason)
                    : g->place << 9 | (g->place == G_GLOBAL || g->place == G_FREE ? 0 : g->p + 1));
    case SORT_TIME:
        return g->since;
    default:
        return 0;
    }
}

static int compare_rows(const void *left, const void *right)
{
    const Row *a = left;
    const Row *b = right;
    if (a->finished != b->finished)
        return a->finished ? 1 : -1;
    if (a->key != b->key)
        return a->key > b->key ? 1 : -1;
    return (a->g->id > b->g->id) - (a->g->id < b->g->id);
}

/* The selected G is listed whatever the filter, and if it finishes it keeps its place. Go's own are
 * listed only by a filter that asks for them. */
static void add_row(Listing *listing, const Model *model, const ViewState *state, const ModelG *g)
{
    const bool selected = target_is(state->selected, TARGET_G, g->id);
    const bool stays = selected && g->place == G_FREE && state->followed.id == g->id &&
                       state->followed.born == g->born;
    const ModelG *as = stays ? &state->followed : g;
    /* While the run goes on, the finished ones that matter are the latest. */
    const bool latest_first = as->place == G_FREE && state->sort == SORT_ID && !model->ended;
    const bool hidden = model->funcs[g->func].of_runtime && !strstr(state->filter, "runtime");
    if (selected || (!hidden && passes_filter(model, g, state->filter)))
        listing->rows[listing->count++] =
            (Row){g, as->place == G_FREE, latest_first ? -as->since : sort_key(as, state->sort)};
}

static void list_goroutines(Listing *listing, const Model *model, const ViewState *state)
{
    const GId selected = state->selected.kind == TARGET_G ? state->selected.id : NO_G;
    listing->count = 0;
    listed_gather(&listing->listed, model, state);
    for (int32_t i = 0; i < listing->listed.count; i++)
        add_row(listing, model, state, listing->listed.gs[i]);
    const size_t finished = model_finished(model, NO_G, listing->finished, FINISHED_SHOWN);
    for (size_t i = 0; i < finished; i++)
        if (listing->finished[i].id != selected)
            add_row(listing, model, state, &listing->finished[i]);
    ModelG *last = &listing->finished[finished];
    if (!model_g(model, selected) && goroutine_find(model, state, selected, last))
        add_row(listing, model, state, last);

    qsort(listing->rows, (size_t)listing->count, sizeof *listing->rows, compare_rows);
    listing->chosen = -1;
    for (int32_t i = 0; i < listing->count; i++)
        if (listing->rows[i].g->id == selected)
            listing->chosen = i;
}

/* Where each column starts; the last of them is where the strip does, or the row's width. */
typedef struct {
    int32_t at[SORT_COUNT + 1];
} Columns;

static Columns lay_out_columns(const Listing *listing, const Model *model, int32_t width)
{
    GId highest = 1;
    size_t longest = 4;
    for (int32_t i = 0; i < listing->count; i++) {
        const ModelG *g = listing->rows[i].g;
        const size_t length = strlen(model_func_name(model, g->func));
        highest = g->id > highest ? g->id : highest;
        longest = length > longest ? length : longest;
    }
    const int32_t name = int_max(4, chip_width(highest)) + 2;
    if (!watched_knows(&model->watched, KNOWS_CHANGES)) /* a sample has no names and no times */
        return (Columns){{1, name, name, width + 2, width}};
    /* A function's name has a number after it, which is no longer than an id. */
    const int32_t state = name + int_min((int32_t)longest + name - 1, width / 4);
    const int32_t time = state + int_max(STATE_WIDTH, width / (model->watched.on ? 5 : 8));
    if (time + TIME_WIDTH + LEAST_STRIP <= width)
        return (Columns){{1, name, state, time, time + TIME_WIDTH}};
    const int32_t last = width - TIME_WIDTH;
    return (Columns){{1, name, int_min(state, (name + last) / 2 - 1), last, width}};
}

static void draw_headings(const Scene *scene, Rect line, const Columns *columns)
{
    static const char *const headings[] = {"G", "name", "state", "for"};
    const Keywords sorts = view_keywords(COMMAND_SORT);
    for (SortOrder order = 0; order < SORT_COUNT; order++) {
        if (columns->at[order] >= columns->at[order + 1])
            continue;
        const bool sorted = order == scene->state->sort;
        Pen pen = pen_at(scene->grid, line, 0);
        pen_move(&pen, columns->at[order] + (order == SORT_TIME ? TIME_WIDTH - 3 - sorted : 0));
        grid_add_hotspot(scene->grid,
                         pen_format(&pen, sorted ? ROLE_HEADING : ROLE_DIM, "%s%s", headings[order],
                                    sorted ? "▼" : ""),
                         "sort %s", sorts.words[order]);
    }
}

static void draw_row(const Scene *scene, Rect area, const Columns *columns, const ModelG *g)
{
    const int32_t *at = columns->at;
    const Rect line = rect_part(area, 0, area.height - 1, at[SORT_COUNT], 1);
    const bool selected = target_is(scene->state->selected, TARGET_G, g->id);
    char words[2 * MAX_NAME];
    Pen pen = pen_at(scene->grid, line, 0);
    pen_text(&pen, ROLE_SELECTED, selected ? "›" : "");
    pen_move(&pen, at[SORT_ID]);
    chip_g(&pen, scene, g->id, 0);

    Text text = TEXT_IN(words);
    goroutine_write_name(&text, scene->model, g);
    pen_move(&pen, at[SORT_FUNC]);
    pen_fit(&pen, g->place == G_FREE ? ROLE_DIM : ROLE_TEXT, words,
            at[SORT_STATE] - at[SORT_FUNC] - 1);
    text = TEXT_IN(words);
    write_state(&text, scene->model, g);
    pen_move(&pen, at[SORT_STATE]);
    pen_fit(&pen, doing_info(doing_of(g))->ink, words, at[SORT_TIME] - at[SORT_STATE]);
    if (g->place != G_FREE && watched_knows(&scene->model->watched, KNOWS_CHANGES))
        pen_right(&pen, ROLE_TEXT, nanos_label(nanos_max(0, scene_now(scene) - g->since)).text);
    if (selected)
        grid_paint(scene->grid, line, ROLE_SELECTED);
    grid_add_hotspot(scene->grid, area, "select G%u", g->id);
}

/* Says so, in rows cut off the bottom, if the list is less than all there is. */
static void draw_limits(const Scene *scene, Rect *area, const Listing *listing)
{
    char words[MAX_TEXT];
    Text text = TEXT_IN(words);
    if (scene->state->filter[0])
        text_addf(&text, "%s match \"%s\"; esc shows all. ",
                  count_label((uint64_t)listing->count).text, scene->state->filter);
    if (listed_is_partial(&listing->listed))
        text_addf(&text, "Sorted and filtered over only %s of them: the front of each queue.",
                  count_label((uint64_t)listing->listed.count).text);
    const int32_t rows = int_min(wrap_height(words, int_max(1, area->width)), area->height / 3);
    draw_wrapped(scene->grid, rect_cut_bottom(area, rows), ROLE_QUESTION, words);
}

/* How many are doing each thing now, which also says what the strips' shapes mean. */
static void draw_counts(const Scene *scene, Rect line)
{
    const Model *model = scene->model;
    uint64_t counts[DOING_NOTHING] = {[DOING_QUEUED] = model->queued};
    for (int32_t m = 0; m < model->m_count; m++) {
        const ModelG *g = model->ms[m].g == NO_G ? NULL : model_g(model, model->ms[m].g);
        if (g && (g->place == G_RUNNING || g->place == G_SYSCALL))
            counts[doing_of(g)]++;
    }
    for (size_t reason = 0; reason < WAIT_REASON_COUNT; reason++)
        counts[DOING_WAITING] += model->waiting[reason].length;
    Pen pen = pen_at(scene->grid, line, 0);
    for (Doing doing = 0; doing < DOING_NOTHING; doing++) {
        const Label count = count_label(counts[doing]);
        if (text_width(count.text) + text_width(doing_info(doing)->word) + 5 > pen_room(&pen))
            break;
        pen_text(&pen, ROLE_TEXT, " ");
        strip_put_sample(&pen, doing);
        pen_format(&pen, ROLE_TEXT | INK_BOLD, " %s", count.text);
        pen_format(&pen, ROLE_DIM, " %s ", doing_info(doing)->word);
    }
}

static void draw_rows(const Scene *scene, Rect area, const Listing *listing)
{
    const Columns columns = lay_out_columns(listing, scene->model, area.width);
    const int32_t strip_at = columns.at[SORT_COUNT] + 2;
    const Window window = window_recent(scene->state, scene->model);
    const Rect headings = rect_cut_top(&area, area.height > 1);
    draw_headings(scene, headings, &columns);
    chart_draw_axis(scene, rect_part(headings, strip_at, 0, area.width, 1), window);

    const int32_t pitch = int_clamp(area.height / listing->count, 1, TALLEST_ROW);
    const int32_t top = cursor_top(listing->chosen, area.height, listing->count);
    const int32_t shown = int_min(area.height, listing->count - top);
    for (int32_t first = 0; first < shown; first += MOST_STRIPS) {
        StripPlace places[MOST_STRIPS];
        const int32_t count = int_min(shown - first, MOST_STRIPS);
        for (int32_t i = 0; i < count; i++) {
            const Rect row = rect_part(area, 0, (first + i) * pitch, area.width, pitch);
            places[i] = (StripPlace){listing->rows[top + first + i].g,
                                     rect_part(row, strip_at, 0, row.width, pitch)};
            draw_row(scene, row, &columns, places[i].g);
        }
        strips_draw(scene, places, count, window);
    }
    if (area.height > 0)
        draw_scrollbar(scene->grid, (Rect){area.x, area.y, area.width + 2, area.height}, top,
                       listing->count);
}

static void draw_list(const Scene *scene, Rect area, const Listing *listing)
{
    const Model *model = scene->model;
    char title[MAX_NAME];
    Text text = TEXT_IN(title);
    text_addf(&text, "%s alive", count_label(listing->listed.alive).text);
    char figure[MAX_NAME];
    text = TEXT_IN(figure);
    if (watched_knows(&model->watched, KNOWS_CHANGES))
        text_addf(&text, "%s finished", count_label(model->totals.finished).text);
    if (model_is_probed(model) && !scene->state->filter[0] && area.width >= 72)
        text_add(&text, " · filter runtime lists Go's own");
    const bool known = watched_knows(&model->watched, KNOWS_STATES | KNOWS_CHANGES);
    area = draw_pane(scene->grid, area, ROLE_HEADING, known ? title : "goroutines", figure);
    if (watched_knows(&model->watched, KNOWS_CHANGES))
        draw_counts(scene, (Rect){area.x, rect_bottom(area), area.width, 1});
    draw_limits(scene, &area, listing);
    if (listing->count > 0)
        draw_rows(scene, area, listing);
    else
        draw_wrapped(scene->grid, area, ROLE_DIM,
                     known ? "There is no goroutine to list."
                           : "This source does not show single goroutines.");
}

/* The life story has a little under half the rows, or less of many. A run that has had only a few
 * goroutines gives it what their rows leave. */
static int32_t list_height(const Model *model, int32_t height)
{
    enum { LEAST_LIFE = 4, ENOUGH_LIFE = 11, LEAST_ROWS = 3 };
    if (height < OTHER_ROWS + 1 + LEAST_LIFE)
        return height;
    const int32_t life = int_clamp(height * 9 / 20, LEAST_LIFE, int_max(ENOUGH_LIFE, height / 3));
    const uint64_t created = model->totals.created;
    const int32_t rows =
        created < (uint64_t)height ? int_max((int32_t)created, LEAST_ROWS) : height;
    const int32_t room = height - life - OTHER_ROWS;
    return OTHER_ROWS + int_min(room, rows * int_clamp(room / rows, 1, TALLEST_ROW));
}

static void draw_goroutines(const Scene *scene, Rect area)
{
    Listing listing;
    list_goroutines(&listing, scene->model, scene->state);
    const Target selected = scene->state->selected;
    const GId shown = selected.kind == TARGET_G ? selected.id
                      : listing.count > 0       ? listing.rows[0].g->id
                                                : NO_G;
    draw_list(scene, rect_cut_top(&area, list_height(scene->model, area.height)), &listing);
    life_draw(scene, area, shown);
}

static bool apply_goroutines(ViewState *state, const Model *model, const Command *command)
{
    int32_t row = 0;
    if (!cursor_move(&row, 1, command))
        return false;
    Listing listing;
    list_goroutines(&listing, model, state);
    row = listing.chosen;
    cursor_move(&row, listing.count, command);
    if (listing.count > 0 && row != listing.chosen)
        goroutine_select(state, model, listing.rows[row].g->id);
    return true;
}

// clang-format off
static const KeyInfo KEYS[] = {
    {"Down", .line = "select next", .label = "↑↓", .hint = "move", .rank = 79, .rank_at_end = 79},
    {"Right", .line = "pan right", .label = "←→", .help = "Goroutines, source: move by a page"},
    {"Left", .line = "pan left"},
    {"o", .line = "sort next", .label = "o", .hint = "order", .rank = 77, .rank_at_end = 77,
        .help = "Goroutines: sort by the next column"},
    {"/", .line = ":filter ", .label = "/", .hint = "filter", .rank = 76, .rank_at_end = 76,
        .help = "Goroutines: filter by name or state"},
    {"Escape", .line = "filter"},
    {0},
};
// clang-format on

const ViewInfo GOROUTINES_VIEW = {
    .name = "goroutines", .draw = draw_goroutines, .apply = apply_goroutines, .keys = KEYS};
