package oidc

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"golang.org/x/oauth2"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/secret"
)

const maxDiscoverySize = 1 << 20

// refusedError means that the same refresh token will not work later either.
type refusedError struct{ why string }

func (e *refusedError) Error() string {
	return "the OIDC issuer refused a new token: " + e.why + "; log in again"
}

// issuer is the identity provider that a Config names.
type issuer Config

// refresh trades the refresh token for new tokens. Its error quotes no credential.
func (i issuer) refresh(ctx context.Context, old tokens) (tokens, error) {
	for _, key := range []string{"idp-issuer-url", "client-id"} {
		if i[key] == "" {
			return old, fmt.Errorf("the kubeconfig's OIDC token cannot be refreshed: its auth-provider has no %s", key)
		}
	}
	if old.Refresh == "" {
		return old, errors.New("the kubeconfig has no valid OIDC id-token, and no refresh-token; log in again")
	}
	redactor := secret.Named(old.ID, old.Refresh, i["client-secret"])
	token, err := i.request(ctx, old.Refresh)
	var answer *oauth2.RetrieveError
	switch {
	case err == nil:
		id, _ := token.Extra("id_token").(string)
		return tokens{ID: id, Refresh: cmp.Or(token.RefreshToken, old.Refresh)}, nil
	case ctx.Err() != nil:
		err = fmt.Errorf("no answer from the issuer in %s", refreshLimit)
	case errors.As(err, &answer):
		why := cmp.Or(strings.TrimSpace(answer.ErrorCode+" "+answer.ErrorDescription), answer.Response.Status)
		if answer.Response.StatusCode == http.StatusBadRequest || answer.Response.StatusCode == http.StatusUnauthorized {
			return old, &refusedError{redactor.Line(why)}
		}
		err = errors.New("the issuer answered " + why)
	}
	return old, errors.New("refreshing the OIDC token: " + redactor.Line(err.Error()))
}

func (i issuer) request(ctx context.Context, refreshToken string) (*oauth2.Token, error) {
	authority, err := base64.StdEncoding.DecodeString(i["idp-certificate-authority-data"])
	if err != nil {
		return nil, fmt.Errorf("idp-certificate-authority-data: %w", err)
	}
	client, err := rest.HTTPClientFor(&rest.Config{TLSClientConfig: rest.TLSClientConfig{CAFile: i["idp-certificate-authority"], CAData: authority}})
	if err != nil {
		return nil, err
	}
	endpoint, err := i.tokenEndpoint(ctx, client)
	if err != nil {
		return nil, err
	}
	config := oauth2.Config{ClientID: i["client-id"], ClientSecret: i["client-secret"], Endpoint: oauth2.Endpoint{TokenURL: endpoint}}
	return config.TokenSource(context.WithValue(ctx, oauth2.HTTPClient, client), &oauth2.Token{RefreshToken: refreshToken}).Token()
}

func (i issuer) tokenEndpoint(ctx context.Context, client *http.Client) (string, error) {
	address := strings.TrimSuffix(i["idp-issuer-url"], "/") + "/.well-known/openid-configuration"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var discovery struct {
		TokenEndpoint string `json:"token_endpoint"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxDiscoverySize)).Decode(&discovery)
	if err != nil || discovery.TokenEndpoint == "" {
		return "", fmt.Errorf("%s answered %s, and named no token_endpoint", address, response.Status)
	}
	return discovery.TokenEndpoint, nil
}
