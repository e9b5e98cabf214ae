// Package static embeds the stylesheet, scripts and images, each compressed once.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Prefix is where [Path] puts files.
const Prefix = "/static/"

const stylesheet = "app.css"

//go:embed */*
var embedded embed.FS

// File is an embedded file, ready to serve.
type File struct {
	// Hash changes whenever the content does.
	Hash string
	Body []byte

	name    string
	gzipped func() []byte
}

// files is built once from the embedded folders and never changes. The files of
// css/ are joined in name order into one stylesheet.
var files = sync.OnceValue(func() map[string]*File {
	byName := map[string]*File{}
	var css []byte
	names, _ := fs.Glob(embedded, "*/*")
	for _, name := range names {
		body, _ := embedded.ReadFile(name) // it was just listed
		if path.Dir(name) == "css" {
			css = append(css, body...)
		} else {
			byName[name] = newFile(name, body)
		}
	}
	byName[stylesheet] = newFile(stylesheet, css)
	return byName
})

func newFile(name string, body []byte) *File {
	sum := sha256.Sum256(body)
	return &File{Hash: hex.EncodeToString(sum[:6]), Body: body, name: name, gzipped: sync.OnceValue(func() []byte {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		_, _ = w.Write(body) // a buffer cannot fail
		_ = w.Close()
		return packed.Bytes()
	})}
}

// Open returns the file with a name such as "js/inbox.js", if there is one.
func Open(name string) (*File, bool) {
	file, ok := files()[name]
	return file, ok
}

// Path returns a file's address. It changes with the content, so a browser may
// keep the file for ever. An unknown name is a mistake in the code, and panics.
func Path(name string) string {
	file, ok := Open(name)
	if !ok {
		panic("static: no embedded file " + strconv.Quote(name))
	}
	return Prefix + name + "?v=" + file.Hash
}

// Stylesheet returns the address of the one stylesheet.
func Stylesheet() string { return Path(stylesheet) }

// ServeHTTP sends the file with its ETag. The caller sets Cache-Control.
func (f *File) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, body := w.Header(), f.Body
	header.Set("Content-Type", mime.TypeByExtension(path.Ext(f.name)))
	header.Set("ETag", `W/"`+f.Hash+`"`)
	header.Add("Vary", "Accept-Encoding")
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		body = f.gzipped()
	}
	http.ServeContent(w, r, f.name, time.Time{}, bytes.NewReader(body))
}
