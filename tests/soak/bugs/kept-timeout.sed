# engine/sched/select.c
# A select is woken, and leaves its timeout in the heap.
s/timers_cancel(&sudog->timeout, m->thread);//
