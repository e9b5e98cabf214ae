package mailer

import (
	"bufio"
	"bytes"
	"io"
)

// dotWriter is net/textproto's for content whose lines end in CRLF already. That one goes byte
// by byte and sends an alert in two packets, which took a tenth of the time of sending it.
type dotWriter struct {
	to      *bufio.Writer
	midLine bool
}

func newDotWriter(to io.Writer) *dotWriter {
	const usualMessage = 16 << 10
	return &dotWriter{to: bufio.NewWriterSize(to, usualMessage)}
}

// Write doubles a dot that begins a line. A bufio.Writer keeps its first error, which Close reports.
func (w *dotWriter) Write(content []byte) (int, error) {
	for line := range bytes.Lines(content) {
		if !w.midLine && line[0] == '.' {
			_ = w.to.WriteByte('.')
		}
		_, _ = w.to.Write(line)
		w.midLine = line[len(line)-1] != '\n'
	}
	return len(content), nil
}

// Close ends the message. The writer is then ready for the next.
func (w *dotWriter) Close() error {
	if w.midLine {
		_, _ = w.to.WriteString("\r\n")
	}
	_, _ = w.to.WriteString(".\r\n")
	w.midLine = false
	return w.to.Flush()
}
