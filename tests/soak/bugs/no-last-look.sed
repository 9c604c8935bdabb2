# engine/sched/schedule.c
# A lost wake-up: a spinning M parks without a last look at the queues.
s/const bool stealable = anything_to_steal(sched);/const bool stealable = false;/
