# engine/sched/mutex.c
# A woken waiter takes the mutex without looking whether it is still free.
s/woken == WOKEN_DONE || !mutex->locked/woken != NOT_WOKEN || !mutex->locked/
