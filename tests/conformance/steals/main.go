// The work of scenarios/shares.gmp, for gmpscope go.
package main

import (
	"math/rand/v2"
	"sync"
	"time"
)

// work counts only the time in which its thread had a core.
func work(left time.Duration) {
	for last := time.Now(); left > 0; {
		now := time.Now()
		left -= min(now.Sub(last), 5*time.Microsecond)
		last = now
	}
}

func main() {
	for range 20 {
		var workers sync.WaitGroup
		for range 64 {
			workers.Go(func() { work(50*time.Microsecond + rand.N(100*time.Microsecond)) })
		}
		workers.Wait()
	}
}
