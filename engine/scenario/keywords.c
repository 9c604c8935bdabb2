#include "engine/scenario/keywords.h"

#include "engine/base/literal.h"

_Static_assert((size_t)COMMAND_KIND_COUNT <= MAX_KEYWORDS && (size_t)EV_KIND_COUNT <= MAX_KEYWORDS,
               "every set fits in a Keywords");

Keywords keywords_of(KeywordSet set)
{
    Keywords list = {0};
    switch (set) {
    case KEYWORDS_COMMANDS:
        list.what = "command";
        for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++)
            list.words[list.count++] = command_info(kind)->name;
        break;
    case KEYWORDS_SETTINGS:
        list.what = "setting";
        for (SettingId id = 0; id < SETTING_COUNT; id++)
            list.words[list.count++] = setting_info(id)->name;
        break;
    case KEYWORDS_EVENTS:
        list.what = "event";
        for (EventKind kind = 0; kind < EV_KIND_COUNT; kind++)
            list.words[list.count++] = event_name(kind);
        break;
    case KEYWORDS_ZOOMS:
        return (Keywords){"zoom", {"out", "fit", "in"}, 3};
    case KEYWORDS_PANS:
        return (Keywords){"direction", {"left", "now", "right"}, 3};
    case KEYWORDS_SELECTS:
        return (Keywords){"selection", {"previous", "none", "next"}, 3};
    }
    return list;
}

bool keywords_find(KeywordSet set, const char *word, size_t *index, Problem *problem)
{
    const Keywords list = keywords_of(set);
    return literal_choice(word, list.what, list.words, list.count, index, problem);
}
