//go:build ignore

// This program runs the JobSet controller on the cluster in KUBECONFIG. Unlike JobSet's own command,
// it has no listener and no webhook, so a JobSet must spell out the fields that the webhook would default.
package main

import (
	"context"
	"log"
	"os"

	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	"sigs.k8s.io/jobset/pkg/controllers"
)

func main() {
	if os.Getenv("KUBECONFIG") == "" {
		log.Fatal("KUBECONFIG is not set")
	}
	ctx := context.Background()
	ctrl.SetLogger(zap.New())
	check(jobset.AddToScheme(scheme.Scheme))
	// The address "0" turns the metrics server off. The manager's other servers are off by default.
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Metrics: metrics.Options{BindAddress: "0"}})
	check(err)
	check(controllers.SetupJobSetIndexes(ctx, manager.GetFieldIndexer()))
	reconciler := controllers.NewJobSetReconciler(manager.GetClient(), manager.GetScheme(), manager.GetEventRecorder("jobset"))
	check(reconciler.SetupWithManager(manager))
	check(manager.Start(ctx))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
