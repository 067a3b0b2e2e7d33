package apply

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await"
)

func TestOnlyAServerErrorThatMayHealIsRetriedToTheDeadline(t *testing.T) {
	for _, c := range []struct {
		method, message string
		want            error
	}{
		{http.MethodPatch, ".spec.policy: field not declared in schema", ErrRefused},
		{http.MethodPatch, "errors:\n  .spec.a: expected string, got &value.valueUnstructured{Value:1}", ErrRefused},
		{http.MethodPatch, "failed to prune fields: failed add back owned items: failed to convert pruned object at version v1", ErrRefused},
		{http.MethodPatch, "request to convert CR to an invalid group/version: example.com/v1alpha1", ErrRefused},
		{http.MethodGet, "request to convert CR from an invalid group/version: example.com/v1alpha1", ErrRefused},
		{http.MethodPatch, "failed to convert new object to proper version: conversion webhook for example.com/v1, Kind=Widget failed", await.ErrTimeout},
	} {
		bubble(t, c.message, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			client := (&server{intercept: func(request *http.Request) error {
				if request.Method == c.method && strings.HasSuffix(request.URL.Path, "/app") {
					return answerOf(http.StatusInternalServerError, metav1.StatusReasonUnknown, c.message)
				}
				return nil
			}}).client(t)
			_, err := client.Write(ctx, object(t, configMap), WriteOptions{})
			require.ErrorIs(t, err, c.want)
		})
	}
}
