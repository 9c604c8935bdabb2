# engine/sched/syscall.c
# An M looks, then takes its P back from a syscall, as sysmon takes it too.
s/if (atomic_compare_exchange_strong(&old->syscall_m, &self, NULL)) {/if (old->syscall_m == self) { race_point(m->sched->shuffler); old->syscall_m = NULL;/
