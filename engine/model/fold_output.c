/* Keeps what the program printed. */
#include <string.h>

#include "engine/base/memory.h"
#include "engine/model/g_table.h"

void fold_keep_output(Model *model, const Event *event)
{
    static const char CUT[] = "…";
    Output *output = &model->output;
    if (model->detail != MODEL_FULL)
        return;
    if (output->count == output->size && output->size < OUTPUT_KEPT) {
        output->ring =
            memory_reserve(output->ring, &output->capacity, ++output->size, sizeof(OutputLine));
    }
    const ModelG *g = model_g(model, event->g);
    OutputLine *line = &output->ring[output->count++ % output->size];
    *line = (OutputLine){.t = model->now,
                         .g = g ? g->id : NO_G,
                         .func = g ? g->func : 0,
                         .home = g ? g->home : 0,
                         .on_stderr = event->kind == EV_OUTPUT && event->how == OUTPUT_STDERR};
    fold_copy_text(line->text, sizeof line->text - strlen(CUT), event);
    if (event->text && strlen(line->text) < strnlen(event->text, sizeof line->text))
        memcpy(line->text + strlen(line->text), CUT, sizeof CUT);
}

bool fold_output(Model *model, const Event *event)
{
    fold_follow_line(model, event);
    model->watched.totals.output_lines++;
    fold_keep_output(model, event);
    return true;
}
