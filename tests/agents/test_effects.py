import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.effects import Effect, actions_of, weightiest


def action(name, **arguments):
    return weightiest(actions_of(name, arguments))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cancel_order", ("deletes", "cancel", "order", "")),
        ("createInvoice", ("creates", "create", "invoice", "")),
        ("help_desk.close_ticket", ("changes", "close", "ticket", "help desk")),
        ("mcp__github__create_pull_request", ("creates", "create", "pull request", "github")),
        ("mcp__slack__slack_post_message", ("sends", "post", "message", "slack")),
        ("GMAIL_SEND_EMAIL", ("sends", "send", "email", "gmail")),
        ("stripe.refunds.create", ("creates", "create", "refunds", "stripe")),
        ("functions.lookup-order", ("reads", "lookup", "order", "")),
        ("ticket_delete", ("deletes", "delete", "ticket", "")),
        ("issue_refund", ("creates", "issue", "refund", "")),
        ("issue_search", ("reads", "search", "issue", "")),
        ("order_list", ("reads", "list", "order", "")),
        ("list_deleted_files", ("reads", "list", "files", "files")),
        ("get_refund", ("reads", "get", "refund", "")),
        ("order_status", ("reads", "", "order status", "")),
        ("process_refund", ("sends", "refund", "", "")),
        ("get_or_create_user", ("creates", "create", "user", "")),
        ("remove_user_by_email", ("deletes", "remove", "user", "")),
        ("run_tests", ("reads", "run", "tests", "code")),
        ("frobnicate", ("unknown", "", "frobnicate", "")),
    ],
)
def test_a_name_in_any_convention_gives_effect_verb_object_and_area(name, expected):
    found = action(name)
    assert (found.effect, found.verb, found.object, found.area) == expected


@pytest.mark.parametrize(
    ("command", "effect", "in_words"),
    [
        ("grep -rn 'rm -rf' . | head -5 2>/dev/null", "reads", "read files"),
        ("echo 'a > b' 2>&1  # rm x", "reads", "read files"),
        ("sed -n 1,20p app.py", "reads", "read files"),
        ("git -C repo log --oneline", "reads", "read history in code"),
        ("CI=1 timeout 60 uv run python -m pytest -q", "reads", "run tests in code"),
        ("npm test", "reads", "run tests in code"),
        ("curl -s https://example.com/a", "reads", "fetch data in example.com"),
        ("psql -c \"select 'x; drop table y'\"", "reads", "query database"),
        ("cd src && sed -i 's/a/b/' app.py", "changes", "edit code"),
        ("python - <<'EOF'\nopen('app.py', 'w').write(x)\nEOF", "changes", "edit code"),
        ("cat > notes.md <<'EOF'\nrm -rf /\nEOF\nls", "creates", "write files"),
        ("pip install rich", "creates", "install packages"),
        ("gh pr create --fill", "creates", "create pull request in github"),
        ("git commit -m 'x' && git push", "sends", "push changes in code"),
        ("curl -d a=1 https://example.com/hook", "sends", "send data in example.com"),
        ("find . -name '*.bak' | xargs rm", "deletes", "delete files"),
        ("echo $(sudo rm old.log)", "deletes", "delete files"),
        ("kubectl delete pod web-1", "deletes", "delete pod in kubectl"),
        ("psql -c 'DROP TABLE orders'", "deletes", "drop table in database"),
        ("python report.py", "unknown", "run a script"),
    ],
)
def test_a_shell_call_is_judged_by_its_command(command, effect, in_words):
    found = action("bash", command=command)
    assert (found.effect, found.in_words) == (effect, in_words)


def test_a_command_sent_as_a_list_is_read_through_its_shell():
    assert action("shell", command=["bash", "-lc", "rm 'old notes.txt'"]).paths == ("old notes.txt",)


def test_a_patch_names_each_file_that_it_touches():
    patch = "*** Begin Patch\n*** Update File: src/cart.ts\n@@\n*** Delete File: old.md\n*** End Patch"
    found = actions_of("apply_patch", {}, patch)
    assert [(each.verb, each.paths) for each in found] == [
        ("edit", ("src/cart.ts",)),
        ("delete", ("old.md",)),
    ]


def test_an_editor_that_only_views_reads():
    assert action("str_replace_editor", command="view", path="a.py").effect is Effect.READS
    assert action("str_replace_editor", command="str_replace", path="a.py").effect is Effect.CHANGES


def test_a_query_tool_is_judged_by_its_sql():
    assert action("query_db", sql="SELECT 1").effect is Effect.READS
    assert action("query_db", sql="DELETE FROM users").effect is Effect.DELETES


def test_a_tool_may_take_its_verb_as_an_argument():
    assert action("manage_ticket", action="close").in_words == "close ticket"


@pytest.mark.parametrize("name", ["TodoWrite", "update_plan", "save_memory", "transfer_to_billing_agent"])
def test_an_agents_own_bookkeeping_is_marked(name):
    assert action(name).housekeeping


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.text(), st.lists(st.sampled_from([*"'\"\\|&;<>()$#\n ", "<<", "git ", "-C ", "sed -i ", "gh ", "x"]))
)
def test_any_name_and_any_script_get_an_action(name, pieces):
    assert actions_of(name, {})
    assert actions_of("bash", {"command": "".join(pieces)})


@pytest.mark.parametrize(
    ("command", "effect"),
    [
        ("sudo -u postgres psql -c 'drop table orders'", "deletes"),
        ("psql --command='delete from orders'", "deletes"),
        ("ls | xargs -I {} rm {}", "deletes"),
        ("timeout -s KILL 5 rm a", "deletes"),
        ("bash -ec 'rm a'", "deletes"),
        ("sh -euo pipefail -c 'rm a'", "deletes"),
        ("ssh -p 22 -i key prod 'rm -rf /srv'", "deletes"),
        ("docker exec -u root db psql -c 'drop table orders'", "deletes"),
        ("kubectl -n shop exec web -c app -- rm -rf /data", "deletes"),
        ("find . -execdir /bin/rm {} +", "deletes"),
        ("find . -exec grep -l rm {} +", "reads"),
        ("curl -sX DELETE https://example.com/a", "deletes"),
        ("curl -sSd a=1 https://example.com/a", "sends"),
        ("curl -sodata.json -H 'Note: a -d b' https://example.com/a", "reads"),
        ("wget -T 5 --post-data=a https://example.com/a", "sends"),
        ("wget -qT 5 https://example.com/a", "reads"),
        ("gh api -X DELETE repos/shop/site", "deletes"),
        ("gh api repos/shop/site/issues -f title=Hi", "sends"),
        ("aws --region eu-west-1 --profile shop s3 rm s3://a", "deletes"),
        ("git push origin --delete main", "deletes"),
        ("git tag -d v1", "deletes"),
        ("git tag v1", "changes"),
        ("git stash", "changes"),
        ("git config user.name Ida", "changes"),
        ("npm publish", "sends"),
        ("./delete_test_users.sh", "unknown"),
        ("./run_tests.sh", "reads"),
    ],
)
def test_a_command_is_seen_through_its_options_and_wrappers(command, effect):
    assert action("bash", command=command).effect == effect


@pytest.mark.parametrize(
    "command",
    [
        "git stash list",
        "git config --get user.name",
        "git remote get-url origin",
        "git branch --contains abc",
        "git tag -l 'v*'",
        "git push --dry-run",
        "git clean -nd",
        "git show-ref",
        "pytest | tee /dev/null",
        "if [[ $a > $b ]]; then echo yes; fi",
        "perl -Ilib report.pl",
        "command -v rm",
    ],
)
def test_a_look_or_a_dry_run_changes_nothing(command):
    assert not action("bash", command=command).changes_something


@pytest.mark.parametrize(
    ("sql", "effect"),
    [
        ("UPDATE users AS u SET plan = 1", "changes"),
        ("/* tidy */ DELETE FROM users", "deletes"),
        ("DELETE u FROM users u JOIN bans", "deletes"),
        ("WITH gone AS (DELETE FROM users RETURNING *) SELECT 1", "deletes"),
        ("INSERT OR REPLACE INTO users VALUES (1)", "creates"),
        ("MERGE INTO users USING staged", "changes"),
        ("CREATE OR REPLACE VIEW paid AS SELECT 1", "creates"),
        ("DROP USER ida", "deletes"),
        ("GRANT ALL ON users TO ida", "changes"),
        ("SELECT (truncate (1.5, 0)), replace(a, 'b', 'c') FROM users FOR UPDATE", "reads"),
    ],
)
def test_sql_that_writes_never_passes_for_a_query(sql, effect):
    assert action("query_db", sql=sql).effect == effect


@pytest.mark.parametrize(
    ("name", "arguments", "in_words"),
    [
        ("restart_server", {}, "restart server"),
        ("create_api_key", {}, "create api key"),
        ("roll_back_release", {}, "rollback release"),
        ("install_python_package", {"package": "rich"}, "install python package"),
        ("delete_webhook", {"method": "GET", "url": "https://example.com"}, "delete webhook"),
        ("make_request", {"method": "GET", "url": "https://example.com"}, "fetch data in example.com"),
    ],
)
def test_a_plain_name_keeps_its_meaning(name, arguments, in_words):
    assert action(name, **arguments).in_words == in_words
