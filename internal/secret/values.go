package secret

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeawait/kubeawait/internal/status"
)

// credentialName is how the name of a variable, a parameter or a key ends if its value is a credential.
const credentialName = `(?i:password|passwd|passphrase|pwd|(?:\b|_)pass|secret|secret_key_base|token|(?:api|access|secret|private|account)[_-]?key)`

var (
	namesCredential = regexp.MustCompile(credentialName + `$`)
	// assignment matches a credential in a configuration file: password: x, "token": "x" or PWD=x.
	assignment = regexp.MustCompile(credentialName + `["']?[ \t]*[:=][ \t]*(?:"((?:[^"\\]|\\.)+)"|'([^']+)'|([^\s"',;&{}]+))`)
	// lastAssignment takes all the rest of a line, as in a .env file, whose values need no quotes.
	lastAssignment = regexp.MustCompile(credentialName + `[ \t]*[:=][ \t]*(\S+)$`)
	// inURL has the patterns of credentials in a URL. To save time, each is only tried on a text that contains its hint.
	inURL = []struct {
		hint       string
		expression *regexp.Regexp
	}{
		// A password may hold any character unescaped, so it reaches to the last @. Digits before a slash are a port.
		{"://", regexp.MustCompile(`://[^\s/:"\[]*:(\d*[^\d/?#,;\s"][^\s"]*|\d+|[/?#,;][^\s"]*)@`)},
		{"://", regexp.MustCompile(`://([\w-]{20,})@`)},           // a token in the place of a user
		{"@tcp(", regexp.MustCompile(`[^\s:"/]:([^\s"]+)@tcp\(`)}, // MySQL's form for Go
		{"=", regexp.MustCompile(`[?&;][\w.-]*` + credentialName + `=([^\s&;"']+)`)},
	}
)

// valuesOf returns the strings in a Secret that must not be shown.
func valuesOf(secret map[string]any) (values []string) {
	for _, path := range Places(secret) {
		value := status.Field(secret, path...)
		word, _ := value.(string)
		field := path[len(path)-1]
		var earlier map[string]any
		if manifestAnnotations.Has(field) && json.Unmarshal([]byte(word), &earlier) == nil {
			values = append(values, valuesOf(earlier)...) // the rest of it is public
			continue
		}
		found := scalarsIn(value)
		values = append(values, found...)
		switch path[0] {
		case "data":
			for _, encoded := range found {
				if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
					values = append(values, string(decoded))
				}
			}
		case "type":
			_, joined, _ := strings.Cut(word, " ")
			values = append(values, joined)
		default:
			values = append(values, valueInKey(field)...)
		}
	}
	return values
}

// scalarsIn returns the strings and numbers at any depth, and any values that YAML read as keys.
func scalarsIn(value any) (all []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			all = append(append(all, valueInKey(key)...), scalarsIn(member)...)
		}
	case []any:
		for _, item := range value {
			all = append(all, scalarsIn(item)...)
		}
	default:
		if scalar, ok := status.Scalar(value); ok {
			all = append(all, scalar)
		}
	}
	return all
}

// valueInKey returns nothing for a well-formed key. Of password=abc it returns the whole, and abc.
func valueInKey(key string) []string {
	if !MayHoldValue(key) {
		return nil
	}
	return []string{key, key[strings.IndexAny(key, "=: ")+1:]}
}

// MayHoldValue reports whether a key is not a plain name, as when YAML reads password=abc
// as one. An error must not quote such a key.
func MayHoldValue(key string) bool {
	return len(validation.IsConfigMapKey(key)) > 0 && len(validation.IsQualifiedName(key)) > 0
}

// credentialsIn returns the passwords within a line of a value, such as a connection string
// or a configuration file. An application may log them without the rest.
func credentialsIn(line string) (found []string) {
	if !strings.ContainsAny(strings.TrimRight(line, "="), ":=") {
		return nil
	}
	for _, match := range slices.Concat(groups(assignment, line), groups(lastAssignment, line), passwordsInURLs(line)) {
		credential := line[match.start:match.end]
		found = append(found, credential)
		for _, view := range unescaped(credential) {
			found = append(found, view.text)
		}
	}
	return found
}

func passwordsInURLs(text string) (found []span) {
	for _, form := range inURL {
		if strings.Contains(text, form.hint) {
			found = append(found, groups(form.expression, text)...)
		}
	}
	return slices.DeleteFunc(found, func(match span) bool { return strings.HasPrefix(text[match.end:], "@sha256:") }) // an image's tag
}

// groups returns where the expression's groups match.
func groups(expression *regexp.Regexp, text string) (found []span) {
	for _, match := range expression.FindAllStringSubmatchIndex(text, -1) {
		for i := 2; i < len(match); i += 2 {
			if match[i] >= 0 {
				found = append(found, span{match[i], match[i+1]})
			}
		}
	}
	return found
}
