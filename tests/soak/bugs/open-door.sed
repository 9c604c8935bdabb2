# engine/sched/mutex.c
# A woken waiter takes the mutex without looking whether it is still free.
s/news == NEWS_DONE || !mutex->locked/news != NEWS_NONE || !mutex->locked/
