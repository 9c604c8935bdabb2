/* A comparison's keys, and the help that lists them. */
#include "views/compare/compare.h"
#include "views/panels/panels.h"

enum { KEY_WIDTH = 11, HELP_WIDTH = 64 };

/* A clicker also sends ".", "b", "B", F5 and Escape: none of them may ever change a race. */
// clang-format off
const KeyInfo COMPARISON_KEYS[] = {
    {"Escape", KEY_IN_OVERLAY, .line = "help", .label = "esc", .hint = "close", .rank = 99, .rank_at_end = 99},
    {"Space", .write = key_write_pause, .label = "space", .hint = "pause", .hint_follows = true, .rank = 90,
     .help = "Pause, or resume"},
    {"n", .line = "step", .label = "n", .hint = "step", .rank = 80,
     .help = "Step to the next event, on any side"},
    {"g", .line = "burst 100 on P0", .label = "g", .hint = "burst", .rank = 70,
     .help = "Put 100 new goroutines on P0 of every side"},
    {"+", .line = "speed faster", .label = "+/-", .hint = "speed", .rank = 60,
     .help = "Run faster or slower"},
    {"=", .line = "speed faster"},
    {"-", .line = "speed slower"},
    {"e", .line = "stop", .label = "e", .hint = "end", .rank = 50,
     .help = "End the race here, and give the verdict"},
    {"r", .line = "restart", .label = "r", .hint = "restart", .rank = 40, .rank_at_end = 90,
     .help = "Run the same race again"},
    {"s", .line = "reseed", .label = "s", .hint = "next seed", .rank = 30, .rank_at_end = 88,
     .help = "Run it on the next seed"},
    {"PageDown", .line = "next", .label = "page down", .help = "Resume, or hurry on until a side ends"},
    {"PageUp", .line = "previous", .label = "page up", .help = "Go back to the start, and wait there"},
    {"t", .line = "theme", .label = "t", .hint = "theme", .rank = 20, .rank_at_end = 20,
     .help = "Change to the next theme"},
    {":", .line = ":", .label = ":", .help = "Type a command, such as burst 50 on P1"},
    {"?", .line = "help", .label = "?", .hint = "help", .rank = 95, .rank_at_end = 95,
     .help = "Open or close this help"},
    {"q", .line = "quit", .label = "q", .hint = "quit", .rank = 85, .rank_at_end = 85,
     .help = "Quit"},
    {0},
};
// clang-format on

static const char ABOUT[] =
    "The schedulers race on one clock. Each row is a processor (P), with its thread (M), the "
    "goroutine (G) that it runs and its queue. A wait lasts from when a G could run until it "
    "does; half are within the P50, and 99 in 100 within the P99. A figure stands out where the "
    "sides differ.";

void comparison_draw_help(Grid *grid, Rect area)
{
    int32_t keys = 0;
    for (size_t i = 0; COMPARISON_KEYS[i].key; i++)
        keys += COMPARISON_KEYS[i].help != NULL;
    const int32_t width = int_min(area.width, HELP_WIDTH);
    const int32_t about = wrap_height(ABOUT, width - 4) + 1;
    const bool roomy = keys + about + 2 <= area.height;
    const int32_t height = int_min(area.height, keys + 2 + (roomy ? about : 0));
    Rect inside = rect_inset(panel_draw_box(grid, area, width, height, "help"), 2, 1);
    if (roomy)
        draw_wrapped(grid, rect_cut_top(&inside, about), ROLE_TEXT, ABOUT);
    for (size_t i = 0; COMPARISON_KEYS[i].key; i++) {
        if (!COMPARISON_KEYS[i].help)
            continue;
        Pen pen = pen_at(grid, rect_cut_top(&inside, 1), 0);
        pen_text(&pen, ROLE_PROC | INK_BOLD, COMPARISON_KEYS[i].label);
        pen_move(&pen, KEY_WIDTH);
        pen_fit(&pen, ROLE_TEXT, COMPARISON_KEYS[i].help, width);
    }
}
