/* The help: how to read the screen, then the tables of keys and commands. */
#include "views/house_rules.h"
#include "views/keys.h"
#include "views/panels/panels.h"

/* A heading has no text, and a gap has neither term nor text. */
typedef struct {
    const char *term;
    const char *args; /* after the term, or NULL */
    const char *text;
    Ink ink;
    int32_t indent; /* of the text */
} Entry;

enum {
    MOST_ENTRIES = 40 + SETTING_COUNT + MAX_KEYS_LISTED + COMMAND_KIND_COUNT,
    COLUMN_WIDTH = 56,
    GUTTER = 4,
    PAGE = 8,
    TERM = 12,
    USAGE = 30
};

static const Entry PRIMER[] = {
    {"How Go runs goroutines", .ink = ROLE_HEADING},
    {"G", NULL, "A goroutine: a piece of work. There may be millions.", ROLE_GOROUTINE, 4},
    {"M", NULL, "A thread of the operating system. It runs one G at a time.", ROLE_THREAD, 4},
    {"P", NULL, "A processor: a queue of Gs, and the right to run them. An M needs one.", ROLE_PROC,
     4},
    {0},
};

static const Entry READING[] = {
    {"Reading the screen", .ink = ROLE_HEADING},
    {"P0 M0 G7", NULL, "Each row is a P, with its thread and the G that it runs.", ROLE_PROC, TERM},
};

static const Entry OF_SCENARIOS[] = {
    {"████░░░", NULL, "How much of its present work that G has done.", ROLE_GOROUTINE, TERM},
    {"next", NULL, "The runnext slot: this G goes ahead of the P's queue.", ROLE_TEXT, TERM},
    {"◄─ stole", NULL, "A P with no work takes the older half of another's queue.", ROLE_STEAL,
     TERM},
    {"DC 11", NULL, "With the dice on, it must first roll at least this on a d20.", ROLE_DIE, TERM},
    {"↯", NULL, "The watchdog, sysmon, tells a long-running G to give way.", ROLE_PREEMPT, TERM},
    {"M3►M4", NULL, "A handoff: M3 is stuck in the kernel, so M4 has its P.", ROLE_SYSCALL, TERM},
    {"1/50x", NULL, "The speed: a second of the run takes fifty of yours.", ROLE_TEXT, TERM},
};

static const Entry OF_GO_PROGRAMS[] = {
    {"scheduling", NULL, "The P has a thread, which is between two goroutines.", ROLE_TEXT, TERM},
    {"schedtick", NULL, "How many time slices the P has begun.", ROLE_TEXT, TERM},
    {"runnable", NULL, "Gs that wait only for a P. Go does not say in which queue.", ROLE_TEXT,
     TERM},
    {"↯", NULL, "In a trace: the G was told to give way, and did.", ROLE_PREEMPT, TERM},
    {"»", NULL, "In a trace: a thread that is stuck in the kernel lost its P.", ROLE_SYSCALL, TERM},
    {"GC ━‖", NULL, "In a trace: the collector marks; the world stops.", ROLE_CRIT, TERM},
    {"▌", NULL, "The program wrote this line to stderr. View 6 has more lines.", ROLE_TEXT, TERM},
};

static size_t list_house_rules(Entry *entries, const Model *model)
{
    SettingId ids[SETTING_COUNT];
    const size_t rules = house_rules_list(house_rules_of(model), ids);
    if (rules == 0)
        return 0;
    size_t count = 0;
    entries[count++] = (Entry){"This run has house rules. In real Go", .ink = ROLE_HEADING};
    for (size_t i = 0; i < rules; i++) {
        const SettingInfo *info = setting_info(ids[i]);
        if (info->in_go)
            entries[count++] = (Entry){info->name, NULL, info->in_go, ROLE_DIE, TERM};
    }
    entries[count++] = (Entry){0};
    return count;
}

static size_t list_entries(Entry *entries, const Model *model)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(PRIMER); i++)
        entries[count++] = PRIMER[i];
    count += list_house_rules(entries + count, model);
    for (size_t i = 0; i < COUNT_OF(READING); i++)
        entries[count++] = READING[i];
    const bool watched = model->watched.on;
    for (size_t i = 0; i < (watched ? COUNT_OF(OF_GO_PROGRAMS) : COUNT_OF(OF_SCENARIOS)); i++)
        entries[count++] = watched ? OF_GO_PROGRAMS[i] : OF_SCENARIOS[i];
    entries[count++] = (Entry){0};
    entries[count++] = (Entry){"Keys", .ink = ROLE_HEADING};
    const KeyList keys = keys_list(NULL);
    for (size_t i = 0; i < keys.count; i++)
        if (keys.items[i]->help && !(watched && keys.items[i]->steers))
            entries[count++] =
                (Entry){keys.items[i]->label, NULL, keys.items[i]->help, ROLE_PROC, TERM};

    entries[count++] = (Entry){0};
    entries[count++] = (Entry){"Commands: type : first", .ink = ROLE_HEADING};
    for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++) {
        const CommandInfo *info = command_info(kind);
        entries[count++] = (Entry){info->name, info->args, info->help, ROLE_PROC, USAGE};
    }
    return count;
}

static int32_t indent_of(const Entry *entry, int32_t width)
{
    return int_min(entry->indent, int_max(4, width - 44));
}

/* The text starts on the next row if the term is in its way. */
static int32_t text_row(const Entry *entry, int32_t width)
{
    const int32_t used = text_width(entry->term) + (entry->args ? 1 + text_width(entry->args) : 0);
    return used < indent_of(entry, width) ? 0 : 1;
}

static int32_t entry_height(const Entry *entry, int32_t width)
{
    if (!entry->text)
        return 1;
    return text_row(entry, width) + wrap_height(entry->text, width - indent_of(entry, width));
}

static void draw_entry(Grid *grid, Rect area, const Entry *entry)
{
    if (!entry->term)
        return;
    if (!entry->text) {
        panel_draw_heading(grid, area, entry->term);
        return;
    }
    Pen pen = pen_at(grid, area, 0);
    pen_text(&pen, entry->ink | INK_BOLD, entry->term);
    pen.x++;
    if (entry->args)
        pen_fit(&pen, ROLE_DIM, entry->args, area.width);
    draw_wrapped(grid,
                 rect_part(area, indent_of(entry, area.width), text_row(entry, area.width),
                           area.width, area.height),
                 ROLE_TEXT, entry->text);
}

static void draw_help(const Scene *scene, Rect area)
{
    Entry entries[MOST_ENTRIES];
    const size_t count = list_entries(entries, scene->model);
    const Rect inside =
        rect_inset(panel_draw_box(scene->grid, area, area.width, area.height, "help"), 2, 1);
    const int32_t columns = int_max(1, (inside.width + GUTTER) / (COLUMN_WIDTH + GUTTER));
    const int32_t pitch = (inside.width + GUTTER) / columns;
    size_t next = (size_t)int_clamp(scene->state->overlay_row, 0, (int32_t)count - 1);
    const bool more_above = next > 0;
    for (int32_t i = 0; i < columns; i++) {
        Rect column = rect_part(inside, i * pitch, 0, pitch - GUTTER, inside.height);
        for (; next < count; next++) {
            const int32_t height = entry_height(&entries[next], column.width);
            const int32_t needed = entries[next].text ? height : height + 2;
            if (needed > column.height && column.height < inside.height)
                break;
            draw_entry(scene->grid, rect_cut_top(&column, height), &entries[next]);
        }
    }
    Pen pen = pen_at(scene->grid, rect_inset(area, 2, 0), 0);
    if (more_above)
        grid_add_hotspot(scene->grid, pen_right(&pen, ROLE_HEADING, " ↑ more "), "key PageUp");
    pen = pen_at(scene->grid, rect_inset(area, 2, 0), area.height - 1);
    if (next < count)
        grid_add_hotspot(scene->grid, pen_right(&pen, ROLE_HEADING, " ↓ more "), "key PageDown");
}

static bool apply_help(ViewState *state, const Model *model, const Command *command)
{
    const bool scrolls = command->kind == COMMAND_SELECT || command->kind == COMMAND_PAN;
    if (!scrolls || command->direction == 0)
        return false;
    Entry entries[MOST_ENTRIES];
    const int32_t rows = command->direction * (command->kind == COMMAND_PAN ? PAGE : 1);
    state->overlay_row =
        int_clamp(state->overlay_row + rows, 0, (int32_t)list_entries(entries, model) - 4);
    return true;
}

const ViewInfo HELP_OVERLAY = {.name = "help", .draw = draw_help, .apply = apply_help};
