/* The scrub bar: all the history there is on one line, with its notable moments and the playhead.
 */
#include <inttypes.h>

#include "engine/record/tape.h"
#include "views/frame/frame.h"

/* From this height on there is a row to spare; below the other there never is. */
enum { ROOMY_HEIGHT = 32, CRAMPED_HEIGHT = 12 };

static const struct {
    uint32_t character;
    Ink ink;
} SYMBOLS[] = {
    [OUTLINE_ROLL] = {L'·', ROLE_DIE},        [OUTLINE_STEAL] = {L'•', ROLE_STEAL},
    [OUTLINE_PREEMPT] = {L'!', ROLE_PREEMPT}, [OUTLINE_HANDOFF] = {L'»', ROLE_SYSCALL},
    [OUTLINE_COMMAND] = {L'+', ROLE_HEADING}, [OUTLINE_CAPTION] = {L'◇', ROLE_CAPTION},
    [OUTLINE_START] = {L'├', ROLE_TEXT},      [OUTLINE_MARK] = {L'▼', ROLE_QUESTION},
};

typedef struct {
    Nanos from, length;
    int32_t width;
} Scale;

/* When a column starts. */
static Nanos time_at(Scale scale, int32_t column)
{
    return scale.from + scale.length / scale.width * column +
           scale.length % scale.width * column / scale.width;
}

static int32_t column_of(Scale scale, Nanos t)
{
    int32_t column = 0;
    while (column + 1 < scale.width && time_at(scale, column + 1) <= t)
        column++;
    return column;
}

static void draw_track(const Scene *scene, Rect track, Scale scale)
{
    const Scrub *scrub = &scene->state->scrub;
    const int32_t playhead = column_of(scale, scene->state->now);
    for (int32_t column = 0; column < track.width; column++) {
        const bool last = column + 1 == track.width;
        const Nanos start = time_at(scale, column);
        const OutlineKind kind =
            outline_between(tape_outline(scrub->tape), start, time_at(scale, column + 1) + last);
        const int32_t x = track.x + column;
        if (kind != OUTLINE_NONE)
            grid_put(scene->grid, x, track.y, SYMBOLS[kind].character, SYMBOLS[kind].ink);
        else /* not in the borders' ink, or a divider above would join it */
            grid_put(scene->grid, x, track.y, column < playhead ? L'━' : L'─', ROLE_DIM);
        grid_add_hotspot(scene->grid, (Rect){x, track.y, 1, 1}, SCRUB_ACTION "%" PRId64,
                         last ? NEVER : start);
    }
    const Mark *mark = NULL;
    for (size_t i = 0; (mark = tape_mark_at(scrub->tape, i)); i++) {
        if (!tape_holds(scrub->tape, scrub->tip, mark->at.position))
            continue;
        const int32_t x = track.x + column_of(scale, mark->at.t);
        grid_put(scene->grid, x, track.y, SYMBOLS[OUTLINE_MARK].character,
                 SYMBOLS[OUTLINE_MARK].ink);
        grid_add_hotspot(scene->grid, (Rect){x, track.y, 1, 1}, SCRUB_ACTION "m%zu", i);
    }
    grid_put(scene->grid, track.x + playhead, track.y, L'●', ROLE_HEADING | INK_BOLD);
}

void scrub_bar_draw(const Scene *scene, Rect *area)
{
    const Scrub *scrub = &scene->state->scrub;
    const int32_t height = scene->grid->height;
    if (!scrub->tape || scene->state->bare || height < CRAMPED_HEIGHT ||
        (!scrub->wanted && (height < ROOMY_HEIGHT || scrub->only_if_wanted)))
        return;
    Rect line = rect_inset(rect_cut_bottom(area, 1), 1, 0);
    const Spot oldest = tape_oldest(scrub->tape, scrub->tip);
    const Nanos now = scene->state->now;
    const Nanos end = nanos_max(scrub->end, now);

    char label[2 * sizeof(Label)];
    Text text = TEXT_IN(label);
    if (scrub->replay && now == end)
        text_add(&text, " the end ");
    else if (scrub->replay)
        text_addf(&text, " %s left ", nanos_label(end - now).text);
    else if (scrub->in_past && now == end)
        text_add(&text, " just before ");
    else if (scrub->in_past)
        text_addf(&text, " %s ago ", nanos_label(end - now).text);
    else
        text_add(&text, " now ");
    Pen pen = pen_at(scene->grid, rect_cut_right(&line, 13), 0);
    const Rect drawn = pen_right(&pen, scrub->in_past ? ROLE_PAUSED : ROLE_DIM, label);
    grid_add_hotspot(scene->grid, drawn, "seek end");
    if (oldest.position > 0) {
        pen = pen_at(scene->grid, rect_cut_left(&line, 1), 0);
        pen_text(&pen, ROLE_DIM, "…");
    }
    draw_track(scene, line, (Scale){oldest.t, nanos_max(end - oldest.t, 0), line.width});
}

void pressed_key_draw(const Scene *scene, Rect line)
{
    char label[sizeof scene->state->pressed + 8];
    Text text = TEXT_IN(label);
    if (!scene->state->pressed[0])
        return;
    text_addf(&text, " %s ", scene->state->pressed);
    draw_fill(scene->grid, line, ROLE_BAR, ' ');
    Pen pen = pen_at(scene->grid, line, 0);
    pen_text(&pen, ROLE_BAR, " pressed ");
    pen_fit(&pen, ROLE_SELECTED | INK_BOLD, label, pen_room(&pen));
}
