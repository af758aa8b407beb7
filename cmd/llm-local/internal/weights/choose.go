package weights

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// preferredQuants are tried in order when a name gives none.
var preferredQuants = []string{"Q4_K_M", "Q4_K_S", "Q4_0", "Q5_K_M", "Q6_K", "Q8_0", "F16", "BF16"}

// shardSuffix ends each file of a model that is split into several.
var shardSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-(\d{5})-of-\d{5}\.gguf$`) })

// stem returns the path that all files of one model share, and whether file is the first of them.
func stem(file string) (_ string, first bool) {
	if strings.Contains(file, "-of-") {
		if shard := shardSuffix().FindStringSubmatch(file); shard != nil {
			return strings.TrimSuffix(file, shard[0]), shard[1] == "00001"
		}
	}
	return strings.TrimSuffix(file, ggufSuffix), true
}

// models returns the files that llama-server can be started with.
func models(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		name := strings.ToLower(path.Base(file))
		_, first := stem(file)
		helper := strings.Contains(name, "mmproj") || strings.HasPrefix(name, "imatrix")
		return !strings.HasSuffix(file, ggufSuffix) || !isPlain(name) || helper || !first
	})
}

// choose returns the model among files that has the quantisation, or "". It
// serves the hub's list and the cache's folder alike, so the cache needs no index.
func choose(files []string, quant string) string {
	candidates := models(files)
	wanted := []string{quant}
	if quant == "" {
		if len(candidates) == 1 {
			return candidates[0]
		}
		wanted = preferredQuants
	}
	// Of two names with the quantisation, the plainer is meant.
	slices.SortStableFunc(candidates, func(a, b string) int { return len(a) - len(b) })
	for _, quant := range wanted {
		for _, file := range candidates {
			if hasQuant(file, quant) {
				return file
			}
		}
	}
	return ""
}

func hasQuant(file, quant string) bool {
	name, _ := stem(path.Base(file))
	words := func(text string) string {
		// UD-Q4_K_M is another quantisation than Q4_K_M.
		return strings.ReplaceAll("-"+strings.ToUpper(strings.ReplaceAll(text, ".", "-"))+"-", "-UD-", "-UD_")
	}
	return strings.Contains(words(name), words(quant))
}

// label returns the shortest QUANT for which choose picks file.
func label(files []string, file string) string {
	name, _ := stem(path.Base(file))
	if last := name[strings.LastIndexAny(name, "-.")+1:]; last != "" && choose(files, last) == file {
		return last
	}
	return name
}
