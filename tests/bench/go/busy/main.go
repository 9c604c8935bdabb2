// Busy keeps Go's scheduler occupied in every way that a trace can show, to give `gmpscope watch`
// something to read.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/trace"
	"sync"
	"syscall"
	"time"
)

var kept [][]byte

func hog(done *sync.WaitGroup) {
	defer done.Done()
	for start := time.Now(); time.Since(start) < 25*time.Millisecond; {
	}
}

func blocker(done *sync.WaitGroup) {
	defer done.Done()
	wait := syscall.NsecToTimeval(int64(15 * time.Millisecond))
	syscall.Select(0, nil, nil, nil, &wait)
}

func sleeper(done *sync.WaitGroup) {
	defer done.Done()
	time.Sleep(5 * time.Millisecond)
	runtime.Gosched()
}

func litterer(done *sync.WaitGroup, lock *sync.Mutex) {
	defer done.Done()
	lock.Lock()
	defer lock.Unlock()
	kept = append(kept[len(kept)/8:], make([]byte, 64<<10))
}

// A goroutine that ends while locked takes its thread along.
func leaver(done *sync.WaitGroup) {
	defer done.Done()
	runtime.LockOSThread()
}

func sender(done *sync.WaitGroup, jobs chan<- int, count int) {
	defer done.Done()
	for job := 0; job < count; job++ {
		jobs <- job
	}
	close(jobs)
}

func receiver(done *sync.WaitGroup, jobs <-chan int) {
	defer done.Done()
	for range jobs {
	}
}

func round(messages int) {
	var done sync.WaitGroup
	var lock sync.Mutex
	done.Add(3)
	go hog(&done)
	go hog(&done)
	go leaver(&done)
	for i := 0; i < 8; i++ {
		jobs := make(chan int)
		done.Add(5)
		go blocker(&done)
		go sleeper(&done)
		go litterer(&done, &lock)
		go sender(&done, jobs, messages)
		go receiver(&done, jobs)
	}
	done.Wait()
}

func main() {
	path := flag.String("trace", "", "write an execution trace to this file")
	megabytes := flag.Int64("megabytes", 0, "go on until the trace is this large")
	rounds := flag.Int("rounds", 50, "how many rounds to run at least")
	messages := flag.Int("messages", 20, "how many each sender sends")
	flag.Parse()

	isSmall := func() bool { return false }
	if *path != "" {
		file, err := os.Create(*path)
		if err == nil {
			err = trace.Start(file)
		}
		if err != nil {
			log.Fatal(err)
		}
		defer trace.Stop()
		isSmall = func() bool {
			about, err := file.Stat()
			return err == nil && about.Size() < *megabytes*1e6
		}
	}
	for n := 1; n <= *rounds || isSmall(); n++ {
		round(*messages)
		fmt.Println("round", n, "is done")
	}
}
