#include "tests/abuse/trials.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/player/presentation.h"
#include "app/source/history.h"
#include "engine/base/fatal.h"
#include "engine/record/moment.h"
#include "tests/support/folder.h"

#include <cmocka.h>

/* cmocka leaves a failing test by longjmp, and fatal() does not come back at all. */
static struct {
    char *folder, *home;
    char repeat[MAX_TEXT];
} current;

static void tell_how_to_repeat(void)
{
    if (current.repeat[0])
        (void)fprintf(stderr, "Its files are in %s. Repeat it with: %s\n", current.folder,
                      current.repeat);
    current.repeat[0] = '\0';
}

#if defined(__GNUC__) && defined(__ELF__)
void __sanitizer_set_death_callback(void (*callback)(void)) __attribute__((weak)); /* NOLINT */
#define ON_SANITISER_REPORT(call)                                                                  \
    (__sanitizer_set_death_callback ? __sanitizer_set_death_callback(call) : (void)0)
#else
#define ON_SANITISER_REPORT(call) ((void)0)
#endif

static uint64_t number_in(const char *variable, uint64_t usual)
{
    const char *text = getenv(variable);
    return text && text[0] ? strtoull(text, NULL, 10) : usual;
}

static void leave_folder(bool keep)
{
    if (!current.folder)
        return;
    assert_int_equal(chdir(current.home), 0);
    if (keep)
        free(current.folder);
    else
        folder_remove(current.folder);
    free(current.home);
    current.folder = NULL;
}

void trials_run(void (*trial)(Random *random), const char *make_target, uint64_t usual)
{
    fatal_add_cleanup(tell_how_to_repeat);
    ON_SANITISER_REPORT(tell_how_to_repeat);
    const uint64_t first = number_in("FIRST", 1);
    const uint64_t count = number_in("SEEDS", usual);
    for (uint64_t seed = first; seed < first + count; seed++) {
        (void)snprintf(current.repeat, sizeof current.repeat, "make %s FIRST=%llu SEEDS=1",
                       make_target, (unsigned long long)seed);
        current.home = getcwd(NULL, 0);
        current.folder = folder_make();
        assert_int_equal(chdir(current.folder), 0);
        Random random = random_stream(seed, 0);
        trial(&random);
        leave_folder(false);
    }
    current.repeat[0] = '\0';
    print_message("%llu seeds passed\n", (unsigned long long)count);
}

int trials_teardown(void **state)
{
    (void)state;
    tell_how_to_repeat();
    leave_folder(true);
    return 0;
}

static void assert_folds(Tape *tape)
{
    Moment moment = {0};
    const uint64_t tip = tape_tip(tape, NO_POSITION).position;
    assert_true(moment_seek(&moment, tape, tip, (Spot){0, -1}));
    for (const Event *entry; (entry = reader_peek(&moment.reader));)
        if (!moment_take(&moment, entry))
            fail_msg("the recording breaks an invariant: %s", moment.model->violation);
    assert_int_equal(moment.reader.position, tip);
    moment_free(&moment);
}

bool assert_replays_whole(const char *path)
{
    enum { MOST_UPDATES = 100000 };
    Problem problem;
    Source *source = history_open(path, &problem);
    if (!source && strstr(problem.message, "is whole"))
        return false;
    if (!source || tape_warning(source->tape)) {
        fail_msg("%s: %s", path, (source ? tape_warning(source->tape) : &problem)->message);
        return false;
    }
    assert_folds(source->tape);

    ScreenOptions options = {.unattended = true};
    assert_true(theme_load(&options.theme, "dark", &problem));
    Screen *player = presentation_or_player(source, &options, 0);
    Grid grid = {0};
    grid_resize(&grid, 80, 24);
    for (Nanos updates = 0; !screen_status(player).finished; updates++) {
        assert_true(updates < MOST_UPDATES);
        screen_update(player, updates * SECOND);
        assert_string_equal(screen_source(player)->model->violation, "");
        if (updates % 8 == 0)
            screen_paint(player, &grid);
    }
    grid_free(&grid);
    screen_free(player);
    return true;
}
