#include "engine/engine.h"

#include <stdlib.h>
#include <time.h>

#include "engine/base/fatal.h"
#include "engine/host/director.h"
#include "engine/host/platform/live.h"
#include "engine/rivals.h"

enum { EVENTS_IN_A_BATCH = 256 };

/* The stream's size. In lockstep the reader reads after every batch. On the live clock it may be
 * busy for a few milliseconds, and more room makes a flood faster; but a key waits for all that is
 * in the stream to be read. */
enum { LOCKSTEP_CELLS = 1 << 10, ATTENDED_CELLS = 1 << 16, UNATTENDED_CELLS = 1 << 18 };

struct Engine {
    Host *host;
    Stream *stream;
    Clock *clock;
    Director director;
    bool live;
    atomic_bool stepping;
    Nanos idle_sleep;

    /* `score on`: the rivals' events go out ahead of the first END. */
    Settings opening;
    bool unscored;
    Event rivals[RIVAL_COUNT];
    uint32_t rivals_left;

    /* Lockstep. */
    uint32_t batch, unread;
    CommandList typed; /* each is delivered to the director at its own turn */
    size_t answered, delivered;
    Inspector *inspector;
    void *inspector_context;
};

static void on_event(void *context, const Thread *emitter, const Event *event)
{
    Engine *engine = context;
    if (engine->director.event_cues.awaited[event->kind])
        director_fire_cues(&engine->director, emitter, event);
    if (!engine->live) {
        const bool answer = event->kind == EV_COMMAND && event->how == ORIGIN_TYPED;
        engine->answered += answer;
        if (++engine->unread >= engine->batch || event->kind == EV_END || answer)
            lockstep_return_to_reader(engine->clock);
    } else if (engine->stepping && event_weight(event) != WEIGHT_QUIET &&
               atomic_exchange(&engine->stepping, false)) {
        live_set_speed(engine->clock, 0);
    }
}

static void set_stepping(Engine *engine, bool stepping)
{
    engine->stepping = stepping;
    for (EventKind kind = 0; kind < EV_KIND_COUNT; kind++)
        engine->stream->listened[kind] =
            stepping || !engine->live || engine->director.event_cues.awaited[kind];
}

static void post(Engine *engine, const char *line, uint64_t turn)
{
    command_queue_add(&engine->director.commands,
                      (QueuedCommand){.origin = ORIGIN_TYPED, .turn = turn}, line);
    thread_wake(engine->host->director->thread);
}

static void deliver(void *context);

static void arm_next_delivery(Engine *engine)
{
    if (engine->delivered < engine->typed.count) {
        const QueuedCommand *next = &engine->typed.items[engine->delivered];
        lockstep_set_alarm(engine->clock, next->turn, next->t, deliver, engine);
    }
}

static void deliver(void *context)
{
    Engine *engine = context;
    const QueuedCommand *delivery = &engine->typed.items[engine->delivered++];
    post(engine, delivery->line, delivery->turn);
    arm_next_delivery(engine);
}

/* New commands and past ones are delivered in the same way, so that a run can be repeated exactly.
 */
static void plan_delivery(Engine *engine, uint64_t turn, Nanos t, const char *line)
{
    command_list_add(&engine->typed, (QueuedCommand){.turn = turn, .t = t}, line);
    arm_next_delivery(engine);
}

static void inspect(void *context)
{
    const Engine *engine = context;
    engine->inspector(engine->inspector_context, &engine->host->sched);
}

Engine *engine_start(const Scenario *scenario, const EngineOptions *options)
{
    const Settings *settings = &options->settings;
    Engine *engine = memory_alloc(1, sizeof *engine);
    engine->live = settings->clock == CLOCK_LIVE;
    engine->batch = options->unattended ? EVENTS_IN_A_BATCH : 1;
    engine->clock = engine->live ? live_new(options->epoch)
                                 : lockstep_new((uint64_t)settings->seed, options->epoch);

    const uint32_t live_cells = options->unattended ? UNATTENDED_CELLS : ATTENDED_CELLS;
    engine->host = host_new(scenario, settings, engine->clock,
                            options->shuffle && !engine->live ? engine->clock : NULL,
                            engine->live ? live_cells : LOCKSTEP_CELLS);
    Game *game = &engine->host->game;
    game->careless = options->careless;
    game->luck = options->luck;
    for (; game->given.count < options->face_count; game->given.count++)
        game->given.faces[game->given.count] = options->faces[game->given.count];
    engine->opening = *settings;
    engine->unscored = settings->score;
    engine->stream = &engine->host->sched.stream;
    engine->stream->listener = on_event;
    engine->stream->listener_context = engine;
    director_init(&engine->director, engine->host,
                  options->duration > 0 ? nanos_after(options->epoch, options->duration) : NEVER,
                  options->unattended);
    set_stepping(engine, false);
    engine->inspector = options->inspector;
    engine->inspector_context = options->inspector_context;
    if (engine->inspector && !engine->live)
        lockstep_set_inspector(engine->clock, inspect, engine);
    for (size_t i = 0; i < options->past_count && !engine->live; i++)
        plan_delivery(engine, options->past[i].turn, options->past[i].t, options->past[i].line);

    const ThreadSpec spec = {
        .body = director_run, .argument = &engine->director, .name = "director", .urgent = true};
    if (!host_start_thread(engine->host, &engine->host->director, NO_ID, spec))
        fatal("the system refused a thread; raise its limits (ulimit -u, ulimit -v)");
    return engine;
}

void engine_stop(Engine *engine)
{
    clock_free(engine->clock);
    director_destroy(&engine->director);
    host_free(engine->host);
    command_list_free(&engine->typed);
    free(engine);
}

static const Event *peek_stream(Engine *engine, Nanos until)
{
    Stream *stream = engine->stream;
    const Event *event = stream_peek(stream);
    if (event || engine->live)
        return event;
    engine->unread = 0;
    /* A thread that holds a queue's lock needs a little time to reach the standstill. A command
     * must not wait for that, though the reader has paused. */
    if (!lockstep_run(engine->clock, until) && engine->answered < engine->delivered)
        lockstep_run(engine->clock, NEVER);
    return stream_peek(stream);
}

/* Every thread stands still at an END, so the faces can be read without their lock. */
static void score(Engine *engine, const Event *end)
{
    enum { PATIENCE = 100 }; /* times as long as the run took */
    const Faces *kept = &engine->host->game.kept;
    const Nanos took = nanos_min(end->t - engine->director.epoch, NEVER / (2 * PATIENCE));
    Nanos times[RIVAL_COUNT];
    engine->unscored = false;
    if (end->how != END_DONE || !rivals_run(engine->host->scenario, &engine->opening, kept->faces,
                                            kept->count, PATIENCE * took + SECOND, times))
        return;
    for (Rival rival = 0; rival < RIVAL_COUNT; rival++)
        engine->rivals[rival] = (Event){.kind = EV_RIVAL,
                                        .how = (uint8_t)rival,
                                        .t = end->t,
                                        .value = times[rival],
                                        .p = NO_ID,
                                        .m = NO_ID,
                                        .other = NO_ID};
    engine->rivals_left = RIVAL_COUNT;
}

const Event *engine_peek(Engine *engine, Nanos until)
{
    const Event *event = peek_stream(engine, until);
    if (engine->unscored && event && event->kind == EV_END)
        score(engine, event);
    return engine->rivals_left > 0 ? &engine->rivals[RIVAL_COUNT - engine->rivals_left] : event;
}

void engine_pop(Engine *engine)
{
    if (engine->rivals_left > 0)
        engine->rivals_left--;
    else
        stream_pop(engine->stream);
    engine->idle_sleep = 0;
}

void engine_drain(Engine *engine, uint32_t most, bool (*take)(void *context, const Event *event),
                  void *context)
{
    Stream *stream = engine->stream;
    uint32_t left = most;
    const bool stops_at_end = engine->unscored || engine->rivals_left > 0;
    for (const Event *event; left > 0 && (event = stream_peek(stream)) &&
                             !(stops_at_end && event->kind == EV_END) && take(context, event);
         left--)
        stream_pop(stream);
    /* A reader just behind the writers would take cache lines that they still use. So wait. */
    if (left == 0 && engine->live && stream_backlog(stream) < most)
        nanosleep(&(struct timespec){.tv_nsec = 100 * MICROSECOND}, NULL);
}

void engine_idle(Engine *engine)
{
    engine->idle_sleep = nanos_min(2 * engine->idle_sleep + 50 * MICROSECOND, 2 * MILLISECOND);
    nanosleep(&(struct timespec){.tv_nsec = engine->idle_sleep}, NULL);
}

Nanos engine_now(Engine *engine)
{
    return clock_now(engine->clock);
}

void engine_set_speed(Engine *engine, Speed speed)
{
    if (!engine->live)
        return;
    set_stepping(engine, false);
    live_set_speed(engine->clock, speed);
}

void engine_step(Engine *engine, Speed speed)
{
    if (!engine->live)
        return;
    set_stepping(engine, true);
    live_set_speed(engine->clock, speed);
    if (!engine->stepping) /* the event came before the clock had started */
        live_set_speed(engine->clock, 0);
}

void engine_command(Engine *engine, const char *line)
{
    if (engine->live)
        post(engine, line, 0);
    else
        plan_delivery(engine, lockstep_turn(engine->clock), clock_now(engine->clock), line);
}

bool engine_is_between_turns(Engine *engine, uint64_t *turn)
{
    *turn = lockstep_turn(engine->clock);
    return stream_peek(engine->stream) == NULL;
}
