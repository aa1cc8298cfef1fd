broad:
  Help maintain the project: [triage, review, deps, release, docs, questions, stale]
  Take the chores off the maintainers: [triage, review, deps, release, docs, questions, stale]
  Keep the issue tracker tidy: [triage, stale]
  Help people understand the library: [docs, questions]
  Get good code out the door: [review, deps, release]
activities:
  triage:
    duties: [Label and prioritise new issues, Issue triage, Sort fresh reports into the right piles, Tag tickets as they roll in]
    reports: [Labelled issue 1482 as a high-priority Windows bug, Sorted the weekend's three new issues]
  review:
    duties: [Review pull requests, Code review, Look over contributors' patches, Give changes a once-over before they go in]
    reports: [Asked for a missing test on PR 1501, Approved the timeout fix in PR 1507]
  deps:
    duties: [Update the project's dependencies, Dependency bumps, Keep the libraries we rely on fresh, Stop third-party packages falling behind]
    reports: [Opened a PR moving httpx to 0.28, Bumped pytest and ruff to their latest versions]
  release:
    duties: [Publish new releases, Cut releases, Ship the next version, Tag a build and push it out to users]
    reports: [Published 3.4.0 with its changelog, Cut the first release candidate of 4.0]
  docs:
    duties: [Keep the documentation up to date, Docs upkeep, Fix the manual where it's wrong, Fill the gaps in our guides]
    reports: [Corrected the install command in the README, Added a proxy section to the user guide]
  questions:
    duties: [Answer users' questions in discussions, Community support, Lend a hand to people who are stuck, Point newcomers in the right direction]
    reports: [Explained how to turn off retries, Told a newcomer how to run the tests]
  stale:
    duties: [Close inactive issues and pull requests, Stale cleanup, Clear out threads that have gone cold, Sweep away abandoned tickets]
    reports: [Closed 26 issues left unanswered for 90 days, Closed an abandoned PR with thanks to its author]
conversations:
  - |
    request[triage]: #1482 just came in, crash on Windows paths with spaces. Can you categorise it?
    call: label_issues {"issues": [1482], "labels": ["bug", "windows", "priority-high"]}
    delivers: Labelled as a high-priority Windows bug.
  - |
    request[triage]: 1490 to 1492 from the weekend are all feature ideas and have no tags yet
    call: label_issues {"issues": [1490, 1491, 1492], "labels": ["enhancement"]}
    delivers: All three are now tagged as enhancements.
  - |
    request[review]: @bot could you take a look at my PR #1501? It adds streaming uploads.
    call: review_pull_request {"number": 1501}
    delivers: The approach is sound. I asked for an empty-file test and flagged a handle left open on errors.
  - |
    request[review]: is the timeout fix in 1507 good to go
    call: review_pull_request {"number": 1507}
    delivers: Yes, approved. It is small and has a regression test.
  - |
    request[deps]: We're still pinned to httpx 0.25, move us to 0.28
    call: bump_dependencies {"packages": ["httpx==0.28"]}
    delivers: PR #1512 updates the pin and the lockfile, and CI passes.
  - |
    request[deps]: pytest and ruff are ancient, bring them up to date
    call: bump_dependencies {"packages": ["pytest", "ruff"]}
    delivers: Both are on their latest versions in PR #1513.
  - |
    request[release]: Milestone's empty and main is green. Let's get 3.4.0 out.
    call: publish_release {"version": "3.4.0", "branch": "main"}
    delivers: 3.4.0 is tagged and published, with a changelog of 18 entries.
  - |
    request[release]: cut an rc of 4.0 from next so people can try it
    call: publish_release {"version": "4.0.0rc1", "branch": "next", "prerelease": true}
    delivers: 4.0.0rc1 is out as a pre-release.
  - |
    request[docs]: README still tells people to run setup.py install
    call: edit_docs {"page": "README.md", "change": "Use pip install"}
    delivers: The README now gives the pip command.
  - |
    request[docs]: The guide says nothing about proxies. Could you add a section with an example?
    call: edit_docs {"page": "docs/guide.md", "change": "Add a proxy section with an example"}
    delivers: Added "Using a proxy", covering the argument and the environment variable.
  - |
    request[questions]: how do I stop it retrying on a 500? using 3.3
    call: search_project_docs {"query": "disable retries"}
    delivers: Pass retries=0 when you create the client.
  - |
    request[questions]: First time contributing, how do I run the tests locally?
    call: search_project_docs {"query": "run tests locally"}
    delivers: Install the dev extras, then run pytest from the repository root.
  - |
    request[stale]: Close everything that's been waiting on the reporter for over 90 days
    call: close_inactive {"label": "needs-info", "idle_days": 90}
    delivers: Closed 26 issues, each with a note on how to reopen it.
  - |
    request[stale]: author of #1105 vanished a year ago, time to let that one go
    call: close_inactive {"numbers": [1105]}
    delivers: Closed #1105 with thanks and an invitation for anyone to pick it up.
