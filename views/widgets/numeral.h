/* The numbers on a die, in square pixels. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { NUMERAL_SIZES = 4 };

typedef struct {
    uint32_t number; /* from 1 to 20; 0 is a question mark */
    int32_t size;    /* from 0, the smallest */
} Numeral;

int32_t numeral_width(Numeral numeral);
int32_t numeral_height(Numeral numeral);

/* Whether this pixel, counted from its top left corner, is inked. None outside it is. */
bool numeral_covers(Numeral numeral, int32_t x, int32_t y);
