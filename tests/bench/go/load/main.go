// Load does the work that its argument names, and prints how many seconds of CPU that took.
package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"syscall"
)

// serve makes 20,000 requests on the loopback interface, from 16 clients.
func serve() {
	const clients, each = 16, 1250
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		io.WriteString(out, "hello")
	}))
	defer server.Close()
	client := http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	var done sync.WaitGroup
	for range clients {
		done.Add(1)
		go func() {
			defer done.Done()
			for range each {
				response, err := client.Get(server.URL)
				if err != nil {
					panic(err)
				}
				io.Copy(io.Discard, response.Body)
				response.Body.Close()
			}
		}()
	}
	done.Wait()
}

// spawn starts a million goroutines, a thousand at a time.
func spawn() {
	var done sync.WaitGroup
	for range 1000 {
		done.Add(1000)
		for range 1000 {
			go done.Done()
		}
		done.Wait()
	}
}

func main() {
	switch os.Args[1] {
	case "http":
		serve()
	case "spawn":
		spawn()
	}
	var used syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &used)
	fmt.Println(float64(used.Utime.Nano()+used.Stime.Nano()) / 1e9)
}
