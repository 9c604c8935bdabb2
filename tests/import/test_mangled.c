#include "tests/support/test.h"

#include "engine/base/random.h"
#include "engine/record/keyframe.h"
#include "engine/report/sentence.h"
#include "tests/support/go_output.h"
#include "tests/support/imported.h"
#include "views/view.h"

/* The model must be as well formed as a keyframe, and every view must draw it. */
static void assert_usable(Model *model, Random *random)
{
    size_t size = 0;
    uint8_t *bytes = keyframe_write(model, &(ActiveCues){0}, &size);
    Keyframe keyframe = keyframe_read(bytes, size);
    assert_non_null(keyframe.model);
    keyframe_free(&keyframe);
    free(bytes);
    Grid grid = {0};
    grid_resize(&grid, 30 + (int32_t)random_below(random, 110),
                8 + (int32_t)random_below(random, 36));
    ViewState view = view_initial();
    view.view = (ViewKind)random_below(random, VIEW_COUNT);
    view_draw(&grid, model, &view);
    grid_free(&grid);
}

static void mangle(const void *original, size_t size, uint64_t seed)
{
    Random random = random_stream(seed, size);
    uint8_t *bytes = malloc(size);
    memcpy(bytes, original, size);
    for (uint32_t edits = 1 + random_below(&random, 3); edits > 0; edits--) {
        const size_t at = random_below(&random, (uint32_t)size);
        const size_t from = random_below(&random, (uint32_t)size);
        const size_t room = size - (at > from ? at : from);
        if (random_below(&random, 3) == 0)
            memmove(bytes + at, bytes + from,
                    random_below(&random, room < 80 ? (uint32_t)room : 80));
        else
            bytes[at] = (uint8_t)(random_below(&random, 2) ? random_next(&random) : bytes[at] + 1U);
    }
    Imported whole = imported_bytes(bytes, size, size, FOLLOW_NEWEST);
    Imported piecemeal = imported_bytes(bytes, size, 1 + random_below(&random, 9), FOLLOW_NEWEST);
    assert_string_equal(whole.events, piecemeal.events);
    assert_usable(whole.model, &random);
    imported_free(&whole);
    imported_free(&piecemeal);
    free(bytes);
}

TEST(mangled_input_gives_sound_events_however_it_is_fed)
{
    static TraceWriter trace;
    const char *more = getenv("GMPSCOPE_MANGLINGS");
    const uint64_t seeds = more ? strtoull(more, NULL, 10) : 300;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        trace_write_story(&trace, seed % 2 ? 22 : 26);
        mangle(trace.bytes, trace.size, seed);
        mangle(DETAILED_SAMPLES, strlen(DETAILED_SAMPLES), seed);
        mangle(LOGGED_ROLLS, strlen(LOGGED_ROLLS), seed);
    }
}

static Event garbage(Random *random, const Model *model)
{
    static const uint32_t numbers[SAMPLE_FIGURES + 9] = {4, 0, NOT_SAMPLED, 2, 2, 2, 900, 2, 3, 1};
    Event event = {.t = model->now + random_below(random, 3),
                   .kind = (uint8_t)(1 + random_below(random, EV_KIND_COUNT - 1))};
    event.how = (uint8_t)(random_below(random, 2) * random_below(random, 8));
    event.p = (int16_t)((int32_t)random_below(random, 5) - 1);
    event.m = (int16_t)((int32_t)random_below(random, 6) - 1);
    event.g = random_below(random, 8);
    event.other = (int32_t)random_below(random, 6) - 1;
    event.value = random_below(random, 4);
    event.extra = random_below(random, 64);
    event.count = SAMPLE_FIGURES + random_below(random, 10);
    if (event_payload(event.kind) == PAYLOAD_TEXT)
        event.text = "some\x1b[2J text";
    else
        event.gs = numbers;
    return event;
}

/* A recording may hold anything. */
TEST(a_watched_model_stays_sound_whatever_events_come)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = random_stream(seed, 0);
        Imported imported = imported_text(DETAILED_SAMPLES);
        Model *model = imported.model;
        uint32_t accepted = 0;
        for (uint32_t i = 1; i <= 1500; i++) {
            const Event event = garbage(&random, model);
            if (model_apply(model, &event)) {
                char buffer[MAX_TEXT];
                Text text = TEXT_IN(buffer);
                sentence_write(&text, &model->last, model);
                assert_true(text.length > 0 && !strchr(buffer, '\x1b'));
                accepted++;
            }
            if (i % 100 == 0)
                assert_usable(model, &random);
        }
        assert_in_range(accepted, 50, 1400);
        imported_free(&imported);
    }
}
