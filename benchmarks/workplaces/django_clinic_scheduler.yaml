broad:
  Keep appointment booking accurate: [double_book, dst, buffer, leave, series, waitlist]
  Look after the messages we send to patients: [reminder_dup, reminder_moved, waitlist, ics]
  Keep the scheduler codebase healthy: [service_refactor, ci_clock, mypy, migration_merge, api_docs, release, review_portal]
activities:
  double_book:
    tickets: ["CLIN-118: Prevent overlapping appointments per provider", "Two patients turned up for the same doctor at ten"]
    reports:
      - "Concurrent bookings cannot share a slot."
      - "Added an exclusion constraint and a friendly conflict response."
  dst:
    tickets: ["Generate slots in the clinic's time zone", "Opening hours are wrong after the clocks change"]
    reports:
      - "Slots follow local time all year."
      - "Each day is localised with zoneinfo before conversion to UTC."
  buffer:
    tickets: ["Add per-type buffers between appointments", "Nurses need time to clean up between patients"]
    reports:
      - "Visit types can reserve turnaround time."
      - "Slot search uses buffer_minutes while patients see the true length."
  leave:
    tickets: ["Exclude provider time off from availability", "People can book a doctor who is on holiday"]
    reports:
      - "Leave blocks new bookings."
      - "TimeOff ranges are subtracted and existing clashes are listed for staff."
  series:
    tickets: ["Support recurring appointment series", "Book six weeks of physio in one go"]
    reports:
      - "Reception can book repeating visits."
      - "A series creates its occurrences atomically and previews conflicts."
  waitlist:
    tickets: ["Offer cancelled slots to the waitlist", "Let me know if an earlier visit opens up"]
    reports:
      - "Freed slots go to waiting patients."
      - "Offers hold a slot for thirty minutes and then pass on."
  reminder_dup:
    tickets: ["CLIN-140: Make reminder sending idempotent", "I got the same text three times"]
    reports:
      - "Each reminder goes out once."
      - "Workers claim a unique delivery row before calling the gateway."
  reminder_moved:
    tickets: ["Invalidate reminders on reschedule or cancel", "The text told me to come at my old time"]
    reports:
      - "Reminders match the current booking."
      - "Tasks compare the appointment revision and status before sending."
  ics:
    tickets: ["Attach ICS files to appointment confirmations", "Put my visit in my phone's calendar"]
    reports:
      - "Confirmations include a calendar event."
      - "Events carry a stable UID and an increasing SEQUENCE."
  slow_day:
    tickets: ["Investigate day view latency", "Find out why reception's diary hangs each morning"]
    reports:
      - "Found the cause of the slow diary."
      - "The template issues patient and provider queries per appointment."
  clinic_scope:
    tickets: ["Scope appointment querysets to the user's clinic", "Staff can see another branch's patients"]
    reports:
      - "Staff see only their own clinics."
      - "List, detail and export views share a membership filter."
  review_portal:
    tickets: ["Review PR 306, patient self-rescheduling", "Check the change-my-visit page before it goes live"]
    reports:
      - "Reviewed self-rescheduling."
      - "Flagged a non-atomic move and a cutoff enforced only in the template."
  service_refactor:
    tickets: ["Consolidate booking logic into a service", "Stop having to change every booking rule in three places"]
    reports:
      - "All entry points share one booking path."
      - "Views, API and admin call services.book with unchanged behaviour."
  ci_clock:
    tickets: ["Fix date-dependent slot tests", "The build fails every Friday evening"]
    reports:
      - "Tests no longer depend on today's date."
      - "Froze the clock and made factory dates lazy."
  mypy:
    tickets: ["Clear mypy errors in scheduling", "Type checks are holding up merges"]
    reports:
      - "The scheduling app type-checks."
      - "Annotated managers and narrowed nullable relations."
  migration_merge:
    tickets: ["Resolve conflicting appointment migrations", "Nobody can set up a database since the two branches landed"]
    reports:
      - "Migrations have one leaf again."
      - "Added a merge migration and checked it on an empty database."
  api_docs:
    tickets: ["Document the slots and appointments API", "The kiosk vendor cannot work out how to book"]
    reports:
      - "Published the integration guide."
      - "Added schemas, examples and error codes for each endpoint."
  release:
    tickets: ["CLIN-171: Prepare release 3.4", "Get this month's changes ready for the clinics"]
    reports:
      - "Prepared 3.4."
      - "Wrote the changelog and rollout order and bumped the version."
conversations:
  - |
    request[double_book]: rows 88213 and 88214, same provider same start, created 40ms apart. how
    call: Read {"file_path": "scheduling/services.py"}
    delivers: Both requests passed the exists() check before either inserted.
    follows: close that hole
    call: Write {"file_path": "scheduling/migrations/0041_no_overlap.py"}
    call: Edit {"file_path": "scheduling/services.py"}
    delivers: Postgres now enforces it.\n\n- An `ExclusionConstraint` covers provider and time range, ignoring cancelled appointments\n- `book()` turns the violation into `SlotTaken`\n- The form offers the next three free times\n\nWaitlist acceptance and recurring series use the same table, so they are protected as well. Reminders are queued on commit and will not fire for the loser. Reception must move one of those two rows before this migration can run.
  - |
    request[dst]: slots.py:47 adds timedelta(days=1) to a utc datetime. is that why april starts at 10
    call: Read {"file_path": "scheduling/slots.py"}
    call: Edit {"file_path": "scheduling/slots.py"}
    call: Bash {"command": "pytest scheduling/tests/test_slots.py"}
    delivers: Yes, the first day's offset was carried through the entire range.\n\n- Each date is now combined with working hours in `clinic.timezone`\n- Nonexistent local times are skipped\n- Tests cross both the spring and autumn changes\n\nExisting appointments are stored as instants and have not moved. Reminder texts and calendar attachments already convert correctly, and provider leave is subtracted after this step, so those paths needed no edits.
    follows: commit and open a draft PR
    call: Bash {"command": "git commit -am 'Localise each day' && git push && gh pr create --draft --fill"}
    delivers: Opened #311.
  - |
    request[buffer]: minor surgery needs 10 min dead time after, vaccines 0. make it configurable
    call: Edit {"file_path": "scheduling/models.py"}
    call: Edit {"file_path": "scheduling/slots.py"}
    call: Bash {"command": "python manage.py makemigrations scheduling"}
    delivers: Each appointment type now has a turnaround setting in the admin.\n\n- `buffer_minutes` defaults to zero\n- Slot search treats the provider as busy until `blocked_until`\n- The day view draws the gap hatched\n\nPatients still see the real end time in confirmations and reminders. The overlap constraint uses the longer range, and waitlist offers only go out when the gap fits too. Existing bookings keep their current length.
    follows: can it run past closing?
    delivers: Yes, only the visit itself must end within opening hours.
  - |
    request[leave]: from reception: "GP 2 is away all next week, it's in the system, and the website just gave her four more people"
    call: Grep {"pattern": "TimeOff"}
    call: Edit {"file_path": "scheduling/availability.py"}
    delivers: Absences were drawn on the diary but never used by slot search.\n\n- `free_ranges` now subtracts approved `TimeOff`, including half days\n- `book()` checks again on submit\n- Saving an absence lists the appointments that clash\n\nI have not cancelled those four bookings, so their reminders will still go out unless reception moves them. Series previews and waitlist matching share this availability function and pick up the change.
    request[mypy]: separate: availability.py:19 Need type annotation for "cache"
    call: Edit {"file_path": "scheduling/availability.py"}
    delivers: Annotated it as dict[int, list[Range]].
  - |
    request[series]: Implement the following plan:\n\n# Courses of treatment\n\n## Model\nParent row with interval and count.\n\n## Flow\n1. Preview every date\n2. Pick alternatives for clashes\n3. Save all or none\n\n## Cancelling\nThis one, or this and following
    call: Write {"file_path": "scheduling/series.py"}
    call: Edit {"file_path": "scheduling/models.py"}
    call: Edit {"file_path": "templates/scheduling/book.html"}
    delivers: Reception can now book a whole course from one form.\n\n- `AppointmentSeries` links ordinary appointment rows\n- The preview flags taken slots and provider leave\n- Saving happens in a single transaction\n\nWeekly visits keep their local time across clock changes. Each gets its own reminder, but the patient receives only one confirmation. Cancelling the remainder frees those slots for the waitlist in the usual way, and buffers apply throughout.
  - |
    request[waitlist]: we collect WaitlistEntry rows and then do nothing with them lol. text the first match when someone drops out
    asks: How long should they have to accept?
    follows: 30 min then next person
    call: Write {"file_path": "scheduling/waitlist.py"}
    call: Edit {"file_path": "notifications/tasks.py"}
    delivers: A cancellation now starts an offer.\n\n- The oldest entry matching clinic, provider and visit type gets a signed link\n- `SlotHold` hides the time for thirty minutes\n- On expiry it passes to the next patient\n\nAccepting goes through `book()`, so overlap and leave checks still apply, and the patient's later appointment is released. Offers use the same SMS gateway and quiet hours as reminders, with a separate template.
  - |
    request[reminder_dup]: [08:00:01] send_reminder[a91f] succeeded\n[08:00:01] send_reminder[a91f] succeeded\n[08:00:02] send_reminder[a91f] succeeded\nsame id on three workers??
    call: Grep {"pattern": "visibility_timeout"}
    call: Edit {"file_path": "notifications/tasks.py"}
    call: Edit {"file_path": "notifications/models.py"}
    delivers: Redis redelivers tasks whose ETA exceeds the visibility timeout, and every copy ran.\n\n- `ReminderDelivery` is now unique per appointment, revision and channel\n- A worker must claim that row before sending\n- Other copies exit quietly\n\nBooking confirmations and waitlist offers run immediately, so they never hit this. There was only one appointment in the database, and I did not change the message wording or the clinic's quiet hours.
    follows: rebase first then pr
    call: Bash {"command": "git commit -am 'Claim deliveries' && git pull --rebase origin main && git push && gh pr create --fill"}
    delivers: Opened #314.
  - |
    request[reminder_moved]: patient switched tue to thu and still got "see you tomorrow" on monday
    call: Read {"file_path": "notifications/tasks.py"}
    call: Edit {"file_path": "notifications/tasks.py"}
    call: Edit {"file_path": "scheduling/services.py"}
    delivers: The queued task had the original time baked into its arguments.\n\n- It now receives only the appointment id and revision\n- It exits if the booking has changed or been cancelled\n- `reschedule()` queues a replacement after commit\n\nDragging on the day view and editing a series both go through that function. The guard against repeated texts still applies, and the calendar attachment was already being updated correctly in the confirmation email.
  - |
    request[ics]: can the booking email have one of those add to calendar things
    call: Write {"file_path": "notifications/ical.py"}
    call: Edit {"file_path": "notifications/emails.py"}
    delivers: Confirmation emails now carry an `appointment.ics` attachment.\n\n- The `UID` is stable, so moving a booking updates the same event\n- Cancelling sends `METHOD:CANCEL`\n- The title names the clinic and omits the reason for the visit\n\nTimes are in UTC and exclude the provider's cleanup buffer. A series gets one event per occurrence. SMS reminders are unchanged, and waitlist patients only receive a file once they accept.
    follows: outlook ignores the update
    call: Edit {"file_path": "notifications/ical.py"}
    delivers: SEQUENCE was always zero. It now follows the revision.
  - |
    request[slow_day]: /schedule/day/ p95 is 9s around 8am. dig in, report back, no changes
    call: Read {"file_path": "scheduling/views/day.py"}
    call: Bash {"command": "pytest scheduling/tests/test_day.py --durations=5 --log-cli-level=DEBUG"}
    delivers: A full clinic day runs 1,240 queries.\n\n- Every appointment loads its patient, provider and type separately\n- The reminder badge adds another lookup per row\n- Each open tab repeats all of it every fifteen seconds\n\nSlot generation and the leave overlay take under 100 ms combined. The morning reminder batch shares the database but is not the main cause. Using `select_related` and one annotation should bring it to about ten queries.
    follows: stick that in the issue
    call: Bash {"command": "gh issue comment 298 --body-file /tmp/findings.md"}
    delivers: Posted.
  - |
    request[clinic_scope]: views/export.py:22 Appointment.objects.all() ... please tell me thats filtered somewhere
    call: Grep {"pattern": "Appointment.objects"}
    delivers: It is not. Any staff login gets every branch in the CSV.
    follows: fix everywhere
    call: Edit {"file_path": "scheduling/managers.py"}
    call: Edit {"file_path": "scheduling/views/export.py"}
    delivers: Staff views now start from `Appointment.objects.for_user()`.\n\n- It filters by active clinic membership\n- Export, detail and the API list all use it\n- Another branch's appointment returns 404\n\nThe day view and waitlist page already had their own filters. Reminder tasks run without a user and keep the unrestricted manager. Slot search still considers a provider's bookings at other sites, but it reveals no patient details from them.
  - |
    request[review_portal]: 306 ok to merge?
    call: Bash {"command": "gh pr diff 306"}
    call: Read {"file_path": "portal/views.py"}
    delivers: Not yet, for two reasons.\n\n- `MoveView` cancels the old appointment before booking the new one, outside a transaction, so a taken slot leaves the patient with nothing\n- The 24 hour cutoff only hides the button\n\nThat early cancellation could also send a waitlist offer. Calling `reschedule()` would solve both of those side effects and keep reminders and the calendar UID right. The patient ownership check and time zone display look fine.
    follows: send that to the author
    call: Bash {"command": "gh pr review 306 --request-changes --body-file /tmp/review.md"}
    delivers: Review posted.
  - |
    request[service_refactor]: ## Context\nThe form, the serializer and the admin each have a copy of the same checks.\n\n## Plan\n1. book / reschedule / cancel in services.py\n2. Thin callers\n3. Drop the post_save signal\n\n## Verification\nNo test edits
    call: Edit {"file_path": "scheduling/services.py"}
    call: Edit {"file_path": "scheduling/api/serializers.py"}
    call: Edit {"file_path": "scheduling/admin.py"}
    call: Bash {"command": "pytest -q"}
    delivers: All three callers now share one implementation, and the tests pass unedited.\n\n- `book`, `reschedule` and `cancel` own validation and the transaction\n- Notifications are queued explicitly with `on_commit`\n- The signal module is gone\n\nOverlap, buffer and provider leave rules moved without changes. The admin can still book outside opening hours through an explicit argument. Waitlist offers and reminders fire at the same points as they did before.
    request[api_docs]: other thing, the kiosk ppl need a curl example for listing free times
    call: Edit {"file_path": "docs/api.md"}
    delivers: Added one with a sample response.
  - |
    request[ci_clock]: FAILED test_slots.py::test_tomorrow_has_openings - assert 0 == 16\npassed this morning, nothing changed
    call: Read {"file_path": "scheduling/tests/test_slots.py"}
    call: Edit {"file_path": "scheduling/tests/conftest.py"}
    call: Bash {"command": "pytest scheduling -q"}
    delivers: Tomorrow is now Saturday in the fixture clinic's zone, and it is closed at weekends.\n\n- A shared fixture pins the clock to a Tuesday\n- `AppointmentFactory` computes its start lazily\n- The daylight saving cases keep their own explicit dates\n\nTwo reminder tests and a waitlist expiry test had the same weakness and use the fixture too. The suite passes, and slot generation itself was behaving correctly all along.
  - |
    request[mypy]: django-stubs bump gave us 37 errors. no blanket ignores pls
    call: Bash {"command": "mypy scheduling"}
    call: Edit {"file_path": "scheduling/managers.py"}
    call: Edit {"file_path": "scheduling/waitlist.py"}
    call: Bash {"command": "mypy scheduling"}
    delivers: The check is clean without any new ignores.\n\n- `AppointmentQuerySet` now has its model parameter, which cleared 24 errors\n- Slot helpers declare their range types\n- `WaitlistEntry.provider` is narrowed before use, since it can be empty\n\nThe clinic membership filter now takes a staff user rather than a possibly anonymous one. Reminder tasks are outside the checked package, and nothing about booking or availability changes at run time.
    social: ta
    pleasantry: Any time.
  - |
    request[migration_merge]: CommandError: Conflicting migrations detected; multiple leaf nodes in the migration graph: (0043_series, 0043_slothold in scheduling).
    call: Bash {"command": "python manage.py makemigrations --merge --noinput"}
    call: Bash {"command": "pytest --create-db scheduling/tests/test_models.py"}
    delivers: Two branches each added a 0043, so I joined them with `0044_merge`.\n\n- One adds the series table and a nullable appointment column\n- The other adds holds for waitlist offers\n- They touch different fields and can run in either order\n\nA fresh test database builds correctly, including the provider overlap constraint. I avoided renumbering because staging may already have applied one. The reminder tables live in another app and were unaffected.
    follows: commit
    call: Bash {"command": "git add scheduling/migrations && git commit -m 'Merge migration leaves'"}
    delivers: Committed.
  - |
    request[api_docs]: vendor emailed again asking what 409 means and what format start is. we need something to send them
    call: Read {"file_path": "scheduling/api/views.py"}
    call: Write {"file_path": "docs/api.md"}
    delivers: I wrote a guide that follows one booking from start to finish.\n\n- It covers listing slots, creating, moving and cancelling an appointment\n- Times are ISO 8601 with an offset\n- A table explains each error, including 409 for a slot just taken\n\nIt notes that tokens are limited to one clinic and that buffers and leave are already reflected in results. Series and the waitlist have no endpoints, and reminders are automatic.
  - |
    request[release]: 3.4 goes out thursday, get it ready
    call: Bash {"command": "git log --oneline v3.3.0..HEAD"}
    call: Edit {"file_path": "CHANGELOG.md"}
    call: Edit {"file_path": "pyproject.toml"}
    delivers: The version and changelog are ready for Thursday.\n\n- Added: appointment series, waitlist offers and calendar attachments\n- Fixed: double bookings, clock change slots and repeated reminders\n- Rollout: resolve existing overlaps, migrate, then restart Celery\n\nThe constraint locks the appointment table briefly, so run it after the clinics close. Patient self-rescheduling is still in review and is left out. I have not tagged anything, in case more fixes land first.
    request[buffer]: meanwhile dressings should get a 5 min gap afterwards by default
    call: Edit {"file_path": "scheduling/fixtures/appointment_types.json"}
    delivers: Set buffer_minutes to 5 for that type.
  - |
    request[double_book]: IntegrityError: conflicting key value violates exclusion constraint "appointment_no_overlap"\n  File "scheduling/views/day.py", line 131, in move\n500 when two receptionists drag at once
    call: Read {"file_path": "scheduling/views/day.py"}
    call: Edit {"file_path": "scheduling/services.py"}
    delivers: The database correctly refused the second move, but only new bookings translated that error.\n\n- `reschedule()` now raises `SlotTaken` inside a savepoint\n- The day view returns 409 and puts the card back\n- The losing appointment keeps its original time\n\nNo reminder is replaced and no waitlist offer goes out, because both wait for a commit. The API shares this function, so kiosk clients receive the documented conflict response as well.
  - |
    request[reminder_moved]: reviewer: "bulk cancel uses queryset.update so revision never bumps. won't those people still be told to come in?"
    call: Read {"file_path": "scheduling/admin.py"}
    call: Edit {"file_path": "scheduling/admin.py"}
    call: Bash {"command": "pytest notifications -q"}
    delivers: They would, since that admin action bypassed the service.\n\n- It now calls `cancel()` for each selected appointment\n- Queued reminders see the new revision and exit\n- A test cancels a whole afternoon and expects an empty outbox\n\nStaff mostly use this when a provider is off sick, so I suppressed waitlist offers on that path as before. The clinic filter on the changelist and the delivery claim both remain in place.
    follows: why is that test so slow
    delivers: Almost all of it is database setup. Use --reuse-db locally.
  - |
    request[series]: if i change week 3 to the afternoon, weeks 4-6 should be able to follow
    call: Edit {"file_path": "scheduling/series.py"}
    call: Edit {"file_path": "templates/scheduling/move.html"}
    delivers: The move dialog now offers this visit only or this and following.\n\n- `shift_following` previews each new time before saving\n- Any clash stops the whole change\n- Past and individually moved occurrences stay where they are\n\nEach appointment goes through the normal reschedule service, so reminders and calendar events update. Provider leave appears as a clash in the preview, and the freed morning slots become available to waiting patients.
    request[clinic_scope]: unrelated but north branch logins get south patients in the search box
    call: Edit {"file_path": "scheduling/views/search.py"}
    delivers: Autocomplete now applies the clinic membership filter.
  - |
    request[slow_day]: front desk says the diary still freezes but only at the big site. whats different there
    call: Bash {"command": "python manage.py profile_day --fixture large_clinic"}
    call: Read {"file_path": "templates/scheduling/day.html"}
    delivers: That site has 22 providers, and the cost grows with the square of that number.\n\n- Each column loops over every appointment for every slot\n- Template rendering takes 3.8 s, compared with 0.2 s of SQL\n- The response is 2 MB on each poll\n\nThe clinic filter uses its index, and waitlist holds and leave blocks add very little. I made no edits. Grouping appointments by provider in the view is the next experiment.
