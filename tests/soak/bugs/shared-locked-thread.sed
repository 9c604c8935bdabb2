# engine/sched/idle.c
# A locked thread parks where anyone can take it.
s/if (m_is_spare(m))/if (!m->blocked)/
