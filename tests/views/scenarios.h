/* The runs that the tests of the views look at. */
#pragma once

#define DICE_RUN                                                                                   \
    "title D&D work stealing\nset dice on\nset roll-cost 1ms\n"                                    \
    "func worker\n cpu 6ms..9ms\n print Goroutine {n} finished\nend\n"                             \
    "func main\n go worker x20\n wait\nend\n"

#define STEAL_RUN                                                                                  \
    "title Stealing\n"                                                                             \
    "func worker\n cpu 4ms..8ms\nend\n"                                                            \
    "func main\n go worker x7 on P0\n wait\n sleep 1ms\nend\n"

#define ONE_P_RUN                                                                                  \
    "title One hog\nset procs 1\n"                                                                 \
    "func loop\n spin 100ms\nend\n"                                                                \
    "func worker\n repeat 4\n cpu 3ms\n yield\n end\nend\n"                                        \
    "func main\n go worker x3\n go loop\n wait\nend\n"

/* Steals, preemptions, syscalls, handoffs and every kind of wait. */
#define MIXED_RUN                                                                                  \
    "title A busy service\nchan jobs 2\n"                                                          \
    "func worker\n cpu 3ms..8ms\nend\n"                                                            \
    "func reader\n cpu 1ms\n syscall 40ms..60ms\n cpu 2ms\nend\n"                                  \
    "func client\n net 20ms..90ms\n send jobs\nend\n"                                              \
    "func server\n range jobs\n cpu 2ms\n end\nend\n"                                              \
    "func loop\n spin 70ms\nend\n"                                                                 \
    "func main\n go server\n repeat forever\n go loop\n go reader x2\n go client x3\n"             \
    " go worker x24\n sleep 80ms\n end\nend\n"
