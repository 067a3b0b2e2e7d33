package lifecycle

import (
	"errors"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/text"
)

// Defaults returns what a provider's configuration gives to all its waits. rules is empty if it is unset.
func Defaults(settings Settings, rules string) (await.ClientOption, error) {
	options := settings.Options()
	if rules != "" {
		parsed, err := awaiters.ParseRules("rules", []byte(rules))
		if err != nil {
			return nil, errors.New(text.Line(err.Error()))
		}
		options = append(options, await.UseRules(parsed))
	}
	return await.WithDefaults(options...), nil
}
