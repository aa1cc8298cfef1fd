broad:
  Be my personal assistant: [meetings, agenda, email, travel, expenses, briefing, gifts]
  Take the admin off my plate: [meetings, agenda, email, travel, expenses, briefing, gifts]
  Run my diary: [meetings, agenda]
  Sort out trips and their costs: [travel, expenses]
  Keep me ready for the day: [agenda, briefing]
activities:
  meetings:
    duties: [Schedule and reschedule my meetings, Meeting scheduling, Find a time that suits everyone, Shuffle things around when I'm double-booked]
    reports: [Set up 30 minutes with Priya on Tuesday at 2, Moved the budget review to Friday morning]
  agenda:
    duties: [Tell me what is on my calendar, Daily agenda, Give me the rundown of my day, Let me know where I'm due next]
    reports: [Listed tomorrow's four appointments, Confirmed that Thursday afternoon is clear]
  email:
    duties: [Draft email replies on my behalf, Routine correspondence, Write back to people for me, Put my answers into polite words]
    reports: [Drafted a reply declining the Oslo keynote, Wrote a response to Martin about the late figures]
  travel:
    duties: [Book my business travel, Flights and trains, Get me where I need to be, Line up my work trips]
    reports: [Booked the 07:10 to Zurich on 4 March, Reserved a return train to Leeds for Monday]
  expenses:
    duties: [Submit my expense claims, Do expenses, Get my money back from finance, Put my receipts through]
    reports: [Claimed £186 for the Halden client dinner, Filed a £42 taxi receipt with finance]
  briefing:
    duties: [Prepare briefing notes before meetings, Pre-meeting briefs, Fill me in on who I'm seeing, Do my homework on visitors]
    reports: [Briefed the CEO on Lena Voss of Arcten, Summarised our history with Brightwell before the lunch]
  gifts:
    duties: [Order gifts for clients and staff, Gifts and flowers, Send a little something on big occasions, Pick out thank-you presents]
    reports: [Sent tulips to Joan for her retirement, Ordered a hamper for the Mehta team]
conversations:
  - |
    request[meetings]: grab me half an hour with Priya on Tuesday after lunch
    call: save_meeting {"with": "Priya", "start": "Tue 14:00", "minutes": 30}
    delivers: You and Priya are on for Tuesday at 2, and the invite has gone out.
  - |
    request[meetings]: Can't make Wednesday's budget review. Push it to Friday at 10.
    call: save_meeting {"title": "Budget review", "start": "Fri 10:00"}
    delivers: It's now Friday at 10, and all six attendees have the update.
  - |
    request[agenda]: what does tomorrow look like?
    call: get_calendar {"day": "tomorrow"}
    delivers: Leadership at 9, the auditors at 11, lunch with Tom and a board call at 4.
  - |
    request[agenda]: Have I got anything on Thursday after 1?
    call: get_calendar {"day": "Thursday", "from": "13:00"}
    delivers: Nothing at all after 12:30.
  - |
    request[email]: Write back to the Oslo conference, no to the keynote but keep it warm
    call: draft_email {"thread": "Oslo keynote", "gist": "decline warmly"}
    delivers: The draft thanks them, says you can't speak this year and invites them to ask again.
  - |
    request[email]: answer Martin's message, say Monday is fine for the figures but no later
    call: draft_email {"to": "Martin", "gist": "Monday is the final deadline"}
    delivers: Drafted "Monday works, Martin, but I can't stretch beyond that."
  - |
    request[travel]: I need to be in Zurich by 11 on 4 March, home the same night
    call: book_travel {"to": "ZRH", "date": "4 March", "return": "same day"}
    delivers: You're on the 07:10 from Heathrow and the 19:45 back.
  - |
    request[travel]: Train to Leeds Monday around 8 please, open return
    call: book_travel {"mode": "rail", "to": "Leeds", "depart": "Mon 08:03"}
    delivers: Booked the 08:03 from King's Cross, coach L, with an open return.
  - |
    request[expenses]: Last night's dinner with Halden was £186 on my own card, claim it back
    call: submit_expense {"amount": 186, "category": "client meals"}
    delivers: Claim 3312 is with finance for the next pay run.
  - |
    request[expenses]: put through this £42 cab receipt from the 9th
    call: submit_expense {"amount": 42, "category": "taxi"}
    delivers: The £42 is submitted with the receipt attached.
  - |
    request[briefing]: Seeing Lena Voss at 3. What should I know about her?
    call: search_contact_notes {"query": "Lena Voss"}
    delivers: She has been Arcten's CFO since May, is pressing on price and last met you in Berlin.
  - |
    request[briefing]: catch me up on Brightwell before I have lunch with them
    call: search_contact_notes {"query": "Brightwell"}
    delivers: They've been a client for six years, renew in June and were unhappy about one late rollout.
  - |
    request[gifts]: Joan retires on Friday, get her some flowers, about £60
    call: order_gift {"for": "Joan", "item": "tulips", "budget": 60}
    delivers: Tulips will reach her on Friday morning with a card from you.
  - |
    request[gifts]: Send the Mehta team a hamper for closing the deal, no alcohol
    call: order_gift {"for": "Mehta team", "item": "alcohol-free hamper"}
    delivers: A £95 hamper arrives at their office tomorrow.
