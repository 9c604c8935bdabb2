#include "app/probe/link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/futex.h>
#include <sys/syscall.h>
#endif

#include "engine/base/random.h"

enum { MOST_AHEAD = RING_RECORDS - RING_SLACK };

#ifdef __linux__
static int create_memory(void)
{
    return memfd_create("gmpscope-probe", MFD_CLOEXEC);
}

static void wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
}
#else /* build.c refuses other systems */
static int create_memory(void)
{
    errno = ENOSYS;
    return -1;
}

static void wake(_Atomic uint32_t *word)
{
    (void)word;
}
#endif

static void call(Shared *shared)
{
    shared->calls++;
    wake(&shared->calls);
}

bool link_start(Link *link, Launch launch, uint32_t kinds, const Settings *dice, bool shares_stdin,
                Problem *problem)
{
    *link = (Link){0};
    const int memory = create_memory();
    void *mapped = memory >= 0 && ftruncate(memory, sizeof(Shared)) == 0
                       ? mmap(NULL, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0)
                       : MAP_FAILED;
    if (mapped == MAP_FAILED) {
        problem_set(problem, "cannot share memory with the program: %s", strerror(errno));
    } else {
        link->shared = mapped;
        link->shared->magic = PROBE_MAGIC;
        link->shared->dice.random = random_mix(0, (uint64_t)dice->seed);
        link_set_dice(link, dice, NULL, 0);
        link_limit(link, (Leash){MOST_AHEAD, NEVER, kinds});
        launch.passed = (Passed){memory, PROBE_DESCRIPTOR};
        link->running = child_start(&link->child, &launch, shares_stdin, problem);
    }
    if (memory >= 0)
        close(memory);
    if (!link->running)
        link_close(link);
    return link->running;
}

static bool is_readable(int descriptor)
{
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, 0) > 0;
}

size_t link_read(const Link *link, OutputStream stream, char *buffer, size_t size)
{
    const int from = stream == OUTPUT_STDOUT ? link->child.output : link->child.errors;
    const ssize_t got = link->running && is_readable(from) ? read(from, buffer, size) : 0;
    return got > 0 ? (size_t)got : 0;
}

void link_wait(const Link *link)
{
    struct pollfd ended = {link->running ? link->child.ended : -1, POLLIN, 0};
    poll(&ended, 1, 1);
}

void link_stop(const Link *link, int signal)
{
    if (!link->running)
        return;
    child_stop(&link->child, signal);
    link->shared->detached = 1;
    wake(&link->shared->resumes);
    call(link->shared);
}

/* It may have a last word to write, which must not block it. */
void link_close(Link *link)
{
    if (link->running && !link_has_ended(link))
        link_stop(link, SIGTERM);
    for (char ignored[1 << 16]; link->running && !link_has_ended(link);)
        if (link_read(link, OUTPUT_STDOUT, ignored, sizeof ignored) +
                link_read(link, OUTPUT_STDERR, ignored, sizeof ignored) ==
            0)
            link_wait(link);
    if (link->running)
        link->end = child_wait(&link->child);
    if (link->shared)
        munmap(link->shared, sizeof(Shared));
    link->shared = NULL;
    link->running = false;
}

const Record *link_take(Link *link)
{
    if (!link->shared || link->garbled)
        return NULL;
    if (link->tail == link->head)
        link->head = link->shared->head;
    if (link->tail == link->head)
        return NULL;
    link->taken[0] = link->shared->ring[link->tail % RING_RECORDS];
    const size_t slots = record_slots(link->taken);
    const uint64_t written = link->head - link->tail;
    link->garbled = slots == 0 || slots > written || written > RING_RECORDS;
    if (link->garbled)
        return NULL;
    for (size_t i = 1; i < slots; i++)
        link->taken[i] = link->shared->ring[(link->tail + i) % RING_RECORDS];
    link->tail += slots;
    return link->taken;
}

bool link_is_drained(const Link *link)
{
    return link->shared->head == link->tail;
}

bool link_writes_are_taken(const Link *link)
{
    return link->shared->writing == 0 && link_is_drained(link);
}

bool link_is_halted(const Link *link)
{
    return link->shared->halts != link->shared->resumes;
}

bool link_is_at_rest(const Link *link)
{
    return link_is_halted(link) && link_is_drained(link);
}

bool link_has_ended(const Link *link)
{
    return is_readable(link->child.ended);
}

Nanos link_clock(const Link *link)
{
    const Nanos wall = nanos_wall();
    const Nanos clock = nanos_max(link->shared->clock, -wall);
    return clock < 0 ? -clock : nanos_max(wall - clock, 0);
}

void link_limit(const Link *link, Leash leash)
{
    Shared *shared = link->shared;
    shared->limit = link->tail + (leash.records < MOST_AHEAD ? leash.records : MOST_AHEAD);
    const bool sooner = leash.until < shared->until;
    shared->until = leash.until;
    shared->halt_after = leash.kinds;
    if (sooner)
        call(shared);
}

void link_resume(const Link *link)
{
    Shared *shared = link->shared;
    const uint32_t halts = shared->halts;
    if (halts == shared->resumes || shared->head >= shared->limit ||
        link_clock(link) >= shared->until)
        return;
    shared->resumes = halts;
    wake(&shared->resumes);
}

void link_order(const Link *link, OrderKind kind, int32_t target, uint32_t count, Nanos shortest,
                Nanos longest)
{
    Order *order = &link->shared->order;
    order->target = target;
    order->count = count;
    order->shortest = shortest;
    order->longest = longest;
    order->kind = kind;
    call(link->shared);
}

void link_set_dice(const Link *link, const Settings *settings, const ModelP *ps, int32_t p_count)
{
    SharedDice *dice = &link->shared->dice;
    dice->cost = settings->roll_cost;
    dice->mode = (uint8_t)settings->dice;
    dice->crit = settings->crit;
    dice->fumble = settings->fumble;
    dice->dc = (uint8_t)settings->dc;
    for (int32_t p = 0; p < MAX_PROCS; p++) {
        const Sheet sheet = p < p_count ? ps[p].sheet : (Sheet){0};
        dice->sheets[p] = (SharedSheet){(int8_t)sheet.bonus, (int8_t)sheet.guard,
                                        .advantage = (uint8_t)sheet_advantage(settings, &sheet)};
    }
}

uint32_t link_faces_missing(const Link *link, int32_t thief)
{
    const SharedDice *dice = &link->shared->dice;
    const uint32_t wanted = dice->sheets[thief].advantage == ADVANTAGE_OFF ? 1 : 2;
    const uint32_t waiting = dice->thrown_count;
    return waiting < wanted ? wanted - waiting : 0;
}

bool link_add_faces(const Link *link, const uint8_t *faces, uint32_t count)
{
    SharedDice *dice = &link->shared->dice;
    const uint32_t waiting = dice->thrown_count;
    if ((uint64_t)waiting + count > sizeof dice->thrown)
        return false;
    Random random = {dice->random};
    for (uint32_t i = 0; i < count; i++)
        dice->thrown[waiting + i] =
            faces ? faces[i] : (uint8_t)(1 + random_below(&random, DIE_FACES));
    dice->random = random.state;
    dice->thrown_count = waiting + count;
    return true;
}
