# engine/sched/world.c
# The world counts as stopped while its last P still runs.
s/sched->npheld == 0/sched->npheld <= 1/
