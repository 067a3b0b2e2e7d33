package settings

import "strings"

// unknown returns the message for a name that is not in the layer's table.
func (l layer) unknown(name string) string {
	name = strings.ToLower(name)
	var names []string
	nearest, least := "", 4 // more than three edits is not a typo
	for _, s := range l.table {
		names = append(names, l.prefix[min(len(l.prefix), len(prefix)):]+s.Name)
		d := distance(name, s.Name)
		if strings.HasPrefix(name, s.Name) {
			d = min(d, 3) // "timeoutSeconds", "skipAwait"
		}
		if d < least {
			nearest, least = s.Name, d
		}
	}
	if nearest != "" {
		return "unknown setting; did you mean " + l.prefix + nearest + "?"
	}
	return "unknown setting; the settings are " + strings.Join(names, ", ")
}

// distance counts the insertions, deletions and replacements that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal, row[j+1] = row[j+1], min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
