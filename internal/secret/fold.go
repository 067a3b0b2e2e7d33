package secret

import (
	"encoding/base64"
	"fmt"
	"maps"

	"github.com/kubeawait/kubeawait/internal/status"
)

// FoldStringData moves a Secret's stringData into its data. The server would do the
// same, but then record no owner for the data, and so never remove a key that the
// manifest has dropped. It modifies only the Secret's top-level map, and
// on an error not even that.
func FoldStringData(secret map[string]any) error {
	for _, field := range []string{"data", "stringData"} {
		values, _ := secret[field].(map[string]any)
		if values == nil && secret[field] != nil {
			return fmt.Errorf("%s must be a map", field)
		}
		if err := CheckValues(field, values); err != nil {
			return err
		}
	}
	if plain := status.Map(secret, "stringData"); len(plain) > 0 {
		data := map[string]any{}
		maps.Copy(data, status.Map(secret, "data"))
		for key, value := range plain {
			value, _ := value.(string)
			data[key] = base64.StdEncoding.EncodeToString([]byte(value))
		}
		secret["data"] = data
	}
	delete(secret, "stringData")
	return nil
}

// CheckValues checks the keys and the types of a Secret's values. Its error quotes no value.
func CheckValues(field string, values map[string]any) error {
	for key, value := range values {
		if MayHoldValue(key) { // the server would echo the key, value and all
			return fmt.Errorf("a key in %s may hold only letters, digits, dashes, underscores and dots: write key: value, with a colon and a space", field)
		}
		if _, ok := value.(string); !ok && value != nil {
			return fmt.Errorf("the value of %s in %s must be a string: quote it", key, field)
		}
	}
	return nil
}

// UnfoldStringData moves back into stringData the keys that the given Secret has there.
func UnfoldStringData(folded, given map[string]any) {
	if _, ok := given["stringData"]; !ok {
		return
	}
	data, plain := status.Map(folded, "data"), map[string]any{}
	for key, value := range status.Map(given, "stringData") {
		encoded, ok := data[key].(string)
		if !ok {
			continue
		}
		if decoded, _ := base64.StdEncoding.DecodeString(encoded); value != nil || len(decoded) > 0 {
			value = string(decoded)
		}
		plain[key] = value
		delete(data, key)
		if shadowed, ok := status.Map(given, "data")[key]; ok {
			data[key] = shadowed
		}
	}
	folded["stringData"] = plain
	if given["stringData"] == nil {
		folded["stringData"] = nil
	}
	if _, ok := given["data"]; !ok && len(data) == 0 {
		delete(folded, "data")
	}
}
