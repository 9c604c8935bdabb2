# engine/sched/runq.c
# The tail moves before the slot is written.
/^bool runq_push/,/^}/{
    /queue->tail = tail + 1;/d
    s/slot_set(queue, tail, g);/queue->tail = tail + 1; race_point(queue->shuffler); &/
}
