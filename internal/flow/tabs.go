package flow

// Tabs translates between a session's numbers of tabs and a flow's, where the tab that it begins in is 1 and
// those that it opens follow.
type Tabs struct {
	// First is the session's number of the tab that the flow begins in, and Newest the highest given out by then.
	First, Newest int
}

// InFlow returns 0 for a tab that the flow knows nothing of.
func (t Tabs) InFlow(number int) int {
	switch {
	case number == t.First:
		return 1
	case number > t.Newest:
		return number - t.Newest + 1
	}
	return 0
}

// InSession is the reverse of InFlow.
func (t Tabs) InSession(number int) int {
	if number == 1 {
		return t.First
	}
	return number - 1 + t.Newest
}
