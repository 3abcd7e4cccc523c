package table

import "testing"

func TestFormulasStayTextAndNumbersStayNumbers(t *testing.T) {
	for cell, formula := range map[string]bool{
		"=1+1": true, "@SUM(A1)": true, "+cmd": true, "-1+2": true, "\t=1": true, "-e": true, "＝1": true, "+1 (555) 123": true,
		"-5": false, "+3.5%": false, "-$1,200.50": false, "-1e-9": false, "-": false, "01620": false, "a=b": false, "": false,
	} {
		if isFormula(cell) != formula {
			t.Errorf("isFormula(%q) is not %v", cell, formula)
		}
	}
}
