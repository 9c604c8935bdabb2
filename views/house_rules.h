/* House rules: the rules of a run that differ from Go's. */
#pragma once

#include "engine/base/text.h"
#include "engine/model/model.h"
#include "views/canvas/ink.h"

/* For the label that names them. */
#define HOUSE_RULE_INK ink_label_on(ink_shade(ROLE_DIE, SHADE_MEDIUM))

/* A bit for each SettingId. */
typedef uint64_t HouseRules;

/* The dice count as SETTING_DICE; their crits, fumbles and advantage count only while they are on.
 * A real Go program has house rules only if it logs rolls. */
HouseRules house_rules_of(const Model *model);

static inline bool house_rules_hold(HouseRules rules, SettingId id)
{
    return (rules >> id & 1) != 0;
}

/* Puts them in `ids`, which has room for SETTING_COUNT, with the dice first. Returns how many. */
size_t house_rules_list(HouseRules rules, SettingId *ids);

/* Adds a rule's name and value: "DC 11", "steal middle". Of several runs, it says how they
 * differ: "DC 11 vs 16", "steal middle in B". */
void house_rule_write(Text *out, SettingId id, const Model *const *models, int32_t count);

/* Adds a sentence that says what Go does instead. */
void house_rules_explain(Text *out, HouseRules rules);
