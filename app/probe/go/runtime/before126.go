//go:build !go1.26

package runtime

import "unsafe"

func gmpTimeout(timeout *timespec) unsafe.Pointer { return unsafe.Pointer(timeout) }

func gmpChanOf(waiter *sudog) *hchan { return waiter.c }
