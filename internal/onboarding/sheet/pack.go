package sheet

import (
	"encoding/base64"
	"encoding/json"
	"slices"
)

// Pack returns the sheet as text that a form carries unchanged, and at no more than a third more.
func (s Sheet) Pack() string {
	plain, _ := json.Marshal(s) // it holds only text and numbers
	return base64.RawURLEncoding.EncodeToString(plain)
}

// Unpack undoes [Sheet.Pack]. The text has been through a browser, so the limits apply again.
func Unpack(packed string) (s Sheet, err error) {
	plain, err := base64.RawURLEncoding.DecodeString(packed)
	if err == nil {
		err = json.Unmarshal(plain, &s)
	}
	if err != nil || len(s.Rows) == 0 || len(s.Rows) > MaxRows || slices.ContainsFunc(s.Rows, func(r Row) bool { return r.Cells == nil }) {
		return Sheet{}, refuse("sheet.lost").Because(err)
	}
	return s, nil
}
