#include "app/export/subject.h"

#include <stdlib.h>

#include "engine/base/memory.h"

typedef struct {
    Subject subject;
    Player *player;
} Played;

static Player *player_of(const Subject *subject)
{
    return ((const Played *)subject)->player;
}

static Nanos update(Subject *subject, Nanos wall, Nanos limit)
{
    player_stop_at(player_of(subject), limit);
    return player_update(player_of(subject), wall);
}

static void draw(const Subject *subject, Grid *grid)
{
    player_draw(player_of(subject), grid);
}

Glance subject_glance_at(const Player *player)
{
    const Model *model = player_model(player);
    const ViewState *view = player_view(player);
    return (Glance){
        .now = view->now,
        .events = model->events,
        .title = model->title[0] ? model->title : model->scenario,
        .caption = view->caption,
        .violation = model->violation,
        .theme = player_theme(player),
        .view = view->view,
        .animating = view->spotlight.on && view->spotlight.progress < SPOTLIGHT_DONE,
        .finished = player_is_finished(player) || player_has_quit(player),
    };
}

static Glance glance(const Subject *subject)
{
    return subject_glance_at(player_of(subject));
}

static bool command(Subject *subject, const char *line, Problem *problem)
{
    return player_do(player_of(subject), line, problem);
}

static void destroy(Subject *subject)
{
    player_free(player_of(subject));
    free(subject);
}

Subject *subject_of_source(Source *source, const Theme *theme)
{
    static const SubjectCalls calls = {
        .update = update, .draw = draw, .glance = glance, .command = command, .free = destroy};
    Played *played = memory_alloc(1, sizeof *played);
    *played = (Played){
        {&calls}, player_new(source, &(PlayerOptions){.theme = *theme, .unattended = true}, 0)};
    return &played->subject;
}
