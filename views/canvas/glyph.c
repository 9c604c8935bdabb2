#include "views/canvas/glyph.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "engine/base/text.h"

typedef struct {
    uint32_t first, last;
} Range;

static const Range INVISIBLE[] = {
    {0x00ad, 0x00ad}, {0x200b, 0x200f},   {0x2060, 0x2064},   {0x20e3, 0x20e3},   {0xfe00, 0xfe0f},
    {0xfeff, 0xfeff}, {0x1f3fb, 0x1f3ff}, {0xe0000, 0xe007f}, {0xe0100, 0xe01ef},
};

/* Every glyph that the views draw is here, and is in DejaVu Sans Mono. */
static const struct {
    const wchar_t *characters;
    char ascii;
} ASCII_FORMS[] = {
    {L"─–—−╌", '-'},    {L"━═", '='},     {L"│┃║‖▉▊▌▐▏▕┊", '|'}, {L"┌┐└┘├┤┬┴┼┏┓┗┛✓±", '+'},
    {L"╭╮·…▂▃▄░", '.'}, {L"╰╯‘’", '\''},  {L"►→»›", '>'},        {L"◄←«‹", '<'},
    {L"▲↑", '^'},       {L"▼↓", 'v'},     {L"╱", '/'},           {L"╲", '\\'},
    {L"‾", '-'},        {L"▁", '_'},      {L"▅▆▒", ':'},         {L"▓", '%'},
    {L"▇█■", '#'},      {L"●◆★•✦", '*'},  {L"○◇□", 'o'},         {L"✗×", 'x'},
    {L"↯", '!'},        {L"≈", '~'},      {L"“”▀", '"'},         {L"\u00a0", ' '},
    {L"µμùúûü", 'u'},   {L"àáâãäå", 'a'}, {L"èéêë", 'e'},        {L"ìíîï", 'i'},
    {L"òóôõöø", 'o'},   {L"ç", 'c'},      {L"ñ", 'n'},
};

/* ncurses places characters by wcwidth, so we must too: utf8proc's widths differ from glibc's for
 * hundreds of characters, such as the vowel signs of Devanagari. wcwidth follows the locale, and an
 * export must not, so it is asked in a UTF-8 locale of ours. */
static pthread_once_t utf8_once = PTHREAD_ONCE_INIT;
static locale_t utf8;

static void find_utf8_locale(void)
{
    static const char *const names[] = {"C.UTF-8", "en_US.UTF-8", "UTF-8", ""};
    for (size_t i = 0; i < COUNT_OF(names) && !utf8; i++)
        utf8 = newlocale(LC_CTYPE_MASK, names[i], (locale_t)0);
}

int32_t glyph_width(uint32_t character)
{
    const bool lines_and_blocks = character >= 0x2500 && character < 0x25fd;
    if (character < 0xad || lines_and_blocks)
        return 1;
    for (size_t i = 0; i < COUNT_OF(INVISIBLE); i++)
        if (character >= INVISIBLE[i].first && character <= INVISIBLE[i].last)
            return -1;
    pthread_once(&utf8_once, find_utf8_locale);
    locale_t before = uselocale(utf8);
    const int32_t width = wcwidth((wchar_t)character);
    uselocale(before);
    return width < 0 || character_is_control(character) ? 1 : width;
}

uint32_t glyph_ascii(uint32_t character)
{
    if (character < 0x80)
        return character;
    for (size_t i = 0; i < COUNT_OF(ASCII_FORMS); i++)
        if (wcschr(ASCII_FORMS[i].characters, (wchar_t)character))
            return (uint32_t)ASCII_FORMS[i].ascii;
    return '?';
}

int32_t text_width_between(const char *start, const char *end)
{
    int32_t columns = 0;
    while (start < end) {
        const int32_t width = glyph_width(utf8_next(&start, end));
        columns += width > 0 ? width : 0;
    }
    return columns;
}

int32_t text_width(const char *text)
{
    return text_width_between(text, text + strlen(text));
}
