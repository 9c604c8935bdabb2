package runtime

// The start and the end of a run, and what the program prints.

import "unsafe"

// gmpAttach maps the memory that gmpscope has left open. A program that gmpscope did not start, such
// as a child of one that it did, runs with the probe off.
func gmpAttach() {
	var magic uint64
	if gogetenv("GMPSCOPE_PROBE") == "" || read(gmpDescriptor, noescape(unsafe.Pointer(&magic)), 8) != 8 ||
		magic != gmpMagic {
		return
	}
	const mapShared = 1
	memory, failure := mmap(nil, unsafe.Sizeof(gmpShared{}), _PROT_READ|_PROT_WRITE, mapShared,
		gmpDescriptor, 0)
	closefd(gmpDescriptor)
	if failure != 0 {
		return
	}
	gmp.shared, gmp.on = uintptr(memory), true
	gmpListFiles()
	gmpLock()
	for index, name := range waitReasonStrings {
		gmpAddText(&gmpRecord{how: gmpTextReason, a: uint32(index)}, name)
	}
	for index, name := range stwReasonStrings {
		gmpAddText(&gmpRecord{how: gmpTextPause, a: uint32(index)}, name)
	}
	gmpAdd(&gmpRecord{kind: gmpRecHello, value: uint64(unsafe.Sizeof(gmpShared{}))})
	gmpUnlock()
}

func gmpFirstResize(procs int32) *p {
	gmpAttach()
	gmpReport(&gmpRecord{kind: gmpRecProcs, p: -1, a: uint32(procs)})
	return procresize(procs)
}

var gmpBegun bool

// gmpBegin is called just before the first of the user's code: an init function, or else main.
// A thief that waits for the lock must find the dice in force, so the flag is set under it.
func gmpBegin() {
	if gmp.on && !gmpBegun {
		systemstack(func() {
			gmpLock()
			gmpAdd(&gmpRecord{kind: gmpRecBegin})
			gmpBegun = true
			gmpUnlock()
		})
	}
}

func gmpBeforeInit(task *initTask) {
	if !gmp.on || gmpBegun || task.nfns == 0 {
		return
	}
	first := *(*uintptr)(add(unsafe.Pointer(task), unsafe.Sizeof(*task)))
	var where uint32
	systemstack(func() { where, _ = gmpSite(first) })
	if where != 0 {
		gmpBegin()
	}
}

// gmpEnd writes the last record.
func gmpEnd(how uint8) {
	if !gmp.on || gmp.owner.Load() == gmpSelf() {
		return
	}
	systemstack(func() {
		record := gmpRecord{kind: gmpRecEnd, how: how, p: gmpOwnP(), g: gmpOwnG()}
		if record.g != 0 {
			record.where = gmpWhere(getg().m.curg, gmpLibrary)
		}
		gmpLock()
		gmpAdd(&record)
		gmp.on = false
		gmpUnlock()
	})
}

//go:linkname gmpBeforeWrite syscall.gmpBeforeWrite
func gmpBeforeWrite() {
	if gmp.on {
		gmpMemory().writing.Add(1)
	}
}

// gmpAfterWrite says whose the bytes are. They go through the descriptor as usual.
//
//go:linkname gmpAfterWrite syscall.gmpAfterWrite
//go:nosplit
func gmpAfterWrite(fd, written int) {
	if !gmp.on {
		return
	}
	systemstack(func() {
		if written > 0 {
			gmpReport(&gmpRecord{kind: gmpRecWrite, how: uint8(fd - 1), p: gmpOwnP(), g: gmpOwnG(),
				where: gmpWhere(getg().m.curg, gmpLibrary), value: uint64(written)})
		}
		gmpMemory().writing.Add(-1)
	})
}

// gmpWriteErr is for print and println.
func gmpWriteErr(bytes []byte) {
	gp := getg()
	if !gmp.on || gp == nil || gp != gp.m.curg || gp.gmp.state != gmpRunning {
		writeErr(bytes)
		return
	}
	gmpBeforeWrite()
	writeErr(bytes)
	gmpAfterWrite(2, len(bytes))
}
