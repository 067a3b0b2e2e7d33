#!/bin/sh
# Draws the live view as an SVG file. It upgrades the example chart to an image that crashes, in a terminal
# of 80 columns, and takes the screen once that shows the cause. Run it with `make picture`.
set -eu
cd "$(dirname "$0")/.."
. scripts/in-sandbox.sh
picture=$1
work=$(mktemp -d)
terminal() { tmux -S "$work/socket" "$@"; }
trap 'terminal kill-server; rm -r "$work"' EXIT
PATH=$PWD/bin:$PATH

helm template shop examples/chart | kubeawait apply -f - -n shop --release shop --create-namespace --quiet
helm template shop examples/chart --set migrate=registry.example/slow:2,cache=registry.example/slow:2,web=registry.example/crash-loop:2 >"$work/shop.yaml"
command='kubeawait apply -f shop.yaml -n shop --release shop'
terminal -f /dev/null new-session -d -x 80 -y 24 -c "$work" "echo '\$ $command'; NO_COLOR= $command"
until grep -qs 'keeps crashing.* 4 times' "$work/screen"; do
  sleep 0.2
  terminal capture-pane -p -e >"$work/screen" # fails once the command has ended
done

awk -v escape="$(printf '\033')" '
  NF {
    gsub(/&/, "\\&amp;"); gsub(/</, "\\&lt;")
    gsub(escape "\\[31m", "<tspan fill=\"#ff7b72\">"); gsub(escape "\\[32m", "<tspan fill=\"#56d364\">")
    gsub(escape "\\[33m", "<tspan fill=\"#e3b341\">"); gsub(escape "\\[36m", "<tspan fill=\"#56d4dd\">")
    gsub(escape "\\[(0|39)m", "</tspan>")
    text = text sprintf("<text x=\"16\" y=\"%d\" xml:space=\"preserve\">%s</text>\n", 8 + 20 * ++rows, $0)
  }
  END {
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"710\" height=\"%d\" fill=\"#e6edf3\"", 24 + 20 * rows
    print " font-family=\"ui-monospace, Menlo, Consolas, monospace\" font-size=\"14\">"
    printf "<rect width=\"100%%\" height=\"100%%\" rx=\"6\" fill=\"#161b22\"/>\n%s</svg>\n", text
  }' "$work/screen" >"$picture"
