/* Sentences about how the run ended. */
#include <stdlib.h>

#include "engine/base/memory.h"
#include "engine/model/cycles.h"
#include "engine/report/sentence.h"

enum { GROUPS_NAMED = 5 };

/* Goroutines of one function that are alike. */
typedef struct {
    const ModelG *first;
    GId gs[GS_NAMED];
    uint32_t count;
} Group;

typedef struct {
    Group items[GROUPS_NAMED];
    size_t count;
    uint64_t others;
} Groups;

static bool same_wait(const ModelG *a, const ModelG *b, bool by_line)
{
    return a->reason == b->reason && a->object == b->object && (!by_line || a->line == b->line);
}

/* Keeps the lowest ids, in order. */
static void add_member(Group *group, GId id)
{
    for (uint32_t i = 0; i < GS_NAMED; i++) {
        if (i == group->count || id < group->gs[i]) {
            const GId later = group->gs[i];
            group->gs[i] = id;
            id = later;
        }
        if (i == group->count)
            break;
    }
    group->count++;
}

/* All that are alive, by function; or those that wait, by function and by what they wait for.
 * `told` is NULL, or says for each Slot whether to leave it out. */
static Groups group_gs(const Model *model, bool by_wait, const bool *told)
{
    Groups groups = {0};
    for (size_t slot = 1; slot < model->g_capacity; slot++) {
        const ModelG *g = &model->gs[slot];
        if ((by_wait ? g->place != G_WAITING : g->place == G_FREE) || (told && told[slot]) ||
            model->funcs[g->func].of_runtime)
            continue;
        size_t i = 0;
        while (i < groups.count &&
               (groups.items[i].first->func != g->func ||
                (by_wait && !same_wait(groups.items[i].first, g, model_is_probed(model)))))
            i++;
        if (i == GROUPS_NAMED) {
            groups.others++;
            continue;
        }
        if (i == groups.count)
            groups.items[groups.count++].first = g;
        add_member(&groups.items[i], g->id);
    }
    return groups;
}

static void add_holder(Text *out, const ModelG *waiter, const Model *model)
{
    if (waiter->reason != WAIT_MUTEX || (uint32_t)waiter->object >= model->mutexes.count)
        return;
    const GId holder = model->mutexes.items[waiter->object].holder;
    if (holder != NO_G)
        text_addf(out, model_g(model, holder) ? ", which G%u holds" : ", which G%u never unlocked",
                  holder);
}

static void add_place(Text *out, const ModelG *g, const Model *model)
{
    const Place place = program_place(&model->program, g->line);
    if (place.file)
        text_addf(out, " at %s:%u", place.file, place.line);
}

static void add_groups(Text *out, const Model *model, bool by_wait, const bool *told)
{
    const Groups groups = group_gs(model, by_wait, told);
    for (size_t i = 0; i < groups.count; i++) {
        const Group *group = &groups.items[i];
        text_add(out, i > 0 ? "; " : " ");
        sentence_gs(out, group->gs, group->count, GS_NAMED);
        text_addf(out, " (%s)", model_func_name(model, group->first->func));
        if (by_wait) {
            text_add(out, " ");
            sentence_wait_of(out, group->first, model, group->count > 1);
            add_place(out, group->first, model);
            add_holder(out, group->first, model);
        }
    }
    if (groups.others > 0)
        text_addf(out, "; and %s more", count_label(groups.others).text);
    text_add(out, groups.count > 0 ? "." : "");
}

/* Go reports a deadlock only when all goroutines are in it, so main can end beside one. */
static void add_unreported_deadlock(Text *out, const Model *model)
{
    const size_t count = cycles_count_gs(model);
    if (count > 0)
        text_addf(out, ", but with %s goroutine%s in a deadlock", count_label(count).text,
                  count > 1 ? "s" : "");
}

static void add_done(Text *out, const Model *model, const char *elapsed)
{
    const uint64_t created = model->totals.created;
    if (created == 0) {
        text_add(out, "Done: there was no goroutine to run.");
    } else if (created == model->totals.finished) {
        text_addf(out, "Done in %s: ", elapsed);
        if (created == 1)
            text_add(out, "its one goroutine finished.");
        else
            text_addf(out, "all %s goroutines finished.", count_label(created).text);
    } else {
        text_addf(out, "Done in %s", elapsed);
        add_unreported_deadlock(out, model);
        text_add(out, ". As in Go, the end of main cut off");
        add_groups(out, model, false, NULL);
    }
}

static void add_program_done(Text *out, const Model *model, const char *elapsed)
{
    text_addf(out, "Done in %s", elapsed);
    add_unreported_deadlock(out, model);
    text_addf(out, ": %s.", model->end_message);
    if (group_gs(model, false, NULL).count > 0) {
        text_add(out, " That cut off");
        add_groups(out, model, false, NULL);
    }
}

static void add_cycles_in_full(Text *out, const Model *model, const Cycles *cycles)
{
    for (size_t i = 0; i < cycles->count; i++) {
        const CycleLink *link = &cycles->links[i];
        if (link->length == 0)
            text_add(out, "; ");
        else
            text_addf(out, "%s cycle: ", i == 0 ? " There is a" : ". There is another");
        text_addf(out, "G%u (%s) holds %s and waits for %s", link->g->id,
                  model_func_name(model, link->g->func), model_mutex_name(model, link->holds),
                  link->g->object == link->holds ? "it again"
                                                 : model_mutex_name(model, link->g->object));
        add_place(out, link->g, model);
    }
    text_add(out, ".");
}

static void add_cycles_in_short(Text *out, const Cycles *cycles)
{
    for (const CycleLink *first = cycles->links; first < cycles->links + cycles->count;
         first += first->length) {
        for (uint32_t i = 0; i < first->length; i++) {
            const char *before = i == 0 ? " " : i + 1 < first->length ? ", " : ", and ";
            text_addf(out, "%sG%u %sfor G%u", before, first[i].g->id, i == 0 ? "waits " : "",
                      first[(i + 1) % first->length].g->id);
        }
        text_add(out, ".");
    }
}

static void add_those_outside(Text *out, const Model *model, const Cycles *cycles)
{
    bool *in_cycle = memory_alloc(model->g_capacity, sizeof(bool));
    for (size_t i = 0; i < cycles->count; i++)
        in_cycle[cycles->links[i].g - model->gs] = true;
    add_groups(out, model, true, in_cycle);
    free(in_cycle);
}

/* If the text is full, takes back what was added since `before`, and returns true. */
static bool undo_if_cut(Text *out, Text before)
{
    enum { LONGEST_CHARACTER = 4 };
    if (out->length + LONGEST_CHARACTER < out->size)
        return false;
    *out = before;
    out->data[out->length] = '\0';
    return true;
}

/* A cycle is told whole or not at all, in the fullest form that there is room for. */
static void add_deadlock(Text *out, const Model *model, const char *elapsed)
{
    const Cycles cycles = cycles_find(model);
    text_addf(out, "Deadlock after %s:", elapsed);
    const Text bare = *out;
    text_addf(out, " %s.",
              model->end_message[0] ? model->end_message : "all goroutines are asleep");
    if (cycles.count == 0) {
        add_groups(out, model, true, NULL);
        return;
    }
    add_cycles_in_full(out, model, &cycles);
    if (!undo_if_cut(out, bare)) {
        const Text with_cycles = *out;
        add_those_outside(out, model, &cycles);
        undo_if_cut(out, with_cycles);
    } else {
        add_cycles_in_short(out, &cycles);
        if (undo_if_cut(out, bare))
            text_addf(out, " %s goroutines wait for each other; view sync shows how.",
                      count_label(cycles.count).text);
    }
    free(cycles.links);
}

static void add_watched_ending(Text *out, const Model *model, const char *elapsed)
{
    text_add(out, !model->ended               ? "Still watching"
                  : model->ending == END_DONE ? "Watched to the end"
                                              : "Stopped");
    if (watched_knows(&model->watched, KNOWS_TIME))
        text_addf(out, " after %s", elapsed);
    text_addf(out, "%s%s.", model->end_message[0] ? ": " : "", model->end_message);
}

static void add_effect(Text *out, const char *cause, Nanos added)
{
    text_addf(out, "%s %s %s", cause, added > 0 ? "cost" : "saved",
              nanos_label(added > 0 ? added : -added).text);
}

void sentence_score(Text *out, Score score, Nanos elapsed)
{
    text_addf(out, "%s against plain Go's %s: %s points. ", nanos_label(elapsed).text,
              nanos_label(score.go).text, number_label(score_points(score.go, elapsed)).text);
    add_effect(out, "Luck", score.same_dice - score.careless);
    add_effect(out, ", and the choices", elapsed - score.same_dice);
    text_add(out, ".");
}

void sentence_ending(Text *out, const Model *model)
{
    const Label elapsed = nanos_label(model_elapsed(model, model->now));
    if (model->watched.on) {
        add_watched_ending(out, model, elapsed.text);
    } else if (model->ended && model->ending == END_DONE && model->score.go > 0) {
        text_add(out, "Done in ");
        sentence_score(out, model->score, model_elapsed(model, model->now));
    } else if (model->ended && model->ending == END_DONE) {
        (model_is_probed(model) ? add_program_done : add_done)(out, model, elapsed.text);
    } else if (model->ended && model->ending == END_DEADLOCK) {
        add_deadlock(out, model, elapsed.text);
    } else if (model->ended && model->ending == END_PANIC && model->end_is_fatal) {
        text_addf(out, "Fatal error after %s in %s.", elapsed.text, model->end_message);
    } else if (model->ended && model->ending >= END_LIMIT) {
        text_addf(out,
                  model->ending == END_PANIC ? "Panic after %s in %s." : "Stopped after %s: %s.",
                  elapsed.text, model->end_message[0] ? model->end_message : "no cause was given");
    } else {
        const char *opening = model->ending == END_TIME ? "Time was up" : "Stopped";
        text_addf(out, "%s after %s, with %s of %s goroutines finished.",
                  model->ended ? opening : "Still running", elapsed.text,
                  count_label(model->totals.finished).text,
                  count_label(model->totals.created).text);
    }
}

char *sentence_ending_whole(const Model *model)
{
    enum { LONGEST_LINK = 6 * MAX_NAME, THE_REST = 4 * MAX_TEXT };
    const size_t links = model->ending == END_DEADLOCK ? model->mutexes.count : 0;
    const size_t size = THE_REST + links * LONGEST_LINK;
    Text text = text_in(memory_resize(NULL, size, 1), size);
    sentence_ending(&text, model);
    return text.data;
}

void sentence_distortion(Text *out, const Model *model)
{
    text_addf(out,
              "The figures are distorted: the machine cannot keep up at this speed. Its threads "
              "were late for %s of the run; lower the speed, or use --lockstep.",
              share_label(model_overdue_share(model)).text);
}
