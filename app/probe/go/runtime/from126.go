//go:build go1.26

package runtime

func gmpTimeout(timeout *timespec) *timespec { return timeout }

func gmpChanOf(waiter *sudog) *hchan { return waiter.c.get() }
