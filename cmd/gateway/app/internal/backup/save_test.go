package backup

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// On a file system without links, one of the backups that race for a name gets it, and no other replaces that one.
func TestOneOfRacingBackupsGetsTheName(t *testing.T) {
	for range 200 {
		dir := t.TempDir()
		path, start, failures := filepath.Join(dir, "state.tar"), make(chan struct{}), make([]error, 4)
		var racers sync.WaitGroup
		for i := range failures {
			draft := filepath.Join(dir, strconv.Itoa(i))
			if err := os.WriteFile(draft, []byte{byte(i)}, 0o600); err != nil {
				t.Fatal(err)
			}
			racers.Go(func() {
				<-start
				failures[i] = renameToNew(draft, path)
			})
		}
		close(start)
		racers.Wait()
		saved, err := os.ReadFile(path)
		if err != nil || len(saved) != 1 {
			t.Fatalf("the file has %v: %v", saved, err)
		}
		for i, failure := range failures {
			if won := i == int(saved[0]); won != (failure == nil) || !won && !strings.Contains(failure.Error(), "replaces nothing") {
				t.Fatalf("the file is backup %d, and backup %d ended with: %v", saved[0], i, failure)
			}
		}
	}
}
