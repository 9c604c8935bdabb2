/* The one place that says which release this is. */
#pragma once

#define GMPSCOPE_VERSION "0.2.0"
