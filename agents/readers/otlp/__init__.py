"""OpenTelemetry: `wire` decodes spans and log events, a convention makes each a step, and steps sessions."""
