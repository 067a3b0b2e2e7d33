package helm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/internal/status"
)

// maxShortLength is the longest value that a redactor hides only in quotes.
const maxShortLength = 3

var (
	// plainWord matches such defaults of a chart as "memory", "Always" and 8080. Any message is made of these.
	plainWord = regexp.MustCompile(`^([A-Za-z]{1,12}|[0-9]{1,5})$`)
	// mayNameCredential matches the keys under which even a plain word is hidden.
	mayNameCredential = regexp.MustCompile(`(?i)pass|pwd|secret|token|credential|.key$`)
	// imageSegment matches a registry, a step of a repository's path, a tag, or a half of a digest.
	imageSegment = regexp.MustCompile(`[^/:@]+`)
)

// valuesToHide returns all that the user gave Helm, and the chart's defaults other than plain words. The parts of
// an image's name are left out, since a failure has to name it. It returns the shortest of the user's values apart.
func valuesToHide(config, defaults json.RawMessage, images sets.Set[string]) (values, short sets.Set[string], _ error) {
	values, short = sets.New[string](), sets.New[string]()
	ofImages := imageParts(images)
	err := eachValue(config, func(key, value string) {
		if ofImages.Has(value) && !mayNameCredential.MatchString(key) {
			return
		}
		if len(value) <= maxShortLength {
			short.Insert(value)
		}
		values.Insert(value)
	})
	if err != nil {
		return nil, nil, err
	}
	return values, short, eachValue(defaults, func(key, value string) {
		if !plainWord.MatchString(value) && !ofImages.Has(value) || mayNameCredential.MatchString(key) {
			values.Insert(value)
		}
	})
}

// imageParts returns what a chart may have put the images together from: any run of their first few segments.
func imageParts(images sets.Set[string]) sets.Set[string] {
	const maxSegments, maxLength = 8, 512
	parts := sets.New[string]()
	for image := range images {
		if len(image) > maxLength {
			continue
		}
		segments := imageSegment.FindAllStringIndex(image, maxSegments)
		for i, first := range segments {
			for _, last := range segments[i:] {
				parts.Insert(image[first[0]:last[1]])
			}
		}
	}
	return parts
}

// eachValue visits the strings and numbers at any depth, each with the nearest key above it.
func eachValue(encoded json.RawMessage, visit func(key, value string)) error {
	if len(encoded) > maxParsed {
		return fmt.Errorf("its values are larger than the limit of %d MiB", maxParsed>>20)
	}
	if len(encoded) > 0 && walk(json.NewDecoder(bytes.NewReader(encoded)), "", visit) != nil {
		return errors.New("its values are not JSON")
	}
	return nil
}

// walk reads one value a token at a time, since as maps and slices it could take a hundred times its size.
func walk(tokens *json.Decoder, key string, visit func(key, value string)) error {
	token, err := tokens.Token()
	opening, nests := token.(json.Delim)
	if !nests {
		if scalar, ok := status.Scalar(token); ok {
			visit(key, scalar)
		}
		return err
	}
	for tokens.More() {
		if opening == '{' {
			name, _ := tokens.Token() // an error comes again with the value
			key, _ = name.(string)
		}
		if err := walk(tokens, key, visit); err != nil {
			return err
		}
	}
	_, err = tokens.Token()
	return err
}
