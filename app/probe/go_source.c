#include "app/probe/go_source.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/probe/pokes.h"
#include "app/probe/program.h"
#include "app/source/engine_source.h"

enum {
    ALL_RECORDS = RING_RECORDS,
    SLOW_RECORDS = 4096,       /* how far ahead of the screen it gets in slow motion */
    RECORDS_TO_A_LEASH = 4096, /* in a flood, its leash is moved on after this many */
    SINGLE_STEPS = 24,         /* a step that has not arrived after so many takes longer strides */
    READS_IN_ONE_GO = 16,
    KILLED = 128, /* plus the signal, as shells have it */
};

/* In wall time: how much playing the program runs ahead, and when a wait stops being played slowly.
 */
static const Nanos LEAD = 100 * MILLISECOND;
static const Nanos LONGEST_SLOW_WAIT = 700 * MILLISECOND;

typedef struct {
    Source source;
    GoProgram program;
    WatchOutcome *outcome;
    bool unattended, shares_stdin;
    Settings settings; /* with what the user has set since, which a restart keeps */

    Link link;
    Translator *translator;
    Pokes pokes;
    Nanos epoch, deadline;
    uint64_t taken; /* records */
    bool interrupted, stopped;
    Problem failure;

    /* The playing. */
    Speed speed;
    bool stepping;
    uint32_t steps;
    Nanos played;
    Nanos played_at, active_at; /* wall times; the second is when something last ran */
} GoSource;

static const Model *present(const GoSource *self)
{
    return translator_model(self->translator);
}

/* --- Time --- */

static Nanos program_time(const GoSource *self)
{
    if (!self->link.shared || present(self)->ended)
        return nanos_max(present(self)->now, self->epoch);
    return nanos_min(translator_event_time(self->translator, link_clock(&self->link)),
                     self->deadline);
}

/* A program that sleeps for a second would show a still screen for a minute. */
static Speed playing_speed(const GoSource *self)
{
    const bool long_wait = self->played_at - self->active_at > LONGEST_SLOW_WAIT;
    return self->speed > 0 && long_wait ? SECOND : self->speed;
}

static Nanos at_speed(Nanos wall, Speed speed)
{
    return (Nanos)((double)wall * (double)speed / (double)SECOND);
}

static Nanos now(Source *source)
{
    GoSource *self = (GoSource *)source;
    const Nanos wall = nanos_wall();
    const Event *next = translator_peek(self->translator);
    const Speed speed = playing_speed(self);
    Nanos played = self->played + at_speed(wall - self->played_at, speed);
    if (self->stepping || self->speed >= SECOND)
        played = NEVER;
    else if (speed != self->speed && next) /* the wait is over */
        played = nanos_min(played, next->t);
    self->played =
        nanos_max(nanos_min(played, program_time(self)), nanos_max(self->played, source->now));
    self->played_at = wall;
    if (source->model->running > 0 || source->model->queued > 0 || self->speed == 0)
        self->active_at = wall;
    return self->played;
}

/* When the program must halt for a cue, or for good. */
static Nanos next_stop(const GoSource *self)
{
    return nanos_min(nanos_after(self->epoch, self->pokes.timetable.due), self->deadline);
}

static Leash leash_for(GoSource *self)
{
    if (!translator_has_begun(self->translator))
        return (Leash){ALL_RECORDS, NEVER, 1 << RECORD_BEGIN};
    if (present(self)->awaiting_roll)
        return (Leash){0};
    if (self->pokes.ordered.line)
        return (Leash){ALL_RECORDS, NEVER, 1 << RECORD_ANSWER};
    if (self->pokes.count > 0 || (self->speed == 0 && !self->stepping))
        return (Leash){0};
    Leash leash = {ALL_RECORDS, next_stop(self), pokes_awaited_records(&self->pokes)};
    if (self->stepping) {
        const uint32_t stride = self->steps < SINGLE_STEPS ? 1 : self->steps - SINGLE_STEPS + 1;
        leash.records = stride < SLOW_RECORDS / stride ? stride * stride : SLOW_RECORDS;
    } else if (self->speed < SECOND) {
        const Nanos played = now(&self->source);
        const bool waits = playing_speed(self) != self->speed;
        leash.records = SLOW_RECORDS;
        leash.until = nanos_min(leash.until, played + at_speed(LEAD, playing_speed(self)));
        leash.kinds |= waits ? 1 << RECORD_RUN : 0;
    }
    leash.until = translator_clock_time(self->translator, leash.until);
    return leash;
}

/* Each halt disturbs the program a little, so it is not let go for a sliver of time. One that has
 * halted on a record waits until that has been read, and in slow motion shown. */
static void steer(GoSource *self, bool may_step)
{
    const Link *link = &self->link;
    if (!link->shared || present(self)->ended ||
        (self->stepping && !may_step && self->pokes.count == 0 && !self->pokes.ordered.line))
        return;
    const bool at_rest = link_is_at_rest(link);
    const Leash leash = leash_for(self);
    const bool slow = !self->stepping && self->speed < SECOND && leash.records == SLOW_RECORDS;
    if (slow && link_is_halted(link) &&
        program_time(self) - self->played > at_speed(LEAD, playing_speed(self)) / 2)
        return;
    link_limit(link, leash);
    const bool must_rest =
        leash.kinds != 0 || self->stepping || present(self)->settings.dice == DICE_MANUAL;
    if (at_rest || !must_rest)
        link_resume(link);
    self->steps += self->stepping && at_rest;
}

/* --- Reading --- */

static bool read_output(GoSource *self, OutputStream stream)
{
    char bytes[1 << 16];
    const size_t size = link_read(&self->link, stream, bytes, sizeof bytes);
    if (size > 0)
        translator_add_output(self->translator, stream, bytes, size);
    return size > 0;
}

static void read_all_output(GoSource *self)
{
    for (OutputStream stream = OUTPUT_STDOUT; stream <= OUTPUT_STDERR; stream++)
        for (int32_t reads = 0; reads < READS_IN_ONE_GO && read_output(self, stream);)
            reads++;
}

static void end_run(GoSource *self, Ending ending, const char *why)
{
    link_stop(&self->link, SIGTERM);
    self->stopped = true;
    translator_end(self->translator, ending, why);
}

static void fail(GoSource *self, const char *why)
{
    if (self->failure.message[0] == '\0')
        problem_set(&self->failure, "%s", why);
    end_run(self, END_CUT, self->failure.message);
}

static void take(GoSource *self, const Record *record)
{
    if (self->deadline != NEVER &&
        translator_event_time(self->translator, record->t) > self->deadline) {
        translator_advance(self->translator, self->deadline);
        end_run(self, END_TIME, "");
        return;
    }
    const OutputStream stream = record->how == OUTPUT_STDOUT ? OUTPUT_STDOUT : OUTPUT_STDERR;
    while (record->kind == RECORD_WRITE &&
           translator_output_held(self->translator, stream) < record->value &&
           read_output(self, stream)) {
    }
    translator_add(self->translator, record);
    if (record->kind == RECORD_ANSWER)
        pokes_answer(&self->pokes, self->translator, record);
    if (translator_fault(self->translator))
        fail(self, translator_fault(self->translator));
    if (++self->taken % RECORDS_TO_A_LEASH == 0)
        steer(self, false);
}

static void finish(GoSource *self)
{
    read_all_output(self);
    link_close(&self->link);
    if (self->interrupted)
        translator_end(self->translator, END_QUIT, "");
    else
        translator_finish(self->translator, self->link.end.status);
}

static void serve(GoSource *self, Nanos reached)
{
    translator_advance(self->translator, reached);
    pokes_add_due(&self->pokes, reached - self->epoch);
    pokes_serve(&self->pokes, &self->link, self->translator);
    if (reached >= self->deadline)
        end_run(self, END_TIME, "");
    else if (self->unattended && present(self)->awaiting_roll && self->pokes.count == 0)
        end_run(self, END_LIMIT,
                "`dice manual` has no face left, and no one to ask; give more with --do 'at 0 roll "
                "7 12 20', or set `dice on`");
}

/* There is no record for now. */
static void tend(GoSource *self)
{
    Link *link = &self->link;
    Translator *translator = self->translator;
    if (link->garbled) {
        fail(self, "the program wrote garbage where its events belong");
        return;
    }
    translator_flush(translator);
    if (link_has_ended(link) && link_is_drained(link)) {
        finish(self);
        return;
    }
    read_all_output(self);
    if (link_writes_are_taken(link))
        translator_release_output(translator);
    if (translator_has_begun(translator) && link_is_at_rest(link) && !self->interrupted) {
        const bool wanted = self->pokes.count > 0 || present(self)->awaiting_roll ||
                            program_time(self) >= next_stop(self);
        if (wanted)
            serve(self, program_time(self));
    }
    steer(self, false);
}

static const Event *peek(Source *source, Nanos until)
{
    (void)until;
    GoSource *self = (GoSource *)source;
    const Event *event = translator_peek(self->translator);
    if (!event)
        translator_advance(self->translator, source->now);
    for (const Record *record;
         !event && !present(self)->ended && (record = link_take(&self->link));) {
        take(self, record);
        event = translator_peek(self->translator);
    }
    if (event)
        return event;
    if (present(self)->ended)
        pokes_serve(&self->pokes, &self->link, self->translator);
    else
        tend(self);
    return translator_peek(self->translator);
}

static void pop(Source *source)
{
    GoSource *self = (GoSource *)source;
    if (translator_peek(self->translator)->kind == EV_RUN)
        self->active_at = self->played_at;
    translator_pop(self->translator);
}

static void drain(Source *source, uint32_t most, EventTaker *taker, void *context)
{
    for (const Event *event; most-- > 0 && (event = peek(source, NEVER)) && taker(context, event);)
        translator_pop(((GoSource *)source)->translator);
}

static void idle(Source *source)
{
    now(source);
    steer((GoSource *)source, false);
    link_wait(&((GoSource *)source)->link);
}

/* --- Steering --- */

static void set_speed(Source *source, Speed speed)
{
    GoSource *self = (GoSource *)source;
    self->speed = speed;
    self->stepping = false;
    self->steps = 0;
    self->played = source->now;
    self->played_at = self->active_at = nanos_wall();
    steer(self, false);
}

static void step(Source *source, Speed speed)
{
    GoSource *self = (GoSource *)source;
    self->speed = speed;
    self->stepping = true;
    steer(self, true);
}

static void command(Source *source, const Command *parsed, const char *line)
{
    GoSource *self = (GoSource *)source;
    Settings changed = self->settings;
    Problem problem;
    if (parsed->kind == COMMAND_SET)
        settings_put(&changed, parsed->setting, parsed->value);
    if (pokes_check_settings(&changed, &problem))
        self->settings = changed;
    pokes_add_typed(&self->pokes, line);
    steer(self, false);
}

/* Passes a Ctrl-C on to the program, and shows what it still writes. */
static void stop(Source *source, Ending ending)
{
    (void)ending;
    GoSource *self = (GoSource *)source;
    self->interrupted = true;
    link_stop(&self->link, SIGINT);
}

static void hear(void *context, const Event *event, const Model *model)
{
    pokes_hear(context, event, model);
}

static void drop_run(GoSource *self)
{
    link_close(&self->link);
    translator_free(self->translator);
    pokes_free(&self->pokes);
}

static void start(Source *source, size_t run)
{
    GoSource *self = (GoSource *)source;
    source->scenario = self->program.playlist.runs[run];
    if (run != source->run || !self->translator)
        self->settings = source->scenario->settings;
    source->run = run;
    drop_run(self);
    self->epoch = self->played = source->now;
    self->deadline = source->duration > 0 ? nanos_after(self->epoch, source->duration) : NEVER;
    self->speed = 0;
    self->stepping = self->interrupted = self->stopped = false;
    self->failure.message[0] = '\0';
    self->pokes = pokes_start(source->scenario);

    TranslatorOptions options = {
        &self->program.files, source->scenario, self->program.executable.go,
        self->settings,       self->epoch,      hear,
        &self->pokes};
    options.settings.seed = seed_after(options.settings.seed, source->seeds_on);
    self->translator = translator_new(&options);
    Problem problem;
    if (!go_program_launch(&self->program, &options.settings, self->shares_stdin, &self->link,
                           &problem))
        fail(self, problem.message);
}

static int status_of_program(const GoSource *self)
{
    const ChildEnd end = self->link.end;
    if (self->failure.message[0] != '\0')
        return STATUS_FAILED;
    if ((end.stopped || self->stopped) && !self->interrupted)
        return STATUS_FINE;
    return WIFSIGNALED(end.status) ? KILLED + WTERMSIG(end.status) : WEXITSTATUS(end.status);
}

static void destroy(Source *source)
{
    GoSource *self = (GoSource *)source;
    drop_run(self);
    if (self->outcome)
        *self->outcome =
            (WatchOutcome){.status = status_of_program(self), .problem = self->failure};
    go_program_free(&self->program);
}

Source *go_source_new(Executable executable, const Options *options, WatchOutcome *outcome,
                      Problem *problem)
{
    static const SourceCalls CALLS = {.peek = peek,
                                      .pop = pop,
                                      .free = destroy,
                                      .now = now,
                                      .idle = idle,
                                      .stop = stop,
                                      .drain = drain,
                                      .set_speed = set_speed,
                                      .step = step,
                                      .command = command,
                                      .start = start};
    GoSource *self = source_new(sizeof *self, &CALLS);
    if (!go_program_load(&self->program, executable, options, problem)) {
        source_free(&self->source);
        return NULL;
    }
    self->outcome = outcome;
    self->unattended = options->headless;
    self->shares_stdin = options->headless || (!options->plain && !isatty(STDIN_FILENO));
    self->source.kind = "real Go";
    self->source.timing = TIME_OWN;
    self->source.runs = self->program.playlist.count;
    self->source.duration = options->duration;
    return &self->source;
}
