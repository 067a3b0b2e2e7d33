package fields

// MergePatch returns the JSON merge patch that makes one object into another.
func MergePatch(from, to map[string]any) map[string]any {
	patch := map[string]any{}
	for _, key := range Keys(from, to) {
		before, wasMap := from[key].(map[string]any)
		after, isMap := to[key].(map[string]any)
		switch {
		case Equal(from[key], to[key]):
		case wasMap && isMap:
			patch[key] = MergePatch(before, after)
		default:
			patch[key] = to[key]
		}
	}
	return patch
}
