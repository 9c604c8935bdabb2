/* Text and numbers, for SVG and HTML. */
#pragma once

#include <stdio.h>

/* As an element's content. What XML forbids becomes U+FFFD. */
void xml_put_text(FILE *out, const char *text);

/* To two decimals, whatever the locale. The number is not negative. */
void xml_put_number(FILE *out, double number, const char *after);
