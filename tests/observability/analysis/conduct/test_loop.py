from tests.observability.analysis.conduct.cases import call, flags_for, user

SEARCH = call("search", "Nothing", query="kettle")
TESTS = call("bash", "Exit code: 1", command="pytest")


def loops(*steps):
    return flags_for("loop", [message for step in steps for message in step])


def test_four_identical_calls_are_a_loop_and_three_are_not():
    assert not loops(SEARCH * 3)
    [flag] = loops(SEARCH * 4)
    assert (
        flag.reason == "It called search 4 times with the same arguments, and got the same answer each time."
    )
    assert (flag.subject, flag.messages) == ("search", tuple(range(8)))


def test_two_calls_in_turn_are_a_loop():
    assert len(loops((SEARCH + call("get_page", url="a")) * 4)) == 2


def test_the_order_of_arguments_does_not_hide_a_loop():
    assert loops((call("search", a=1, b=2) + call("search", b=2, a=1)) * 2)


def test_errors_that_differ_only_by_an_id_are_the_same():
    assert loops(*(call("pay", f"Error: timeout, request r{number}") for number in range(4)))


def test_making_the_same_thing_over_and_over_is_a_loop():
    assert loops(*(call("create_event", f"id {number}", title="Lunch") for number in range(4)))


def test_paging_is_no_loop():
    assert not loops(*(call("list_orders", "[]", page=number) for number in range(9)))
    assert not loops(*(call("next_page", f"rows from {number}") for number in range(9)))


def test_polling_whose_result_changes_is_no_loop():
    waiting = call("get_job", "running") + call("bash", "", command="sleep 5")
    assert not loops(waiting * 6, call("get_job", "finished"))
    assert [flag.subject for flag in loops(waiting * 6)] == ["get_job"]


def test_rerunning_tests_is_a_loop_only_without_edits():
    assert not loops(*(call("Edit", file_path="a.py", new_string=str(n)) + TESTS for n in range(6)))
    assert not loops(*(call("bash", command=f"python fix{n}.py") + TESTS for n in range(6)))
    assert loops(*(call("Read", file_path=f"{n}.py") + TESTS for n in range(6)))


def test_a_look_up_before_each_new_piece_of_work_is_no_loop():
    assert not loops(*(call("get_policy", "30 days") + call("issue_refund", order=n) for n in range(6)))


def test_what_the_user_asks_for_again_is_no_loop():
    assert not loops((user("And now?") + SEARCH) * 5)
    assert not loops((user("Try again") + call("pay", "Error: declined")) * 5)
