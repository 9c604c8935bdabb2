/* A comparison with no screen. */
#pragma once

#include <stdio.h>

#include "app/cli/options.h"
#include "app/compare/plan.h"

/* Runs it flat out and writes it to stdout in the options' format. Prints its own errors. */
Status report_run(const ComparisonPlan *plan, const Options *options);
