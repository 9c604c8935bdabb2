/* Headless Chromium with one tab, driven by its DevTools protocol over two pipes. A call that goes
 * wrong fails the test. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "engine/base/limits.h"

typedef struct Browser Browser;

/* It is $CHROMIUM, or else `chromium` on the PATH. */
Browser *browser_start(void);
void browser_stop(Browser *browser);

/* Takes over the parameters. The result is valid until the next call. */
const json_t *browser_call(Browser *browser, const char *method, json_t *parameters);

/* Loads a file of the working folder, afresh. The name may end in a #fragment. */
void browser_open(Browser *browser, const char *name);

/* Gives the page a window of that size, and a touch screen if there is more than one pixel to each.
 */
void browser_resize(Browser *browser, int32_t width, int32_t height, int32_t density);

/* The value of some JavaScript as a string, once any promise is settled. Likewise valid. */
const char *browser_value(Browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);

/* Waits until the JavaScript is true. */
void browser_wait(Browser *browser, const char *condition);

void browser_key(Browser *browser, const char *key);
void browser_click(Browser *browser, int32_t x, int32_t y);
void browser_swipe(Browser *browser, int32_t from_x, int32_t to_x, int32_t y);

/* A line for each request, error and dialog since the page was opened, but for its own file. */
const char *browser_incidents(const Browser *browser);
