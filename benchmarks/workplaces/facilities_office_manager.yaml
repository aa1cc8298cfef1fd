broad:
  Keep the office running: [repairs, rooms, supplies, visitors, passes, cleaning, safety]
  Look after the building and its people: [repairs, rooms, supplies, visitors, passes, cleaning, safety]
  Manage who comes and goes: [visitors, passes]
  Keep the place in good shape: [repairs, cleaning, safety]
  Give staff space and supplies: [rooms, supplies]
activities:
  repairs:
    duties: [Arrange repairs to the building, Maintenance requests, Get someone in when things break, Have leaks and dead lights seen to]
    reports: [Called a plumber for the second-floor tap, Raised a job for the broken air conditioning in Cedar]
  rooms:
    duties: [Book meeting rooms and desks, Room bookings, Find people somewhere to sit or meet, Save a space for team get-togethers]
    reports: [Booked the boardroom for Thursday morning, Reserved two desks for the Dublin team]
  supplies:
    duties: [Order office and kitchen supplies, Restock stationery, Keep the cupboards full, Make sure we never run out of coffee]
    reports: [Ordered ten boxes of A4, Reordered coffee beans and oat milk]
  visitors:
    duties: [Register visitors with reception, Guest list, Tell the front desk who's coming, Make sure guests are expected]
    reports: [Registered Sofia Marin for Tuesday at 10, Put three auditors on next week's visitor list]
  passes:
    duties: [Issue and cancel staff access cards, Door badges, Sort out fobs for getting in, Give new starters their way into the building]
    reports: [Replaced Dev's lost access card, Issued a pass for Chloe starting on Monday]
  cleaning:
    duties: [Arrange cleaning and waste collection, Cleaner bookings, Keep the place spick and span, Get messes mopped up and rubbish taken away]
    reports: [Booked a carpet clean for reception, Arranged an extra clean after the summer party]
  safety:
    duties: [Schedule safety inspections and fire drills, Health and safety checks, Get the alarms and extinguishers tested on time, Have everyone practise getting out in an emergency]
    reports: [Scheduled a fire drill for 8 October, Booked the annual extinguisher inspection]
conversations:
  - |
    request[repairs]: tap in the 2nd floor kitchen won't turn off properly, it's been dripping all day
    call: create_work_order {"location": "Floor 2 kitchen", "fault": "dripping tap"}
    delivers: A plumber is coming tomorrow at 8, job WO-512.
  - |
    request[repairs]: The aircon in Cedar is rattling and blowing hot air.
    call: create_work_order {"location": "Cedar", "fault": "air conditioning not cooling"}
    delivers: Raised as WO-515. The engineer will be in this afternoon.
  - |
    request[rooms]: Need somewhere for 12 people with a screen, Thursday 9 to 11
    call: book_space {"type": "room", "people": 12, "when": "Thu 09:00-11:00", "screen": true}
    delivers: The boardroom is yours from 9 to 11 on Thursday.
  - |
    request[rooms]: two of the Dublin team are over on Wednesday, can they have desks near finance
    call: book_space {"type": "desk", "count": 2, "when": "Wednesday", "near": "finance"}
    delivers: Desks 3.14 and 3.15 are reserved for them.
  - |
    request[supplies]: We're down to the last ream of printer paper
    call: order_supplies {"items": ["A4 paper, 10 boxes"]}
    delivers: Ten boxes are arriving tomorrow.
  - |
    request[supplies]: no coffee beans left!! and oat milk is low
    call: order_supplies {"items": ["coffee beans, 6kg", "oat milk, 12 cartons"]}
    delivers: Both are ordered for first thing tomorrow.
  - |
    request[visitors]: Sofia Marin from Altura is coming to see me Tuesday at 10, can you let the desk know?
    call: register_visitor {"names": ["Sofia Marin"], "when": "Tue 10:00"}
    delivers: Reception is expecting her and will message you when she arrives.
  - |
    request[visitors]: auditors here all next week - Tim Bell, Ola Nowak and Sam Idris
    call: register_visitor {"names": ["Tim Bell", "Ola Nowak", "Sam Idris"], "when": "next Mon-Fri"}
    delivers: All three are on the visitor list for the week.
  - |
    request[passes]: think I left my badge on the bus. Dev Sharma
    call: manage_access_card {"person": "Dev Sharma", "action": "replace"}
    delivers: The old card is cancelled. Collect the new one from reception with photo ID.
  - |
    request[passes]: Chloe Tan starts Monday and will need to get onto floors 2 and 3
    call: manage_access_card {"person": "Chloe Tan", "action": "issue", "floors": [2, 3]}
    delivers: Her card is ready and works from Monday at 8.
  - |
    request[cleaning]: Someone's tipped a whole latte over the carpet in reception
    call: request_cleaning {"area": "Reception", "job": "carpet stain"}
    delivers: The day cleaner is on the way, and the carpet will be shampooed tonight.
  - |
    request[cleaning]: summer party is on the terrace Friday, we'll need it tidied and the bottles gone after
    call: request_cleaning {"area": "Terrace", "job": "event clean and glass collection", "when": "Saturday"}
    delivers: A crew is booked for Saturday at 7 and will take the glass.
  - |
    request[safety]: We haven't done an evacuation since spring. Set one up for 8 October.
    call: schedule_safety_check {"type": "fire drill", "date": "8 October"}
    delivers: The drill is set for 8 October at 11, and the wardens have been told.
  - |
    request[safety]: the tags on the extinguishers run out this month
    call: schedule_safety_check {"type": "extinguisher inspection", "by": "month end"}
    delivers: The inspector will check all 22 on the 24th.
