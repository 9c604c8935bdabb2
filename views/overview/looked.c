/* One line on the selection: where a P last looked for work, or what an M or a G is doing. */
#include "engine/report/sentence.h"
#include "views/overview/stage_internal.h"
#include "views/widgets/chip.h"

static const char *const PLACES[] = {
    [FROM_RUNNEXT] = "runnext", [FROM_LOCAL] = "local", [FROM_GLOBAL] = "global",
    [FROM_STEAL] = "steal",     [FROM_NET] = "net",
};

enum { PLACE_COUNT = 5 };
static const From ORDERS[][PLACE_COUNT] = {
    [SEARCH_GLOBAL_FIRST] = {FROM_RUNNEXT, FROM_LOCAL, FROM_GLOBAL, FROM_NET, FROM_STEAL},
    [SEARCH_STEAL_FIRST] = {FROM_RUNNEXT, FROM_LOCAL, FROM_STEAL, FROM_GLOBAL, FROM_NET},
};

static void put_place(Pen *pen, From place, Ink ink, const char *sign)
{
    pen_format(pen, ink == ROLE_BAD ? ROLE_DIM : ink | INK_BOLD, " %s ", PLACES[place]);
    pen_text(pen, ink, sign);
    pen_text(pen, ROLE_DIM, pen->clip.width >= 72 ? " " : "");
}

/* Every place before the one where the search stands was tried in vain. */
static void put_search(Pen *pen, const Settings *settings, const Look *look)
{
    const bool found = look->state == LOOK_FOUND;
    for (size_t i = 0; i < PLACE_COUNT; i++) {
        const From place = ORDERS[settings->search][i];
        if (found && place == look->from) {
            put_place(pen, place, ROLE_GOOD, "✓");
            if (place == FROM_STEAL && look->victim != NO_ID)
                pen_format(pen, ROLE_DIM, "%sP%d", pen->clip.width >= 72 ? "from " : " ",
                           look->victim);
            return;
        }
        if (place == FROM_STEAL && look->state == LOOK_UNDER_WAY) {
            put_place(pen, place, ROLE_STEAL, "…");
            return;
        }
        if ((place != FROM_RUNNEXT || settings->runnext) && (place != FROM_STEAL || look->stealing))
            put_place(pen, place, ROLE_BAD, "✗");
    }
}

static void put_proc(Pen *pen, const Scene *scene, int32_t p)
{
    const ModelP *proc = &scene->model->ps[p];
    const Look *look = &proc->look;
    pen_format(pen, ROLE_PROC, "P%d", p);
    if (look->state == LOOK_NONE) {
        pen_text(pen, ROLE_DIM, " has not looked for work yet");
    } else if (look->state == LOOK_UNDER_WAY && !look->stealing) {
        pen_text(pen, ROLE_DIM,
                 scene->model->ended ? " has stopped" : " is about to look for work");
    } else if (look->state == LOOK_FOUND && look->from == FROM_SYSCALL) {
        pen_text(pen, ROLE_DIM, " did not look: a goroutine came back from a syscall");
    } else if (look->state == LOOK_FOUND && look->from > FROM_SYSCALL) {
        pen_text(pen, ROLE_DIM,
                 look->from == FROM_COLLECTOR ? " did not look: the collector's worker goes first"
                                              : " did not look: a goroutine went on from its wait");
    } else if (look->state == LOOK_FOUND && look->fairness) {
        pen_text(pen, ROLE_DIM, " looked:");
        put_place(pen, FROM_GLOBAL, ROLE_GOOD, "✓");
        pen_format(pen, ROLE_DIM, " first, as it does once in %u ticks",
                   scene->model->settings.global_check);
    } else {
        pen_text(pen, ROLE_DIM, " looked:");
        put_search(pen, &scene->model->settings, look);
    }
    if (target_is(scene->state->pointed, TARGET_PANE, PANE_LOOKED) && !look->fairness)
        pen_format(pen, ROLE_DIM, " tick %u", proc->tick);
}

static void write_g(Text *out, const Scene *scene, GId id)
{
    const ModelG *g = model_g(scene->model, id);
    if (!g) {
        text_add(out,
                 id <= scene->model->totals.created ? " has finished" : " has not started yet");
        return;
    }
    text_addf(out, " (%s#%u) ", model_func_name(scene->model, g->func), g->n);
    sentence_state(out, g, scene->model, scene_now(scene));
}

static void write_m(Text *out, const Scene *scene, int32_t m)
{
    const ModelM *thread = &scene->model->ms[m];
    text_add(out, " is ");
    thread_write_state(out, scene, m);
    if (thread->g != NO_G)
        text_addf(out, "%s G%u", thread->state == M_RUNNING ? "" : " with", thread->g);
    if (thread->p != NO_ID)
        text_addf(out, ", and holds P%d", thread->p);
    else
        text_add(out, ", and holds no P");
}

/* A G or an M that a caption points at may be deep in a queue or a crowd. Then it is shown here. */
static Target subject_of(const Scene *scene)
{
    const Target pointed = scene->state->pointed;
    const bool named = pointed.kind == TARGET_G || pointed.kind == TARGET_M;
    return named && !chip_is_on_screen(scene->grid, pointed) ? pointed : scene->state->selected;
}

int32_t looked_draw(const Scene *scene, Rect line)
{
    const Target selected = subject_of(scene);
    Pen pen = pen_at(scene->grid, line, 0);
    if (target_is(scene->state->pointed, TARGET_PANE, PANE_LOOKED))
        pen_text(&pen, ROLE_POINTED, " ►► ");
    pen_text(&pen, ROLE_TEXT, " ");

    char words[MAX_TEXT];
    Text text = TEXT_IN(words);
    if (selected.kind == TARGET_G) {
        chip_g(&pen, scene, selected.id, 0);
        write_g(&text, scene, selected.id);
    } else if (selected.kind == TARGET_M && selected.id < (uint32_t)scene->model->m_count) {
        chip_m(&pen, scene, (int32_t)selected.id);
        write_m(&text, scene, (int32_t)selected.id);
    } else {
        put_proc(&pen, scene, selected_proc(scene->state, scene->model));
    }
    pen_fit(&pen, ROLE_TEXT, words, line.width);
    pen_text(&pen, ROLE_TEXT, " ");
    return int_min(pen.x - line.x, line.width);
}
