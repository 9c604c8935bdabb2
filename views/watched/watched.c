/* Which views a real program has, the line that says how far to trust them, and its output. */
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

void watched_draw_output(const Scene *scene, Rect area)
{
    const Watched *watched = &scene->model->watched;
    const uint64_t lines = watched->totals.output_lines;
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    text_addf(&text, "%s line%s", count_label(lines).text, lines == 1 ? "" : "s");
    area = draw_rule(scene->grid, area, ROLE_HEADING, "the program's output", figure);
    const uint64_t room = (uint64_t)int_min(area.height, OUTPUT_KEPT);
    const uint64_t first = lines > room ? lines - room : 0;
    for (uint64_t i = first; i < lines; i++) {
        const OutputLine *line = &watched->output[i % OUTPUT_KEPT];
        Pen pen = pen_at(scene->grid, area, (int32_t)(i - first));
        pen_text(&pen, ROLE_DIM, line->on_stderr ? "▌" : " ");
        pen_fit(&pen, ROLE_TEXT, line->text, area.width - 2);
    }
}

const ViewInfo WATCHED_OUTPUT_VIEW = {.draw = watched_draw_output};
