package i18n

import (
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	goi18n "github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/language"
)

//go:embed messages/*.toml
var catalogues embed.FS

// catalogue is all that can be said in one language.
type catalogue struct {
	localizer *goi18n.Localizer
	// singular has the messages with no plural forms. Most are such, and need neither
	// the library's choice of language nor its templates, which are slow.
	singular map[string]string
}

// loaded is built once from the embedded catalogues and never changes.
var loaded = sync.OnceValue(func() map[string]catalogue {
	bundle := goi18n.NewBundle(language.English)
	bundle.RegisterUnmarshalFunc("toml", toml.Unmarshal)
	byLanguage := map[string]catalogue{}
	for _, lang := range Languages() {
		byLanguage[lang] = catalogue{goi18n.NewLocalizer(bundle, lang), map[string]string{}}
	}
	names, _ := fs.Glob(catalogues, "messages/*.toml")
	for _, name := range names {
		file, err := bundle.LoadMessageFileFS(catalogues, name)
		if err != nil {
			panic(fmt.Errorf("embedded catalogue %s: %w", name, err))
		}
		for _, m := range file.Messages {
			if m.Zero+m.One+m.Two+m.Few+m.Many == "" {
				byLanguage[file.Tag.String()].singular[m.ID] = m.Other
			}
		}
	}
	return byLanguage
})

// localize returns "" for an unknown id.
func (c catalogue) localize(id string, pairs []any) string {
	config := &goi18n.LocalizeConfig{MessageID: id}
	if len(pairs) > 0 {
		data := make(map[string]any, len(pairs)/2)
		for i := 0; i+1 < len(pairs); i += 2 {
			data[fmt.Sprint(pairs[i])] = pairs[i+1]
		}
		config.TemplateData, config.PluralCount = data, data["Count"]
	}
	// The error only says what stood in, which is intended: English, or "other" for the
	// plural that Italian, French and Spanish have for whole millions.
	text, _ := c.localizer.Localize(config)
	return text
}

// fill puts values in a message's {{.Name}} places. It returns "" unless each is given as a string or an int.
func fill(message string, pairs []any) (text string) {
	for {
		before, rest, found := strings.Cut(message, "{{.")
		if text += before; !found {
			return text
		}
		var name string
		name, message, _ = strings.Cut(rest, "}}")
		switch value := valueOf(name, pairs).(type) {
		case string:
			text += value
		case int:
			text += strconv.Itoa(value)
		default:
			return ""
		}
	}
}

func valueOf(name string, pairs []any) (value any) {
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i] == name {
			value = pairs[i+1]
		}
	}
	return value
}
