#include "tests/support/model_digest.h"

#include <stdlib.h>
#include <zlib.h>

#include "app/output/writers.h"
#include "views/view.h"

uint64_t model_digest(const Model *model)
{
    char *summary = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&summary, &size);
    write_summary_json(stream, model);
    fclose(stream);
    uint64_t hash = crc32_z(0, (const uint8_t *)summary, size);
    free(summary);

    Grid grid = {0};
    grid_resize(&grid, 132, 40);
    ViewState state = view_initial();
    state.now = model->now;
    state.selected = model->last.event.g ? (Target){TARGET_G, model->last.event.g} : state.selected;
    for (state.view = 0; state.view < VIEW_COUNT; state.view++) {
        view_draw(&grid, model, &state);
        hash = crc32_z(hash, (const uint8_t *)grid.cells, 132 * 40 * sizeof(Cell));
    }
    grid_free(&grid);
    return hash ^ model->events << 32;
}
