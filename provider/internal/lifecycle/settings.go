package lifecycle

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/internal/text"
)

// Settings are those of a resource or a provider, by their names in [await.Settings]. A value is
// written as in an annotation, and a list as JSON. One that is unset or not known yet is empty.
type Settings map[string]string

// TakesList reports whether a setting may be a list.
func TakesList(name string) bool { return name == "wait-for" || name == "skip" }

// Options returns the settings as options.
func (s Settings) Options() (options []await.Option) {
	for name, value := range s {
		var items []string
		isList := TakesList(name) && strings.HasPrefix(strings.TrimSpace(value), "[") && json.Unmarshal([]byte(value), &items) == nil
		switch {
		case isList && strings.Join(items, "") == "": // an empty value is unset, in a list too
			value = ""
		case isList && name == "skip":
			value = strings.Join(items, ",")
		}
		options = append(options, await.Set(name, value))
	}
	return options
}

// Timeout returns that setting, or zero if it is unset.
func (s Settings) Timeout() time.Duration {
	if s["timeout"] == "" {
		return 0
	}
	values, _ := settings.Parse(settings.Layers{Call: map[string]string{"timeout": s["timeout"]}}) // Problems has checked it
	return values.Timeout
}

// Problems returns what is wrong with each setting. Field is its name.
func (s Settings) Problems() (problems []Problem) {
	for _, setting := range await.Settings() {
		reason := WhyInvalid(nil, Settings{setting.Name: s[setting.Name]}.Options()...)
		if reason != "" {
			problems = append(problems, Problem{Field: setting.Name, Reason: reason, Message: reason})
		}
	}
	return problems
}

// WhyInvalid returns why a write would refuse these annotations and options, or "".
func WhyInvalid(annotated map[string]string, options ...await.Option) string {
	probe := await.Ref{APIVersion: "v1", Kind: "ConfigMap", Name: "probe"}.Object()
	probe.SetAnnotations(annotated)
	var invalid *await.Error
	if errors.As(await.Validate(probe, options...), &invalid) {
		return invalid.Message
	}
	return ""
}

// IsIgnoredSetting reports whether a warning is about a bad annotation. A refresh shows only those: its
// others, such as that a workload is paused, would repeat those of the wait in every plan.
func IsIgnoredSetting(warning string) bool { return strings.HasPrefix(warning, settings.Ignoring) }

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
