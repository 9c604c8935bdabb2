/* What happened: a sentence for each notable event, the newest last. */
#include "views/overview/overview.h"
#include "views/widgets/chip.h"

typedef struct {
    char text[MAX_TEXT];
} Sentence;

static Sentence sentence_of(const Scene *scene, const Note *note)
{
    Sentence sentence;
    Text text = TEXT_IN(sentence.text);
    scene_sentence(&text, scene, note);
    return sentence;
}

/* The newest sentence may wrap over the whole pane; older ones wrap only where rows are plenty. */
static int32_t rows_for(const Sentence *sentence, uint32_t age, Rect words)
{
    const int32_t most = age == 0 ? words.height : words.height >= 7 ? 2 : 1;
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

void story_draw(Overview *overview, Rect area)
{
    const Scene *scene = overview->scene;
    const Model *model = scene->model;
    const bool stepping = scene->state->play == PLAY_PAUSED;
    const Notes *notes = stepping ? &model->steps : &model->story;
    area = pane_rule(scene, area, PANE_STORY, "what happened", stepping ? "every step" : "");
    const int32_t stamp = text_width(scene_stamp(scene, model->now).text);
    Rect margin = rect_cut_left(&area, int_max(stamp, 7) + 4);
    if (rect_is_empty(area))
        return;

    int32_t heights[NOTES_KEPT];
    uint32_t count = 0;
    for (int32_t left = area.height; left > 0 && count < NOTES_KEPT && notes_recent(notes, count);
         count++) {
        const Sentence sentence = sentence_of(scene, notes_recent(notes, count));
        heights[count] = int_min(left, rows_for(&sentence, count, area));
        left -= heights[count];
    }
    while (count-- > 0)
        draw_note(scene, rect_cut_top(&margin, heights[count]), rect_cut_top(&area, heights[count]),
                  notes_recent(notes, count), count == 0);
}
