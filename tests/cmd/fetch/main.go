// Command fetch installs programs that the tests run, and prints their paths.
//
//	fetch PROGRAM...
//
// It links nothing of Kubernetes, so it can run while the tests are still being compiled.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: fetch PROGRAM...")
	}
	if err := fetch(os.Args[1:]); err != nil {
		log.Fatal("fetch: ", err)
	}
}

func fetch(names []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	for _, name := range names {
		path, err := programs.Path(ctx, name)
		if err != nil {
			return err
		}
		fmt.Println(path)
	}
	return nil
}
