#include "tests/conformance/translate.h"

#include <inttypes.h>
#include <stdarg.h>

#include "engine/base/fatal.h"

typedef struct {
    FILE *out;
    const Scenario *scenario;
    const char *func;
    int32_t depth;
} Translator;

static void line(Translator *to, const char *format, ...) PRINTF_LIKE(2, 3);
static void line(Translator *to, const char *format, ...)
{
    char text[5 * MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    to->depth -= text[0] == '}';
    fprintf(to->out, "%*s%s\n", 4 * to->depth, "", text);
    to->depth += text[length - 1] == '{';
}

typedef struct {
    char text[4 * MAX_TEXT];
} Quoted;

static Quoted quote(const char *text)
{
    Quoted quoted;
    Text out = TEXT_IN(quoted.text);
    text_add(&out, "\"");
    for (; *text; text++) {
        const bool plain = *text >= ' ' && *text <= '~' && *text != '"' && *text != '\\';
        text_addf(&out, plain ? "%c" : "\\x%02x", (unsigned char)*text);
    }
    text_add(&out, "\"");
    return quoted;
}

static void write_timed(Translator *to, const Op *op)
{
    static const char *const calls[] = {[OP_CPU] = "cpu",
                                        [OP_SPIN] = "spin",
                                        [OP_SYSCALL] = "block",
                                        [OP_NET] = "net",
                                        [OP_SLEEP] = "sleep"};
    if (op->kind == OP_CASE_AFTER) {
        line(to, "case <-time.After(between(%" PRId64 ", %" PRId64 ")):", op->shortest,
             op->longest);
        return;
    }
    if (op->kind >= COUNT_OF(calls) || !calls[op->kind])
        fatal("%s:%u: this statement has no translation", to->scenario->file, op->line);
    const bool named = op->kind == OP_NET || op->kind == OP_SLEEP;
    line(to, "%s(between(%" PRId64 ", %" PRId64 ")%s%s)", calls[op->kind], op->shortest,
         op->longest, named ? ", " : "", named ? quote(to->func).text : "");
}

static void write_op(Translator *to, const Op *op)
{
    static const struct {
        const char *before, *after; /* around its target, if `after` is set */
    } simple[OP_EXIT + 1] = {
        [OP_YIELD] = {"runtime.Gosched()"},
        [OP_WAIT] = {"children.Wait()"},
        [OP_SEND] = {"chans[", "] <- true"},
        [OP_RECV] = {"<-chans[", "]"},
        [OP_CLOSE] = {"close(chans[", "])"},
        [OP_RANGE] = {"for range chans[", "] {"},
        [OP_LOCK] = {"mutexes[", "].Lock()"},
        [OP_UNLOCK] = {"mutexes[", "].Unlock()"},
        [OP_SELECT] = {"select {"},
        [OP_CASE_SEND] = {"case chans[", "] <- true:"},
        [OP_CASE_RECV] = {"case <-chans[", "]:"},
        [OP_DEFAULT] = {"default:"},
        [OP_END_SELECT] = {"}"},
        [OP_RETURN] = {"return"},
        [OP_GC] = {"collect()"},
        [OP_LOCK_THREAD] = {"runtime.LockOSThread()"},
        [OP_UNLOCK_THREAD] = {"runtime.UnlockOSThread()"},
        [OP_COUNT] = {"}"},
        [OP_AGAIN] = {"}"},
        [OP_EXIT] = {"}"},
    };
    const Op *ops = to->scenario->ops;
    if ((op->kind == OP_GO && op->place != PLACE_DEFAULT) ||
        (op->kind == OP_AGAIN &&
         (ops[op->jump].kind != OP_RANGE || &ops[ops[op->jump].jump] != op + 1)))
        fatal("%s:%u: neither `on` nor `repeat forever` can be translated", to->scenario->file,
              op->line);
    REQUIRE(op->kind < COUNT_OF(simple));
    if (simple[op->kind].after)
        line(to, "%s%u%s", simple[op->kind].before, op->target, simple[op->kind].after);
    else if (simple[op->kind].before)
        line(to, "%s", simple[op->kind].before);
    else if (op->kind == OP_GO)
        line(to, "for range %u { funcs[%u].start(children) }", op->count, op->target);
    else if (op->kind == OP_REPEAT)
        line(to, "for range %u {", op->count);
    else if (op->kind == OP_PRINT)
        line(to, "say(%s, n)", quote(op->text).text);
    else
        write_timed(to, op);
}

/* Go has GOMAXPROCS and a switch for async preemption, and can be kept to some cores. */
static void check_is_go(const Scenario *scenario)
{
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const int64_t value = settings_get(&scenario->settings, id);
        if ((setting_info(id)->in_go || id == SETTING_QUOTA) &&
            value != setting_info(id)->initial &&
            !(id == SETTING_PREEMPT && value == PREEMPT_COOPERATIVE))
            fatal("%s: Go has no %s %s", scenario->file, setting_info(id)->name,
                  setting_label(id, value).text);
    }
    for (size_t i = 0; i < scenario->cue_count; i++)
        if (scenario->cues[i].for_engine)
            fatal("%s:%u: Go takes no commands", scenario->file, scenario->cues[i].line);
    if (scenario->main == NO_ID)
        fatal("%s: Go needs a main", scenario->file);
}

void translate_preamble(FILE *out)
{
    fputs("package main\n\nimport (\n    \"runtime\"\n    \"sync\"\n    \"time\"\n)\n\n"
          "var _, _ = runtime.Gosched, time.After // in case no program uses them\n",
          out);
}

void translate(FILE *out, const Scenario *scenario)
{
    check_is_go(scenario);
    bool network = false;
    for (size_t i = 0; i < scenario->op_count; i++)
        network |= scenario->ops[i].kind == OP_NET;

    Translator to = {.out = out, .scenario = scenario};
    line(&to, "\nfunc init() {");
    line(&to, "programs[%s] = program{%s, func() *function {", quote(scenario->name).text,
         network ? "true" : "false");
    line(&to, "var funcs [%zu]function", scenario->func_count);
    line(&to, "var chans [%zu]chan bool", scenario->chan_count);
    line(&to, "var mutexes [%zu]sync.Mutex", scenario->mutex_count);
    line(&to, "_, _ = &chans, &mutexes");
    for (size_t i = 0; i < scenario->chan_count; i++)
        line(&to, "chans[%zu] = make(chan bool, %u)", i, scenario->chans[i].capacity);
    for (size_t i = 0; i < scenario->func_count && scenario->funcs[i].line > 0; i++) {
        to.func = scenario->funcs[i].name;
        line(&to, "// %s", to.func);
        line(&to, "funcs[%zu].body = func(n int64, children *sync.WaitGroup) {", i);
        const Op *op = &scenario->ops[scenario->funcs[i].entry];
        do
            write_op(&to, op);
        while (op++->kind != OP_EXIT);
    }
    line(&to, "return &funcs[%d]", scenario->main);
    line(&to, "}}");
    line(&to, "}");
}
