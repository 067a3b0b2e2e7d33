// Command pack turns the programs built for one platform into release archives, named as each
// host expects, and rewrites the checksums of every platform's archives in the output folder.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	command   = "kubeawait"
	pulumi    = "pulumi-resource-kubeawait"
	terraform = "terraform-provider-kubeawait"
)

// modTime is the time of every entry, so that equal programs give equal archives.
var modTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

type release struct{ version, os, arch, bin, license, out string }

type entry struct {
	name, source string
	mode         fs.FileMode
}

func main() {
	var r release
	flag.StringVar(&r.version, "version", "", "the version, without a v")
	flag.StringVar(&r.os, "os", "", "the programs' GOOS")
	flag.StringVar(&r.arch, "arch", "", "the programs' GOARCH")
	flag.StringVar(&r.bin, "bin", "", "the folder that holds the programs")
	flag.StringVar(&r.license, "license", "", "the license file")
	flag.StringVar(&r.out, "out", "", "the folder to write to")
	flag.Parse()
	if err := r.pack(); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func (r release) pack() error {
	exe, commandFormat := "", ".tar.gz"
	if r.os == "windows" {
		exe, commandFormat = ".exe", ".zip"
	}
	program := func(name, source string) entry {
		return entry{name + exe, filepath.Join(r.bin, source+exe), 0o755}
	}
	license := entry{"LICENSE", r.license, 0o644}
	underscores := "_" + r.version + "_" + r.os + "_" + r.arch

	return errors.Join(
		r.archive(command+underscores+commandFormat, program(command, command), program("kubectl-await", command), license),
		r.archive(pulumi+"-v"+r.version+"-"+r.os+"-"+r.arch+".tar.gz", program(pulumi, pulumi), license),
		r.archive(terraform+underscores+".zip", program(terraform+"_v"+r.version, terraform), license),
		// Without this manifest, Terraform's registry takes a provider to speak protocol 5.
		r.write(terraform+"_"+r.version+"_manifest.json", []byte(`{"version": 1, "metadata": {"protocol_versions": ["6.0"]}}`+"\n")),

		r.checksums(command+"_"+r.version+"_checksums.txt", command+"_"+r.version+"_*"),
		r.checksums(pulumi+"_"+r.version+"_checksums.txt", pulumi+"-v"+r.version+"-*"),
		r.checksums(terraform+"_"+r.version+"_SHA256SUMS", terraform+"_"+r.version+"_*"),
	)
}

func (r release) write(name string, data []byte) error {
	fmt.Println(name)
	return os.WriteFile(filepath.Join(r.out, name), data, 0o644)
}

func (r release) archive(name string, entries ...entry) error {
	format := tarGz
	if strings.HasSuffix(name, ".zip") {
		format = zipped
	}
	var out bytes.Buffer
	if err := format(&out, entries); err != nil {
		return err
	}
	return r.write(name, out.Bytes())
}

func tarGz(out *bytes.Buffer, entries []entry) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, e := range entries {
		data, err := os.ReadFile(e.source)
		if err != nil {
			return err
		}
		if err := archive.WriteHeader(&tar.Header{Name: e.name, Mode: int64(e.mode), Size: int64(len(data)), ModTime: modTime}); err != nil {
			return err
		}
		if _, err := archive.Write(data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func zipped(out *bytes.Buffer, entries []entry) error {
	archive := zip.NewWriter(out)
	for _, e := range entries {
		data, err := os.ReadFile(e.source)
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: modTime}
		header.SetMode(e.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(data); err != nil {
			return err
		}
	}
	return archive.Close()
}

// checksums writes the sums of the files that match the pattern, as sha256sum prints them.
func (r release) checksums(name, pattern string) error {
	out := os.DirFS(r.out)
	files, err := fs.Glob(out, pattern)
	if err != nil {
		return err
	}
	var sums []byte
	for _, file := range files {
		if file == name {
			continue
		}
		data, err := fs.ReadFile(out, file)
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), file)
	}
	return r.write(name, sums)
}
