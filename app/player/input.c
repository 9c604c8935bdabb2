/* Keys, clicks and typed lines, on their way to becoming commands. */
#include <stdlib.h>
#include <string.h>

#include "app/player/state.h"
#include "views/keys.h"

static Vocabulary vocabulary(Player *player)
{
    const char **marks = player->past.mark_names;
    size_t count = 0;
    for (const Mark *mark; (mark = tape_mark_at(player->past.tape, count));)
        marks[count++] = mark->name;
    memcpy(marks + count, (const char *[]){"start", "end", NULL}, 3 * sizeof *marks);
    return (Vocabulary){.scenario = player->source->scenario,
                        .procs = player->model->settings.procs,
                        .threads = player->model->m_count,
                        .lessons = player->shelf.names,
                        .marks = marks,
                        .themes = theme_names()};
}

bool player_do(Player *player, const char *line, Problem *problem)
{
    Command command;
    const bool done = command_parse(line, player->source->scenario, &command, problem) &&
                      dispatch_command(player, &command, line, NULL, problem);
    player_refresh_view(player);
    return done;
}

static void describe(Text *out, const Problem *problem)
{
    if (problem->file[0] && problem->line > 0)
        text_addf(out, "%s:%u: ", problem->file, problem->line);
    else if (problem->file[0])
        text_addf(out, "%s: ", problem->file);
    text_add(out, problem->message);
}

static void do_or_complain(Player *player, const char *line)
{
    Problem problem;
    char buffer[MAX_TEXT];
    Text complaint = TEXT_IN(buffer);
    if (player_do(player, line, &problem))
        return;
    describe(&complaint, &problem);
    player_notify(player, true, "%s", buffer);
}

static void type_at_prompt(Player *player, const char *key)
{
    PromptState *prompt = &player->view.prompt;
    const Vocabulary words = vocabulary(player);
    const bool entered = prompt_key(prompt, &player->history, key, &words);
    if (prompt->open)
        show_write_key(player, ":", prompt->line);
    if (!entered)
        return;
    Problem problem;
    prompt->open = false; /* so that a `shot` shows the screen without it */
    prompt->open = !player_do(player, prompt->line, &problem);
    Text error = TEXT_IN(prompt->error);
    if (prompt->open)
        describe(&error, &problem);
}

static void open_prompt(Player *player, const char *line)
{
    show_leave(player);
    if (!player->shelf.names)
        shelf_stock(&player->shelf, &player->view);
    const Vocabulary words = vocabulary(player);
    prompt_open(&player->view.prompt, &player->history, line, &words);
}

void player_key(Player *player, const char *key)
{
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    Problem why_not;
    const bool digit = key[0] >= '1' && key[0] <= '9' && key[1] == '\0';
    player->view.notice[0] = '\0';
    if (player->view.prompt.open) {
        type_at_prompt(player, key);
    } else if (strcmp(key, ":") == 0) {
        open_prompt(player, "");
    } else if (digit && player->model->awaiting_roll && player->source->calls->command) {
        text_addf(&line, "roll %s", key);
        open_prompt(player, buffer);
    } else if (key_command(key, &player->view, player->model, &line, &why_not)) {
        show_write_key(player, key, buffer);
        if (buffer[0] == ':')
            open_prompt(player, buffer + 1);
        else
            do_or_complain(player, buffer);
    } else if (why_not.message[0]) {
        player_notify(player, true, "%s", why_not.message);
    }
}

void player_paste(Player *player, const char *text)
{
    const Vocabulary words = vocabulary(player);
    if (player->view.prompt.open)
        prompt_insert(&player->view.prompt, text, &words);
    else
        player_notify(player, false, "To paste a command, open the prompt with : first.");
}

static void scrub_to(Player *player, const char *place)
{
    const bool is_mark = place[0] == 'm';
    const int64_t number = strtoll(place + is_mark, NULL, 10);
    const Mark *mark = is_mark ? tape_mark_at(player->past.tape, (size_t)number) : NULL;
    Problem problem;
    show_leave(player);
    if (!travel_to(player, mark ? mark->at : (Spot){NO_POSITION, number}, &problem))
        player_notify(player, true, "%s", problem.message);
    else if (mark)
        player_notify(player, false, "Mark: %s", mark->name);
    player_refresh_view(player);
}

void player_act(Player *player, const char *hotspot_action)
{
    static const char key_prefix[] = "key ";
    player->view.prompt.open = false;
    for (const char *rest = hotspot_action; *rest;) {
        char action[MAX_TEXT];
        Text text = TEXT_IN(action);
        const size_t length = strcspn(rest, "\n");
        text_add_bytes(&text, rest, length);
        rest += length + (rest[length] == '\n');
        if (strncmp(action, key_prefix, strlen(key_prefix)) == 0)
            player_key(player, action + strlen(key_prefix));
        else if (strncmp(action, SCRUB_ACTION, strlen(SCRUB_ACTION)) == 0)
            scrub_to(player, action + strlen(SCRUB_ACTION));
        else
            do_or_complain(player, action);
    }
}
