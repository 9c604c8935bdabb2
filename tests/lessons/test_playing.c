/* The lessons as a class meets them: through a player, on a wall clock of our own. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include <string.h>

#include "app/lessons/library.h"
#include "app/player/presentation.h"
#include "app/source/engine_source.h"
#include "tests/lessons/lessons.h"

static Screen *start(const char *lesson, int seed, ScreenOptions options)
{
    return presentation_or_player(engine_source_start(load_lesson(lesson, seed), 0, 0), &options,
                                  false);
}

static Nanos update(Screen *player, const char *lesson, Nanos wall)
{
    const Nanos next = screen_update(player, wall);
    if (player->state->view.notice[0])
        fail_msg("%s: %s", lesson, player->state->view.notice);
    return next;
}

static Nanos time_to_play(const char *lesson, int seed)
{
    Screen *player = start(lesson, seed, (ScreenOptions){.unattended = true});
    Nanos wall = 0;
    for (;;) {
        const Nanos next = update(player, lesson, wall);
        if (screen_status(player).finished)
            break;
        assert_true(next != NEVER);
        wall = next;
    }
    screen_free(player);
    return wall;
}

static void the_lessons_are_listed_in_teaching_order(void **state)
{
    (void)state;
    Library library = library_list();
    assert_true(library.count > COUNT_OF(LESSONS));
    assert_string_equal(library.lessons[0].name, DEFAULT_LESSON);
    for (size_t i = 0; i < COUNT_OF(LESSONS); i++)
        assert_string_equal(library.lessons[i + 1].name, LESSONS[i]);
    assert_string_equal(library.lessons[COUNT_OF(LESSONS) + 1].name, "quest");
    for (size_t i = COUNT_OF(LESSONS) + 2; i < library.count; i++)
        assert_true(library.lessons[i].path || library.lessons[i].is_go ||
                    strncmp(library.lessons[i].name, "quiz-", 5) == 0);
    library_free(&library);
}

static void guided_lessons_repeat_exactly_and_the_dice_run_live(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(LESSONS); i++) {
        ScenarioSource source;
        Problem problem;
        assert_true(library_open(LESSONS[i], &source, &problem));
        Scenario *scenario = scenario_load(&source, &(ScenarioOptions){0}, &problem);
        const bool dice = strncmp(LESSONS[i], "dice", 4) == 0;
        assert_int_equal(scenario->settings.clock, dice ? CLOCK_LIVE : CLOCK_LOCKSTEP);
        assert_int_equal(scenario->settings.seed, dice ? SEED_UNSET : 1);
        scenario_free(scenario);
        library_close(&source);
    }
}

/* The dice lessons draw their seed, so they are timed on many. */
static void every_lesson_plays_in_under_a_minute(void **state)
{
    (void)state;
    Nanos longest_of_all = 0;
    for (size_t i = 0; i < COUNT_OF(LESSONS); i++) {
        const int seeds = strncmp(LESSONS[i], "dice", 4) == 0 ? 100 : 3;
        Nanos longest = 0;
        for (int seed = 1; seed <= seeds; seed++)
            longest = nanos_max(longest, time_to_play(LESSONS[i], seed));
        print_message("%-10s %s\n", LESSONS[i], nanos_label(longest).text);
        longest_of_all = nanos_max(longest_of_all, longest);
    }
    assert_in_range(longest_of_all, 1, 60 * SECOND - 1);
}

static size_t count_captions(const char *lesson)
{
    Playlist playlist = load_lesson(lesson, 1);
    size_t count = 0;
    for (size_t act = 0; act < playlist.count; act++) {
        for (size_t i = 0; i < playlist.runs[act]->cue_count; i++) {
            const Cue *cue = &playlist.runs[act]->cues[i];
            count += cue->command_kind == COMMAND_ASK ||
                     (cue->command_kind == COMMAND_SAY && strchr(cue->command, ' '));
        }
    }
    playlist_free(&playlist);
    return count;
}

/* Its run of dice-crit has both a natural 20 and a natural 1, so every caption gets its turn. */
enum { SEED_OF_ALL_CAPTIONS = 3 };

/* No wall time passes, so nothing but the key moves the lesson on. */
static void click_through(const char *lesson, bool paused)
{
    Screen *player = start(lesson, SEED_OF_ALL_CAPTIONS, (ScreenOptions){.paused = paused});
    const ViewState *view = &player->state->view;
    const size_t captions = count_captions(lesson);
    char shown[sizeof view->caption] = "";
    size_t seen = 0, presses = 0;
    for (;; presses++) {
        for (int round = 0; round < 100 && update(player, lesson, 0) == 0; round++)
            continue;
        seen += view->caption[0] && strcmp(view->caption, shown) != 0;
        text_copy(shown, sizeof shown, view->caption);
        if ((view->play == PLAY_ENDED && view->run == view->runs) || presses > 2 * captions)
            break;
        screen_key(player, "PageDown");
    }
    if (seen != captions || view->play != PLAY_ENDED)
        fail_msg("%s: %zu presses showed %zu of %zu captions", lesson, presses, seen, captions);
    screen_free(player);
}

static void page_down_alone_shows_every_caption_and_reaches_the_end(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(LESSONS); i++)
        click_through(LESSONS[i], false);
}

static void page_down_does_the_same_while_paused(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(LESSONS); i++)
        click_through(LESSONS[i], true);
}

static void every_lesson_asks_a_question_and_ends_on_its_figures(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(LESSONS); i++) {
        Playlist playlist = load_lesson(LESSONS[i], 1);
        const Scenario *first = playlist.runs[0], *last = playlist.runs[playlist.count - 1];
        size_t questions = 0;
        for (size_t c = 0; c < first->cue_count; c++)
            questions += first->cues[c].command_kind == COMMAND_ASK;
        const Cue *closing = &last->cues[last->cue_count - 1];
        if (questions == 0 || closing->event != EV_END || !strchr(closing->command, '{'))
            fail_msg("%s", LESSONS[i]);
        playlist_free(&playlist);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lessons_are_listed_in_teaching_order),
        cmocka_unit_test(guided_lessons_repeat_exactly_and_the_dice_run_live),
        cmocka_unit_test(every_lesson_plays_in_under_a_minute),
        cmocka_unit_test(page_down_alone_shows_every_caption_and_reaches_the_end),
        cmocka_unit_test(page_down_does_the_same_while_paused),
        cmocka_unit_test(every_lesson_asks_a_question_and_ends_on_its_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
