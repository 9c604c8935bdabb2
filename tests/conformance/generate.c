/* A generated program is a few familiar patterns running at once, with yields and prints placed
 * among them. Statements chosen wholly at random would nearly always deadlock at the first. */
#include "engine/base/random.h"
#include "tests/conformance/cases.h"

typedef struct {
    Text *out;
    Random random;
    uint32_t prints;
    uint32_t id; /* of the pattern being written: its names end in it, and "lead" starts it */
} Writer;

static uint32_t from(Writer *writer, uint32_t least, uint32_t most)
{
    return least + (uint32_t)random_below(&writer->random, most - least + 1);
}

static bool one_in(Writer *writer, uint32_t count)
{
    return from(writer, 1, count) == 1;
}

static void print(Writer *writer)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    text_addf(writer->out, "print %c{n}\n", letters[writer->prints++ % (sizeof letters - 1)]);
}

/* Writes lines that are separated by ";". In them "@" is the pattern's id and "$" is `number`. A
 * line of "!" is a print, "~" is sometimes a yield, and one after "?" is sometimes left out. */
static void lines(Writer *writer, const char *pattern, uint32_t number)
{
    for (const char *at = pattern; *at; at++) {
        if (*at == '?' && one_in(writer, 2)) {
            while (*at != ';')
                at++;
        } else if (*at == '!') {
            print(writer);
            at++;
        } else if (*at == '~') {
            text_add(writer->out, one_in(writer, 3) ? "yield\n" : "");
            at++;
        } else if (*at == '@' || *at == '$') {
            text_addf(writer->out, "%u", *at == '@' ? writer->id : number);
        } else if (*at != '?') {
            text_add_bytes(writer->out, *at == ';' ? "\n" : at, 1);
        }
    }
}

static void tree(Writer *writer)
{
    lines(writer, "func leaf@;!;~;end;", 0);
    lines(writer, "func branch@;~;go leaf@ x$;~;?wait;!;?go leaf@;?wait;end;", from(writer, 1, 4));
    lines(writer, "func lead@;go branch@ x$;~;?go leaf@;wait;!;end;", from(writer, 1, 4));
}

/* Long enough to pass a 61st tick or two. */
static void yielders(Writer *writer)
{
    lines(writer, "func child@;!;end;", 0);
    lines(writer, "func turn@;repeat $;!;?go child@;yield;end;?wait;end;", from(writer, 4, 24));
    lines(writer, "func lead@;go turn@ x$;wait;end;", from(writer, 1, 4));
}

static void pool(Writer *writer)
{
    lines(writer, "chan c@ $;", one_in(writer, 3) ? 0 : from(writer, 1, 4));
    lines(writer, "func giver@;repeat $;~;send c@;!;end;end;", from(writer, 1, 6));
    lines(writer, "func taker@;range c@;!;~;end;!;end;", 0);
    lines(writer, "func givers@;go giver@ x$;wait;~;close c@;!;end;", from(writer, 1, 3));
    lines(writer, "func lead@;?go taker@;go givers@;~;go taker@ x$;wait;end;", from(writer, 1, 4));
}

static void ping_pong(Writer *writer)
{
    const uint32_t strokes = from(writer, 1, 6);
    lines(writer, "chan there@ $;", one_in(writer, 3));
    lines(writer, "chan back@ $;", one_in(writer, 3));
    lines(writer, "func pong@;repeat $;recv there@;!;~;send back@;end;end;", strokes);
    lines(writer, "func lead@;go pong@;repeat $;send there@;!;~;recv back@;end;?wait;end;",
          strokes);
}

static void broadcast(Writer *writer)
{
    lines(writer, "chan gate@;func runner@;~;recv gate@;!;end;", 0);
    lines(writer, "func lead@;go runner@ x$;?yield;~;?send gate@;!;close gate@;!;wait;end;",
          from(writer, 2, 7));
}

static void semaphore(Writer *writer)
{
    lines(writer, "chan slots@ $;", from(writer, 1, 3));
    lines(writer, "func user@;repeat $;send slots@;!;yield;recv slots@;~;end;end;",
          from(writer, 1, 3));
    lines(writer, "func lead@;go user@ x$;wait;end;", from(writer, 2, 6));
}

/* More than a ring holds. */
static void ring_overflow(Writer *writer)
{
    lines(writer, "func one@;~;!;end;", 0);
    lines(writer, "func lead@;go one@ x$;~;!;wait;end;", from(writer, 250, 420));
}

static void locks(Writer *writer)
{
    lines(writer, "mutex outer@;mutex inner@;", 0);
    lines(writer, "func both@;repeat $;lock outer@;~;lock inner@;!;~;unlock inner@;~;",
          from(writer, 1, 3));
    lines(writer, "unlock outer@;~;end;end;", 0);
    lines(writer, "func single@;repeat $;lock inner@;!;yield;unlock inner@;~;end;!;end;",
          from(writer, 1, 3));
    lines(writer, "func lead@;go single@ x$;~;", from(writer, 1, 4));
    lines(writer, "go both@ x$;wait;end;", from(writer, 0, 3));
}

/* Waits are either microseconds or well over the millisecond at which a mutex starves. */
static void starvation(Writer *writer)
{
    lines(writer, "mutex hot@;", 0);
    lines(writer, "func slow@;repeat $;lock hot@;!;yield;cpu 1500us;unlock hot@;~;end;end;",
          from(writer, 2, 3));
    lines(writer, "func quick@;~;repeat $;lock hot@;!;~;unlock hot@;!;~;end;end;",
          from(writer, 1, 3));
    lines(writer, "func lead@;?go quick@;go slow@ x$;~;", from(writer, 1, 2));
    lines(writer, "go quick@ x$;wait;end;", from(writer, 1, 3));
}

/* This one may well deadlock or panic. */
static void random_statements(Writer *writer)
{
    static const char *const statements[] = {
        "send m@;", "send m@;", "recv m@;", "recv m@;", "yield;", "?close m@;", "range m@;!;end;",
    };
    lines(writer, "chan m@ $;", from(writer, 0, 2));
    for (uint32_t func = 0; func < 3; func++) {
        lines(writer, "func any@_$;", func);
        for (uint32_t left = from(writer, 1, 3); left > 0; left--) {
            lines(writer, statements[from(writer, 0, COUNT_OF(statements) - 1)], 0);
            print(writer);
        }
        lines(writer, "end;", 0);
    }
    lines(writer, "func lead@;go any@_0 x$;go any@_1;~;go any@_2;?wait;end;", from(writer, 1, 3));
}

/* One goroutine drives all the channels, so that no select ever has two cases ready. */
static void selectors(Writer *writer)
{
    lines(writer, "chan a@;chan b@;chan out@;chan done@;", 0);
    lines(writer, "func chooser@;repeat 99;~;select;case recv a@;!;case recv b@;!;?yield;", 0);
    lines(writer, "case send out@;!;case recv done@;!;return;end;end;end;", 0);
    lines(writer, "func lead@;go chooser@ x$;~;", from(writer, 1, 4));
    lines(writer, "repeat $;?send a@;~;send b@;!;?recv out@;~;end;close done@;!;wait;end;",
          from(writer, 1, 5));
}

static void triers(Writer *writer)
{
    lines(writer, "chan t@ $;", from(writer, 0, 2));
    lines(writer, "func offer@;repeat $;select;case send t@;!;default;!;?return;end;~;end;end;",
          from(writer, 1, 5));
    lines(writer, "func poll@;repeat $;select;default;yield;case recv t@;!;end;end;end;",
          from(writer, 1, 5));
    lines(writer, "func take@;recv t@;!;end;", 0);
    lines(writer,
          "func lead@;?go take@;go poll@;~;go offer@ x$;~;?go poll@;repeat 9;yield;end;end;",
          from(writer, 1, 4));
}

static void locked_threads(Writer *writer)
{
    lines(writer, "chan call@ $;", one_in(writer, 3));
    lines(writer, "func server@;lockthread;range call@;!;~;end;?unlockthread;~;!;end;", 0);
    lines(writer, "func client@;?lockthread;repeat $;send call@;!;~;end;?unlockthread;end;",
          from(writer, 1, 12));
    lines(writer, "func clients@;go client@ x$;wait;close call@;end;", from(writer, 1, 3));
    lines(writer, "func lead@;?lockthread;go server@ x$;~;go clients@;wait;!;end;",
          from(writer, 1, 2));
}

/* Waits end far enough apart for a busy machine. Three end behind a tight loop that cannot be
 * preempted: sysmon polls for those of the network, and the timers are noticed together. */
static void timed_waits(Writer *writer)
{
    static const char *const waits[] = {"sleep $ms;", "net $ms;",
                                        "select;case recv quiet@;case after $ms;end;"};
    const uint32_t first = from(writer, 0, 3);
    lines(writer, "set preempt cooperative;chan quiet@;", 0);
    for (uint32_t i = 0; i < 4; i++) {
        lines(writer, "func alone@_$;", i);
        lines(writer, waits[from(writer, 0, 2)], 160 + 20 * ((i * 3 + first) % 4));
        lines(writer, "!;~;!;end;", 0);
    }
    for (uint32_t i = 0; i < 3; i++) {
        lines(writer, "func together@_$;", i);
        lines(writer, waits[from(writer, 0, 2)], 40 + 30 * i);
        lines(writer, "!;~;!;end;", 0);
    }
    lines(writer,
          "func lead@;go alone@_0;go together@_1;?go alone@_1;go together@_0;~;go alone@_2;", 0);
    lines(writer, "go together@_2;go alone@_3;sleep 15ms;!;spin 120ms;!;wait;end;", 0);
}

typedef void Pattern(Writer *writer);

/* An overflow takes Go so long to start that a mutex beside it might or might not starve. */
static Pattern *choose(Writer *writer, uint64_t seed, uint32_t index)
{
    static Pattern *const patterns[] = {tree,      yielders,  pool,      pool,
                                        ping_pong, broadcast, semaphore, random_statements,
                                        locks,     locks};
    static Pattern *const later[] = {selectors, triers, locked_threads, selectors, yielders, pool};
    if (seed > 500 && seed % 4 == 0)
        return index == 0 ? timed_waits : selectors;
    if (seed > 500)
        return later[from(writer, 0, index == 0 ? 2 : COUNT_OF(later) - 1)];
    const bool crowded = seed % 25 == 0;
    const bool starved = seed % 10 == 3;
    if (index == 0 && (crowded || starved))
        return crowded ? ring_overflow : starvation;
    return patterns[from(writer, 0, COUNT_OF(patterns) - (crowded ? 3 : 1))];
}

void case_generate(Text *out, uint64_t seed)
{
    Writer writer = {.out = out, .random = random_stream(seed, 0)};
    const uint32_t count = from(&writer, 1, 4);
    lines(&writer, "set procs 1;", 0);
    for (writer.id = 0; writer.id < count; writer.id++)
        choose(&writer, seed, writer.id)(&writer);
    lines(&writer, "func main;", 0);
    for (writer.id = 0; writer.id < count; writer.id++)
        lines(&writer, one_in(&writer, 5) ? "go lead@;wait;!;" : "go lead@;~;", 0);
    /* Now and then main returns early, and cuts the others off. */
    lines(&writer, one_in(&writer, 12) ? "repeat 5;yield;end;!;end;" : "wait;!;end;", 0);
}
