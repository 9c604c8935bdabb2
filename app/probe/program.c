#include "app/probe/program.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "app/probe/pokes.h"
#include "engine/base/memory.h"

static bool launch(const GoProgram *program, const Settings *settings, uint32_t kinds,
                   bool shares_stdin, Link *link, Problem *problem)
{
    const char *variables[4] = {"GMPSCOPE_PROBE=1"};
    size_t count = 1;
    char procs[MAX_NAME];
    (void)snprintf(procs, sizeof procs, "GOMAXPROCS=%d", settings->procs);
    if (program->usual_procs > 0 && settings->procs != program->usual_procs)
        variables[count++] = procs;
    const char *own = getenv("GODEBUG");
    const size_t size = (own ? strlen(own) : 0) + MAX_NAME;
    char *godebug = memory_alloc(size, 1);
    (void)snprintf(godebug, size, "GODEBUG=%s%sasyncpreemptoff=1", own ? own : "", own ? "," : "");
    if (settings->preempt == PREEMPT_COOPERATIVE)
        variables[count++] = godebug;
    const Executable *executable = &program->executable;
    const Launch plan = {.arguments = executable->arguments,
                         .settings = variables,
                         .folder = executable->folder[0] ? executable->folder : NULL};
    const bool started = link_start(link, plan, kinds, settings, shares_stdin, problem);
    free(godebug);
    return started;
}

bool go_program_launch(const GoProgram *program, const Settings *settings, bool shares_stdin,
                       Link *link, Problem *problem)
{
    return launch(program, settings, 1 << RECORD_BEGIN, shares_stdin, link, problem);
}

/* Go ignores an overlay whose paths are not quite its own, so the probe must show that it is there.
 */
static bool survey(GoProgram *program, Problem *problem)
{
    static const Nanos PATIENCE = 10 * SECOND;
    const Settings usual = settings_default();
    Link link;
    if (!launch(program, &usual, 1 << RECORD_PROCS, false, &link, problem))
        return false;
    bool greeted = false;
    for (const Nanos end = nanos_wall() + PATIENCE;
         program->usual_procs == 0 && nanos_wall() < end;) {
        const bool ended = link_has_ended(&link);
        const Record *record = link_take(&link);
        if (!record && ended)
            break;
        if (!record)
            link_wait(&link);
        else if (record->kind == RECORD_TEXT && record->how == TEXT_FILE &&
                 record->a == program->files.count && record->a < MAX_PROGRAM_FILES)
            go_files_add(&program->files, (const char *)(record + 1), record->b);
        else if (record->kind == RECORD_HELLO)
            greeted = record->value == sizeof(Shared);
        else if (record->kind == RECORD_PROCS)
            program->usual_procs = (int32_t)(record->a & INT32_MAX);
    }
    link_stop(&link, SIGKILL);
    link_close(&link);
    return (greeted && program->usual_procs > 0) ||
           problem_set(problem,
                       "%s was built, but the probe in it did not answer; check that GOROOT is "
                       "that of your 'go', and that GOFLAGS has no -overlay",
                       program->executable.name);
}

/* Of the config file's settings, only those of the screen are meant for real Go too. */
static Settings defaults_for(const GoProgram *program, const Options *options)
{
    Settings defaults = settings_default();
    for (SettingId id = 0; options->defaults && id < SETTING_COUNT; id++)
        if (setting_info(id)->screen)
            settings_put(&defaults, id, settings_get(options->defaults, id));
    defaults.procs = program->usual_procs < MAX_PROCS ? program->usual_procs : MAX_PROCS;
    const char *godebug = getenv("GODEBUG");
    if (godebug && strstr(godebug, "asyncpreemptoff=1"))
        defaults.preempt = PREEMPT_COOPERATIVE;
    return defaults;
}

bool go_program_load(GoProgram *program, Executable executable, const Options *options,
                     Problem *problem)
{
    *program = (GoProgram){.executable = executable, .playlist.takes_go = true};
    if (!survey(program, problem))
        return false;
    GoFiles *files = &program->files;
    go_files_read(files);
    const Settings defaults = defaults_for(program, options);
    Options settled = *options;
    settled.defaults = &defaults;
    const ScenarioSource source = {
        executable.name, files->joined_count > 0 ? files->joined[0]->name : executable.name,
        files->text, files->size, true};
    if (!playlist_add(&program->playlist, &source, &settled, problem)) {
        go_files_locate(files, problem);
        return false;
    }
    for (size_t run = 0; run < program->playlist.count; run++)
        if (!pokes_check_settings(&program->playlist.runs[run]->settings, problem))
            return false;
    return true;
}

void go_program_free(GoProgram *program)
{
    playlist_free(&program->playlist);
    go_files_free(&program->files);
    executable_free(&program->executable);
}
