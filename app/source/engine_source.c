#include "app/source/engine_source.h"

typedef struct {
    Source source;
    Playlist playlist;
    bool unattended;
    Engine *engine;
    Scenario *redrawn; /* for the run under way, or NULL */

    /* The run's settings with what the user has set since, which a restart keeps: whoever changes
     * the DC and starts again means to try that DC. */
    Settings settings;
} EngineSource;

static Engine *engine_of(Source *source)
{
    return ((EngineSource *)source)->engine;
}

static const Event *peek(Source *source, Nanos until)
{
    return engine_peek(engine_of(source), until);
}

static void pop(Source *source)
{
    engine_pop(engine_of(source));
}

static void drain(Source *source, uint32_t most, EventTaker *take, void *context)
{
    engine_drain(engine_of(source), most, take, context);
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
    EngineSource *self = (EngineSource *)source;
    if (parsed->kind == COMMAND_SET) {
        Settings changed = self->settings;
        Problem problem;
        settings_put(&changed, parsed->setting, parsed->value);
        if (settings_check(&changed, &problem))
            self->settings = changed;
    }
    engine_command(self->engine, line);
}

static void turn_to(EngineSource *self, size_t run, ClockKind clock)
{
    Source *source = &self->source;
    source->scenario = self->playlist.runs[run];
    if (run != source->run || !self->engine)
        self->settings = source->scenario->settings;
    if (self->engine)
        engine_stop(self->engine);
    source->run = run;
    source->timing = clock == CLOCK_LIVE ? TIME_OWN : TIME_VIRTUAL;
    source->kind = clock == CLOCK_LIVE ? "live" : "lockstep";
}

bool scenario_check_seeds_on(const Scenario *scenario, int64_t steps, Problem *problem)
{
    if (scenario->draw_count == 0)
        return true;
    Scenario *redrawn =
        scenario_redraw(scenario, seed_after(scenario->settings.seed, steps), problem);
    const bool good = redrawn != NULL;
    scenario_free(redrawn);
    return good;
}

const Scenario *scenario_seeds_on(const Scenario *scenario, int64_t steps, Scenario **own,
                                  int64_t *seed)
{
    Problem problem;
    *seed = seed_after(scenario->settings.seed, steps);
    *own =
        scenario->draw_count > 0 && steps != 0 ? scenario_redraw(scenario, *seed, &problem) : NULL;
    if (scenario->draw_count > 0 && !*own)
        *seed = scenario->settings.seed;
    return *own ? *own : scenario;
}

/* A setting may have been drawn too, but one that the user has changed stays. */
static Settings settings_to_start_with(const EngineSource *self)
{
    const Settings *first = &self->playlist.runs[self->source.run]->settings;
    Settings settings = self->source.scenario->settings;
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (settings_get(&self->settings, id) != settings_get(first, id))
            settings_put(&settings, id, settings_get(&self->settings, id));
    return settings;
}

static void start(Source *source, size_t run)
{
    EngineSource *self = (EngineSource *)source;
    turn_to(self, run, self->playlist.runs[run]->settings.clock);
    scenario_free(self->redrawn);
    int64_t seed = 0;
    source->scenario = scenario_seeds_on(source->scenario, source->seeds_on, &self->redrawn, &seed);
    EngineOptions options = {.settings = settings_to_start_with(self),
                             .epoch = source->now,
                             .duration = source->duration,
                             .unattended = self->unattended};
    options.settings.seed = seed;
    self->engine = engine_start(source->scenario, &options);
}

static void destroy(Source *source)
{
    if (engine_of(source))
        engine_stop(engine_of(source));
    scenario_free(((EngineSource *)source)->redrawn);
    playlist_free(&((EngineSource *)source)->playlist);
}

Source *engine_source_new(Playlist playlist, Nanos duration, bool unattended)
{
    static const SourceCalls calls = {
        .peek = peek,
        .pop = pop,
        .free = destroy,
        .now = now,
        .idle = idle,
        .drain = drain,
        .set_speed = set_speed,
        .step = step,
        .command = command,
        .start = start,
    };
    EngineSource *self = source_new(sizeof *self, &calls);
    self->source.runs = playlist.count;
    self->source.duration = duration;
    self->playlist = playlist;
    self->unattended = unattended;
    return &self->source;
}

Source *engine_source_start(Playlist playlist, Nanos duration, bool unattended)
{
    Source *source = engine_source_new(playlist, duration, unattended);
    source_start(source, 0);
    return source;
}

const Scenario *engine_source_scenario(const Source *source, size_t run)
{
    const bool has_it = source && source->calls->start == start && run < source->runs;
    return has_it ? ((const EngineSource *)source)->playlist.runs[run] : NULL;
}

void engine_source_adopt(Source *source, size_t run, Engine *engine)
{
    turn_to((EngineSource *)source, run, CLOCK_LOCKSTEP);
    ((EngineSource *)source)->engine = engine;
    source->opening = false;
    source->unanswered = 0;
}
