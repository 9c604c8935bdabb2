/* Who won, by how much, and what else differed. */
#include <inttypes.h>

#include "engine/report/sentence.h"
#include "views/compare/duel.h"

enum { TIE_PARTS = 100, MOST_DIFFERENCES = 3 };

static bool has_finished(const Duel *duel, int32_t side)
{
    return duel->models[side]->ended && duel->models[side]->ending == END_DONE;
}

/* "dc=21 deadlocked after 3ms" */
static void add_fate(Text *out, const Duel *duel, int32_t side)
{
    static const char *const fates[] = {
        [END_DONE] = "finished in",          [END_TIME] = "was still running after",
        [END_DEADLOCK] = "deadlocked after", [END_QUIT] = "was still running after",
        [END_LIMIT] = "hit a limit after",   [END_PANIC] = "panicked after",
        [END_CUT] = "broke off after",
    };
    text_addf(out, "%s %s %s", duel->labels[side], fates[duel->models[side]->ending],
              nanos_label(duel_elapsed(duel, side)).text);
}

static void judge_times(Verdict *verdict, Text *out, const Duel *duel)
{
    const int32_t first = duel_elapsed(duel, 1) < duel_elapsed(duel, 0);
    const Nanos quick = duel_elapsed(duel, first);
    const Nanos slow = duel_elapsed(duel, !first);
    verdict->margin = slow - quick;
    verdict->kind = verdict->margin <= slow / TIE_PARTS ? VERDICT_TIE : VERDICT_WON;
    if (verdict->margin == 0) {
        text_addf(out, "A dead heat: both finished in %s.", nanos_label(slow).text);
    } else if (verdict->kind == VERDICT_TIE) {
        text_addf(out, "A tie: %s finished just %s sooner, in %s.", duel->labels[first],
                  nanos_label(verdict->margin).text, nanos_label(quick).text);
    } else {
        verdict->winner = first;
        text_addf(out, "%s wins by %s: %s against %s", duel->labels[first],
                  nanos_label(verdict->margin).text, nanos_label(quick).text,
                  nanos_label(slow).text);
        if (quick > 0 && slow / 2 >= quick)
            text_addf(out, ", %.1f times as fast.", (double)slow / (double)quick);
        else
            text_addf(out, ", %.0f%% less time.", 100 * (double)verdict->margin / (double)slow);
    }
    /* A run is done when main returns, whatever that leaves undone. */
    const uint64_t ours = duel->models[first]->totals.finished;
    const uint64_t theirs = duel->models[!first]->totals.finished;
    if (ours != theirs)
        text_addf(out, " The work was not the same: %s finished %s goroutine%s, and %s %s.",
                  duel->labels[first], count_label(ours).text, ours == 1 ? "" : "s",
                  duel->labels[!first], count_label(theirs).text);
}

static void judge_walkover(Verdict *verdict, Text *out, const Duel *duel)
{
    verdict->kind = VERDICT_WALKOVER;
    verdict->winner = has_finished(duel, 1);
    text_addf(out, "%s wins: it finished in %s, and ", duel->labels[verdict->winner],
              nanos_label(duel_elapsed(duel, verdict->winner)).text);
    add_fate(out, duel, !verdict->winner);
    text_add(out, ".");
}

static void judge_unfinished(Verdict *verdict, Text *out, const Duel *duel)
{
    verdict->kind = VERDICT_NONE;
    if (duel_has_failed(duel, 0) || duel_has_failed(duel, 1)) {
        text_add(out, "No winner: ");
        add_fate(out, duel, 0);
        text_add(out, ", and ");
        add_fate(out, duel, 1);
        text_add(out, ".");
        return;
    }
    const int32_t ahead = duel->models[1]->totals.finished > duel->models[0]->totals.finished;
    const uint64_t more = duel->models[ahead]->totals.finished;
    const uint64_t fewer = duel->models[!ahead]->totals.finished;
    text_addf(out, "No winner: neither had ended after %s. ",
              nanos_label(duel_elapsed(duel, ahead)).text);
    if (more == fewer)
        text_addf(out, "Each had finished %s goroutine%s.", count_label(more).text,
                  more == 1 ? "" : "s");
    else
        text_addf(out, "%s had finished more goroutines: %s against %s.", duel->labels[ahead],
                  count_label(more).text, count_label(fewer).text);
}

static void add_differences(Text *out, const Duel *duel, int32_t first)
{
    Measures measures = duel_measures(duel);
    for (int32_t told = 0; told < MOST_DIFFERENCES; told++) {
        Measure *most = &measures.items[0];
        for (size_t i = 1; i < measures.count; i++)
            most = measures.items[i].contrast > most->contrast ? &measures.items[i] : most;
        if (most->contrast < NOTABLE_CONTRAST)
            break;
        if (told == 0)
            text_addf(out, "With %s:", duel->labels[first]);
        text_addf(out, "%s %s %s against %s", told > 0 ? ";" : "", most->name,
                  most->shown[first].text, most->shown[!first].text);
        most->contrast = 0;
    }
    text_add(out, out->length > 0 ? "." : "Waits, steals and threads were much the same.");
}

static void add_caveat(Text *out, const Duel *duel)
{
    const int64_t seed = duel->models[0]->settings.seed;
    if (seed == duel->models[1]->settings.seed)
        text_addf(out, "Seed %" PRId64 " is one sample", seed);
    else
        text_add(out, "Each seed is one sample");
}

Verdict duel_verdict(const Duel *duel)
{
    Verdict verdict = {.kind = VERDICT_OPEN, .winner = NO_SIDE};
    Text result = TEXT_IN(verdict.result);
    if (!duel_is_over(duel)) {
        const int32_t ended = duel->models[1]->ended;
        if (duel->models[ended]->ended) {
            add_fate(&result, duel, ended);
            text_addf(&result, ". %s is still going.", duel->labels[!ended]);
        }
        return verdict;
    }
    if (has_finished(duel, 0) && has_finished(duel, 1))
        judge_times(&verdict, &result, duel);
    else if (has_finished(duel, 0) || has_finished(duel, 1))
        judge_walkover(&verdict, &result, duel);
    else
        judge_unfinished(&verdict, &result, duel);
    Text differences = TEXT_IN(verdict.differences);
    add_differences(&differences, duel, verdict.winner == NO_SIDE ? 0 : verdict.winner);
    Text caveat = TEXT_IN(verdict.caveat);
    add_caveat(&caveat, duel);
    return verdict;
}
