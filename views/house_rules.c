#include "views/house_rules.h"

#include <string.h>

_Static_assert(SETTING_COUNT <= 64, "HouseRules has a bit for every setting");

static bool modifies_the_dice(SettingId id)
{
    return id == SETTING_CRIT || id == SETTING_FUMBLE || id == SETTING_ADVANTAGE;
}

HouseRules house_rules_of(const Model *model)
{
    if (model->watched.on)
        return model->watched.knows & KNOWS_ROLLS ? (HouseRules)1 << SETTING_DICE : 0;
    HouseRules rules = 0;
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const SettingInfo *info = setting_info(id);
        const bool counts =
            info->in_go || (modifies_the_dice(id) && model->settings.dice != DICE_OFF);
        if (counts && settings_get(&model->settings, id) != info->initial)
            rules |= (HouseRules)1 << id;
    }
    return rules;
}

size_t house_rules_list(HouseRules rules, SettingId *ids)
{
    size_t count = 0;
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const SettingId id = (SettingId)((SETTING_DICE + i) % SETTING_COUNT);
        if (house_rules_hold(rules, id))
            ids[count++] = id;
    }
    return count;
}

static Label value_of(SettingId id, const Model *model)
{
    if (model->watched.on)
        return count_label(watched_dc(&model->watched));
    const SettingId shown = id == SETTING_DICE ? SETTING_DC : id;
    return setting_label(shown, settings_get(&model->settings, shown));
}

void house_rule_write(Text *out, SettingId id, const Model *const *models, int32_t count)
{
    if (models[0]->watched.on && watched_dc(&models[0]->watched) == 0) {
        text_add(out, "dice");
        return;
    }
    char buffer[MAX_NAME];
    Text sides = TEXT_IN(buffer);
    int32_t holders = 0;
    const Model *first = models[0];
    bool differs = false;
    for (int32_t side = 0; side < count; side++) {
        if (!house_rules_hold(house_rules_of(models[side]), id))
            continue;
        first = holders == 0 ? models[side] : first;
        differs |= strcmp(value_of(id, models[side]).text, value_of(id, first).text) != 0;
        text_addf(&sides, "%s%c", holders++ > 0 ? "/" : "", 'A' + side);
    }
    text_addf(out, "%s %s", id == SETTING_DICE ? "DC" : setting_info(id)->name,
              value_of(id, first).text);
    for (int32_t side = 0; differs && side < count; side++)
        if (models[side] != first && house_rules_hold(house_rules_of(models[side]), id))
            text_addf(out, " vs %s", value_of(id, models[side]).text);
    if (holders > 0 && holders < count)
        text_addf(out, " in %s", buffer);
}

void house_rules_explain(Text *out, HouseRules rules)
{
    SettingId ids[SETTING_COUNT];
    const size_t count = house_rules_list(rules, ids);
    const char *joint = "In real Go, ";
    for (size_t i = 0; i < count; i++) {
        if (!setting_info(ids[i])->in_go)
            continue;
        text_addf(out, "%s%s", joint, setting_info(ids[i])->in_go);
        joint = "; ";
    }
    text_add(out, ".");
}
