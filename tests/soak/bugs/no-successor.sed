# engine/sched/schedule.c
# A spinning M that finds work wakes no other to take its place.
/^static void resetspinning/,/^}/ s/wakep(m);//
