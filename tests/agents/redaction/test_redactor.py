import hmac
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.readers.native import read_session
from agents.redaction.redactor import DEFAULT_KINDS, KINDS, Redactor
from agents.redaction.sessions import redacted
from tests.agents.redaction.forms import FORMS, LOOKALIKES, WORD
from tests.support.secrets import RANDOM, everywhere, key, pem

SECRETS = Redactor(frozenset({"secrets"}), lambda: b"one")
DEFAULT = Redactor(DEFAULT_KINDS, lambda: b"one")
EVERYTHING = Redactor(frozenset(KINDS), lambda: b"one")
PLACEHOLDER = r"\[redacted-secret-[0-9a-f]{12}\]"
VISA = "4111" + "1111" * 3

SHAPES = [
    key(),
    "sk-" + "ant-api03-" + RANDOM,
    "sk_" + "live_" + RANDOM[:24],
    "AKIA" + RANDOM[:16].upper(),
    "ghp" + "_" + RANDOM[:36],
    "github" + "_pat_" + RANDOM[:22] + "_" + RANDOM,
    "glpat" + "-" + RANDOM[:20],
    "AIza" + RANDOM[:35],
    "xoxb" + "-1234567890-" + RANDOM[:24],
    "SG" + "." + RANDOM[:22] + "." + RANDOM,
    "hf" + "_" + RANDOM[:34],
    "om" + "_" + RANDOM[:42] + "-",
    "eyJ" + "hbGciOiJIUzI1NiJ9.eyJ" + "zdWIiOiIxIn0." + RANDOM,
    pem(),
    pem(kind="OPENSSH "),
    pem(kind="").rpartition("\n")[0],
]
IN_CONTEXT = [
    ("curl -H 'Authorization: Bearer @@' x", RANDOM),
    ("Authorization: Basic @@", "dXNlcjpwYXNz"),
    ("Send it as bearer @@.", RANDOM),
    ("postgres://shop:@@" + "@db.internal/shop", "p@ss"),
    ("redis://:@@" + "@cache:6379", "swordfish"),
    ("curl -s -u admin:@@ https://example.com", "swordfish"),
    ("https://example.com/v1?api_key=@@&page=2", RANDOM),
    ("https://hooks.slack.com/" + "services/@@", f"T000/B000/{RANDOM}"),
    ("export DB_PASSWORD=@@", "swordfish"),
    ("smtp_pass: '@@'", "swordfish"),
    ("AWS_SECRET_ACCESS_KEY = @@", RANDOM[:20] + "/+" + RANDOM[:18]),
    ("mysql --password=@@ shop", "swordfish"),
    ("login --password @@ now", "hunter22"),
    ("password: @@\nuser: dana", "hunter22"),
    ("My password is @@.", "hunter22"),
    ("connect(password='@@')", "correct horse battery"),
    ('Got {"client_secret": "@@", "cut', "swordfish"),
    ('Got {\\"access_token\\": \\"@@\\"}', RANDOM),
    ("X-Api-Key: @@", RANDOM),
    ("Cookie: @@\nAccept: */*", f"sid={RANDOM}; theme=dark"),
    ("one\\n@@\\ntwo", key()),
    ("-@@\n+gone", key()),
    ("密钥是@@。", key()),
    *FORMS,
]
ORDINARY = [
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "123e4567-e89b-12d3-a456-426614174000",
    f"call_{RANDOM[:24]} toolu_01{RANDOM[:22]}",
    "Order 1234-5678-9012-3456, A-1001 and 4006381333931, at 1772719320000000000",
    "0.4111111111111111",
    "password = get_password()",
    "connect(password=password, api_key=settings.API_KEY, token=tokens[0], secret=new_secret2)",
    'api_key = os.environ["OPENAI_API_KEY"]',
    "def sign_in(password: str, token: Optional[str] = None):",
    'if password == "":',
    "Bearer of bad news, with bearer authentication",
    "Authorization: Bearer $TOKEN or Bearer <token> or Bearer YOUR_API_KEY",
    "postgres://user:${DB_PASSWORD}@db/shop and https://example.com:8080/a@b",
    "OPENAI_API_KEY=your-api-key-here API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx PASSWORD=********",
    "PWD=/home/dana/shop",
    '{"reset_password": "failed", "change_password": "Success", "is_secret": "unknown"}',
    '{"boarding_pass": "issued", "season_pass": "gold", "tests_pass": "12/14", "first_pass": "failed"}',
    "Your password is incorrect. Forgot password: click here. The secret is practice.",
    "risk-assessment-for-the-third-quarter-2026 and sk-learn-pipeline-for-2026-data",
    f'{{"max_tokens": 4096, "token": "hello", "next_page_token": "{RANDOM}", "key": "{RANDOM}"}}',
    '{"password": {"type": "string"}, "new_password": "Enter a new password", "api_key": null}',
    "if line.startswith('-----BEGIN PRIVATE " + "KEY-----'):",
    "git@github.com:shop/app.git, logo@2x.png, react@18.2.0 and @pytest.mark.slow",
    *LOOKALIKES,
]


def placeholder_of(secret):
    """Spelt out, since stored sessions hold these and so they may never change."""
    return f"[redacted-secret-{hmac.digest(b'one', secret.encode(), 'sha256').hex()[:12]}]"


@pytest.mark.parametrize("secret", SHAPES, ids=range(len(SHAPES)))
def test_a_well_known_shape_goes_and_the_words_around_it_stay(secret):
    assert re.fullmatch(f"Use {PLACEHOLDER}, please", SECRETS.text(f"Use {secret}, please"))


@pytest.mark.parametrize(("text", "secret"), IN_CONTEXT, ids=[text for text, _ in IN_CONTEXT])
def test_a_secret_is_known_by_where_it_stands(text, secret):
    before, _, after = text.partition("@@")
    clean = before + placeholder_of(secret) + after
    assert SECRETS.text(before + secret + after) == clean
    assert SECRETS.text(clean) == clean
    assert json.loads(SECRETS.text(json.dumps({"output": before + secret + after}))) == {"output": clean}


GUTTERS = ["{n:6}\t", "{n:6}→", "{n}: ", "-", "+", "# ", "> ", "keys/id_rsa-{n}-", "{n} | "]


@pytest.mark.parametrize("gutter", GUTTERS)
@pytest.mark.parametrize("shown", [slice(None), slice(-1), slice(1, None)], ids=["whole", "head", "tail"])
def test_a_private_key_goes_whatever_stands_before_its_lines(gutter, shown):
    lines = pem((RANDOM * 2)[:64]).splitlines()[shown]
    text = "\n".join(gutter.format(n=n) + line for n, line in enumerate([*lines, "the end"], 8))
    clean = SECRETS.text(text)
    assert RANDOM[:8] not in clean
    assert clean.endswith("the end")


def test_every_item_of_a_list_is_known_by_its_name():
    sent = {"api_keys": [RANDOM, RANDOM[::-1]], "args": ["--password", WORD, "shop"], "then": RANDOM}
    clean = SECRETS.value(sent)
    assert clean == json.loads(SECRETS.text(json.dumps(sent)))
    assert json.dumps(clean).count("[redacted-") == 3


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_not_touched(text):
    assert EVERYTHING.text(text) == text


def test_a_placeholder_follows_the_value_and_the_installations_key():
    assert SECRETS.text(key("a")) == SECRETS.text(f"OPENAI_API_KEY={key('a')}").partition("=")[2]
    assert SECRETS.text(key("a")) != SECRETS.text(key("b"))
    assert SECRETS.text(key("a")) != Redactor(SECRETS.kinds, lambda: b"two").text(key("a"))


def test_json_within_json_stays_json_and_gets_the_same_placeholders():
    inner = {"pem": pem(), "password": 'a"b\\c é', "pwd": 123456, "card": int(VISA), "price": 1.5}
    inner["env"] = [{"name": "DB_PASSWORD", "value": "swordfish"}, {"name": "USER", "value": "dana"}]
    clean = json.loads(json.loads(EVERYTHING.text(json.dumps({"body": json.dumps(inner)})))["body"])
    assert clean == EVERYTHING.value(inner)
    assert json.dumps(clean).count("[redacted-") == 5
    assert (clean["pem"], clean["price"]) == (EVERYTHING.text(pem()), 1.5)


def test_json_keeps_its_layout_and_its_digits():
    clean = SECRETS.text(f'{{ "n":1.10,\n"k":"\\u0073{key()[1:]}" }}')
    assert clean == f'{{ "n":1.10,\n"k":"{SECRETS.text(key())}" }}'


def test_each_kind_goes_only_when_it_is_chosen():
    text = f"Dana.O'Neil@example.com paid with {VISA}, not {VISA[:-1]}2."
    assert SECRETS.text(text) == text
    assert re.fullmatch(
        rf"redacted-\w{{12}}@example\.com paid with \[redacted-card-\w{{12}}\], not {VISA[:-1]}2\.",
        EVERYTHING.text(text),
    )
    assert EVERYTHING.text("4111 1111 1111 1111 DANA@example.com") == EVERYTHING.text(
        f"{VISA} dana@example.com"
    )


@pytest.mark.parametrize(
    "text",
    [
        "@@",
        "It is @@, expiring 12/29",
        "For order 17, pay with @@.",
        '{"card_number": "@@"}',
        '{"payment_method_id": "@@"}',
        "Card ID: @@",
    ],
)
@pytest.mark.parametrize("card", [VISA, "5555 5555 " + "5555 4444", "3782" + "82246310005"])
def test_a_card_number_goes_by_default(text, card):
    assert re.sub(r"\[redacted-card-\w{12}\]", "@@", DEFAULT.text(text.replace("@@", card))) == text


@pytest.mark.parametrize(
    "text",
    [
        f"Order {VISA}, invoice no. {VISA}, tracking number: {VISA}, ticket #{VISA}",
        f'{{"order_id": {VISA}, "userId": "{VISA}", "ids": ["{VISA}", "{VISA}"], "created_at": {VISA}}}',
        f'Got {{"id": {VISA}',
        f"https://example.com/status/{VISA}",
        "IBAN DE89 4111 1111 " + "1111 1111 00",
        f"Seen: {VISA}003 and 3056" + "9309025904",
    ],
)
def test_another_number_with_a_cards_check_digit_stays(text):
    assert DEFAULT.text(text) == text


def test_every_field_of_a_session_is_redacted_and_once_is_enough():
    once = redacted(read_session(everywhere()), SECRETS)
    assert RANDOM[:24] not in json.dumps(once.as_record())
    assert redacted(read_session(once.as_record()), SECRETS) == once


PIECES = [
    *SHAPES,
    *ORDINARY,
    VISA,
    "a@example.com",
    "password",
    "token",
    "Bearer ",
    *"\"'\\=: \n@[]{}-",
    "://",
]
MIXTURES = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join)


@given(MIXTURES)
def test_redacting_twice_changes_nothing(text):
    once = EVERYTHING.text(text)
    assert EVERYTHING.text(once) == once


@given(st.dictionaries(st.sampled_from(["password", "token", "body"]), MIXTURES))
def test_whatever_arguments_hold_they_stay_json(arguments):
    assert json.loads(EVERYTHING.text(json.dumps(arguments))) == EVERYTHING.value(arguments)


def test_a_cards_code_goes_with_it():
    sent = {"cvv": "123", "card_pin": "4821", "spin": "123", "pin": "top left"}
    for clean in (DEFAULT.value(sent), json.loads(DEFAULT.text(json.dumps(sent)))):
        assert [name for name in sent if clean[name] != sent[name]] == ["cvv", "card_pin"]
