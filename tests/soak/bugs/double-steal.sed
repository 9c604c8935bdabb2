# engine/sched/runq.c
# A double steal: head is stored, not compared and swapped.
s/atomic_compare_exchange_strong(&queue->head, &head, head + count)/(queue->head = head + count, true)/
