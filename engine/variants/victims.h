/* Unlike Go: the other answers to whom a thief should rob, which are the setting `victim`. */
#pragma once

#include "engine/variants/loot.h"

/* As StealRules.other_search. */
Found victims_search(M *m);
