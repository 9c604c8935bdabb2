/* Unlike Go: one try at one victim, under the dice and the setting `steal`. */
#pragma once

#include "engine/variants/dice.h"

/* As StealRules.visit. The second is for a thief that has already been through dice_pay. */
bool loot_visit(M *m, P *victim, int32_t pass, G **stolen);
bool loot_visit_paid(M *m, P *victim, int32_t pass, G **stolen);
