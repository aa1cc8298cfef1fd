broad:
  Make sure plans return the right rows: [outer_pushdown, not_in, cache_stale, alias_panic]
  Help the planner choose faster plans: [join_order, correlated_stats, index_prefix, partition_prune, decorrelate, regression]
  Keep the planner maintainable and released: [review_hash, rule_refactor, docs_cost, golden_ci, clippy, merge_memo, release]
activities:
  outer_pushdown:
    tickets: ["QP-310: Stop unsafe filter pushdown through outer joins", "My left join returns rows that the WHERE should remove"]
    reports:
      - "Outer join filters give correct results."
      - "Predicates on the nullable side stay above the join unless it can become inner."
  not_in:
    tickets: ["Plan NOT IN as a null-aware anti join", "Exclusion queries disagree with Postgres when values are missing"]
    reports:
      - "NOT IN follows three-valued logic."
      - "Nullable keys select the null-aware operator."
  join_order:
    tickets: ["Fall back to greedy ordering for large joins", "A twenty-table report hangs before it even starts"]
    reports:
      - "Large joins plan in milliseconds."
      - "Enumeration has a pair budget and switches to a greedy search."
  correlated_stats:
    tickets: ["Use multi-column statistics in row estimates", "Filtering by city and postcode picks a terrible plan"]
    reports:
      - "Related columns get better estimates."
      - "Joint distinct counts replace the independence assumption where available."
  index_prefix:
    tickets: ["Match range predicates on composite indexes", "My two-column index is only half used"]
    reports:
      - "Index scans use equality plus range bounds."
      - "The matcher extends an equality prefix with one range column."
  partition_prune:
    tickets: ["QP-342: Prune partitions for bound parameters", "Asking for one day from my app reads the whole year"]
    reports:
      - "Prepared queries skip irrelevant partitions."
      - "Pruning steps are evaluated when execution starts."
  decorrelate:
    tickets: ["Rewrite correlated scalar subqueries as joins", "A per-customer total runs again for every row"]
    reports:
      - "Scalar subqueries run once as grouped joins."
      - "Apply becomes a left join over an aggregate, with empty counts preserved."
  cache_stale:
    tickets: ["Invalidate cached plans on schema changes", "Prepared statements break after I drop an index"]
    reports:
      - "Statements replan after DDL."
      - "Cache entries record and check catalog versions."
  alias_panic:
    tickets: ["Fix column pruning panic on self joins", "Using the same table twice crashes my query"]
    reports:
      - "Self joins plan without panicking."
      - "Each table reference now gets distinct column ids."
  explain:
    tickets: ["Show actual rows in EXPLAIN ANALYZE", "Let me see where the planner guessed wrong"]
    reports:
      - "Plans show estimates beside real counts."
      - "Operators report rows and loops in both text and JSON."
  regression:
    tickets: ["Investigate the TPC-H Q9 regression", "Find out why the profit report got slower after upgrading"]
    reports:
      - "Identified the commit that slowed Q9."
      - "A selectivity clamp flipped the hash join build side."
  review_hash:
    tickets: ["Review PR 1904, hash join spill costing", "Get another pair of eyes on the memory-aware join choice"]
    reports:
      - "Reviewed the costing change."
      - "Flagged mixed units and a missing probe-side charge."
  rule_refactor:
    tickets: ["Port rewrite rules to a shared tree walker", "Adding a plan node means editing every rule"]
    reports:
      - "Rules share one traversal."
      - "Replaced hand-written recursion with transform_up, with identical plans."
  docs_cost:
    tickets: ["Document the cost model", "Contributors cannot tell why one plan beats another"]
    reports:
      - "Wrote the costing guide."
      - "Covers units, formulas, defaults and a worked join."
  golden_ci:
    tickets: ["Make plan snapshots deterministic in CI", "Unrelated pull requests keep failing on plan diffs"]
    reports:
      - "Snapshot tests are stable."
      - "Equal-cost candidates now have an ordered tie break."
  clippy:
    tickets: ["Fix planner clippy warnings on the new toolchain", "The lint job has been red since the compiler update"]
    reports:
      - "Clippy passes."
      - "Removed needless clones and boxed a large plan variant."
  merge_memo:
    tickets: ["Merge main into the memo optimizer branch", "The new search engine has fallen months behind"]
    reports:
      - "The memo branch is up to date."
      - "Resolved rule and cost conflicts and reran the SQL suite."
  release:
    tickets: ["QP-377: Release planner 0.22", "Downstream teams need a version with the recent fixes"]
    reports:
      - "Prepared 0.22."
      - "Bumped crates and listed plan changes and breaking APIs."
conversations:
  - |
    request[outer_pushdown]: select * from a left join b on a.id=b.id where b.x > 5\nexpected 2 rows, got 7 with nulls
    call: Read {"file_path": "src/rules/push_filter.rs"}
    call: Edit {"file_path": "src/rules/push_filter.rs"}
    call: Bash {"command": "cargo test --test slt joins"}
    delivers: The filter was moved into the scan of b, so rejected matches came back padded with nulls.\n\n- `push_filter` now checks which side is preserved\n- A null-rejecting predicate first turns the join into an inner one\n- Anything else stays above it\n\nIndex matching and partition pruning still see the predicate in the safe case. Join ordering gains some freedom from the conversion, and the anti join rewrite is untouched.
    follows: full joins too?
    delivers: Yes, both sides are treated as nullable there.
  - |
    request[not_in]: is `1 not in (select null)` supposed to be true? we say it is
    call: Read {"file_path": "src/rules/subquery.rs"}
    delivers: No, it is unknown. We lower it to an ordinary anti join.
    follows: ok fix
    call: Edit {"file_path": "src/rules/subquery.rs"}
    call: Edit {"file_path": "src/physical/hash_join.rs"}
    delivers: The rewrite now accounts for nulls on either side.\n\n- `JoinKind::NullAwareAnti` is used unless both keys are known to be non-null\n- A null in the subquery rejects every outer row\n- An empty subquery keeps them all\n\n`NOT EXISTS` and scalar decorrelation retain their current plans. Filter pushdown treats the new kind conservatively, the cost model prices it like a normal hash join, and EXPLAIN prints its name.
  - |
    request[join_order]: Implement the following plan:\n\n# Bound the search\n\n## Context\nA BI tool sends 23-way stars and we spend 90s in dphyp.\n\n## Steps\n1. Count pairs visited\n2. Past 10k, combine smallest results first\n3. Expose the budget as a setting
    call: Write {"file_path": "src/join/greedy.rs"}
    call: Edit {"file_path": "src/join/dphyp.rs"}
    call: Bash {"command": "cargo test join"}
    delivers: The 23-table query now plans in 14 ms.\n\n- Enumeration stops at `join_search_budget`\n- `greedy.rs` repeatedly joins the connected pair with the smallest estimate\n- Outer join constraints use the existing conflict rules\n\nAll TPC-H queries remain under the budget, so their snapshots are unchanged. The fallback leans harder on row estimates, which makes correlated columns matter more. Its result goes into the plan cache like any other plan.
    follows: commit and open a draft PR
    call: Bash {"command": "git add src/join && git commit -m 'Bound join search' && git push && gh pr create --draft --fill"}
    delivers: Opened #1921.
  - |
    request[correlated_stats]: Filter make='Honda' AND model='Civic' (est=12 actual=48000)\nand then it nested-loops, obviously
    call: Read {"file_path": "src/stats/selectivity.rs"}
    call: Edit {"file_path": "src/stats/selectivity.rs"}
    call: Edit {"file_path": "src/stats/analyze.rs"}
    delivers: We multiplied the two selectivities even though model determines make.\n\n- `ANALYZE` now collects joint distinct counts for declared column groups\n- The estimator uses the widest group covering the equalities\n- Remaining predicates are treated as before\n\nWith a group on those columns, the estimate is 39,000 and a hash join wins. The cost constants and join enumeration are unchanged, and cached plans pick this up when the statistics version advances.
  - |
    request[index_prefix]: index_match.rs:88 why do we break on the first non-eq? (tenant, ts) scans the whole tenant
    call: Read {"file_path": "src/physical/index_match.rs"}
    call: Edit {"file_path": "src/physical/index_match.rs"}
    call: Bash {"command": "cargo test index_match"}
    delivers: It stopped one column too early; a range can follow the equality prefix.\n\n- `match_prefix` now produces lower and upper bounds for that column\n- Descending keys swap the bounds\n- Later columns remain residual filters\n\nThe scan estimate uses the existing histogram, so two snapshots now prefer an index join. Partition pruning runs before this and is unaffected. EXPLAIN lists the timestamp under the index condition instead of the filter.
    request[clippy]: also lint is moaning about needless_lifetimes in cost.rs
    call: Edit {"file_path": "src/cost.rs"}
    call: Bash {"command": "cargo clippy"}
    delivers: Elided both lifetimes. It is clean.
  - |
    request[partition_prune]: day = '2024-03-01' touches 1 child, day = $1 touches 365
    call: Read {"file_path": "src/rules/prune_partitions.rs"}
    call: Edit {"file_path": "src/rules/prune_partitions.rs"}
    call: Edit {"file_path": "src/physical/append.rs"}
    delivers: Only literals were considered, and a parameter has no value at planning time.\n\n- `Append` now carries `PruneStep` expressions\n- They are evaluated at startup, before any child scan opens\n- A null parameter selects nothing\n\nThe cached plan stays generic and can be reused for any date. Index selection within each partition is the same, and EXPLAIN ANALYZE reports how many children were skipped. Join keys do not trigger pruning yet.
    follows: rebase first
    call: Bash {"command": "git pull --rebase --autostash origin main"}
    delivers: Done, no conflicts.
  - |
    request[decorrelate]: ## Goal\nGet rid of Apply for (select sum(..) from orders where cust = c.id).\n\n## Approach\nGroup by the outer key, left join back.\n\n## Watch out\ncount(*) on no rows must be 0
    call: Write {"file_path": "src/rules/decorrelate.rs"}
    call: Bash {"command": "cargo test --test slt subquery"}
    delivers: Aggregates with equality correlation now become a grouped left join.\n\n- The correlation columns form the grouping key\n- A marker column restores zero for empty counts\n- Inequalities and volatile functions keep `Apply`\n\nThe rule runs before filter pushdown and join ordering, so both can work on the result. Q17 drops from 48 seconds to under one. The null-aware handling of `NOT IN` is a separate rewrite and still passes.
  - |
    request[cache_stale]: ERROR: index 4417 not found\non EXECUTE, goes away if they reconnect
    call: Grep {"pattern": "PlanCache"}
    call: Edit {"file_path": "src/cache.rs"}
    delivers: The session kept a plan that referred to an index someone had dropped.\n\n- `CachedPlan` now records each table's catalog version\n- A mismatch on lookup triggers planning again\n- Views contribute their underlying tables\n\nCreating an index or attaching a partition also bumps the version, so index matching and pruning see new options straight away. Refreshed statistics were already handled, and the join search only reruns for statements touching the altered table.
    follows: whats the overhead
    delivers: One integer comparison per referenced table on each execution.
  - |
    request[alias_panic]: thread 'main' panicked at src/rules/prune_columns.rs:74:\nno entry found for key\nquery: select e.name, m.name from emp e join emp m on e.boss = m.id
    call: Read {"file_path": "src/rules/prune_columns.rs"}
    call: Edit {"file_path": "src/binder/table.rs"}
    call: Bash {"command": "cargo test --test slt joins"}
    delivers: Both aliases shared the catalog's column ids, so pruning one side removed entries needed by the other.\n\n- `bind_table` now allocates fresh ids for every reference\n- A separate map points back to the stored column\n- Your query is in `joins.slt`\n\nStatistics lookup and index matching go through that map. Filter pushdown needed no changes, and plan snapshots print names rather than ids, so none of them had to be regenerated.
    request[docs_cost]: separately, add a para on what one cost unit means
    call: Edit {"file_path": "docs/cost-model.md"}
    delivers: Added it: one unit is a sequential page read.
  - |
    request[explain]: i keep adding printlns to see how many tuples each node really emits. just put it in the output
    call: Edit {"file_path": "src/explain/format.rs"}
    call: Write {"file_path": "src/physical/instrument.rs"}
    delivers: `EXPLAIN ANALYZE` now shows measured rows next to each estimate.\n\n- Every operator is wrapped in a counter for rows and loops\n- Nodes that never ran say so\n- JSON gains `actual_rows` and `loops`\n\nInner sides of nested loop joins show a per-loop average, and pruned partitions are summarised on one line. Plain plans and golden snapshots look the same. Instrumented plans bypass the cache so normal queries pay nothing.
    follows: flag the ones off by 10x
    call: Edit {"file_path": "src/explain/format.rs"}
    delivers: Those now show the ratio.
  - |
    request[regression]: nightly bench: q9 2.1s -> 11.4s sometime last week. who did it
    call: Bash {"command": "git bisect start HEAD v0.21.0 && git bisect run scripts/check_q9.sh"}
    call: Bash {"command": "git bisect reset"}
    delivers: It starts at `8be21d`, which raised the minimum selectivity for `LIKE`.\n\n- The estimate for filtered parts grew about twentyfold\n- Join ordering now brings in that table last\n- The hash join builds on the lineitem side and spills\n\nThe greedy fallback is not reached, and the index and pushdown changes from the same week produce identical plans. I have not reverted it, since that commit also improved Q13.
    follows: write it up on the issue
    call: Bash {"command": "gh issue comment 1899 --body-file /tmp/q9.md"}
    delivers: Posted with both plans.
  - |
    request[review_hash]: can you sanity check the maths in 1904
    call: Bash {"command": "gh pr diff 1904"}
    call: Read {"file_path": "src/cost.rs"}
    delivers: Two parts of the formula look wrong.\n\n- `build_bytes` is compared with `work_mem`, which is in kilobytes, so nearly every join appears to spill\n- Only build-side I/O is charged, although the probe side is partitioned too\n\nThe first explains why eleven snapshots switched to merge joins. It is not a fix for the Q9 slowdown, which comes from row estimates. The cost guide would also need the new term once this is settled.
    follows: request changes
    call: Bash {"command": "gh pr review 1904 --request-changes --body-file /tmp/review.md"}
    delivers: Done.
  - |
    request[rule_refactor]: added Window and had to touch 14 match statements that just recurse. never again
    call: Grep {"pattern": "match plan"}
    call: Write {"file_path": "src/plan/tree.rs"}
    call: Edit {"file_path": "src/rules/push_filter.rs"}
    call: Edit {"file_path": "src/rules/prune_columns.rs"}
    call: Bash {"command": "cargo test"}
    delivers: Traversal now lives in one place, removing about 900 lines.\n\n- `map_children` is the only exhaustive match over plan nodes\n- Rules use `transform_up` or `transform_down`\n- A changed flag replaces comparing whole trees\n\nFilter pushdown, column pruning and subquery decorrelation keep their order, and every snapshot is identical. Join enumeration works on its own graph, so I left it. Expect conflicts when the memo branch next takes main.
  - |
    request[docs_cost]: new hire asked where 0.01 and 4.0 come from and i had no link to give
    call: Read {"file_path": "src/cost.rs"}
    call: Write {"file_path": "docs/cost-model.md"}
    delivers: There is now a page explaining how candidates are priced.\n\n- It lists each constant with its unit and setting\n- It gives formulas for scans, sorts and the three join methods\n- A worked example shows when an index scan stops winning\n\nA short section separates cost errors from bad row estimates and points to EXPLAIN ANALYZE and column group statistics. I marked two constants as uncalibrated because the history gives no source.
    social: perfect
    pleasantry: Glad it helps.
  - |
    request[golden_ci]: snapshot star_join failed\n-  Scan dim_a\n+  Scan dim_b\non a README change. third time today
    call: Bash {"command": "gh run view --log-failed"}
    call: Edit {"file_path": "src/join/dphyp.rs"}
    call: Bash {"command": "for i in 1 2 3 4 5; do cargo test --test plans; done"}
    delivers: Those two orders cost exactly the same, and hash map iteration picked the winner.\n\n- Candidates are now visited in relation order\n- Ties go to the lower relation set\n- Five runs produced identical output\n\nThe greedy fallback and index matcher already sort their inputs. Statistics in the fixtures are fixed, so sampling was not involved. No estimates or cost formulas changed, and the checked-in snapshot remains the expected one.
    request[release]: once thats in, bump to 0.22 pls
    call: Edit {"file_path": "Cargo.toml"}
    call: Bash {"command": "cargo check"}
    delivers: The workspace and lockfile are at 0.22.0.
  - |
    request[clippy]: error: large size difference between variants\n --> src/plan/logical.rs:18:1\n-D clippy::large-enum-variant\nplus 20 more since rustup
    call: Bash {"command": "cargo clippy --all-targets"}
    call: Edit {"file_path": "src/plan/logical.rs"}
    call: Edit {"file_path": "src/stats/histogram.rs"}
    call: Bash {"command": "cargo clippy --all-targets -- -D warnings"}
    delivers: All 21 are fixed without adding any allow attributes.\n\n- `LogicalPlan::Join` is boxed, shrinking the enum from 312 to 96 bytes\n- Redundant clones are gone from pushdown and decorrelation\n- Histogram code uses `div_ceil`\n\nThe boxed variant is public, so it belongs in the next release notes. Most edits are mechanical pattern changes in rules and the EXPLAIN formatter, and none alter the plan cache key or join costs.
  - |
    request[merge_memo]: catch feat/memo up. dont rebase, other people are on it
    call: Bash {"command": "git switch feat/memo && git merge origin/main"}
    call: Edit {"file_path": "src/rules/mod.rs"}
    call: Edit {"file_path": "src/cost.rs"}
    call: Bash {"command": "cargo test && git commit -a --no-edit"}
    delivers: The branch now includes main, and the tests pass.\n\n- `rules/mod.rs`: kept memo registration and adopted the shared walker\n- `cost.rs`: kept group-based inputs along with the new index range estimate\n- Added the null-aware anti join to memo hashing\n\nThe outer join pushdown fix and runtime partition pruning came across cleanly. The greedy search is present but the memo does not call it yet, so very large joins remain slow there.
    follows: push
    call: Bash {"command": "git push origin feat/memo"}
    delivers: Pushed.
  - |
    request[release]: storage team is pinned to a git sha, lets give them a proper version
    call: Bash {"command": "git log --oneline v0.21.0..HEAD"}
    call: Edit {"file_path": "CHANGELOG.md"}
    call: Edit {"file_path": "Cargo.toml"}
    call: Bash {"command": "cargo package --allow-dirty"}
    delivers: Version 0.22.0 packages successfully and the notes are written.\n\n- Correctness: outer join filters, `NOT IN` with nulls and stale cached plans\n- Performance: bounded join search, composite index ranges and parameter pruning\n- Breaking: the boxed join variant and the new rule interface\n\nThe Q9 slowdown is listed as a known issue. Spill costing and the memo optimizer are not included. I have not published, so you can read the changelog first.
  - |
    request[outer_pushdown]: review says: "coalesce(b.x, 0) = 0 is not strict, yet this still sinks it below the LEFT"
    call: Read {"file_path": "src/expr/nullability.rs"}
    call: Edit {"file_path": "src/expr/nullability.rs"}
    call: Bash {"command": "cargo test --test slt joins"}
    delivers: The reviewer is right: we assumed every function returns null for null input.\n\n- `rejects_nulls` now consults each function's strictness\n- `COALESCE`, `CASE` and `IS NULL` stay above the join\n- An `OR` qualifies only when both branches do\n\nThis matters for decorrelated counts too, since they sit on a left join. One query loses an index scan that was returning wrong rows, and the selectivity estimates for these predicates are unchanged.
    request[explain]: different q, can the json plan include loop counts like the text one
    call: Edit {"file_path": "src/explain/json.rs"}
    delivers: Each analysed node now includes loops.
  - |
    request[correlated_stats]: group by country, currency thinks itll get 30k groups. there are 190
    call: Grep {"pattern": "estimate_groups"}
    call: Edit {"file_path": "src/stats/cardinality.rs"}
    call: Bash {"command": "cargo test stats"}
    delivers: Grouping still multiplied the distinct counts of individual columns.\n\n- `estimate_groups` now looks for a matching column group first\n- Uncovered keys are multiplied in and capped at the input size\n- `DISTINCT` uses the same calculation\n\nThe fixture now estimates 188, so the planner chooses a hash aggregate and puts it on the build side of the following join. Decorrelated subqueries benefit as well, while index costs and partition bounds are unaffected.
  - |
    request[review_hash]: spill pr has new commits, good now?
    call: Bash {"command": "gh pr view 1904 --comments"}
    call: Bash {"command": "gh pr diff 1904"}
    delivers: Both earlier problems are fixed, and I have only a small remaining comment.\n\n- Memory is now a `Bytes` newtype throughout\n- Both inputs are charged for partitioning\n- There is no test exactly at the memory limit\n\nOnly two snapshots change now, and both merge joins look reasonable given their sorted index inputs. The tie break in join enumeration is preserved. Cached plans will not react to a changed memory setting, but that was already so.
    follows: approve, mention the test
    call: Bash {"command": "gh pr review 1904 --approve --body 'Please add a case at the memory limit.'"}
    delivers: Approved.
  - |
    request[join_order]: customer's ORM query sits at 100% cpu and even plain EXPLAIN never returns. 31 tables, all on the same key
    call: Read {"file_path": "src/join/dphyp.rs"}
    call: Edit {"file_path": "src/join/dphyp.rs"}
    call: Bash {"command": "cargo test join"}
    delivers: The shared key makes the graph a clique, and the budget only counted pairs that we accepted.\n\n- Rejected pairs now count too, so the greedy fallback starts promptly\n- The loop checks for cancellation\n- A 31-table test plans in 22 ms\n\nFilter pushdown derives those extra equalities correctly, so I left it alone. Row estimates and hash join costs are the same, and none of the smaller plan snapshots changed.
    follows: why is it still 22ms?
    delivers: Most of that is spent using up the budget before switching.
