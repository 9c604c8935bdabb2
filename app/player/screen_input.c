/* Keys, clicks and typed lines, on their way to becoming commands. */
#include "app/player/screen.h"

#include <stdlib.h>
#include <string.h>

#include "engine/report/sentence.h"
#include "views/house_rules.h"
#include "views/keys.h"

static Vocabulary vocabulary(const Screen *screen)
{
    const Source *source = screen_source(screen);
    const ViewState *view = &screen->state->view;
    return (Vocabulary){source->scenario,       source->model->settings.procs,
                        source->model->m_count, source->tape,
                        view->lessons,          view->lesson_count};
}

bool screen_do(Screen *screen, const char *line, Problem *problem)
{
    Command command;
    return command_parse(line, screen_source(screen)->scenario, &command, problem) &&
           screen->calls->command(screen, &command, line, problem);
}

static void describe(Text *out, const Problem *problem)
{
    if (problem->file[0] && problem->line > 0)
        text_addf(out, "%s:%u: ", problem->file, problem->line);
    else if (problem->file[0])
        text_addf(out, "%s: ", problem->file);
    text_add(out, problem->message);
}

static void do_or_complain(Screen *screen, const char *line)
{
    Problem problem;
    char buffer[MAX_TEXT];
    Text complaint = TEXT_IN(buffer);
    if (screen_do(screen, line, &problem))
        return;
    describe(&complaint, &problem);
    view_notify(&screen->state->view, true, "%s", buffer);
}

static void echo_key(Screen *screen, const char *key, const char *line)
{
    if (screen->calls->echo_key)
        screen->calls->echo_key(screen, key, line);
}

static void type_at_prompt(Screen *screen, const char *key)
{
    PromptState *prompt = &screen->state->view.prompt;
    const Vocabulary words = vocabulary(screen);
    const bool entered = prompt_key(prompt, &screen->state->typed, key, &words);
    if (prompt->open)
        echo_key(screen, ":", prompt->line);
    if (!entered)
        return;
    Problem problem;
    prompt->open = false; /* so that a `shot` shows the screen without it */
    prompt->open = !screen_do(screen, prompt->line, &problem);
    Text error = TEXT_IN(prompt->error);
    if (prompt->open)
        describe(&error, &problem);
}

static void open_prompt(Screen *screen, const char *line)
{
    ScreenState *state = screen->state;
    if (!state->view.lessons)
        lesson_list_fill(&state->lessons, &state->view);
    const Vocabulary words = vocabulary(screen);
    prompt_open(&state->view.prompt, &state->typed, line, &words);
}

/* While dice are thrown by hand, whatever holds the run up may look like the request for one. */
static bool digits_are_a_throw(const Screen *screen)
{
    const Source *source = screen_source(screen);
    const ViewState *view = &screen->state->view;
    const Playhead *playhead = &screen->state->playhead;
    const Settings *settings = &source->model->settings;
    if (view->turn != TURN_NONE)
        return view->turn == TURN_THROW;
    return source->calls->command && !view->own_keys && settings->dice == DICE_MANUAL &&
           !source->model->ended && view->overlay == OVERLAY_NONE &&
           (view->caption[0] || playhead->clock.wall < playhead->dwell_end);
}

void screen_key(Screen *screen, const char *key)
{
    ViewState *view = &screen->state->view;
    const Source *source = screen_source(screen);
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    Problem why_not;
    const bool digit = key[0] >= '1' && key[0] <= '9' && key[1] == '\0';
    view->notice[0] = '\0';
    if (view->prompt.open) {
        const bool clicked = view->prompt.is_throw && strcmp(key, "PageDown") == 0;
        type_at_prompt(screen, clicked ? "Enter" : key);
    } else if (digit && digits_are_a_throw(screen)) {
        text_addf(&line, "roll %s", key);
        open_prompt(screen, buffer);
        view->prompt.is_throw = true;
    } else if (key_command(key, view, source->model, &line, &why_not)) {
        if (strcmp(key, ":") != 0)
            echo_key(screen, key, buffer);
        if (buffer[0] == ':')
            open_prompt(screen, buffer + 1);
        else
            do_or_complain(screen, buffer);
    } else if (why_not.message[0]) {
        view_notify(view, true, "%s", why_not.message);
    }
}

void screen_paste(Screen *screen, const char *text)
{
    ViewState *view = &screen->state->view;
    const Vocabulary words = vocabulary(screen);
    if (view->prompt.open)
        prompt_insert(&view->prompt, text, &words);
    else
        view_notify(view, false, "To paste a command, open the prompt with : first.");
}

static void scrub_to(Screen *screen, const char *place)
{
    const bool is_mark = place[0] == 'm';
    const int64_t number = strtoll(place + is_mark, NULL, 10);
    const Mark *mark = is_mark ? tape_mark_at(screen_source(screen)->tape, (size_t)number) : NULL;
    Problem problem;
    if (!screen->calls->jump(screen, mark ? mark->at : (Spot){NO_POSITION, number}, &problem))
        view_notify(&screen->state->view, true, "%s", problem.message);
    else if (mark)
        view_notify(&screen->state->view, false, "Mark: %s", mark->name);
}

/* Returns false if the action asks for no explanation. */
static bool explain(Screen *screen, const char *action)
{
    char explanation[MAX_TEXT];
    Text text = TEXT_IN(explanation);
    if (strncmp(action, RULES_ACTION, strlen(RULES_ACTION)) == 0)
        house_rules_explain(&text, strtoull(action + strlen(RULES_ACTION), NULL, 10));
    else if (strcmp(action, DISTORTION_ACTION) == 0)
        sentence_distortion(&text, screen_source(screen)->model);
    else
        return false;
    view_notify(&screen->state->view, false, "%s", explanation);
    return true;
}

void screen_click(Screen *screen, const char *hotspot_action)
{
    static const char key_prefix[] = "key ";
    screen->state->view.prompt.open = false;
    for (const char *rest = hotspot_action; *rest;) {
        char action[MAX_TEXT];
        Text text = TEXT_IN(action);
        const size_t length = strcspn(rest, "\n");
        text_add_bytes(&text, rest, length);
        rest += length + (rest[length] == '\n');
        if (strncmp(action, key_prefix, strlen(key_prefix)) == 0)
            screen_key(screen, action + strlen(key_prefix));
        else if (strncmp(action, SCRUB_ACTION, strlen(SCRUB_ACTION)) == 0)
            scrub_to(screen, action + strlen(SCRUB_ACTION));
        else if (!explain(screen, action))
            do_or_complain(screen, action);
    }
}
