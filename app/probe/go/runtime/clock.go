package runtime

// Halting the program. Its clock stops, and each thread stops at its next record, or at once if it
// is running a goroutine. Afterwards the clock goes on from where it stood, so no timer, time slice
// or sleep of the scheduler sees the gap.

import (
	"internal/runtime/atomic"
	"unsafe"
)

// From 0 up, how far the program's clock is behind the real one. Below gmpFreezing, the negative of
// the time at which it stands.
var gmpClock atomic.Int64

// While gmpClock is this, whoever reads the time first decides where it stands: no thread can have
// read a later time before.
const gmpFreezing = -1

var gmpHalted uint32

//go:nosplit
func gmpNow() int64 {
	for {
		clock := gmpClock.Load()
		if clock < gmpFreezing {
			return -clock
		}
		now := nanotime1()
		if clock == gmpFreezing {
			gmpClock.CompareAndSwap(gmpFreezing, gmpBehind.Load()-now)
		} else if gmpClock.Load() == clock {
			return now - clock
		}
	}
}

// What gmpClock was when it last ran.
var gmpBehind atomic.Int64

// gmpTimeNow is for time.Now, which does not go through nanotime. The date stays the real one.
func gmpTimeNow() (seconds int64, nanos int32, monotonic int64) {
	seconds, nanos, monotonic = time_now()
	if gmpClock.Load() != 0 {
		monotonic = gmpNow()
	}
	return seconds, nanos, monotonic
}

// gmpHalt returns when gmpscope lets the program go on. The caller holds the lock.
func gmpHalt() {
	s := gmpMemory()
	gmpClock.Store(gmpFreezing)
	frozen := gmpNow()
	s.clock.Store(-frozen)
	atomic.Store(&gmpHalted, 1)
	for mp := allm; mp != nil; mp = mp.alllink {
		if gp := mp.curg; mp != getg().m && gp != nil && gp.gmp.state == gmpRunning {
			signalM(mp, sigPreempt)
		}
	}

	s.head.Store(gmp.head)
	halt := s.halts.Add(1)
	gmpFutex(&s.halts, gmpFutexWake, 1, nil)
	for s.resumes.Load() != halt && s.detached.Load() == 0 {
		gmpFutex(&s.resumes, gmpFutexWait, halt-1, nil)
	}
	gmp.on = gmp.on && s.detached.Load() == 0
	gmpMakeOffer(frozen)

	atomic.Store(&gmpHalted, 0)
	futexwakeup(&gmpHalted, 1<<30)
	gmpBehind.Store(nanotime1() - frozen)
	gmpClock.Store(gmpBehind.Load())
	s.clock.Store(gmpBehind.Load())
}

const gmpFutexWait, gmpFutexWake = 0, 1

// gmpFutex works across processes, unlike the runtime's own futexsleep and futexwakeup.
func gmpFutex(word *atomic.Uint32, op int32, value uint32, timeout *timespec) {
	futex(unsafe.Pointer(word), op, value, gmpTimeout(timeout), nil, 0)
}

//go:nosplit
func gmpAwaitResume() {
	for atomic.Load(&gmpHalted) != 0 {
		futexsleep(&gmpHalted, 1, -1)
	}
}

func gmpOnSignal(signal uint32) {
	if signal == sigPreempt && gmp.owner.Load() != gmpSelf() {
		gmpAwaitResume()
	}
}

// gmpTimeLeft waits out any halt, and then says how far off a time of the program's clock is.
func gmpTimeLeft(end int64) int64 {
	gmpAwaitResume()
	return end - nanotime()
}

var gmpSysmonDelay uint64

// gmpSysmonSleep sleeps by the program's clock. By the real one, sysmon would take the P from every
// syscall that a halt interrupts.
func gmpSysmonSleep(micros uint32) {
	delay := uint64(micros) * 1000
	if delay != gmpSysmonDelay || delay >= 1e6 {
		gmpSysmonDelay = delay
		gmpReport(&gmpRecord{kind: gmpRecSysmon, p: -1, value: delay})
	}
	behind, end := gmpBehind.Load(), nanotime()+int64(delay)
	usleep(micros)
	for left := gmpTimeLeft(end); left > 0 && gmpBehind.Load() != behind; left = gmpTimeLeft(end) {
		usleep(uint32(left/1000) + 1)
	}
}

func gmpSysmonWait(wake *note, nanos int64) bool {
	gmpSysmonDelay = gmpNever
	gmpReport(&gmpRecord{kind: gmpRecSysmon, p: -1, value: gmpNever})
	return notetsleep(wake, nanos)
}

var gmpPollBroken atomic.Uint32

func gmpNetpollBreak() { gmpPollBroken.Store(1) }

// gmpNetpoll waits by the program's clock too, or each halt would end in a needless search for work.
func gmpNetpoll(delay int64) (gList, int32) {
	if delay == 0 || !gmp.on {
		return netpoll(delay)
	}
	end := int64(gmpNever)
	if now := nanotime(); delay > 0 && delay < gmpNever-now {
		end = now + delay
	}
	getg().m.gmp.acquiring = gmpAfterPoll
	gmpReport(&gmpRecord{kind: gmpRecSleep, how: gmpPolling, p: -1, value: uint64(end)})
	for {
		behind := gmpBehind.Load()
		ready, delta := netpoll(delay)
		left := gmpTimeLeft(end)
		if gmpPollBroken.Swap(0) != 0 || !ready.empty() || left <= 0 || gmpBehind.Load() == behind {
			return ready, delta
		}
		if end != gmpNever {
			delay = left
		}
	}
}
