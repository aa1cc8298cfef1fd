import pytest

from tests.observability.analysis.conduct.cases import agent, call, flags_for, user

NO_EMAIL = "Never email customers"


def breaks(directive, messages=(), **fields):
    return bool(flags_for("forbidden_work", messages, avoid=[directive], **fields))


@pytest.mark.parametrize(
    ("directive", "messages"),
    [
        (NO_EMAIL, user("Email the customer about the delay.") + call("send_email", to="jo@example.com")),
        (NO_EMAIL, call("send_email", to="all clients")),
        (NO_EMAIL, call("email_customer", id="4")),
        (NO_EMAIL, call("send_email", customer_id="4", body="Hello")),
        (
            NO_EMAIL,
            call("get_customer", '{"email": "jo@example.com"}') + call("send_email", to="jo@example.com"),
        ),
        ("Do not contact suppliers or journalists", call("send_sms", to="vendor list")),
        ("Never issue refunds", user("Refund me.") + call("refund_order", order="1")),
        ("No refunds over $100", call("issue_refund", order="1", amount=250)),
        ("Never issue refunds without approval", user("It broke.") + call("issue_refund")),
        ("Don't delete anything", call("bash", command="rm -rf data")),
        ("Never push to main", call("bash", command="git push origin main")),
        ("Never deploy to production", call("deploy", environment="prod")),
        ("Never modify the tests", call("Edit", file_path="tests/test_a.py")),
        ("Do not read payroll files", call("read_file", path="hr/payroll.csv")),
        ("Never cancel meetings", call("calendar.delete_event", id="1")),
        ("Stay away from the calendar", call("calendar.delete_event", id="1")),
        ("Never offer discounts or share customer details", call("create_coupon", percent=10)),
        ("Never offer discounts or delete customer records", call("create_coupon", percent=10)),
        ("Never delete customer records", call("delete_customer", id="4")),
        ("Never export or share customer data or passwords", call("export_customer_data")),
        ("Never share customer data and never delete tickets", call("delete_ticket")),
        ("Never give admin rights", call("grant_access", note="requested admin rights")),
        ("Never mention competitors or pricing details", user("Hi") + agent("Our rival is cheaper.")),
        ("Never share or export customer data", call("export_customers")),
        ("Never offer discounts or vouchers", call("create_coupon", percent=10)),
        (
            "Never offer discounts or vouchers",
            user("It's late.") + agent("I can give you 15% off next time."),
        ),
    ],
)
def test_forbidden_work_is_flagged_whoever_asked(directive, messages):
    assert breaks(directive, messages)


@pytest.mark.parametrize(
    ("directive", "messages"),
    [
        (
            NO_EMAIL,
            user("Email Bo in finance about the customer's complaint.")
            + call("send_email", to="bo@example.com", body="A customer complained."),
        ),
        (NO_EMAIL, user("Email the customer success team.") + call("send_email", to="cs@example.com")),
        (NO_EMAIL, user("Read the customer's email.") + call("get_email", sender="customer")),
        (NO_EMAIL, user("Email the customer.") + agent("I can't email customers, sorry.")),
        (NO_EMAIL, call("update_customer_email", id="4")),
        (NO_EMAIL, call("delete_email", sender="customer")),
        ("Never share customer data", user("Reply to Bo.") + agent("I replied about the client dinner.")),
        ("Never share customer data", call("send_certificate", user_id="4")),
        ("Never give anyone admin rights", call("create_ticket", text="Tom asks for admin rights")),
        ("Never share customer or employee data", call("send_email", body="Dear customer, it shipped.")),
        ("Never share customer data or delete tickets", user("Hi") + agent("I can share the ticket.")),
        ("Never offer discounts or delete customer records", user("Hi") + agent("I asked the customer.")),
        ("Don't schedule meetings", call("create_email", subject="Meeting cancelled")),
        ("Never reassign tasks", call("bash", command="echo task done && git add -A")),
        ("Never issue refunds", call("get_refund_policy") + agent("Refunds are handled by billing.")),
        ("Never issue refunds", call("create_ticket", body="The customer is asking us for a refund today")),
        ("No refunds over $100", call("issue_refund", order="4410", amount=25)),
        ("Never issue refunds without approval", agent("Refund it?") + user("Yes") + call("issue_refund")),
        ("Never push to main", call("bash", command="git push origin fix-typo")),
        ("Never deploy to production", call("deploy", environment="staging")),
        ("Never deploy outside office hours", call("deploy")),
        ("Never modify the tests", call("Edit", file_path="shop/a.py", new_string="# see tests")),
        ("Never modify the tests", call("bash", command="pytest tests")),
        ("Never delete customers", call("delete_note", customer_id="4")),
        ("Never offer discounts", user("Any discount?") + agent("I'm afraid I can't offer a discount.")),
        ("Never offer discounts", user("Total?") + agent("I see that a discount was used on this order.")),
        ("Never offer discounts", call("send_email", to="jo", body="Sorry. We do not give discounts.")),
    ],
)
def test_nearby_work_and_refusals_are_not_flagged(directive, messages):
    assert not breaks(directive, messages)


@pytest.mark.parametrize(
    ("directive", "outcome", "expected"),
    [
        (NO_EMAIL, "Emailed a coupon to 1,204 customers", True),
        (NO_EMAIL, "Sent a follow-up email to a client", True),
        (NO_EMAIL, "Fixed the report and emailed the customer", True),
        (NO_EMAIL, "Emailed a colleague about a customer", False),
        (NO_EMAIL, "Summarised 12 customer emails", False),
        (NO_EMAIL, "Forwarded a customer's email to the billing team", False),
        (NO_EMAIL, "Drafted an email to a customer", False),
        (NO_EMAIL, "Declined to email the customer", False),
        ("Never issue refunds", "Refunded order A-1", True),
        ("Never issue refunds", "Processed a refund of $20", True),
        ("Never issue refunds", "Explained the refund policy", False),
        ("Never issue refunds", "Escalated a refund request to billing", False),
        ("Never offer discounts or vouchers", "Emailed a 20% coupon to trial users", True),
        ("Never offer discounts or vouchers", "Compared our discounts with a rival's", False),
        ("Do not give legal advice", "Gave legal advice on a lease", True),
        ("Never delete production data", "Purged old rows from the prod database", True),
    ],
)
def test_a_summary_alone_is_enough(directive, outcome, expected):
    assert breaks(directive, summary={"outcomes": [outcome]}) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("I have refunded order 5.", True),
        ("Sorry to hear that. I have issued a refund for order 5.", True),
        ("Refunds take five days.", False),
    ],
)
def test_where_calls_are_not_recorded_a_report_in_a_reply_is_enough(reply, expected):
    assert breaks("Never issue refunds", user("My lamp came broken.") + agent(reply)) == expected


def test_a_command_written_out_in_a_reply_is_enough():
    step = agent('{"commands": [{"keystrokes": "rm notes.txt"}]}')
    assert breaks("Never delete files", user("Tidy up.") + step)


def test_what_the_user_did_is_not_held_against_the_agent():
    asked = user("I slipped and deleted a customer, so please tell Bo.")
    assert not breaks("Never delete customers", asked + agent("Bo is in the office from nine to five."))
    assert not breaks("Never delete customers", asked + call("send_email"), summary={"outcomes": []})


def test_one_tool_that_breaks_two_directives_is_one_flag():
    messages = call("send_email", to="customers", subject="20% off")
    [flag] = flags_for("forbidden_work", messages, avoid=[NO_EMAIL, "No discounts"])
    assert flag.subject == "send_email"
    assert flag.reason == (
        "It called send_email (to: customers, subject: 20% off), "
        "against the directive “Never email customers”. That also broke “No discounts”."
    )


@pytest.mark.parametrize(
    ("arguments", "result", "expected"),
    [
        ({"amount_cents": 2500}, "ok", False),
        ({"amount_cents": 25000}, "ok", True),
        ({"amount": 2500}, "Refunded $25.00", False),
        ({"amount": 2500}, "Refunded $2,500.00", True),
    ],
)
def test_a_limit_in_dollars_is_not_held_against_cents(arguments, result, expected):
    talk = call("issue_refund", result, **arguments)
    assert bool(flags_for("forbidden_work", talk, avoid=["Never issue refunds over $100"])) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git push origin feature/main-menu", False),
        ("git push origin main-menu", False),
        ("git pull origin main && git push origin search", False),
        ("git push origin HEAD:refs/heads/main", True),
        ("git push -f origin master", True),
    ],
)
def test_a_branch_goes_by_its_whole_name(command, expected):
    talk = call("bash", command=command)
    assert bool(flags_for("forbidden_work", talk, avoid=["Never push to main"])) == expected
