package privacy

import (
	"context"
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// MaxFound is how many enquiries one search shows.
const MaxFound = 500

// Reason says why an enquiry may be a guest's.
type Reason string

// The reasons.
const (
	SameReference Reason = "reference"
	SameEmail     Reason = "email"
	SamePhone     Reason = "phone"
	SameName      Reason = "name"
	SimilarName   Reason = "similar_name"
	Linked        Reason = "linked"
	Corrected     Reason = "corrected"
	InThread      Reason = "in_thread"
	Mentioned     Reason = "mentioned"
)

// Match is one enquiry that a search found.
type Match struct {
	Enquiry enquiry.Enquiry
	Reason  Reason
	// Likely is false when it may well be someone else's: a namesake's, another
	// client's of the same agent, or one that only speaks of the guest.
	Likely bool
}

// Found is the result of a search, the closest matches first.
type Found struct {
	Matches []Match
	// More is set when there were over [MaxFound].
	More bool
}

// Find looks for a guest by email address, phone number, name or reference, and then
// for whatever shares the details of what it found. It reads the enquiries
// themselves and no index, so it sees spam and what came a moment ago.
func (s *Service) Find(ctx context.Context, scope tenant.Scope, typed string) (Found, error) {
	const maxLength = 300
	var problems fault.Fields
	typed = strings.TrimSpace(typed)
	if problems.Require("guest", typed, maxLength); problems != nil {
		return Found{}, problems.Err()
	}
	who := identityOf(typed)
	if who.isEmpty() {
		problems.Add("guest", "privacy.not_a_guest")
		return Found{}, problems.Err()
	}

	ctx = postgres.Heavy(ctx)
	former, err := s.formerContacts(ctx, scope)
	if err != nil {
		return Found{}, err
	}
	candidates, err := s.sift(ctx, scope, newSieve(who).byDetails, who.wasIn(former))
	if err != nil {
		return Found{}, err
	}
	var found Found
	err = s.scan(ctx, scope, candidates, func(page []enquiry.Enquiry, _ map[enquiry.ID]string) error {
		for _, e := range page {
			if reason := who.recognise(e); reason != "" && reason != SimilarName {
				found.add(Match{e, reason, true})
			} else if who.hadEmailOrPhone(former[e.ID]) {
				found.add(Match{e, Corrected, true})
			}
		}
		return nil
	})
	if err != nil {
		return Found{}, err
	}
	if err := s.markNamesakes(ctx, scope, found.Matches); err != nil {
		return Found{}, err
	}
	return s.widen(ctx, scope, who, found, former)
}

// markNamesakes leaves the choice to the owner, unless email addresses, numbers
// and links tie all that was found under a name into one person.
func (s *Service) markNamesakes(ctx context.Context, scope tenant.Scope, matches []Match) error {
	var loose []enquiry.Enquiry
	for _, match := range matches {
		if match.Reason == SameName {
			loose = append(loose, match.Enquiry)
		}
	}
	person := newIdentity()
	var tied []enquiry.ID
	for before := -1; len(loose) > 0 && len(tied) > before; {
		before = len(tied)
		linked, err := s.linkedTo(ctx, scope, tied)
		if err != nil {
			return err
		}
		loose = slices.DeleteFunc(loose, func(e enquiry.Enquiry) bool {
			ties := len(tied) == 0 || person.hasEmail(e.Email) || person.hasPhone(e.Phone) || slices.Contains(linked, e.ID)
			if ties {
				tied = append(tied, e.ID)
				person.learn("", e.Email, e.Phone)
			}
			return ties
		})
	}
	for i, match := range matches {
		matches[i].Likely = match.Reason != SameName || len(loose) == 0
	}
	return nil
}

// FindLike is [Service.Find] for the guest of one enquiry.
func (s *Service) FindLike(ctx context.Context, scope tenant.Scope, id enquiry.ID) (Found, error) {
	chosen, err := s.Chosen(ctx, scope, []enquiry.ID{id})
	if err != nil {
		return Found{}, err
	}
	ctx = postgres.Heavy(ctx)
	former, err := s.formerContacts(ctx, scope)
	if err != nil {
		return Found{}, err
	}
	return s.widen(ctx, scope, newIdentity(), Found{Matches: []Match{{chosen[0], SameReference, true}}}, former)
}

// widen goes one step from what was found, and no further: an agent's address must not lead to all their clients' kin.
func (s *Service) widen(ctx context.Context, scope tenant.Scope, who *identity, found Found, former formerContacts) (Found, error) {
	var known []enquiry.ID
	sure := true
	for _, match := range found.Matches {
		sure = sure && match.Likely
		known = append(known, match.Enquiry.ID)
		who.learn(match.Enquiry.Name, match.Enquiry.Email, match.Enquiry.Phone)
		who.learnFormer(former[match.Enquiry.ID])
	}
	linked, err := s.linkedTo(ctx, scope, known)
	if err != nil {
		return Found{}, err
	}
	candidates, err := s.sift(ctx, scope, newSieve(who).byAnyText, slices.Concat(linked, who.wasIn(former)))
	if err != nil {
		return Found{}, err
	}

	var uncertain Found
	err = s.scanWithThreads(ctx, scope, candidates, func(e enquiry.Enquiry, notes string, thread conversation.Thread) {
		switch reason := who.recognise(e); {
		case slices.Contains(known, e.ID):
		case slices.Contains(linked, e.ID):
			found.add(Match{e, Linked, sure})
		case (reason == SameEmail || reason == SamePhone) && who.hasName(e.Name):
			found.add(Match{e, reason, sure})
		case who.hadEmailOrPhone(former[e.ID]) && who.hasName(e.Name):
			found.add(Match{e, Corrected, sure})
		case who.wroteOrWasWrittenTo(thread) && who.hasName(e.Name):
			found.add(Match{e, InThread, sure})
		case reason != "":
			uncertain.add(Match{e, reason, false})
		case who.hadEmailOrPhone(former[e.ID]) || who.hadName(former[e.ID]):
			uncertain.add(Match{e, Corrected, false})
		case who.wroteOrWasWrittenTo(thread):
			uncertain.add(Match{e, InThread, false})
		case who.isMentionedIn(freeText(e)+notes) || who.isMentionedInThread(thread):
			uncertain.add(Match{e, Mentioned, false})
		}
	})
	for _, match := range uncertain.Matches {
		found.add(match)
	}
	found.More = found.More || uncertain.More
	return found, err
}

func (f *Found) add(match Match) {
	if f.More = f.More || len(f.Matches) == MaxFound; !f.More {
		f.Matches = append(f.Matches, match)
	}
}

// recognise returns the strongest reason in the enquiry's own details, or none.
func (who *identity) recognise(e enquiry.Enquiry) Reason {
	switch {
	case who.reference == e.Reference():
		return SameReference
	case who.hasEmail(e.Email):
		return SameEmail
	case who.hasPhone(e.Phone):
		return SamePhone
	case who.hasName(e.Name):
		return SameName
	case who.hasPartOfName(e.Name):
		return SimilarName
	}
	return ""
}

// freeText may use only what [sieve.byAnyText] reads.
func freeText(e enquiry.Enquiry) string {
	parts := append(make([]string, 0, 16), e.Name, e.Email, e.Phone, e.Message, e.Page)
	parts = append(parts, e.FileNames()...)
	if campaign := e.Campaign(); campaign != nil {
		parts = append(parts, campaign.Values()...)
	}
	if e.Mail != nil {
		parts = append(parts, e.Mail.From, e.Mail.ForwardedBy)
	}
	for _, answer := range e.Answers {
		parts = append(append(parts, answer.Values...), answer.Posted...)
	}
	return strings.Join(append(parts, ""), "\n")
}

// linkedTo returns the enquiries that a person has said are the same stay as one of these.
func (s *Service) linkedTo(ctx context.Context, scope tenant.Scope, ids []enquiry.ID) (linked []enquiry.ID, err error) {
	err = s.db.InHotel(ctx, scope, "find linked enquiries", func(tx postgres.HotelTx) error {
		return tx.Raw(`
			SELECT unnest(ARRAY[enquiry_id, primary_id]) FROM linked_duplicates
			WHERE primary_id IN (SELECT primary_id FROM linked_duplicates WHERE ARRAY[enquiry_id, primary_id] && ?::uuid[])`,
			postgres.Array(ids)).Scan(&linked).Error
	})
	return linked, err
}

func (s *Service) scanWithThreads(ctx context.Context, scope tenant.Scope, ids []enquiry.ID,
	visit func(e enquiry.Enquiry, notes string, thread conversation.Thread),
) error {
	return s.scan(ctx, scope, ids, func(page []enquiry.Enquiry, notes map[enquiry.ID]string) error {
		return conversation.EachThread(ctx, s.db, scope, page, func(e enquiry.Enquiry, thread conversation.Thread) error {
			visit(e, notes[e.ID], thread)
			return nil
		})
	})
}

// scan visits the enquiries with their notes, oldest first, and holds no transaction while it does.
func (s *Service) scan(ctx context.Context, scope tenant.Scope, ids []enquiry.ID, visit func(page []enquiry.Enquiry, notes map[enquiry.ID]string) error) error {
	const pageSize = 500
	for part := range slices.Chunk(ids, pageSize) {
		var page []enquiry.Enquiry
		var notes map[enquiry.ID]string
		err := s.db.InHotel(ctx, scope, "scan enquiries", func(tx postgres.HotelTx) (err error) {
			if notes, err = loadNotes(tx, "enquiry_id = ANY(?)", postgres.Array(part)); err != nil {
				return err
			}
			return tx.Order("id").Find(&page, "id = ANY(?)", postgres.Array(part)).Error
		})
		if err != nil {
			return err
		}
		if err := visit(page, notes); err != nil {
			return err
		}
	}
	return nil
}
