package main

// A network wait is a read from a pipe, through Go's poller. The other end is in another process,
// so that the data comes on time however busy this one's scheduler is.

import (
	"encoding/binary"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

const (
	pipeCount  = 128 // one for each wait of a run
	requestsFd = 3   // the pipes follow it
	childMark  = "TWIN_HAS_PEER"
)

var (
	pipes     [pipeCount]*os.File
	pipesUsed atomic.Int64
)

type request struct{ Pipe, Due int64 }

// connect returns in a child, while the process that called it becomes the peer.
func connect() {
	if os.Getenv(childMark) == "" {
		serve()
	}
	for i := range pipes {
		check(syscall.SetNonblock(requestsFd+1+i, true))
		pipes[i] = os.NewFile(uintptr(requestsFd+1+i), "pipe")
	}
}

func serve() {
	self, err := os.Executable()
	check(err)
	child := exec.Command(self, os.Args[1:]...)
	child.Env = append(os.Environ(), childMark+"=1")
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	requests, theirs, err := os.Pipe()
	check(err)
	child.ExtraFiles = append(child.ExtraFiles, theirs)
	for i := range pipes {
		theirs, pipes[i], err = os.Pipe()
		check(err)
		child.ExtraFiles = append(child.ExtraFiles, theirs)
	}
	check(child.Start())
	go func() {
		for {
			var r request
			check(binary.Read(requests, binary.NativeEndian, &r))
			time.AfterFunc(time.Until(time.Unix(0, r.Due)), func() {
				check(binary.Write(pipes[r.Pipe], binary.NativeEndian, time.Now().UnixNano()))
			})
		}
	}()
	check(child.Wait())
	os.Exit(0)
}

// net logs how long its data had been waiting.
func net(d time.Duration, who string) {
	r := request{pipesUsed.Add(1) - 1, time.Now().Add(d).UnixNano()}
	// A raw call, which the scheduler does not hear of.
	_, _, errno := syscall.RawSyscall(syscall.SYS_WRITE, requestsFd,
		uintptr(unsafe.Pointer(&r)), unsafe.Sizeof(r))
	if errno != 0 {
		check(errno)
	}
	var sent [8]byte
	_, err := io.ReadFull(pipes[r.Pipe], sent[:])
	check(err)
	record('L', time.Now().UnixNano()-int64(binary.NativeEndian.Uint64(sent[:])), who, 0)
}
