#include "tests/support/test.h"

#include "engine/base/random.h"
#include "engine/model/histogram.h"
#include "engine/model/lane.h"
#include "tests/support/script.h"

static int compare_nanos(const void *a, const void *b)
{
    return (*(const Nanos *)a > *(const Nanos *)b) - (*(const Nanos *)a < *(const Nanos *)b);
}

TEST(a_percentile_is_a_real_value_within_one_percent_above_the_true_one)
{
    enum { COUNT = 5000 };
    static Nanos values[COUNT];
    Random random = random_stream(1, 0);
    Histogram halves[2] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        values[i] = (Nanos)(random_next(&random) >> (1 + random_below(&random, 63)));
        histogram_add(&halves[i % 2], values[i]);
    }
    Histogram all = {0};
    histogram_merge(&all, &halves[0]);
    histogram_merge(&all, &halves[1]);
    qsort(values, COUNT, sizeof *values, compare_nanos);
    for (size_t percent = 1; percent <= 100; percent++) {
        const Nanos truth = values[COUNT / 100 * percent - 1];
        const Nanos told = histogram_percentile(&all, (double)percent);
        assert_in_range(told - truth, 0, truth / 100);
        assert_non_null(bsearch(&told, values, COUNT, sizeof *values, compare_nanos));
    }
    uint64_t bins[2];
    histogram_bin(&all, (Nanos[]){1000, NEVER}, bins, 2);
    assert_int_equal(bins[0] + bins[1], COUNT);
    histogram_free(&all);
    histogram_free(&halves[0]);
    histogram_free(&halves[1]);
}

TEST(a_long_lane_stays_bounded_and_keeps_its_past_evenly)
{
    enum { CYCLES = 200000, CYCLE = 1000 };
    Lane lane = {0};
    for (Nanos i = 0; i < CYCLES; i++) {
        const Span running = {
            .start = i * CYCLE, .g = 1, .func = 7, .kind = SPAN_RUNNING, .marks = i == 500};
        lane_add(&lane, running, MAX_PIECES);
        lane_add(&lane, (Span){.start = i * CYCLE + CYCLE / 4}, MAX_PIECES);
        assert_true(lane.count <= MAX_PIECES);
    }
    assert_int_equal(lane.spans[0].start, 0);
    assert_int_equal(lane_find(&lane, -1), lane.count);
    assert_int_equal(lane.spans[lane_find(&lane, 500 * CYCLE)].marks, MARK_STOLE);
    for (size_t i = 0; i + 1 < lane.count; i++) {
        assert_in_range(lane.spans[i + 1].start - lane.spans[i].start, 1, CYCLES * CYCLE / 50);
    }
    const Span *old = &lane.spans[lane_find(&lane, CYCLES * CYCLE / 3)];
    assert_int_equal(old->kind, SPAN_MANY);
    assert_int_equal(old->func, 7);
    assert_in_range(old->busy, 62, 66);
    assert_int_equal(lane.spans[lane.count - 2].kind, SPAN_RUNNING);
    free(lane.spans);
}

TEST(a_series_never_loses_a_peak)
{
    Series series = {0};
    for (uint32_t i = 1; i <= 100000; i++) {
        series_add(&series, i, i == 30000 ? 99 : i % 5, MIN_PIECES);
    }
    assert_true(series.count <= MIN_PIECES);
    assert_int_equal(series_peak(&series, -5, 1), 0);
    assert_int_equal(series_peak(&series, 30000, 30001), 99);
    assert_int_equal(series_peak(&series, 60000, 70000), 4);
    assert_int_equal(series_peak(&series, 99997, 99998), 2);
    free(series.points);
}

TEST(a_steal_marks_both_lanes_without_interrupting_the_victim)
{
    Model *model = script_model(MODEL_FULL, 2);
    script_run(model, 0, 1);
    script_fill(model, 0, 2, 3);
    PLAY(model, EV_STEAL, .t = 50, ON(1), .other = 0, GS(2));
    PLAY(model, EV_RUN, .g = 2, ON(1), .how = FROM_STEAL);
    const Span *robbed = &model->ps[0].lane.spans[lane_find(&model->ps[0].lane, 60)];
    const Span *thief = &model->ps[1].lane.spans[lane_find(&model->ps[1].lane, 60)];
    assert_true(robbed->start == 50 && robbed->marks == MARK_ROBBED && robbed->g == 1);
    assert_true(thief->kind == SPAN_RUNNING && thief->marks == MARK_STOLE && thief->g == 2);
    assert_true(thief->victim == 0 && thief->loot == 1);
    assert_int_equal(series_peak(&model->ps[0].queue, 0, 50), 2);
    assert_int_equal(series_peak(&model->ps[0].queue, 50, 60), 1);
    model_free(model);
}
