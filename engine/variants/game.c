#include "engine/variants/game.h"

uint32_t game_dice_count(const Sched *sched, const P *p)
{
    return sheet_advantage(&sched->settings, &sched->game->sheets[p->id]) == ADVANTAGE_OFF ? 1 : 2;
}

uint8_t game_throw(P *p)
{
    return (uint8_t)(1 + random_below(&p->variants.dice, DIE_FACES));
}

static bool add_faces(Faces *list, const uint8_t *faces, uint32_t count)
{
    if (count > sizeof list->faces - list->count)
        return false;
    memcpy(list->faces + list->count, faces, count);
    list->count += count;
    return true;
}

uint32_t game_take_faces(M *m, uint8_t *faces, uint32_t count, bool all_or_none)
{
    Game *game = m->sched->game;
    Faces *given = &game->given;
    lock_acquire(&game->lock, m->thread);
    const uint32_t taken = given->count >= count ? count : all_or_none ? 0 : given->count;
    memcpy(faces, given->faces, taken);
    given->count -= taken;
    memmove(given->faces, given->faces + taken, given->count);
    lock_release(&game->lock);
    return taken;
}

void game_keep_faces(M *m, const uint8_t *faces, uint32_t count)
{
    Game *game = m->sched->game;
    lock_acquire(&game->lock, m->thread);
    (void)add_faces(&game->kept, faces, count);
    lock_release(&game->lock);
}

/* Whether it still waits for an answer, after whatever commands have come since it was made. */
static bool is_open(const Request *request)
{
    if (!request->thief || request->answered || search_is_interrupted(request->thief))
        return false;
    const Sched *sched = request->thief->sched;
    return settings_allow_request(&sched->settings, request->kind, request->victim,
                                  sched->game->rerolls);
}

bool game_ask(M *m, Request *request)
{
    Request *posted = &m->sched->game->requests[m->p->id];
    *posted = *request;
    posted->thief = m;
    host_call(m->sched);
    while (is_open(posted))
        host_park(m, NEVER, "asking");
    *request = *posted;
    *posted = (Request){0};
    host_call(m->sched); /* another thief's turn has come */
    return request->answered && !search_is_interrupted(m);
}

/* The open request that the player has been shown, or NULL. */
static Request *shown_request(const M *director, EventKind kind)
{
    Request *request = &director->sched->game->requests[director->sched->game->turn];
    return is_open(request) && request->announced > 0 && request->kind == kind ? request : NULL;
}

/* Hands a thief the faces that were given, if they are enough. Returns how many are missing. */
static uint32_t deliver_faces(M *director, Request *request)
{
    const uint32_t wanted = game_dice_count(director->sched, request->thief->p);
    request->face_count = game_take_faces(director, request->faces, wanted, true);
    request->answered = request->face_count > 0;
    return request->answered ? 0 : wanted - director->sched->game->given.count;
}

/* A thief acts on its answer before the next is asked, and keeps the turn for as long as it has
 * more to ask. So nothing comes between a pick, its throw and the result. */
Request *game_serve(M *director)
{
    Game *game = director->sched->game;
    Request *next = is_open(&game->requests[game->turn]) ? &game->requests[game->turn] : NULL;
    for (int32_t p = 0; p < MAX_PROCS && director->sched->allp[p]; p++) {
        Request *request = &game->requests[p];
        if (request->thief && !is_open(request)) {
            thread_wake(request->thief->thread);
            return NULL;
        }
        next = next || !request->thief ? next : request;
    }
    if (!next)
        return NULL;
    game->turn = next->thief->p->id;
    const uint32_t missing = next->kind == EV_ASK_ROLL ? deliver_faces(director, next) : 0;
    if (next->answered) {
        thread_wake(next->thief->thread);
        return NULL;
    }
    if (next->announced != missing + 1)
        emit_about(director, next->thief->p, next->thief,
                   (Event){.kind = (uint8_t)next->kind, .other = next->victim, .value = missing});
    next->announced = missing + 1;
    return next;
}

bool game_roll(M *director, const uint8_t *faces, uint32_t count, Problem *problem)
{
    Faces *given = &director->sched->game->given;
    if (count > 0)
        return add_faces(given, faces, count) ||
               problem_set(problem, "too many faces are waiting to be rolled already");
    const Request *request = shown_request(director, EV_ASK_ROLL);
    if (!request)
        return problem_set(problem,
                           "no thief waits for a throw; `roll 17` gives the next one its face");
    while (given->count < game_dice_count(director->sched, request->thief->p))
        given->faces[given->count++] = game_throw(request->thief->p);
    return true;
}

bool game_rob(M *director, int32_t victim, Problem *problem)
{
    Request *request = shown_request(director, EV_ASK_VICTIM);
    const int32_t procs = director->sched->settings.procs;
    if (!request)
        return problem_set(problem,
                           "no thief waits for a victim; with `set victim manual` they ask");
    if (victim >= procs)
        return problem_set(problem, "there is no P%d; the last is P%d", victim, procs - 1);
    if (victim == request->thief->p->id)
        return problem_set(problem, "P%d is the thief, and cannot rob itself; try P%d", victim,
                           request->victim);
    request->victim = victim == NO_ID ? request->victim : victim;
    request->answered = true;
    return true;
}

bool game_reroll(M *director, bool wanted, Problem *problem)
{
    Game *game = director->sched->game;
    Request *request = shown_request(director, EV_ASK_REROLL);
    if (!request)
        return problem_set(problem, "%s",
                           game->rerolls < director->sched->settings.inspiration
                               ? "only a roll that has just failed can be thrown again"
                               : "no Inspiration is left; the setting `inspiration` gives more");
    request->answered = true;
    request->rerolls = wanted;
    game->rerolls += wanted;
    if (wanted)
        emit_about(director, request->thief->p, request->thief,
                   (Event){.kind = EV_REROLL, .other = request->victim});
    return true;
}

void game_sheet(M *director, P *p, const SheetEdit *edit)
{
    Sheet *sheet = &director->sched->game->sheets[p->id];
    sheet_apply(sheet, edit);
    emit_about(director, p, NULL, sheet_event(sheet));
}

void game_answer_carelessly(M *director, Request *request)
{
    Problem none;
    if (request->kind == EV_ASK_ROLL)
        (void)game_roll(director, NULL, 0, &none);
    else
        request->answered = true;
}
