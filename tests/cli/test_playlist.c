#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include <sys/stat.h>
#include <unistd.h>

#include "app/lessons/library.h"
#include "app/lessons/playlist.h"
#include "tests/support/folder.h"
#include "tests/support/refusal.h"

static char *home;

/* Makes the folders on the way, too. */
static void write_file(const char *path, const char *text)
{
    char folder[MAX_TEXT];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        (void)mkdir(folder, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static int set_up(void **state)
{
    (void)state;
    home = folder_make();
    char config[MAX_TEXT];
    (void)snprintf(config, sizeof config, "%s/config", home);
    if (chdir(home) || setenv("HOME", home, 1) || setenv("XDG_DATA_HOME", "relative", 1) ||
        setenv("XDG_CONFIG_HOME", config, 1))
        return -1;
    write_file("two.gmp", "set speed 1/9\npart first\npart second dc=3 clock=lockstep\n");
    write_file("empty.gmp", "");
    write_file("seeded.gmp", "set seed 7\n");
    write_file("late.gmp", "part good\npart bad\nat 0 brust 1\n");
    write_file(".local/share/gmpscope/lessons/mine.gmp", "title Homework\n");
    write_file(".local/share/gmpscope/lessons/notes.txt", "not a lesson\n");
    write_file("config/gmpscope/lessons/half-done.gmp", "\nfunc main\n");
    write_file("config/gmpscope/lessons/mine.gmp", "title Older homework\n");
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    folder_remove(home);
    return 0;
}

static Playlist loaded(const char *name, Options options)
{
    Playlist playlist;
    Problem problem;
    if (!playlist_load(&playlist, &name, 1, &options, &problem))
        fail_msg("%s:%u: %s", problem.file, problem.line, problem.message);
    return playlist;
}

static void every_part_of_every_file_plays_and_parts_share_a_short_seed(void **state)
{
    (void)state;
    static const char *const names[] = {"two.gmp", "seeded", "MINE"};
    Playlist playlist;
    Problem problem;
    assert_true(playlist_load(&playlist, names, COUNT_OF(names), &(Options){0}, &problem));
    assert_int_equal(playlist.count, 4);
    assert_string_equal(playlist.runs[0]->name, "two");
    assert_in_range(playlist.runs[0]->settings.seed, 0, 999999);
    assert_int_equal(playlist.runs[1]->settings.seed, playlist.runs[0]->settings.seed);
    assert_int_equal(playlist.runs[1]->settings.dc, 3);
    assert_int_equal(playlist.runs[2]->settings.seed, 7);
    assert_string_equal(playlist.runs[3]->title, "Homework");
    playlist_free(&playlist);
}

static void one_part_can_be_played_alone_from_seed_one(void **state)
{
    (void)state;
    Playlist playlist = loaded("two", (Options){.part = "Second", .repeatable = true});
    assert_int_equal(playlist.count, 1);
    assert_int_equal(playlist.runs[0]->part, 1);
    assert_int_equal(playlist.runs[0]->settings.seed, 1);
    playlist_free(&playlist);
}

static void a_headless_live_run_goes_at_speed_one_unless_told_otherwise(void **state)
{
    (void)state;
    const char *sets[] = {"Speed = 2"};
    const struct {
        Options options;
        Speed speed;
    } cases[] = {
        {{.headless = false}, SECOND / 9},
        {{.headless = true}, SECOND},
        {{.headless = true, .sets = {sets, 1}}, 2 * SECOND},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Playlist playlist = loaded("two", cases[i].options);
        assert_int_equal(playlist.runs[0]->settings.speed, cases[i].speed);
        playlist_free(&playlist);
    }
}

static void what_cannot_be_played_is_refused_before_anything_runs(void **state)
{
    (void)state;
    static const struct {
        const char *name, *part, *phrase;
    } cases[] = {
        {"late", NULL, "did you mean 'burst'"},
        {"two", "secnod", "did you mean 'second'"},
        {"seeded", "first", "has no parts"},
        {"half-dnoe", NULL, "did you mean 'half-done'"},
        {"zzzzzz", NULL, "gmpscope lessons"},
        {"none.gmp", NULL, "cannot open"},
        {"empty", NULL, "is empty"},
        {"config", NULL, "cannot read"},
        {"run.gmprec", NULL, "a recording"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const names[] = {"two", cases[i].name};
        const size_t first = cases[i].part ? 1 : 0;
        Playlist playlist;
        Problem problem;
        const bool accepted = playlist_load(&playlist, names + first, 2 - first,
                                            &(Options){.part = cases[i].part}, &problem);
        assert_refused(cases[i].name, accepted, &problem, cases[i].phrase);
        assert_int_equal(playlist.count, 0);
    }
}

static void the_users_lessons_are_listed_last_and_each_can_be_opened(void **state)
{
    (void)state;
    Library library = library_list();
    assert_true(library.count >= 3);
    const Lesson *own = &library.lessons[library.count - 3];
    for (const Lesson *lesson = library.lessons; lesson < own; lesson++) {
        assert_null(lesson->path);
        assert_false(lesson->broken);
    }
    assert_string_equal(own[0].name, "mine");
    assert_string_equal(own[0].title, "Homework");
    assert_true(own[1].broken);
    assert_non_null(strstr(own[1].title, "line 2"));
    Playlist hidden = loaded(own[2].name, (Options){0});
    assert_string_equal(hidden.runs[0]->title, "Older homework");
    playlist_free(&hidden);
    library_free(&library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_of_every_file_plays_and_parts_share_a_short_seed),
        cmocka_unit_test(one_part_can_be_played_alone_from_seed_one),
        cmocka_unit_test(a_headless_live_run_goes_at_speed_one_unless_told_otherwise),
        cmocka_unit_test(what_cannot_be_played_is_refused_before_anything_runs),
        cmocka_unit_test(the_users_lessons_are_listed_last_and_each_can_be_opened),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
