package sheet

import (
	"archive/zip"
	"bytes"
	"slices"

	"github.com/xuri/excelize/v2"
)

// readWorkbook reads the one visible worksheet that lists hotels. Others, such
// as instructions or the lists behind drop-downs, are passed over.
func readWorkbook(data []byte) (Sheet, error) {
	if err := checkUnzippedSize(data); err != nil {
		return Sheet{}, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil || len(book.GetSheetList()) == 0 {
		return Sheet{}, refuse("sheet.not_a_workbook")
	}
	defer book.Close()

	var best table
	var bestName string
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		found, err := readWorksheet(book, name)
		switch {
		case err != nil:
			return Sheet{}, err
		case len(found.rows) > 0 && len(best.rows) > 0:
			return Sheet{}, refuse("sheet.two_tables", "First", bestName, "Second", name)
		case len(found.rows) > 0, len(best.rows) == 0 && found.header.known() > best.header.known():
			best, bestName = found, name
		}
	}
	if err := best.header.check(); err != nil {
		return Sheet{}, err
	}
	if err := best.fillMerged(book, bestName); err != nil {
		return Sheet{}, err
	}
	return best.sheet(), nil
}

// checkUnzippedSize trusts the archive's directory, as archive/zip fails on a member that is longer.
func checkUnzippedSize(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return refuse("sheet.not_a_workbook")
	}
	room := uint64(maxUnzipped)
	for _, member := range archive.File {
		if member.UncompressedSize64 > room {
			return refuse("sheet.too_large_unzipped", "Max", maxUnzipped>>20)
		}
		room -= member.UncompressedSize64
	}
	return nil
}

// readWorksheet returns a table with no rows when the worksheet has no header.
func readWorksheet(book *excelize.File, name string) (found table, err error) {
	rows, err := book.Rows(name)
	if err != nil {
		return table{}, refuse("sheet.not_a_workbook")
	}
	defer rows.Close()
	for number, tried := 1, 0; tried < headerDepth && rows.Next(); number++ {
		cells, err := rows.Columns()
		switch {
		case err != nil:
			return table{}, refuse("sheet.not_a_workbook")
		case found.header.complete():
			if err := found.add(number, cells, ""); err != nil {
				return table{}, err
			}
		case !isBlank(cells):
			if h := parseHeader(cells); h.complete() || h.known() > found.header.known() {
				found.header = h
			}
			if !found.header.complete() {
				tried++
			}
		}
	}
	if rows.Error() != nil {
		return table{}, refuse("sheet.not_a_workbook")
	}
	return found, nil
}

// fillMerged gives a cell that was merged downwards, as for an owner of several
// hotels, to every row that it spans. The file has it in the first alone.
func (t *table) fillMerged(book *excelize.File, name string) error {
	merged, err := book.GetMergeCells(name, true)
	if err != nil {
		return refuse("sheet.not_a_workbook")
	}
	for _, area := range merged {
		left, top, _ := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, _ := excelize.CellNameToCoordinates(area.GetEndAxis())
		first, found := slices.BinarySearchFunc(t.rows, top, func(row Row, number int) int { return row.Number - number })
		if !found || left < 1 || left > len(t.header.columns) {
			continue
		}
		column := t.header.columns[left-1]
		text, filled := t.rows[first].Cells[column]
		for at := first + 1; filled && at < len(t.rows) && t.rows[at].Number <= bottom; at++ {
			if own := t.rows[at].Cells[column]; own != "" && own != text && column == AlertEmails {
				t.rows[at].Cells[column] = text + ", " + own
			} else {
				t.rows[at].Cells[column] = text
			}
		}
	}
	return nil
}
