"""OpenTelemetry spans: stored as they arrive, and assembled into sessions once they fall quiet."""
