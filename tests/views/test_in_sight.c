/* What a caption talks about is on the screen, and nothing there is left over from earlier. */
#include "tests/support/test.h"

#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"

#define FILLER " cpu 1us\n cpu 1us\n cpu 1us\n cpu 1us\n cpu 1us\n cpu 1us\n"

static void assert_shows(ViewTest *screen, int32_t width, int32_t height, const char *words)
{
    if (!strstr(view_test_draw(screen, width, height), words))
        fail_msg("no '%s' in:\n%s", words, screen->text);
}

TEST(the_source_pane_shows_a_function_whole_and_stays_with_it_while_the_p_is_idle)
{
    const char *source = "set procs 1\nfunc other\n" FILLER FILLER "end\n"
                         "func main\n cpu 2ms\n" FILLER " sleep 77ms\nend\n"
                         "func last\n" FILLER FILLER "end\n";
    ViewTest *screen = view_test_open(source);
    screen->state.source_text = screen->scenario->text;
    view_test_command(screen, "panes source");
    for (Nanos t = MILLISECOND; t < SECOND; t *= 10) {
        view_test_run_to(screen, t);
        assert_shows(screen, 80, 22, "func main");
        assert_shows(screen, 80, 22, "sleep 77ms");
    }
    view_test_close(screen);
}

TEST(a_legend_that_the_top_border_would_cut_takes_the_bottom_one)
{
    ViewTest *screen = view_test_open("func request\n cpu 9ms\nend\nfunc crunch\n cpu 9ms\nend\n"
                                      "func main\n go request\n go crunch\n wait\nend\n");
    view_test_run_to(screen, MILLISECOND);
    view_test_command(screen, "panes procs source");
    assert_shows(screen, 80, 24, "■ request  ■ crunch");
    view_test_close(screen);
}

TEST(a_run_that_ends_while_the_collector_marks_no_longer_says_that_it_does)
{
    ViewTest *screen = view_test_open("func main\n cpu 5ms\nend\nat 1ms gc 1s\n");
    view_test_run_to(screen, 3 * MILLISECOND);
    assert_shows(screen, 80, 24, "GC MARKS");
    view_test_run_to(screen, SECOND);
    assert_shows(screen, 80, 24, " ended ");
    assert_null(strstr(screen->text, "GC MARKS"));
    view_test_close(screen);
}

TEST(a_question_has_the_queues_on_the_scale_of_their_present_lengths)
{
    ViewTest *screen = view_test_open("set procs 1\nfunc w\n cpu 10us\nend\n"
                                      "func main\n go w x200\n sleep 1s\nend\n");
    view_test_run_to(screen, 3 * MILLISECOND);
    assert_shows(screen, 80, 24, "▊ = ");
    screen->state.play = PLAY_ASKING;
    assert_null(strstr(view_test_draw(screen, 80, 24), "▊ = "));
    view_test_close(screen);
}

TEST(a_request_to_throw_leaves_a_small_screen_its_headings)
{
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_command(screen, "set dice manual");
    view_test_run_until(screen, EV_ASK_ROLL);
    screen->state.turn = TURN_THROW;
    text_copy(screen->state.caption, sizeof screen->state.caption, "A short caption.");
    assert_shows(screen, 60, 18, "processors");
    assert_shows(screen, 60, 18, "Throw a d20!");
    assert_shows(screen, 80, 24, "A short caption.");
    view_test_close(screen);
}
