package formatting

import (
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// numberNode is a pattern, or one literal character if that is empty.
type numberNode struct {
	// pattern is in upper case, with D as "." and G as ",". text is as it was written.
	pattern, text string
}

// numberTemplate is a template such as FM9,990.00, with what its patterns add up to.
type numberTemplate struct {
	nodes []numberNode
	has   map[string]bool
	// The places before the point, after it, and after a V.
	whole, fraction, shift int
	// firstZero is the first whole place that a 0 pads, or -1. zerosEnd counts the places up to the last 0.
	firstZero, zerosEnd int
	// signPlace is how many whole places precede an S, or -1 if it follows the point.
	signPlace int
}

var numberPatterns = strings.Fields("9 0 . , B C D EEEE FM G L MI PL PR RN SG SP S TH V")

// conflicts has, for a pattern, those that must not come before it and the complaint if one does.
var conflicts = map[string][]struct{ earlier, message string }{
	"9":  {{"PR", `"9" must be ahead of "PR"`}},
	"0":  {{"PR", `"0" must be ahead of "PR"`}},
	".":  {{".", "multiple decimal points"}, {"V", `cannot use "V" and decimal point together`}},
	"V":  {{".", `cannot use "V" and decimal point together`}},
	"S":  {{"S", `cannot use "S" twice`}, {"PL MI SG PR", `cannot use "S" and "PL"/"MI"/"SG"/"PR" together`}},
	"MI": {{"S", `cannot use "S" and "MI" together`}},
	"PL": {{"S", `cannot use "S" and "PL" together`}},
	"SG": {{"S", `cannot use "S" and "SG" together`}},
	"PR": {{"S PL MI SG", `cannot use "PR" and "S"/"PL"/"MI"/"SG" together`}},
	"EEEE": {
		{"EEEE", `cannot use "EEEE" twice`},
		{"B FM S PR MI PL SG RN V", `"EEEE" is incompatible with other formats`},
	},
}

func parseNumberTemplate(text string) (*numberTemplate, error) {
	t := &numberTemplate{has: map[string]bool{}, firstZero: -1, signPlace: -1}
	for text != "" {
		n := leadingNumberPattern(text)
		if n.pattern == "" {
			var literal string
			literal, text, _ = cutLiteral(text)
			for _, r := range literal {
				t.nodes = append(t.nodes, numberNode{text: string(r)})
			}
			continue
		}
		if err := t.check(n.pattern); err != nil {
			return nil, err
		}
		t.add(n)
		text = text[len(n.text):]
	}
	return t, nil
}

func leadingNumberPattern(text string) numberNode {
	for _, pattern := range numberPatterns {
		switch found, _ := cutAny(text, pattern, strings.ToLower(pattern)); {
		case found == "":
		case pattern == "D":
			return numberNode{".", found}
		case pattern == "G":
			return numberNode{",", found}
		default:
			return numberNode{pattern, found}
		}
	}
	return numberNode{}
}

func (t *numberTemplate) check(pattern string) error {
	if t.has["EEEE"] && pattern != "EEEE" {
		return sqlerr.New(sqlerr.SyntaxError, `"EEEE" must be the last pattern used`)
	}
	for _, conflict := range conflicts[pattern] {
		for earlier := range strings.FieldsSeq(conflict.earlier) {
			if t.has[earlier] {
				return sqlerr.New(sqlerr.SyntaxError, "%s", conflict.message)
			}
		}
	}
	return nil
}

func (t *numberTemplate) add(n numberNode) {
	switch isDigit := n.pattern == "9" || n.pattern == "0"; {
	case n.pattern == "9" && t.has["V"]:
		t.shift++
	case isDigit && t.has["."]:
		t.fraction++
	case isDigit:
		if n.pattern == "0" && t.firstZero < 0 {
			t.firstZero = t.whole
		}
		t.whole++
	case n.pattern == "S" && !t.has["."]:
		t.signPlace = t.whole
	}
	if n.pattern == "0" {
		t.zerosEnd = t.whole + t.fraction
	}
	t.nodes, t.has[n.pattern] = append(t.nodes, n), true
}

// placesMinus reports whether a pattern says where a minus sign goes.
func (t *numberTemplate) placesMinus() bool { return t.has["MI"] || t.has["SG"] }
