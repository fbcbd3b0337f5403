export const help = `crew-top: top for a crew of AI coding agents

Usage
  crew-top [path...]            Follow live. With no path, find this project's sources
  crew-top replay [path...]     Rewind and play, for a post-mortem
  crew-top demo                 Play a synthetic crew
  crew-top snapshot [path...]   Print one frame, as text or --json
  crew-top status [path...]     Print one line, for a prompt or the --tmux status bar
  crew-top jump [path...]       Go to the tmux pane that needs you, or to --agent's
  crew-top report [path...]     Write a post-mortem in Markdown, or --html
  crew-top export [path...]     Write the sources as one Crew Record
  crew-top check [path...]      Validate the sources; --json too

  A path is a file, a folder, a named pipe, or - for standard input.

What to show
  --agent ID          Only this agent (an id, a unique prefix or a title; repeatable)
  --sprint ID         Only this sprint (likewise)
  --at TIME           The time to show: ISO 8601, 02:30 or "20m ago"
  --since TIME        Leave out what ended before: a time, 7d, or all
  --all               Take the Claude Code and Codex sessions of every project
  --no-all            Take only this project's, whatever the settings say
  --format NAME       Read only this format
  --stall-after 10m   The silence that makes a stall

On screen
  --speed N           Play at N times real time
  --no-bell           Ring no bell on an alert
  --notify            Send a desktop notification on an alert
  --on-alert COMMAND  Run a shell command on an alert, with JSON on its standard input
  --poll              Look at the files every second, where a mount sends no events

Output
  -o, --output FILE   Write a report or an export to a file
  --no-titles         Leave titles out of a report or an export
  --utc, --ascii      Show times in UTC; draw with ASCII only
  --config FILE       Settings, in place of ~/.config/crew-top/config.json
  --help, --version

Examples
  crew-top
  crew-top .agentic/events.jsonl --agent engineer
  autocode events --follow | crew-top -
  tmux bind-key g run-shell -b 'crew-top jump --tmux'
  crew-top replay night.json --at 02:30
  crew-top report --since 12h --html -o last-night.html

Exit status: 0 done, 1 unusable input, 2 wrong usage. On screen, ? lists the keys.
`;
