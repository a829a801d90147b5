package grammar

import "testing"

// A clause without one of the banHints is not read, so a wording without one would never count.
func TestEveryWordingOfABanHoldsAHint(t *testing.T) {
	wordings := map[string]pattern{
		"negative order":         either{withoutCue, bareNot, englishCue},
		"Chinese negative order": either{chineseNegativeCues, chineseConsentFirst},
	}
	for _, f := range frames {
		wordings[f.name] = seq{f.before, f.between, f.after}
	}
	for name, wording := range wordings {
		if text, found := matchWithoutHint(wording); found {
			t.Errorf("%s: %q holds no hint", name, text)
		}
	}
}

// matchWithoutHint returns the cues of a text that p matches and that holds no hint, if there is one.
func matchWithoutHint(p pattern) (cues string, found bool) {
	switch p := p.(type) {
	case words:
		for _, cue := range p {
			if !banHints.in(cue) {
				return cue + " ", true
			}
		}
		return "", false
	case seq:
		for _, part := range p {
			more, found := matchWithoutHint(part)
			if !found {
				return "", false
			}
			cues += more
		}
		return cues, true
	case either:
		for _, choice := range p {
			if cues, found := matchWithoutHint(choice); found {
				return cues, true
			}
		}
		return "", false
	case later:
		return matchWithoutHint(either(p))
	case has:
		return matchWithoutHint(either(p))
	case ahead:
		return matchWithoutHint(either(p))
	case inClause:
		return matchWithoutHint(either(p))
	}
	return "", true // The other patterns need no particular words.
}
