package chrome

import (
	"slices"
	"testing"
)

func TestTheLastListOfFeaturesHasThemAll(t *testing.T) {
	got := joinFeatures([]string{"--disable-features=A,B", "--enable-features=C", "--lang=de", "--disable-features=D"})
	if want := []string{"--enable-features=C", "--lang=de", "--disable-features=A,B,D"}; !slices.Equal(got[1:], want) {
		t.Errorf("got %q", got)
	}
}
