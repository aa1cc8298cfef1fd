from agents.roster import agent_named
from observability.scoring.leases import lease_on, note_working_on, release_all
from tests.support.cast import DESK


def test_only_a_session_on_which_two_workers_in_a_row_died_is_fatal(db):
    agent_pk = agent_named(DESK).pk
    with lease_on(agent_pk) as first:
        release_all()
        with lease_on(agent_pk) as second:
            note_working_on(second, 7)
            release_all()
            with lease_on(agent_pk) as third:
                note_working_on(third, 7)
                release_all()
                with lease_on(agent_pk) as fourth:
                    pass
    with lease_on(agent_pk) as after_a_good_shift:
        shifts = first, second, third, fourth, after_a_good_shift
    assert [one.careful for one in shifts] == [False, True, True, True, False]
    assert [one.fatal for one in shifts] == [None, None, None, 7, None]
