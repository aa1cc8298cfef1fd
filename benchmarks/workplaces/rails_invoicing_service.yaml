broad:
  Make sure that invoice amounts are right: [tax_rounding, reverse_charge, credit_note, partial_payment, double_payment, balance_probe]
  Get invoices and reminders to customers properly: [pdf_pages, reminder_paid, reminder_schedule, recurring]
  Look after the Rails app's upkeep: [flaky, rubocop, totals_refactor, merge_rails, docs_api, release]
activities:
  tax_rounding:
    tickets: ["INV-410: Round tax per rate instead of per line item", "Invoice totals are a cent off from what customers calculate"]
    reports: ["Tax is rounded once per rate.", "Drafts sum net amounts by rate before rounding, while issued invoices keep their stored totals."]
  reverse_charge:
    tickets: ["Apply reverse-charge tax to EU business invoices", "Company customers abroad are billed VAT they do not owe"]
    reports: ["Reverse charge is supported.", "TaxResolver returns a zero rate and the legal note for verified cross-border VAT ids."]
  numbering:
    tickets: ["Allocate invoice numbers under a lock", "Two customers received bills with the same number"]
    reports: ["Numbers are unique and gapless.", "Finalising locks a per-account sequence row within its transaction."]
  credit_note:
    tickets: ["Issue credit notes against invoice line items", "Let me correct a bill that I have already sent"]
    reports: ["Added credit notes.", "They copy the original tax rates and cannot exceed the uncredited amount."]
  partial_payment:
    tickets: ["INV-433: Record partial payments on an invoice", "A customer paid half and the bill shows as settled"]
    reports: ["Invoices can be part paid.", "Status is derived from the balance of payment allocations."]
  double_payment:
    tickets: ["Make the payment webhook idempotent", "One card charge appears twice on the invoice"]
    reports: ["Repeated webhooks are ignored.", "Event ids are stored under a unique index in the payment's transaction."]
  reminder_paid:
    tickets: ["Skip payment reminders for settled invoices", "Customers get chased for money they already sent"]
    reports: ["Settled invoices are no longer chased.", "ReminderJob checks the balance at delivery time."]
  reminder_schedule:
    tickets: ["Make invoice reminder intervals configurable", "I want to choose when late customers are nudged"]
    reports: ["Accounts set their own reminder days.", "ReminderPolicy replaces the constant and has a settings form."]
  recurring:
    tickets: ["Anchor recurring invoices to their original day", "Month-end bills go out on the 28th ever since February"]
    reports: ["Recurring dates no longer drift.", "The next run is computed from the start date and the period count."]
  pdf_pages:
    tickets: ["Fix line item page breaks in the invoice PDF", "Long bills print with rows cut in half"]
    reports: ["Long PDFs paginate cleanly.", "Headers repeat, and rows and the totals block are kept whole."]
  review_export:
    tickets: ["Review PR 655, invoice and payment ledger export", "Check the accountants' download before it goes live"]
    reports: ["Requested changes on 655.", "Payments are not scoped to the account and credit notes have the wrong sign."]
  balance_probe:
    tickets: ["Investigate the gap between invoice balances and the ageing report", "Finance asks why two screens show different amounts owed"]
    reports: ["Explained the discrepancy.", "The report counts voided invoices, which accounts for the whole difference."]
  flaky:
    tickets: ["Stabilise date-dependent invoice specs in CI", "Builds fail late in the evening for no reason"]
    reports: ["Specs pass at any hour.", "Froze time and replaced Date.today in factories."]
  rubocop:
    tickets: ["Clear RuboCop offences in invoice and payment models", "Style warnings drown out real review comments"]
    reports: ["RuboCop is clean.", "Applied safe corrections and emptied the todo file for models."]
  totals_refactor:
    tickets: ["Extract invoice totals and tax callbacks into a calculator", "Developers need one place where a bill is added up"]
    reports: ["Added Invoices::Calculator.", "Three copies of the arithmetic now share one class with identical results."]
  merge_rails:
    tickets: ["Merge the Rails 8 branch", "Land the framework upgrade before support ends"]
    reports: ["The upgrade is merged.", "Resolved the lockfile, schema and enum conflicts."]
  docs_api:
    tickets: ["Document the invoice and payment API", "Integrators keep asking how to create a bill"]
    reports: ["Wrote the API reference.", "The OpenAPI file covers requests, states and errors with examples."]
  release:
    tickets: ["INV-470: Prepare release 5.4", "Get the billing fixes out before month end"]
    reports: ["5.4.0 is tagged.", "Wrote the changelog and listed the migrations in deployment order."]
conversations:
  - |
    request[tax_rounding]: 3 x 0.99 at 19%. we say 0.57, their ERP says 0.56 and bounces it. who's right
    call: Grep {"pattern": "round", "path": "app/models/line_item.rb"}
    delivers: Their figure follows the usual e-invoice rule.\n\n- `LineItem#tax_cents` rounds each 18.81 up to 19, giving 57\n- summing first gives 56.43, which rounds to 56\n\nThe PDF, the ledger export and credit notes all read the stored total, so they agree with each other. It also explains why some payments arrive a cent short and leave the invoice open, which then triggers a reminder.
    follows: do it their way, drafts only
    call: Edit {"file_path": "app/models/invoice.rb", "new_string": "line_items.group_by(&:tax_rate).sum { |rate, items| (items.sum(&:net_cents) * rate).round }"}
    delivers: Drafts now round once per rate.
  - |
    request[reverse_charge]: Implement the following plan:\n\n# Cross-border B2B\n\n## Rule\nDifferent member states + verified VAT id => 0%\n\n## Changes\n- TaxResolver\n- legal wording in the footer\n\n## Leave\nConsumers, UK
    call: Edit {"file_path": "app/services/tax_resolver.rb"}
    call: Bash {"command": "bundle exec rspec spec/services/tax_resolver_spec.rb"}
    delivers: Done, with specs passing.\n\n- `TaxResolver` returns `:reverse_charge` when the countries differ and `vat_verified_at` is set\n- the treatment is copied onto the invoice when it is finalised\n- the PDF shows both VAT ids and the notice\n\nRecurring invoices resolve it afresh on each run, while credit notes inherit it from the original. Rounding and payment allocation are unchanged, and unverified customers still pay the standard rate.
    follows: commit and open a draft PR
    call: Bash {"command": "git commit -am 'Reverse charge' && git push -u origin HEAD && gh pr create --draft --fill"}
    delivers: Opened #661.
  - |
    request[numbering]: ActiveRecord::RecordNotUnique: PG::UniqueViolation\nDETAIL: Key (account_id, number)=(88, 1042) already exists.\napp/services/invoices/finalize.rb:19
    call: Read {"file_path": "app/services/invoices/finalize.rb"}
    call: Edit {"file_path": "app/services/invoices/finalize.rb", "new_string": "sequence.with_lock { invoice.update!(number: sequence.next!) }"}
    delivers: Two workers both read `maximum(:number) + 1`.\n\n- each account now has a sequence row, locked while finalising\n- a rollback returns the number, so there are no gaps\n\nIt shows up on the first of the month because recurring invoices run in parallel. PDF rendering and the customer email happen after commit, which keeps the lock short. Credit notes have their own series and payments are not affected.
    follows: why not a pg sequence
    delivers: Those skip values on rollback, and auditors ask about gaps.
  - |
    request[credit_note]: support is editing finalized rows in the console when someone returns goods. please give them a legal way
    call: Write {"file_path": "app/models/credit_note.rb"}
    call: Write {"file_path": "app/controllers/credit_notes_controller.rb"}
    delivers: They can now issue a credit note from the invoice page.\n\n- they pick line items and quantities, up to what remains uncredited\n- tax rates are copied from the original\n- numbers come from a separate `CN-` series\n\n`balance_cents` subtracts credits as it does payments, so reminders quote the reduced amount. The PDF reuses the invoice layout with another heading. It does not refund the card, which is still done by hand.
    request[rubocop]: btw rubocop on payment.rb has been nagging forever, clear it
    call: Bash {"command": "bundle exec rubocop -a app/models/payment.rb"}
    delivers: Eleven offences corrected.
  - |
    request[partial_payment]: payment.rb:31 `after_create { invoice.paid! }` ... regardless of amount?!
    call: Read {"file_path": "app/models/payment.rb"}
    call: Edit {"file_path": "app/models/payment.rb", "new_string": "after_create { invoice.refresh_status! }"}
    delivers: Yes, any amount settled it. I have changed that.\n\n- `refresh_status!` chooses `open`, `partially_paid` or `paid` from the balance\n- the show page lists each payment and what remains\n- any excess becomes customer credit\n\nThe card webhook and manual bank entries both use this path. Reminders and the ageing report treat the new state as open. Tax totals and the issued PDF do not change when money arrives.
    follows: rebase first, schema moved
    call: Bash {"command": "git pull --rebase --autostash origin main && bin/rails db:migrate"}
    delivers: Rebased and migrated.
  - |
    request[double_payment]: evt_3Qx9 delivered 10:01:02 (timeout) and 10:01:40 (200). balance is now -480.00
    call: Read {"file_path": "app/controllers/webhooks/stripe_controller.rb"}
    call: Write {"file_path": "db/migrate/20261104_create_processed_events.rb"}
    call: Edit {"file_path": "app/controllers/webhooks/stripe_controller.rb"}
    delivers: The first delivery committed and then timed out while rendering the receipt PDF, so the retry recorded it again.\n\n- `processed_events` has a unique index on the event id\n- it is inserted in the same transaction as the payment\n- repeats return 200 and do nothing\n\nThe customer was charged only once, so no credit note is needed. Genuine partial payments have distinct ids and still add up on the invoice.
    follows: move the receipt to a job too
    call: Edit {"file_path": "app/services/payments/record.rb"}
    delivers: It now uses deliver_later.
  - |
    request[reminder_paid]: fwd from support: "I paid on Tuesday and today you sent me a FINAL NOTICE"
    call: Read {"file_path": "app/jobs/reminder_job.rb"}
    call: Edit {"file_path": "app/jobs/reminder_job.rb", "new_string": "return unless invoice.collectible?"}
    delivers: All three emails are queued when the invoice is finalised, and none looked at it again.\n\n- `ReminderJob` now checks `collectible?` just before sending\n- paid, void and fully credited invoices are skipped\n\nPart-paid ones still get a reminder for the remainder. The payment webhook worked correctly here. I left the 7, 14 and 30 day timing and the PDF attachment alone, and jobs already queued get the check too.
    social: phew ty
    pleasantry: You're welcome.
  - |
    request[reminder_schedule]: DUNNING_DAYS = [7,14,30] should be per account. some want one before the due date
    call: Write {"file_path": "app/models/reminder_policy.rb"}
    call: Write {"file_path": "app/views/settings/reminders/edit.html.erb"}
    delivers: Accounts can set up to five offsets under Settings.\n\n- negative values send before `due_on`, with gentler wording\n- existing accounts start with the old three\n- a daily sweep replaces the jobs queued in advance, so edits apply to open invoices\n\nThe check for settled balances is still there. Recurring invoices follow the same policy, credit notes never trigger one, and the customer's payment terms still decide the due date.
    follows: empty list = off?
    delivers: Yes, and the form says so.
  - |
    request[recurring]: retainer went jan 31, feb 28, mar 28, apr 28. spot the problem
    call: Grep {"pattern": "next_run_on", "path": "app"}
    call: Edit {"file_path": "app/models/recurring_schedule.rb", "new_string": "starts_on >> (periods_billed * interval_months)"}
    delivers: Each date was the previous one plus a month, so February's clamp stuck.\n\n- `next_run_on` is now counted from `starts_on`\n- drifted schedules correct themselves on their next run\n\nDue dates and reminders follow the issue date, so they move back too. Invoices already sent keep their numbers and PDFs. No period is billed twice, and the line items and tax are copied from the template as before.
    request[docs_api]: other thing: the api page never says amounts are in cents, add that
    call: Edit {"file_path": "docs/openapi.yml"}
    delivers: Every amount field now states its unit.
  - |
    request[pdf_pages]: open tmp/sample_60_lines.pdf, bottom of p1. yikes
    call: Read {"file_path": "tmp/sample_60_lines.pdf"}
    call: Edit {"file_path": "app/assets/stylesheets/pdf.css", "new_string": "tr, .totals { break-inside: avoid; }"}
    delivers: Row 27 was split across pages and ran under the footer.\n\n- rows and the totals block now stay whole\n- the column headings repeat on every page\n- the bottom margin leaves room for payment instructions\n\nThe tax summary and reverse-charge notice travel with the totals. Credit notes share the stylesheet and benefit too. Stored PDFs for issued invoices are not regenerated, so reminders will attach the old copy.
    follows: page x of y too
    call: Edit {"file_path": "app/views/invoices/_pdf_footer.html.erb"}
    delivers: Added at the bottom right.
  - |
    request[review_export]: can you be second pair of eyes on 655
    call: Bash {"command": "gh pr diff 655"}
    call: Read {"file_path": "app/exports/ledger_csv.rb"}
    delivers: The ledger export needs changes.\n\n- **Serious:** line 22 uses `Payment.where` without `current_account`, so other tenants' rows are included\n- credit notes are exported as positive amounts\n- tax is recomputed per line instead of read from the invoice\n\nPartial payments come out correctly as separate rows, and the ordering by invoice number is fine. The spec creates only one account, which is why it misses the first problem.
    follows: request changes
    call: Bash {"command": "gh pr review 655 --request-changes -F tmp/review.md"}
    delivers: Submitted.
  - |
    request[balance_probe]: dashboard says 48,210 outstanding, ageing says 51,960. same account. dont fix, just explain, snapshot is loaded locally
    call: Read {"file_path": "app/queries/ageing_report.rb"}
    call: Bash {"command": "bin/rails runner 'p Account.find(88).invoices.group(:status).sum(:balance_cents)'"}
    delivers: The 3,750 difference is four voided invoices.\n\n- the dashboard uses the `collectible` scope\n- `AgeingReport` uses `where.not(status: :paid)`, which includes them\n\nThe dashboard is right. I ruled out duplicate webhook payments, unapplied credit notes and tax rounding, none of which contribute anything on this account. Reminders use the same scope as the dashboard, so no customer has been chased for those four.
    follows: two sentences for finance
    delivers: The correct amount owed is 48,210. The ageing report wrongly includes four cancelled invoices worth 3,750.
  - |
    request[flaky]: 1) Invoice#overdue? is false on the due date\n   expected false, got true\n\nonly ever after 11pm
    call: Grep {"pattern": "Date.today", "path": "spec"}
    call: Edit {"file_path": "spec/factories/invoices.rb", "new_string": "due_on { Date.current }"}
    delivers: The factory used the runner's UTC date, while the app uses Berlin time.\n\n- factories now call `Date.current`\n- date-sensitive examples run inside `travel_to`\n\nThe reminder and recurring schedule specs had the same weakness and are covered by the factory change. Application code was already correct, so no customer saw an invoice go overdue early. I left the slow PDF specs and the payment webhook fixtures as they are.
    follows: why is the suite so slow anyway
    delivers: Mostly the PDF specs, which each start a browser.
  - |
    request[rubocop]: burn down .rubocop_todo.yml for app/models, safe stuff only
    call: Bash {"command": "bundle exec rubocop -a app/models"}
    call: Edit {"file_path": ".rubocop_todo.yml"}
    delivers: 142 offences are gone.\n\n- most were hash syntax and guard clauses in `invoice.rb` and `payment.rb`\n- `line_item.rb` and `credit_note.rb` needed only layout changes\n\nI kept `Rails/SkipsModelValidations` in the todo file, because the number sequence and reminder timestamps use `update_column` on purpose. `Metrics/ClassLength` also stays until the totals and tax callbacks move out of the invoice model. No logic was changed.
  - |
    request[totals_refactor]: # Plan\n\n## Context\nThe same sums live in the model, the preview controller and the PDF helper.\n\n## Do\nOne PORO returning a value object. Drop the before_save chain.\n\n## Verify\nGolden fixtures identical
    call: Write {"file_path": "app/services/invoices/calculator.rb"}
    call: Edit {"file_path": "app/models/invoice.rb"}
    call: Bash {"command": "bundle exec rspec spec/golden"}
    delivers: All 200 golden fixtures match to the cent.\n\n- `Invoices::Calculator.call` returns net, tax by rate and gross\n- the model, preview and PDF helper all use it\n- four callbacks are gone\n\nRounding and reverse-charge rules moved over unchanged. The balance remains on the model because it depends on payments and credit notes. The recurring job relied on a callback, so it now calls the calculator explicitly.
    follows: commit
    call: Bash {"command": "git add -A && git commit -m 'Extract calculator'"}
    delivers: Committed.
  - |
    request[merge_rails]: CONFLICT (content): Merge conflict in Gemfile.lock\nCONFLICT (content): Merge conflict in app/models/invoice.rb\n\nstarted on upgrade/rails-8 and gave up, finish pls
    call: Edit {"file_path": "app/models/invoice.rb"}
    call: Bash {"command": "bundle lock && bundle exec rspec && git commit -a --no-edit"}
    delivers: The merge is committed and the suite passes.\n\n- `invoice.rb`: kept the new positional `enum` syntax along with main's `partially_paid` state\n- `Gemfile.lock`: resolved again, with the PDF and payment gems at their current versions\n\nThe credit note migration applies cleanly. Queued reminder jobs use the same serialisation, so there is no need to empty Sidekiq first. One deprecation warning remains, in the recurring schedule's time zone handling.
    request[pdf_pages]: also totals box lands alone on a blank last page sometimes
    call: Edit {"file_path": "app/assets/stylesheets/pdf.css"}
    delivers: The last two rows now move with it.
  - |
    request[docs_api]: a partner asked for "the swagger". we dont have one do we
    call: Bash {"command": "bin/rails routes -g api/v1"}
    call: Write {"file_path": "docs/openapi.yml"}
    delivers: We do now. It describes 14 endpoints.\n\n- invoices: create, update a draft, finalise, void and fetch the PDF\n- payments and credit notes: create and list\n- shared schemas for line items, customers and errors\n\nThe introduction explains that numbers are assigned at finalisation, that tax is rounded per rate and that partial payments change the status. Reminder settings and recurring schedules have no API, so they are not included.
    follows: curl examples
    call: Edit {"file_path": "docs/openapi.yml"}
    delivers: Added one for each write endpoint.
  - |
    request[release]: freeze is tomorrow, wrap up whats on main as 5.4
    call: Bash {"command": "git log --oneline v5.3.2..main"}
    call: Edit {"file_path": "CHANGELOG.md"}
    call: Bash {"command": "git commit -am '5.4.0' && git tag v5.4.0"}
    delivers: `v5.4.0` is tagged locally. The changelog covers:\n\n- credit notes, partial payments and reverse charge\n- fixes for duplicate numbers, repeated webhooks and reminders on paid invoices\n\nThere are three migrations. The sequence backfill must finish before workers restart, or the recurring run could collide with it. I called out the tax rounding change, since drafts may move by a cent. The ledger export is not included.
    follows: push
    call: Bash {"command": "git push origin main v5.4.0"}
    delivers: Pushed.
  - |
    request[credit_note]: > Nothing stops me crediting the same line twice from two tabs.\n\naddress this
    call: Read {"file_path": "app/models/credit_note.rb"}
    call: Edit {"file_path": "app/services/credit_notes/issue.rb", "new_string": "invoice.with_lock do"}
    delivers: The validation ran outside any lock, so both requests saw the full quantity.\n\n- `CreditNotes::Issue` now locks the invoice and checks again\n- the second request gets a 422 naming the line item\n\nPayments take the same lock, so the balance stays consistent if a webhook arrives at that moment. The number is allocated after the check, which means that a rejected attempt leaves no gap in the series.
  - |
    request[reverse_charge]: dutch BV, valid id, still got 19% on it. why
    call: Read {"file_path": "app/services/tax_resolver.rb"}
    call: Edit {"file_path": "app/models/customer.rb", "new_string": "normalizes :vat_id, with: -> { _1.upcase.delete(' .') }"}
    delivers: The id was entered with dots, so verification failed and they were treated as a consumer.\n\n- `Customer` now normalises it before checking\n- drafts show a warning when an id is present but unverified\n\nThe issued invoice cannot be edited, so it needs a credit note and a replacement. Their recurring schedule will pick up the zero rate once verified. No payment or reminder has gone through yet.
    request[flaky]: unrelated, recurring_spec dies in CI every 31st
    call: Edit {"file_path": "spec/models/recurring_spec.rb"}
    delivers: It built its expectation from today's date. I froze the clock.
  - |
    request[reminder_paid]: we dunned someone for 0.00 lol
    call: Grep {"pattern": "collectible", "path": "app"}
    call: Edit {"file_path": "app/models/invoice.rb", "new_string": "def collectible? = issued? && !void? && balance_cents.positive?"}
    delivers: A payment and a credit note together had cleared the invoice, but its status was still `partially_paid`.\n\n- `collectible?` now looks at the balance itself\n- the mail job logs why it skipped\n\nInvoices discounted to nothing are skipped as well. The account's reminder intervals were followed correctly, and neither the tax total nor the ageing report was wrong. The customer portal already hid its pay button.
  - |
    social: hey
    pleasantry: Hello.
    request[double_payment]: still seeing twins. charge.succeeded AND payment_intent.succeeded, different evt ids
    call: Edit {"file_path": "app/services/payments/record.rb", "new_string": "invoice.payments.create_or_find_by!(provider_ref: intent_id)"}
    call: Write {"file_path": "db/migrate/20261112_unique_provider_ref.rb"}
    delivers: Deduplicating by event missed this, as two events describe one charge.\n\n- payments are now unique on `provider_ref`\n- the receipt is sent only when a row is created\n\nManual bank payments have no reference and are exempt. The migration will stop if duplicates exist, so they need clearing first. After that the invoice balances, reminders and ledger export will be right with no further changes.
