// Package secret gives a Secret's manifest the form that the cluster stores.
package secret

import (
	"encoding/base64"
	"fmt"
	"maps"
	"strings"
)

// FoldStringData moves a Secret's stringData into its data. The server would do the
// same, but then record no owner for the data, and so never remove a key that the
// manifest has dropped. Only the top level of the Secret is changed in place, and
// with an error nothing is.
func FoldStringData(secret map[string]any) error {
	for _, field := range []string{"data", "stringData"} {
		values, _ := secret[field].(map[string]any)
		if values == nil && secret[field] != nil {
			return fmt.Errorf("%s must be a map", field)
		}
		for key, value := range values {
			if name, _, joined := strings.Cut(key, ":"); joined { // the server would echo the key, value and all
				return fmt.Errorf("the key %s in %s needs a space after its colon", name, field)
			}
			if _, ok := value.(string); !ok && value != nil {
				return fmt.Errorf("the value of %s in %s must be a string: quote it", key, field)
			}
		}
	}
	given, _ := secret["data"].(map[string]any)
	plain, _ := secret["stringData"].(map[string]any)
	if len(plain) > 0 {
		data := map[string]any{}
		maps.Copy(data, given)
		for key, value := range plain {
			value, _ := value.(string)
			data[key] = base64.StdEncoding.EncodeToString([]byte(value))
		}
		secret["data"] = data
	}
	delete(secret, "stringData")
	return nil
}
