package runtime

// The ring of records, and the one lock that orders them. Its holder takes no other lock.

import (
	"internal/runtime/atomic"
	"unsafe"
)

var gmp struct {
	on     bool    // only ever turned off again, under the lock
	shared uintptr // not a pointer: much of the probe runs where write barriers are forbidden
	_      [64]byte

	owner atomic.Uintptr // the M that holds the lock
	// Threads that wait for the lock during a halt take tickets, and go first after it. Otherwise the
	// thread that halted would take every step, and no thief would ever get a turn.
	tickets, served atomic.Uint32

	head  uint64
	t     int64  // of the records since the lock was taken; 0 before the first
	kinds uint32 // a bit for each of their kinds
	_     [64]byte
}

//go:nosplit
func gmpMemory() *gmpShared { return *(**gmpShared)(unsafe.Pointer(&gmp.shared)) }

//go:nosplit
func gmpSelf() uintptr { return uintptr(unsafe.Pointer(getg().m)) }

// gmpLock must be called on the system stack, like everything that writes a record.
func gmpLock() {
	if gmp.tickets.Load() != gmp.served.Load() || !gmp.owner.CompareAndSwap(0, gmpSelf()) {
		gmpAwaitLock()
	}
	gmp.t, gmp.kinds = 0, 0
}

func gmpAwaitLock() {
	const spinsBeforeYield = 30
	for spins := 0; atomic.Load(&gmpHalted) == 0; spins++ {
		if gmp.owner.Load() == 0 && gmp.tickets.Load() == gmp.served.Load() &&
			gmp.owner.CompareAndSwap(0, gmpSelf()) {
			return
		}
		if spins < spinsBeforeYield {
			procyield(4)
		} else {
			osyield()
		}
	}
	ticket := gmp.tickets.Add(1) - 1
	for gmp.served.Load() != ticket || !gmp.owner.CompareAndSwap(0, gmpSelf()) {
		gmpAwaitResume()
		osyield()
	}
	gmp.served.Add(1)
}

// gmpUnlock publishes the records, and halts the program first if it has come as far as it may.
func gmpUnlock() {
	if s := gmpMemory(); gmp.t != 0 {
		gmpPublish(&s.head, gmp.head)
		if gmp.head >= s.limit.Load() || gmp.t >= s.until.Load() ||
			gmp.kinds&s.haltAfter.Load() != 0 {
			gmpHalt()
		}
	}
	gmpPublish((*atomic.Uint64)(unsafe.Pointer(&gmp.owner)), 0)
}

// gmpPublish stores a word after all earlier stores. Any store does that on amd64, where Go's own would
// also wait for them to reach the cache.
//
//go:nosplit
func gmpPublish(word *atomic.Uint64, value uint64) {
	if GOARCH == "amd64" {
		*(*uint64)(unsafe.Pointer(word)) = value
	} else {
		word.StoreRelease(value)
	}
}

// gmpNextSlot is for the lock's holder. Beyond `limit` the ring has room for all that one holder writes.
func gmpNextSlot() *gmpRecord {
	slot := &gmpMemory().ring[gmp.head%gmpRingSize]
	gmp.head++
	return slot
}

// gmpAdd appends a record, with the time and the caller's M. The caller holds the lock.
func gmpAdd(record *gmpRecord) {
	if !gmp.on {
		return
	}
	if gmp.t == 0 {
		gmp.t = nanotime()
	}
	record.t, record.m = gmp.t, int32(getg().m.id)
	gmp.kinds |= 1 << record.kind
	*gmpNextSlot() = *record
}

// gmpAddBytes follows a record with as many slots as the bytes fill.
func gmpAddBytes(bytes []byte) {
	for len(bytes) > 0 && gmp.on {
		slot := (*[unsafe.Sizeof(gmpRecord{})]byte)(unsafe.Pointer(gmpNextSlot()))
		bytes = bytes[copy(slot[:], bytes):]
	}
}

func gmpAddText(record *gmpRecord, text string) {
	const longest = 4096
	record.kind, record.b = gmpRecText, uint32(min(len(text), longest))
	gmpAdd(record)
	gmpAddBytes(unsafe.Slice(unsafe.StringData(text), record.b))
}

func gmpReport(record *gmpRecord) {
	if gmp.on {
		gmpLock()
		gmpAdd(record)
		gmpUnlock()
	}
}

// gmpOwnP is the id of the caller's P, or -1.
func gmpOwnP() int16 {
	if pp := getg().m.p.ptr(); pp != nil {
		return int16(pp.id)
	}
	return -1
}

// gmpOwnG is the id of the goroutine that the caller's M is running, or 0.
func gmpOwnG() uint32 {
	if gp := getg().m.curg; gp != nil && gp.gmp.state == gmpRunning {
		return uint32(gp.goid)
	}
	return 0
}

//go:nosplit
func gmpNumber(flag bool) uint32 {
	if flag {
		return 1
	}
	return 0
}
