/* Targets for what people write: scenarios, commands, themes, the config file and --vary. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/cli/config.h"
#include "app/cli/vary.h"
#include "app/player/complete.h"
#include "app/player/plain.h"
#include "app/quiz/sheet.h"
#include "app/source/engine_source.h"
#include "engine/base/embedded.h"
#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "engine/scenario/scanner.h"
#include "tests/abuse/gesture.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/target.h"
#include "tests/soak/generate.h"

enum { BRIEF_EVENTS = 400, SMALL_BURST = 1000 };

static Scenario *load(const void *bytes, size_t size, size_t part, Problem *problem)
{
    static const char *const sets[] = {"clock=lockstep", "seed=1"};
    const ScenarioOptions options = {.part = part, .sets = sets, .set_count = COUNT_OF(sets)};
    return scenario_load(&(ScenarioSource){"fuzz", "fuzz.gmp", bytes, size}, &options, problem);
}

/* Starting millions of goroutines is allowed, and only takes time. */
static bool is_heavy(const Command *command)
{
    return command->kind == COMMAND_BURST && command->count > SMALL_BURST;
}

static bool has_heavy_cue(const Scenario *scenario)
{
    Command command;
    Problem problem;
    for (size_t i = 0; i < scenario->cue_count; i++)
        if (command_parse(scenario->cues[i].command, scenario, &command, &problem) &&
            is_heavy(&command))
            return true;
    return false;
}

static bool has_heavy_go(const Scenario *scenario)
{
    for (size_t i = 0; i < scenario->op_count; i++)
        if (scenario->ops[i].kind == OP_GO && scenario->ops[i].count > SMALL_BURST)
            return true;
    return false;
}

/* Returns whether the run was as brief as that. */
static bool run_briefly(const Scenario *scenario, uint64_t key)
{
    Engine *engine = engine_start(scenario, &(EngineOptions){.settings = scenario->settings});
    Model *model = model_new(MODEL_FULL);
    size_t count = 0;
    for (const Event *event; count < BRIEF_EVENTS && (event = engine_peek(engine, SECOND));
         count++) {
        REQUIRE(model_apply(model, event));
        exercise_event(model, event);
        engine_pop(engine);
    }
    exercise_views(model, key);
    model_free(model);
    engine_stop(engine);
    return count < BRIEF_EVENTS;
}

static void make_sheet(const Scenario *scenario)
{
    Problem problem;
    json_t *sheet = sheet_make(scenario, SECOND, true, &problem);
    if (sheet)
        sheet_write_text(exercise_nowhere(), sheet, false);
    else
        exercise_problem(&problem);
    json_decref(sheet);
}

/* Takes over the scenario. */
static void play(Scenario *scenario, const char *const *commands, size_t count)
{
    const Playlist playlist = {.runs = memory_copy(&scenario, sizeof(Scenario *)), .count = 1};
    REQUIRE(
        exercise_player(engine_source_start(playlist, 20 * MILLISECOND, false), commands, count));
}

static bool run_scenario(const uint8_t *bytes, size_t size)
{
    static const char *const commands[] = {"next", "next", "view source", "previous"};
    Problem problem;
    Scenario *scenario = load(bytes, size, 0, &problem);
    if (scenario && scenario->part_count > 1) {
        const size_t part = size % scenario->part_count;
        scenario_free(scenario);
        scenario = load(bytes, size, part, &problem);
    }
    if (!scenario)
        return exercise_problem(&problem);
    if (!scenario_check_seeds_on(scenario, 1, &problem))
        exercise_problem(&problem);
    const bool brief =
        !has_heavy_cue(scenario) && !has_heavy_go(scenario) && run_briefly(scenario, size);
    if (brief)
        make_sheet(scenario);
    if (brief)
        play(scenario, commands, COUNT_OF(commands));
    else
        scenario_free(scenario);
    return true;
}

static void sow_folder(Sower *sower, const EmbeddedFolder *folder, const char *ending)
{
    for (size_t i = 0; i < folder->count; i++)
        if (strstr(folder->files[i].name, ending))
            sower->take(sower, folder->files[i].bytes, folder->files[i].size);
}

static void sow_scenarios(Sower *sower)
{
    static const char utf16[] =
        "\xff\xfet\0i\0t\0l\0e\0 \0\xb1\x03\r\0\n\0f\0u\0n\0c\0 \0a\0\n\0e\0n\0d\0";
    sow_folder(sower, &embedded_lessons, ".gmp");
    sow_text(sower,
             "draw t 1..3ms:500us\ndraw way cpu,net\nset seed Ada\nfunc main\n{way} {t}\nend\n"
             "when run 1 question G{g}?\nevery 1ms until 2ms answer {elapsed}\n");
    sower->take(sower, utf16, sizeof utf16 - 1);
    for (uint64_t seed = 0; seed < 16; seed++) {
        Plan plan;
        Random random = random_stream(seed, 0);
        generate_plan(&plan, &random, false);
        sow_text(sower, plan.text);
    }
}

/* A command that names a file is parsed, but never carried out. */
static bool is_safe(const Command *command)
{
    return !command_info(command->kind)->typed_only && command->kind != COMMAND_THEME &&
           !is_heavy(command);
}

static bool run_command(const uint8_t *bytes, size_t size)
{
    static const char text[] = "set procs 2\nfunc worker\ncpu 2ms\nend\n"
                               "func main\ngo worker x3\nwait\nend\n";
    static const LessonEntry lessons[] = {{"start"}, {"démo"}};
    static Completions completions;
    Problem problem;
    Command command;
    char *line = memory_copy(bytes, size);
    Scenario *scenario = load(text, strlen(text), 0, &problem);
    command_complete(line, &(Vocabulary){scenario, 2, 3, NULL, lessons, COUNT_OF(lessons)},
                     &completions);
    REQUIRE(completions.start <= size && completions.count <= MAX_COMPLETIONS);
    command_parse(line, NULL, &command, &problem);
    const bool fine =
        command_parse(line, scenario, &command, &problem) || exercise_problem(&problem);
    if (fine && is_safe(&command))
        play(scenario, (const char *[]){"step", line}, 2);
    else
        scenario_free(scenario);
    free(line);
    return fine;
}

static void sow_commands(Sower *sower)
{
    Random random = random_stream(1, 0);
    for (int32_t i = 0; i < 200; i++) {
        char buffer[MAX_TEXT];
        Text line = TEXT_IN(buffer);
        gesture_command(&line, &random, NULL);
        sow_text(sower, buffer);
    }
}

/* Read as --plain reads them: a NUL is no end, and a line may start with a colon. */
static bool has_unsafe_line(const uint8_t *bytes, size_t size, const Scenario *scenario)
{
    char *text = memory_copy(bytes, size);
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(text[i] ? text[i] : 1);
    bool unsafe = false;
    char *rest = text;
    for (const char *typed; !unsafe && (typed = strsep(&rest, "\n"));) {
        char line[2 * MAX_TEXT];
        Text plain = TEXT_IN(line);
        Scanner scanner = scanner_on(typed);
        scan_text(&scanner, &plain);
        Command command;
        Problem problem;
        unsafe = strlen(typed) >= MAX_TEXT ||
                 (command_parse(line + (line[0] == ':'), scenario, &command, &problem) &&
                  !is_safe(&command));
    }
    free(text);
    return unsafe;
}

/* The lines that are typed at the prompt of --plain. */
static bool run_plain(const uint8_t *bytes, size_t size)
{
    static const char text[] = "set procs 2\nchan c 1\nmutex mu\nfunc worker\nlock mu\nsyscall "
                               "1ms\nunlock mu\nsend c\nprint {n}\nend\n"
                               "func main\ngo worker x3\nrecv c\nrecv c\nwait\nend\n"
                               "when park 1 point P0\nwhen park 1 ask Who?\nwhen end describe\n";
    Problem problem;
    Scenario *scenario = load(text, strlen(text), 0, &problem);
    if (has_unsafe_line(bytes, size, scenario)) {
        scenario_free(scenario);
        return false;
    }
    const Playlist playlist = {.runs = memory_copy(&scenario, sizeof(Scenario *)), .count = 1};
    Screen *player = presentation_or_player(engine_source_start(playlist, 20 * MILLISECOND, false),
                                            &(ScreenOptions){0}, 0);
    const int input = open(fuzz_file(bytes, size), O_RDONLY);
    plain_play(player, input, exercise_nowhere(), exercise_nowhere(), size % 2);
    REQUIRE(close(input) == 0 && !screen_status(player).violation[0]);
    screen_free(player);
    return true;
}

static void sow_conversations(Sower *sower)
{
    sow_text(
        sower,
        "describe\nn\r\n\n:describe G2\np\nfork\nset dice manual\ng\n\n12\nview source\n?\nr\nq");
    sow_text(
        sower,
        "follow G2\nview goroutines\nselect M0\nnext\nprevious\nseek 1ms\nview stats\ns\n# note\n");
}

static bool run_theme(const uint8_t *bytes, size_t size)
{
    Theme theme;
    Problem problem;
    return theme_load(&theme, fuzz_file(bytes, size), &problem) || exercise_problem(&problem);
}

static void sow_themes(Sower *sower)
{
    sow_folder(sower, &embedded_themes, ".ini");
    sow_text(sower, "base = light\nsteal = #ff8800 on black bold\n");
}

static bool run_config(const uint8_t *bytes, size_t size)
{
    Config config;
    Problem problem;
    return config_parse(&config, "config", (const char *)bytes, size, &problem) ||
           exercise_problem(&problem);
}

static void sow_configs(Sower *sower)
{
    sow_text(sower, "version = 1\ntheme = light\nascii = on\nspeed = 1/20\npace = off\n");
    sow_text(sower, "\xef\xbb\xbf# mine\r\n[gmpscope]\r\nspeed: 0.5 ; half\r\n");
}

static bool run_vary(const uint8_t *bytes, size_t size)
{
    Vary vary;
    Problem problem;
    char *text = memory_copy(bytes, size);
    const bool fine =
        vary_parse(text, &(Symbols){0}, &vary, &problem) || exercise_problem(&problem);
    free(text);
    if (!fine)
        return false;
    REQUIRE(vary.count >= 1 && vary.count <= MAX_VARY_VALUES);
    char buffer[MAX_TEXT];
    Text set = TEXT_IN(buffer);
    vary_add_set(&set, &vary, vary.count - 1);
    vary_free(&vary);
    return true;
}

static void sow_varies(Sower *sower)
{
    static const char *const texts[] = {
        "steal=half,middle,none",  "dc=1..20",       "slice=1ms..20ms",       "dc=1..19:3",
        "procs=1..64:x2",          "dc=1,10..12,20", "task=\"1ms..3ms\",2ms", "n=1s..1h:10m",
        "seed=1..120,Ada,\"bo b\""};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        sow_text(sower, texts[i]);
}

const FuzzTarget FUZZ_SCENARIO = {"scenario", run_scenario, sow_scenarios};
const FuzzTarget FUZZ_COMMAND = {"command", run_command, sow_commands};
const FuzzTarget FUZZ_THEME = {"theme", run_theme, sow_themes};
const FuzzTarget FUZZ_CONFIG = {"config", run_config, sow_configs};
const FuzzTarget FUZZ_VARY = {"vary", run_vary, sow_varies};
const FuzzTarget FUZZ_PLAIN = {"plain", run_plain, sow_conversations};
