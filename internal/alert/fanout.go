package alert

import (
	"slices"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

// FanOut is the dispatch step that copies each enquiry that is owed an alert to each
// recipient of its form. It may see an enquiry again, and takes the same few statements
// for a batch of any size.
func (s *Service) FanOut(tx postgres.Tx, batch []enquiry.Enquiry) (err error) {
	defer fault.Wrap(&err, "fan out alerts")
	topics := make([]topic, len(batch))
	for i, e := range batch {
		topics[i].Enquiry = e
	}
	return s.fanOut(tx, topics)
}

func (s *Service) fanOut(tx postgres.Tx, topics []topic) error {
	topics = slices.DeleteFunc(topics, func(t topic) bool { return !t.owed() })
	if len(topics) == 0 {
		return nil
	}
	batch := make([]enquiry.Enquiry, len(topics))
	for i, t := range topics {
		batch[i] = t.Enquiry
	}
	hotels, copies, err := loadStanding(tx, batch)
	if err != nil {
		return err
	}
	var fresh []Alert
	for _, t := range topics {
		had := copies[t.ID].of(t)
		for _, recipient := range hotels[t.HotelID].RecipientsOf(t.Form) {
			if state := had.latest(recipient).State; state != Accepted && !state.Unsent() {
				fresh = append(fresh, t.copyFor(recipient, len(had) > 0, t.PastBudget || had.inDigest()))
			}
		}
	}
	return s.create(tx, fresh)
}
