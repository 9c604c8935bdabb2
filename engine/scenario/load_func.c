/* Functions: each statement becomes an Op, and each block a jump or two. */
#include "engine/scenario/loader.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "engine/base/literal.h"
#include "engine/base/memory.h"
#include "engine/scenario/habits.h"
#include "engine/scenario/keywords.h"

enum { MAX_COUNT = 1000000000 }; /* of a loop's turns, or a channel's slots */

static const struct {
    const char *name;
    Op op;
} BUILT_INS[] = {
    {"task", {.kind = OP_CPU, .shortest = 2 * MILLISECOND, .longest = 6 * MILLISECOND}},
    {"hog", {.kind = OP_SPIN, .shortest = 300 * MILLISECOND, .longest = 300 * MILLISECOND}},
};

/* The name is left empty unless it is new. One that is refused may still be declared. */
static bool read_new_name(Loader *loader, const Symbols *symbols, const char *what, Word *name)
{
    const Scanner whole = loader->scanner;
    const bool good = scan_name(&loader->scanner, what, name, loader->problem);
    const bool is_new = symbols_find(symbols, name->text) < 0;
    if (good && !is_new)
        problem_set(loader->problem, "there is already a %s '%s'; rename one", what, name->text);
    if (!is_new)
        name->text[0] = '\0';
    return loader_check_filled(loader, whole) && good && is_new;
}

static void add_func(Loader *loader, const char *name, uint32_t line)
{
    Scenario *scenario = loader->scenario;
    const uint32_t index = symbols_add(&scenario->func_names, name);
    scenario->funcs =
        memory_reserve(scenario->funcs, &loader->func_capacity, index + 1, sizeof(Func));
    scenario->funcs[index] =
        (Func){.name = scenario->func_names.names[index], .entry = UINT32_MAX, .line = line};
    scenario->func_count++;
}

bool declare_func(Loader *loader)
{
    Word name;
    const bool good = read_new_name(loader, &loader->scenario->func_names, "function", &name);
    if (name.text[0])
        add_func(loader, name.text, loader->line->number);
    return good && scan_finish(&loader->scanner, "func NAME", loader->problem);
}

bool declare_chan(Loader *loader)
{
    Word name;
    int64_t capacity = 0;
    const bool good = read_new_name(loader, &loader->chans, "channel", &name) &&
                      (scan_is_done(&loader->scanner) ||
                       literal_number(scan_word(&loader->scanner).text, "a channel's capacity", 0,
                                      MAX_COUNT, &capacity, loader->problem));
    if (name.text[0]) {
        Scenario *scenario = loader->scenario;
        const uint32_t index = symbols_add(&loader->chans, name.text);
        scenario->chans =
            memory_reserve(scenario->chans, &loader->chan_capacity, index + 1, sizeof(ChanDecl));
        scenario->chans[scenario->chan_count++] =
            (ChanDecl){memory_copy_text(name.text), (uint32_t)capacity};
    }
    return good && scan_finish(&loader->scanner, "chan NAME [CAPACITY]", loader->problem);
}

bool declare_mutex(Loader *loader)
{
    Word name;
    const bool good = read_new_name(loader, &loader->mutexes, "mutex", &name);
    if (name.text[0])
        (void)symbols_add(&loader->mutexes, name.text);
    /* Lent until the loading ends, for commands that name one. */
    loader->scenario->mutexes = loader->mutexes.names;
    loader->scenario->mutex_count = loader->mutexes.count;
    return good && scan_finish(&loader->scanner, "mutex NAME", loader->problem);
}

void declare_built_ins(Loader *loader)
{
    Scenario *scenario = loader->scenario;
    for (size_t i = 0; i < COUNT_OF(BUILT_INS); i++)
        if (symbols_find(&scenario->func_names, BUILT_INS[i].name) < 0)
            add_func(loader, BUILT_INS[i].name, 0);
    scenario->main = symbols_find(&scenario->func_names, "main");
    scenario->task = symbols_find(&scenario->func_names, "task");
    scenario->hog = symbols_find(&scenario->func_names, "hog");
}

static uint32_t next_op(const Loader *loader)
{
    return (uint32_t)loader->scenario->op_count;
}

static void emit(Loader *loader, const Op *op)
{
    Scenario *scenario = loader->scenario;
    scenario->ops =
        memory_reserve(scenario->ops, &loader->op_capacity, scenario->op_count + 1, sizeof(Op));
    scenario->ops[scenario->op_count++] = *op;
}

void load_built_ins(Loader *loader)
{
    Scenario *scenario = loader->scenario;
    for (size_t i = 0; i < COUNT_OF(BUILT_INS); i++) {
        Func *func = &scenario->funcs[symbols_find(&scenario->func_names, BUILT_INS[i].name)];
        if (func->entry != UINT32_MAX)
            continue;
        func->entry = next_op(loader);
        emit(loader, &BUILT_INS[i].op);
        emit(loader, &(Op){.kind = OP_EXIT});
    }
}

static bool open_block(Loader *loader, const char *keyword, OpKind opener)
{
    if (loader->depth == COUNT_OF(loader->blocks))
        return problem_set(loader->problem,
                           "loops and selects are nested deeper than the limit of %d", MAX_NESTING);
    loader->blocks[loader->depth++] = (Block){.keyword = keyword,
                                              .line = loader->line,
                                              .opener = opener,
                                              .op = next_op(loader),
                                              .last_op = next_op(loader)};
    return true;
}

bool load_func(Loader *loader)
{
    Scenario *scenario = loader->scenario;
    const int32_t index = symbols_find(&scenario->func_names, scan_word(&loader->scanner).text);
    if (index >= 0) /* else its name was refused */
        scenario->funcs[index].entry = next_op(loader);
    loader->spare_ends = 0;
    return open_block(loader, "func", OP_EXIT);
}

/* Each of these reads the rest of a statement into its op. */

static bool read_time(Loader *loader, Op *op)
{
    if (!scan_stepped_durations(&loader->scanner, &op->shortest, &op->longest, &op->step,
                                loader->problem))
        return false;
    loader->scenario->random |= op->shortest != op->longest;
    return true;
}

static bool read_marking(Loader *loader, Op *op)
{
    op->shortest = op->longest = USUAL_MARKING;
    return scan_is_done(&loader->scanner) || read_time(loader, op);
}

/* "x3", "x 3" or "×3", if one is next. */
static bool read_times(Loader *loader, Op *op)
{
    Word word = scan_peek(&loader->scanner);
    size_t sign = tolower((uint8_t)word.text[0]) == 'x' ? 1 : 0;
    if (strncmp(word.text, "×", strlen("×")) == 0)
        sign = strlen("×");
    if (sign == 0)
        return !isdigit((uint8_t)word.text[0]) ||
               problem_set(loader->problem, "a number of goroutines needs an x; write x%s",
                           word.text);
    (void)scan_word(&loader->scanner);
    if (!word.text[sign]) {
        word = scan_word(&loader->scanner);
        sign = 0;
    }
    int64_t count = 0;
    if (!literal_number(word.text + sign, "the number of goroutines", 0, MAX_GOROUTINES, &count,
                        loader->problem))
        return false;
    op->count = (uint32_t)count;
    return true;
}

static bool read_go(Loader *loader, Op *op)
{
    op->count = 1;
    if (!symbols_require(&loader->scenario->func_names, "function",
                         scan_word(&loader->scanner).text, &op->target, loader->problem) ||
        !read_times(loader, op) || !scan_place(&loader->scanner, &op->place, loader->problem))
        return false;
    loader_note_place(loader, op->place);
    return true;
}

static bool read_declared(Loader *loader, const Symbols *symbols, const char *what,
                          const char *keyword, Op *op)
{
    const Word name = scan_word(&loader->scanner);
    if (symbols_require(symbols, what, name.text, &op->target, loader->problem))
        return true;
    if (symbols->count > 0)
        return false;
    return problem_set(loader->problem, "unknown %s '%s'; declare it outside the function: %s %s",
                       what, name.text, keyword, name.text);
}

static bool read_chan(Loader *loader, Op *op)
{
    return read_declared(loader, &loader->chans, "channel", "chan", op);
}

static bool read_mutex(Loader *loader, Op *op)
{
    return read_declared(loader, &loader->mutexes, "mutex", "mutex", op);
}

static bool read_range(Loader *loader, Op *op)
{
    return read_chan(loader, op) && open_block(loader, "range", OP_RANGE);
}

static bool read_repeat(Loader *loader, Op *op)
{
    if (scan_accept(&loader->scanner, "forever"))
        return open_block(loader, "repeat", OP_AGAIN);
    int64_t count = 0;
    if (!literal_number(scan_word(&loader->scanner).text, "the number of turns", 0, MAX_COUNT,
                        &count, loader->problem))
        return loader_advise(loader, "a loop with no end is 'repeat forever'");
    op->count = (uint32_t)count;
    op->target = loader->counters++;
    if (loader->counters > loader->scenario->loops)
        loader->scenario->loops = loader->counters;
    return open_block(loader, "repeat", OP_REPEAT);
}

static bool read_select(Loader *loader, Op *op)
{
    (void)op;
    return open_block(loader, "select", OP_SELECT);
}

/* The select whose cases may stand here, or NULL. */
static Block *open_select(Loader *loader)
{
    Block *block = &loader->blocks[loader->depth - 1];
    return strcmp(block->keyword, "select") == 0 ? block : NULL;
}

/* Makes the op that is being read the next of its select's chain. */
static void chain_to_select(Loader *loader, Block *block)
{
    if (block->opener == OP_SELECT) /* else the select's own line was refused */
        loader->scenario->ops[block->last_op].jump = next_op(loader);
    block->last_op = next_op(loader);
}

static bool add_case(Loader *loader, const Op *op)
{
    Block *block = open_select(loader);
    if (!block) /* an unknown statement above may have been meant as the select */
        return loader->spare_ends > 0 ||
               problem_set(loader->problem, "a case belongs directly in a select; start one, or "
                                            "give the loop above its 'end'");
    if (op->kind == OP_DEFAULT && block->has_default)
        return problem_set(loader->problem, "this select has a default already");
    if (++block->cases == MAX_CASES + 1)
        return problem_set(loader->problem, "this select passes the limit of %d cases", MAX_CASES);
    block->has_default |= op->kind == OP_DEFAULT;
    loader->scenario->random |= block->cases - block->has_default > 1;
    chain_to_select(loader, block);
    return true;
}

static bool read_default(Loader *loader, Op *op)
{
    return add_case(loader, op);
}

static bool read_case(Loader *loader, Op *op)
{
    if (scan_accept(&loader->scanner, "send"))
        op->kind = OP_CASE_SEND;
    else if (scan_accept(&loader->scanner, "after"))
        op->kind = OP_CASE_AFTER;
    else if (!scan_accept(&loader->scanner, "recv"))
        op->kind = OP_DEFAULT;
    if (op->kind == OP_DEFAULT || scan_is_done(&loader->scanner))
        return problem_set(loader->problem,
                           "a case is 'case recv CHAN', 'case send CHAN' or 'case after DUR'");
    return (op->kind == OP_CASE_AFTER ? read_time(loader, op) : read_chan(loader, op)) &&
           add_case(loader, op);
}

static bool read_end(Loader *loader, Op *op)
{
    if (loader->depth == 1 && loader->spare_ends > 0 && function_goes_on(loader)) {
        loader->spare_ends--;
        return true;
    }
    Block *block = &loader->blocks[--loader->depth];
    if (block->opener == OP_EXIT)
        return true;
    if (block->opener == OP_SELECT) {
        op->kind = OP_END_SELECT;
        chain_to_select(loader, block);
        return true;
    }
    op->kind = OP_AGAIN;
    op->jump = block->op;
    if (block->opener == OP_REPEAT) {
        op->kind = OP_COUNT;
        op->target = --loader->counters;
        op->jump = block->op + 1;
    }
    if (block->opener != OP_AGAIN)
        loader->scenario->ops[block->op].jump = next_op(loader) + 1;
    return true;
}

static bool read_print(Loader *loader, Op *op)
{
    return loader_read_text(loader, true, &op->text);
}

typedef struct {
    const char *name, *usage;
    OpKind kind;
    bool (*read)(Loader *loader, Op *op); /* NULL if it takes nothing */
} Statement;

static const Statement STATEMENTS[] = {
    {"cpu", "cpu DUR[..DUR]", OP_CPU, read_time},
    {"spin", "spin DUR[..DUR]", OP_SPIN, read_time},
    {"syscall", "syscall DUR[..DUR]", OP_SYSCALL, read_time},
    {"net", "net DUR[..DUR]", OP_NET, read_time},
    {"sleep", "sleep DUR[..DUR]", OP_SLEEP, read_time},
    {"yield", "yield", OP_YIELD, NULL},
    {"go", "go FUNC [xN] [on Pn|global]", OP_GO, read_go},
    {"wait", "wait", OP_WAIT, NULL},
    {"send", "send CHAN", OP_SEND, read_chan},
    {"recv", "recv CHAN", OP_RECV, read_chan},
    {"close", "close CHAN", OP_CLOSE, read_chan},
    {"range", "range CHAN", OP_RANGE, read_range},
    {"lock", "lock MUTEX", OP_LOCK, read_mutex},
    {"unlock", "unlock MUTEX", OP_UNLOCK, read_mutex},
    {"repeat", "repeat N|forever", OP_REPEAT, read_repeat},
    {"print", "print TEXT", OP_PRINT, read_print},
    {"select", "select", OP_SELECT, read_select},
    {"case", "case recv CHAN|send CHAN|after DUR", OP_CASE_RECV, read_case},
    {"default", "default", OP_DEFAULT, read_default},
    {"gc", "gc [DUR[..DUR]]", OP_GC, read_marking},
    {"lockthread", "lockthread", OP_LOCK_THREAD, NULL},
    {"unlockthread", "unlockthread", OP_UNLOCK_THREAD, NULL},
    {"return", "return", OP_RETURN, NULL},
    {"end", "end", OP_EXIT, read_end},
};

static const Statement *find_statement(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(STATEMENTS); i++)
        if (strcasecmp(word, STATEMENTS[i].name) == 0)
            return &STATEMENTS[i];
    return NULL;
}

bool is_statement(const char *word)
{
    return find_statement(word) != NULL;
}

static bool refuse_statement(const Loader *loader, const char *word)
{
    const char *names[COUNT_OF(STATEMENTS)];
    for (size_t i = 0; i < COUNT_OF(STATEMENTS); i++)
        names[i] = STATEMENTS[i].name;
    if (habit_advice(word))
        return problem_set(loader->problem, "unknown statement '%s'; %s", word, habit_advice(word));
    if (symbols_find(&loader->scenario->func_names, word) >= 0)
        return problem_set(loader->problem, "a function cannot be called; start it with 'go %s'",
                           word);
    if (strncmp(scan_peek(&loader->scanner).text, "<-", 2) == 0)
        return problem_set(loader->problem, "unknown statement '%s'; write 'send %s'", word, word);
    size_t command = 0;
    if (keywords_find(KEYWORDS_COMMANDS, word, &command, loader->problem))
        return problem_set(
            loader->problem,
            "'%s' is a command, so it belongs in a cue outside the functions: 'at 0 %s ...'", word,
            word);
    return problem_unknown(loader->problem, "statement", word, names, COUNT_OF(names));
}

void keep_nesting(Loader *loader, const char *first_word)
{
    static const char *const ends[] = {"end"};
    const Statement *statement = find_statement(first_word);
    const bool opens = statement && (statement->kind == OP_REPEAT || statement->kind == OP_RANGE ||
                                     statement->kind == OP_SELECT);
    const bool closes = strncasecmp(habit_keyword(first_word), "end", 3) == 0 ||
                        (!statement && nearest_word(first_word, ends, 1));
    if (loader->depth > 0 && open_select(loader) && open_select(loader)->cases == 0)
        open_select(loader)->cases++; /* it may have been meant as the first */
    if (loader->depth == 0 && !closes && function_goes_on(loader)) {
        (void)open_block(loader, "", OP_EXIT);
        loader->spare_ends = opens || !statement;
    } else if (loader->depth > 0 && closes) {
        (void)read_end(loader, &(Op){0});
    } else if (loader->depth > 0 &&
               (!statement || (opens && !open_block(loader, statement->name, OP_AGAIN)))) {
        loader->spare_ends++;
    }
}

bool load_statement(Loader *loader)
{
    const Scanner whole = loader->scanner;
    const Word word = scan_word(&loader->scanner);
    const Statement *statement = find_statement(word.text);
    if ((!statement || statement->kind != OP_PRINT) && !loader_check_filled(loader, whole))
        return false;
    if (!statement)
        return refuse_statement(loader, word.text);
    if (statement->kind != OP_PRINT && statement->kind != OP_GC && strchr(statement->usage, ' ') &&
        scan_is_done(&loader->scanner))
        return problem_set(loader->problem, "%s needs more; write: %s", statement->name,
                           statement->usage);

    if (open_select(loader) && open_select(loader)->cases == 0 && statement->kind != OP_CASE_RECV &&
        statement->kind != OP_DEFAULT && statement->kind != OP_EXIT)
        return problem_set(loader->problem,
                           "a select starts with a case, such as 'case recv CHAN'");

    Op op = {.kind = statement->kind, .line = loader->line->number, .place = PLACE_DEFAULT};
    if (statement->read && !statement->read(loader, &op))
        return false;
    const bool forever =
        op.kind == OP_REPEAT && loader->blocks[loader->depth - 1].opener == OP_AGAIN;
    if (!forever)
        emit(loader, &op);
    return scan_finish(&loader->scanner, statement->usage, loader->problem);
}
