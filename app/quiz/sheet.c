#include "app/quiz/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "app/output/headless.h"
#include "app/source/engine_source.h"
#include "app/source/loop.h"
#include "engine/base/memory.h"
#include "engine/base/version.h"
#include "engine/report/sentence.h"

enum { MOST_ENTRIES = 100000 }; /* events and cues */

typedef struct {
    Sink sink;
    Source *source;
    const Scenario *scenario;
    uint32_t entries;

    json_t *said;    /* for each of the scenario's `quiz`, the text of each time that it fired */
    json_t *lengths; /* for each G by its id, its entry of the sheet or null */
    json_t *rolls, *victims; /* likewise for each P */
    json_t *steps;
    json_t *interrupted; /* for each G by its id, whether it has work to resume */
} Taker;

/* jansson's calls take a NULL from an allocation that failed, and fail in turn. */
static void append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) != 0)
        memory_exhausted();
}

static void put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0)
        memory_exhausted();
}

static json_t *item_at(json_t *array, size_t index)
{
    while (json_array_size(array) <= index)
        append(array, json_null());
    return json_array_get(array, index);
}

static void set_item(json_t *array, size_t index, json_t *item)
{
    (void)item_at(array, index);
    if (json_array_set_new(array, index, item) != 0)
        memory_exhausted();
}

/* Adds the item to a P's or a G's list under that key. `fresh` is its entry if it has none yet. */
static void add_to_entry(json_t *entries, size_t index, json_t *fresh, const char *key,
                         json_t *item)
{
    if (json_is_null(item_at(entries, index))) {
        put(fresh, key, json_array());
        set_item(entries, index, json_incref(fresh));
    }
    json_decref(fresh);
    append(json_object_get(item_at(entries, index), key), item);
}

static json_t *without_nulls(json_t *entries)
{
    json_t *array = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!json_is_null(json_array_get(entries, i)))
            append(array, json_incref(json_array_get(entries, i)));
    return array;
}

/* --- What the run draws --- */

static bool is_drawn_at(const Scenario *scenario, int32_t func, uint32_t line)
{
    for (const Op *op = &scenario->ops[scenario->funcs[func].entry]; op->kind != OP_EXIT; op++)
        if (op->line == line && op->shortest != op->longest)
            return true;
    return false;
}

static void note_length(Taker *taker, const Event *event, const char *statement, Nanos length)
{
    const Model *model = taker->source->model;
    const ModelG *g = model_g(model, event->g);
    if (g && is_drawn_at(taker->scenario, g->func, event->line))
        add_to_entry(taker->lengths, g->id,
                     json_pack("{sI ss sI}", "g", (json_int_t)g->id, "func",
                               model_func_name(model, g->func), "n", (json_int_t)g->n),
                     "lengths",
                     json_pack("{ss sI}", "statement", statement, "length_ns", (json_int_t)length));
}

static void note_work(Taker *taker, const Event *event)
{
    if (!json_is_true(item_at(taker->interrupted, event->g)))
        note_length(taker, event, event->how == WORK_CPU ? "cpu" : "spin", event->value);
    set_item(taker->interrupted, event->g, json_false());
}

/* The lower of two dice comes first, so that the sheet does not say which one counts. */
static json_t *faces_of(const Event *roll)
{
    const json_int_t face = roll_face(roll);
    const json_int_t dropped = roll_dropped(roll);
    return dropped == 0 ? json_pack("[I]", face)
                        : json_pack("[II]", face < dropped ? face : dropped,
                                    face < dropped ? dropped : face);
}

static void note_search(Taker *taker, const Event *event)
{
    const Settings *settings = &taker->source->model->settings;
    if (event->kind == EV_ROLL)
        add_to_entry(taker->rolls, (size_t)event->p, json_pack("{si}", "p", event->p), "faces",
                     faces_of(event));
    const bool new_victim = event->kind == EV_STEAL || event->how == ROLL_FAILED;
    if (new_victim && settings->procs > 2 && settings->steal == STEAL_HALF)
        add_to_entry(taker->victims, (size_t)event->p, json_pack("{si}", "p", event->p), "victims",
                     json_integer(event->other));
}

static void before(Sink *sink, const Source *source, const Event *event)
{
    Taker *taker = (Taker *)sink;
    const bool blocked = event->kind == EV_SYSCALL && event->how == SYSCALL_BY_BLOCK;
    if (event->kind == EV_WORK)
        note_work(taker, event);
    else if ((event->kind == EV_PREEMPT || blocked) &&
             event->t < source->model->ps[event->p].work_end)
        set_item(taker->interrupted, event->g, json_true());
    else if (event->kind == EV_SYSCALL && !blocked)
        note_length(taker, event, "syscall", event->value - event->t);
    else if (event->kind == EV_PARK && (event->how == WAIT_SLEEP || event->how == WAIT_NET))
        note_length(taker, event, event->how == WAIT_NET ? "net" : "sleep",
                    event->value - event->t);
    else if (event->kind == EV_ROLL || event->kind == EV_STEAL)
        note_search(taker, event);
}

/* --- Steps and answers --- */

static void after(Sink *sink, const Source *source, const Event *event)
{
    Taker *taker = (Taker *)sink;
    if (event_weight(event) == WEIGHT_QUIET || event->kind == EV_COMMAND || event->kind == EV_SLEEP)
        return;
    char buffer[2 * MAX_TEXT];
    Text sentence = TEXT_IN(buffer);
    sentence_write(&sentence, &source->model->last, source->model);
    append(taker->steps, json_pack("{sI ss}", "t_ns", (json_int_t)event->t, "text", buffer));
}

/* Sink.cue would not say which of them it is. */
static void note_waiting_cue(Sink *sink, const Source *source, bool idle)
{
    (void)source;
    Taker *taker = (Taker *)sink;
    taker->entries += !idle;
    sink->done = taker->entries > MOST_ENTRIES;
    const Event *cue = source_cue(taker->source);
    if (cue)
        append(json_array_get(taker->said, cue->line - 1),
               json_string(cue->text + strcspn(cue->text, " ") + 1));
}

static json_t *joined(const json_t *values)
{
    size_t size = sizeof "none";
    for (size_t i = 0; i < json_array_size(values); i++)
        size += json_string_length(json_array_get(values, i)) + strlen(", ");
    Text text = text_in(memory_alloc(size, 1), size);
    for (size_t i = 0; i < json_array_size(values); i++) {
        text_add(&text, i > 0 ? ", " : "");
        text_add(&text, json_string_value(json_array_get(values, i)));
    }
    json_t *answer = json_string(text.length > 0 ? text.data : "none");
    free(text.data);
    return answer;
}

/* Adds the answers that follow the question at this index. */
static void add_answer(json_t *question, const Taker *taker, size_t index)
{
    const Scenario *scenario = taker->scenario;
    json_t *values = json_array();
    size_t next = index + 1;
    for (; next < scenario->quiz_count && scenario->quiz[next].command_kind != COMMAND_ASK; next++)
        if (json_array_extend(values, json_array_get(taker->said, next)) != 0)
            memory_exhausted();
    put(question, "answer", next > index + 1 ? joined(values) : json_null());
    put(question, "values", values);
}

static json_t *questions_of(const Taker *taker, bool answers)
{
    json_t *questions = json_array();
    json_int_t number = 0;
    for (size_t i = 0; i < taker->scenario->quiz_count; i++) {
        json_t *text = json_array_get(json_array_get(taker->said, i), 0);
        const bool asks = taker->scenario->quiz[i].command_kind == COMMAND_ASK;
        number += asks;
        if (!asks || !text)
            continue;
        json_t *question = json_pack("{sI sO}", "number", number, "question", text);
        if (answers)
            add_answer(question, taker, i);
        append(questions, question);
    }
    return questions;
}

static json_t *sheet_of(const Taker *taker, bool answers)
{
    const Scenario *scenario = taker->scenario;
    json_t *draws = json_object();
    for (size_t i = 0; i < scenario->draw_count; i++)
        put(draws, scenario->draws[i].name, json_string(scenario->draws[i].value));
    const Label seed = number_label(scenario->settings.seed);
    json_t *sheet = json_pack(
        "{ss ss ss ss ss sI sI so ss}", "version", GMPSCOPE_VERSION, "scenario", scenario->name,
        "title", scenario->title, "part", taker->source->model->part, "id",
        scenario->seed_word ? scenario->seed_word : seed.text, "seed",
        (json_int_t)scenario->settings.seed, "for_ns", (json_int_t)taker->source->duration, "draws",
        draws, "program", scenario->listing);
    put(sheet, "goroutines", without_nulls(taker->lengths));
    put(sheet, "rolls", without_nulls(taker->rolls));
    put(sheet, "searches", without_nulls(taker->victims));
    put(sheet, "questions", questions_of(taker, answers));
    if (answers)
        put(sheet, "steps", json_incref(taker->steps));
    return sheet;
}

/* --- The run --- */

/* A copy that shares all but its cues: the engine's, and the quiz in the place of the screen's. The
 * line of one of the quiz is its index, from 1. */
static Scenario with_quiz_as_cues(const Scenario *scenario)
{
    Scenario copy = *scenario;
    copy.cues = memory_alloc(scenario->cue_count + scenario->quiz_count, sizeof(Cue));
    copy.cue_count = 0;
    for (size_t i = 0; i < scenario->cue_count; i++)
        if (scenario->cues[i].for_engine)
            copy.cues[copy.cue_count++] = scenario->cues[i];
    for (size_t i = 0; i < scenario->quiz_count; i++) {
        copy.cues[copy.cue_count] = scenario->quiz[i];
        copy.cues[copy.cue_count++].line = (uint32_t)i + 1;
    }
    return copy;
}

static bool check_quiz(const Scenario *scenario, Problem *problem)
{
    if (scenario->quiz_count == 0) {
        problem_set(problem, "there is no `question` line; 'gmpscope show quiz-order' prints a "
                             "quiz to start from");
        return problem_at(problem, scenario->file, 0);
    }
    for (const Op *op = scenario->ops; op < scenario->ops + scenario->op_count; op++) {
        if (op->kind == OP_SLEEP && op->shortest == 0 && op->longest > 0)
            problem_set(problem, "a sleep of 0 leaves no trace for the sheet to list; start the "
                                 "range above 0");
        else if (op->kind == OP_CASE_AFTER && op->shortest != op->longest)
            problem_set(problem, "a timeout that is not reached leaves no trace for the sheet to "
                                 "list; give it one length, which may be a `draw`");
        else
            continue;
        return problem_at(problem, scenario->file, op->line);
    }
    return true;
}

/* A deadlock or a panic may be what the quiz is about. */
static bool check_run(const Taker *taker, Problem *problem)
{
    const Model *model = taker->source->model;
    if (taker->sink.done) {
        problem_set(problem,
                    "the run has more than %s events, too many for paper; shorten it, or end it "
                    "with --for",
                    count_label(MOST_ENTRIES).text);
        return problem_at(problem, taker->scenario->file, 0);
    }
    return (!model->violation[0] && model->ending != END_LIMIT) ||
           !headless_run_failed(model, taker->scenario->file, problem);
}

json_t *sheet_make(const Scenario *scenario, Nanos duration, bool answers, Problem *problem)
{
    if (!check_quiz(scenario, problem))
        return NULL;
    Scenario copy = with_quiz_as_cues(scenario);
    Scenario *runs[] = {&copy};
    Taker taker = {
        .sink = {.before = before, .after = after, .poll = note_waiting_cue, .wants_all = true},
        .source = engine_source_start((Playlist){runs, 1, .borrowed = true}, duration, true),
        .scenario = scenario};
    json_t **const lists[] = {&taker.said,    &taker.lengths, &taker.rolls,
                              &taker.victims, &taker.steps,   &taker.interrupted};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        *lists[i] = json_array();
    for (size_t i = 0; i < scenario->quiz_count; i++)
        append(taker.said, json_array());

    loop_run(taker.source, &taker.sink);
    json_t *sheet = check_run(&taker, problem) ? sheet_of(&taker, answers) : NULL;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        json_decref(*lists[i]);
    source_free(taker.source);
    free(copy.cues);
    return sheet;
}
