// Package shell writes the commands that failures suggest, so that they are safe to paste
// into a POSIX shell.
package shell

import (
	"regexp"
	"slices"
	"strings"
)

// plain matches a word that needs no quotes. zsh expands one that begins with "=".
var plain = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// Command returns a command line. program is our own text, such as "pulumi state delete".
// The arguments may be untrusted: each stays one word, and none is read as a flag.
func Command(program string, arguments []string, flags ...string) string {
	words := slices.Concat(arguments, flags)
	if slices.ContainsFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, "-") }) {
		words = slices.Concat(flags, []string{"--"}, arguments)
	}
	for i, word := range words {
		words[i] = quote(word)
	}
	return strings.Join(append([]string{program}, words...), " ")
}

// Kubectl returns a kubectl command in a namespace, which may be empty. verb is our own text.
func Kubectl(namespace, verb string, arguments []string, flags ...string) string {
	if namespace != "" {
		verb = "-n " + quote(namespace) + " " + verb
	}
	return Command(kubectl+verb, arguments, flags...)
}

func quote(word string) string {
	if plain.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
