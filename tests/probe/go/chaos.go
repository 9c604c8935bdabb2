// Chaos does everything that moves a goroutine, all at once, for as long as its first argument says.
// A second argument adds a change of GOMAXPROCS, the profiler and the tracer.
package main

import (
	"context"
	"io"
	"iter"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

var (
	stop    atomic.Bool
	workers sync.WaitGroup
	garbage atomic.Pointer[[]byte]
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// repeat runs the act on some goroutines until the time is up, with a rest after each turn.
func repeat(goroutines int, rest time.Duration, act func()) {
	for range goroutines {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for !stop.Load() {
				act()
				time.Sleep(rest)
			}
		}()
	}
}

func overflow() {
	finished := make(chan bool, 10)
	for range 600 {
		go func() {
			runtime.Gosched()
			finished <- true
		}()
	}
	for range 600 {
		<-finished
	}
}

func choose() {
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Microsecond)
	defer cancel()
	in, out := make(chan int), make(chan int, 1)
	go func() { close(in) }()
	for range 3 {
		select {
		case <-in:
			in = nil
		case out <- 1:
		case <-ctx.Done():
		case <-time.After(100 * time.Microsecond):
		}
	}
}

func contend() {
	var lock sync.Mutex
	var shared sync.RWMutex
	repeat(6, 0, func() {
		lock.Lock()
		defer lock.Unlock()
		bytes := make([]byte, 30_000)
		garbage.Store(&bytes)
		runtime.Gosched()
	})
	repeat(3, 0, func() { shared.RLock(); runtime.Gosched(); shared.RUnlock() })
	repeat(2, time.Millisecond, func() { shared.Lock(); runtime.Gosched(); shared.Unlock() })
}

func pull() {
	next, end := iter.Pull(func(yield func(int) bool) {
		for yield(0) {
		}
	})
	defer end()
	for range 10 {
		next()
	}
}

func lockThreads() {
	runtime.LockOSThread()
	time.Sleep(500 * time.Microsecond)
	pull()
	runtime.UnlockOSThread()
	ended := make(chan bool)
	go func() { runtime.LockOSThread(); close(ended) }()
	<-ended
}

func echo() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	go func() {
		server, err := listener.Accept()
		must(err)
		io.Copy(server, server)
	}()
	client, err := net.Dial("tcp", listener.Addr().String())
	must(err)
	repeat(1, 0, func() { client.Write([]byte{0}); client.Read([]byte{0}) })
}

func signals() {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGUSR2)
	repeat(1, 7*time.Millisecond, func() { must(syscall.Kill(os.Getpid(), syscall.SIGUSR2)); <-caught })
}

func main() {
	if len(os.Args) < 2 {
		return
	}
	duration, err := time.ParseDuration(os.Args[1])
	must(err)
	if len(os.Args) > 2 {
		must(pprof.StartCPUProfile(io.Discard))
		defer pprof.StopCPUProfile()
		must(trace.Start(io.Discard))
		defer trace.Stop()
		procs := 0
		repeat(1, 15*time.Millisecond, func() { procs = (procs + 4) % 7; runtime.GOMAXPROCS(procs + 1) })
	}
	repeat(2, 0, overflow)
	repeat(3, 0, choose)
	repeat(3, 0, func() { syscall.Nanosleep(&syscall.Timespec{Nsec: 400_000}, nil) })
	repeat(1, 80*time.Millisecond, func() {
		for start := time.Now(); time.Since(start) < 25*time.Millisecond; {
		}
	})
	repeat(1, time.Millisecond, pull)
	repeat(1, 3*time.Millisecond, lockThreads)
	repeat(1, 30*time.Millisecond, func() { runtime.SetFinalizer(new([32]int), func(*[32]int) {}); runtime.GC() })
	repeat(1, 90*time.Millisecond, func() { must(exec.Command(os.Args[0]).Run()) })
	contend()
	echo()
	signals()
	time.Sleep(duration)
	stop.Store(true)
	workers.Wait()
}
