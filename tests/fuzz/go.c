/* Targets for what real Go writes. Both feed one importer; the seeds lead to its two readers. */
#include <stdlib.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "engine/import/import.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/target.h"
#include "tests/support/go_output.h"

static bool run(const uint8_t *bytes, size_t size)
{
    const size_t piece = size % 3 == 0 ? 61 : size;
    GoFiles files = {0};
    Importer *importer = importer_new(&(ImportOptions){.name = "fuzz", .files = &files});
    Model *model = model_new(MODEL_FULL);
    for (size_t fed = 0; !importer_is_done(importer);) {
        const Event *event = importer_peek(importer);
        if (event) {
            REQUIRE(model_apply(model, event));
            exercise_event(model, event);
            importer_pop(importer);
        } else if (fed < size) {
            const size_t length = size - fed < piece ? size - fed : piece;
            importer_feed(importer, (Chunk){.bytes = (const char *)bytes + fed, .size = length});
            fed += length;
        } else {
            importer_finish(importer, END_DONE, "", 0);
        }
    }
    if (model->p_count > 0)
        exercise_views(model, size);
    const Problem *problem = importer_problem(importer);
    const bool fine = !problem || exercise_problem(problem);
    model_free(model);
    importer_free(importer);
    go_files_free(&files);
    return fine;
}

static void sow_texts(Sower *sower)
{
    sow_text(sower, DETAILED_SAMPLES);
    sow_text(sower, LOGGED_ROLLS);
    sow_text(sower, "SCHED 0ms: gomaxprocs=2 idleprocs=1 threads=4 spinningthreads=0 "
                    "idlethreads=1 runqueue=3 [2 0]\n"
                    "web-1 | SCHED 100ms: gomaxprocs=2 idleprocs=0 threads=5 spinningthreads=1 "
                    "needspinning=0 idlethreads=0 runqueue=0 [ 1 4 ] schedticks=[ 9 7 ]\n");
}

static void sow_traces(Sower *sower)
{
    static const uint32_t versions[] = {22, 23, 25, 26};
    TraceWriter *trace = memory_alloc(1, sizeof *trace);
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        trace_write_story(trace, versions[i]);
        sower->take(sower, trace->bytes, trace->size);
    }
    free(trace);
}

const FuzzTarget FUZZ_GO_TEXT = {"go-text", run, sow_texts};
const FuzzTarget FUZZ_GO_TRACE = {"go-trace", run, sow_traces};
