#include "views/goroutines/life.h"

#include <string.h>

#include "engine/model/life.h"
#include "engine/report/sentence.h"
#include "views/goroutines/strip.h"
#include "views/widgets/palette.h"

enum {
    STORY_MOST = 64,
    COUNTED_AHEAD = 1000,
    TWO_PANES_FROM = 110, /* columns */
    TIMES_IN_A_ROW_FROM = 72,
};

static void add_queue_place(Text *out, const Model *model, const ModelG *g)
{
    uint32_t ahead = 0;
    for (Slot slot = g->prev; slot && ahead < COUNTED_AHEAD; slot = model->gs[slot].prev)
        ahead++;
    ahead += g->place == G_LOCAL && model->ps[g->p].runnext;
    if (ahead >= COUNTED_AHEAD)
        text_addf(out, ", behind %s or more", count_label(COUNTED_AHEAD).text);
    else if (ahead > 0)
        text_addf(out, ", behind %u other%s", ahead, ahead == 1 ? "" : "s");
    else if (g->place != G_RUNNEXT)
        text_add(out, ", at the front");
}

/* What stands between a queued goroutine and a P. */
static void add_obstacle(Text *out, const Scene *scene, const ModelG *g)
{
    const Model *model = scene->model;
    const int32_t procs = procs_in_use(model);
    if (g->place == G_GLOBAL) {
        text_addf(out, " %d of %d Ps %s busy", model->running, procs,
                  model->running == 1 ? "is" : "are");
        if (model->settings.global_check > 0)
            text_addf(out, ", and a P with work of its own looks here once in %u ticks",
                      model->settings.global_check);
        text_add(out, ".");
        return;
    }
    const ModelP *p = &model->ps[g->p];
    if (p->state == P_RUNNING)
        text_addf(out, " G%u has had P%d for %s.", p->g, g->p,
                  nanos_label(scene_now(scene) - p->running_since).text);
    else if (p->state == P_SYSCALL)
        text_addf(out, " P%d's thread is in the kernel with G%u.", g->p, p->g);
    if (model->running < procs && model->settings.steal == STEAL_NONE)
        text_add(out, " No other P may steal it.");
    else if (model->running < procs && procs > 1 && model->settings.dice != DICE_OFF)
        text_addf(out, " A thief must roll %d to take it.", model->settings.dc + p->sheet.guard);
}

static void write_now(Text *out, const Scene *scene, const ModelG *g)
{
    const Model *model = scene->model;
    if (g->place == G_FREE) {
        text_add(out, "It finished");
        if (g->since != NEVER && (g->n > 0 || !model->watched.on))
            text_addf(out, " at %s, after a life of %s",
                      nanos_stamp(g->since - model->started).text,
                      nanos_label(g->since - g->born).text);
        text_add(out, ".");
        return;
    }
    text_add(out, "It ");
    sentence_state(out, g, model, scene_now(scene));
    const bool queued = doing_of(g) == DOING_QUEUED && !model->watched.on;
    if (queued)
        add_queue_place(out, model, g);
    text_add(out, ".");
    if (queued && !model->ended)
        add_obstacle(out, scene, g);
    if (g->place == G_WAITING && g->reason == WAIT_MUTEX && g->wait_value != NO_G)
        text_addf(out, " G%u had the lock when it asked.", (GId)g->wait_value);
}

/* Flows over the area's rows. */
static void draw_times(const Scene *scene, Rect area, TimeSpent spent)
{
    Pen pen = pen_at(scene->grid, area, 0);
    for (Doing doing = 0; doing < DOING_NOTHING; doing++) {
        if (spent.in[doing] == 0)
            continue;
        const char *word = doing == DOING_QUEUED ? "runnable" : doing_info(doing)->word;
        const Label time = nanos_label(spent.in[doing]);
        if (text_width(word) + text_width(time.text) + 4 > pen_room(&pen))
            pen = pen_at(scene->grid, area, pen.y - area.y + 1);
        pen_text(&pen, ROLE_TEXT, " ");
        strip_put_sample(&pen, doing);
        pen_format(&pen, ROLE_DIM, " %s ", word);
        pen_format(&pen, ROLE_TEXT | INK_BOLD, "%s ", time.text);
    }
}

static int32_t write_note(char *sentence, const Scene *scene, const Note *note, int32_t width)
{
    Text text = text_in(sentence, MAX_TEXT);
    sentence_write(&text, note, scene->model);
    return int_clamp(wrap_height(sentence, width), 1, 3);
}

/* As much of its end as fits, oldest first. Returns whether that is all of it. */
static bool draw_story(const Scene *scene, Rect area, GId id)
{
    const Model *model = scene->model;
    Note notes[STORY_MOST];
    const int32_t count =
        (int32_t)model_life(model, id, notes, (size_t)int_min(area.height, STORY_MOST));
    char sentence[MAX_TEXT];
    const int32_t margin = int_max(7, text_width(scene_stamp(scene, model->now).text)) + 3;
    const int32_t width = int_max(1, area.width - margin);
    int32_t first = count;
    for (int32_t left = area.height; first > 0; first--) {
        left -= write_note(sentence, scene, &notes[first - 1], width);
        if (left < 0 && first < count)
            break;
    }
    if (count == 0)
        draw_wrapped(scene->grid, area, ROLE_DIM,
                     "Nothing that happened to it is recent enough to be remembered.");
    for (int32_t i = first; i < count; i++) {
        const Note *note = &notes[i];
        const Rect rows = rect_cut_top(&area, write_note(sentence, scene, note, width));
        const Ink ink = ink_of_event(&note->event);
        Pen pen = pen_at(scene->grid, rows, 0);
        pen_format(&pen, ROLE_DIM, "%*s ", margin - 3, scene_stamp(scene, note->event.t).text);
        pen_text(&pen, ink == ROLE_TEXT ? ROLE_DIM : ink, ink == ROLE_TEXT ? "·" : "●");
        draw_wrapped(scene->grid, rect_part(rows, margin, 0, width, rows.height), ROLE_TEXT,
                     sentence);
    }
    return count > 0 && notes[first].event.kind == EV_SPAWN;
}

/* "line 7: cpu 8ms" */
static void write_line(Text *out, const char *source, const Model *model, uint32_t line)
{
    for (uint32_t i = 1; source && i < line; i++)
        source = strchr(source, '\n') ? strchr(source, '\n') + 1 : NULL;
    if (!source || line == 0)
        return;
    source += strspn(source, " \t");
    program_add_line(out, &model->program, line);
    text_add(out, ": ");
    text_add_printable(out, source, strcspn(source, program_is_go(&model->program) ? "\n" : "#\n"));
}

static Rect draw_heading(const Scene *scene, Rect area, const ModelG *g)
{
    char name[2 * MAX_NAME];
    Text text = TEXT_IN(name);
    text_addf(&text, "G%u ", g->id);
    goroutine_write_name(&text, scene->model, g);
    char line[MAX_NAME];
    text = TEXT_IN(line);
    if (g->place != G_FREE)
        write_line(&text, scene->state->source_text, scene->model, g->line);
    return draw_pane(scene->grid, area, palette_ink_of_g(scene, g->id) | INK_BOLD, name, line);
}

static void draw_absence(const Scene *scene, Rect area, GId id)
{
    const Model *model = scene->model;
    char words[2 * MAX_NAME];
    Text text = TEXT_IN(words);
    if (id == NO_G)
        text_add(&text, "Click a goroutine to read its life story, or type :follow G1.");
    else if (model->watched.on)
        text_addf(&text, "G%u is not to be seen at this moment.", id);
    else
        text_addf(&text,
                  id > model->totals.created ? "G%u has not started yet."
                                             : "G%u finished too long ago to be remembered.",
                  id);
    area = draw_pane(scene->grid, area, ROLE_HEADING, "one goroutine", "");
    draw_wrapped(scene->grid, area, ROLE_DIM, words);
}

/* The strip of so many rows and what belongs to it, cut off the top of a pane's inside. The times
 * go on the pane's bottom border if one row holds them. */
static void draw_life_strip(const Scene *scene, Rect *inside, const ModelG *g, int32_t rows)
{
    const bool one_row = inside->width >= TIMES_IN_A_ROW_FROM;
    const Rect border = {inside->x, rect_bottom(*inside), inside->width, 1};
    rows = int_min(rows, inside->height - (one_row ? 1 : 3));
    if (rows <= 0 || !watched_knows(&scene->model->watched, KNOWS_CHANGES))
        return;
    const Rect strip = rect_cut_top(inside, rows);
    const Rect axis = rect_cut_top(inside, rows > 1);
    const TimeSpent spent = strip_draw_life(scene, g, strip, axis);
    draw_times(scene, one_row ? border : rect_cut_top(inside, 2), spent);
}

void life_draw(const Scene *scene, Rect area, GId id)
{
    ModelG g;
    if (!goroutine_find(scene->model, scene->state, id, &g)) {
        draw_absence(scene, area, id);
        return;
    }
    const Rect beside = rect_cut_right(&area, area.width >= TWO_PANES_FROM ? area.width / 2 : 0);
    area = draw_heading(scene, area, &g);
    char now[MAX_TEXT];
    Text text = TEXT_IN(now);
    write_now(&text, scene, &g);
    /* The rows are kept whatever the sentence's length, so that what is below holds still. */
    const int32_t rows = int_clamp(area.height / 3, 1, area.width < 70 ? 3 : 2);
    draw_wrapped(scene->grid, rect_cut_top(&area, rows), ROLE_CAPTION, now);

    if (beside.width == 0) {
        draw_life_strip(scene, &area, &g, int_min(area.height / 3, 3));
        draw_story(scene, area, id);
        return;
    }
    draw_life_strip(scene, &area, &g, area.height);
    const bool whole = draw_story(scene, rect_inset(beside, 2, 1), id);
    draw_pane(scene->grid, beside, ROLE_HEADING, "its life", whole ? "" : "the latest part");
}
