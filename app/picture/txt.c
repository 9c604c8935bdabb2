/* A still as plain text. */
#include "app/picture/format.h"

/* A block that hangs from the top of its cell is drawn as the rest of the cell in reverse, which
 * without colours would read upside down. */
static StyledCell upright(StyledCell styled, uint8_t background)
{
    styled.character = styled.block ? styled.block : styled.character;
    const bool reversed = !styled.block && styled.fg == background && styled.bg != background;
    if (reversed && styled.character >= L'▁' && styled.character <= L'▇')
        styled.character = (uint32_t)L"██▀▀▀▔▔"[styled.character - L'▁'];
    return styled;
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
            const StyledCell styled = upright(*picture_at(picture, x, y), picture->background);
            styled_text(&text, &styled);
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
