# engine/sched/queues.c
# A full ring spills half, and forgets the G that did not fit.
s/spill(m, p, half + 1, SPILL_FULL);/spill(m, p, half, SPILL_FULL);/
