#include "app/source/engine_source.h"

#include <stdlib.h>

#include "engine/base/memory.h"
#include "engine/engine.h"

typedef struct {
    Source source;
    Playlist playlist;
    Engine *engine;
    /* The act's settings with what the user has set since, which a restart keeps: whoever changes
     * the DC and starts again means to try that DC. */
    Settings settings;
} Stage;

static Engine *engine_of(Source *source)
{
    return ((Stage *)source)->engine;
}

static const Event *peek(Source *source, Nanos until)
{
    return engine_peek(engine_of(source), until);
}

static void pop(Source *source)
{
    engine_pop(engine_of(source));
}

static Nanos now(Source *source)
{
    return engine_now(engine_of(source));
}

static void set_speed(Source *source, Speed speed)
{
    engine_set_speed(engine_of(source), speed);
}

static void step(Source *source, Speed speed)
{
    engine_step(engine_of(source), speed);
}

static void idle(Source *source)
{
    engine_idle(engine_of(source));
}

static void command(Source *source, const Command *parsed, const char *line)
{
    Stage *stage = (Stage *)source;
    if (parsed->kind == COMMAND_SET) {
        Settings changed = stage->settings;
        Problem problem;
        settings_put(&changed, parsed->setting, parsed->value);
        if (settings_check(&changed, &problem))
            stage->settings = changed;
    }
    engine_command(stage->engine, line);
}

static void turn_to(Source *source, size_t act)
{
    Stage *stage = (Stage *)source;
    const Scenario *scenario = stage->playlist.acts[act];
    if (stage->engine)
        engine_stop(stage->engine);
    if (act != source->act || !stage->engine)
        stage->settings = scenario->settings;
    source->scenario = scenario;
    source->act = act;
    source->own_clock = scenario->settings.clock == CLOCK_LIVE;
    source->kind = source->own_clock ? "live" : "lockstep";
}

static void start(Source *source, size_t act, Nanos epoch)
{
    Stage *stage = (Stage *)source;
    turn_to(source, act);
    stage->engine = engine_start(source->scenario, &(EngineOptions){.settings = stage->settings,
                                                                    .epoch = epoch,
                                                                    .duration = source->duration});
}

static void destroy(Source *source)
{
    Stage *stage = (Stage *)source;
    engine_stop(stage->engine);
    playlist_free(&stage->playlist);
    free(stage);
}

Source *stage_new(Playlist playlist, Nanos duration, Nanos epoch)
{
    static const SourceCalls calls = {
        .peek = peek,
        .pop = pop,
        .free = destroy,
        .now = now,
        .set_speed = set_speed,
        .step = step,
        .idle = idle,
        .command = command,
        .start = start,
    };
    Stage *stage = memory_alloc(1, sizeof *stage);
    *stage = (Stage){.source = {.calls = &calls, .acts = playlist.count, .duration = duration},
                     .playlist = playlist};
    start(&stage->source, 0, epoch);
    return &stage->source;
}

const Scenario *stage_scenario(const Source *source, size_t act)
{
    const bool has_it = source->calls->start == start && act < source->acts;
    return has_it ? ((const Stage *)source)->playlist.acts[act] : NULL;
}

void stage_adopt(Source *source, size_t act, Engine *engine)
{
    turn_to(source, act);
    ((Stage *)source)->engine = engine;
    source->own_clock = false;
    source->kind = "lockstep";
}
