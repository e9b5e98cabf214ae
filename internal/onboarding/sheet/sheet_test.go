package sheet_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/onboarding/sheet"
)

type cells = map[sheet.Column]string

const clean = "name,alert_emails,timezone\n" +
	"Pension Grünwald,\"a@gruen.example, b@gruen.example\",Europe/Berlin\n" +
	"Casa Limón,hola@limon.example,\n"

func cleanCells() []cells {
	return []cells{
		{sheet.Name: "Pension Grünwald", sheet.AlertEmails: "a@gruen.example, b@gruen.example", sheet.Timezone: "Europe/Berlin"},
		{sheet.Name: "Casa Limón", sheet.AlertEmails: "hola@limon.example"},
	}
}

func cellsOf(s sheet.Sheet) (all []cells) {
	for _, row := range s.Rows {
		all = append(all, row.Cells)
	}
	return all
}

func read(t *testing.T, file string) sheet.Sheet {
	t.Helper()
	s, err := sheet.Read(strings.NewReader(file))
	require.NoError(t, err)
	return s
}

func encoded(t *testing.T, in encoding.Encoding, text string) string {
	t.Helper()
	data, err := in.NewEncoder().String(text)
	require.NoError(t, err)
	return data
}

// workbook returns a file of the rows, after any further changes.
func workbook(t testing.TB, rows [][]string, changes ...func(*excelize.File) error) string {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	for _, change := range changes {
		require.NoError(t, change(book))
	}
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	return file.String()
}

func addSheet(name string, rows ...[]string) func(*excelize.File) error {
	return func(book *excelize.File) error {
		_, err := book.NewSheet(name)
		for i := 0; err == nil && i < len(rows); i++ {
			err = book.SetSheetRow(name, fmt.Sprint("A", i+1), &rows[i])
		}
		return err
	}
}

func cleanRows() [][]string {
	rows, _ := csv.NewReader(strings.NewReader(clean)).ReadAll()
	return rows
}

func TestASheetAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	t.Parallel()
	with := func(separator string) string {
		return strings.ReplaceAll(strings.ReplaceAll(clean, ",", separator), separator+" ", ", ")
	}
	headed := func(header string) string { return strings.Replace(clean, "name,alert_emails,timezone", header, 1) }
	for name, file := range map[string]string{
		"clean":                  clean,
		"byte-order mark":        "\uFEFF" + clean,
		"UTF-16 LE with tabs":    encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), with("\t")),
		"UTF-16 BE":              encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"Windows line ends":      strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac line ends":      strings.ReplaceAll(clean, "\n", "\r"),
		"no last line end":       strings.TrimSpace(clean),
		"semicolons":             with(";"),
		"a separator line":       "sep=;\n" + with(";"),
		"a title":                "\"Spring, 2027: the \"new\" ones;;\n;;\n\n" + with(";"),
		"empty rows":             strings.ReplaceAll(clean, "\n", "\n,,\n\n"),
		"comments":               "# from sales\n" + clean + "# the end\n",
		"padding":                strings.NewReplacer(",\"", " , \"", "\",", "\" , ", "Casa Limón", "\u00a0Casa Limón\u200b").Replace(clean),
		"decomposed accents":     norm.NFD.String(clean),
		"cells kept as text":     strings.Replace(clean, "Casa Limón", `"=""Casa Limón"""`, 1),
		"other headings":         headed("HOTEL NAME *,Alert e-mail address(es),Time Zone (IANA)"),
		"German headings":        headed("Hotel,E-Mail,Zeitzone"),
		"a heading on two lines": headed("Name,\"Alert\nemails\",Timezone"),
		"the header again":       strings.Replace(clean, "Casa", "name,alert_emails,timezone\nCasa", 1),
		"a remark on its own":    headed("name,alert_emails,timezone,notes") + ",,,ring them first\n",
		"a column a recipient": "Name,Email 1,Email 2,Zone\n" +
			"Pension Grünwald,a@gruen.example,b@gruen.example,Europe/Berlin\nCasa Limón,,hola@limon.example\n",
		"a workbook":              workbook(t, cleanRows()),
		"a workbook with a title": workbook(t, append([][]string{{"New hotels"}, {}}, cleanRows()...)),
		"a workbook with notes":   workbook(t, [][]string{{"Fill in the next sheet"}}, addSheet("Hotels", cleanRows()...)),
		"a hidden old sheet": workbook(t, cleanRows(), addSheet("Old", cleanRows()...),
			func(book *excelize.File) error { return book.SetSheetVisible("Old", false) }),
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, cleanCells(), cellsOf(read(t, file))) })
	}
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	t.Parallel()
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: 101 << 20})
	require.NoError(t, err)
	require.NoError(t, archive.Close())

	for name, c := range map[string]struct{ file, says string }{
		"Windows-1252":          {encoded(t, charmap.Windows1252, clean), "CSV UTF-8"},
		"the same after a mark": {"\uFEFF" + encoded(t, charmap.Windows1252, clean), "CSV UTF-8"},
		"UTF-16 with no mark":   {encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "name,email\nA,a@a.example"), "CSV UTF-8"},
		"empty":                 {"", "No header"},
		"no header":             {"Casa Limón,hola@limon.example\n", "No header"},
		"the template":          {sheet.Template, "no hotels below the header"},
		"a missing column":      {"name;country\nCasa;ES\n", "no column alert_emails"},
		"a column twice":        {"name,email,Land,land\nCasa,a@a.example,ES,PT\n", "“Land” and “land” both mean country"},
		"a quote left open":     {"name,email,notes\n\nA,a@a.example,\"ring\nB,b@b.example,\n", "Row 3 has a cell that starts with a quotation mark"},
		"a huge cell":           {"name,email\n" + strings.Repeat("x", 7000) + ",a@a.example\n", "Row 2, column name"},
		"too many rows":         {"name,email\n" + strings.Repeat("A,a@a.example\n", sheet.MaxRows+1), "more than 10,000 rows"},
		"too many bytes":        {strings.Repeat("x", sheet.MaxBytes+1), "larger than 10 MB"},
		"too much unzipped":     {bomb.String(), "more than 100 MB"},
		"an old workbook":       {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "old .xls"},
		"half a workbook":       {workbook(t, cleanRows())[:900], "damaged"},
		"two sheets of hotels":  {workbook(t, cleanRows(), addSheet("June", cleanRows()...)), "“Sheet1” and “June”"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := sheet.Read(strings.NewReader(c.file))
			require.ErrorContains(t, err, c.says)
			assert.True(t, fault.Is(err, fault.Invalid))
		})
	}
}

func TestEmptyRowsDoNotCountTowardsTheLimit(t *testing.T) {
	t.Parallel()
	assert.Len(t, read(t, "name,email\n"+strings.Repeat("A,a@a.example\n,\n", sheet.MaxRows)).Rows, sheet.MaxRows)
}

func TestRowsHaveTheNumbersThatASpreadsheetShows(t *testing.T) {
	t.Parallel()
	for _, file := range []string{
		"Title\n\nname,email\nA,\"a@a.example\nb@a.example\"\n\nB,b@b.example\n",
		workbook(t, [][]string{{"Title"}, {}, {"name", "email"}, {"A", "a@a.example\nb@a.example"}, {}, {"B", "b@b.example"}}),
	} {
		rows := read(t, file).Rows
		require.Len(t, rows, 2)
		assert.Equal(t, []int{4, 6}, []int{rows[0].Number, rows[1].Number})
	}
}

func TestNamesThatLookLikeSyntaxAreKept(t *testing.T) {
	t.Parallel()
	rows := read(t, "name,email\nHotel \"Sonne\",a@a.example\n#1 Hostel,b@b.example\n# 9 Rooms,c@c.example\nName,d@d.example\n").Rows
	var names []string
	for _, row := range rows {
		names = append(names, row.Cells[sheet.Name])
	}
	assert.Equal(t, []string{`Hotel "Sonne"`, "#1 Hostel", "# 9 Rooms", "Name"}, names)
}

func TestWhatIsLeftOutIsReported(t *testing.T) {
	t.Parallel()
	s := read(t, "Name,Owner,Owner email,Rooms,Alert emails\nA,Ann,ann@a.example,12,a@a.example,b@a.example\n")
	assert.Equal(t, []string{"Owner", "Rooms"}, s.Ignored, "the plain heading outranks the vague one")
	assert.Equal(t, "ann@a.example", s.Rows[0].Cells[sheet.OwnerEmail])
	assert.Equal(t, "b@a.example", s.Rows[0].Stray)
}

func TestACellMergedDownwardsFillsEachRow(t *testing.T) {
	t.Parallel()
	rows := [][]string{{"name", "email", "owner"}, {"A", "a@a.example", "ann@a.example"}, {"B", "b@b.example"}, {"C", "c@c.example"}}
	s := read(t, workbook(t, rows, func(book *excelize.File) error { return book.MergeCell("Sheet1", "C2", "C3") }))
	assert.Equal(t, "ann@a.example", s.Rows[1].Cells[sheet.OwnerEmail])
	assert.Empty(t, s.Rows[2].Cells[sheet.OwnerEmail])
}

func TestAnyNamesSurviveAnySeparatorAndThePreview(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.StringMatching(`[A-Zışğ][a-zé ,;|"'\t\n]{0,12}[a-z"]`), 1, 8).Draw(t, "names")
		var file bytes.Buffer
		writer := csv.NewWriter(&file)
		writer.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator")
		records, want := [][]string{{"alert_emails", "name"}}, []cells{}
		for _, name := range names {
			records = append(records, []string{"a@a.example", name})
			want = append(want, cells{sheet.AlertEmails: "a@a.example", sheet.Name: name})
		}
		require.NoError(t, writer.WriteAll(records))

		s, err := sheet.Read(&file)
		require.NoError(t, err)
		s, err = sheet.Unpack(s.Pack())
		require.NoError(t, err)
		require.Equal(t, want, cellsOf(s))
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{clean, "\xFF\xFEn\x00", "name;email\n\"a\" ;b\"\n", workbook(f, cleanRows())} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		s, err := sheet.Read(bytes.NewReader(file))
		if err != nil {
			require.True(t, fault.Is(err, fault.Invalid), "every refusal has a message: %v", err)
			return
		}
		require.NotEmpty(t, s.Rows)
		for i := 1; i < len(s.Rows); i++ {
			require.Greater(t, s.Rows[i].Number, s.Rows[i-1].Number)
		}
	})
}
