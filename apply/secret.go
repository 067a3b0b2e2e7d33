package apply

import (
	"encoding/base64"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/text"
)

// To hide "1" or "true" wherever it stands would garble a message and give the value
// away, as would hiding a value that is part of an object's name.
const (
	shortestOwnSecret   = 4 // in messages about the Secret itself
	shortestOtherSecret = 6 // in those about other objects
)

// cleaner hides the target's own secrets: the shortest only where they are quoted.
func (t *target) cleaner() text.Cleaner {
	var hidden []string
	for _, value := range t.secrets {
		switch {
		case value == "":
		case len(value) < shortestOwnSecret:
			hidden = append(hidden, `"`+value+`"`, "'"+value+"'")
		case !strings.Contains(t.ref.Namespace+"/"+t.ref.Name, value):
			hidden = append(hidden, value)
		}
	}
	return text.NewCleaner(hidden)
}

// secretsByNamespace collects the values that a pod of the same input may log.
func secretsByNamespace(targets []*target) map[string][]string {
	secrets := map[string][]string{}
	for _, neighbours := range groupBy(targets, func(t *target) string { return t.ref.Namespace }) {
		namespace := neighbours[0].ref.Namespace
		names := []string{namespace}
		for _, t := range neighbours {
			names = append(names, t.ref.Name)
		}
		public := strings.Join(names, "/")
		for _, t := range neighbours {
			for _, value := range t.secrets {
				if len(value) >= shortestOtherSecret && !strings.Contains(public, value) {
					secrets[namespace] = append(secrets[namespace], value)
				}
			}
		}
	}
	return secrets
}

func isSecret(ref await.Ref) bool { return ref.APIVersion == "v1" && ref.Kind == "Secret" }

// unfoldStringData moves back into stringData the keys that the given Secret has there.
func unfoldStringData(secret, given map[string]any) {
	if _, ok := given["stringData"]; !ok {
		return
	}
	data, plain := mapAt(secret, "data"), map[string]any{}
	for key, value := range mapAt(given, "stringData") {
		encoded, ok := data[key].(string)
		if !ok {
			continue
		}
		if decoded, _ := base64.StdEncoding.DecodeString(encoded); value != nil || len(decoded) > 0 {
			value = string(decoded)
		}
		plain[key] = value
		delete(data, key)
		if shadowed, ok := mapAt(given, "data")[key]; ok {
			data[key] = shadowed
		}
	}
	secret["stringData"] = plain
	if given["stringData"] == nil {
		secret["stringData"] = nil
	}
	if _, ok := given["data"]; !ok && len(data) == 0 {
		delete(secret, "data")
	}
}

// secretValues returns a folded Secret's values in each form that a server may echo.
func secretValues(secret map[string]any) (values []string) {
	for _, value := range mapAt(secret, "data") {
		encoded, _ := value.(string)
		values = append(values, encoded)
		if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			plain := string(decoded)
			values = append(values, plain)
			asJSON, _ := json.Marshal(plain) // a string always marshals
			for _, quoted := range []string{strconv.Quote(plain), string(asJSON)} {
				if escaped := quoted[1 : len(quoted)-1]; escaped != plain {
					values = append(values, escaped)
				}
			}
		}
	}
	return values
}
