/* Decks in a real browser. `make test-deck` runs this. */
#include "tests/support/test.h"

#include "tests/deck/browser.h"
#include "tests/support/go_output.h"
#include "tests/talk/talk.h"

static Browser *browser; /* one for all the tests, since it is slow to start */

static void stop_browser(void)
{
    browser_stop(browser);
}

static int set_up(void **state)
{
    if (!browser) {
        browser = browser_start();
        atexit(stop_browser);
    }
    browser_resize(browser, 1280, 720, 1);
    return workdir_setup(state);
}

#define DECK_TEST(name) TEST_WITH(name, set_up, workdir_teardown)
#define AT_REST "!document.body.classList.contains('playing')"
#define assert_page(code, expected)                                                                \
    assert_string_equal(browser_value(browser, "%s", code), expected)

static double number_in(const char *text)
{
    char *end = NULL;
    const double number = strtod(text, &end);
    assert_true(end > text && !*end);
    return number;
}

static const char *text_in_page(const char *id)
{
    return browser_value(browser, "document.getElementById('%s').textContent", id);
}

/* The letters of an SVG, or those of plain text as an SVG would spell them, without any spaces. */
static void add_letters(Text *out, const char *text, bool is_svg)
{
    for (bool in_tag = false; *text; text++) {
        const char *escape = *text == '<'   ? "&lt;"
                             : *text == '>' ? "&gt;"
                             : *text == '&' ? "&amp;"
                                            : NULL;
        in_tag |= is_svg && *text == '<';
        if (!is_svg && escape)
            text_add(out, escape);
        else if (!in_tag && *text != ' ' && *text != '\n')
            text_add_bytes(out, text, 1);
        in_tag &= *text != '>';
    }
}

static void assert_shows_still(Workdir *workdir, const char *path)
{
    static char buffers[2][1 << 16];
    Text shown = TEXT_IN(buffers[0]);
    Text still = TEXT_IN(buffers[1]);
    add_letters(&shown, text_in_page("text"), false);
    add_letters(&still, strstr(workdir_read(workdir, path), "</title>"), true);
    assert_true(still.length > 30);
    assert_string_equal(shown.data, still.data);
}

/* Goes through a.html by clicker, beside the stills a-NN.svg. Returns how many there are. */
static int32_t click_through_stills(Workdir *workdir)
{
    browser_open(browser, "a.html#1");
    for (int32_t cue = 1;; cue++) {
        char path[MAX_NAME];
        snprintf(path, sizeof path, "a-%02d.svg", cue);
        if (access(path, F_OK) != 0) {
            assert_string_equal(browser_incidents(browser), "");
            return cue - 1;
        }
        assert_shows_still(workdir, path);
        assert_int_equal(unlink(path), 0);
        /* The second press hurries, unless the first has arrived already. */
        browser_value(browser, "[0, 1].forEach(again => (again && " AT_REST ") || "
                               "dispatchEvent(new KeyboardEvent('keydown', {key: 'PageDown'})))");
    }
}

DECK_TEST(each_cue_of_a_lesson_a_comparison_and_a_talk_shows_the_text_of_its_still)
{
    EXPORT(*state, "tour", "-o", "a.html");
    EXPORT(*state, "tour", "-o", "a.svg", "--cues", "--bare");
    assert_true(click_through_stills(*state) >= 8);

    EXPORT(*state, "dice", "--vary", "dc=1,20", "-o", "a.html", "--force");
    EXPORT(*state, "dice", "--vary", "dc=1,20", "-o", "a.svg", "--cues", "--bare");
    assert_true(click_through_stills(*state) >= 1);

    talk_record();
    EXPORT(*state, "talk.gmprec", "-o", "a.html", "--force");
    EXPORT(*state, "talk.gmprec", "-o", "a.svg", "--cues", "--marks", "--bare");
    assert_int_equal(click_through_stills(*state), 4);
}

DECK_TEST(a_go_program_s_deck_has_stops_though_it_has_no_cues)
{
    workdir_write("go.log", DETAILED_SAMPLES);
    EXPORT(*state, "go.log", "-o", "a.html");
    EXPORT(*state, "go.log", "-o", "a.svg", "--bare");
    browser_open(browser, "a.html");
    browser_key(browser, "End");
    assert_shows_still(*state, "a.svg");
    assert_string_equal(browser_incidents(browser), "");
}

/* The share of the canvas's pixels whose colour is far from that in a picture of the same size. */
static double share_unlike(const char *picture)
{
    return number_in(browser_value(
        browser,
        "new Promise(done => { const image = new Image(); image.src = '%s' + window.picture64;"
        "  image.onload = () => {"
        "    const ours = document.getElementById('picture'), {width, height} = ours;"
        "    const theirs = new OffscreenCanvas(width, height).getContext('2d');"
        "    theirs.drawImage(image, (width - image.width) / 2, (height - image.height) / 2);"
        "    const [a, b] = [ours.getContext('2d'), theirs].map("
        "      each => each.getImageData(0, 0, width, height).data);"
        "    let unlike = 0;"
        "    for (let i = 0; i < a.length; i += 4)"
        "      unlike += [0, 1, 2].some(k => Math.abs(a[i + k] - b[i + k]) > 96);"
        "    done(unlike / width / height); }})",
        picture));
}

static void send_picture(Workdir *workdir, const char *path)
{
    workdir_expect(workdir, 0, "", WORDS("base64", path));
    browser_call(browser, "Runtime.evaluate",
                 json_pack("{s:s++}", "expression", "window.picture64 = `",
                           workdir_read(workdir, ".out"), "`"));
}

DECK_TEST(the_canvas_is_the_picture_of_the_still)
{
    workdir_write("a.gmp", POOL);
    EXPORT(*state, "a.gmp", "-o", "a.html");
    EXPORT(*state, "a.gmp", "-o", "a.png", "--cues", "--bare");
    browser_resize(browser, 1900, 1200, 1);
    browser_open(browser, "a.html#1");
    browser_wait(browser, "document.getElementById('picture').height == 1080");
    browser_key(browser, "ArrowRight");
    browser_wait(browser, "location.hash == '#2'");
    send_picture(*state, "a-02.png");
    const double same = share_unlike("data:image/png;base64,");
    send_picture(*state, "a-01.png");
    const double other = share_unlike("data:image/png;base64,");
    if (same > 0.01 || other < 3 * same)
        fail_msg("%f of it differs from its still, and %f from another", same, other);
}

DECK_TEST(a_step_plays_the_animation_and_play_the_bar_and_links_lead_elsewhere)
{
    workdir_write("a.gmp", POOL "at 7ms mark Half Way\n");
    EXPORT(*state, "a.gmp", "-o", "a.html");
    browser_open(browser, "a.html");
    assert_string_equal(text_in_page("caption"), "Eight start.");
    assert_page(
        "window.seen = new Set(), setInterval(() => seen.add(scrub.value), 5), list.textContent[0]",
        "1");
    browser_key(browser, "ArrowRight");
    browser_wait(browser, "location.hash == '#2' && " AT_REST);
    assert_page("seen.size > 2", "true");
    assert_string_equal(text_in_page("caption"), "One thief.");
    browser_key(browser, "PageUp");
    assert_string_equal(text_in_page("caption"), "Eight start.");

    browser_key(browser, " ");
    browser_wait(browser, "caption.textContent == 'One thief.' && !(" AT_REST ")");
    browser_key(browser, " ");
    assert_page(AT_REST, "true");
    browser_click(
        browser,
        (int32_t)number_in(browser_value(browser, "scrub.getBoundingClientRect().right - 2")), 702);
    assert_string_equal(text_in_page("caption"), "Over.");

    browser_key(browser, "c");
    assert_page("[...document.links].some(a => a.offsetParent && a.hash == '#Half%20Way')", "true");
    browser_open(browser, "a.html#half%20way");
    assert_holds(text_in_page("text"), " 7.0ms\n");
    browser_open(browser, "a.html#3");
    assert_string_equal(text_in_page("list"), "3 / 3");
    assert_string_equal(browser_incidents(browser), "");
}

/* What a screen reader is given. */
static bool is_spoken(const char *words)
{
    char *tree = json_dumps(browser_call(browser, "Accessibility.getFullAXTree", NULL), 0);
    const bool spoken = strstr(tree, words) != NULL;
    free(tree);
    return spoken;
}

DECK_TEST(a_screen_reader_gets_the_caption_and_a_note_shows_only_on_request)
{
    workdir_write("a.gmp", POOL "when steal 1 note Point left.\n");
    EXPORT(*state, "a.gmp", "-o", "a.html");
    browser_open(browser, "a.html#2");
    assert_page("caption.getAttribute('aria-live')", "polite");
    assert_true(is_spoken("\"One thief.\"") && is_spoken("Next cue"));
    assert_false(is_spoken("Point left."));
    assert_page("document.body.innerText.includes('Point left.')", "false");
    browser_key(browser, "n");
    assert_page("document.body.innerText.includes('Point left.')", "true");
}

#define MARKUP "</script><img src=x onerror=\"document.title='ran'\"><!--<script> &lt; \\ @SCRIPT@"

DECK_TEST(markup_in_a_title_a_caption_a_note_or_a_mark_stays_text)
{
    workdir_write("a.gmp", "title </title>" MARKUP "\nfunc main\ncpu 1ms\nend\nat 0 say " MARKUP
                           "\nat 0 note " MARKUP "\nat 0 mark </script><img src=x>\n");
    EXPORT(*state, "a.gmp", "-o", "a.html");
    browser_open(browser, "a.html#1");
    assert_string_equal(text_in_page("caption"), MARKUP);
    assert_string_equal(text_in_page("note"), MARKUP);
    assert_holds(text_in_page("text"), MARKUP);
    assert_holds(text_in_page("links"), "</script><img src=x>");
    assert_page("document.title", "</title>" MARKUP);
    assert_page("[document.images.length, document.scripts.length]", "0,2");
    assert_string_equal(browser_incidents(browser), "");

    workdir_write("b.html", "<img src=missing.png>"); /* a request would have been noticed */
    browser_open(browser, "b.html");
    assert_holds(browser_incidents(browser), "missing.png");
}

DECK_TEST(it_fits_any_window_pixel_for_pixel_and_a_phone_turns_it_by_touch)
{
    static const int32_t windows[][3] = {
        {640, 300, 1}, {2560, 1440, 1}, {844, 390, 3}, {390, 844, 3}};
    workdir_write("a.gmp", POOL);
    EXPORT(*state, "a.gmp", "-o", "a.html");
    browser_open(browser, "a.html#2");
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        browser_resize(browser, windows[i][0], windows[i][1], windows[i][2]);
        browser_wait(
            browser,
            "(([shown, room]) => Math.abs(shown.width * devicePixelRatio - picture.width) < 1 &&"
            "  Math.abs(Math.max(shown.width - room.width, shown.height - room.height)) < 1)"
            "([picture, stage].map(each => each.getBoundingClientRect()))");
        assert_page(
            "[...document.querySelectorAll('button')].map(each => each.getBoundingClientRect())"
            ".every(box => box.right <= innerWidth && box.bottom <= innerHeight)",
            "true");
    }
    assert_page("[innerWidth, caption.offsetWidth]", "390,390");
    browser_open(browser, "a.html#2");
    browser_swipe(browser, 100, 300, 150);
    browser_wait(browser, "location.hash == '#1'");
    browser_click(browser, 300, 150);
    browser_wait(browser, "location.hash == '#2'");
}

DECK_TEST(in_a_frame_it_takes_the_clicker_and_hands_it_back_at_its_end)
{
    workdir_write("a.gmp", POOL);
    EXPORT(*state, "a.gmp", "-o", "a.html");
    workdir_write("slides.html",
                  "<iframe src='a.html#end' width=800 height=500></iframe>"
                  "<script>onmessage = event => { document.title = event.data; }</script>");
    browser_open(browser, "slides.html");
    browser_value(browser, "frames[0].postMessage('slide:start', '*')");
    browser_wait(browser, "document.activeElement.tagName == 'IFRAME'");
    browser_key(browser, "PageDown");
    browser_wait(browser, "document.title == '{\"method\":\"next\"}'");
    browser_wait(browser, "document.activeElement.tagName == 'BODY'");
}
