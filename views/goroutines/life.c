#include "views/goroutines/life.h"

#include <math.h>
#include <string.h>

#include "engine/model/life.h"
#include "engine/report/sentence.h"
#include "views/goroutines/rows.h"
#include "views/widgets/palette.h"

enum { STORY_MOST = 128, COUNTED_AHEAD = 1000 };

typedef struct {
    Note notes[STORY_MOST];
    int32_t count;
    Nanos end; /* its exit, or now */
} Story;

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
        text_addf(out, " A thief must roll %d to take it.", model->settings.dc);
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

/* What a goroutine does from this note on. */
static Doing doing_after(const Note *note, Doing before)
{
    static const Doing seen[] = {[SEEN_RUNNABLE] = DOING_QUEUED,
                                 [SEEN_RUNNING] = DOING_RUNNING,
                                 [SEEN_SYSCALL] = DOING_SYSCALL,
                                 [SEEN_WAITING] = DOING_WAITING,
                                 [SEEN_GONE] = DOING_NOTHING};
    if (note->event.g != note->about)
        return before == DOING_NOTHING ? DOING_QUEUED : before;
    switch (note->event.kind) {
    case EV_SPAWN:
    case EV_READY:
    case EV_YIELD:
    case EV_PREEMPT:
        return DOING_QUEUED;
    case EV_RUN:
    case EV_WORK:
        return DOING_RUNNING;
    case EV_PARK:
        return DOING_WAITING;
    case EV_SYSCALL:
        return DOING_SYSCALL;
    case EV_SEEN_G:
        return seen[note->event.how];
    default:
        return before;
    }
}

typedef struct {
    Pen pen;
    Nanos start, span, reached;
    Nanos spent[DOING_NOTHING + 1];
} Strip;

static void extend_strip(Strip *strip, Doing doing, Nanos until)
{
    Pen *pen = &strip->pen;
    const double share = (double)(until - strip->start) / (double)strip->span;
    const int32_t end = pen->clip.x + (int32_t)lround(share * pen->clip.width);
    pen_repeat(pen, doing_info(doing)->ink, doing_info(doing)->sign, end - pen->x);
    strip->spent[doing] += until - strip->reached;
    strip->reached = until;
}

/* The remembered life from left to right, and under it the time spent in each way. As in the
 * stats, a sleep or a network wait ends when it falls due, whenever that is noticed. */
static void draw_strip(const Scene *scene, Rect area, const Story *story)
{
    const Nanos start = story->notes[0].event.t;
    Strip strip = {
        pen_at(scene->grid, area, 0), start, nanos_max(1, story->end - start), start, {0}};
    Doing doing = DOING_NOTHING;
    for (int32_t i = 0; i < story->count; i++) {
        const Event *event = &story->notes[i].event;
        const Nanos until = i + 1 < story->count ? story->notes[i + 1].event.t : story->end;
        doing = doing_after(&story->notes[i], doing);
        if (event->kind == EV_PARK && (event->how == WAIT_SLEEP || event->how == WAIT_NET) &&
            event->value >= event->t && event->value < until) {
            extend_strip(&strip, DOING_WAITING, event->value);
            doing = DOING_QUEUED;
        }
        extend_strip(&strip, doing, until);
    }
    Pen pen = pen_at(scene->grid, area, 1);
    for (doing = 0; doing < DOING_NOTHING; doing++) {
        if (strip.spent[doing] == 0)
            continue;
        const Label time = nanos_label(strip.spent[doing]);
        if (text_width(time.text) + 11 > pen_room(&pen))
            pen = pen_at(scene->grid, area, pen.y - area.y + 1);
        pen_repeat(&pen, doing_info(doing)->ink, doing_info(doing)->sign, 1);
        pen_format(&pen, ROLE_DIM, " %s ",
                   doing == DOING_QUEUED ? "runnable" : doing_info(doing)->word);
        pen_format(&pen, ROLE_TEXT, "%s  ", time.text);
    }
}

static int32_t write_note(char *sentence, const Scene *scene, const Note *note, int32_t width)
{
    Text text = text_in(sentence, MAX_TEXT);
    sentence_write(&text, note, scene->model);
    return int_clamp(wrap_height(sentence, width), 1, 3);
}

/* As much of its end as fits, oldest first. */
static void draw_story(const Scene *scene, Rect area, const Story *story)
{
    const Model *model = scene->model;
    char sentence[MAX_TEXT];
    const int32_t margin = int_max(7, text_width(scene_stamp(scene, model->now).text)) + 3;
    const int32_t width = int_max(1, area.width - margin - 1);
    int32_t first = story->count;
    for (int32_t left = area.height - 1; first > 0; first--) {
        left -= write_note(sentence, scene, &story->notes[first - 1], width);
        if (left < 0 && first < story->count)
            break;
    }
    const bool whole = story->count > 0 && first == 0 && story->notes[0].event.kind == EV_SPAWN;
    area = draw_rule(scene->grid, area, ROLE_HEADING, "its life", whole ? "" : "the latest part");
    if (story->count == 0)
        draw_wrapped(scene->grid, rect_inset(area, 1, 0), ROLE_DIM,
                     "Nothing that happened to it is recent enough to be remembered.");
    for (int32_t i = first; i < story->count; i++) {
        const Note *note = &story->notes[i];
        const Rect rows = rect_cut_top(&area, write_note(sentence, scene, note, width));
        const Ink ink = ink_of_event(&note->event);
        Pen pen = pen_at(scene->grid, rows, 0);
        pen_format(&pen, ROLE_DIM, "%*s ", margin - 3, scene_stamp(scene, note->event.t).text);
        pen_text(&pen, ink == ROLE_TEXT ? ROLE_DIM : ink, ink == ROLE_TEXT ? "·" : "●");
        draw_wrapped(scene->grid, rect_part(rows, margin, 0, width, rows.height), ROLE_TEXT,
                     sentence);
    }
}

/* "line 7: cpu 8ms" */
static void write_line(Text *out, const char *source, uint32_t line)
{
    for (uint32_t i = 1; source && i < line; i++)
        source = strchr(source, '\n') ? strchr(source, '\n') + 1 : NULL;
    if (!source || line == 0)
        return;
    source += strspn(source, " \t");
    text_addf(out, "line %u: ", line);
    text_add_printable(out, source, strcspn(source, "#\n"));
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
        write_line(&text, scene->state->source_text, g->line);
    return draw_rule(scene->grid, area, palette_ink_of_g(scene, g->id) | INK_BOLD, name, line);
}

void life_draw(const Scene *scene, Rect area, GId id)
{
    const Model *model = scene->model;
    ModelG g;
    if (!goroutine_find(model, scene->state, id, &g)) {
        area = rect_inset(draw_rule(scene->grid, area, ROLE_HEADING, "one goroutine", ""), 1, 0);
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
        draw_wrapped(scene->grid, area, ROLE_DIM, words);
        return;
    }
    area = draw_heading(scene, area, &g);
    char now[MAX_TEXT];
    Text text = TEXT_IN(now);
    write_now(&text, scene, &g);
    /* The rows are kept whatever the sentence's length, so that the story holds still. */
    const int32_t rows = int_clamp(area.height / 3, 1, area.width < 70 ? 3 : 2);
    draw_wrapped(scene->grid, rect_inset(rect_cut_top(&area, rows), 1, 0), ROLE_CAPTION, now);

    Story story;
    story.count = (int32_t)model_life(model, id, story.notes, STORY_MOST);
    story.end = g.place == G_FREE ? g.since : scene_now(scene);
    if (story.count > 0 && story.end != NEVER && area.height >= 6 &&
        watched_knows(&model->watched, KNOWS_CHANGES))
        draw_strip(scene, rect_inset(rect_cut_top(&area, area.width < 76 ? 3 : 2), 1, 0), &story);
    draw_story(scene, area, &story);
}
