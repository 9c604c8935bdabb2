#include "app/player/playback.h"

void playback_tick(Playback *playback, Nanos wall, Nanos now, Speed speed, Nanos held_until)
{
    const bool stands = playback->paused || playback->suspended;
    const Nanos passed = stands ? 0 : nanos_max(wall - nanos_max(playback->wall, held_until), 0);
    const double rate = (double)speed / (double)SECOND;
    const Nanos from = playback->behind ? nanos_max(playback->target, now) : now;
    const Nanos target = nanos_min(from + (Nanos)((double)passed * rate),
                                   now + (Nanos)((double)LONGEST_TICK * rate));
    playback->target = nanos_min(target, playback->limit);
    playback->wall = wall;
    playback->suspended = false;
}
