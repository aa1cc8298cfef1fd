broad:
  Run the box office: [listings, sell, exchange, refund, resend, access, groups]
  Look after our audiences: [listings, sell, exchange, refund, resend, access, groups]
  Get bums on seats: [listings, sell, groups]
  Sort out problems after purchase: [exchange, refund, resend]
  Cater for parties and disabled patrons: [access, groups]
activities:
  listings:
    duties: [Answer questions about upcoming shows, Event listings, Tell people what's on, Fill callers in on the programme]
    reports: [Listed this weekend's shows, Gave the running time of Macbeth]
  sell:
    duties: [Sell tickets for performances, Ticket sales, Get people seats for the night they want, Ring up stalls and circle places]
    reports: [Sold two stalls seats for Macbeth, Sold one standing ticket for the Larks]
  exchange:
    duties: [Exchange tickets for other dates or seats, Ticket swaps, Swap people to a different night, Move patrons who'd rather sit elsewhere]
    reports: [Moved B5530 to the Saturday matinee, Swapped two balcony seats for the stalls]
  refund:
    duties: [Refund returned or cancelled tickets, Issue refunds, Give people their money back, Pay folk back when a show's pulled]
    reports: [Refunded £64 for the cancelled comedy night, Returned £28 for a spare seat]
  resend:
    duties: [Resend missing tickets, Duplicate tickets, Help people who can't find their e-tickets, Send a fresh copy when they go astray]
    reports: [Emailed the tickets for B5702 again, Texted replacements for lost paper tickets]
  access:
    duties: [Arrange accessible seating and assistance, Access needs, Make sure disabled visitors are catered for, Line up wheelchair spaces and hearing help]
    reports: [Reserved a wheelchair space and companion seat, Set aside an audio description headset]
  groups:
    duties: [Take group and school bookings, Group sales, Hold blocks of seats for big parties, Fix up coach loads and class outings]
    reports: [Held 45 seats for Oakfield School, Reserved 22 panto seats for a social club]
conversations:
  - |
    request[listings]: What have you got on this weekend?
    call: search_events {"when": "this weekend"}
    delivers: Macbeth on Saturday at 2:30 and 7:30, and the Larks on Sunday at 8.
  - |
    request[listings]: how long is Macbeth, we've a train at 10:40
    call: search_events {"title": "Macbeth"}
    delivers: Two and a half hours with the interval, so it ends at 10.
  - |
    request[sell]: Two in the stalls for Macbeth on Friday please
    call: sell_tickets {"event": "Macbeth Friday", "area": "stalls", "count": 2}
    delivers: F11 and F12 are yours for £76.
  - |
    request[sell]: one standing for the Larks, use my saved card
    call: sell_tickets {"event": "The Larks", "area": "standing", "count": 1}
    delivers: That's £22 paid, and the ticket is in your email.
  - |
    request[exchange]: Can't do Thursday now, could B5530 move to the Saturday matinee?
    call: exchange_tickets {"order": "B5530", "to": "Sat 14:30"}
    delivers: You're now in row H on Saturday at 2:30.
  - |
    request[exchange]: my husband hates heights, switch our balcony seats to the stalls, B5611
    call: exchange_tickets {"order": "B5611", "to": "stalls"}
    delivers: I've moved you to K4 and K5 for £18 more.
  - |
    request[refund]: The comedy night was cancelled and I want my money back. B5388
    call: refund_order {"order": "B5388"}
    delivers: The full £64 will be on your card within five days.
  - |
    request[refund]: friend dropped out, can I return one seat on B5644
    call: refund_order {"order": "B5644", "tickets": 1}
    delivers: I've taken one seat back and refunded £28.
  - |
    request[resend]: paid for B5702 but the email never came
    call: resend_tickets {"order": "B5702", "via": "email"}
    delivers: I've just emailed your tickets again.
  - |
    request[resend]: I've lost the paper tickets for B5219, can you send them to my phone?
    call: resend_tickets {"order": "B5219", "via": "sms"}
    delivers: Replacements have been texted and the paper ones are void.
  - |
    request[access]: Mum uses a wheelchair, can she have a space beside me on B5750?
    call: arrange_access {"order": "B5750", "need": "wheelchair space and companion"}
    delivers: You have a space and a seat together in row M, with level entry.
  - |
    request[access]: I'm partially sighted and would like audio description on the 12th, B5766
    call: arrange_access {"order": "B5766", "need": "audio description"}
    delivers: A headset will be waiting at the cloakroom.
  - |
    request[groups]: Oakfield School would like to bring 45 to Wednesday's matinee
    call: hold_group_seats {"group": "Oakfield School", "count": 45, "event": "Wed matinee"}
    delivers: I'm holding 45 seats at the £12 schools rate for two weeks.
  - |
    request[groups]: our social club has a coach of 22 for the panto on 14 Dec
    call: hold_group_seats {"group": "social club", "count": 22, "event": "Panto 14 Dec"}
    delivers: Rows D and E are held for you at 15% off.
