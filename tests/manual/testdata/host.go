// Command host imports the library, and awaits the Deployment with the given namespace and name.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubeawait/kubeawait/await"
)

func main() {
	config, err := clientcmd.BuildConfigFromFlags("", clientcmd.RecommendedHomeFile)
	if err != nil {
		log.Fatal(err)
	}
	client, err := await.New(config)
	if err != nil {
		log.Fatal(err)
	}
	result, err := client.For(context.Background(), await.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: os.Args[1], Name: os.Args[2]})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s\n", result.State, result.Message)
}
