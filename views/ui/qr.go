package ui

import (
	"context"
	"fmt"
	"image/color"
	"io"
	"strings"

	"github.com/a-h/templ"
	"github.com/boombuler/barcode/qr"
)

// quietZone is the white margin, in modules, that scanners need around a code.
const quietZone = 4

// QR draws text as a QR code, black on white in either colour scheme. What it
// renders is a whole SVG document, so it can also be served as a file.
func QR(text, label string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		code, err := qr.Encode(text, qr.M, qr.Auto)
		if err != nil {
			return fmt.Errorf("draw QR code: %w", err)
		}
		size := code.Bounds().Dx()
		var path strings.Builder
		for y := range size {
			for x := 0; x < size; x++ {
				start := x
				for x < size && color.GrayModel.Convert(code.At(x, y)) == (color.Gray{}) {
					x++
				}
				if x > start {
					fmt.Fprintf(&path, "M%d %dh%dv1H%[1]dz", start+quietZone, y+quietZone, x-start)
				}
			}
		}
		_, err = fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" class="qr" viewBox="0 0 %[1]d %[1]d" `+
			`role="img" aria-label="%[2]s" shape-rendering="crispEdges">`+
			`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path d="%[3]s"/></svg>`,
			size+2*quietZone, templ.EscapeString(label), path.String())
		return err
	})
}
