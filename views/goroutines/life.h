/* One goroutine's pane: where it is now and why, where its time went, and its life story. */
#pragma once

#include "views/scene.h"

void life_draw(const Scene *scene, Rect area, GId id);
