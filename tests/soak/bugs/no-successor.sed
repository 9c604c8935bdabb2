# engine/sched/schedule.c
# A spinning M that finds work wakes no other to take its place.
/where there was one G/d
