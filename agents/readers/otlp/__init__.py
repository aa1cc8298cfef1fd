"""Reading OpenTelemetry: `wire` decodes spans, `conventions` makes them steps, and steps become sessions."""
