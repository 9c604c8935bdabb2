/* Pieces of sentences that captions and summaries use too. */
#include <math.h>

#include "engine/report/sentence.h"

void sentence_gs(Text *out, const GId *gs, uint32_t count, uint32_t most)
{
    if (count == 0) {
        text_add(out, "nothing");
        return;
    }
    const uint32_t shown = count <= most ? count : most - 1;
    for (uint32_t i = 0; i < shown; i++) {
        const char *joint = i + 1 == count ? " and " : ", ";
        text_addf(out, "%sG%u", i > 0 ? joint : "", gs[i]);
    }
    if (shown < count) {
        text_addf(out, " and %s more", count_label(count - shown).text);
    }
}

Label share_label(double share)
{
    const double tenths = round(share * 1000);
    Label label;
    Text text = TEXT_IN(label.text);
    text_addf(&text, "%.*f%%", fmod(tenths, 10) != 0, tenths / 10);
    return label;
}
