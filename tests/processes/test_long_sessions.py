from tests.support.cast import conversation, reply, session, tool, user


def test_a_session_too_long_for_an_ordinary_post_reaches_the_server_whole(onmission):
    onmission.serve().make_token()
    onmission.env["ONMISSION_TOKEN"] = onmission.token
    steps = tool("read_file", "Line of a log. " * 70_000, path="app.log") * 65
    long = conversation(1, user("Read the log."), *steps, reply("All is well."))
    path = onmission.write("log.jsonl", session(0), long, session(2))
    assert path.stat().st_size > 64 * 2**20
    assert "Sent 3 sessions" in onmission.output("import", path, "--server", onmission.url)
    assert onmission.query("SELECT max(message_count) FROM agents_session") == [(132,)]
