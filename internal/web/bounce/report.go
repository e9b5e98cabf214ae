package bounce

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/fault"
)

// report has the members of both forms that are accepted.
type report struct {
	MessageID string `json:"message_id"`
	Reason    string `json:"reason"`

	// Postmark's MessageID is one of its own, so the alert is named in Metadata.
	RecordType  string
	Type        string
	Description string
	Details     string
	Metadata    map[string]any
}

// bounce has no messageID when the report is not of an alert that went undelivered.
type bounce struct{ messageID, reason string }

func read(body []byte) (bounce, error) {
	var r report
	if err := json.Unmarshal(body, &r); err != nil || r.MessageID+r.RecordType+r.Type == "" {
		return bounce{}, fault.New(fault.Malformed, "bounce.malformed")
	}
	if r.MessageID != "" {
		return bounce{r.MessageID, r.Reason}, nil
	}
	if cmp.Or(r.RecordType, "Bounce") != "Bounce" || reachedTheMailbox(r.Type) {
		return bounce{}, nil
	}
	for name, value := range r.Metadata {
		if token, ok := value.(string); ok && strings.EqualFold(name, alert.BounceMetadata) {
			return bounce{token, r.Type + ": " + cmp.Or(r.Details, r.Description)}, nil
		}
	}
	return bounce{}, nil
}

// reachedTheMailbox lists the types that Postmark reports as bounces although the mail
// arrived. Any other type counts, since a needless resend costs less than a lost alert.
func reachedTheMailbox(kind string) bool {
	return slices.Contains([]string{"AutoResponder", "Subscribe", "Unsubscribe", "SpamComplaint", "OpenRelayTest"}, kind)
}
