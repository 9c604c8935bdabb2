# engine/sched/idle.c
# A P that goes idle while the world stops can be taken again.
s/how == RELEASE_IDLE && sched->gcwaiting/last \&\& &/
