/* A sweep's results, in each format. None checks for errors: the stream remembers them. */
#pragma once

#include "app/cli/page.h"
#include "app/sweep/sweep.h"

/* A heading, the table, and a plot of each measure. */
void sweep_write_text(const Sweep *sweep, const Page *page);

/* One measure's plot, in the form that suits the axes. */
void sweep_plot(const Sweep *sweep, size_t measure, const Page *page);

void sweep_write_csv(const Sweep *sweep, FILE *stream);
void sweep_write_json(const Sweep *sweep, FILE *stream);

/* The columns that an axis's name and values need, within reason. */
int32_t sweep_axis_width(const Vary *axis);

/* What the text and a chart have in common. `each` follows "100 lockstep runs" if there are several
 * variants. */
void sweep_add_title(Text *out, const Sweep *sweep);
void sweep_describe_runs(Text *out, const Sweep *sweep, const char *each);

/* Gives the indexes of the measures that are worth showing, and their count. */
size_t sweep_shown_measures(const Sweep *sweep, size_t measures[MAX_MEASURES]);
