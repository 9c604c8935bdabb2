#include "app/picture/xml.h"

#include <string.h>

#include "engine/base/text.h"

void xml_put_text(FILE *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        const char *start = text;
        const uint32_t character = utf8_next(&text, end);
        const bool forbidden = character_is_control(character) || (character | 1) == 0xffff;
        if (forbidden || character == REPLACEMENT_CHARACTER)
            fputs("&#xfffd;", out);
        else if (character == '<')
            fputs("&lt;", out);
        else if (character == '>')
            fputs("&gt;", out);
        else if (character == '&')
            fputs("&amp;", out);
        else
            fwrite(start, 1, (size_t)(text - start), out);
    }
}

void xml_put_number(FILE *out, double number, const char *after)
{
    const int32_t hundredths = (int32_t)(number * 100 + 0.501);
    fprintf(out, "%d.%02d%s", hundredths / 100, hundredths % 100, after);
}

void xml_open_svg(FILE *out, Size size)
{
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" text-rendering=\"geometricPrecision\" "
            "font-family=\"'DejaVu Sans Mono', Menlo, 'Liberation Mono', monospace\"",
            size.width, size.height, size.width, size.height);
}
