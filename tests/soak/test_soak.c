/* A quick share of `make soak` and `make soak-live`. */
#include "tests/support/test.h"

#include "tests/soak/trial.h"

static void run_trials(uint64_t count, bool live)
{
    for (uint64_t seed = 1; seed <= count; seed++) {
        const Verdict verdict = trial_run(&(TrialOptions){.seed = seed, .live = live});
        if (verdict.fault[0] != '\0')
            fail_msg("%s\nTo repeat it: make soak%s SEED=%llu", verdict.fault, live ? "-live" : "",
                     (unsigned long long)seed);
        assert_true(verdict.events > 0);
    }
}

TEST(random_runs_keep_every_invariant_in_lockstep)
{
    run_trials(1000, false);
}

TEST(random_runs_keep_every_invariant_on_real_threads)
{
    run_trials(100, true);
}
