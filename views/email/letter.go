// Package email lays out the mail that the product sends, each as a text and an HTML
// part. It takes plain values that are already translated, and treats all of them as text.
package email

import (
	"context"
	"strings"

	"github.com/a-h/templ"

	"github.com/hotelierkit/enquiries/internal/rtl"
)

// Body is the two parts of one message.
type Body struct {
	Text, HTML string
}

// Link is a labelled address.
type Link struct {
	Label, URL string
}

// Letter is a short message that asks for at most one thing.
type Letter struct {
	// Language is a code such as "de". It also sets the direction of the text.
	Language   string
	Heading    string
	Paragraphs []string
	// Items is a list below the paragraphs.
	Items []Link
	// Button is left out when it has no URL.
	Button Link
	// Footer is small print, such as why the reader got this.
	Footer string
}

// Render writes both parts.
func (l Letter) Render(ctx context.Context) (Body, error) {
	blocks := append([]string{l.Heading}, l.Paragraphs...)
	for _, item := range l.Items {
		blocks = append(blocks, item.text())
	}
	return render(ctx, letter(l), append(blocks, l.Button.text(), l.Footer))
}

func (l Link) text() string {
	if l.URL == "" {
		return ""
	}
	return l.Label + ":\n" + l.URL
}

// render pairs a page with its text, which is the blocks that are not empty.
func render(ctx context.Context, page templ.Component, blocks []string) (Body, error) {
	const usualHTML, usualText = 6 << 10, 1 << 10
	var html, text strings.Builder
	html.Grow(usualHTML)
	text.Grow(usualText)
	if err := page.Render(ctx, &html); err != nil {
		return Body{}, err
	}
	for _, block := range blocks {
		if block != "" {
			text.WriteString(rtl.Mark(block) + "\n\n")
		}
	}
	return Body{Text: strings.TrimSuffix(text.String(), "\n"), HTML: html.String()}, nil
}

func direction(language string) string {
	if language == "ar" {
		return "rtl"
	}
	return "ltr"
}
