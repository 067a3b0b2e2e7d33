// Package manual runs the README and the manual. Each page is a script: its files are written, its
// commands are run against the sandbox, and their output is compared with what the page shows.
// CONTRIBUTING.md lists the kinds of block.
package manual
