package snapshot

// StepInto is the part of a selector that enters a frame or a shadow root.
const StepInto = " >>> "

// ByDocument asks each document once about its elements, and returns the results in the order of the keys.
func ByDocument[R any](keys []Key, ask func(document int32, ids []int32) ([]R, error)) ([]R, error) {
	ids := map[int32][]int32{}
	for _, key := range keys {
		ids[key.Document] = append(ids[key.Document], key.ID)
	}
	answers := map[int32][]R{}
	for document := range ids {
		var err error
		if answers[document], err = ask(document, ids[document]); err != nil {
			return nil, err
		}
	}
	results := make([]R, len(keys))
	for index, key := range keys {
		results[index], answers[key.Document] = answers[key.Document][0], answers[key.Document][1:]
	}
	return results, nil
}

// ThroughFrames begins the selector of each key with the prefix that reaches into its document.
func ThroughFrames(keys []Key, selectors []string, prefixOf func(document int32) (string, error)) (err error) {
	prefixes := map[int32]string{}
	for index, key := range keys {
		if _, known := prefixes[key.Document]; !known {
			if prefixes[key.Document], err = prefixOf(key.Document); err != nil {
				return err
			}
		}
		if selectors[index] != "" {
			selectors[index] = prefixes[key.Document] + selectors[index]
		}
	}
	return nil
}
