#include "tests/support/pty.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <cmocka.h>
#include <vterm.h>

#include "engine/base/memory.h"
#include "engine/base/nanos.h"
#include "engine/base/text.h"
#include "tests/support/folder.h"
#include "tests/support/shell.h"

#define PATIENCE (60 * SECOND)

enum { BYTES_A_CELL = 16 };

struct Pty {
    int master, slave;
    int reports; /* from the shell: the program's pid, then each wait status */
    pid_t shell, program;
    struct termios settings; /* at the start */
    char *home;
    bool stalled, stopped, ended;
    int32_t status;

    VTerm *vterm;
    VTermScreen *screen;
    int32_t width, height;
    bool alternate_screen, cursor_hidden, mouse;

    char *output;
    size_t output_size, output_capacity;
    size_t output_fed; /* to libvterm */
    char *text;
};

/* ---- Starting and ending ---- */

static int on_property(VTermProp property, VTermValue *value, void *user)
{
    Pty *pty = user;
    if (property == VTERM_PROP_ALTSCREEN)
        pty->alternate_screen = value->boolean;
    else if (property == VTERM_PROP_CURSORVISIBLE)
        pty->cursor_hidden = !value->boolean;
    else if (property == VTERM_PROP_MOUSE)
        pty->mouse = value->number != VTERM_PROP_MOUSE_NONE;
    return 1;
}

static void open_terminal(Pty *pty, int32_t width, int32_t height)
{
    static const VTermScreenCallbacks callbacks = {.settermprop = on_property};
    pty->master = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(pty->master >= 0 && grantpt(pty->master) == 0 && unlockpt(pty->master) == 0);
    fcntl(pty->master, F_SETFD, FD_CLOEXEC);
    fcntl(pty->master, F_SETFL, O_NONBLOCK);
    pty->slave = open(ptsname(pty->master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_int_equal(tcgetattr(pty->slave, &pty->settings), 0);

    pty->vterm = vterm_new(height, width);
    vterm_set_utf8(pty->vterm, 1);
    pty->screen = vterm_obtain_screen(pty->vterm);
    vterm_screen_enable_altscreen(pty->screen, 1);
    vterm_screen_set_callbacks(pty->screen, &callbacks, pty);
    vterm_screen_reset(pty->screen, 1);
    pty_resize(pty, width, height);
}

Pty *pty_start(PtyOptions options)
{
    Pty *pty = memory_alloc(1, sizeof *pty);
    pty->output = memory_reserve(NULL, &pty->output_capacity, 1, 1);
    pty->home = folder_make();
    open_terminal(pty, options.width ? options.width : 80, options.height ? options.height : 24);

    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pty->reports = ends[0];
    (void)fflush(NULL);
    pty->shell = fork();
    if (pty->shell == 0) {
        close(pty->master);
        close(pty->reports);
        shell_run(pty->slave, pty->home, &options, ends[1]);
    }
    close(ends[1]);
    int program = 0;
    assert_int_equal(read(pty->reports, &program, sizeof program), sizeof program);
    assert_true(program > 0);
    pty->program = program;
    return pty;
}

void pty_free(Pty *pty)
{
    if (!pty)
        return;
    if (!pty->ended) {
        kill(-pty->program, SIGKILL);
        kill(pty->program, SIGKILL); /* it may not have its own group yet */
        pty_wait_exit(pty);
    }
    kill(pty->shell, SIGKILL);
    waitpid(pty->shell, NULL, 0);
    pty_hang_up(pty);
    close(pty->slave);
    close(pty->reports);
    folder_remove(pty->home);
    vterm_free(pty->vterm);
    free(pty->output);
    free(pty->text);
    free(pty);
}

int pty_teardown(void **state)
{
    pty_free(*state);
    *state = NULL;
    return 0;
}

const char *pty_home(const Pty *pty)
{
    return pty->home;
}

/* ---- Reading ---- */

/* libvterm garbles a character that is split between two writes, so its start is held back. */
static size_t whole_characters(const char *bytes, size_t size)
{
    for (size_t back = 1; back <= 3 && back <= size; back++) {
        const uint8_t byte = (uint8_t)bytes[size - back];
        const size_t length = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1;
        if ((byte & 0xc0) != 0x80)
            return length > back ? size - back : size;
    }
    return size;
}

static bool read_output(Pty *pty)
{
    enum { CHUNK = 4096 };
    if (pty->stalled || pty->master < 0)
        return false;
    pty->output =
        memory_reserve(pty->output, &pty->output_capacity, pty->output_size + CHUNK + 1, 1);
    const ssize_t length = read(pty->master, pty->output + pty->output_size, CHUNK);
    if (length <= 0)
        return false;
    pty->output_size += (size_t)length;
    const size_t whole = whole_characters(pty->output, pty->output_size);
    vterm_input_write(pty->vterm, pty->output + pty->output_fed, whole - pty->output_fed);
    pty->output_fed = whole;
    return true;
}

static void read_report(Pty *pty)
{
    int status = 0;
    assert_int_equal(read(pty->reports, &status, sizeof status), sizeof status);
    pty->stopped = WIFSTOPPED(status);
    pty->ended = !pty->stopped;
    pty->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    pty->stalled = false;
    while (read_output(pty))
        continue;
}

/* Returns when the program has done something, or the terminal is ready for `also`. */
static void pump(Pty *pty, Nanos deadline, short also, const char *what)
{
    const Nanos left = deadline - nanos_wall();
    if (pty->ended || left < 0) {
        (void)fputs(pty_screen(pty), stderr);
        if (pty->ended)
            print_error("The program ended with status %d.\n", pty->status);
        fail_msg("waited in vain for: %s", what);
    }
    struct pollfd watched[] = {
        {.fd = pty->stalled ? -1 : pty->master, .events = (short)(POLLIN | also)},
        {.fd = pty->reports, .events = POLLIN},
    };
    poll(watched, COUNT_OF(watched), (int)(left / MILLISECOND) + 1);
    read_output(pty);
    if (watched[1].revents)
        read_report(pty);
}

void pty_wait_until(Pty *pty, bool (*holds)(Pty *pty, const void *context), const void *context,
                    const char *what)
{
    const Nanos deadline = nanos_wall() + PATIENCE;
    while (!holds(pty, context))
        pump(pty, deadline, 0, what);
}

static bool shows(Pty *pty, const void *text)
{
    return strstr(pty_screen(pty), text) != NULL;
}

static bool lacks(Pty *pty, const void *text)
{
    return !shows(pty, text);
}

static bool is_set(Pty *pty, const void *flag)
{
    (void)pty;
    return *(const bool *)flag;
}

void pty_wait_for(Pty *pty, const char *text)
{
    pty_wait_until(pty, shows, text, text);
}

void pty_wait_until_gone(Pty *pty, const char *text)
{
    char what[MAX_TEXT];
    (void)snprintf(what, sizeof what, "'%s' to go", text);
    pty_wait_until(pty, lacks, text, what);
}

int32_t pty_wait_exit(Pty *pty)
{
    pty_wait_until(pty, is_set, &pty->ended, "its end");
    return pty->status;
}

void pty_wait_stopped(Pty *pty)
{
    pty_wait_until(pty, is_set, &pty->stopped, "it to stop");
}

static bool is_still(Pty *pty, const void *context)
{
    (void)context;
    return pty->stopped || pty->ended;
}

bool pty_wait_stopped_or_ended(Pty *pty)
{
    pty_wait_until(pty, is_still, NULL, "it to stop or end");
    return pty->stopped;
}

void pty_linger(Pty *pty, int64_t nanoseconds)
{
    for (const Nanos end = nanos_wall() + nanoseconds; nanos_wall() < end;) {
        poll(&(struct pollfd){.fd = pty->stalled ? -1 : pty->master, .events = POLLIN}, 1, 1);
        read_output(pty);
    }
}

static VTermScreenCell cell_at(const Pty *pty, int32_t x, int32_t y)
{
    VTermScreenCell cell = {0};
    vterm_screen_get_cell(pty->screen, (VTermPos){.row = y, .col = x}, &cell);
    return cell;
}

/* Adds the row from column `x` on. */
static void add_row(const Pty *pty, int32_t x, int32_t y, Text *text)
{
    for (; x < pty->width; x++) {
        const VTermScreenCell cell = cell_at(pty, x, y);
        if (cell.chars[0] == UINT32_MAX) /* the right half of a wide character */
            continue;
        text_add_character(text, cell.chars[0] ? cell.chars[0] : ' ');
        if (cell.chars[0] && cell.chars[1])
            text_add_character(text, cell.chars[1]);
    }
}

static Text scratch_text(Pty *pty)
{
    const size_t size = (size_t)(pty->width + 1) * (size_t)pty->height * BYTES_A_CELL;
    pty->text = memory_resize(pty->text, size, 1);
    return text_in(pty->text, size);
}

const char *pty_screen(Pty *pty)
{
    Text text = scratch_text(pty);
    for (int32_t y = 0; y < pty->height; y++) {
        add_row(pty, 0, y, &text);
        while (text.length > 0 && text.data[text.length - 1] == ' ')
            text.length--;
        text_add(&text, "\n");
    }
    return text.data;
}

bool pty_find(Pty *pty, const char *text, int32_t *x, int32_t *y)
{
    for (*y = 0; *y < pty->height; ++*y) {
        for (*x = 0; *x < pty->width; ++*x) {
            Text row = scratch_text(pty);
            add_row(pty, *x, *y, &row);
            if (!strstr(row.data, text))
                break;
            if (strncmp(row.data, text, strlen(text)) == 0 &&
                cell_at(pty, *x, *y).chars[0] != UINT32_MAX)
                return true;
        }
    }
    return false;
}

static int32_t colour_index(const VTermColor *colour)
{
    return VTERM_COLOR_IS_INDEXED(colour) ? colour->indexed.idx : PTY_DEFAULT_COLOUR;
}

PtyCell pty_cell(const Pty *pty, int32_t x, int32_t y)
{
    const VTermScreenCell cell = cell_at(pty, x, y);
    return (PtyCell){
        .character = cell.chars[0] ? cell.chars[0] : ' ',
        .fg = colour_index(&cell.fg),
        .bg = colour_index(&cell.bg),
        .bold = cell.attrs.bold,
        .reverse = cell.attrs.reverse,
        .underline = cell.attrs.underline != VTERM_UNDERLINE_OFF,
    };
}

const char *pty_output(const Pty *pty, size_t *size)
{
    if (size)
        *size = pty->output_size;
    return pty->output;
}

/* ---- Acting ---- */

void pty_type(Pty *pty, const char *bytes)
{
    const Nanos deadline = nanos_wall() + PATIENCE;
    while (*bytes) {
        const ssize_t written = write(pty->master, bytes, strlen(bytes));
        if (written > 0)
            bytes += written;
        else
            pump(pty, deadline, POLLOUT, "room to type");
    }
}

/* What libvterm would send to the program, since it was last asked. */
static Label take_reply(Pty *pty)
{
    Label reply = {0};
    vterm_output_read(pty->vterm, reply.text, sizeof reply.text - 1);
    return reply;
}

static void send_reply(Pty *pty)
{
    for (Label reply = take_reply(pty); reply.text[0]; reply = take_reply(pty))
        pty_type(pty, reply.text);
}

static const struct {
    const char *name;
    int key;
} KEYS[] = {
    {"Enter", VTERM_KEY_ENTER},    {"Escape", VTERM_KEY_ESCAPE},
    {"Tab", VTERM_KEY_TAB},        {"Backspace", VTERM_KEY_BACKSPACE},
    {"Up", VTERM_KEY_UP},          {"Down", VTERM_KEY_DOWN},
    {"Left", VTERM_KEY_LEFT},      {"Right", VTERM_KEY_RIGHT},
    {"Home", VTERM_KEY_HOME},      {"End", VTERM_KEY_END},
    {"PageUp", VTERM_KEY_PAGEUP},  {"PageDown", VTERM_KEY_PAGEDOWN},
    {"F5", VTERM_KEY_FUNCTION(5)},
};

bool pty_knows_key(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (strcmp(name, KEYS[i].name) == 0)
            return true;
    return strcmp(name, "Space") == 0 || strncmp(name, "C-", 2) == 0;
}

void pty_key(Pty *pty, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        if (strcmp(name, KEYS[i].name) == 0) {
            vterm_keyboard_key(pty->vterm, (VTermKey)KEYS[i].key, VTERM_MOD_NONE);
            send_reply(pty);
            return;
        }
    }
    if (strcmp(name, "Space") == 0)
        pty_type(pty, " ");
    else if (strncmp(name, "C-", 2) == 0)
        pty_type(pty, (char[]){(char)(name[2] & 0x1f), '\0'});
    else
        fail_msg("no key is called '%s'", name);
}

void pty_drag(Pty *pty, int32_t from_x, int32_t from_y, int32_t to_x, int32_t to_y)
{
    vterm_mouse_move(pty->vterm, from_y, from_x, VTERM_MOD_NONE);
    vterm_mouse_button(pty->vterm, 1, true, VTERM_MOD_NONE);
    vterm_mouse_move(pty->vterm, to_y, to_x, VTERM_MOD_NONE);
    vterm_mouse_button(pty->vterm, 1, false, VTERM_MOD_NONE);
    send_reply(pty);
}

void pty_click(Pty *pty, int32_t x, int32_t y)
{
    pty_drag(pty, x, y, x, y);
}

void pty_wheel(Pty *pty, int32_t x, int32_t y, int32_t direction)
{
    vterm_mouse_move(pty->vterm, y, x, VTERM_MOD_NONE);
    vterm_mouse_button(pty->vterm, direction < 0 ? 4 : 5, true, VTERM_MOD_NONE);
    send_reply(pty);
}

void pty_paste(Pty *pty, const char *text)
{
    vterm_keyboard_start_paste(pty->vterm);
    send_reply(pty);
    pty_type(pty, text);
    vterm_keyboard_end_paste(pty->vterm);
    send_reply(pty);
}

void pty_resize(Pty *pty, int32_t width, int32_t height)
{
    pty->width = width;
    pty->height = height;
    /* When libvterm 0.1 shrinks the ordinary screen it may leave the cursor above the first row,
     * and then crashes. It does not do that while the alternate one is shown. */
    VTermState *state = vterm_obtain_state(pty->vterm);
    const bool ordinary = !pty->alternate_screen;
    if (ordinary)
        vterm_state_set_termprop(state, VTERM_PROP_ALTSCREEN, &(VTermValue){.boolean = true});
    vterm_set_size(pty->vterm, height, width);
    if (ordinary)
        vterm_state_set_termprop(state, VTERM_PROP_ALTSCREEN, &(VTermValue){.boolean = false});
    const struct winsize size = {.ws_row = (uint16_t)height, .ws_col = (uint16_t)width};
    assert_int_equal(ioctl(pty->master, TIOCSWINSZ, &size), 0);
}

void pty_signal(Pty *pty, int number)
{
    if (number == SIGCONT)
        pty->stopped = false;
    assert_true(pty->ended || kill(pty->program, number) == 0 || errno == ESRCH);
}

void pty_hang_up(Pty *pty)
{
    if (pty->master >= 0)
        close(pty->master);
    pty->master = -1;
}

void pty_stall(Pty *pty)
{
    pty->stalled = true;
    /* A description of its own, because O_NONBLOCK must not reach the program's. */
    const int filler = open(ptsname(pty->master), O_WRONLY | O_NOCTTY | O_NONBLOCK);
    while (write(filler, "", 1) > 0)
        continue;
    assert_int_equal(errno, EAGAIN);
    close(filler);
}

void pty_unstall(Pty *pty)
{
    pty->stalled = false;
}

const char *pty_damage(Pty *pty)
{
    struct termios now;
    assert_int_equal(tcgetattr(pty->slave, &now), 0);
    const struct termios *then = &pty->settings;
    if (now.c_iflag != then->c_iflag || now.c_oflag != then->c_oflag ||
        now.c_cflag != then->c_cflag || now.c_lflag != then->c_lflag ||
        memcmp(now.c_cc, then->c_cc, sizeof now.c_cc) != 0)
        return "the line settings differ";
    if (fcntl(pty->slave, F_GETFL) & O_NONBLOCK)
        return "the terminal does not block";
    if (pty->alternate_screen)
        return "the alternate screen is shown";
    if (pty->cursor_hidden)
        return "the cursor is hidden";
    if (pty->mouse)
        return "the mouse is reported";

    vterm_keyboard_start_paste(pty->vterm);
    if (take_reply(pty).text[0])
        return "pastes are bracketed";
    vterm_keyboard_key(pty->vterm, VTERM_KEY_UP, VTERM_MOD_NONE);
    if (strcmp(take_reply(pty).text, "\033[A") != 0)
        return "the cursor keys are in application mode";
    VTermValue background;
    vterm_state_get_penattr(vterm_obtain_state(pty->vterm), VTERM_ATTR_BACKGROUND, &background);
    return VTERM_COLOR_IS_DEFAULT_BG(&background.color) ? "" : "a background colour is set";
}
