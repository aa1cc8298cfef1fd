broad:
  Fill the sales pipeline: [prospect, research, outreach, followup, qualify, demo, log]
  Drum up new business: [prospect, research, outreach, followup, qualify, demo]
  Work out who's worth talking to: [prospect, research, qualify]
  Get in touch with possible buyers: [outreach, followup]
  Handle the reps' admin: [demo, log]
activities:
  prospect:
    duties: [Build lists of target prospects, Lead sourcing, Dig up people who might buy, Hunt for fresh names to go after]
    reports: [Found 38 operations heads at Dutch logistics firms, Listed 17 Texas dental chains to approach]
  research:
    duties: [Research accounts before sales calls, Account briefs, Do the homework on a company, Get the scoop on who we're pitching]
    reports: [Briefed Maya on Norvik Freight, Found that Calder Foods has a new finance chief]
  outreach:
    duties: [Send first-contact emails to prospects, Cold outreach, Break the ice with new leads, Knock on doors we haven't tried]
    reports: [Sent an introduction to Eva Lind at Norvik, Sent opening emails to 17 dental chains]
  followup:
    duties: [Follow up with prospects who have not replied, Follow-up emails, Nudge leads who've gone quiet, Chase people until we get a yes or no]
    reports: [Nudged Greg at Calder after nine silent days, Sent a last message to 12 unresponsive leads]
  qualify:
    duties: [Qualify inbound leads, Lead scoring, Weed out the tyre kickers, Size up whether an enquiry is serious]
    reports: [Qualified Brandt Medical as a strong fit, Marked a student's enquiry as unqualified]
  demo:
    duties: [Book demos for account executives, Demo scheduling, Get keen buyers on a rep's calendar, Line up sales calls for the closers]
    reports: [Booked Eva Lind with Maya for Tuesday at 10, Set up Brandt Medical's demo with Carlos]
  log:
    duties: [Record sales activity in the CRM, Call logging, Note down how each conversation went, Leave a paper trail in Salesforce]
    reports: [Logged a call about Calder's November renewal, Recorded a voicemail left for Priya Nair]
conversations:
  - |
    request[prospect]: Find me heads of ops at Dutch logistics companies, 200 to 1000 staff
    call: search_prospects {"title": "Head of Operations", "industry": "logistics", "country": "NL", "staff": "200-1000"}
    delivers: I found 38 at 31 companies, none of them existing customers.
  - |
    request[prospect]: who could we sell to in Texas dental? chains with 5+ locations
    call: search_prospects {"industry": "dental", "region": "Texas", "min_sites": 5}
    delivers: There are 17 such chains, and I have a named operations contact for each.
  - |
    request[research]: I'm speaking to Norvik Freight at 2. What should I know?
    call: get_company_profile {"company": "Norvik Freight"}
    delivers: They have 640 staff, just opened a Rotterdam hub and are hiring six dispatchers.
  - |
    request[research]: anything changed at Calder Foods lately that gives us an angle
    call: get_company_profile {"company": "Calder Foods", "section": "news"}
    delivers: A new CFO arrived in March and has announced a review of software costs.
  - |
    request[outreach]: We've never spoken to Eva Lind at Norvik. Send her something short that mentions the new hub.
    call: send_intro_email {"to": "Eva Lind", "angle": "Rotterdam hub"}
    delivers: Sent Eva four sentences on staffing the hub, ending with an offer of a call.
  - |
    request[outreach]: kick off first emails to the Texas dental list, lead with no-shows
    call: send_intro_email {"list": "Texas dental", "angle": "fewer no-shows"}
    delivers: 17 personalised introductions went out, with no bounces.
  - |
    request[followup]: Nothing from Greg at Calder in nine days. Give him a poke.
    call: send_follow_up {"to": "Greg, Calder Foods"}
    delivers: I sent Greg a short reminder on the same thread.
  - |
    request[followup]: one last try for everyone in the April batch who ignored three emails
    call: send_follow_up {"list": "April", "unanswered": 3, "final": true}
    delivers: A closing note has gone to 12 people.
  - |
    request[qualify]: Brandt Medical filled in the form. 300 users, budget approved, want to start in Q3. Worth our time?
    call: score_lead {"lead": "Brandt Medical", "users": 300, "budget": "approved", "timing": "Q3"}
    delivers: Yes. They score 88 and are now marked sales-qualified.
  - |
    request[qualify]: is lead 5512 real? uni address, says it's for a thesis
    call: score_lead {"lead": "5512"}
    delivers: It is a student with no budget, so I have marked it unqualified.
  - |
    request[demo]: Eva said yes! Get her in with Maya on Tuesday at 10
    call: book_demo {"prospect": "Eva Lind", "rep": "Maya", "time": "Tue 10:00"}
    delivers: Booked for Tuesday at 10. Both have the video link.
  - |
    request[demo]: Brandt want to see the product Thursday afternoon, Carlos has that patch
    call: book_demo {"prospect": "Brandt Medical", "rep": "Carlos", "time": "Thu 15:00"}
    delivers: Carlos will show them on Thursday at 3.
  - |
    request[log]: just off the phone with Greg, they're tied in until November. put that on the account
    call: log_activity {"account": "Calder Foods", "type": "call", "note": "Under contract until November"}
    delivers: The call and the November date are on Calder's record.
  - |
    request[log]: Note that I left Priya Nair a voicemail at 11:15
    call: log_activity {"contact": "Priya Nair", "type": "voicemail", "time": "11:15"}
    delivers: Logged on Priya's record as your second attempt.
