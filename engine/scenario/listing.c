/* The program for people to read, with its parameters filled in. The screen gets every line. A quiz
 * and --plain get those that make the run: questions, answers and cues for the screen are left out,
 * each with the comment just above it. */
#include "engine/scenario/loader.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/decode.h"
#include "engine/base/memory.h"

typedef struct {
    const Loader *loader;
    char *text;
    size_t length, capacity;
    size_t comment_start; /* of the comment that the next line would belong to */
    bool has_settings;
} Listing;

static void add_bytes(Listing *listing, const char *bytes, size_t length)
{
    listing->text =
        memory_reserve(listing->text, &listing->capacity, listing->length + length + 1, 1);
    memcpy(listing->text + listing->length, bytes, length);
    listing->length += length;
}

static void add_line(Listing *listing, const char *typed)
{
    char line[MAX_LINE];
    Text plain = TEXT_IN(line);
    for (const char *end = typed + strlen(typed); typed < end;) {
        const uint32_t character = decode_plain(utf8_next(&typed, end));
        if (character != 0)
            text_add_character(&plain, character);
    }
    add_bytes(listing, line, plain.length);
    add_bytes(listing, "\n", 1);
}

static void add_gap(Listing *listing)
{
    if (listing->length >= 2 && listing->text[listing->length - 2] != '\n')
        add_line(listing, "");
}

/* They come from the file, the part and the options alike, so they are written afresh. */
static void add_settings(Listing *listing)
{
    const Scenario *scenario = listing->loader->scenario;
    char line[MAX_TEXT];
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const SettingInfo *info = setting_info(id);
        const int64_t value = settings_get(&scenario->settings, id);
        if (value == info->initial || info->screen || id == SETTING_CLOCK || id == SETTING_SEED)
            continue;
        (void)snprintf(line, sizeof line, "set %s %s", info->name, setting_label(id, value).text);
        add_line(listing, line);
    }
    if (scenario->main != symbols_find(&scenario->func_names, "main")) {
        (void)snprintf(line, sizeof line, "# The run starts with %s.",
                       scenario->funcs[scenario->main].name);
        add_line(listing, line);
    }
    add_gap(listing);
    listing->has_settings = true;
}

static void add_statement(Listing *listing, const Line *line)
{
    if (!line->listed) {
        listing->length = listing->comment_start;
        return;
    }
    if (!listing->has_settings) {
        listing->text[listing->length] = '\0';
        char *comment = memory_copy_text(listing->text + listing->comment_start);
        listing->length = listing->comment_start;
        add_settings(listing);
        add_bytes(listing, comment, strlen(comment));
        free(comment);
    }
    add_line(listing, line->text);
    listing->comment_start = listing->length;
}

static void add_comment_or_gap(Listing *listing, const char *text, size_t length)
{
    char *typed = memory_copy(text, length);
    char buffer[MAX_LINE];
    Text filled = TEXT_IN(buffer);
    if (listing->length < MAX_SCENARIO_BYTES) /* parameters can make it 400 times as long */
        loader_fill(listing->loader, &filled, typed);
    else
        text_add(&filled, typed);
    free(typed);
    if (strchr(buffer, '#')) {
        add_line(listing, buffer);
    } else {
        add_gap(listing);
        listing->comment_start = listing->length;
    }
}

char *loader_listing(const Loader *loader)
{
    Listing listing = {loader, memory_alloc(1, 1), .capacity = 1};
    size_t next = 0;
    const char *text = loader->scenario->text;
    for (uint32_t number = 1; *text; number++) {
        const size_t length = strcspn(text, "\n");
        if (next < loader->line_count && loader->lines[next].number == number)
            add_statement(&listing, &loader->lines[next++]);
        else
            add_comment_or_gap(&listing, text, length);
        text += length + (text[length] == '\n');
    }
    for (listing.comment_start = listing.length; next < loader->line_count; next++) /* from --do */
        add_statement(&listing, &loader->lines[next]);
    if (!listing.has_settings)
        add_settings(&listing);
    while (listing.length > 0 && listing.text[listing.length - 1] == '\n')
        listing.length--;
    listing.text[listing.length] = '\0';
    return listing.text;
}

char *loader_filled_text(const Loader *loader)
{
    Listing listing = {loader, memory_alloc(1, 1), .capacity = 1};
    const Line *line = loader->lines;
    const char *text = loader->scenario->text;
    for (uint32_t number = 1; *text; number++) {
        const size_t length = strcspn(text, "\n");
        const bool read = line < loader->lines + loader->line_count && line->number == number;
        add_bytes(&listing, read ? line->text : text, read ? strlen(line->text) : length);
        add_bytes(&listing, "\n", 1);
        line += read;
        text += length + (text[length] == '\n');
    }
    listing.text[listing.length] = '\0';
    return listing.text;
}
