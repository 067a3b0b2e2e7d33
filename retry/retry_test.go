package retry_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/url"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/retry"
)

func TestDoBacksOffUntilItsContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := clock.WithTimeout(t.Context(), clock.Real(), 6*time.Second)
		defer cancel()
		began, busy := time.Now(), apierrors.NewServiceUnavailable("busy")
		var tries []int64
		err := retry.Do(ctx, clock.Real(), retry.Transient, func(context.Context) error {
			tries = append(tries, time.Since(began).Milliseconds())
			return busy
		})
		require.Equal(t, []int64{0, 100, 300, 700, 1500, 3100, 5100}, tries)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		require.ErrorIs(t, err, busy)
		require.EqualError(t, err, "busy")
	})
}

func TestDoStopsAtARefusal(t *testing.T) {
	tries, refusal := 0, apierrors.NewBadRequest("no")
	err := retry.Do(t.Context(), clock.Real(), retry.Transient, func(context.Context) error { tries++; return refusal })
	require.ErrorIs(t, err, refusal)
	require.Equal(t, 1, tries)
}

func TestDelayHonoursRetryAfterWithinReason(t *testing.T) {
	require.Equal(t, 7*time.Second, retry.Delay(1, apierrors.NewTooManyRequests("", 7)))
	require.Equal(t, time.Minute, retry.Delay(1, apierrors.NewTooManyRequests("", 3600)))
	require.Equal(t, 2*time.Second, retry.Delay(1000, nil))
}

func TestTransient(t *testing.T) {
	pods := schema.GroupResource{Resource: "pods"}
	for err, want := range map[error]bool{
		io.ErrUnexpectedEOF: true,
		&url.Error{Err: &net.OpError{Err: syscall.ECONNREFUSED}}:                  true,
		apierrors.NewUnauthorized("expired"):                                      true,
		apierrors.NewInternalError(io.EOF):                                        true,
		apierrors.NewGenericServerResponse(404, "GET", pods, "x", "<p>", 0, true): true,

		apierrors.NewNotFound(pods, "x"):                     false,
		apierrors.NewForbidden(pods, "x", io.EOF):            false,
		apierrors.NewConflict(pods, "x", io.EOF):             false,
		&url.Error{Err: &tls.CertificateVerificationError{}}: false,
		&url.Error{Err: context.Canceled}:                    false,
		errors.New("a bug"):                                  false,
	} {
		require.Equal(t, want, retry.Transient(err), "%#v", err)
	}
}
