# engine/sched/goroutine.c
# A parent parks just after its last child has left.
s/if ((g->family += WAITING) == WAITING) {/g->family += WAITING; if (false) {/
