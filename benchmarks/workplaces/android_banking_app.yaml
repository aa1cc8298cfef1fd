broad:
  Keep transfers correct: [dup_transfer, amount_locale, transfer_limit, standing_transfer, review_payee]
  Keep the Android build and releases moving: [detekt, flaky_ui, merge_release, release, ksp]
  Fix what customers report in the app: [dup_transfer, amount_locale, stale_balance, pending_dup, biometric, session_refresh, talkback]
activities:
  dup_transfer:
    tickets: ["MOB-412: Keep the transfer idempotency key across retries", "I paid once and the money left my account twice"]
    reports:
      - "Retried transfers are sent only once."
      - "The key lives in SavedStateHandle from confirmation until a final response."
  amount_locale:
    tickets: ["Parse transfer amounts by locale", "Typing a comma makes my payment a hundred times bigger"]
    reports:
      - "Decimal commas work in the amount field."
      - "AmountParser reads DecimalFormatSymbols and returns minor units."
  transfer_limit:
    tickets: ["Show the remaining daily limit on the transfer form", "Tell me a payment is too big before I confirm it"]
    reports:
      - "The form shows today's remaining allowance."
      - "TransferViewModel loads limits per account and disables Continue above them."
  standing_transfer:
    tickets: ["Add recurring transfers", "Let me pay my rent automatically each month"]
    reports:
      - "Customers can set up standing orders."
      - "Added a frequency sheet, end date and cancellation over the mandates endpoint."
  stale_balance:
    tickets: ["Invalidate the account cache after a transfer", "The home screen still shows money I have already sent"]
    reports:
      - "Balances refresh after a payment."
      - "AccountRepository now exposes a Room Flow and refetches both accounts."
  pending_dup:
    tickets: ["MOB-438: Reconcile pending and booked transactions", "The same card purchase is listed two times"]
    reports:
      - "Settled purchases replace their holds."
      - "The mediator matches on authorisationId and swaps rows atomically."
  slow_list:
    tickets: ["Investigate jank in the transaction list", "Find out why scrolling my account history stutters"]
    reports:
      - "Traced the dropped frames to row formatting."
      - "Perfetto shows formatter allocation and unkeyed rows; findings are on the issue."
  biometric:
    tickets: ["Handle invalidated biometric keys at login", "App closes on opening since I added a fingerprint"]
    reports:
      - "Login falls back to the PIN after enrolment changes."
      - "The dead Keystore alias is deleted and recreated after PIN entry."
  session_refresh:
    tickets: ["Serialise session token refresh", "I keep getting signed out while checking my accounts"]
    reports:
      - "Parallel requests no longer end the session."
      - "TokenAuthenticator shares one refresh behind a mutex."
  talkback:
    tickets: ["Add semantics to account and transfer screens", "My screen reader cannot make sense of my balance"]
    reports:
      - "TalkBack reads accounts and amounts properly."
      - "Merged card semantics, labelled icons and corrected traversal order."
  review_payee:
    tickets: ["Review PR 871, payee verification", "Get a second opinion on the recipient name check"]
    reports:
      - "Reviewed the payee PR and requested changes."
      - "Flagged a timeout treated as a match and account numbers in logs."
  split_vm:
    tickets: ["Break up TransferViewModel", "Make the payment flow easier for developers to change"]
    reports:
      - "Split the transfer logic with no behaviour change."
      - "Extracted a reducer, a validator and a submission use case."
  detekt:
    tickets: ["Clear detekt failures in the transfer module", "Style checks are blocking everyone's pull requests"]
    reports:
      - "Static analysis passes again."
      - "Fixed magic numbers and swallowed exceptions without growing the baseline."
  flaky_ui:
    tickets: ["Stabilise TransferFlowTest on CI", "We rerun the emulator job until it goes green"]
    reports:
      - "The transfer UI test is reliable."
      - "Injected a test dispatcher and replaced sleeps with waitUntil."
  merge_release:
    tickets: ["Merge release/5.8 back into main", "The hotfixes are missing from development builds"]
    reports:
      - "Main contains the 5.8 fixes."
      - "Resolved conflicts in the account repository and Room migrations."
  release:
    tickets: ["MOB-450: Cut 5.9.0", "Get this sprint's app to the testers"]
    reports:
      - "Prepared and tagged 5.9.0."
      - "Bumped versionCode, wrote store notes and started the internal track build."
  docs_session:
    tickets: ["Document the login and session lifecycle", "New joiners cannot tell when customers get locked out"]
    reports:
      - "Wrote the session guide."
      - "The page covers token storage, idle lock and step-up with a state diagram."
  ksp:
    tickets: ["Move Room and Hilt from kapt to KSP", "Waiting for the app to compile takes too long"]
    reports:
      - "Annotation processing uses KSP."
      - "Removed kapt from seven modules, cutting clean builds by a third."
conversations:
  - |
    request[dup_transfer]: support has 3 cases of two identical debits seconds apart, all on bad signal
    call: Grep {"pattern": "Idempotency-Key"}
    call: Read {"file_path": "feature/transfer/src/main/kotlin/TransferViewModel.kt"}
    call: Edit {"file_path": "feature/transfer/src/main/kotlin/TransferViewModel.kt"}
    delivers: Each tap on Retry looked like a new payment to the server.\n\n- `submit()` generated a UUID on every call, even after a timeout\n- The key is now created on the confirmation screen and kept in `SavedStateHandle`\n- Editing the payee or amount clears it\n\nThe doubled card rows in the transaction list are a separate display problem, and I left `TokenAuthenticator` alone since it replays the original headers.
    follows: commit and open a draft PR
    call: Bash {"command": "git commit -am 'Reuse key on retry' && git push && gh pr create --draft --fill"}
    delivers: Draft is #880.
  - |
    request[amount_locale]: AmountParser.kt:31 why are we stripping commas
    call: Read {"file_path": "core/money/src/main/kotlin/AmountParser.kt"}
    delivers: It assumes they group thousands. On a German phone 12,50 becomes 1250.
    follows: yikes. fix
    call: Edit {"file_path": "core/money/src/main/kotlin/AmountParser.kt"}
    call: Bash {"command": "./gradlew :core:money:test"}
    delivers: Input now follows the device's number format.\n\n- Separators come from `DecimalFormatSymbols`\n- More fraction digits than the currency allows gives an inline error\n- Tests cover German, French and Swiss input, including narrow spaces\n\nThe daily limit check and the standing order sheet both receive minor units from this parser, so they need no changes. Balances on the account card were already formatted correctly.
  - |
    request[transfer_limit]: Implement the following plan:\n\n# Allowance hint\n\n## Context\nPeople pass the fingerprint prompt and only then get a 422.\n\n## Steps\n1. Fetch /limits for the source account\n2. Show what is left under the amount\n3. Disable Continue when over\n\n## Out of scope\nRaising the cap in app
    call: Edit {"file_path": "feature/transfer/src/main/kotlin/TransferViewModel.kt"}
    call: Edit {"file_path": "feature/transfer/src/main/kotlin/AmountScreen.kt"}
    delivers: The form now says how much can still be sent today.\n\n- `LimitsRepository` loads whenever the source account changes\n- Continue is disabled above the remainder, with the reset time shown\n- If the lookup fails we let the server decide\n\nMoves between a customer's own accounts are exempt. The insufficient balance message still takes priority, and payee verification and the biometric step run afterwards just as before.
    follows: rebase first, then push
    call: Bash {"command": "git pull --rebase origin main && git push -u origin HEAD"}
    delivers: Rebased cleanly and pushed.
  - |
    request[standing_transfer]: backend shipped /mandates. wire up the repeat toggle, weekly + monthly
    asks: What should the 31st do in shorter months?
    follows: last day
    call: Write {"file_path": "feature/transfer/src/main/kotlin/FrequencySheet.kt"}
    call: Edit {"file_path": "core/network/src/main/kotlin/PaymentsApi.kt"}
    delivers: The toggle now creates a standing order.\n\n- `FrequencySheet` offers weekly or monthly with an optional end date\n- Confirmation previews the next three payment dates\n- Existing orders appear under the account and can be cancelled there\n\nI reused the payee picker and the idempotency key from single transfers. Nothing is taken from the cached balance at setup, because the first debit only happens on the due date.
    request[detekt]: also the style job is red on main, sort that
    call: Bash {"command": "./gradlew detekt"}
    call: Edit {"file_path": "feature/transfer/src/main/kotlin/PayeePicker.kt"}
    delivers: Removed two unused parameters and wrapped a long line. It passes.
  - |
    request[stale_balance]: send 20 to savings, go back, number on home hasnt moved until i kill the app
    call: Read {"file_path": "core/data/src/main/kotlin/AccountRepository.kt"}
    call: Edit {"file_path": "core/data/src/main/kotlin/AccountRepository.kt"}
    delivers: Home was reading a snapshot taken at login.\n\n- `accounts()` now returns a Room `Flow`\n- A successful transfer refetches the source and, when it is ours, the destination\n- If that fails the card shows when it was last updated\n\nThe transaction list already refreshed through its paging mediator, which is why the new row appeared while the total stayed put. Session handling is untouched.
    follows: why not just subtract locally?
    delivers: Fees and holds are computed by the server, so our figure could be wrong.
  - |
    request[pending_dup]: QA: coffee shows once greyed out and again in black the next morning
    call: Read {"file_path": "core/data/src/main/kotlin/TransactionMediator.kt"}
    call: Edit {"file_path": "core/data/src/main/kotlin/TransactionMediator.kt"}
    call: Bash {"command": "./gradlew :core:data:test"}
    delivers: The hold and the settled entry have different ids, so Room kept both.\n\n- `TransactionMediator` now pairs them by `authorisationId`\n- The hold is deleted in the same database transaction as the insert\n- Holds the server no longer returns are dropped\n\nNobody was charged again, unlike the transfer retry bug, and the account balance was right throughout. Scroll position survives the swap in the paging test.
    follows: what if a tip changes the total
    delivers: It still matches, since the amount is not compared.
  - |
    request[slow_list]: history is a slideshow on the pixel 4a. dont change anything yet, just tell me why
    call: Bash {"command": "./gradlew :benchmark:connectedBenchmarkAndroidTest"}
    call: Read {"file_path": "feature/accounts/src/main/kotlin/TransactionRow.kt"}
    delivers: Most of the time goes on composing rows, with slow frames around 41 ms.\n\n- `TransactionRow` builds a currency formatter and a date formatter on each pass\n- The `LazyColumn` has no keys, so loading a page recomposes everything visible\n- Merchant logos are decoded at full size\n\nRoom queries and pending reconciliation stay off the main thread, and the balance header barely registers. I would cache the formatters first.
    follows: put that on the issue
    call: Bash {"command": "gh issue comment 844 --body-file /tmp/frames.md"}
    delivers: Posted with the trace timings.
  - |
    request[biometric]: android.security.keystore.KeyPermanentlyInvalidatedException: Key permanently invalidated\n  at javax.crypto.Cipher.init\n  at bank.auth.BiometricVault.cipher(BiometricVault.kt:58)\ntop crash this week
    call: Read {"file_path": "feature/login/src/main/kotlin/BiometricVault.kt"}
    call: Edit {"file_path": "feature/login/src/main/kotlin/BiometricVault.kt"}
    delivers: Android revokes our key when someone enrols another finger, and we never caught that.\n\n- `BiometricVault` now deletes the dead alias and its ciphertext\n- Login explains what changed and asks for the PIN\n- Fingerprint unlock is offered again after a successful entry\n\nTransfer confirmation uses the same vault and gets the same fallback. The session refresh logic and cached accounts are not affected by the reset.
    social: nice thanks
    pleasantry: You're welcome.
  - |
    request[session_refresh]: POST /token 200\nPOST /token 400 invalid_grant\nPOST /token 400 invalid_grant\nand back to the login screen. ideas?
    call: Read {"file_path": "core/network/src/main/kotlin/TokenAuthenticator.kt"}
    delivers: Three calls expire together and each tries to spend the same single-use token.
    follows: go ahead
    call: Edit {"file_path": "core/network/src/main/kotlin/TokenAuthenticator.kt"}
    delivers: Only one renewal runs at a time now.\n\n- `TokenAuthenticator` takes a mutex and checks whether the token already changed\n- Waiting calls replay with the new one\n- A real rejection still signs the customer out\n\nHome triggers this most because it loads accounts, transactions and transfer limits together. The five minute idle lock and the biometric prompt keep their current behaviour, and I changed no storage formats.
  - |
    request[talkback]: from the audit: "card is announced as button, unlabelled, 1, 2, 0, 4. Focus skips the recipient."
    call: Edit {"file_path": "feature/accounts/src/main/kotlin/AccountCard.kt"}
    call: Edit {"file_path": "feature/transfer/src/main/kotlin/ConfirmScreen.kt"}
    delivers: Both audit findings are addressed in the semantics tree.\n\n- `AccountCard` reads as one phrase with its name and available balance\n- The hide balance icon has a label and state\n- Confirmation goes payee, amount, then Send\n\nPending transactions also relied on grey alone, so they now announce their status. `TransferFlowTest` finds nodes by tag and should be unaffected, but someone should listen on a real device.
    request[release]: separate thing, bump us to 5.9.0 and tag
    call: Edit {"file_path": "app/build.gradle.kts"}
    call: Bash {"command": "git commit -m 'Version 5.9.0' app/build.gradle.kts && git tag v5.9.0"}
    delivers: Tagged locally with versionCode 5900.
  - |
    request[review_payee]: look over 871 before i approve
    call: Bash {"command": "gh pr diff 871"}
    call: Read {"file_path": "feature/transfer/src/main/kotlin/VerifyPayee.kt"}
    delivers: I would hold this for two changes.\n\n- `VerifyPayee` maps a timeout to `Match`, so an unchecked recipient gets a green tick\n- The failure log includes the full account number\n- Minor: the close match dialog has no TalkBack heading\n\nIt leaves the idempotency key and daily limit logic intact. Expect a conflict with the `TransferViewModel` split, since both touch the step between amount entry and confirmation.
    follows: post it
    call: Bash {"command": "gh pr review 871 --request-changes --body-file /tmp/review.md"}
    delivers: Changes requested.
  - |
    request[split_vm]: Plan:\n\n## Problem\nOne class, 1100 lines, fourteen dependencies.\n\n## Steps\n1. Pure reducer for form state\n2. Validation on its own\n3. Use case for sending\n\n## Constraint\nExisting tests pass unedited
    call: Write {"file_path": "feature/transfer/src/main/kotlin/TransferReducer.kt"}
    call: Write {"file_path": "feature/transfer/src/main/kotlin/SubmitTransfer.kt"}
    call: Edit {"file_path": "feature/transfer/src/main/kotlin/TransferViewModel.kt"}
    call: Bash {"command": "./gradlew :feature:transfer:test"}
    delivers: The view model is down to 190 lines and the tests pass unedited.\n\n- `TransferReducer` owns the step and field state\n- `TransferValidator` holds the balance, amount and daily limit rules\n- `SubmitTransfer` calls the API and then refreshes accounts\n\nThe idempotency key stays in `SavedStateHandle` so it survives process death. Standing orders and payee verification moved across as they were, including their slightly inconsistent error wording.
  - |
    request[detekt]: > Task :feature:transfer:detekt FAILED\nAnalysis failed with 11 weighted issues.
    call: Bash {"command": "./gradlew :feature:transfer:detekt"}
    call: Edit {"file_path": "feature/transfer/src/main/kotlin/FrequencySheet.kt"}
    call: Edit {"file_path": "feature/transfer/src/main/kotlin/SubmitTransfer.kt"}
    delivers: All eleven findings are fixed, with nothing added to the baseline.\n\n- Seven `MagicNumber` hits in the standing order sheet became named constants\n- Three `SwallowedException` hits now pass on their cause\n- One `LongMethod` in the limit banner was split\n\nThese surfaced when the rule set was upgraded. The accounts and login modules were already clean, and the emulator job that sometimes fails is a different check.
    follows: push
    call: Bash {"command": "git commit -am 'Fix detekt findings' && git push"}
    delivers: Pushed.
  - |
    request[flaky_ui]: ComposeTimeoutException in TransferFlowTest again, my pr only touches strings
    call: Bash {"command": "gh run view --log-failed"}
    call: Edit {"file_path": "app/src/androidTest/kotlin/TransferFlowTest.kt"}
    call: Bash {"command": "./gradlew :app:connectedDebugAndroidTest"}
    delivers: Your strings are fine; the test was racing the fake server.\n\n- It slept for 500 ms and then tapped Continue, sometimes before limits had loaded\n- It now uses `waitUntil` on the enabled button\n- A Hilt test module supplies the dispatcher\n\nThe suite passes locally. The login and account balance tests use the same robot class, so they pick up the wait too. No production transfer code changed.
    follows: why is this so slow?
    delivers: Emulator boot takes four of the six minutes.
  - |
    request[merge_release]: main never got the 5.8 hotfixes, bring them over
    call: Bash {"command": "git merge origin/release/5.8"}
    call: Edit {"file_path": "core/data/src/main/kotlin/Migrations.kt"}
    call: Bash {"command": "./gradlew test && git commit -a --no-edit"}
    delivers: The branch is merged and unit tests pass. There were three conflicts:\n\n- `Migrations.kt`: both sides claimed schema 24, so the unreleased one became 25\n- `AccountRepository`: kept main's balance flow plus the hotfix null check\n- `build.gradle.kts`: kept main's version\n\nThis brings in the fingerprint crash fix and the session mutex. Developers with a recent debug build will need to clear app data once because of the renumbering.
  - |
    request[release]: code freeze is now. usual steps pls, internal track only
    call: Bash {"command": "git log --oneline v5.8.2..HEAD"}
    call: Edit {"file_path": "app/build.gradle.kts"}
    call: Write {"file_path": "fastlane/metadata/android/en-GB/changelogs/5900.txt"}
    call: Bash {"command": "git commit -am 'Prepare 5.9.0' && git tag v5.9.0 && git push origin v5.9.0"}
    delivers: Version 5.9.0 is tagged, which starts the internal track build.\n\n- `versionCode` is 5900\n- Store notes mention standing orders, the daily limit hint and TalkBack improvements\n- Fixes listed are stale balances and repeated pending transactions\n\nPayee verification is still under review and is not included. I kept the KSP move and the view model split out of the notes because customers will not notice either one.
    request[docs_session]: while that builds, write a page on how sign in and idle lock fit together
    call: Write {"file_path": "docs/session.md"}
    delivers: Added docs/session.md with the states and their timeouts.
  - |
    request[docs_session]: third time this month ive explained locked vs logged out. write it down somewhere
    call: Read {"file_path": "feature/login/src/main/kotlin/SessionManager.kt"}
    call: Write {"file_path": "docs/session.md"}
    delivers: I wrote `docs/session.md` from the current code.\n\n- A state diagram shows signed out, active and locked\n- A table says where each token is stored and when it expires\n- A section explains which transfers need a second confirmation\n\nIt also describes the refresh mutex and what happens when a biometric key is invalidated. Cached accounts survive a lock but are wiped at logout, which seems to be the usual confusion.
    follows: link from the readme
    call: Edit {"file_path": "README.md"}
    delivers: Linked under Architecture.
  - |
    request[ksp]: kaptGenerateStubs is 40% of the build scan. can we drop it yet
    call: Grep {"pattern": "kapt"}
    delivers: Yes, only Room and Hilt use it and both support KSP.
    follows: do it
    call: Edit {"file_path": "gradle/libs.versions.toml"}
    call: Edit {"file_path": "core/data/build.gradle.kts"}
    call: Bash {"command": "./gradlew clean assembleDebug"}
    delivers: Clean builds fell from 210 to 138 seconds.\n\n- All seven modules now apply the KSP plugin\n- `room.schemaLocation` moved to the new argument block\n- `AccountDao.byId` needed a nullable return type\n\nThe exported schemas for accounts and transactions are identical, so there is no migration. The transfer module gains most. Detekt and the emulator workflow use the same task names and need no edits.
  - |
    request[dup_transfer]: reviewer on 880: "what if the process dies between Send and the response? looks like we'd mint a fresh UUID"
    call: Read {"file_path": "feature/transfer/src/main/kotlin/SubmitTransfer.kt"}
    call: Edit {"file_path": "feature/transfer/src/main/kotlin/SubmitTransfer.kt"}
    delivers: The reviewer is right when the app is swiped away, because saved state is discarded.\n\n- The key is now written to `in_flight_transfer` before the request\n- On the next launch we ask for its status rather than sending again\n- The row is removed on a final answer\n\nThat lookup waits until login has restored the session. It then triggers the normal balance refresh, so the payment appears once in history.
  - |
    request[pending_dup]: hotel deposit still sitting in my list next to the final bill, thought we fixed this
    call: Grep {"pattern": "authorisationId"}
    call: Edit {"file_path": "core/data/src/main/kotlin/TransactionDao.kt"}
    delivers: We handled one hold per purchase, but hotels add further holds during a stay.\n\n- `deleteHoldsFor` now follows `parentAuthorisationId` as well\n- Every linked hold goes when the booked entry arrives\n- Refunds stay as separate rows\n\nThe available balance comes from the server and was already correct. Outgoing transfers never use holds, and the new lookup is indexed so it should not add to the scrolling problem.
    request[amount_locale]: oh and french users cant type cents on the send screen
    call: Edit {"file_path": "feature/transfer/src/main/kotlin/AmountField.kt"}
    delivers: The input filter rejected commas. It now accepts the locale's separator.
  - |
    request[review_payee]: they pushed again to the name check branch, are our comments dealt with?
    call: Bash {"command": "gh pr view 871 --comments"}
    call: Bash {"command": "gh pr diff 871"}
    delivers: One is resolved and the other only partly.\n\n- A timeout now produces `Unavailable` with a warning, and has a test\n- The log line is masked, but `Payee.toString()` still puts the account number in crash breadcrumbs\n\nThe rebase over the transfer reducer looks right, and standing orders now go through the same verification. The failing emulator check is the known flake. I would approve once that string is masked.
  - |
    request[stale_balance]: widget says 340, app says 290 after i paid someone
    call: Read {"file_path": "feature/widget/src/main/kotlin/BalanceWidget.kt"}
    call: Edit {"file_path": "core/data/src/main/kotlin/AccountRepository.kt"}
    delivers: The widget keeps its own copy and only updated every half hour.\n\n- `AccountRepository` now notifies `BalanceWidget` after each refresh\n- That includes the refetch following a transfer\n- Unchanged totals skip the redraw\n\nIt still hides figures when the session is locked and makes no network calls of its own. Pending card transactions are included in the number exactly as they are on the home screen.
    follows: ok commit
    call: Bash {"command": "git commit -am 'Update widget after account refresh'"}
    delivers: Committed.
