/* A still as plain text. */
#include "app/export/medium.h"

bool txt_still(const Setup *setup, const Picture *picture, Text *warning, Problem *problem)
{
    (void)warning;
    (void)problem;
    for (int32_t y = 0; y < picture->size.height; y++) {
        int blanks = 0;
        for (int32_t x = 0; x < picture->size.width; x++) {
            char buffer[16];
            Text text = TEXT_IN(buffer);
            patch_text(&text, picture_at(picture, x, y));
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
