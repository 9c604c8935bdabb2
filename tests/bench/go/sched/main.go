// The Go side of the scheduler benchmarks: the same work as ../../scenarios.
//
//	sched WORK [trace]
package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/trace"
	"sync"
)

const million = 1_000_000

func spawn() {
	var group sync.WaitGroup
	for range million {
		group.Add(1)
		go group.Done()
	}
	group.Wait()
}

func yield() {
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range million {
				runtime.Gosched()
			}
		})
	}
	group.Wait()
}

func pingpong() {
	there, home := make(chan struct{}), make(chan struct{})
	var group sync.WaitGroup
	group.Go(func() {
		for range 2 * million {
			<-there
			home <- struct{}{}
		}
	})
	group.Go(func() {
		for range 2 * million {
			there <- struct{}{}
			<-home
		}
	})
	group.Wait()
}

func branch(depth int) {
	if depth == 0 {
		return
	}
	var group sync.WaitGroup
	group.Add(10)
	for range 10 {
		go func() {
			branch(depth - 1)
			group.Done()
		}()
	}
	group.Wait()
}

func blocked() {
	never := make(chan struct{})
	var started sync.WaitGroup
	started.Add(million)
	for range million {
		go func() {
			started.Done()
			<-never
		}()
	}
	started.Wait()
}

func main() {
	works := map[string]func(){
		"spawn": spawn, "yield": yield, "pingpong": pingpong, "blocked": blocked,
		"tree": func() { branch(6) },
	}
	if len(os.Args) < 2 || works[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: sched spawn|yield|pingpong|tree|blocked [trace]")
		os.Exit(2)
	}
	if len(os.Args) > 2 {
		if err := trace.Start(io.Discard); err != nil {
			panic(err)
		}
		defer trace.Stop()
	}
	works[os.Args[1]]()
}
