package note

import (
	"regexp"
	"slices"
	"strings"
)

// A match takes up to the path's length times the bytes that follow a *, for
// each form. These bounds keep that near a millisecond for the longest path.
const (
	maxGlobForms      = 64
	maxGlobWildBytes  = 512
	maxGlobExtraBytes = 4096 // that the forms may hold beyond the pattern
)

// globToken is an escape, a class, a part of {a,b}, or a run of anything else.
var globToken = regexp.MustCompile(`\\.|\[[!^]?\]?(?:\\.|[^\]\\])*\]|[{},]|[^\\\[{},]+`)

// globForms returns the patterns without braces that a valid pattern stands
// for, or nil if they are too costly.
func globForms(pattern string) []string {
	forms := []string{pattern}
	if strings.ContainsAny(pattern, "{[") {
		forms, _ = expand(globToken.FindAllString(pattern, -1), false)
	}
	size, wild := 0, 0
	for i, form := range forms {
		size += len(form)
		_, tail, _ := strings.Cut(form, "*")
		wild += len(tail)
		// The matcher lets "a/**" match "a", so "a/*/**" would grant the notes in a itself.
		if strings.HasSuffix(form, "/**") {
			forms[i] += "/*"
		}
	}
	if wild > maxGlobWildBytes || size > len(pattern)+maxGlobExtraBytes {
		return nil
	}
	return forms
}

// expand reads tokens up to the end or, inBraces, up to a comma or the closing
// brace. It gives up with nil as soon as there are too many forms.
func expand(tokens []string, inBraces bool) (forms, rest []string) {
	forms = []string{""}
	for len(tokens) > 0 && (!inBraces || tokens[0] != "," && tokens[0] != "}") {
		var choices []string
		if tokens[0] != "{" {
			choices = []string{withinName(tokens[0])}
		} else {
			for len(tokens) > 0 && tokens[0] != "}" {
				var more []string
				more, tokens = expand(tokens[1:], true)
				choices = append(choices, more...)
			}
		}
		if len(tokens) == 0 || len(forms)*len(choices) > maxGlobForms {
			return nil, nil
		}
		tokens = tokens[1:]
		starts := slices.Clone(forms)
		forms = forms[:0]
		for _, start := range starts {
			for _, choice := range choices {
				forms = append(forms, start+choice)
			}
		}
	}
	return forms, tokens
}

// withinName keeps a class such as [!_] from matching a slash, and so from
// reaching into a folder.
func withinName(token string) string {
	if !strings.HasPrefix(token, "[!") && !strings.HasPrefix(token, "[^") {
		return token
	}
	if members, ok := strings.CutSuffix(token, "-]"); ok && !strings.HasSuffix(members, `\`) {
		return members + `\-/]`
	}
	return strings.TrimSuffix(token, "]") + "/]"
}
