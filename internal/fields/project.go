package fields

import "slices"

// Project returns a copy of manifest in which the value from live stands wherever
// live differs from wanted, the object that applying the manifest would give.
// Elsewhere the manifest keeps its own spelling, and gains no defaults.
func Project(manifest, wanted, live map[string]any) map[string]any {
	projected := make(map[string]any, len(manifest))
	for _, key := range Keys(manifest, live) {
		given, isGiven := manifest[key]
		found, isLive := live[key]
		_, isWanted := wanted[key]
		switch {
		case isGiven && Equal(wanted[key], found):
			projected[key] = Copy(given)
		case isGiven && isLive:
			projected[key] = project(given, wanted[key], found)
		case isLive && !isWanted: // applying would remove it
			projected[key] = Copy(found)
		}
	}
	return projected
}

func project(manifest, wanted, live any) any {
	if Equal(wanted, live) {
		return Copy(manifest)
	}
	switch live := live.(type) {
	case map[string]any:
		manifest, isGiven := manifest.(map[string]any)
		wanted, isWanted := wanted.(map[string]any)
		if isGiven && isWanted {
			projected := Project(manifest, wanted, live)
			if !Equal(projected, manifest) {
				return projected
			}
		}
	case []any:
		manifest, _ := manifest.([]any)
		wanted, _ := wanted.([]any)
		projected := projectList(manifest, wanted, live)
		if projected != nil && !Equal(projected, manifest) {
			return projected
		}
	}
	return Copy(live)
}

// projectList returns nil if it cannot tell which elements belong together.
func projectList(manifest, wanted, live []any) (projected []any) {
	if hasUniqueNames(manifest) && hasUniqueNames(wanted) && hasUniqueNames(live) {
		for _, element := range live {
			given, want := withSameName(manifest, element), withSameName(wanted, element)
			switch {
			case given != nil:
				projected = append(projected, project(given, want, element))
			case want == nil:
				projected = append(projected, Copy(element))
			} // else someone else added it, as a sidecar is, and applying leaves it
		}
		return projected
	}
	if len(manifest) == len(live) && len(wanted) == len(live) {
		for i := range live {
			projected = append(projected, project(manifest[i], wanted[i], live[i]))
		}
	}
	return projected
}

// hasUniqueNames reports whether each element has a name of its own.
func hasUniqueNames(list []any) bool {
	seen := map[string]bool{"": true}
	for _, element := range list {
		if seen[nameOf(element)] {
			return false
		}
		seen[nameOf(element)] = true
	}
	return true
}

func withSameName(list []any, element any) any {
	if i := slices.IndexFunc(list, func(other any) bool { return nameOf(other) == nameOf(element) }); i >= 0 {
		return list[i]
	}
	return nil
}

func nameOf(element any) string {
	object, _ := element.(map[string]any)
	name, _ := object["name"].(string)
	return name
}

// Overlay returns live with the manifest's values laid over it: a guess at what
// applying would give, for when the server will not say. It shares values with both.
func Overlay(manifest, live any) any {
	switch manifest := manifest.(type) {
	case nil:
		return live
	case map[string]any:
		if live, ok := live.(map[string]any); ok {
			merged := map[string]any{}
			for _, key := range Keys(manifest, live) {
				value := Overlay(manifest[key], live[key])
				if value != nil {
					merged[key] = value
				}
			}
			return merged
		}
	case []any:
		if live, ok := live.([]any); ok && len(live) == len(manifest) {
			merged := make([]any, len(live))
			for i := range live {
				merged[i] = Overlay(manifest[i], live[i])
			}
			return merged
		}
	}
	return manifest
}
