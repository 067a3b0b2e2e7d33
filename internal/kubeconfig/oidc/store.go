package oidc

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/retry"
)

// lockLimit is how long to wait for another process to remove a lock file. It may have been killed.
const lockLimit = 2 * time.Second

// Kubeconfig is where a Config came from.
type Kubeconfig struct {
	// Reread returns the user's Config as it is now, or nil if it cannot be read.
	Reread func() Config
	// Files writes it. It is nil for a kubeconfig that was given as text.
	Files rest.AuthProviderConfigPersister
}

// store keeps tokens for other processes: in the kubeconfig, as kubectl does, or else in a [cacheEntry].
type store struct {
	clock      clock.Clock
	initial    Config
	kubeconfig Kubeconfig
}

// config returns what the kubeconfig holds now or, if that is another login or unreadable, what it held at first.
func (s store) config() (config Config, isCurrent bool) {
	now := s.kubeconfig.Reread()
	if now == nil || now["idp-issuer-url"] != s.initial["idp-issuer-url"] || now["client-id"] != s.initial["client-id"] {
		return s.initial, false
	}
	return now, true
}

// load returns the newest tokens that any process has saved.
func (s store) load() tokens {
	config, _ := s.config()
	given := config.tokens()
	if cached, err := cacheEntry(given.Refresh).read(); err == nil {
		return cached
	}
	return given
}

// save reports no error, since the tokens serve this process all the same.
func (s store) save(ctx context.Context, fresh tokens) {
	config, isCurrent := s.config()
	if isCurrent && s.kubeconfig.Files != nil {
		updated := maps.Clone(config)
		updated["id-token"], updated["refresh-token"] = fresh.ID, fresh.Refresh
		s.retryWhileLocked(ctx, func() error { return s.kubeconfig.Files.Persist(updated) })
		config, _ = s.config()
	}
	given := config.tokens()
	if given.Refresh != fresh.Refresh {
		_ = cacheEntry(given.Refresh).write(fresh)
	}
}

// lock keeps our other processes from refreshing at the same time, as far as it can. A host starts one for each
// provider, all at once, and an issuer that sees a refresh token twice may revoke the whole login.
func (s store) lock(ctx context.Context) (unlock func()) {
	folder, err := cacheFolder()
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		return func() {}
	}
	login := sha256.Sum256([]byte(s.initial["idp-issuer-url"] + " " + s.initial["client-id"]))
	path := filepath.Join(folder, hex.EncodeToString(login[:8])+".lock")
	s.retryWhileLocked(ctx, func() error { return os.Mkdir(path, 0o700) })
	return func() { _ = os.Remove(path) }
}

func (s store) retryWhileLocked(ctx context.Context, try func() error) {
	began := s.clock.Now()
	isLocked := func(err error) bool { return errors.Is(err, fs.ErrExist) && s.clock.Since(began) < lockLimit }
	_ = retry.Do(ctx, s.clock, isLocked, func(context.Context) error { return try() }) // both callers go on without it
}

func cacheFolder() (string, error) {
	folder, err := os.UserCacheDir()
	return filepath.Join(folder, "kubeawait", "oidc"), err
}

// cacheEntry is a file in the user's cache folder, with the tokens that have replaced a kubeconfig's refresh token.
// Its value is that old token, from which the file's name and key are derived. So the file is
// of no use without the kubeconfig, which a host may well keep encrypted.
type cacheEntry string

func (e cacheEntry) open() (path string, sealer cipher.AEAD, err error) {
	const keySize, nameSize = 32, 16
	folder, err := cacheFolder()
	if err != nil {
		return "", nil, err
	}
	derived, err := hkdf.Key(sha256.New, []byte(e), nil, "kubeawait OIDC tokens 1", keySize+nameSize)
	if err != nil {
		return "", nil, err
	}
	block, err := aes.NewCipher(derived[:keySize])
	if err != nil {
		return "", nil, err
	}
	sealer, err = cipher.NewGCMWithRandomNonce(block)
	return filepath.Join(folder, hex.EncodeToString(derived[keySize:])), sealer, err
}

func (e cacheEntry) read() (t tokens, err error) {
	path, sealer, err := e.open()
	if err != nil {
		return t, err
	}
	sealed, err := os.ReadFile(path)
	if err != nil {
		return t, err
	}
	plain, err := sealer.Open(nil, nil, sealed, nil)
	if err != nil {
		return t, err
	}
	err = json.Unmarshal(plain, &t)
	return t, err
}

// write replaces the file in one step, since another process may be reading it.
func (e cacheEntry) write(t tokens) error {
	if e == "" {
		return errors.New("there is no refresh token to derive a key from")
	}
	path, sealer, err := e.open()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	plain, _ := json.Marshal(t) // two strings
	_, err = file.Write(sealer.Seal(nil, nil, plain, nil))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
