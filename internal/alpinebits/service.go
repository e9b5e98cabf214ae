// Package alpinebits hands enquiries to a hotel's property management system (PMS)
// as the guest requests of AlpineBits HotelData 2022-10 and 2024-10. Each answer
// keeps to what both versions allow, so that there is one shape.
package alpinebits

import (
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// The actions that a client may name.
const (
	Handshake   = "OTA_Ping:Handshaking"
	Read        = "OTA_Read:GuestRequests"
	Acknowledge = "OTA_NotifReport:GuestRequests"
)

func versions() []string { return []string{"2024-10", "2022-10"} }

// Request is one call of a client.
type Request struct {
	// Version is the protocol version that it speaks.
	Version  string
	Action   string
	Document []byte
}

// Service answers a hotel's PMS.
type Service struct{ db *postgres.DB }

// NewService returns the service.
func NewService(db *postgres.DB) *Service { return &Service{db: db} }

// Answer returns the XML that answers a request, which may itself report errors.
// A request that cannot be understood at all is [fault.Malformed].
func (s *Service) Answer(ctx context.Context, scope tenant.Scope, r Request) ([]byte, error) {
	var answer any
	var err error
	switch {
	case r.Version == "":
		err = fault.New(fault.Malformed, "alpinebits.no_version")
	case r.Action == Handshake: // in any version, since this is how a client learns ours
		answer, err = handshake(r.Document)
	case !slices.Contains(versions(), r.Version):
		err = fault.New(fault.Malformed, "alpinebits.other_version", "Versions", strings.Join(versions(), ", "))
	case r.Action == Read:
		answer, err = s.read(ctx, scope, r.Document)
	case r.Action == Acknowledge:
		answer, err = s.acknowledge(ctx, scope, r.Document)
	default:
		err = fault.New(fault.Malformed, "alpinebits.unknown_action")
	}
	if err != nil {
		return nil, err
	}
	document, err := xml.MarshalIndent(answer, "", "  ")
	return slices.Concat([]byte(xml.Header), document, []byte("\n")), err
}

// decode reads a client's document, which the standard says is UTF-8. Some
// libraries declare another encoding all the same, so the declaration is ignored.
func decode(document []byte, into any) error {
	if len(document) == 0 {
		return fault.New(fault.Malformed, "alpinebits.no_request")
	}
	decoder := xml.NewDecoder(bytes.NewReader(document))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if err := decoder.Decode(into); err != nil {
		return fault.New(fault.Malformed, "alpinebits.bad_xml", "Cause", err.Error())
	}
	return nil
}

// outcome opens every answer: either Errors, or Success with any Warnings.
type outcome struct {
	Version  string    `xml:",attr"`
	Errors   *errorsOf `xml:",omitempty"`
	Success  *struct{} `xml:",omitempty"`
	Warnings *warnings `xml:",omitempty"`
}

type (
	errorsOf struct{ Error notice }
	warnings struct{ Warning notice }
)

type notice struct {
	Type   int    `xml:",attr"`
	Code   int    `xml:",attr,omitempty"`
	Status string `xml:",attr,omitempty"`
	Text   string `xml:",chardata"`
}

// The entries of OpenTravel's code lists that we use.
const (
	typeAdvisory         = 11
	typeApplicationError = 13

	codeInvalidValue = 320
	codeInvalidHotel = 392
)

func succeeded(version string) outcome { return outcome{Version: version, Success: &struct{}{}} }

func failed(version string, code int, text string) outcome {
	return outcome{Version: version, Errors: &errorsOf{notice{Type: typeApplicationError, Code: code, Text: text}}}
}
