#include "app/export/subject.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

/* Enough for a lesson that goes back a little. More would grow with the export's length. */
enum { HISTORY = 4 << 20 };

typedef struct {
    Subject subject;
    Player *player;
    bool recorded;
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

static void draw(const Subject *subject, Grid *grid, ViewKind view, Pane pane)
{
    ViewState state = *player_view(player_of(subject));
    if (view != VIEW_COUNT) {
        state.view = view;
        state.overlay = OVERLAY_NONE;
    }
    if (pane != PANE_COUNT)
        state.panes |= 1U << pane;
    /* The keys that ended a presentation would stay up for as long as the last frame is held. */
    if (strcmp(state.pressed, "q quit") == 0 ||
        strncmp(state.pressed, ": save", strlen(": save")) == 0)
        state.pressed[0] = '\0';
    view_draw(grid, player_model(player_of(subject)), &state);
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
        .animating = view->spotlight.on && view->spotlight.progress < SPOTLIGHT_DONE,
        .finished = player_is_finished(player) || player_has_quit(player),
    };
}

static Glance glance(const Subject *subject)
{
    return subject_glance_at(player_of(subject));
}

static bool describe_mark(const Subject *subject, size_t index, SubjectMark *mark)
{
    const Mark *found = tape_mark_at(player_tape(player_of(subject)), index);
    if (!found)
        return false;
    *mark = (SubjectMark){.t = found->at.t, .state = player_mark_state(player_of(subject), index)};
    text_copy(mark->name, sizeof mark->name, found->name);
    return true;
}

static void pin(Subject *subject, Nanos t)
{
    player_pin(player_of(subject), t);
}

/* If the jump fails, playing still gets there. */
static void skip(Subject *subject, Nanos t)
{
    Problem problem;
    if (((Played *)subject)->recorded)
        player_seek(player_of(subject), (Spot){NO_POSITION, t}, &problem);
}

static void destroy(Subject *subject)
{
    player_free(player_of(subject));
    free(subject);
}

Subject *subject_of_source(Source *source, const Theme *theme, bool explore)
{
    static const SubjectCalls calls = {.update = update,
                                       .draw = draw,
                                       .glance = glance,
                                       .mark = describe_mark,
                                       .skip = skip,
                                       .pin = pin,
                                       .free = destroy};
    Played *played = memory_alloc(1, sizeof *played);
    const PlayerOptions options = {
        .theme = *theme, .unattended = true, .history_bytes = HISTORY, .explore = explore};
    played->subject.calls = &calls;
    played->recorded = source->tape != NULL;
    played->player = player_new(source, &options, 0);
    return &played->subject;
}
