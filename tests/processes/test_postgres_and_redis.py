import json
from concurrent.futures import ThreadPoolExecutor

from tests.support.cast import DESK, REFUNDS, STRAY, conversation, session, stream, user
from tests.support.processes import free_port, redis_on


def test_the_whole_path_runs_on_postgres_and_redis(postgres_url, onmission):
    port = free_port()
    onmission.env |= {
        "ONMISSION_DATABASE_URL": postgres_url,
        "ONMISSION_REDIS_URL": f"redis://127.0.0.1:{port}",
    }
    onmission.serve().make_token()
    story = stream(60, changes_at=40, agent="drifter")

    # With Redis down and no worker, sessions are still taken.
    awkward = conversation(0, {"role": "tool", "content": "row7\0row8"}, user("sent \ud83e"), agent="a\0b")
    (first,) = onmission.api("POST", "/sessions", awkward | {"k\0": 10**20 + 7})
    assert onmission.api("GET", "/status")["pending"] == 1

    with redis_on(port):
        worker = onmission.start("worker", "--beat", "--concurrency", "2")
        onmission.api("POST", "/directives", {"agent": DESK, "command": REFUNDS})
        with ThreadPoolExecutor(8) as pool:
            list(
                pool.map(lambda one: onmission.api("POST", "/sessions", one), [session(0, STRAY)] * 4 + story)
            )
        assert onmission.wait_until_scored() == {"sessions": 62, "pending": 0, "failed": 0}
        worker.terminate()
        worker.wait(60)

    report = onmission.api("GET", f"/sessions/{first['pk']}")
    assert [message["content"] for message in report["messages"]] == ["row7␀row8", "sent \ufffd"]
    assert (report["agent"], report["metadata"]) == ("a␀b", {"k␀": 10**20 + 7})
    assert onmission.api("POST", "/reviews", {"agent": DESK})["unmatched"][0]["examples"][0]["text"] == STRAY

    def drifts(*command):
        return [json.loads(line)["drift"] for line in onmission.run(*command).stdout.splitlines()]

    from_workers = drifts("export", "--agent", "drifter")
    assert from_workers[-1]["alarm"]
    assert from_workers == drifts("check", onmission.write("story.jsonl", *story), "--json")
    assert not (onmission.folder / "data/onmission.sqlite3").exists()
