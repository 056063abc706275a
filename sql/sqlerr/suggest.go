package sqlerr

// Closest returns the candidate that a misspelt name most likely meant.
func Closest(name string, candidates []string) (string, bool) {
	const maxEdits = 3
	typed := []rune(name)
	best, bestEdits := "", min(maxEdits, len(typed)/2)+1
	for _, candidate := range candidates {
		if edits := editDistance(typed, []rune(candidate)); edits < bestEdits {
			best, bestEdits = candidate, edits
		}
	}
	return best, best != ""
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal, row[j+1] = row[j+1], min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
