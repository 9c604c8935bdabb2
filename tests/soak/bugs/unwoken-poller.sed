# engine/sched/netpoll.c
# A new, earlier timer does not wake the poller.
s/poller && when < sched->poll_until/false/
