// Package rtl keeps phone numbers and their like in order among right-to-left text.
//
// Unicode's algorithm lays out the groups of "+966 50 123 4567" from right to left
// after an Arabic or Hebrew word, and those of Arabic-Indic digits everywhere. This
// package finds such runs when a text is shown. What is stored never changes.
package rtl

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// Run is a piece of a text.
type Run struct {
	Text string
	// LeftToRight says that each character must be drawn to the right of the one before.
	LeftToRight bool
	// AfterRTL says that such a run continues a right-to-left phrase, and so belongs
	// on its left even in a paragraph that runs the other way.
	AfterRTL bool
}

// Split cuts text into runs that join up to it again. A text that is drawn
// properly as it stands is one run.
func Split(text string) []Run {
	if !needsOrder(text) {
		return []Run{{Text: text}}
	}

	letters, hasRTL := []rune(text), strings.ContainsFunc(text, isRTL)
	var runs []Run
	taken, before := 0, precedingClasses(letters)
	for _, found := range sequencesIn(letters) {
		sequence, class := letters[found.start:found.end], before[found.start]
		// At the start of a line the direction may be that of another line.
		if class == bidi.R || class == bidi.ON && hasRTL || slices.ContainsFunc(sequence, isArabicDigit) {
			runs = append(runs,
				Run{Text: string(letters[taken:found.start])},
				Run{Text: string(sequence), LeftToRight: true, AfterRTL: class == bidi.R})
			taken = found.end
		}
	}
	runs = append(runs, Run{Text: string(letters[taken:])})
	return slices.DeleteFunc(runs, func(run Run) bool { return run.Text == "" })
}

const (
	leftToRightMark    = "\u200e"
	rightToLeftMark    = "\u200f"
	leftToRightIsolate = "\u2066"
	endOfIsolate       = "\u2069"
)

// Mark does with invisible characters what markup does with [Split], for places
// that take only plain text. A text that needs none is returned as it is.
func Mark(text string) string {
	if !needsOrder(text) {
		return text
	}
	var marked strings.Builder
	for _, run := range Split(text) {
		if !run.LeftToRight {
			marked.WriteString(run.Text)
			continue
		}
		marked.WriteString(leftToRightIsolate)
		var previous rune
		for _, r := range run.Text {
			// Even in an isolate, what stands between Arabic-Indic digits runs from right to left.
			if isArabicDigit(previous) && !isArabicDigit(r) {
				marked.WriteString(leftToRightMark)
			}
			marked.WriteRune(r)
			previous = r
		}
		marked.WriteString(endOfIsolate)
		if run.AfterRTL {
			marked.WriteString(rightToLeftMark)
		}
	}
	return marked.String()
}

// precedingClasses returns, for each position, the direction of the last letter
// before it in its line: L, R, or ON when there is none.
func precedingClasses(letters []rune) []bidi.Class {
	classes, last := make([]bidi.Class, len(letters)), bidi.ON
	for i, r := range letters {
		classes[i] = last
		switch classOf(r) {
		case bidi.L:
			last = bidi.L
		case bidi.R, bidi.AL:
			last = bidi.R
		case bidi.B:
			last = bidi.ON
		}
	}
	return classes
}

func needsOrder(text string) bool {
	for _, r := range text {
		if r > unicode.MaxLatin1 && (isRTL(r) || isArabicDigit(r)) {
			return true
		}
	}
	return false
}

func isRTL(r rune) bool {
	return r > unicode.MaxLatin1 && (classOf(r) == bidi.R || classOf(r) == bidi.AL)
}

func isArabicDigit(r rune) bool { return r >= '٠' && r <= '٩' }

func classOf(r rune) bidi.Class {
	properties, _ := bidi.LookupRune(r)
	return properties.Class()
}
