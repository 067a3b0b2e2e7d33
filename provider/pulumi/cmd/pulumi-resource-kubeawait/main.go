// Command pulumi-resource-kubeawait is the Pulumi plugin of the package kubeawait.
//
// It serves the plugin protocol itself, because the SDK has provider.Main only in
// versions far newer than the one that this module asks of its importers.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"k8s.io/klog/v2"

	"github.com/kubeawait/kubeawait/provider/pulumi/internal/server"
)

// version is set by the linker.
var version = "0.0.0-dev"

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-resource-kubeawait:", err)
		os.Exit(1)
	}
}

// run takes the engine's address from the last argument. Those before it are the
// engine's logging and tracing flags.
func run(args []string) error {
	if len(args) == 0 || strings.HasPrefix(args[len(args)-1], "-") {
		return errors.New("this is version " + version + " of a Pulumi plugin; pulumi starts it")
	}
	address := args[len(args)-1]
	klog.SetLogger(logr.Discard()) // Pulumi would show client-go's lines, unredacted

	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), rpcutil.GrpcChannelOptions())
	if err != nil {
		return fmt.Errorf("connecting to the engine: %w", err)
	}
	defer conn.Close()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := rpcutil.Healthcheck(ctx, address, time.Minute, stop); err != nil {
		return fmt.Errorf("watching the engine: %w", err)
	}

	provider := server.New(engine{rpc.NewEngineClient(conn)}, version)
	done := make(chan bool)
	context.AfterFunc(ctx, func() {
		_, _ = provider.Cancel(ctx, nil) // never fails; the server stops once the waits have returned
		close(done)
	})
	handle, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Cancel: done, Init: func(s *grpc.Server) error {
		rpc.RegisterResourceProviderServer(s, provider)
		return nil
	}})
	if err != nil {
		return err
	}
	fmt.Println(handle.Port)
	return <-handle.Done
}

// engine shows messages in the Pulumi CLI.
type engine struct{ client rpc.EngineClient }

var severities = map[diag.Severity]rpc.LogSeverity{
	diag.Info: rpc.LogSeverity_INFO, diag.Warning: rpc.LogSeverity_WARNING, diag.Error: rpc.LogSeverity_ERROR,
}

func (e engine) Log(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error {
	return e.send(ctx, &rpc.LogRequest{Severity: severities[severity], Urn: string(urn), Message: message})
}

func (e engine) LogStatus(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error {
	return e.send(ctx, &rpc.LogRequest{Severity: severities[severity], Urn: string(urn), Message: message, Ephemeral: true})
}

func (e engine) send(ctx context.Context, request *rpc.LogRequest) error {
	request.Message = strings.ToValidUTF8(request.GetMessage(), "?")
	_, err := e.client.Log(ctx, request)
	return err
}
