#include "tests/support/imported.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "app/output/writers.h"

static void drain(Importer *importer, Model *model, FILE *events)
{
    for (const Event *event; (event = importer_peek(importer)) != NULL; importer_pop(importer)) {
        if (!model_apply(model, event))
            fail_msg("%s", model->violation);
        write_event_json(events, event, model);
    }
}

Imported imported_bytes(const void *bytes, size_t size, size_t piece, int32_t follow)
{
    Imported imported = {.model = model_new(MODEL_FULL)};
    GoFiles files = {0};
    Importer *importer =
        importer_new(&(ImportOptions){.name = "input", .follow = follow, .files = &files});
    size_t length = 0;
    FILE *stream = open_memstream(&imported.events, &length);
    for (size_t at = 0; at < size; at += piece) {
        importer_feed(importer, (Chunk){.bytes = (const char *)bytes + at,
                                        .size = size - at < piece ? size - at : piece});
        drain(importer, imported.model, stream);
    }
    importer_finish(importer, END_DONE, "", 0);
    drain(importer, imported.model, stream);
    assert_true(importer_is_done(importer));
    assert_true(imported.model->ended ||
                (imported.model->events == 0 && importer_problem(importer)));
    fclose(stream);

    stream = open_memstream(&imported.summary, &length);
    if (imported.model->events > 0)
        write_summary_json(stream, imported.model);
    fclose(stream);
    if (importer_problem(importer))
        text_copy(imported.problem, sizeof imported.problem, importer_problem(importer)->message);
    imported.findings = importer_findings(importer);
    importer_free(importer);
    go_files_free(&files);
    return imported;
}

Imported imported_text(const char *text)
{
    return imported_bytes(text, strlen(text), 7, FOLLOW_NEWEST);
}

void imported_free(Imported *imported)
{
    model_free(imported->model);
    free(imported->events);
    free(imported->summary);
}
