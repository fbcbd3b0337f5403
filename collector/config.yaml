# An OpenTelemetry Collector that writes what crew-top reads. See docs/formats/opentelemetry.md.
# This file has never been run. `trace_conditions` needs version 0.146 or later.

receivers:
  otlp:
    protocols:
      http:
        # It has no authentication. Other machines reach it through a tunnel or a private address.
        endpoint: 127.0.0.1:4318

processors:
  # Codex sends each tool's command and output in clear.
  attributes/arguments:
    actions:
      - key: arguments
        action: delete
  # Only the output of spawn_agent is kept, because nothing else names a sub-agent's parent.
  attributes/output:
    exclude:
      match_type: strict
      attributes:
        - key: tool_name
          value: spawn_agent
    actions:
      - key: output
        action: delete
  # Codex sends hundreds of spans a turn. This drops all that crew-top does not read.
  filter/spans:
    error_mode: ignore
    trace_conditions:
      - >-
        span.name != "claude_code.interaction" and span.name != "claude_code.llm_request" and
        span.name != "session_task.turn" and span.name != "run_sampling_request"
      - spanevent.name != nil

exporters:
  file:
    path: telemetry/crew.jsonl
    # Without rotation, set `append: true`, or each start empties the file.
    rotation:
      max_megabytes: 100
      max_backups: 10

service:
  pipelines:
    logs:
      receivers: [otlp]
      processors: [attributes/arguments, attributes/output]
      exporters: [file]
    traces:
      receivers: [otlp]
      processors: [filter/spans]
      exporters: [file]
