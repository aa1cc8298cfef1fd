"""Input made to exhaust a machine, given to real processes whose memory and processor time are capped."""

import gzip
import io
import json
import re
import sys
from functools import cache

import httpx2
import pytest

from agents.readers.lines import zipfile, zstd
from tests.agents.readers.otlp import building as otlp
from tests.support.cast import conversation, session, tool, user

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps another process")

MIB = 2**20
MEMORY_BYTES, PROCESSOR_SECONDS = 1536 * MIB, 90
SPACES = b" " * (16 * MIB)
LAUGHS = "\n".join(
    ["a0: &a0 {a: 1}"]
    + [f"a{level}: &a{level} {{<<: [{', '.join([f'*a{level - 1}'] * 9)}]}}" for level in range(1, 12)]
)


def cap(pid):
    resource.prlimit(pid, resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.prlimit(pid, resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))


def capped(onmission, *arguments):
    process = onmission.start(*map(str, arguments))
    cap(process.pid)
    return process.wait(), onmission.log.read_text()


def archive(pieces, *, claims=None):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_ZSTANDARD) as file:
        file.writestr("header.json", '{"eval": {"task": "t"}}')
        with file.open("samples/1.json", "w", force_zip64=True) as member:
            member.writelines(pieces)
        if claims:
            file.getinfo("samples/1.json").file_size = claims
    return packed.getvalue()


def as_json(value):
    return json.dumps(value).encode()


@cache
def files():
    """Each with the words of its refusal. The packed ones would unpack to 2 GiB or more."""
    crowded = b'{"agent": "a", "messages": [' + b"{}," * 12_000_000 + b"{}]}"
    echoes = {"messages": [user("attachment://a")] * 5000, "attachments": {"a": "x" * MIB}}
    return {
        "bomb.gz": (gzip.compress(SPACES) * 256, "limit of 64 MiB and 100 times its own size"),
        "bomb.zst": (zstd.compress(SPACES) * 4096, "limit of 64 MiB and 100 times its own size"),
        "bomb.eval": (archive([SPACES] * 128), "limit of 64 MiB and 100 times its own size"),
        "liar.eval": (archive([SPACES] * 128, claims=100), "is damaged"),
        "echoes.eval": (archive([as_json(echoes)]), "limit of 256 MiB a record"),
        "crowded.jsonl": (crowded, "limit of 10,000,000 values a record"),
        "crowded.json": (b"[" + crowded + b"]", "limit of 10,000,000 values a record"),
        "deep.json": (b'{"agent": "a", "x": ' + b"[" * 10**6 + b"]" * 10**6 + b"}", "limit is 100 levels"),
        "long.json": (
            as_json(conversation(0, *[user("Hi")] * 100_001)),
            "limit of 100,000 messages a session",
        ),
        "rubbish.jsonl": (b'{"agent": }\n' * 2_000_000, "limit of 10,000 bad records"),
    }


def test_a_command_refuses_each_by_name_and_reads_what_lies_beside_it(onmission):
    for name, (content, _) in files().items():
        (onmission.folder / name).write_bytes(content)
    code, said = capped(
        onmission, "check", *files(), onmission.write("good", session()), "--matcher", "keyword"
    )
    for name, (_, refusal) in files().items():
        assert re.search(f"^{name}.*{refusal}", said, re.MULTILINE), name
    assert (code, "support-desk: 1 session" in said) == (2, True)


def test_yaml_cannot_multiply_itself(onmission):
    laughs, good = onmission.write("laughs.yaml", LAUGHS), onmission.write("good", session())
    for arguments in (["experiment", "run", laughs], ["check", good, "--judge", "regex", "--rules", laughs]):
        code, said = capped(onmission, *arguments)
        assert (code, "limit of 100,000 values" in said) == (2, True)


def test_redaction_is_not_slowed_by_text_made_for_it(onmission):
    onmission.env["ONMISSION_REDACT"] = "secrets,emails,cards"
    pieces = [
        "password=",
        'password="',
        "token='\\",
        "password=\\\\'a ",
        "eyJ-",
        "sk-",
        "://a:",
        "bearer ",
        "a@",
        "\\",
    ]
    pieces += ["1234 ", "curl ", "cookie: a=b;", "-----BEGIN PRIVATE " + "KEY-----", "secret=a.", "key is "]
    texts = [f"key @ {piece * (MIB // 2 // len(piece))}" for piece in pieces]
    path = onmission.write("slow.jsonl", session(metadata={"texts": texts}))
    assert capped(onmission, "check", path, "--matcher", "keyword")[0] == 0


def test_the_server_refuses_each_and_goes_on(onmission):
    onmission.serve().make_token()
    cap(onmission.server.pid)
    headers = {"Authorization": f"Bearer {onmission.token}", "Content-Type": "application/json"}
    bomb, too_big = files()["bomb.gz"][0], SPACES * 4 + b"[{}, {}]"
    posts = [
        *(("/api/v1/sessions", body, 413, "64 MiB") for body in (bomb, files()["bomb.zst"][0], too_big)),
        *(
            ("/api/v1/sessions", files()[name][0], 400, files()[name][1])
            for name in ("crowded.json", "deep.json", "long.json")
        ),
        ("/api/v1/sessions", b'[{"agent": "' + b"a" * 257 * MIB + b'"}]', 400, "limit of 256 MiB a record"),
        ("/api/v1/sessions", b"{}\n" * 10**7, 413, "limit of 10,000 records"),
        ("/v1/traces", bomb, 413, "64 MiB"),
        ("/v1/traces", too_big, 413, "64 MiB"),
        ("/v1/traces", files()["crowded.jsonl"][0], 413, "limit is 4,000,000"),
        ("/v1/traces", files()["deep.json"][0], 400, "limit is 100 levels"),
        ("/v1/traces", otlp.request(*[otlp.span(1, {})] * 100_001), 413, "100,000 spans"),
    ]
    with httpx2.Client(base_url=onmission.url, timeout=180, trust_env=False) as client:
        for path, body, status, refusal in posts:
            packing = {"Content-Encoding": "gzip"} if body is bomb else {}
            answer = client.post(path, content=body, headers=headers | packing)
            assert (answer.status_code, refusal in answer.text) == (status, True), answer.text

        onmission.run("user", "add", "ada", "--role", "admin", "--password-stdin", stdin="a long phrase\n")
        client.get("/accounts/login/")
        form = {"username": "ada", "password": "a long phrase"}
        client.post("/accounts/login/", data=form, headers={"X-CSRFToken": client.cookies["csrftoken"]})
        for name, (content, refusal) in files().items():
            token = {"X-CSRFToken": client.cookies["csrftoken"]}
            page = client.post("/connect/upload/", files={"files": (name, content)}, headers=token)
            assert refusal in page.text, name

    onmission.api("POST", "/sessions", conversation(0, *tool("read_file", "Fine", path="a") * 3000))
    assert onmission.wait_until_scored() == {"sessions": 1, "pending": 0, "failed": 0}
