package enquiry

import (
	"context"
	"fmt"
	"slices"

	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// filePiece is a part of a stored file.
type filePiece struct {
	HotelID   tenant.HotelID
	EnquiryID ID
	FileID    attachment.ID
	Position  int
	Content   []byte
}

// FileStore commits files with the enquiry or message that they belong to, within the hotel's
// quota. It has a connection of its own, so that no other guest waits for the bytes.
type FileStore struct {
	db, lane *postgres.DB
	writer   *attachment.Writer
	locked   postgres.LockQueue
	quota    int64
}

// NewFileStore returns one in which each hotel may have quota bytes.
func NewFileStore(db *postgres.DB, quota int64) *FileStore {
	return &FileStore{db: db, lane: db.Lane(1, 0, "SET lock_timeout = '10ms'"), writer: attachment.NewWriter(), quota: quota}
}

// Close releases the connection.
func (f *FileStore) Close() { _ = f.lane.Close() }

// InHotel runs store in a transaction, and tells it which of the uploads there is room for. Store returns the
// enquiry that they are to be kept under, or the zero id if nothing is to be kept, as for a replay. It runs again if it meets a lock.
// With no room for an essential upload nothing is stored, and the error is [fault.Unavailable].
func (f *FileStore) InHotel(ctx context.Context, scope tenant.Scope, doing string, uploads []attachment.Upload,
	store func(postgres.HotelTx, attachment.Set) (ID, error),
) error {
	storeWhole := func(tx postgres.HotelTx, fitting attachment.Set) (ID, error) {
		of, err := store(tx, fitting)
		isLacking := func(u attachment.Upload) bool { return u.Essential && !slices.Contains(fitting.Files, u.File) }
		if err == nil && !of.IsZero() && slices.ContainsFunc(uploads, isLacking) {
			err = postgres.Unavailable(fmt.Errorf("the file quota of hotel %s is full", scope.Hotel))
		}
		return of, err
	}
	all := attachment.Fit(uploads, f.quota)
	if len(all.Files) == 0 {
		return f.db.InHotel(ctx, scope, doing, func(tx postgres.HotelTx) error {
			_, err := storeWhole(tx, all)
			return err
		})
	}
	return f.inTurn(ctx, scope.Hotel, func(ctx context.Context, turn attachment.Turn) error {
		return f.lane.InHotel(ctx, scope, doing, func(tx postgres.HotelTx) error {
			room, err := f.room(tx, scope.Hotel, attachment.TotalSize(all.Files))
			if err != nil {
				return err
			}
			fitting := attachment.Fit(uploads, room)
			of, err := storeWhole(tx, fitting)
			if err != nil || of.IsZero() {
				return err
			}
			return writeFiles(tx, turn, scope.Hotel, of, uploads, fitting.Files)
		})
	})
}

// insert is [Committer.commit] for a guest's enquiry with files. Those that are over the quota are left out of e.
func (f *FileStore) insert(ctx context.Context, e *Enquiry, uploads []attachment.Upload) error {
	return f.inTurn(ctx, e.HotelID, func(ctx context.Context, turn attachment.Turn) error {
		return f.lane.AcrossHotels(ctx, "store an enquiry with files", func(tx postgres.UnscopedTx) error {
			wanted := attachment.TotalSize(e.Files)
			if e.Honeypot {
				wanted = 0 // likely spam does not push out other spam
			}
			room, err := f.room(tx, e.HotelID, wanted)
			if err != nil {
				return err
			}
			e.KeepFilesWithin(room, attachment.QuotaFull)
			inserted, err := insertAll(tx, []*Enquiry{e})
			if err != nil {
				return err
			}
			if !inserted[e.ID] {
				return keyTaken()
			}
			return writeFiles(tx, turn, e.HotelID, e.ID, uploads, e.Files)
		})
	})
}

// inTurn has an upload that meets a lock give up its turn, and wait where it holds up no other hotel's.
func (f *FileStore) inTurn(ctx context.Context, hotel tenant.HotelID, commit func(context.Context, attachment.Turn) error) error {
	try := func() error { return f.writer.InTurn(ctx, commit) }
	return f.locked.Do(context.WithoutCancel(ctx), hotel, try, try)
}

// writeFiles stores the content of those uploads that are among the files.
func writeFiles(tx postgres.Tx, turn attachment.Turn, hotel tenant.HotelID, of ID, uploads []attachment.Upload, files []attachment.File) error {
	// The hotel's locks are all taken. What is left is brief, such as the lock for making a table longer.
	if err := tx.Exec(`SET LOCAL lock_timeout = 0`).Error; err != nil {
		return err
	}
	for _, upload := range uploads {
		if !slices.Contains(files, upload.File) {
			continue
		}
		err := turn.Write(upload, func(position int, piece []byte) error {
			return tx.Create(&filePiece{hotel, of, upload.ID, position, piece}).Error
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// room returns what is left of the quota, after making room for the wanted bytes where it can.
// A hotel's uploads take turns from here until they commit, in every process, so that the quota is exact.
func (f *FileStore) room(tx postgres.Tx, hotel tenant.HotelID, wanted int64) (int64, error) {
	if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtextextended(?, 0))`, "files of "+hotel.String()).Error; err != nil {
		return 0, err
	}
	used, err := fileBytes(tx, hotel)
	room := f.quota - used
	if err != nil || wanted == 0 || wanted <= room {
		return room, err
	}
	freed, err := dropFilesOfSpam(tx, hotel, wanted-room)
	return room + freed, err
}

func fileBytes(tx postgres.Tx, hotel tenant.HotelID) (used int64, err error) {
	err = tx.Raw(`SELECT coalesce(sum(octet_length(content)), 0) FROM file_pieces WHERE hotel_id = ?`, hotel).Scan(&used).Error
	return used, err
}

// dropFilesOfSpam frees at least the bytes that are lacking, or nothing. Held enquiries keep their files, since
// they may be released, but only while nobody else needs the room: a flood of spam must not cost a guest hers.
func dropFilesOfSpam(tx postgres.Tx, hotel tenant.HotelID, lacking int64) (freed int64, err error) {
	const maxDropped = 200
	var held []Enquiry
	err = tx.Raw(`
		SELECT hotel_id, id, files, files_left_out, left_out_reasons FROM enquiries
		WHERE hotel_id = ? AND spam AND status <> ? AND files IS NOT NULL
		ORDER BY id LIMIT ? FOR NO KEY UPDATE SKIP LOCKED`, hotel, Booked, maxDropped).Scan(&held).Error
	enough := 0
	for ; enough < len(held) && freed < lacking; enough++ {
		freed += attachment.TotalSize(held[enough].Files)
	}
	if err != nil || freed < lacking {
		return 0, err
	}
	for _, e := range held[:enough] {
		// The files of its messages stay.
		own := postgres.Column(e.Files, func(file attachment.File) attachment.ID { return file.ID })
		e.KeepFilesWithin(0, attachment.QuotaFull)
		if err := tx.Model(&e).Select("files", "files_left_out", "left_out_reasons").Updates(&e).Error; err != nil {
			return 0, err
		}
		if err := tx.Where("hotel_id = ? AND enquiry_id = ? AND file_id = ANY(?)", hotel, e.ID, own).Delete(&filePiece{}).Error; err != nil {
			return 0, err
		}
	}
	return freed, nil
}
