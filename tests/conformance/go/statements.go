package main

import (
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
	_ "unsafe" // for go:linkname
)

var asyncPreemption = os.Getenv("GODEBUG") != "asyncpreemptoff=1"

func between(shortest, longest time.Duration) time.Duration {
	return shortest + rand.N(longest-shortest+1)
}

//go:linkname nanotime runtime.nanotime
func nanotime() int64

// loop takes a few microseconds. Like nanotime, it has no safe point.
//
//go:noinline
func loop() uint64 {
	x := uint64(1)
	for range 2000 {
		x = x*x + 3
	}
	return x
}

// checkedLoop begins with a safe point, like any function that calls another.
//
//go:noinline
func checkedLoop() {
	loop()
}

// work keeps its thread busy for d. Where it can be preempted, a gap in its time may be another
// goroutine's turn, and so does not count.
//
//go:noinline
func work(d time.Duration, safePoints bool) {
	const longestStep = 500 * time.Microsecond
	for last := nanotime(); d > 0; {
		if safePoints {
			checkedLoop()
		} else {
			loop()
		}
		now := nanotime()
		if step := time.Duration(now - last); step < longestStep || !(safePoints || asyncPreemption) {
			d -= step
		} else {
			record('G', int64(step), "", 0)
		}
		last = now
	}
}

func cpu(d time.Duration)  { work(d, true) }
func spin(d time.Duration) { work(d, false) }

// block holds its thread in the kernel.
func block(d time.Duration) {
	for end := time.Now().Add(d); d > 0; d = time.Until(end) {
		left := syscall.NsecToTimeval(int64(d))
		syscall.Select(0, nil, nil, nil, &left) // if a signal cuts it short, the loop goes on
	}
}

// sleep logs how late it woke.
func sleep(d time.Duration, who string) {
	due := time.Now().Add(d)
	time.Sleep(d)
	record('L', int64(time.Since(due)), who, 0)
}

// collect logs how long its two pauses took together. The heap is nearly empty, so there is little
// to mark, whatever the statement says.
func collect() {
	runtime.GC()
	var stats debug.GCStats
	debug.ReadGCStats(&stats)
	record('W', int64(stats.Pause[0]), "", 0)
}
