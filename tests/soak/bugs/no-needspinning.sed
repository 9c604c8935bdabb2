# engine/sched/schedule.c
# An M that left the search to others parks, though they have all stopped.
s/m->spinning || m->sched->nmspinning == 0/m->spinning/
