#include "views/sync/pane.h"

#include "views/sync/sync.h"

Rect sync_pane_draw(const Scene *scene, Rect area)
{
    if (!deadlock_exists(scene->model))
        return objects_draw(scene, area, NO_ID);
    deadlock_draw(scene, area, NO_ID);
    return (Rect){0};
}

int32_t sync_pane_height(const Scene *scene)
{
    const Model *model = scene->model;
    const int32_t count = objects_count(model);
    const int32_t most = int_max(9, scene->grid->height * 3 / 8);
    if (all_are_asleep(model))
        return int_min(deadlock_height(model, scene->grid->width), scene->grid->height / 2);
    if (count == 0)
        return 0;
    for (int32_t each = most >= 12 ? 7 : 5; each >= LEAST_BOXED; each -= 2)
        if (objects_height(model, each) <= most)
            return objects_height(model, each);
    return int_min(objects_height(model, 1), most);
}
