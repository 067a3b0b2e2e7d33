package settings

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kubeawait/kubeawait/internal/condition"
)

const maxLogLines = 1000

// either parses one of two keywords, and tells set whether it was the second.
func either(first, second string, set func(v *Values, isSecond bool)) parser {
	return func(v *Values, text string) error {
		isSecond := strings.EqualFold(text, second)
		if !isSecond && !strings.EqualFold(text, first) {
			return fmt.Errorf("it must be %s or %s", first, second)
		}
		set(v, isSecond)
		return nil
	}
}

func boolean(set func(v *Values, truth bool)) parser {
	return either("true", "false", func(v *Values, isFalse bool) { set(v, !isFalse) })
}

// Duration reads Go's notation, or a bare number of seconds.
func Duration(text string) (time.Duration, error) {
	if strings.Trim(text, "+-.0123456789") == "" {
		text += "s"
	}
	d, err := time.ParseDuration(strings.ToLower(text))
	switch {
	case err != nil:
		return 0, errors.New("not a duration such as 90s, 1h30m or 300 (seconds)")
	case d < 0:
		return 0, errors.New("a duration cannot be negative")
	}
	return d, nil
}

func parseSkip(v *Values, text string) error {
	text = strings.ToLower(text)
	all := text == "true"
	v.SkipCreate, v.SkipUpdate, v.SkipDelete = all, all, all
	if all || text == "false" {
		return nil
	}
	for operation := range strings.SplitSeq(text, ",") {
		switch strings.TrimSpace(operation) {
		case "create":
			v.SkipCreate = true
		case "update":
			v.SkipUpdate = true
		case "delete":
			v.SkipDelete = true
		default:
			return errors.New("it must be true, false, or a list of create, update and delete")
		}
	}
	return nil
}

func parseTimeout(v *Values, text string) error {
	d, err := Duration(text)
	v.Timeout = cmp.Or(d, v.Timeout)
	return err
}

func parseStallTimeout(v *Values, text string) error {
	if strings.EqualFold(text, "off") {
		v.StallTimeout = 0
		return nil
	}
	d, err := Duration(text)
	v.StallTimeout = cmp.Or(d, v.StallTimeout)
	return err
}

func parseWaitFor(v *Values, text string) (err error) {
	v.WaitFor, err = condition.Parse(text)
	return err
}

func parseRollout(v *Values, text string) error {
	if strings.EqualFold(text, "full") {
		v.Rule.RolloutPercent = 0
		return nil
	}
	digits, isPercentage := strings.CutSuffix(text, "%")
	percent, err := strconv.Atoi(strings.TrimSpace(digits))
	if !isPercentage || err != nil || percent < 1 || percent > 100 {
		return errors.New("it must be full, or a percentage from 1% to 100%")
	}
	v.Rule.RolloutPercent = percent
	return nil
}

func parseStableFor(v *Values, text string) error {
	d, err := Duration(text)
	v.Rule.StableFor = &d
	return err
}

func parseFailFast(v *Values, text string) error {
	v.NoFailFast, v.FailAfter = strings.EqualFold(text, "false"), nil
	if v.NoFailFast || strings.EqualFold(text, "true") {
		return nil
	}
	d, err := Duration(text)
	if err != nil {
		return errors.New("it must be true, false, or a duration that is not negative")
	}
	v.FailAfter = &d
	return nil
}

func parseEndpoints(v *Values, text string) error {
	v.Rule.Endpoints, v.Rule.EndpointsIfAny = strings.EqualFold(text, "true"), strings.EqualFold(text, "if-any")
	if !v.Rule.Endpoints && !v.Rule.EndpointsIfAny && !strings.EqualFold(text, "false") {
		return errors.New("it must be true, false or if-any")
	}
	return nil
}

// parseWave only checks: the planner reads the annotation beside those of other tools.
func parseWave(_ *Values, text string) error {
	if _, err := strconv.Atoi(text); err != nil {
		return errors.New("it must be an integer")
	}
	return nil
}

func parseLogs(v *Values, text string) (err error) {
	v.LogLines, err = strconv.Atoi(text)
	if err != nil || v.LogLines < 0 || v.LogLines > maxLogLines {
		return fmt.Errorf("it must be a number from 0 to %d", maxLogLines)
	}
	return nil
}
