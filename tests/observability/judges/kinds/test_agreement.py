from observability.judges.kinds.regression import Agreement, agreement


def test_agreement_matches_a_worked_example():
    pairs = [(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15
    assert agreement(pairs) == Agreement(50, 35, precision=0.8, recall=20 / 30, kappa=0.4)


def test_a_figure_that_the_cases_cannot_give_is_unknown():
    assert agreement([]) == Agreement(0, 0, None, None, None)
    assert agreement([(False, False)] * 3) == Agreement(3, 3, None, None, None)
