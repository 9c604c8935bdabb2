// Command twin runs one of the programs that were translated from scenarios, and logs what it does.
//
//	twin NAME
//
// Standard output must be a file of logSize zero bytes, open for reading and writing. The log is
// mapped onto it: so a record costs no system call, and outlives a deadlock or a panic.
package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	_ "unsafe" // for go:linkname
)

const logSize = 1 << 20

// A function is a scenario's func. Its goroutines are numbered from 1, as they are started.
type function struct {
	body    func(n int64, children *sync.WaitGroup)
	started atomic.Int64
}

func (f *function) start(siblings *sync.WaitGroup) {
	n := f.started.Add(1)
	siblings.Add(1)
	go func() {
		f.body(n, new(sync.WaitGroup))
		siblings.Done()
	}()
}

type program struct {
	network bool
	main    func() *function
}

var (
	programs = map[string]program{}
	log      []byte
	logged   atomic.Int64
	began    time.Time
)

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

// record logs "KIND VALUE P TEXT", with n in place of each \x01 of the text.
func record(kind byte, value int64, text string, n int64) {
	p := procPin()
	procUnpin()
	line := append(make([]byte, 0, 128), kind, ' ')
	line = append(strconv.AppendInt(line, value, 10), ' ')
	line = append(strconv.AppendInt(line, int64(p), 10), ' ')
	for i := range len(text) {
		if text[i] == 1 {
			line = strconv.AppendInt(line, n, 10)
		} else {
			line = append(line, text[i])
		}
	}
	line = append(line, '\n')
	end := logged.Add(int64(len(line)))
	copy(log[end-int64(len(line)):end], line)
}

func say(text string, n int64) {
	record('P', int64(time.Since(began)), text, n)
}

// alignTick brings the only P's schedtick to 6, modulo 61, which is where the engine starts. A
// goroutine that yields comes back ahead of runnext only on a 61st tick, and each yield is one tick.
func alignTick() {
	for range 8 { // the runtime's own goroutines run once, and park
		runtime.Gosched()
	}
	for overtook := false; !overtook; {
		var ran atomic.Bool
		var helper sync.WaitGroup
		helper.Go(func() { ran.Store(true) })
		runtime.Gosched()
		overtook = !ran.Load()
		helper.Wait()
	}
	for range 6 - 1 {
		runtime.Gosched()
	}
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "twin:", err)
		os.Exit(1)
	}
}

func main() {
	if len(os.Args) != 2 || programs[os.Args[1]].main == nil {
		check(fmt.Errorf("usage: twin NAME"))
	}
	chosen := programs[os.Args[1]]
	if chosen.network {
		connect()
	}
	var err error
	log, err = syscall.Mmap(1, 0, logSize, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	check(err)
	clear(log[:16<<10]) // takes the page faults now

	entry := chosen.main()
	if runtime.GOMAXPROCS(0) == 1 {
		alignTick()
	}
	began = time.Now()
	entry.body(entry.started.Add(1), new(sync.WaitGroup))
	const sysmon = 1
	record('T', int64(pprof.Lookup("threadcreate").Count()-sysmon), "", 0)
}
