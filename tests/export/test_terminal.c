/* What needs a terminal: `shot`, and the progress bar. */
#include "tests/export/workdir.h"

static void type_shot(Pty *pty, const char *path)
{
    pty_type(pty, ":shot ");
    pty_type(pty, path);
    pty_type(pty, "\r");
}

/* A frame may arrive in pieces, so a whole screen is waited for, not compared at once. */
static bool shows(Pty *pty, const void *screen)
{
    return strcmp(pty_screen(pty), screen) == 0;
}

static void shot_writes_the_screen_without_the_prompt_and_keeps_an_old_file(void **state)
{
    Pty *pty = *state = pty_start((PtyOptions){.args = WORDS("run", "-", "--lockstep"),
                                               .input = POOL,
                                               .width = 90,
                                               .height = 26,
                                               .env = WORDS("NO_COLOR=1")});
    pty_wait_for(pty, "Eight start.");
    pty_key(pty, "Space");
    pty_wait_for(pty, "PAUSED");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/a.txt", pty_home(pty));
    type_shot(pty, path);
    pty_wait_for(pty, "Wrote ");
    pty_key(pty, "Escape");
    Workdir workdir = {0};
    const char *shot = workdir_read(&workdir, path);
    pty_wait_until(pty, shows, shot, shot);
    free(workdir.kept[0]);

    type_shot(pty, path);
    pty_wait_for(pty, "exists already");
}

static void shot_takes_only_stills(void **state)
{
    Pty *pty = *state = pty_start((PtyOptions){.args = WORDS("run", "steal")});
    pty_wait_for(pty, "P0");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/a.png", pty_home(pty));
    type_shot(pty, path);
    pty_wait_for(pty, "Wrote ");
    Workdir workdir = {0};
    assert_memory_equal(workdir_read(&workdir, path), "\x89PNG", 4);
    free(workdir.kept[0]);
    type_shot(pty, "a.gif");
    pty_wait_for(pty, "one of .png, .svg, .txt");
}

static void a_long_export_shows_its_progress_and_wipes_it(void **state)
{
    char *folder = folder_make();
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/a.gif", folder);
    Pty *pty = *state =
        pty_start((PtyOptions){.args = WORDS("export", "demo", "--length", "10m", "-o", path)});
    pty_wait_for(pty, "of 6,000 frames");
    pty_key(pty, "C-c");
    assert_int_equal(pty_wait_exit(pty), 1);
    assert_holds(pty_screen(pty), "interrupted");
    assert_null(strstr(pty_screen(pty), "frames"));
    folder_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(shot_writes_the_screen_without_the_prompt_and_keeps_an_old_file,
                                  pty_teardown),
        cmocka_unit_test_teardown(shot_takes_only_stills, pty_teardown),
        cmocka_unit_test_teardown(a_long_export_shows_its_progress_and_wipes_it, pty_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
