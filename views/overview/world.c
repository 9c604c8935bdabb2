/* What holds up the whole program: the collector, a quota, or too few cores. */
#include "views/overview/stage_internal.h"

/* Each of these writes a longer or a shorter form, and returns its ink. */

static Ink write_pause(Text *out, const Scene *scene, bool longer)
{
    const Model *model = scene->model;
    int32_t first = NO_ID;
    int32_t count = 0;
    for (int32_t p = model->p_count - 1; p >= 0; p--) {
        if (model_world_awaits(model, p)) {
            first = p;
            count++;
        }
    }
    text_add(out, count == 0 ? "‖ THE WORLD IS STOPPED"
                  : longer   ? "‖ THE WORLD WAITS FOR"
                             : "‖ GC WAITS FOR");
    if (count > 0)
        text_addf(out, " P%d", first);
    if (count > 1)
        text_addf(out, longer ? " and %d more" : " +%d", count - 1);
    const ModelG *g = count == 1 ? model_g(model, model->ps[first].g) : NULL;
    if (g && longer)
        text_addf(out, ", which runs G%u", g->id);
    if (longer)
        text_addf(out, " · %s", nanos_label(scene_now(scene) - model->watched.paused_since).text);
    return ink_label_on(ROLE_BAD);
}

static Ink write_throttling(Text *out, const Scene *scene, bool longer)
{
    const Nanos left = nanos_max(scene->model->machine.throttled_until - scene_now(scene), 0);
    text_add(out, "‖ THROTTLED");
    if (longer)
        text_addf(out, ": the quota is used up for %s more", nanos_label(left).text);
    return ink_label_on(ROLE_BAD);
}

static Ink write_machine(Text *out, const Model *model, bool longer)
{
    const Settings *settings = &model->settings;
    if (settings->cores != 0)
        text_addf(out, "%d core%s", settings->cores, settings->cores == 1 ? "" : "s");
    if (settings->quota != 0)
        text_addf(out, "%squota %s", out->length > 0 ? ", " : "",
                  setting_label(SETTING_QUOTA, settings->quota).text);
    const uint32_t waiting = model->ended ? 0 : model->machine.off_core;
    if (waiting > 0 && out->length > 0)
        text_addf(out, ": %u %swait%s", waiting,
                  !longer        ? ""
                  : waiting == 1 ? "thread "
                                 : "threads ",
                  waiting == 1 ? "s" : "");
    return waiting > 0 ? ink_label_on(ROLE_BAD) : ROLE_TEXT;
}

static Ink write_state(Text *out, const Scene *scene, bool longer)
{
    const Model *model = scene->model;
    if (model->ended)
        return write_machine(out, model, longer);
    if (model->machine.throttled)
        return write_throttling(out, scene, longer);
    if (model->watched.paused)
        return write_pause(out, scene, longer);
    if (!model->watched.marking)
        return write_machine(out, model, longer);
    text_add(out, longer ? "GC MARKS, beside the program" : "GC MARKS");
    return ink_label_on(ROLE_CRIT);
}

int32_t world_draw(const Scene *scene, Rect line)
{
    for (int32_t longer = 1; longer >= 0; longer--) {
        char words[2 * MAX_NAME] = "";
        Text text = TEXT_IN(words);
        const Ink ink = write_state(&text, scene, longer);
        Pen pen = pen_at(scene->grid, line, 0);
        if (text.length > 0 && text_width(words) + 2 <= line.width)
            return pen_format(&pen, ink | INK_BOLD, " %s ", words).width + 1;
    }
    return 0;
}
