/* The scenario or the Go program with each goroutine on its line: a view, and a pane of the
 * overview. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "engine/scenario/scanner.h"
#include "views/goroutines/life.h"
#include "views/goroutines/rows.h"
#include "views/source/pane.h"
#include "views/widgets/chip.h"
#include "views/widgets/palette.h"

enum {
    MOST_ROWS = 128,
    NAMED = 24,
    LEAST_CROWD = 7,
    GOOD_CROWD = 12,
    LIFE_FROM_WIDTH = 120,
    WORDS_FROM_WIDTH = 28
};

typedef enum { LINE_BLANK, LINE_COMMENT, LINE_SETUP, LINE_CUE, LINE_FUNC, LINE_CODE } LineKind;

typedef struct {
    const char *start, *end;
    uint32_t number;
    LineKind kind;
    bool is_go;
    bool in_func; /* Go: the next line is inside a function */
} Line;

/* The goroutines on a line that are doing one thing. */
typedef struct {
    uint32_t count;
    GId ids[NAMED]; /* the lowest, in order */
} Crowd;

typedef struct {
    Line line;
    Crowd crowds[DOING_NOTHING];
} Row;

static bool starts_with_word(const char *line, const char *word)
{
    while (*line == ' ' || *line == '\t')
        line++;
    return tolower((uint8_t)*line) == *word && strncasecmp(line, word, strlen(word)) == 0 &&
           strchr(" \t\r\n", line[strlen(word)]);
}

static LineKind kind_of(const char *line)
{
    static const struct {
        const char *word;
        LineKind kind;
    } words[] = {
        {"func", LINE_FUNC},  {"title", LINE_SETUP}, {"set", LINE_SETUP}, {"param", LINE_SETUP},
        {"chan", LINE_SETUP}, {"mutex", LINE_SETUP}, {"at", LINE_CUE},    {"every", LINE_CUE},
        {"when", LINE_CUE},   {"before", LINE_CUE},  {"part", LINE_CUE},
    };
    line += strspn(line, " \t");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (starts_with_word(line, words[i].word))
            return words[i].kind;
    return strchr("\r\n", *line) ? LINE_BLANK : *line == '#' ? LINE_COMMENT : LINE_CODE;
}

/* Whether a cue's line holds a `note`, and not just that word in a caption. */
static bool is_note(const Line *line)
{
    for (Scanner words = {.next = line->start, .end = line->end}; !scan_is_done(&words);
         (void)scan_word(&words))
        for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++)
            if (command_is_scripted(kind) && scan_accept(&words, command_info(kind)->name))
                return kind == COMMAND_NOTE;
    return false;
}

/* It relies on gofmt's layout: a function starts and ends in the first column. */
static void classify_go(Line *line, bool in_func)
{
    const char *word = line->start + strspn(line->start, " \t");
    const bool opens = strncmp(line->start, "func ", strlen("func ")) == 0;
    if (word == line->end)
        line->kind = LINE_BLANK;
    else if (strncmp(word, "//", 2) == 0)
        line->kind = strncmp(word + 2 + strspn(word + 2, " "), "gmp:", strlen("gmp:")) == 0
                         ? LINE_CUE
                         : LINE_COMMENT;
    else
        line->kind = opens ? LINE_FUNC : in_func ? LINE_CODE : LINE_SETUP;
    line->in_func = opens ? line->end[-1] != '}' : in_func && *line->start != '}';
}

/* What comes before the first line. */
static Line top_of(const Model *model)
{
    return (Line){.is_go = program_is_go(&model->program)};
}

/* Steps to the next line, from top_of to the first. The pane has only the functions, which also
 * keeps a lesson's answers out of sight. Notes are never shown, nor any `//gmp:` comment. */
static bool next_line(const char *text, bool only_code, Line *line)
{
    do {
        const char *start = line->end ? line->end + (*line->end == '\n') : text;
        if (!*start)
            return false;
        line->start = start;
        line->end = start + strcspn(start, "\n");
        line->number++;
        if (line->is_go)
            classify_go(line, line->in_func);
        else
            line->kind = kind_of(start);
    } while (only_code ? line->kind < LINE_FUNC
                       : line->kind == LINE_CUE && (line->is_go || is_note(line)));
    return true;
}

/* Where the function that a P ran last begins, or 0. */
static uint32_t line_of_last_run(const char *text, const Model *model, int32_t p)
{
    const Lane *lane = &model->ps[p].lane;
    size_t after = lane->count;
    while (after > 0 && lane->spans[after - 1].g == NO_G)
        after--;
    if (after == 0)
        return 0;
    const char *name = model_func_name(model, lane->spans[after - 1].func);
    name = strrchr(name, '.') ? strrchr(name, '.') + 1 : name; /* without Go's package */
    for (Line line = top_of(model); next_line(text, true, &line);) {
        const char *word = line.start + strspn(line.start, " \t");
        word += strcspn(word, " \t\n");
        word += strspn(word, " \t");
        if (line.kind == LINE_FUNC && strcspn(word, " \t\r\n(#") == strlen(name) &&
            strncmp(word, name, strlen(name)) == 0)
            return line.number;
    }
    return 0;
}

/* The line to keep in sight: the cursor's, or the selected G's, or that of the selected P's G. The
 * pane stays with a P's last function while the P has nothing to run. */
static uint32_t line_in_question(const ViewState *state, const Model *model, bool in_pane)
{
    if (state->row > 0 && !in_pane)
        return (uint32_t)state->row;
    const int32_t p = selected_proc(state, model);
    const GId id = state->selected.kind == TARGET_G ? state->selected.id
                   : in_pane && p != NO_ID          ? model->ps[p].g
                                                    : NO_G;
    if (id != NO_G && model_g(model, id))
        return model_g(model, id)->line;
    return in_pane && p != NO_ID ? line_of_last_run(state->source_text, model, p) : 0;
}

/* Counted in the lines that are shown, from 0. */
typedef struct {
    int32_t count, first_code, last_code;
    int32_t sought;     /* or -1 */
    int32_t code_width; /* of the widest statement but a print, without its comment */
    bool prints;
    uint32_t last_number;
} Outline;

/* Where its comment starts, or its end. A // after a quote may be in a string. */
static const char *comment_of(const Line *line)
{
    if (!line->is_go)
        return line->start + strcspn(line->start, "#\n");
    for (const char *at = line->start; at < line->end && *at != '"' && *at != '`'; at++)
        if (at[0] == '/' && at[1] == '/')
            return at;
    return line->end;
}

/* Go's indents are tabs, and each is drawn two columns wide. */
static int32_t extra_indent(const Line *line)
{
    return line->is_go ? (int32_t)strspn(line->start, "\t") : 0;
}

static int32_t statement_width(const Line *line)
{
    const char *end = comment_of(line);
    while (end > line->start && isspace((uint8_t)end[-1]))
        end--;
    return (int32_t)(end - line->start) + extra_indent(line);
}

static Outline outline_of(const char *text, const Model *model, bool only_code, uint32_t sought)
{
    Outline outline = {.first_code = -1, .sought = -1};
    for (Line line = top_of(model); next_line(text, only_code, &line); outline.count++) {
        outline.last_number = line.number;
        outline.sought = line.number == sought ? outline.count : outline.sought;
        if (line.kind < LINE_FUNC)
            continue;
        outline.first_code = outline.first_code < 0 ? outline.count : outline.first_code;
        outline.last_code = outline.count;
        const size_t length = (size_t)(line.end - line.start);
        if (line.is_go ? memmem(line.start, length, ".Print", strlen(".Print")) != NULL
                       : starts_with_word(line.start, "print"))
            outline.prints = true;
        else
            outline.code_width = int_max(outline.code_width, statement_width(&line));
    }
    return outline;
}

/* It turns pages from the first function, so that it moves only when it has to. A function that
 * does not fit the rest of a page begins the next. */
static int32_t top_of_page(const Scene *scene, const Outline *outline, int32_t height, bool in_pane)
{
    int32_t top = int_max(0, outline->first_code);
    int32_t func = top;
    Line line = top_of(scene->model);
    for (int32_t i = 0; next_line(scene->state->source_text, in_pane, &line); i++) {
        func = line.kind == LINE_FUNC ? i : func;
        if (i < top + height || line.kind < LINE_FUNC)
            continue;
        const int32_t next = func > top ? func : i;
        if (next > outline->sought)
            break;
        top = next;
    }
    return int_clamp(int_min(top, outline->last_code + 1 - height), 0, outline->count - height);
}

static void join_crowd(Crowd *crowd, GId id)
{
    uint32_t place = crowd->count < NAMED ? crowd->count : NAMED;
    for (; place > 0 && crowd->ids[place - 1] > id; place--)
        if (place < NAMED)
            crowd->ids[place] = crowd->ids[place - 1];
    if (place < NAMED)
        crowd->ids[place] = id;
    crowd->count++;
}

static void seat_goroutines(const Listed *listed, Row *rows, int32_t count)
{
    for (int32_t i = 0; i < listed->count; i++) {
        const ModelG *g = listed->gs[i];
        int32_t row = 0;
        while (row < count && rows[row].line.number < g->line)
            row++;
        if (row < count && rows[row].line.number == g->line)
            join_crowd(&rows[row].crowds[doing_of(g)], g->id);
    }
}

static uint32_t crowd_total(const Row *row)
{
    uint32_t total = 0;
    for (Doing doing = 0; doing < DOING_NOTHING; doing++)
        total += row->crowds[doing].count;
    return total;
}

static int32_t named_width(const Scene *scene, const Crowd *crowd)
{
    int32_t width = crowd->count > NAMED ? INT16_MAX : 0;
    for (uint32_t i = 0; i < crowd->count && i < NAMED; i++)
        width += chip_width(crowd->ids[i]) + 1 +
                 target_is(scene->state->pointed, TARGET_G, crowd->ids[i]);
    return width;
}

/* A chip for each, if they fit in `width` with a gap after; or else their number and a block each.
 */
static void put_crowd(Pen *pen, const Scene *scene, const Crowd *crowd, Doing doing, int32_t width)
{
    const int32_t limit = pen->x + width;
    const DoingInfo *info = doing_info(doing);
    if (pen->clip.width >= WORDS_FROM_WIDTH && width >= 14)
        pen_format(pen, info->ink, "%s ", info->word);
    if (pen->x + named_width(scene, crowd) <= limit) {
        for (uint32_t i = 0; i < crowd->count; i++, pen->x++)
            chip_g(pen, scene, crowd->ids[i], INK_REVERSE);
        return;
    }
    if (chip_width(crowd->count) - 1 <= pen_room(pen))
        pen_format(pen, ROLE_TEXT | INK_BOLD, "%u ", crowd->count);
    Ink ink = ROLE_CHART;
    for (uint32_t i = 0; i < crowd->count && pen->x < limit - 1; i++) {
        ink = i < NAMED ? palette_ink_of_g(scene, crowd->ids[i]) : ink;
        const bool cut = pen->x == limit - 2 && i + 1 < crowd->count;
        const Rect block = pen_repeat(pen, ink, cut ? L'…' : L'▊', 1);
        if (i < NAMED)
            grid_add_hotspot(scene->grid, block, "select G%u", crowd->ids[i]);
    }
    pen->x++;
}

static void draw_crowds(const Scene *scene, Rect area, const Row *row)
{
    Pen pen = pen_at(scene->grid, area, 0);
    for (Doing doing = 0; doing < DOING_NOTHING; doing++) {
        int32_t kept = 0;
        for (Doing later = doing + 1; later < DOING_NOTHING; later++)
            if (row->crowds[later].count > 0)
                kept +=
                    area.width >= WORDS_FROM_WIDTH ? 14 : chip_width(row->crowds[later].count) + 2;
        if (row->crowds[doing].count > 0)
            put_crowd(&pen, scene, &row->crowds[doing], doing, pen_room(&pen) + 1 - kept);
    }
}

static void draw_code(Grid *grid, Rect area, const Line *line)
{
    static const Ink inks[] = {
        [LINE_BLANK] = ROLE_DIM,  [LINE_COMMENT] = ROLE_DIM,  [LINE_SETUP] = ROLE_THREAD,
        [LINE_CUE] = ROLE_THREAD, [LINE_FUNC] = ROLE_HEADING, [LINE_CODE] = ROLE_CHART};
    char clean[MAX_TEXT];
    Text text = TEXT_IN(clean);
    text_addf(&text, "%*s", extra_indent(line), "");
    text_add_printable(&text, line->start, (size_t)(line->end - line->start));
    const char *word = clean + strspn(clean, " ");
    const char *rest = word + strcspn(word, " ");
    const bool speaks = starts_with_word(word, "print");
    const char *comment = line->is_go
                              ? comment_of(&(Line){clean, clean + text.length, .is_go = true})
                          : speaks ? ""
                                   : rest + strcspn(rest, "#");
    Pen pen = pen_at(grid, area, 0);
    const Rect drawn =
        pen_fit(&pen, line->kind >= LINE_FUNC ? ROLE_TEXT : ROLE_DIM, clean, area.width);
    if (*comment)
        grid_paint(grid, rect_part(drawn, text_width_between(clean, comment), 0, drawn.width, 1),
                   ROLE_DIM);
    if (!line->is_go || line->kind == LINE_FUNC)
        grid_paint(grid, rect_part(drawn, 0, 0, text_width_between(clean, rest), 1),
                   inks[line->kind]);
}

static int32_t gutter_width(const Outline *outline)
{
    return chip_width(outline->last_number) + 1;
}

static void draw_row(const Scene *scene, Rect area, const Row *row, const Outline *outline,
                     bool marked)
{
    const Crowd *running = &row->crowds[DOING_RUNNING];
    Pen pen = pen_at(scene->grid, rect_cut_left(&area, gutter_width(outline)), 0);
    pen_format(&pen, marked ? ROLE_SELECTED : ROLE_DIM, "%s%*u", marked ? "›" : " ",
               gutter_width(outline) - 2,
               program_place(&scene->model->program, row->line.number).line);
    pen_text(&pen, ROLE_GOOD, running->count > 0 ? "►" : "");
    if (crowd_total(row) == 0) {
        draw_code(scene->grid, area, &row->line);
        return;
    }
    const int32_t column = int_max(int_min(outline->code_width + 1, area.width - GOOD_CROWD),
                                   int_min(statement_width(&row->line), area.width - LEAST_CROWD));
    const Rect code = rect_cut_left(&area, column);
    draw_code(scene->grid, code, &row->line);
    if (running->count > 0)
        grid_paint(scene->grid, code,
                   ink_label_on(palette_ink_of_g(scene, running->ids[0])) | INK_BOLD);
    rect_cut_left(&area, 1);
    draw_crowds(scene, area, row);
}

static void draw_text(const Scene *scene, Rect box, bool in_pane)
{
    const ViewState *state = scene->state;
    Listed listed;
    listed_gather(&listed, scene->model, state);
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    if (listed_is_partial(&listed))
        text_addf(&text, "%s of %s Gs", count_label((uint64_t)listed.count).text,
                  count_label(listed.alive).text);
    else if (box.width >= 56)
        text_add(&text, "each goroutine is on its line");
    const Rect inside = pane_box(scene, box, PANE_SOURCE, "source", figure);
    if (!state->source_text)
        draw_wrapped(scene->grid, inside, ROLE_DIM,
                     "This run comes from no scenario, so it has no source to show.");
    if (rect_is_empty(inside) || !state->source_text)
        return;

    const Rect area = rect_part(box, 1, 1, box.width - 2, MOST_ROWS);
    const int32_t height = int_min(inside.height, MOST_ROWS);
    const uint32_t sought = line_in_question(state, scene->model, in_pane);
    const Outline outline = outline_of(state->source_text, scene->model, in_pane, sought);
    const int32_t top = !in_pane && state->row > 0
                            ? cursor_top(outline.sought, height, outline.count)
                            : top_of_page(scene, &outline, height, in_pane);
    Row rows[MOST_ROWS];
    int32_t count = 0;
    Line line = top_of(scene->model);
    for (int32_t i = 0; count < height && next_line(state->source_text, in_pane, &line); i++)
        if (i >= top)
            rows[count++] = (Row){.line = line};
    seat_goroutines(&listed, rows, count);
    const int32_t pitch = 2 * count - 1 <= height ? 2 : 1;
    for (int32_t i = 0; i < count; i++)
        draw_row(scene, rect_part(area, 0, i * pitch, area.width, 1), &rows[i], &outline,
                 rows[i].line.number == sought && (!in_pane || state->selected.kind == TARGET_G));
    draw_scrollbar(scene->grid, rect_inset(box, 0, 1), top, outline.count);
}

void source_pane_draw(const Scene *scene, Rect area)
{
    draw_text(scene, area, true);
}

static Outline outline_of_code(const Scene *scene)
{
    return outline_of(scene->state->source_text ? scene->state->source_text : "", scene->model,
                      true, 0);
}

int32_t source_pane_width(const Scene *scene)
{
    const Outline outline = outline_of_code(scene);
    return outline.count > 0 ? 4 + gutter_width(&outline) + outline.code_width + GOOD_CROWD : 0;
}

int32_t source_pane_height(const Scene *scene)
{
    const Outline outline = outline_of_code(scene);
    return outline.count > 0 ? 2 + outline.count : 0;
}

bool source_prints(const Scene *scene)
{
    return outline_of_code(scene).prints;
}

static void draw_source(const Scene *scene, Rect area)
{
    const Target selected = scene->state->selected;
    const bool wide = scene->state->source_text && area.width >= LIFE_FROM_WIDTH &&
                      (selected.kind == TARGET_G || output_pane_height(scene) > 0);
    Rect side = rect_cut_right(&area, wide ? area.width * 3 / 8 : 0);
    draw_text(scene, area, false);
    if (wide && output_pane_height(scene) > 0)
        output_pane_draw(scene, rect_cut_bottom(&side, selected.kind == TARGET_G ? side.height / 3
                                                                                 : side.height));
    life_draw(scene, side, selected.kind == TARGET_G ? selected.id : NO_G);
}

static bool apply_source(ViewState *state, const Model *model, const Command *command)
{
    if (!state->source_text)
        return false;
    const Outline outline =
        outline_of(state->source_text, model, false, line_in_question(state, model, false));
    int32_t row =
        outline.sought >= 0 ? outline.sought : (outline.first_code + outline.last_code) / 2;
    const bool moved = cursor_move(&row, outline.count, command);
    if (moved)
        state->row = row + 1;
    else if (command->kind == COMMAND_SELECT)
        state->row = 0;
    return moved;
}

// clang-format off
static const KeyInfo KEYS[] = {
    {"Down", .line = "select next", .label = "↑↓", .hint = "move", .rank = 79, .rank_at_end = 79},
    {"Right", .line = "pan right"},
    {"Left", .line = "pan left"},
    {0},
};
// clang-format on

const ViewInfo SOURCE_VIEW = {
    .name = "source", .draw = draw_source, .apply = apply_source, .keys = KEYS};
