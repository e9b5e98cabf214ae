package spam

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed phrases/junk.txt
	junkFile string
	//go:embed phrases/trade.txt
	tradeFile string
	//go:embed phrases/pitch.txt
	pitchFile string
	//go:embed phrases/stay.txt
	stayFile string
	//go:embed phrases/asking.txt
	askingFile string
)

type wordLists struct{ junk, trade, pitch, stay, asking phrases }

var vocabulary = sync.OnceValue(func() wordLists {
	return wordLists{readPhrases(junkFile), readPhrases(tradeFile), readPhrases(pitchFile), readPhrases(stayFile), readPhrases(askingFile)}
})

// phrases are in the form of wordsOf, so that each matches whole words only.
type phrases []string

// readPhrases reads a comma-separated list. A phrase that ends in * matches any ending.
func readPhrases(file string) phrases {
	var list phrases
	for line := range strings.Lines(file) {
		if strings.HasPrefix(line, "#") || strings.TrimSpace(line) == "" {
			continue
		}
		for entry := range strings.SplitSeq(strings.TrimSpace(line), ",") {
			phrase := wordsOf(entry)
			if strings.HasSuffix(entry, "*") {
				phrase = strings.TrimSuffix(phrase, " ")
			}
			list = append(list, phrase)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// count says how many different phrases the text has, up to three.
func (p phrases) count(text string) (n int) {
	const enough = 3
	for _, phrase := range p {
		if strings.Contains(text, phrase) {
			if n++; n == enough {
				break
			}
		}
	}
	return n
}
