package privacy

import (
	"database/sql"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

// stretch is the enquiries with ids above one and up to another, which one transaction reads.
type stretch struct {
	tx          postgres.HotelTx
	after, upTo enquiry.ID
}

// textRow is an enquiry's id and some columns. GORM's way of filling a struct would take longer than all the rest of a search.
type textRow struct {
	id      enquiry.ID
	columns []string
}

func (s stretch) all() (ids []enquiry.ID, err error) {
	err = s.tx.Raw(`SELECT id FROM enquiries WHERE id > ? AND id <= ?`, s.after, s.upTo).Scan(&ids).Error
	return ids, err
}

// passing runs a query that takes the stretch's bounds and selects [textRow]s, and returns
// the ids of those that pass. It tests some rows while it reads the next.
func (s stretch) passing(query string, test func(id enquiry.ID, columns []string) (bool, error)) (ids []enquiry.ID, err error) {
	rows, err := s.tx.Raw(query, s.after, s.upTo).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	batches := make(chan []textRow, 2)
	var reading errgroup.Group
	reading.Go(func() error {
		defer close(batches)
		return readBatches(rows, batches)
	})
	defer func() {
		for range batches { // After a failure, this lets the reader end.
		}
		err = errors.Join(err, reading.Wait(), rows.Err())
	}()
	for batch := range batches {
		for _, row := range batch {
			if passes, err := test(row.id, row.columns); err != nil {
				return nil, err
			} else if passes {
				ids = append(ids, row.id)
			}
		}
	}
	return ids, nil
}

func readBatches(rows *sql.Rows, batches chan<- []textRow) error {
	const size = 32 // rows can have 256 KiB each
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	places, batch := make([]any, len(names)), make([]textRow, 0, size)
	for rows.Next() {
		batch = append(batch, textRow{columns: make([]string, len(names)-1)})
		row := &batch[len(batch)-1]
		places[0] = &row.id
		for i := range row.columns {
			places[i+1] = &row.columns[i]
		}
		if err := rows.Scan(places...); err != nil {
			return err
		}
		if len(batch) == size {
			batches <- batch
			batch = make([]textRow, 0, size)
		}
	}
	batches <- batch
	return nil
}
