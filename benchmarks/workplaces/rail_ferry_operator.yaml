broad:
  Look after our passengers: [times, book, change, disruption, compensation, assistance, lost]
  Staff the train and ferry helpdesk: [times, book, change, disruption, compensation, assistance, lost]
  Handle ticketing: [book, change]
  Keep travellers informed about services: [times, disruption]
  Help when journeys go wrong: [disruption, compensation, lost]
activities:
  times:
    duties: [Give train and ferry times, Timetable enquiries, Tell people when the next one leaves, Work out connections for travellers]
    reports: [Gave the Sunday sailing times to Arran, Found a train that meets the afternoon boat]
  book:
    duties: [Sell rail and ferry tickets, Ticket sales, Book people a seat or a crossing, Get passengers and their cars a place aboard]
    reports: [Sold two returns to York, Booked a car and four passengers to Mull]
  change:
    duties: [Amend existing bookings, Ticket changes, Swap travellers onto another departure, Rejig trips when plans shift]
    reports: [Moved booking RF882 to the 17:30, Switched a crossing from Saturday to Monday]
  disruption:
    duties: [Give live delay and cancellation updates, Service status, Tell people if things are running late, Say whether the weather has stopped sailings]
    reports: [Told a passenger the 08:15 was 25 minutes late, Confirmed that gales had cancelled the evening ferry]
  compensation:
    duties: [Process delay compensation claims, Delay repay, Give money back for late arrivals, Pay out when we've held people up]
    reports: [Paid £23 for a 45-minute delay, Compensated a passenger for a three-hour ferry delay]
  assistance:
    duties: [Arrange assistance for disabled passengers, Assisted travel, Line up ramps and a helping hand, Get less mobile travellers help boarding]
    reports: [Arranged a wheelchair ramp at Leeds, Booked a guide for a blind passenger at Oban]
  lost:
    duties: [Handle lost property reports, Lost property, Reunite people with their belongings, Chase up things left on board]
    reports: [Logged a blue rucksack left on a train, Matched a lost camera to one handed in at Oban]
conversations:
  - |
    request[times]: when do the boats go to Arran on Sunday
    call: search_timetable {"to": "Arran", "day": "Sunday"}
    delivers: At 09:45, 12:30, 15:20 and 18:00.
  - |
    request[times]: Which train from Glasgow gets me to Oban for the 4pm ferry?
    call: search_timetable {"from": "Glasgow", "to": "Oban", "arrive_by": "15:30"}
    delivers: The 12:22 arrives at 15:28, a short walk from the pier.
  - |
    request[book]: Two adult returns Leeds to York this Saturday, please.
    call: book_ticket {"from": "Leeds", "to": "York", "adults": 2, "return": true}
    delivers: Booked for £34.40, reference RF901.
  - |
    request[book]: car plus four of us to Mull on 12 July, morning if poss
    call: book_ticket {"to": "Mull", "date": "12 July", "passengers": 4, "vehicle": "car"}
    delivers: You're on the 09:50 sailing, reference RF917.
  - |
    request[change]: meeting's overrunning, put RF882 on the 17:30 instead
    call: amend_booking {"ref": "RF882", "time": "17:30"}
    delivers: You're now on the 17:30, coach C, seat 41.
  - |
    request[change]: We're staying on the island longer. Can Saturday's crossing become Monday?
    call: amend_booking {"ref": "RF860", "day": "Monday"}
    delivers: Your crossing is moved to Monday at 11:05 at no charge.
  - |
    request[disruption]: is the 8:15 to Manchester on time? board's blank
    call: get_live_status {"service": "08:15 Manchester"}
    delivers: It's 25 minutes late because of a signal fault.
  - |
    request[disruption]: It's blowing a gale. Is tonight's ferry still going?
    call: get_live_status {"service": "evening ferry"}
    delivers: No, the 18:00 is cancelled. Sailings should resume at 07:00.
  - |
    request[compensation]: Got into Edinburgh 45 minutes late on RF790. What do I get back?
    call: pay_delay_claim {"ref": "RF790", "minutes": 45}
    delivers: Half the fare, and I've sent the £23 to your card.
  - |
    request[compensation]: stuck three hours at the port with engine trouble yesterday, I want compensating. RF803
    call: pay_delay_claim {"ref": "RF803", "minutes": 180}
    delivers: Your claim is approved and £58 is on its way.
  - |
    request[assistance]: I use a wheelchair and need a ramp at Leeds for Tuesday's 10:05.
    call: book_assistance {"place": "Leeds", "time": "Tue 10:05", "need": "ramp"}
    delivers: Staff will meet you at 09:45 and have the ramp ready.
  - |
    request[assistance]: my dad's blind and travelling alone Friday, can someone walk him onto the boat at Oban
    call: book_assistance {"place": "Oban", "day": "Friday", "need": "sighted guide"}
    delivers: A crew member will meet him at check-in and guide him to his seat.
  - |
    request[lost]: left a blue rucksack on the 14:10 from York, coach B
    call: report_lost_item {"item": "blue rucksack", "service": "14:10 from York"}
    delivers: Logged as LP-662, and the conductor has been asked to look.
  - |
    request[lost]: I think my Canon camera is still in the Mull ferry cafe.
    call: report_lost_item {"item": "Canon camera", "service": "Mull ferry"}
    delivers: Your report matches one handed in. You can collect it at the Oban terminal.
