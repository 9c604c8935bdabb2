/* What happened: a sentence for each notable event, the newest last. */
#include "views/overview/panes.h"
#include "views/widgets/chip.h"

typedef struct {
    char text[MAX_TEXT];
} Sentence;

static Sentence sentence_of(const Scene *scene, const Note *note)
{
    Sentence sentence;
    Text text = TEXT_IN(sentence.text);
    scene_sentence(&text, scene, note);
    if (note->repeats > 1 && note->event.kind != EV_SPILL)
        text_addf(&text, " (and %s like it)", count_label(note->repeats - 1).text);
    return sentence;
}

/* The newest sentence may wrap over the whole pane; older ones wrap only where rows are plenty. */
static int32_t rows_for(const Sentence *sentence, uint32_t age, Rect words)
{
    const int32_t most = age == 0 ? words.height : words.height >= 7 || words.width < 40 ? 3 : 1;
    return int_clamp(wrap_height(sentence->text, words.width), 1, most);
}

static void draw_note(const Scene *scene, Rect margin, Rect words, const Note *note, bool newest)
{
    const bool rolling = newest && scene_die_is_rolling(scene);
    const Ink ink = rolling ? ROLE_DIE : ink_of_event(&note->event);
    char stamp[MAX_NAME];
    Text text = TEXT_IN(stamp);
    text_addf(&text, "%s   ", scene_stamp(scene, note->event.t).text);
    Pen pen = pen_at(scene->grid, margin, 0);
    pen_right(&pen, ROLE_DIM, stamp);
    pen_move(&pen, margin.width - 2);
    pen_text(&pen, ink == ROLE_TEXT ? ROLE_DIM : ink, ink == ROLE_TEXT ? "·" : "●");

    const Sentence sentence = sentence_of(scene, note);
    const Ink look = newest ? ROLE_TEXT | INK_BOLD : ROLE_TEXT;
    pen = pen_at(scene->grid, words, 0);
    if (words.height == 1)
        pen_fit(&pen, look, sentence.text, words.width);
    else
        draw_wrapped(scene->grid, words, look, sentence.text);
}

static void add_tally(Text *out, uint32_t count, const char *noun)
{
    if (count > 0)
        text_addf(out, "%s %u %s%s", out->data[out->length - 1] == ':' ? "" : ",", count, noun,
                  count == 1 ? "" : "s");
}

/* Sums up the last second on the screen, if more happened in it than anyone could read. Events that
 * come in runs have their own counts, and are left out. */
static bool write_flood(Text *out, const Scene *scene)
{
    enum { UNREADABLE = 20 };
    const Nanos now = scene_now(scene);
    uint32_t counts[EV_KIND_COUNT] = {0};
    uint32_t all = 0;
    uint64_t loot = 0;
    Nanos since = now;
    const Note *note = NULL;
    for (uint32_t age = 0; (note = notes_recent(&scene->model->story, age)) &&
                           now - note->event.t <= scene->state->speed;
         age++) {
        const EventKind kind = note->event.kind;
        if (kind == EV_STEAL && note->event.count == 0)
            continue;
        counts[kind]++;
        loot += kind == EV_STEAL ? note->event.count : 0;
        all += kind == EV_STEAL || kind == EV_PREEMPT || kind == EV_PRINT;
        since = note->event.t;
    }
    if (all < UNREADABLE)
        return false;
    if (since < now)
        text_addf(out, "In the last %s:", nanos_label(now - since).text);
    else
        text_add(out, "At once:");
    add_tally(out, counts[EV_STEAL], "steal");
    if (loot > 0)
        text_addf(out, " of %s Gs", count_label(loot).text);
    add_tally(out, counts[EV_PREEMPT], "preemption");
    add_tally(out, counts[EV_PRINT], "print");
    text_add(out, ".");
    return true;
}

/* Starts, runs and exits get no sentence, however many there are. */
static void write_untold(Text *out, const Model *model)
{
    enum { MANY = 1000 };
    const Note *newest = notes_recent(&model->story, 0);
    const uint64_t untold = model->events - (newest ? newest->number : 0);
    if (untold >= MANY)
        text_addf(out, "and %s routine steps since", count_label(untold).text);
}

void story_draw(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const bool stepping = scene->state->play == PLAY_PAUSED || model->story.count == 0;
    const Notes *notes = stepping ? &model->steps : &model->story;
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    if (stepping)
        text_add(&text, "every step");
    else
        write_untold(&text, model);
    area = pane_box(scene, area, PANE_STORY, "what happened", buffer);
    text = TEXT_IN(buffer);
    if (!stepping && area.height >= 2 && write_flood(&text, scene)) {
        Pen pen = pen_at(scene->grid, rect_cut_top(&area, 1), 0);
        pen_fit(&pen, ROLE_HEADING, buffer, pen_room(&pen));
    }
    const int32_t stamp = text_width(scene_stamp(scene, model->now).text);
    Rect margin = rect_cut_left(&area, int_max(stamp, 6) + 3);
    if (rect_is_empty(area))
        return;

    /* Without a caption, the spotlight's sentence is at the top of the screen already. */
    const Note *newest = notes_recent(notes, 0);
    const ViewState *state = scene->state;
    const uint32_t told = newest && state->spotlight.on && !state->caption[0] &&
                          state->play != PLAY_ENDED &&
                          newest->number == state->spotlight.note.number;
    const bool has_output = !rect_is_empty(scene->grid->panes[PANE_OUTPUT]);
    const Note *shown[NOTES_KEPT];
    int32_t heights[NOTES_KEPT];
    uint32_t count = 0;
    int32_t left = area.height;
    for (uint32_t age = told; left > 0 && age < NOTES_KEPT && notes_recent(notes, age); age++) {
        shown[count] = notes_recent(notes, age);
        if (has_output && !stepping && shown[count]->event.kind == EV_PRINT)
            continue;
        const Sentence sentence = sentence_of(scene, shown[count]);
        heights[count] = int_min(left, rows_for(&sentence, count, area));
        left -= heights[count++];
    }
    while (count-- > 0)
        draw_note(scene, rect_cut_top(&margin, heights[count]), rect_cut_top(&area, heights[count]),
                  shown[count], shown[count] == newest);
}
