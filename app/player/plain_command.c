#include "app/player/plain_command.h"

#include <ctype.h>

#include "app/lessons/library.h"
#include "app/output/writers.h"
#include "engine/model/life.h"
#include "engine/report/description.h"
#include "engine/scenario/scanner.h"
#include "views/keys.h"

static bool changes_only_the_picture(CommandKind kind)
{
    return kind == COMMAND_PANES || kind == COMMAND_THEME || kind == COMMAND_ZOOM ||
           kind == COMMAND_PAN || kind == COMMAND_SORT || kind == COMMAND_FILTER;
}

static void tell_help(Narration *narration)
{
    narration_tell(narration,
                   "An empty line goes on. A single character does what that key does in the "
                   "dashboard: n is step, p is back, r is restart and q is quit.\n"
                   "view source reads the program, view goroutines lists them, and view stats "
                   "gives the figures.\nThe commands:");
    for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++) {
        const CommandInfo *info = command_info(kind);
        if (!changes_only_the_picture(kind) && kind != COMMAND_STOP && kind != COMMAND_REJOIN)
            narration_tellf(narration, "%s%s%s: %s.", info->name, info->args[0] ? " " : "",
                            info->args, info->help);
    }
}

static void tell_settings(Narration *narration)
{
    const ViewState *view = &narration->screen->state->view;
    Settings settings = screen_source(narration->screen)->model->settings;
    settings.speed = view->speed;
    settings.pace = view->pace;
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        narration_tellf(narration, "%s is %s. %s.", setting_info(id)->name,
                        setting_label(id, settings_get(&settings, id)).text,
                        setting_info(id)->help);
    narration_tell(narration, "To change one, type set, its name and a value.");
}

static void tell_lessons(Narration *narration)
{
    Library library = library_list_with_nearby();
    for (size_t i = 0; i < library.count; i++)
        narration_tellf(narration, "%s: %s", library.lessons[i].name, library.lessons[i].title);
    narration_tell(narration, "To play one, type open and its name.");
    library_free(&library);
}

static void tell_goroutines(Narration *narration)
{
    const Source *source = screen_source(narration->screen);
    const Model *model = source->model;
    const uint64_t alive = model->totals.created - model->totals.finished;
    GId after = NO_G;
    for (uint64_t told = 0; told < alive && told < LINES_IN_A_PAGE; told++) {
        GId next = UINT32_MAX;
        for (const ModelG *g = model->gs + 1; g < model->gs + model->g_capacity; g++)
            next = g->place != G_FREE && g->id > after && g->id < next ? g->id : next;
        char buffer[MAX_TEXT];
        Text line = TEXT_IN(buffer);
        description_of_g(&line, model, after = next, source->now);
        narration_tell(narration, buffer);
    }
    if (!watched_knows(&model->watched, KNOWS_STATES | KNOWS_CHANGES))
        narration_tell(narration, "This source does not show goroutines.");
    else if (alive == 0)
        narration_tell(narration, "No goroutine is alive.");
    else if (alive > LINES_IN_A_PAGE)
        narration_tellf(narration, "There are %s more; describe takes any one.",
                        count_label(alive - LINES_IN_A_PAGE).text);
}

static void tell_life(Narration *narration, GId id)
{
    Note notes[LINES_IN_A_PAGE];
    const size_t count =
        model_life(screen_source(narration->screen)->model, id, notes, COUNT_OF(notes));
    for (size_t i = 0; i < count; i++)
        narration_tell_note(narration, &notes[i]);
    narration_tellf(narration, "All that G%u does will be told, until you type follow none.", id);
}

static bool tell_view(Narration *narration, Problem *problem)
{
    const ViewKind view = narration->screen->state->view.view;
    const Model *model = screen_source(narration->screen)->model;
    if (view == VIEW_SOURCE)
        narration_tell_program(narration);
    else if (view == VIEW_GOROUTINES)
        tell_goroutines(narration);
    else if (model->p_count > 0 &&
             (view == VIEW_STATS || view == VIEW_DICE || view == VIEW_TIMELINE))
        write_summary_text(narration->stream, model, narration->ascii);
    else
        return screen_do(narration->screen, "describe", problem);
    return true;
}

/* Says what the screen would show of a command that has been carried out. */
static bool tell_effect(Narration *narration, CommandKind kind, Problem *problem)
{
    const ViewState *view = &narration->screen->state->view;
    const GoalKind goal = narration->screen->state->playhead.goal.kind;
    if (kind == COMMAND_VIEW)
        return tell_view(narration, problem);
    if (kind == COMMAND_SELECT)
        return screen_apply(narration->screen,
                            &(Command){.kind = COMMAND_DESCRIBE, .target = view->selected},
                            problem);
    if (kind == COMMAND_FOLLOW && view->selected.kind == TARGET_G)
        tell_life(narration, view->selected.id);
    else if (kind == COMMAND_BACK || kind == COMMAND_PREVIOUS ||
             (kind == COMMAND_RESTART && view->scrub.replay) ||
             (kind == COMMAND_SEEK && goal == GOAL_NONE))
        narration_tell_arrival(narration);
    else if (kind == COMMAND_SPEED)
        narration_tellf(narration, "The speed is %s.", speed_label(view->speed).text);
    else if (changes_only_the_picture(kind))
        narration_tell(narration, "That changes only the picture, which shot saves.");
    return true;
}

/* It may be a guess at a question, and a list of commands would take long to hear. */
static bool check_first_word(const char *line, Problem *problem)
{
    const Keywords commands = keywords_of(KEYWORDS_COMMANDS);
    Scanner scanner = scanner_on(line);
    const Word word = scan_word(&scanner);
    return nearest_word(word.text, commands.words, commands.count) ||
           problem_set(problem, "'%s' is no command; Enter goes on, and help lists the commands",
                       word.text);
}

bool plain_command(Narration *narration, const char *line, Problem *problem)
{
    Screen *screen = narration->screen;
    const Source *source = screen_source(screen);
    char buffer[MAX_TEXT];
    Text of_key = TEXT_IN(buffer);
    problem->message[0] = '\0';
    const bool is_key = !line[1] && !isdigit((uint8_t)line[0]);
    if (is_key && key_command(line, &screen->state->view, source->model, &of_key, problem))
        line = buffer;
    line += line[0] == ':'; /* as at the dashboard's prompt */
    if (problem->message[0] || !check_first_word(line, problem))
        return false;

    Command command;
    if (!command_parse(line, source->scenario, &command, problem))
        return false;
    if (command.kind == COMMAND_HELP)
        tell_help(narration);
    else if (command.kind == COMMAND_SETTINGS)
        tell_settings(narration);
    else if (command.kind == COMMAND_LESSONS)
        tell_lessons(narration);
    else
        return screen->calls->command(screen, &command, line, problem) &&
               tell_effect(narration, command.kind, problem);
    return true;
}
