# engine/sched/runq.c
# The tail moves before the slots are written.
/^bool runq_push/,/^}/{
    /queue->tail = /d
    s/race_point(queue->shuffler);/queue->tail = tail + count; &/
}
