/* The words of the frame: captions, questions, the result and notices. */
#include <string.h>

#include "engine/model/cycles.h"
#include "engine/report/sentence.h"
#include "views/frame/frame.h"

enum { MARGIN = 3, ROOMY_HEIGHT = 28, CRAMPED_HEIGHT = 12 };

typedef struct {
    char text[2 * MAX_TEXT];
    Ink ink;
    uint32_t sign; /* in the margin */
    Ink sign_ink;
    const char *how, *action; /* what to do about it, and a click's way of doing that; or NULL */
} Words;

static int32_t text_columns(int32_t width)
{
    return width - MARGIN - 1;
}

/* The advice shares the text's last row if both fit. */
static int32_t rows_needed(const Words *words, int32_t width)
{
    int32_t rows = 0;
    int32_t last = width;
    for (const char *rest = words->text; *rest; rows++) {
        const char *start = rest;
        last = text_width_between(start, wrap_line(start, text_columns(width), &rest));
    }
    return rows + (words->how && last + 1 + text_width(words->how) > text_columns(width) ? 1 : 0);
}

static bool has_ended(const Scene *scene)
{
    return scene->state->play == PLAY_ENDED && scene->model->ended;
}

/* A deadlock's cycle must not end in "…", so it takes a form that the screen has the rows for. */
static void word_ending(Words *words, const Scene *scene)
{
    enum { SHORTEST = 96 };
    const int32_t rows = int_max(1, scene->grid->height / 6 - 1);
    const int32_t columns = text_columns(scene->grid->width);
    const bool has_cycle =
        scene->model->ending == END_DEADLOCK && cycles_count_gs(scene->model) > 0;
    size_t size = sizeof words->text;
    do {
        Text text = text_in(words->text, size);
        sentence_ending(&text, scene->model);
        size = text.length;
    } while (has_cycle && size >= SHORTEST && wrap_height(words->text, columns) > rows);
}

static void word_result(Words *words, const Scene *scene)
{
    const Ending ending = scene->model->ending;
    const bool failed = ending == END_DEADLOCK || ending >= END_LIMIT ||
                        (ending == END_DONE && cycles_count_gs(scene->model) > 0);
    *words = (Words){.ink = failed ? ROLE_BAD : ROLE_CAPTION,
                     .sign = failed ? L'✗' : L'✓',
                     .sign_ink = failed ? ROLE_BAD : ROLE_GOOD,
                     .how = model_is_probed(scene->model) ? " r runs it again "
                                                          : " r runs it again, g adds work ",
                     .action = "key r"};
    if (scene->state->run < scene->state->runs) {
        words->how = " PageDown goes on ";
        words->action = "next";
    }
    if (scene->model->watched.on) { /* whose exit status may be a failure */
        words->how = NULL;
        words->sign = failed ? words->sign : L'■';
        words->sign_ink = failed ? words->sign_ink : ROLE_DIM;
    }
    word_ending(words, scene);
    words->how = scene->state->bare ? NULL : words->how;
}

static void add_request(Text *text, const Model *model)
{
    const Event *asked = &model->asked_roll;
    const Label thief = proc_name(model, asked->p);
    const Event target = {.extra = model_pack_target(model, asked->p, asked->other)};
    const bool one_of_two =
        asked->value == 1 &&
        model_roll_rules(model, asked->p, asked->other).advantage != ADVANTAGE_OFF;
    if (asked->kind == EV_ASK_VICTIM)
        text_addf(text, "%s is out of work. Rob whom?", thief.text);
    else if (asked->kind == EV_ASK_REROLL)
        text_add(text, "Failed. Spend Inspiration on a new throw?");
    else
        text_addf(text, "Throw %s! %s needs %d to rob %s.",
                  one_of_two         ? "the second d20"
                  : asked->value > 1 ? "two d20s"
                                     : "a d20",
                  thief.text, roll_needs(&target), proc_name(model, asked->other).text);
}

static void word_request(Words *words, const Scene *scene)
{
    static const char *const advice[] = {[TURN_PICK] = " ↑↓ choose, enter picks ",
                                         [TURN_THROW] = " enter throws, or type it ",
                                         [TURN_REROLL] = " i spends it, enter keeps it "};
    const Turn turn = scene->state->turn;
    *words = (Words){.ink = ROLE_QUESTION,
                     .sign = '?',
                     .sign_ink = ROLE_QUESTION | INK_REVERSE,
                     .how = advice[turn],
                     .action = turn == TURN_REROLL ? "key i" : "key Enter"};
    Text text = TEXT_IN(words->text);
    if (scene->state->caption[0])
        text_addf(&text, "%s\n", scene->state->caption);
    add_request(&text, scene->model);
    /* On a small screen a third row would cover the headings of the view, so the caption goes. */
    if (scene->grid->height < ROOMY_HEIGHT && rows_needed(words, scene->grid->width) > 2) {
        text = TEXT_IN(words->text);
        add_request(&text, scene->model);
    }
}

bool caption_asks(const Scene *scene)
{
    const ViewState *state = scene->state;
    return scene->model->awaiting_roll ||
           (state->play == PLAY_ASKING && state->caption[0] && !state->caption_is_said);
}

static void word_caption(Words *words, const Scene *scene)
{
    const ViewState *state = scene->state;
    *words = (Words){.ink = ROLE_CAPTION, .sign = L'▌', .sign_ink = ROLE_HEADING};
    Text text = TEXT_IN(words->text);
    if (scene->model->awaiting_roll && state->play != PLAY_ASKING) {
        word_request(words, scene);
    } else if (state->play == PLAY_ASKING) {
        if (caption_asks(scene))
            *words =
                (Words){.ink = ROLE_QUESTION, .sign = '?', .sign_ink = ROLE_QUESTION | INK_REVERSE};
        words->how = " enter goes on ";
        words->action = "key Enter";
        text_add(&text, state->caption);
    } else if (state->caption[0]) {
        text_add(&text, state->caption);
    } else if (has_ended(scene)) {
        word_result(words, scene);
    } else if (state->notice[0] && state->notice_is_greeting) {
        text_add(&text, state->notice);
    } else if (state->spotlight.on) {
        words->sign = L'●';
        words->sign_ink =
            scene_die_is_rolling(scene) ? ROLE_DIE : ink_of_event(&state->spotlight.note.event);
        scene_sentence(&text, scene, &state->spotlight.note);
    } else if (scene->model->story.count == 0) {
        words->ink = ROLE_DIM;
        text_add(&text,
                 "Goroutines (G) run on threads (M), and each thread needs a processor (P).");
    }
    words->how = state->bare ? NULL : words->how;
}

static void draw_words(const Scene *scene, Rect area, const Words *words)
{
    Grid *grid = scene->grid;
    const int32_t rows = rows_needed(words, area.width);
    draw_fill(grid, area, ROLE_TEXT, ' ');
    const Rect inside = rect_part(area, MARGIN, 0, text_columns(area.width), area.height);
    const int32_t used = draw_wrapped(grid, inside, words->ink, words->text);
    draw_fill(grid, rect_part(area, 1, 0, 1, words->sign == L'▌' ? used : int_min(used, 1)),
              words->sign_ink, words->sign);
    if (words->how && rows <= area.height) {
        Pen pen = pen_at(grid, inside, rows - 1);
        grid_add_hotspot(grid, pen_right(&pen, ROLE_BAR_KEY, words->how), "%s", words->action);
    }
}

Rect caption_take_room(const Scene *scene, Rect *body)
{
    Words words;
    word_caption(&words, scene);
    const int32_t usual = body->height < CRAMPED_HEIGHT ? 1 : 2;
    const int32_t most = int_max(usual + 1, body->height / 3);
    const int32_t rows = int_clamp(rows_needed(&words, body->width), usual, most);
    const int32_t padding = body->height >= ROOMY_HEIGHT && rows == usual ? 1 : 0;
    const Rect area = rect_part(*body, 0, padding, body->width, rows);
    rect_cut_top(body, int_max(body->height >= ROOMY_HEIGHT ? usual + 1 : usual, rows - 1));
    return area;
}

void caption_draw(const Scene *scene, Rect area)
{
    Words words;
    word_caption(&words, scene);
    draw_words(scene, area, &words);
}

void result_draw(const Scene *scene, Rect *body)
{
    if (!has_ended(scene) || !scene->state->caption[0])
        return;
    Words words;
    word_result(&words, scene);
    const int32_t rows = int_min(rows_needed(&words, body->width), body->height / 5);
    draw_words(scene, rect_cut_bottom(body, rows), &words);
}

void notice_draw(const Scene *scene, Rect area)
{
    const ViewState *state = scene->state;
    const bool fresh = state->notice[0] && !state->notice_is_greeting;
    const bool error = !fresh || state->notice_is_error;
    if (!fresh && !state->mistake[0])
        return;
    Words words = {.ink = error ? ROLE_BAD : ROLE_GOOD,
                   .sign = error ? L'✗' : L'»',
                   .how = fresh ? NULL : " this is still the old text ",
                   .action = ""};
    words.sign_ink = words.ink;
    text_copy(words.text, sizeof words.text, fresh ? state->notice : state->mistake);
    const int32_t rows = int_min(rows_needed(&words, area.width), area.height / 3);
    area = rect_cut_bottom(&area, rows);
    grid_add_hotspot(scene->grid, area, "%s", "");
    draw_words(scene, area, &words);
}
