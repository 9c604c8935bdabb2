/* `fork`: the moment on screen becomes the present, with a new engine that was run up to it. */
#pragma once

#include "app/player/travel.h"

bool fork_here(Travel *travel, Problem *problem);
