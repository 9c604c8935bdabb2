#include <string.h>

#include "views/frame/frame.h"
#include "views/keys.h"

enum { MOST_KEYS = 48, GAP = 2 };

static void write_hint(Text *out, const Scene *scene, const KeyInfo *info)
{
    char line[MAX_NAME];
    Text text = TEXT_IN(line);
    Problem why_not;
    if (info->hint_follows && info->write(scene->state, scene->model, &text, &why_not))
        text_add_bytes(out, line, strcspn(line, " "));
    else
        text_add(out, info->hint);
}

static void draw_keys(const Scene *scene, Rect line)
{
    const KeyList all = keys_list(scene->state);
    const KeyInfo *keys[MOST_KEYS];
    char hints[MOST_KEYS][MAX_NAME];
    Claim claims[MOST_KEYS];
    size_t count = 0;
    for (size_t i = 0; i < all.count && count < MOST_KEYS; i++) {
        const KeyInfo *info = all.items[i];
        if (!info->hint ||
            (info->steers && (scene->model->watched.on || scene->state->scrub.replay)))
            continue;
        Text hint = TEXT_IN(hints[count]);
        write_hint(&hint, scene, info);
        keys[count] = info;
        claims[count++] =
            (Claim){text_width(info->label) + 1 + text_width(hint.data) + GAP,
                    scene->state->play == PLAY_ENDED ? info->rank_at_end : info->rank};
    }
    claims_fit(claims, count, line.width - 1 + GAP);

    draw_fill(scene->grid, line, ROLE_BAR, ' ');
    Pen pen = pen_at(scene->grid, line, 0);
    pen_move(&pen, 1);
    for (size_t i = 0; i < count; i++) {
        if (claims[i].rank == 0)
            continue;
        Rect drawn = pen_text(&pen, ROLE_BAR_KEY, keys[i]->label);
        drawn.width += pen_format(&pen, ROLE_BAR, " %s", hints[i]).width;
        grid_add_hotspot(scene->grid, drawn, "key %s", keys[i]->key);
        pen.x += GAP;
    }
}

void bottom_line_draw(const Scene *scene, Rect line, Rect above, Rect body)
{
    if (scene->state->prompt.open) {
        prompt_draw(scene, line, above);
    } else {
        draw_keys(scene, line);
        pressed_key_draw(scene, line);
        notice_draw(scene, body);
    }
}
