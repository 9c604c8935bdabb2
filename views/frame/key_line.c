#include <string.h>

#include "views/frame/frame.h"
#include "views/keys.h"

enum { MOST_KEYS = 48, GAP = 2 };

/* The tabs compete with the keys for room, and their claims come first. */
enum { CLAIM_TABS, CLAIM_TAB_NAMES, TAB_CLAIMS };
enum { RANK_OF_TABS = 84, RANK_OF_TAB_NAMES = 41 };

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

static void claim_for_tabs(Claim *claims, const Scene *scene)
{
    const ViewState *state = scene->state;
    if (state->own_keys || state->overlay != OVERLAY_NONE || tabs_have_own_row(scene))
        return;
    const int32_t compact = tabs_width(scene, false);
    claims[CLAIM_TABS] = (Claim){compact + GAP, RANK_OF_TABS};
    claims[CLAIM_TAB_NAMES] = (Claim){tabs_width(scene, true) - compact, RANK_OF_TAB_NAMES};
}

static void draw_keys(const Scene *scene, Rect line)
{
    const KeyList all = keys_list(scene->state);
    const KeyInfo *keys[MOST_KEYS];
    char hints[MOST_KEYS][MAX_NAME];
    Claim all_claims[TAB_CLAIMS + MOST_KEYS] = {0};
    Claim *claims = all_claims + TAB_CLAIMS;
    claim_for_tabs(all_claims, scene);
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
    claims_fit(all_claims, TAB_CLAIMS + count, line.width - 1 + GAP);

    draw_fill(scene->grid, line, ROLE_BAR, ' ');
    const bool named = all_claims[CLAIM_TAB_NAMES].rank > 0;
    if (all_claims[CLAIM_TABS].rank > 0)
        tabs_draw(scene, rect_cut_right(&line, tabs_width(scene, named)), named, ROLE_BAR_KEY,
                  ROLE_BAR);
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

void bottom_line_draw(const Scene *scene, Rect line, Rect above)
{
    if (rect_is_empty(line))
        return;
    if (scene->state->prompt.open) {
        prompt_draw(scene, line, above);
    } else {
        draw_keys(scene, line);
        pressed_key_draw(scene, line);
        notice_draw(scene, (Rect){above.x, above.y, above.width, rect_bottom(line) - above.y});
    }
}
