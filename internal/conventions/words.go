package conventions

import (
	"slices"
	"strings"
	"unicode"
)

// vocabulary is a set of lower-case words.
type vocabulary []string

func (v vocabulary) has(word string) bool       { return slices.Contains(v, word) }
func (v vocabulary) hasAny(words []string) bool { return slices.ContainsFunc(words, v.has) }

func wordsOf(list string) vocabulary { return strings.Fields(list) }

// The words that operators use, as docs/conventions.md lists them.
var (
	// outcomeWords say that an object does its job.
	outcomeWords = wordsOf(`ready available healthy succeeded successful success complete completed established programmed compliant`)
	// syncWords say that the spec was carried out.
	syncWords = wordsOf(`synced synchronized reconciled uptodate applied`)
	// stepWords say that one step on the way was taken.
	stepWords = wordsOf(`accepted admitted bound configured deployed installed provisioned valid resolved`)
	// stateWords are good as a phase, but as a condition are often False in a healthy object.
	stateWords = wordsOf(`running active online operational ok green created exists done finished connected succeed`)
	// earlyWords name conditions that are True long before an object is ready.
	earlyWords = wordsOf(`created initialized scheduled launched registered started running`)
	// stoppedWords name conditions that are False in an object that works.
	stoppedWords = wordsOf(`paused suspended`)
	// notInUseWords, in a reason, say that a condition does not apply to this object.
	notInUseWords = wordsOf(`disabled skipped unmanaged notrequired notapplicable`)
	// taskWords end the names of kinds whose work ends, unless one of the scheduleWords comes before.
	taskWords     = wordsOf(`job run backup restore migration`)
	scheduleWords = wordsOf(`cron scheduled recurring periodic continuous`)

	// busyWords say that work is under way.
	busyWords = wordsOf(`pending progressing progress inprogress reconciling creating provisioning initializing starting installing deploying
		updating upgrading restarting scaling expanding migrating restoring recovering configuring preparing processing applying
		syncing issuing building scheduling rolling finalizing waiting queued retrying stopping deleting terminating
		bootstrapping resuming validating renewing initialization synchronizing connecting attaching registering inspecting
		replacing downloading`)
	// doubtfulWords are not good as a phase, but as a condition are often True in a healthy object.
	doubtfulWords = wordsOf(`unknown warn warning yellow partial partially canceled cancelled rolledback`)
	// badWords say that something is wrong.
	badWords = wordsOf(`failed failure failing error errors errored err degraded invalid stalled aborted rejected denied forbidden exceeded
		timeout unreachable unschedulable insufficient conflict missing lost orphaned blocked crashed backoff offline red
		terminal expired unsupported fatal faulted unrecoverable notfound notexist timedout`)
)

// splitWords splits CamelCase, snake_case and sentences into lower-case words. It
// rejoins a pair that is listed as one word: NotFound, TimedOut.
func splitWords(text string) []string {
	var b strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			b.WriteByte(' ')
		}
		if !unicode.IsLetter(r) {
			r = ' '
		}
		b.WriteRune(unicode.ToLower(r))
	}
	words := strings.Fields(strings.ReplaceAll(b.String(), "up to date", "uptodate"))
	for i := 0; i+1 < len(words); i++ {
		joined := words[i] + words[i+1]
		// "In valid state" is not invalid.
		if words[i] != "in" && (isBadWord(joined) || doubtfulWords.has(joined) || notInUseWords.has(joined)) {
			words = slices.Replace(words, i, i+2, joined)
		}
	}
	return words
}

// isBadWord also knows the opposites of good words: unhealthy, unbound.
func isBadWord(word string) bool {
	rest, opposite := strings.CutPrefix(word, "un")
	return badWords.has(word) || opposite && isGoodWord(rest)
}

func isGoodWord(word string) bool {
	return outcomeWords.has(word) || syncWords.has(word) || stepWords.has(word) || stateWords.has(word)
}

// tone is how good or bad a phase or a reason sounds. A phrase has that of its worst word.
type tone int

const (
	noTone tone = iota
	goodTone
	doubtfulTone
	busyTone
	badTone
)

// maxWordsInSuccessPhrase exists because in a sentence, a good word proves
// nothing: "another one already exists".
const maxWordsInSuccessPhrase = 4

func toneOf(phrase string) tone {
	words := splitWords(phrase)
	if slices.Equal(words, []string{"new"}) { // but not NewReplicaSetAvailable
		return doubtfulTone
	}
	most, negated := noTone, false
	for _, word := range words {
		switch {
		case word == "not" || word == "no" || word == "non" || word == "out" && slices.Contains(words, "of"):
			negated = true
			continue
		case negated && (isBadWord(word) || busyWords.has(word) || doubtfulWords.has(word)): // "NoErrors"
		case negated || doubtfulWords.has(word): // "NotReady", "OutOfSync"
			most = max(most, doubtfulTone)
		case isBadWord(word):
			most = badTone
		case busyWords.has(word):
			most = max(most, busyTone)
		case isGoodWord(word) && len(words) <= maxWordsInSuccessPhrase:
			most = max(most, goodTone)
		}
		negated = false
	}
	return most
}

// role is what a condition's type says of the status that it should have.
type role int

const (
	noRole      role = iota
	outcomeRole      // True is success
	syncRole         // True is success, and False is a change not carried out
	stepRole         // True is needed, but more may follow
	busyRole         // True is work under way
	troubleRole      // True is bad
)

func (r role) isWanted() bool { return r == outcomeRole || r == syncRole || r == stepRole }

// busySuffixes may follow a busy word without ending the work: ScalingUp, RollingUpdate.
var busySuffixes = wordsOf("up down in out back update upgrade restart")

func roleOf(conditionType string) role {
	words := splitWords(conditionType)
	if len(words) == 0 {
		return noRole
	}
	first, last := words[0], words[len(words)-1]
	switch {
	case first == "no" || slices.Contains(words, "not") && !isGoodWord(last):
		return noRole // "NoErrors", "NotDegraded"
	case isBadWord(first) && !isGoodWord(last) || isBadWord(last) || slices.Contains(words, "not"):
		return troubleRole // "FailedScale", but not "FailureDomainsReady"
	case busyWords.has(last), len(words) > 1 && busyWords.has(words[len(words)-2]) && busySuffixes.has(last):
		return busyRole
	case len(words) > 1 && last == "available" && wordsOf("update updates upgrade version").hasAny(words):
		return noRole // a newer version exists
	case len(words) == 1 && outcomeWords.has(last):
		return outcomeRole
	case len(words) == 1 && syncWords.has(last):
		return syncRole
	case outcomeWords.has(last) || syncWords.has(last) || stepWords.has(last) || first == "resolved":
		return stepRole // of one part: "DatabaseReady"
	}
	return noRole
}
