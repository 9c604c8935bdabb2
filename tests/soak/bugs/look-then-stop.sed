# engine/sched/schedule.c
# A lost wake-up: the last look comes before the M stops spinning, not after.
/^static void look_one_last_time/,/^}/{
    /stop_spinning(m);/d
    s/sched_lock(m);/stop_spinning(m); &/
}
