package sync

import "unsafe"

// MutexOp, in engine/event/event.h.
const (
	gmpMutexLock    = 1
	gmpMutexUnlock  = 2
	gmpMutexRLock   = 4
	gmpMutexRUnlock = 5
)

// These three are in the runtime.

func gmpLocking(mutex uintptr) (where uint32)
func gmpReportLocked(where uint32, op uint8)
func gmpMutexOp(mutex uintptr, op uint8)

func gmpAddress[T any](mutex *T) uintptr { return uintptr(unsafe.Pointer(mutex)) }

func gmpLocked(where uint32, op uint8) {
	if where != 0 {
		gmpReportLocked(where, op)
	}
}

func gmpTried(mutex uintptr, op uint8, locked bool) bool {
	if locked {
		gmpMutexOp(mutex, op)
	}
	return locked
}
