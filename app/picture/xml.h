/* Text and numbers, for SVG and HTML. */
#pragma once

#include "app/picture/picture.h"

/* As an element's content. What XML forbids becomes U+FFFD. */
void xml_put_text(FILE *out, const char *text);

/* To two decimals, whatever the locale. The number is not negative. */
void xml_put_number(FILE *out, double number, const char *after);

/* Starts an SVG file, up to where its first tag may take more attributes. */
void xml_open_svg(FILE *out, Size size);
