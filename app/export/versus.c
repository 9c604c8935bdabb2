/* A comparison as a subject. */
#include <stdlib.h>

#include "app/export/subject.h"
#include "engine/base/memory.h"

typedef struct {
    Subject subject;
    Match *match;
} Versus;

static Match *match_of(const Subject *subject)
{
    return ((const Versus *)subject)->match;
}

static Nanos update(Subject *subject, Nanos wall, Nanos limit)
{
    return match_update(match_of(subject), wall, limit);
}

static void draw(const Subject *subject, Grid *grid, ViewKind view, Pane pane)
{
    (void)view;
    (void)pane;
    comparison_draw(grid, match_comparison(match_of(subject)));
}

/* The verdict counts as a caption, so that it gets its mark and its still. */
static Glance glance(const Subject *subject)
{
    const Spectacle *match = match_spectacle(match_of(subject));
    const SpectacleState state = match->calls->state(match);
    const Comparison *comparison = match_comparison(match_of(subject));
    const Duel *duel = &comparison->duel;
    return (Glance){.now = duel->now,
                    .events = duel->models[0]->events + duel->models[1]->events,
                    .title = comparison->title,
                    .caption = duel_is_over(duel) ? "The verdict" : comparison->premise,
                    .violation = state.violation ? state.violation : "",
                    .theme = state.theme,
                    .finished = duel_is_over(duel)};
}

static void destroy(Subject *subject)
{
    match_free(match_of(subject));
    free(subject);
}

Subject *subject_of_match(Match *match)
{
    static const SubjectCalls calls = {
        .update = update, .draw = draw, .glance = glance, .free = destroy};
    Versus *versus = memory_alloc(1, sizeof *versus);
    *versus = (Versus){{&calls}, match};
    return &versus->subject;
}
