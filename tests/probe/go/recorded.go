// The program whose records are in ../recorded.ring.gz. After a change, `make ring` records it again.
package main

import (
	"fmt"
	"iter"
	"runtime"
	"sync"
	"syscall"
	"time"
)

func worker(jobs <-chan int, done *sync.WaitGroup) {
	defer done.Done()
	for range jobs {
		spin(15 * time.Millisecond)
	}
}

func spin(length time.Duration) {
	for start := time.Now(); time.Since(start) < length; {
	}
}

func tiny(done *sync.WaitGroup) { done.Done() }

func locked(done *sync.WaitGroup) {
	runtime.LockOSThread()
	time.Sleep(time.Millisecond)
	done.Done()
}

func grab(first, second *sync.Mutex) {
	first.Lock()
	time.Sleep(20 * time.Millisecond)
	second.Lock()
}

func main() {
	var done sync.WaitGroup
	jobs := make(chan int, 2)
	for range 4 {
		done.Add(1)
		go worker(jobs, &done)
	}
	for job := range 6 {
		jobs <- job
	}
	close(jobs)
	syscall.Nanosleep(&syscall.Timespec{Nsec: 40e6}, nil)
	done.Wait()
	fmt.Println("jobs done")

	runtime.GOMAXPROCS(1)
	for range 600 {
		done.Add(1)
		go tiny(&done)
	}
	done.Add(1)
	go locked(&done)
	done.Wait()
	runtime.GC()
	next, stop := iter.Pull(func(yield func(int) bool) { yield(1) })
	next()
	stop()

	var table sync.RWMutex
	table.RLock()
	silent := make(chan int)
	select {
	case <-silent:
	case <-time.After(time.Millisecond):
		fmt.Print("timed ")
		fmt.Println("out")
	}
	var left, right sync.Mutex
	go grab(&left, &right)
	go grab(&right, &left)
	<-silent
}
