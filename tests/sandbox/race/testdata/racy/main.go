// Command racy has a data race if it is given an argument.
package main

import "os"

var count int

func main() {
	done := make(chan bool)
	go func() {
		count++
		close(done)
	}()
	if len(os.Args) > 1 {
		count++
	}
	<-done
}
