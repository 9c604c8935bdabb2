/* Finding a theme's file, and laying it over its base. */
#include "themes/theme.h"

#include <dirent.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "engine/base/decode.h"
#include "engine/base/embedded.h"
#include "engine/base/text.h"
#include "engine/base/xdg.h"
#include "themes/colour.h"
#include "themes/fallback.h"
#include "themes/theme_file.h"

enum { MAX_THEME_BYTES = 1 << 16, MAX_BASES = 8, MAX_THEMES = 128 };

static const char default_theme[] = "dark";
static const char extension[] = ".ini";

typedef struct {
    char storage[MAX_THEMES][MAX_NAME];
    const char *names[MAX_THEMES + 1];
    size_t count;
} NameList;

/* The length of a file's name without ".ini"; its whole length if it ends otherwise. */
static size_t stem_length(const char *file)
{
    const char *dot = strrchr(file, '.');
    return dot && strcasecmp(dot, extension) == 0 ? (size_t)(dot - file) : strlen(file);
}

static void add_name(NameList *list, const char *name, size_t length)
{
    if (list->count == MAX_THEMES || length >= MAX_NAME)
        return;
    char *slot = list->storage[list->count];
    Text text = text_in(slot, MAX_NAME);
    text_add_printable(&text, name, length);
    for (size_t i = 0; i < list->count; i++)
        if (strcasecmp(list->names[i], slot) == 0)
            return;
    list->names[list->count++] = slot;
}

static void list_themes(NameList *list)
{
    add_name(list, default_theme, strlen(default_theme));
    for (size_t i = 0; i < embedded_themes.count; i++) {
        const char *file = embedded_themes.files[i].name;
        add_name(list, file, stem_length(file));
    }

    char folder[MAX_PATH];
    Text path = TEXT_IN(folder);
    struct dirent **files = NULL;
    const int count =
        xdg_add(&path, FOLDER_CONFIG, "themes") ? scandir(folder, &files, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        const char *file = files[i]->d_name;
        if (file[0] != '.' && strcmp(file + stem_length(file), extension) == 0)
            add_name(list, file, stem_length(file));
        free(files[i]);
    }
    free(files);
}

/* Static, because theme_names hands out a list that nobody frees. */
static NameList known_themes;

static void find_known_themes(void)
{
    list_themes(&known_themes);
}

const char *const *theme_names(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_known_themes);
    return known_themes.names;
}

static const EmbeddedFile *find_built_in(const char *name)
{
    for (size_t i = 0; i < embedded_themes.count; i++) {
        const EmbeddedFile *file = &embedded_themes.files[i];
        const size_t length = stem_length(file->name);
        if (strlen(name) == length && strncasecmp(name, file->name, length) == 0)
            return file;
    }
    return NULL;
}

/* A built-in name wins over a user's, so that a lesson looks the same everywhere. */
static bool read_theme_file(ThemeFile *parsed, const char *name, Text *path, Problem *problem)
{
    const EmbeddedFile *built_in = find_built_in(name);
    if (built_in) {
        text_add(path, built_in->name);
        return theme_file_parse(parsed, path->data, built_in->bytes, built_in->size, problem);
    }

    if (strchr(name, '/') || name[stem_length(name)] != '\0') {
        text_add(path, name);
    } else {
        if (xdg_add(path, FOLDER_CONFIG, "themes"))
            text_addf(path, "/%s%s", name, extension);
        if (access(path->data, F_OK) != 0) {
            NameList list = {0};
            list_themes(&list);
            return problem_unknown(problem, "theme", name, list.names, list.count);
        }
    }
    size_t size = 0;
    char *bytes = decode_read_file(path->data, MAX_THEME_BYTES, &size, problem);
    const bool fine = bytes && theme_file_parse(parsed, path->data, bytes, size, problem);
    free(bytes);
    return fine;
}

/* A role that is mentioned keeps only the colours that it leaves out. */
static void inherit(ThemeFile *parsed, const ThemeFile *base)
{
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Entry *entry = &parsed->entries[role];
        const Entry *older = &base->entries[role];
        if (!entry->line)
            *entry = *older;
        if (!entry->has_fg)
            entry->style.fg = older->style.fg;
        if (!entry->has_bg)
            entry->style.bg = older->style.bg;
        entry->has_fg |= older->has_fg;
        entry->has_bg |= older->has_bg;
    }
}

static bool read_with_bases(ThemeFile *parsed, const char *name, uint32_t depth, Problem *problem)
{
    char file[MAX_PATH];
    Text path = TEXT_IN(file);
    if (!read_theme_file(parsed, name, &path, problem))
        return false;

    if (parsed->base[0]) {
        ThemeFile base = {0};
        const bool fine = depth < MAX_BASES
                              ? read_with_bases(&base, parsed->base, depth + 1, problem)
                              : problem_set(problem,
                                            "the bases go round in a circle, or are more "
                                            "than %d deep",
                                            MAX_BASES);
        if (!fine)
            return problem->file[0] ? false : problem_at(problem, file, parsed->base_line);
        inherit(parsed, &base);
    }
    const Entry *text = &parsed->entries[ROLE_TEXT];
    if (text->has_fg && text->has_bg)
        return true;
    problem_set(problem, "a theme needs a base, such as 'base = dark', or both colours of its "
                         "text, such as 'text = 252 on 234'");
    return problem_at(problem, file, text->line);
}

static void fill_styles(Theme *theme, const ThemeFile *parsed)
{
    theme->styles[ROLE_TEXT] = parsed->entries[ROLE_TEXT].style;
    for (Role role = ROLE_TEXT + 1; role < ROLE_COUNT; role++) {
        const Entry *entry = &parsed->entries[role];
        const Style under = theme->styles[role == ROLE_BAR_KEY ? ROLE_BAR : ROLE_TEXT];
        const bool on_own_bar = role == ROLE_BAR_KEY && parsed->entries[ROLE_BAR].line;
        const uint8_t unset_look = on_own_bar ? under.attributes | LOOK_BOLD
                                              : fallback_style(theme, role, DEPTH_NONE).attributes;
        theme->styles[role] = (Style){
            .fg = entry->has_fg ? entry->style.fg : under.fg,
            .bg = entry->has_bg ? entry->style.bg : under.bg,
            .attributes = entry->line ? entry->style.attributes : unset_look,
        };
    }
}

/* The screen's own two colours where one will do, so that a theme keeps its character. */
static uint8_t label_on(uint8_t fill, Style text)
{
    enum { BLACK = 16, WHITE = 231 };
    const uint8_t choices[] = {text.bg, text.fg, BLACK, WHITE};
    uint8_t best = text.bg;
    for (size_t i = 0;
         i < COUNT_OF(choices) && colour_contrast(colour_rgb(best), colour_rgb(fill)) < 5; i++)
        if (colour_contrast(colour_rgb(choices[i]), colour_rgb(fill)) >
            colour_contrast(colour_rgb(best), colour_rgb(fill)))
            best = choices[i];
    return best;
}

static bool is_grey(uint8_t colour)
{
    return colour_rgb(colour) == (colour_rgb(colour) & 0xff) * 0x010101;
}

/* `good = black on green` is a green role, and its shapes must not be black. */
static uint8_t shape_colour(const Theme *theme, Role role)
{
    const Style style = theme->styles[role];
    const uint8_t screen = theme->styles[ROLE_TEXT].bg;
    if (style.bg == screen || role_is_a_panel(role))
        return style.fg;
    const bool stands_out = colour_contrast(colour_rgb(style.bg), colour_rgb(screen)) >
                            colour_contrast(colour_rgb(style.fg), colour_rgb(screen));
    return stands_out || (is_grey(style.fg) && !is_grey(style.bg)) ? style.bg : style.fg;
}

static void fill_shades(Theme *theme)
{
    static const double kept[SHADE_COUNT] = {
        [SHADE_PALE] = 0.45, [SHADE_STRONG] = 0.72, [SHADE_MEDIUM] = 0.48, [SHADE_FAINT] = 0.2};
    const Style text = theme->styles[ROLE_TEXT];
    for (Role role = 0; role < ROLE_COUNT; role++) {
        uint8_t *shades = theme->shades[role];
        const uint8_t own = shades[SHADE_FULL] = shape_colour(theme, role);
        shades[SHADE_PALE] = colour_mix(own, 0xffffff, kept[SHADE_PALE], own, text.bg);
        for (Shade shade = SHADE_STRONG; shade <= SHADE_FAINT; shade++)
            shades[shade] = colour_mix(own, colour_rgb(text.bg), kept[shade],
                                       shade == SHADE_STRONG ? own : shades[shade - 1], text.bg);
        for (int32_t level = 0; level < LIGHT_LEVELS; level++)
            shades[SHADE_UNLIT + level] = colour_lit(own, level);
        for (Shade shade = 0; shade < SHADE_COUNT; shade++)
            theme->labels[role][shade] = label_on(shades[shade], text);
    }
}

bool theme_load(Theme *theme, const char *name_or_file, Problem *problem)
{
    ThemeFile parsed = {0};
    if (!read_with_bases(&parsed, name_or_file, 0, problem))
        return false;

    const EmbeddedFile *built_in = find_built_in(name_or_file);
    const char *slash = strrchr(name_or_file, '/');
    const char *file = built_in ? built_in->name : slash ? slash + 1 : name_or_file;
    *theme = (Theme){0};
    Text name = TEXT_IN(theme->name);
    text_add_printable(&name, file, stem_length(file));
    fill_styles(theme, &parsed);
    fill_shades(theme);
    return true;
}

const char *theme_after(const char *name)
{
    const char *const *names = theme_names();
    size_t current = 0;
    while (names[current] && strcmp(names[current], name) != 0)
        current++;
    return names[current] && names[current + 1] ? names[current + 1] : names[0];
}

bool theme_is_named(const char *name)
{
    for (const char *const *known = theme_names(); *known; known++)
        if (strcmp(*known, name) == 0)
            return true;
    return false;
}
