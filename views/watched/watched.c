/* Which views a real program has, and the line that says how far to trust them. */
#include "views/watched/watched.h"

const ViewInfo *watched_view(ViewKind view, const Model *model)
{
    const uint32_t knows = model->watched.knows;
    if (!model->watched.on)
        return NULL;
    if (view == VIEW_OVERVIEW && knows & KNOWS_ROLLS && !(knows & KNOWS_SAMPLES))
        return &DICE_VIEW;
    if (view == VIEW_SOURCE && knows & KNOWS_OUTPUT)
        return &WATCHED_OUTPUT_VIEW;
    return view == VIEW_OVERVIEW ? &WATCHED_OVERVIEW : NULL;
}

/* Go holds the scheduler's lock while it lists them, and makes several writes for each. */
static bool listing_is_a_burden(const Model *model)
{
    static const Nanos LINE_COST = 10 * MICROSECOND;
    const uint64_t samples = model->watched.totals.samples;
    const uint64_t alive = model->totals.created - model->totals.finished;
    return samples > 1 && (Nanos)alive * LINE_COST > model_elapsed(model, model->watched.sample.t) /
                                                         (Nanos)(samples - 1) / 5;
}

static void write_caveat(Text *out, const Scene *scene)
{
    const Watched *watched = &scene->model->watched;
    const bool on_dice = scene->state->view == VIEW_DICE;
    const bool on_lanes = scene->state->view == VIEW_TIMELINE;
    if (watched->knows & KNOWS_CHANGES)
        text_addf(out, "%s: it has every switch, but no queues and no steals.", watched->what);
    else if (watched->knows & KNOWS_ROLLS && (on_dice || !(watched->knows & KNOWS_SAMPLES)))
        text_add(out, "From a log, which leaves out the passes that found nothing.");
    else if (!(watched->knows & KNOWS_SAMPLES))
        text_add(out, "No sample has come: only a running Go program gives any.");
    else if (!(watched->knows & KNOWS_STATES))
        text_add(out, "Sampled, lengths only: scheddetail=1 would add Ms and Gs.");
    else if (listing_is_a_burden(scene->model))
        text_add(out, "Sampled: listing so many Gs slows the program. Sample less often.");
    else if (on_lanes)
        text_add(out, "Sampled: each state is drawn as if it lasted to the next sample.");
    else
        text_add(out, "Sampled: steals and all else between two samples are unseen.");
}

void watched_draw_caveat(const Scene *scene, Rect line)
{
    const WatchedTotals *totals = &scene->model->watched.totals;
    char losses[MAX_NAME];
    Text text = TEXT_IN(losses);
    if (totals->torn > 0)
        text_addf(&text, " %s torn ", count_label(totals->torn).text);
    if (totals->dropped_bytes > 0)
        text_add(&text, " has gaps ");
    char caveat[2 * MAX_NAME];
    text = TEXT_IN(caveat);
    write_caveat(&text, scene);
    Pen pen = pen_at(scene->grid, rect_inset(line, 1, 0), 0);
    pen_fit(&pen, ROLE_DIM, caveat, pen_room(&pen) - text_width(losses));
    pen_right(&pen, ROLE_BAD | INK_BOLD, losses);
}
