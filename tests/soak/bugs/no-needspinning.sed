# engine/sched/schedule.c
# An M that left the search to others parks, though they have all stopped.
s/was_spinning || m->sched->nmspinning == 0/was_spinning/
