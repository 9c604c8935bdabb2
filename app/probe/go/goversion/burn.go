package goversion

// The work that `burst` and `hog` add to a program. It cannot be in the runtime, whose code SIGURG
// never interrupts, and an overlay cannot add a package to Go's own. This one imports nothing, so
// the runtime can import it.

// GmpBurn uses the CPU until it has had `duration` of it. The only safe points are those in `now`.
// The result only keeps the compiler from leaving the work out.
//
//go:noinline
func GmpBurn(now func() int64, duration int64) (mixed uint64) {
	const longestTurn = 50_000 // in a longer gap between two readings, something else was running
	for last := now(); duration > 0; {
		for range 2000 {
			mixed = mixed*31 + 1
		}
		next := now()
		duration -= min(next-last, longestTurn)
		last = next
	}
	return mixed
}
