/* A still as plain text. */
#include "app/export/format.h"

/* A block that hangs from the top of its cell is drawn as the rest of the cell in reverse, which
 * without colours would read upside down. */
static Patch upright(Patch patch, uint8_t background)
{
    const bool reversed = patch.fg == background && patch.bg != background;
    if (reversed && patch.character >= L'▁' && patch.character <= L'▇')
        patch.character = (uint32_t)L"██▀▀▀▔▔"[patch.character - L'▁'];
    return patch;
}

bool txt_still(const Setup *setup, const Picture *picture, Text *warning, Problem *problem)
{
    (void)warning;
    (void)problem;
    for (int32_t y = 0; y < picture->size.height; y++) {
        int blanks = 0;
        for (int32_t x = 0; x < picture->size.width; x++) {
            char buffer[16];
            Text text = TEXT_IN(buffer);
            const Patch patch = upright(*picture_at(picture, x, y), picture->background);
            patch_text(&text, &patch);
            if (text.length == 1 && buffer[0] == ' ') {
                blanks++;
            } else {
                fprintf(setup->stream, "%*s%s", blanks, "", buffer);
                blanks = 0;
            }
        }
        fputc('\n', setup->stream);
    }
    return true;
}
