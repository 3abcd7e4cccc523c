package table

import (
	"encoding/csv"
	"strings"
	"unicode"
)

// CSV writes rows as a spreadsheet can safely open them: a cell that it would run as a formula gets a leading
// apostrophe, and a signed number stays a number.
func CSV(rows [][]string) string {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	for _, row := range rows {
		safe := make([]string, len(row))
		for index, cell := range row {
			if safe[index] = cell; isFormula(cell) {
				safe[index] = "'" + cell
			}
		}
		_ = writer.Write(safe) // a strings.Builder takes anything
	}
	writer.Flush()
	return strings.TrimSuffix(text.String(), "\n")
}

func isFormula(cell string) bool {
	cell = strings.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	if strings.ContainsAny(cell[:min(1, len(cell))], "+-") {
		amount := strings.TrimFunc(cell[1:], func(r rune) bool { return r == '%' || r == ' ' || unicode.Is(unicode.Sc, r) })
		mantissa, exponent, _ := strings.Cut(strings.ToLower(amount), "e")
		return strings.Trim(mantissa, "0123456789., ") != "" || strings.Trim(strings.TrimLeft(exponent, "+-"), "0123456789") != "" || mantissa == "" && amount != ""
	}
	return strings.IndexAny(cell, "=@＝＋－＠") == 0
}
