/* A theme on a terminal that has fewer than 256 colours. */
#pragma once

#include "themes/theme.h"

typedef enum { DEPTH_NONE, DEPTH_8, DEPTH_256 } ColourDepth;

/* The depth to use on a terminal that claims this many colours. */
ColourDepth depth_for(int32_t colours);

/* The role's look at that depth. At DEPTH_8 the colours are 0 to 7; at DEPTH_NONE only the
 * attributes count. Text, bars, the selection, the pointer and the badge always differ. */
Style fallback_style(const Theme *theme, Role role, ColourDepth depth);

/* If not, text in that role must not be bold, whatever its style or the view asks for. */
bool fallback_allows_bold(const Theme *theme, Role role, ColourDepth depth);
