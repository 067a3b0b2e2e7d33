package awaiters

import "fmt"

// maxSearchDepth is how many maps down a status is searched.
const maxSearchDepth = 3

// unreadyPart is the last resort for a status that has no summary: if one
// part of it is not ready, the object is not.
func unreadyPart(r customResource) Verdict { return searchParts(r, "status", "", r.status, 0) }

func searchParts(r customResource, path, name string, value any, depth int) Verdict {
	if v := readPart(r, path, name, value); v.State != "" {
		return v
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if v := searchParts(r, fmt.Sprintf("%s[%d]", path, i), name, item, depth); v.State != "" {
				return v
			}
		}
	case map[string]any:
		for _, field := range currentFields(value) {
			if depth == maxSearchDepth || field == "conditions" {
				continue
			}
			if v := searchParts(r, path+"."+field, field, value[field], depth+1); v.State != "" {
				return v
			}
		}
	}
	return Verdict{}
}

// readPart reads one value, or one item of a list, under the name of its field.
func readPart(r customResource, path, name string, value any) Verdict {
	text, _ := value.(string)
	part, _ := value.(map[string]any)
	switch {
	case namesPhase(name) && toneOf(text) > goodTone:
		return readPhase(r, path, value)
	case isShortFraction(name, text), (name == "ready" || name == "healthy") && flagTone(name, value) > goodTone:
		return Progressing.Because("%s is %v", path, value)
	case (namesError(name) || listsErrors(name)) && errorText(value) != "":
		return Progressing.Because("%s: %s", path, errorText(value)).Wanting("no error in its status")
	}
	if short := readyShortfall(part); short != "" {
		return Progressing.Because("%s has %s", path, short)
	}
	return Verdict{}
}

// listsErrors reports whether a field is called errors, syncError or the like. Some
// controllers never empty such a field, so it is read only as a last resort.
func listsErrors(field string) bool {
	words := splitWords(field)
	return len(words) > 0 && wordsOf("error errors problems").has(words[len(words)-1])
}
