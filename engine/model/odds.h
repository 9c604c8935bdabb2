/* The exact odds of the dice, from 0 to 1, under any dc, crit, fumble and advantage.
 *
 * A "search" is what the odds of four passes describe: up to four rolls, ended early by one that
 * passes or by a fumble. The model tallies `searches` by cutting each thief's own rolls into such
 * runs, whatever their victims and however much time lies between them. Every roll then belongs to
 * exactly one search and no search is picked for how it went, so the observed rate tends to
 * odds_of_search. Counting stealWork's calls would not: one rolls against several victims, goes on
 * after a pass that finds nothing, and stops when its victims fall idle. A search counts once it is
 * over, so each thief may have up to three failed rolls that are not yet in the tally. */
#pragma once

#include "engine/event/settings.h"

enum { SEARCH_TRIES = 4 };

/* That the face kept is this one, from 1 to DIE_FACES. */
double odds_of_face(const Settings *settings, int32_t face);

bool odds_face_passes(const Settings *settings, int32_t face);

/* That one roll passes. */
double odds_of_roll(const Settings *settings);

/* That one of a search's rolls passes. */
double odds_of_search(const Settings *settings);
