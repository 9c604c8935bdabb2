#include "views/setting_steps.h"

/* Up to here a number has a notch for every value, and so the DC has all of its own. */
enum { FINE_NUMBERS = 24 };

int64_t setting_now(const ViewState *state, const Model *model, SettingId id)
{
    return id == SETTING_SPEED  ? state->speed
           : id == SETTING_PACE ? state->pace
                                : settings_get(&model->settings, id);
}

bool setting_can_change(SettingId id, Problem *why_not)
{
    const char *name = setting_info(id)->name;
    return !setting_info(id)->fixed ||
           problem_set(why_not, "%s is fixed for a run: start gmpscope with --set %s=VALUE", name,
                       name);
}

/* The notches rise from 0: by ones and then doubling for numbers, by 1, 2, 5 for times. */
static int64_t notch_after(const SettingInfo *info, int64_t notch)
{
    if (info->kind == VALUE_CHOICE || info->kind == VALUE_NUMBER)
        return notch < FINE_NUMBERS ? notch + 1 : notch == FINE_NUMBERS ? 32 : 2 * notch;
    if (notch == 0)
        return info->initial < MICROSECOND ? 10 : MICROSECOND;
    int64_t leading = notch;
    while (leading >= 10)
        leading /= 10;
    return leading == 2 ? notch / 2 * 5 : 2 * notch;
}

/* The default is a notch too, so that the way back to Go is never lost. */
static int64_t neighbour(SettingId id, int64_t value, bool up)
{
    const SettingInfo *info = setting_info(id);
    int64_t best = (up ? info->initial > value : info->initial < value) ? info->initial : value;
    for (int64_t notch = 0; notch <= info->max && notch < INT64_MAX / 3;
         notch = notch_after(info, notch)) {
        const bool beyond = up ? notch > value : notch < value;
        const bool nearer = best == value || (up ? notch < best : notch > best);
        if (beyond && nearer && setting_allows(id, notch))
            best = notch;
    }
    return best;
}

bool setting_step(const ViewState *state, const Model *model, SettingId id, Step step, Text *line,
                  Problem *why_not)
{
    if (!setting_can_change(id, why_not))
        return false;
    const SettingInfo *info = setting_info(id);
    const int64_t value = setting_now(state, model, id);
    int64_t next = neighbour(id, value, step != STEP_DOWN);
    if (next == value && step == STEP_ROUND)
        next = info->no_limit ? 0 : info->min;
    if (next == value)
        return problem_set(why_not, "%s goes no %s than %s", info->name,
                           step == STEP_DOWN ? "lower" : "higher", setting_label(id, value).text);
    text_addf(line, "set %s %s", info->name, setting_label(id, next).text);
    return true;
}
