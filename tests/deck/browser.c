#include "tests/deck/browser.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "tests/support/folder.h"

struct Browser {
    pid_t pid;
    char *profile;
    FILE *commands, *answers;
    json_t *session, *answer;
    json_int_t last_id;
    char page[PATH_MAX + MAX_TEXT];
    char incidents[8 * MAX_TEXT];
    Text incident_text;
    bool loaded;
};

static _Noreturn void run_chromium(const char *profile, int commands, int answers)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "--user-data-dir=%s", profile);
    const char *chosen = getenv("CHROMIUM");
    const char *program = chosen ? chosen : "chromium";
    const int in = fcntl(commands, F_DUPFD_CLOEXEC, 10);
    const int out = fcntl(answers, F_DUPFD_CLOEXEC, 10);
    dup2(in, 3);
    dup2(out, 4);
    execlp(program, program, "--headless", "--remote-debugging-pipe", folder, "--disable-gpu",
           "--disable-quic", "--no-first-run", "--disable-background-networking",
           "--disable-component-update", "--disable-sync", "--log-level=3",
           geteuid() == 0 ? "--no-sandbox" : NULL, NULL); /* root cannot start it otherwise */
    perror(program);
    _exit(127);
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void hear(Browser *browser, const json_t *event)
{
    const char *method = text_of(event, "method");
    const json_t *parameters = json_object_get(event, "params");
    const char *url = text_of(json_object_get(parameters, "request"), "url");
    browser->loaded |= strcmp(method, "Page.loadEventFired") == 0;
    const bool request = strcmp(method, "Network.requestWillBeSent") == 0 &&
                         strncmp(url, "data:", strlen("data:")) != 0 &&
                         strncmp(url, browser->page, strlen(url)) != 0;
    if (request || strcmp(method, "Runtime.exceptionThrown") == 0 ||
        strcmp(method, "Log.entryAdded") == 0 ||
        strcmp(method, "Page.javascriptDialogOpening") == 0) {
        char *details = json_dumps(parameters, JSON_COMPACT);
        text_addf(&browser->incident_text, "%s %.600s\n", method, request ? url : details);
        free(details);
    }
}

static json_t *receive(Browser *browser)
{
    char *line = NULL;
    size_t room = 0;
    const bool ended = getdelim(&line, &room, '\0', browser->answers) <= 0;
    json_t *message = ended ? NULL : json_loads(line, 0, NULL);
    free(line);
    if (!message)
        fail_msg("Chromium has gone");
    hear(browser, message);
    return message;
}

const json_t *browser_call(Browser *browser, const char *method, json_t *parameters)
{
    json_t *command = json_pack("{s:I, s:s, s:o*, s:O*}", "id", ++browser->last_id, "method",
                                method, "params", parameters, "sessionId", browser->session);
    json_dumpf(command, browser->commands, JSON_COMPACT);
    json_decref(command);
    fputc('\0', browser->commands);
    fflush(browser->commands);
    do {
        json_decref(browser->answer);
        browser->answer = receive(browser);
    } while (json_integer_value(json_object_get(browser->answer, "id")) != browser->last_id);
    const json_t *error = json_object_get(browser->answer, "error");
    if (error)
        fail_msg("%s: %s", method, text_of(error, "message"));
    return json_object_get(browser->answer, "result");
}

Browser *browser_start(void)
{
    static const char *const domains[] = {"Page.enable", "Network.enable", "Runtime.enable",
                                          "Log.enable"};
    Browser *browser = memory_alloc(1, sizeof *browser);
    int commands[2] = {-1, -1};
    int answers[2] = {-1, -1};
    assert_true(pipe2(commands, O_CLOEXEC) == 0 && pipe2(answers, O_CLOEXEC) == 0);
    browser->profile = folder_make();
    browser->incident_text = TEXT_IN(browser->incidents);
    browser->pid = fork();
    if (browser->pid == 0)
        run_chromium(browser->profile, commands[0], answers[1]);
    close(commands[0]);
    close(answers[1]);
    browser->commands = fdopen(commands[1], "w");
    browser->answers = fdopen(answers[0], "r");
    const json_t *tab =
        browser_call(browser, "Target.createTarget", json_pack("{s:s}", "url", "about:blank"));
    const json_t *attached = browser_call(
        browser, "Target.attachToTarget",
        json_pack("{s:s, s:b}", "targetId", text_of(tab, "targetId"), "flatten", true));
    browser->session = json_string(text_of(attached, "sessionId"));
    for (size_t i = 0; i < COUNT_OF(domains); i++)
        browser_call(browser, domains[i], NULL);
    return browser;
}

/* It ends when its pipe does. */
void browser_stop(Browser *browser)
{
    fclose(browser->commands);
    while (fgetc(browser->answers) != EOF)
        continue;
    fclose(browser->answers);
    waitpid(browser->pid, NULL, 0);
    folder_remove(browser->profile);
    json_decref(browser->session);
    json_decref(browser->answer);
    free(browser);
}

static void navigate(Browser *browser, const char *url)
{
    browser->loaded = false;
    browser_call(browser, "Page.navigate", json_pack("{s:s}", "url", url));
    while (!browser->loaded)
        json_decref(receive(browser));
}

void browser_open(Browser *browser, const char *name)
{
    char folder[PATH_MAX];
    assert_non_null(getcwd(folder, sizeof folder));
    navigate(browser, "about:blank");
    snprintf(browser->page, sizeof browser->page, "file://%s/%s", folder, name);
    browser->incident_text = TEXT_IN(browser->incidents);
    navigate(browser, browser->page);
}

void browser_resize(Browser *browser, int32_t width, int32_t height, int32_t density)
{
    browser_call(browser, "Emulation.setDeviceMetricsOverride",
                 json_pack("{s:i, s:i, s:i, s:b}", "width", width, "height", height,
                           "deviceScaleFactor", density, "mobile", density > 1));
    browser_call(browser, "Emulation.setTouchEmulationEnabled",
                 json_pack("{s:b}", "enabled", density > 1));
}

const char *browser_value(Browser *browser, const char *format, ...)
{
    char code[4 * MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(code, sizeof code, format, arguments);
    va_end(arguments);
    const json_t *result = browser_call(browser, "Runtime.evaluate",
                                        json_pack("{s:s++, s:b}", "expression", "Promise.resolve((",
                                                  code, ")).then(String)", "awaitPromise", true));
    if (json_object_get(result, "exceptionDetails"))
        fail_msg("%s: %s", code, text_of(json_object_get(result, "result"), "description"));
    return text_of(json_object_get(result, "result"), "value");
}

void browser_wait(Browser *browser, const char *condition)
{
    browser_value(browser,
                  "new Promise((met, missed) => {"
                  "  setTimeout(() => missed(new Error('waited in vain')), 30000);"
                  "  const look = () => (%s) ? met() : setTimeout(look, 10);"
                  "  look(); })",
                  condition);
}

void browser_key(Browser *browser, const char *key)
{
    browser_call(browser, "Input.dispatchKeyEvent",
                 json_pack("{s:s, s:s}", "type", "rawKeyDown", "key", key));
}

void browser_click(Browser *browser, int32_t x, int32_t y)
{
    static const char *const steps[] = {"mousePressed", "mouseReleased"};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        browser_call(browser, "Input.dispatchMouseEvent",
                     json_pack("{s:s, s:i, s:i, s:s, s:i}", "type", steps[i], "x", x, "y", y,
                               "button", "left", "clickCount", 1));
}

void browser_swipe(Browser *browser, int32_t from_x, int32_t to_x, int32_t y)
{
    static const char method[] = "Input.dispatchTouchEvent";
    static const char form[] = "{s:s, s:[{s:i, s:i}]}";
    browser_call(browser, method,
                 json_pack(form, "type", "touchStart", "touchPoints", "x", from_x, "y", y));
    browser_call(browser, method,
                 json_pack(form, "type", "touchMove", "touchPoints", "x", to_x, "y", y));
    browser_call(browser, method, json_pack("{s:s, s:[]}", "type", "touchEnd", "touchPoints"));
}

const char *browser_incidents(const Browser *browser)
{
    return browser->incidents;
}
