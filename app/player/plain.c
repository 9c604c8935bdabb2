#include "app/player/plain.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "app/cli/interrupt.h"
#include "app/cli/page.h"
#include "app/player/plain_command.h"
#include "engine/model/odds.h"
#include "engine/scenario/scanner.h"

/* In wall time. Until a run has gone on for this long, what is typed is meant for its next stop. */
static const Nanos TYPING_AHEAD = 500 * MILLISECOND;
static const Nanos LONGEST_WAIT = 150 * MILLISECOND;

typedef enum { STOP_NONE, STOP_PAUSE, STOP_QUESTION, STOP_ROLL, STOP_LESSON, STOP_END } Stop;

typedef struct {
    Screen *screen;
    Narration narration;
    Nanos wall;     /* the screen's: real time, with the waits that were skipped */
    Nanos typed_at; /* real time */
    Stop announced;
    bool left;
    Status status;
    FILE *errors;

    int input; /* -1 once it has ended */
    bool at_terminal, after_return;
    char typed[2 * MAX_TEXT]; /* of a longer line, only enough to refuse it */
    size_t length;
    uint32_t line_number;
} Plain;

/* --- Input --- */

static void end_input(Plain *plain)
{
    plain->left |= plain->at_terminal;
    plain->input = -1;
    plain->narration.paged = false;
}

/* Returns whether `typed` holds a whole line. It reads no further, so a file of commands is left
 * where the lesson stopped reading it. */
static bool await_line(Plain *plain, Nanos longest)
{
    struct pollfd waiting = {.fd = plain->input, .events = POLLIN};
    narration_flush(&plain->narration);
    int timeout = (int)((longest + MILLISECOND - 1) / MILLISECOND);
    for (; poll(&waiting, 1, timeout) > 0 && !interrupt_came(); timeout = 0) {
        char byte = 0;
        const ssize_t count = read(plain->input, &byte, 1);
        if (count < 0 && (errno == EINTR || errno == EAGAIN))
            return false;
        if (count <= 0)
            end_input(plain);
        const bool ends_last_line = byte == '\n' && plain->after_return;
        plain->after_return = byte == '\r';
        if (ends_last_line)
            continue;
        if (count <= 0 || byte == '\n' || byte == '\r')
            return count > 0 || (plain->length > 0 && !plain->left);
        if (plain->length + 1 < sizeof plain->typed)
            plain->typed[plain->length++] = byte ? byte : '\001';
    }
    return false;
}

/* At a terminal the user can try again. In a file of commands, it is bad input. */
static void refuse(Plain *plain, const Problem *problem)
{
    if (problem->file[0] && problem->line > 0)
        narration_tellf(&plain->narration, "Error: %s:%u: %s", problem->file, problem->line,
                        problem->message);
    else
        narration_tellf(&plain->narration, "Error: %s%s%s", problem->file,
                        problem->file[0] ? ": " : "", problem->message);
    if (plain->at_terminal)
        return;
    Problem placed = *problem;
    problem_at(&placed, "standard input", plain->line_number);
    narration_flush(&plain->narration);
    problem_print(&placed, plain->errors);
    plain->status = STATUS_USAGE;
}

/* What an empty line means. */
static void go_on(Plain *plain, Stop stop)
{
    static const char *const commands[] = {
        [STOP_NONE] = "pause", [STOP_PAUSE] = "resume", [STOP_QUESTION] = "resume",
        [STOP_ROLL] = "next",  [STOP_LESSON] = "next",  [STOP_END] = "quit"};
    Problem problem = plain->screen->state->stopped;
    const Model *model = screen_source(plain->screen)->model;
    if (stop == STOP_ROLL && !model->settings.score && !model_awaits(model, EV_ASK_REROLL))
        problem_set(&problem, "the input has ended, and the run needs %s",
                    model_awaits(model, EV_ASK_ROLL) ? "a roll; try --set dice=on"
                                                     : "a victim; try --set victim=richest");
    if (plain->input < 0 && problem.message[0]) {
        narration_flush(&plain->narration);
        problem_print(&problem, plain->errors);
        plain->status = STATUS_FAILED;
        plain->left = true;
        return;
    }
    if (stop == STOP_LESSON)
        screen_do(plain->screen, "resume", &problem);
    screen_do(plain->screen, commands[stop], &problem);
}

static void take_line(Plain *plain, Stop stop)
{
    Narration *narration = &plain->narration;
    plain->typed[plain->length] = '\0';
    plain->length = 0;
    plain->line_number++;
    char line[sizeof plain->typed + MAX_NAME];
    Text text = TEXT_IN(line);
    Scanner scanner = scanner_on(plain->typed);
    const char first = scan_peek(&scanner).text[0];
    if (stop == STOP_ROLL && first >= '0' && first <= '9')
        text_add(&text, plain->screen->state->view.turn == TURN_PICK ? "rob P" : "roll ");
    narration->in_prompt = false;
    if (!first && strchr(plain->typed, '#'))
        return;
    if (first)
        scan_text(&scanner, &text);
    if (!plain->at_terminal)
        narration_tellf(narration, ">%s%s", line[0] ? " " : "", line);
    narration_turn_page(narration);
    plain->typed_at = nanos_wall();
    Problem problem;
    if (line[0] == '\0')
        go_on(plain, stop);
    else if (!plain_command(narration, line, &problem))
        refuse(plain, &problem);
    if (plain->screen->state->playhead.goal.kind ==
        GOAL_TIME) /* nothing else tells where it ends */
        plain->announced = STOP_NONE;
}

/* --- Stops --- */

static Stop find_stop(Plain *plain, Nanos next)
{
    Playhead *playhead = &plain->screen->state->playhead;
    Source *source = playhead->source;
    /* While paused, a cue waits for the caption before it to be dismissed, and holds up a goal. */
    const bool pursues_goal =
        playhead->goal.kind != GOAL_NONE && !(playhead->clock.paused && source_cue(source));
    if (next <= plain->wall || (next != NEVER && (pursues_goal || source->opening)))
        return STOP_NONE;
    if (playhead->asking)
        return STOP_QUESTION;
    if (screen_status(plain->screen).finished)
        return STOP_END;
    if (!playhead->clock.paused && playhead_reading_end(playhead) > plain->wall)
        return STOP_NONE;
    if (source->model->awaiting_roll && source->calls->command &&
        !source->calls->peek(source, source->now))
        return STOP_ROLL;
    const bool last_part =
        !source->scenario || source->scenario->part + 1 >= source->scenario->part_count;
    if (last_part && source->calls->start && source->run + 1 < source->runs &&
        playhead_is_at_end(playhead))
        return STOP_LESSON;
    return playhead->clock.paused || next == NEVER ? STOP_PAUSE : STOP_NONE;
}

/* There is no picture of the queues to pick from, so each that has work gets a line. */
static void tell_victims(Narration *narration, const Model *model)
{
    const int32_t thief = model->asked_roll.p;
    for (int32_t p = 0; p < model->settings.procs; p++) {
        const ModelP *victim = &model->ps[p];
        const Slot first = victim->local.head ? victim->local.head : victim->runnext;
        const Settings rules = model_roll_rules(model, thief, p);
        if (!first)
            continue;
        char line[MAX_TEXT];
        Text text = TEXT_IN(line);
        text_addf(&text, "P%d%s%s has %s queued, first %s", p, victim->sheet.name[0] ? " " : "",
                  victim->sheet.name, count_label(model_queued_on(victim)).text,
                  model_func_name(model, model->gs[first].func));
        if (rules.dice != DICE_OFF)
            text_addf(&text, "; the odds are %s", share_label(odds_of_roll(&rules)).text);
        narration_tellf(narration, "%s.", line);
    }
}

static void tell_request(Narration *narration, const Model *model)
{
    const Event *asked = &model->asked_roll;
    const Event target = {.extra = model_pack_target(model, asked->p, asked->other)};
    if (asked->kind == EV_ASK_VICTIM) {
        tell_victims(narration, model);
        narration_tellf(narration, "Question: whom should P%d rob? Type a number; Enter picks P%d.",
                        asked->p, narration->screen->state->view.selected_p);
    } else if (asked->kind == EV_ASK_REROLL) {
        narration_tell(narration, "Question: spend an Inspiration? Type reroll; Enter keeps it.");
    } else {
        narration_tellf(narration,
                        "Question: P%d needs %d to steal from P%d. Enter throws, or type %s.",
                        asked->p, roll_needs(&target), asked->other,
                        asked->value > 1 ? "two numbers" : "a number");
    }
}

/* What Enter does is said once for each kind of stop, and not again after each command. */
static void announce(Plain *plain, Stop stop)
{
    Narration *narration = &plain->narration;
    const Source *source = screen_source(plain->screen);
    const Label time = nanos_label(model_elapsed(source->model, source->now));
    narration_tell_passed_over(narration);
    if (stop == STOP_ROLL)
        tell_request(narration, source->model);
    else if (stop == STOP_PAUSE && stop != plain->announced)
        narration_tellf(narration, "Paused at %s. Enter goes on.", time.text);
    else if (stop == STOP_QUESTION && stop != plain->announced)
        narration_tell(narration, "Enter goes on.");
    else if (stop == STOP_LESSON && stop != plain->announced)
        narration_tell(narration, "That is the end of this lesson. Enter starts the next.");
    else if (stop == STOP_END && stop != plain->announced)
        narration_tell(narration,
                       "That is the end. Enter leaves; or type previous, restart or lessons.");
    plain->announced = stop;
    if (plain->at_terminal) {
        (void)fputs("> ", narration->stream);
        narration->in_prompt = true;
    }
}

/* --- The loop --- */

/* Lets real time pass for the screen too, which may notice that its file was saved. */
static bool wait_for_line(Plain *plain, Nanos longest)
{
    const Nanos before = nanos_wall();
    const bool whole = await_line(plain, longest);
    plain->wall += nanos_wall() - before;
    return whole;
}

static void stand_still(Plain *plain, Stop stop)
{
    if (plain->input >= 0 && !plain->narration.in_prompt)
        announce(plain, stop);
    bool whole = false;
    do
        whole = plain->input >= 0 && wait_for_line(plain, LONGEST_WAIT);
    while (!whole && !plain->at_terminal && plain->input >= 0 && !interrupt_came());
    if (stop == STOP_QUESTION && !plain->at_terminal) /* a recording should leave time to read it */
        plain->wall += view_reading_time(plain->screen->state->view.caption);
    screen_update(plain->screen, plain->wall); /* so that the wait is not taken for play */
    if (whole)
        take_line(plain, stop);
    else if (plain->input < 0 && !plain->left)
        go_on(plain, stop);
}

static void move_on(Plain *plain, Nanos next)
{
    Playhead *playhead = &plain->screen->state->playhead;
    const Source *source = playhead->source;
    Narration *narration = &plain->narration;
    const bool plays =
        playhead->goal.kind == GOAL_NONE && !playhead->clock.paused && !playhead->asking;
    if (plays)
        plain->announced = STOP_NONE;
    if (plays && narration->paged && narration->lines >= LINES_IN_A_PAGE && !source->model->ended &&
        !source->model->awaiting_roll) {
        playhead_pause(playhead, true);
        return;
    }
    const bool takes_real_time = source->timing != TIME_VIRTUAL &&
                                 playhead_reading_end(playhead) <= plain->wall &&
                                 (!source->model->ended || source->opening);
    const Nanos wait = takes_real_time ? nanos_max(next - plain->wall, 0) : 0;
    plain->wall = nanos_max(plain->wall, next);
    if (plain->at_terminal && nanos_wall() - plain->typed_at > TYPING_AHEAD) {
        if (await_line(plain, wait))
            take_line(plain, STOP_NONE);
    } else if (wait > 0) {
        narration_flush(narration);
        poll(NULL, 0, (int)((wait + MILLISECOND - 1) / MILLISECOND));
    }
}

Status plain_play(Screen *screen, int input, FILE *output, FILE *errors, bool ascii)
{
    Plain plain = {.screen = screen,
                   .narration = {screen, output, ascii, .paged = input >= 0},
                   .wall = screen->state->playhead.clock.wall,
                   .typed_at = nanos_wall(),
                   .errors = errors,
                   .input = input,
                   .at_terminal = input >= 0 && isatty(input)};
    const bool on_terminal = isatty(fileno(output)); /* whose closing is a way to leave */
    screen->state->frame.ascii = ascii;
    if (plain.at_terminal)
        narration_tell(&plain.narration,
                       "At each prompt, Enter goes on, describe says where "
                       "everything is, help lists the commands, and quit leaves.");
    narration_start(&plain.narration);
    while (!plain.left && !screen->state->quit && !interrupt_came() && plain.narration.error == 0) {
        const Nanos next = screen_update(screen, plain.wall);
        narration_catch_up(&plain.narration);
        const Stop stop = find_stop(&plain, next);
        if (screen->state->quit)
            break;
        if (stop == STOP_NONE)
            move_on(&plain, next);
        else
            stand_still(&plain, stop);
    }
    if (plain.narration.in_prompt)
        (void)fputc('\n', output);
    screen->state->playhead.narrator = (Narrator){0};
    narration_flush(&plain.narration);
    if (plain.narration.error == 0 || on_terminal)
        return plain.status;
    interrupt_tell_write_error(plain.narration.error);
    return STATUS_FAILED;
}

/* The standard input may be the scenario, a log, or the watched program's. */
static bool standard_input_is_taken(const Screen *screen, const Options *options)
{
    bool taken = options->after_dashes > 0 && screen_source(screen)->timing == TIME_OUTSIDE;
    for (size_t i = 0; i < options->operands.count; i++)
        taken |= strcmp(options->operands.items[i], "-") == 0;
    return taken && !isatty(STDIN_FILENO);
}

/* A terminal drops its unread lines at a Ctrl-C, so a read may block though poll has promised a
 * byte. It is opened anew: O_NONBLOCK set for one read, as in tty_read_keys, would be left on the
 * shell's input by a Ctrl-Z, which only the dashboard catches. */
static int open_input(bool taken)
{
    const int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    if (taken)
        return isatty(STDOUT_FILENO) ? open("/dev/tty", flags) : -1;
    const char *terminal = ttyname(STDIN_FILENO);
    const int input = terminal ? open(terminal, flags) : -1;
    return input >= 0 ? input : STDIN_FILENO;
}

Status plain_show(Screen *screen, const Options *options)
{
    const int input = open_input(standard_input_is_taken(screen, options));
    interrupt_catch(); /* for good: a second Ctrl-C must not cut a recording short */
    const Status status =
        plain_play(screen, input, stdout, stderr, page_on(stdout, options->ascii).ascii);
    clearerr(stdout); /* it has been dealt with */
    if (input > STDIN_FILENO)
        close(input);
    return status;
}
