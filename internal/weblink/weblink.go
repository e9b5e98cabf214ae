// Package weblink finds the web addresses in a stranger's text, and writes them so
// that no mail or chat program makes a link of them. What is stored never changes.
package weblink

import (
	"iter"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Link is a web address, in lower case.
type Link struct {
	// Host has no "www.", port or user name.
	Host string
	// Path is all that follows the host.
	Path string
	// Bare marks a name alone, as in "I found you on booking.com".
	Bare bool
}

// Find returns the addresses in a text. Email addresses are not among them,
// and neither is a missing space between sentences, as in "Thanks.It was lovely".
func Find(text string) (links []Link) {
	if !mayHaveHost(text) {
		return nil
	}
	for word := range strings.FieldsSeq(text) {
		taken := 0
		for h := range hostsIn(word) {
			if h.doubtful || h.start < taken {
				continue
			}
			path := pathAt(word[h.end:])
			taken = h.end + len(path)
			name := strings.ToLower(strings.TrimLeft(word[h.start:h.end], `:/\`))
			name, _, _ = strings.Cut(name[strings.LastIndexByte(name, '@')+1:], ":")
			name, www := strings.CutPrefix(strings.TrimRightFunc(name, unicode.IsPunct), "www.")
			links = append(links, Link{Host: name, Path: strings.ToLower(path), Bare: !h.announced && !www && path == ""})
		}
	}
	return links
}

// In reports whether any of the texts has an address.
func In(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return len(Find(text)) > 0 })
}

// Defuse writes https://a.example/b as https[:]//a[.]example/b, and likewise all else that
// a program might take for an address. It uses brackets because some programs see through
// invisible characters, and because a reader who copies the address should notice.
func Defuse(text string) string {
	if !mayHaveHost(text) {
		return text
	}
	var defused strings.Builder
	for len(text) > 0 {
		end := strings.IndexAny(text, " \n") + 1
		if end == 0 {
			end = len(text)
		}
		word, taken := text[:end], 0
		for h := range hostsIn(word) {
			defused.WriteString(word[taken:h.start])
			name := strings.TrimRight(word[h.start:h.end], ".")
			defused.WriteString(brackets.Replace(name))
			taken = h.start + len(name)
		}
		defused.WriteString(word[taken:])
		text = text[end:]
	}
	return defused.String()
}

var (
	brackets = strings.NewReplacer("://", "[:]//", `\\`, `[\\]`, ".", "[.]")
	// candidate is whatever follows "://" or the \\ of a Windows share, or a name with dots, which may be an email address.
	candidate = regexp.MustCompile(`(://|\\\\)[\pL\pN\pM\p{Cf}._%@~-]*(?::\d+)?|([\pL\pN][\pL\pN._%+-]*@)?[\pL\pN\pM\p{Cf}_-]+(?:\.[\pL\pN\pM\p{Cf}_-]+)+`)
)

// host is where a host's name stands in a word, with the "://" that announces it.
type host struct {
	start, end int
	announced  bool
	// doubtful is more likely prose, though a program may still make a link of it.
	doubtful bool
}

// mayHaveHost spares most texts and words the regular expression, which needs "://", a backslash or a dot within a word.
func mayHaveHost(text string) bool {
	for i := 1; i < len(text); i++ {
		switch next := text[i]; text[i-1] {
		case '.':
			if next != ' ' && next != '\n' {
				return true
			}
		case ':':
			if next == '/' {
				return true
			}
		case '\\':
			return true
		}
	}
	return false
}

func hostsIn(word string) iter.Seq[host] {
	return func(yield func(host) bool) {
		if !mayHaveHost(word) {
			return
		}
		for _, at := range candidate.FindAllStringSubmatchIndex(word, -1) {
			h := host{start: at[0], end: at[1], announced: at[2] >= 0}
			name, hasPath := word[h.start:h.end], strings.HasPrefix(word[h.end:], "/")
			switch {
			case h.announced:
				h.doubtful = !strings.ContainsFunc(name, isLetterOrDigit)
			case at[4] >= 0 && !hasPath:
				continue
			case isIPAddress(name):
				h.doubtful = !hasPath
			case strings.HasPrefix(strings.ToLower(name), "www."):
			default:
				ending := topLevelIn(name)
				if ending == "" {
					continue
				}
				h.doubtful = !hasPath && startsSentence(ending)
			}
			if !yield(h) {
				return
			}
		}
	}
}

func pathAt(rest string) string {
	if rest == "" || !strings.ContainsAny(rest[:1], "/?#") {
		return ""
	}
	if end := strings.IndexAny(rest, `<>"[]`); end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimRight(rest, ".,;:!?)")
}

// topLevelIn returns the last part of a name that is a top-level domain. It need not end the
// name, since programs find the address in "a.com.Thanks" and in "请看a.com谢谢" too.
func topLevelIn(name string) string {
	for _, label := range slices.Backward(strings.Split(name, ".")[1:]) {
		latin := label
		if end := strings.IndexFunc(label, func(r rune) bool { return !unicode.Is(unicode.Latin, r) }); end >= 0 {
			latin = label[:end]
		}
		for _, ending := range []string{label, latin} {
			ascii, err := idna.Lookup.ToASCII(ending)
			if _, listed := publicsuffix.PublicSuffix("a." + ascii); err == nil && ascii != "" && listed {
				return ending
			}
		}
	}
	return ""
}

func startsSentence(ending string) bool {
	lower := strings.ToLower(ending)
	return ending != lower && ending != strings.ToUpper(ending) && !slices.Contains([]string{"com", "net", "org"}, lower)
}

func isIPAddress(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
