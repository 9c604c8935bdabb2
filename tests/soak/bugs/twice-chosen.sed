# engine/sched/chan.c
# A channel wakes a select that another case has already won.
s/g_choose(sudog->g, sudog->choice)/(& || true)/
