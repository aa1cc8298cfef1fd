broad:
  Run the fundraising office: [donation, regular_gift, thank, receipt, grants, event_signup, totals]
  Help us raise money: [donation, regular_gift, thank, receipt, grants, event_signup, totals]
  Look after our donors: [donation, regular_gift, thank, receipt]
  Handle gifts coming in: [donation, regular_gift]
  Follow up after someone gives: [thank, receipt]
activities:
  donation:
    duties: [Record one-off donations, Gift entry, Log the money people send us, Put each contribution on the books]
    reports: [Recorded a £250 cheque from Mrs Adeyemi, Logged £612 from a school bake sale]
  regular_gift:
    duties: [Manage recurring donations, Regular giving, Change or pause monthly gifts, Keep supporters' direct debits up to date]
    reports: [Raised a monthly gift to £20, Paused a supporter's direct debit until April]
  thank:
    duties: [Write donor thank-you letters, Donor acknowledgements, Tell supporters how grateful we are, Drop givers a note of appreciation]
    reports: [Drafted a thank-you to the Rotary Club, Wrote to thank Mr Bell for his memorial gift]
  receipt:
    duties: [Issue tax receipts, Donation receipts, Send givers proof for the taxman, Provide yearly statements of what people gave]
    reports: [Sent Helen Cho her annual giving statement, Issued a receipt for Norton Ltd's £2000 gift]
  grants:
    duties: [Research grant opportunities, Grant prospecting, Find trusts that might fund us, Scout out pots of foundation money]
    reports: [Shortlisted two funders for youth mentoring, Found a capital grant for a minibus]
  event_signup:
    duties: [Register people for fundraising events, Event sign-ups, Get runners and guests on the list, Hand out places at the gala and runs]
    reports: [Entered Sam Price in the River 10K, Reserved a gala table for eight]
  totals:
    duties: [Report on campaign results, Appeal figures, Tell us how much we've raised, Keep score against our income targets]
    reports: [Reported the winter appeal at 82% of target, Compared spring appeal income with last year's]
conversations:
  - |
    request[donation]: Cheque for £250 came from Mrs Adeyemi, for the winter appeal.
    call: record_donation {"donor": "Mrs Adeyemi", "amount": 250, "fund": "winter"}
    delivers: Her £250 is recorded against the winter appeal.
  - |
    request[donation]: St Anne's dropped off £612 cash from their bake sale, pop it in the system
    call: record_donation {"donor": "St Anne's School", "amount": 612}
    delivers: Entered as unrestricted gift G-7741.
  - |
    request[regular_gift]: I give £10 a month and would like to make it £20.
    call: update_recurring_gift {"amount": 20}
    delivers: Your gift will be £20 from the 1st of next month.
  - |
    request[regular_gift]: lost my job, can you stop taking the direct debit until April
    call: update_recurring_gift {"pause_until": "April"}
    delivers: It's paused, and nothing will be taken before April.
  - |
    request[thank]: Write something warm to the Rotary Club for their £3,000.
    call: draft_thank_you {"donor": "Rotary Club", "amount": 3000}
    delivers: The draft opens "Dear friends, your £3,000 will keep our kitchen open all February. Thank you."
  - |
    request[thank]: Mr Bell gave in memory of his wife Joan, we need a gentle note to him
    call: draft_thank_you {"donor": "Mr Bell", "in_memory_of": "Joan"}
    delivers: I've drafted a short letter thanking him for honouring Joan in this way.
  - |
    request[receipt]: My accountant needs a record of all I gave last tax year. Helen Cho.
    call: issue_tax_receipt {"donor": "Helen Cho", "period": "last tax year"}
    delivers: I've emailed your statement, which totals £840.
  - |
    request[receipt]: Norton Ltd want an official receipt for July's £2,000
    call: issue_tax_receipt {"donor": "Norton Ltd", "amount": 2000}
    delivers: Receipt R-1182 has gone to their finance team.
  - |
    request[grants]: who might fund youth mentoring in Leeds, about 30k?
    call: search_grants {"theme": "youth mentoring", "area": "Leeds"}
    delivers: The Harlow Trust offers up to £40,000 and Northern Futures up to £30,000. Both close in May.
  - |
    request[grants]: Are any foundations paying for vehicles? Our minibus is dying.
    call: search_grants {"theme": "community transport", "type": "capital"}
    delivers: The Wayfarer Fund covers 75% of a minibus and takes bids all year.
  - |
    request[event_signup]: I'd love to run the River 10K for you. Sam Price, medium shirt.
    call: register_for_event {"event": "River 10K", "name": "Sam Price"}
    delivers: You have a place, Sam, with race number 214.
  - |
    request[event_signup]: table of eight at the November gala for the Khans please
    call: register_for_event {"event": "gala", "name": "Khan", "places": 8}
    delivers: Table 6 is reserved for the Khans.
  - |
    request[totals]: where are we on the winter appeal?
    call: get_campaign_totals {"campaign": "winter"}
    delivers: £41,000 of the £50,000 target, from 903 donors.
  - |
    request[totals]: The trustees ask whether the spring mailing beat last year's.
    call: get_campaign_totals {"campaign": "spring", "compare": "last year"}
    delivers: Yes, it brought in £22,400 against £20,000, up 12%.
