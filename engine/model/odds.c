#include "engine/model/odds.h"

enum { PAIRS = DIE_FACES * DIE_FACES };

/* In how many of the 400 throws of two dice this face is the one kept. */
static int32_t ways(const Settings *settings, int32_t face)
{
    switch (settings->advantage) {
    case ADVANTAGE_ON:
        return 2 * face - 1;
    case ADVANTAGE_AGAINST:
        return 2 * (DIE_FACES - face) + 1;
    case ADVANTAGE_OFF:
        break;
    }
    return DIE_FACES;
}

double odds_of_face(const Settings *settings, int32_t face)
{
    return face < 1 || face > DIE_FACES ? 0 : (double)ways(settings, face) / PAIRS;
}

bool odds_face_passes(const Settings *settings, int32_t face)
{
    if (settings->fumble && face == 1)
        return false;
    return face >= settings->dc || (settings->crit && face == DIE_FACES);
}

double odds_of_roll(const Settings *settings)
{
    int32_t passing = 0;
    for (int32_t face = 1; face <= DIE_FACES; face++)
        passing += odds_face_passes(settings, face) ? ways(settings, face) : 0;
    return (double)passing / PAIRS;
}

double odds_of_search(const Settings *settings)
{
    const double pass = odds_of_roll(settings);
    const double try_again = 1 - pass - (settings->fumble ? odds_of_face(settings, 1) : 0);
    double odds = 0;
    for (int32_t tries = 0; tries < SEARCH_TRIES; tries++)
        odds = pass + try_again * odds;
    return odds;
}
