# engine/sched/goroutine.c
# A parent parks just after its last child has left.
s/atomic_fetch_add(&g->family, WAITING) == 0/& \&\& false/
