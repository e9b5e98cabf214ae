package privacy

import (
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/conversation"
)

// wroteOrWasWrittenTo leaves out the hotel's people as writers. Only the sender of a held message may be anyone.
func (who *identity) wroteOrWasWrittenTo(thread conversation.Thread) bool {
	return slices.ContainsFunc(thread, func(m conversation.Message) bool {
		return who.hasEmail(m.Address) || m.State == conversation.Held && who.hasEmail(m.AuthorEmail)
	})
}

// isMentionedInThread reads what is quoted too, since that may be another person's forwarded mail.
func (who *identity) isMentionedInThread(thread conversation.Thread) bool {
	return slices.ContainsFunc(thread, func(m conversation.Message) bool { return who.isMentionedIn(messageText(m)) })
}

// messageText may use only what [sieve.byAnyText] reads.
func messageText(m conversation.Message) string {
	parts := append(m.Names(), m.Subject, m.Text, m.Quoted)
	if m.Direction == conversation.FromGuest {
		parts = append(parts, m.AuthorName)
	}
	return strings.Join(parts, "\n")
}
