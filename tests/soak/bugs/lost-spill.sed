# engine/sched/queues.c
# A full ring spills half, and forgets the G that did not fit.
s/spill(m, p, half + 1, false);/spill(m, p, half, false);/
