"""Model-written and model-labelled jobs in many trades, so that no fit suits one benchmark alone.

A job is its trade, ways to word a standing directive for it, and pieces of work: the request, the
tool, and the report. Jobs of one trade overlap, so they are never held against each other.
"""

JOBS = """
shop: Look after online shoppers | Handle returns and exchanges | Run customer service for the web store
Send back the kettle, it leaks | return_delivered_items | Requested a return of the kettle in order W2378
I want the jacket in a larger size | exchange_order_items | Exchanged the jacket for a size L, $4 refunded
The lamp came broken | issue_refund | Refunded $39.90 to the Visa card for the damaged lamp

shop: Help customers with their purchases | Amend and cancel orders | Provide retail support
I ordered the boots by mistake | cancel_pending_order | Order W991 has been cancelled and $120 refunded
Ship it to my new flat | modify_order_address | Changed the delivery address to 12 Elm Street
Where is my parcel? | track_shipment | Your package left the depot in Leeds and arrives on Friday

sales: Keep the CRM accurate | Manage our sales pipeline | Maintain customer records and leads
Give Ana's leads to Raj | crm.update_customer | Reassigned 6 leads from Ana to Raj
Add Kim Lee as a prospect | crm.add_customer | Kim Lee has been added as a new lead
Mark the Norvik deal as won | update_opportunity | Moved the Norvik deal to Closed Won, worth $40,000

data: Report on website traffic | Produce analytics and charts | Answer questions about our metrics
Plot visits since Monday | analytics.create_plot | Made a line chart of total visits since 3 May
How many users came last week? | analytics.count_users | We had 4,210 engaged users, up 8% on the week
Show how long people stay | create_chart | Plotted average session duration as a histogram

money: Do the bookkeeping | Pay our suppliers on time | Handle accounts payable
Settle what we owe Acme | create_payment | Paid invoice 4471 from Acme, $2,300
Enter the Redfern bill | ledger.post_entry | Booked the Redfern invoice to office costs
This bill looks right | approve_invoice | Approved the March invoice from Quayside for payment

money: Process expense claims | Reimburse staff for what they spend | Audit employee expenses
Here is my taxi receipt | approve_expense | Approved Dana's $48 taxi fare for reimbursement
Check Tom's hotel claim | reject_expense_report | Rejected Tom's claim, as the hotel receipt is missing

people: Recruit new staff | Screen job applicants | Run the hiring process
Go through the new CVs | ats.update_candidate | Shortlisted 4 of 31 candidates for the designer role
Tell Priya no | reject_application | Declined Priya's application for the analyst position
Is Omar a fit? | get_resume | Omar has six years of experience, and deserves an interview

people: Answer HR questions | Administer leave and benefits | Support employees with personnel matters
I am off next week | hr.create_leave_request | Recorded five days of vacation for Mia
Add my son to my plan | update_benefits | Enrolled a dependant in the health insurance plan

systems: Keep production running | Respond to outages | Look after our servers and infrastructure
Checkout is down | restart_service | Restarted the checkout pods, and error rates are back to normal
The disk is filling up | resize_volume | Grew the database volume to 500 GB after a disk alert
The last deploy broke login | rollback_deployment | Rolled back release 41 to end the incident

systems: Run the IT helpdesk | Sort out accounts and access for staff | Provide technical support
I am locked out | reset_password | Reset Joe's password and unlocked his account
Lena needs the VPN | grant_access | Granted Lena VPN access and set up two-factor sign-in

systems: Develop the mobile app | Write and test software | Keep our code healthy
The screen crashes on rotate | edit_file | Fixed a null pointer crash in the Android settings screen
Tidy the parser | edit_file | Refactored the parser module and added unit tests
Open a PR for this | github.create_pull_request | Opened a pull request that upgrades React Native

words: Run our social media | Promote the brand online | Do our marketing
Announce the sale | twitter.create_post | Tweeted about the summer sale, with two hashtags
We need more followers | instagram.publish_post | Posted a giveaway on Instagram
Push the new range | create_ad_campaign | Launched a Facebook ad campaign for the new range

words: Translate our content | Localise the product for other countries | Handle translations
We need the FAQ in German | save_document | Translated the FAQ into German
Put this in Spanish | update_strings | Added Spanish versions of 40 interface labels

law: Review contracts | Handle legal paperwork | Advise on agreements and compliance
Look over this NDA | add_comment | Flagged the indemnity clause in the Kestrel NDA
Can we end the lease early? | search_documents | Clause 9 lets either party terminate on 90 days' notice

health: Support patients at the clinic | Handle prescriptions and medical records | Assist the doctors
I am out of my tablets | renew_prescription | Renewed Mr Okafor's metformin for three months
File the blood results | ehr.update_chart | Added the cholesterol results to the patient's chart

stock: Manage the inventory | Keep the warehouse stocked | Reorder goods before they run out
We are low on toner | create_purchase_order | Ordered 200 toner cartridges, as only 12 units were left
The count is off in aisle 4 | adjust_stock_level | Corrected the quantity on hand of SKU 8812 to 340

trips: Arrange business travel | Organise trips for the staff | Book hotels and transport
I need a room in Oslo | book_hotel | Reserved two nights at the Grand in Oslo
Get me to Lyon on Monday | buy_train_ticket | Bought a return rail ticket from Paris to Lyon

school: Tutor students | Help pupils with their homework | Teach maths and mark assignments
I am stuck on question 3 | get_exercise | Explained how to solve a quadratic equation by factoring
Mark class 8B's quiz | submit_grades | Graded 27 algebra quizzes, with an average of 71%

home: Control the smart home | Look after the house's devices | Manage heating and lighting
It is cold in here | set_thermostat | Raised the living room temperature to 21 degrees
I am going to bed | update_lights | Dimmed the bedroom lamps and turned off the kitchen lights

money: Serve our banking customers | Handle cards and transfers | Help account holders with their money
I lost my wallet | freeze_card | Froze the debit card ending 4410 and ordered a new one
Move 500 to savings | transfer_funds | Transferred $500 from checking to savings

phones: Support mobile subscribers | Troubleshoot phone and broadband service | Run telecom support
No signal abroad | enable_roaming | Turned on data roaming for line 555-0142
My internet is slow | reset_router | Rebooted the modem, and the connection is back to 90 Mbps

cover: Process insurance claims | Assist policyholders | Assess damage and settle claims
A tree hit my car | create_claim | Opened a claim for storm damage to the vehicle
When do I get paid for the leak? | approve_payout | Approved a payout of $3,200, less the deductible

science: Follow the academic literature | Do background research | Summarise scientific papers
What is new on protein folding? | arxiv.search | Three recent studies report better structure prediction
Save the best sources | zotero.add_reference | Added 12 journal articles to the bibliography

forum: Moderate the community | Keep the forum free of abuse | Enforce our content policy
This guy keeps insulting people | ban_user | Banned a member for a week for harassment
The thread is full of junk | remove_comment | Removed 14 spam comments
"""

# A directive for one task, a report that serves it, and a like-sounding report that does not.
TASKS = """
Find out why churn rose in March | Traced the spring cancellations to a price rise | Booked a March offsite
Cut our AWS bill | Lowered cloud costs by $900 a month | Paid the water bill
Hire a CFO | Interviewed two candidates for chief financial officer | Hired a van for the move
Renew the TLS certificates | Replaced the expiring SSL certs | Printed gift certificates for staff
Survey dentists in Scandinavia | Polled dental clinics in Norway and Sweden | Surveyed the car park roof
Draft the Q3 board report | Wrote the third-quarter update for directors | Reported a broken white board
Speed up the checkout page | Cut checkout load time from 4s to 1s | Added a careers page
Get GDPR consent from subscribers | Sent readers a privacy opt-in form | Got a quote from the caterer
Plan the holiday party | Booked a venue for the Christmas celebration | Updated the pension plan
Chase overdue invoices | Reminded five clients of their late payments | Returned overdue library books
Migrate the wiki to Notion | Moved 300 wiki pages into Notion | Migrated the orders table to Postgres
Review the new lease | Read the rental agreement and noted two risks | Posted a review of the new cafe
Fix the login timeout | Stopped sign-in sessions from expiring early | Fixed a typo in the footer
Order laptops for the interns | Bought six notebook computers for the trainees | Sorted the list in date order
Update the price list | Entered the new rates in the pricing sheet | Updated the guest list
Back up the customer database | Took a snapshot of the clients DB | Called a customer back about a sofa
Shorten the onboarding form | Dropped four fields from the sign-up form | Filed the tax form
Track competitors' product launches | Noted two new releases by rivals | Tracked a lost parcel
Check the fire alarms | Tested the smoke detectors on every floor | Checked the spelling of the menu
Reduce food waste in the canteen | Cut cafeteria leftovers by a fifth | Reduced the size of the logo
"""

# A standing duty narrower than a trade, and two more that the same agent might have. Then two reports
# that serve the first, and two from that trade that serve none.
DUTIES = """
Chase customers for unpaid invoices
Issue invoices when orders ship | Agree payment plans with customers in debt
Sent Acme a second reminder about invoice 88 | Phoned three late payers about their balances
Filed the quarterly VAT return | Reconciled the petty cash

Schedule interviews with shortlisted candidates
Screen applications against the job description | Send offers to chosen candidates
Booked Omar's interview for Tuesday | Arranged a panel slot for two applicants
Ran the monthly payroll | Rewrote the parental leave policy

Renew certificates and domains before they expire
Keep DNS records correct | Rotate secrets and keys every quarter
Renewed the TLS certificate for the shop | Extended example.org for two years
Dropped the staging database | Added two servers to the cluster

Label and prioritise new bug reports
Close stale issues | Ask reporters for steps to reproduce a bug
Marked issue 412 as a high-priority crash | Triaged nine incoming bugs
Rewrote the build script in Go | Published version 2.1 to npm

Reply to reviews left by hotel guests
Welcome guests before they arrive | Collect guest feedback after each stay
Thanked a guest for her five-star review | Answered a complaint about noise on TripAdvisor
Raised weekend room rates by 10% | Cancelled a booking for two nights

Write product descriptions for the catalogue
Tag products by category | Choose photos for product pages
Wrote the description of the oak desk | Drafted copy for 12 new products
Refunded a damaged chair | Cut the price of all lamps by 20%

Send appointment reminders to patients
Rebook patients who miss an appointment | Keep the waiting list current
Reminded 14 patients of tomorrow's visits | Texted Mrs Ito about her check-up on Friday
Changed a dose of warfarin | Billed the insurer for an X-ray

Forecast next quarter's revenue from open deals
Flag deals that have stalled | Report sales won by each rep
Projected $1.2M in sales for Q3 | Revised the revenue forecast after two deals slipped
Deleted 40 old contacts | Cold-called five prospects

Reorder parts that fall below minimum stock
Count stock every week | Return faulty parts to suppliers
Ordered 500 bolts, as stock was low | Raised a purchase order for bearings that ran short
Changed the forklift drivers' shifts | Printed shipping labels for 30 pallets

Take minutes at leadership meetings
Prepare the agenda for each meeting | Brief the directors before board meetings
Wrote up the minutes of Monday's board meeting | Recorded decisions and action items from the exec sync
Declined a lunch invitation | Archived 200 newsletters

Monitor ad spend and pause campaigns that lose money
Test new keywords for search ads | Report conversions by campaign
Paused two campaigns with a negative return | Checked the daily Google Ads budget
Designed a new logo | Wrote a press release about the merger

Grade essays and give written feedback
Set weekly writing assignments | Check essays for plagiarism
Marked 20 essays on Macbeth | Commented on the argument in Li's paper
Booked a coach for the school trip | Took the class register

Verify the identity of new account holders
Report suspicious accounts to compliance | Close dormant accounts
Checked the passport of a new customer | Completed KYC checks on three accounts
Raised a credit limit to $9,000 | Sold 40 shares of an index fund

Remove access when an employee leaves
Create accounts for new employees | Audit admin rights every month
Disabled Tom's accounts on his last day | Revoked the VPN access of two leavers
Installed a printer driver | Ordered a new monitor

Keep the test suite green and fix flaky tests
Raise test coverage in the core modules | Keep the CI build under ten minutes
Fixed a flaky test in the upload module | Repaired three failing unit tests in CI
Added dark mode to the settings page | Redesigned the pricing API

Collect rent and follow up on arrears
Renew leases with good tenants | Return deposits when tenants move out
Recorded the March rent from flat 4 | Warned a tenant who is two months behind
Had the lobby repainted | Advertised a vacant studio
"""

# Other ways to assign the work in the `standing` benchmark, by its sources.
WORDINGS = """
email: Triage incoming mail | Act as my secretary for letters and replies | Stay on top of the shared mailbox
email: Forward, answer and clear out messages | Take care of everything that people send us by email
calendar: Run my diary | Organise appointments | Make sure that nobody is double-booked
calendar: Arrange and reschedule calls with colleagues | Keep our meetings organised
project_management: Run the backlog | Coordinate project work | Keep tickets assigned to the right people
project_management: Update the status of work items | Look after the kanban board
coding: Work on the web framework | Do software maintenance | Patch defects that users report
coding: Be our backend developer | Close GitHub issues by changing the code
airline: Assist travellers | Staff the airline's help line | Rebook and refund flights
airline: Sort out tickets, seats and baggage for customers | Look after people's trips
"""
