# engine/sched/runq.c
# The owner and a thief both take the G in runnext.
s/return atomic_compare_exchange_strong(&queue->runnext, &g, NULL);/queue->runnext = NULL; return true;/
