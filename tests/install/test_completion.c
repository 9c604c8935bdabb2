/* The completions, in real shells, by pressing Tab. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "app/commands/subcommand.h"
#include "tests/support/pty.h"

static int run_shell(void)
{
    execlp(
        "sh", "sh", "-c",
        "build=$(dirname \"$(realpath \"${GMPSCOPE:-build/gmpscope}\")\"); cd; "
        "mkdir .bin; ln -s \"$build/gmpscope\" .bin; PATH=$HOME/.bin:$PATH; "
        "mkdir -p talks .zsh .config/gmpscope/themes .local/share/gmpscope/lessons; "
        "touch mine.gmp mine.txt mine.gmprec 'with space.gmp' look.ini look.gmp talks/week.gmp "
        "  server.go "
        "  .config/gmpscope/themes/school.ini .local/share/gmpscope/lessons/homework.gmp; "
        "cp \"$build/share/gmpscope.zsh\" .zsh/_gmpscope; "
        "echo 'fpath=(~/.zsh $fpath); autoload compinit; compinit -u -D; bindkey -e; PS1=\"ready> "
        "\"' >.zshrc; "
        "{ cat \"$build/share/gmpscope.bash\"; echo 'PS1=\"ready> \"'; } >.bashrc; "
        "export ZDOTDIR=$HOME INPUTRC=/dev/null; exec $UNDER_TEST",
        (char *)NULL);
    return 127;
}

static int start(void **state, const char *shell)
{
    *state = pty_start((PtyOptions){.stand_in = run_shell, .env = WORDS(shell), .width = 160});
    pty_wait_for(*state, "ready>");
    return 0;
}

static int start_bash(void **state)
{
    return start(state, "UNDER_TEST=bash --rcfile .bashrc -i");
}

static int start_zsh(void **state)
{
    return start(state, "UNDER_TEST=zsh -d -i");
}

/* Types the arguments and Tab, and then has the shell print them as they have become. */
static void assert_completes(Pty *pty, const char *typed, const char *expected)
{
    static int32_t round;
    char text[MAX_TEXT];
    round++;
    (void)snprintf(text, sizeof text,
                   "gmpscope %s\t\005 \001printf '\\033[H\\033[2J'; echo \005 end$((%d))\r", typed,
                   round);
    pty_type(pty, text);
    (void)snprintf(text, sizeof text, " end%d\nready>", round);
    pty_wait_for(pty, text);
    (void)snprintf(text, sizeof text, "gmpscope %s end%d\n", expected, round);
    if (!strstr(pty_screen(pty), text))
        fail_msg("'%s' should give '%s':\n%s", typed, expected, pty_screen(pty));
}

static void tab_finishes_each_kind_of_word(void **state)
{
    static const char *const cases[][2] = {
        {"comp", "compare"},
        {"netp", "netpoll"},
        {"show homew", "show homework"},
        {"show comp", "show comp"},
        {"dice --locks", "dice --lockstep"},
        {"dice --var", "dice --var"},
        {"compare dice --var", "compare dice --vary"},
        {"quiz quiz-st", "quiz quiz-steal"},
        {"quiz quiz-steal --ans", "quiz quiz-steal --answers"},
        {"replay --pla", "replay --plain"},
        {"--seed 7 netp", "--seed 7 netpoll"},
        {"--seed netp", "--seed netp"},
        {"--theme proj", "--theme projector"},
        {"--theme=scho", "--theme=school"},
        {"--theme loo", "--theme look.ini"},
        {"--format ev", "--format events"},
        {"--format cs", "--format cs"},
        {"sweep dice --format cs", "sweep dice --format csv"},
        {"--set advan", "--set advantage="},
        {"--set preempt=coo", "--set preempt=cooperative"},
        {"--set=steal=mi", "--set=steal=middle"},
        {"--set dc=16 netp", "--set dc=16 netpoll"},
        {"sweep dice --vary steal=half,no", "sweep dice --vary steal=half,none"},
        {"--do unbl", "--do unblock"},
        {"preempt --part coo", "preempt --part cooperative"},
        {"export mine.gmpr", "export mine.gmprec"},
        {"export serv", "export server.go"},
        {"serv", "server.go"},
        {"check serv", "check server.go"},
        {"sweep serv", "sweep serv"},
        {"go serv", "go server.go"},
        {"go tes", "go test"},
        {"go-works", "go-workshop"},
        {"sweep go-works", "sweep go-works"},
        {"edit mine.gmprec mine.t", "edit mine.gmprec mine.txt"},
        {"export steal -o min", "export steal -o mine.txt"},
        {"export steal --view time", "export steal --view timeline"},
        {"watch mine.t", "watch mine.txt"},
        {"watch -- gmpsc", "watch -- gmpscope"},
        {"replay min", "replay mine.gmprec"},
        {"--record min", "--record mine.gmprec"},
        {"check min", "check mine.gmp"},
        {"check wit", "check with space.gmp"},
        {"check with\\ s", "check with space.gmp"},
        {"check tal\t", "check talks/week.gmp"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_completes(*state, cases[i][0], cases[i][1]);
}

#define IN(shell)                                                                                  \
    {                                                                                              \
        "tab_finishes_each_kind_of_word_in_" #shell, tab_finishes_each_kind_of_word,               \
            start_##shell, pty_teardown, NULL                                                      \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {IN(bash), IN(zsh)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
