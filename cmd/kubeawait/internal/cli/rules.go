package cli

import (
	"errors"
	"io"
	"os"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/catalogue"
)

// readRules turns the files of --rules into options.
func readRules(files []string) (options []await.Option, err error) {
	for _, file := range files {
		rules, err := readRulesFile(file)
		if err != nil {
			return nil, badInput(err)
		}
		options = append(options, await.UseRules(rules))
	}
	return options, nil
}

func readRulesFile(file string) (awaiters.Rules, error) {
	if file == "" {
		return awaiters.Rules{}, errors.New("--rules is empty")
	}
	opened, err := os.Open(file)
	if err != nil {
		return awaiters.Rules{}, err
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, catalogue.MaxBytes+1)) // enough to be refused
	if err != nil {
		return awaiters.Rules{}, err
	}
	return awaiters.ParseRules(file, content)
}
