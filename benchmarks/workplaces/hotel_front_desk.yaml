broad:
  Run the front desk: [reserve, check_in, check_out, housekeeping, faults, facilities, local_tips]
  Look after our guests: [reserve, check_in, check_out, housekeeping, faults, facilities, local_tips]
  Handle arrivals and departures: [check_in, check_out]
  Keep guests comfortable in their rooms: [housekeeping, faults]
  Answer visitors' questions: [facilities, local_tips]
activities:
  reserve:
    duties: [Take room reservations, Room bookings, Find people a bed for the night, Fix up stays for callers]
    reports: [Reserved a double for Ms Lund for 12 to 14 June, Booked a family room for Saturday]
  check_in:
    duties: [Check guests in, Guest arrivals, Sign newcomers in and hand over keys, Get people settled when they turn up]
    reports: [Checked Mr Adeyemi into room 304, Registered the Costas and issued two keys]
  check_out:
    duties: [Check guests out and settle their bills, Handle departures, Square up with people as they leave, Close the tab when a stay ends]
    reports: [Checked out room 212 and charged £318, Closed Ms Hart's stay and emailed the invoice]
  housekeeping:
    duties: [Pass guest requests to housekeeping, Linen and toiletries, Have extra bits sent up, Get rooms freshened up when asked]
    reports: [Sent two towels up to 118, Arranged for 406 to be cleaned at 2]
  faults:
    duties: [Report room faults to maintenance, Room repairs, Get someone up when things break, Flag anything that's playing up]
    reports: [Logged the broken air conditioning in 509, Called an engineer to a blocked shower in 221]
  facilities:
    duties: [Answer questions about hotel facilities, Amenities info, Tell people what we have on site, Explain what's open when in the building]
    reports: [Gave a guest Sunday's breakfast hours, Explained the car park charge]
  local_tips:
    duties: [Recommend local restaurants and attractions, Local tips, Point visitors to the best spots in town, Suggest things to do round here]
    reports: [Recommended two seafood places by the harbour, Suggested the aquarium for a wet afternoon]
conversations:
  - |
    request[reserve]: I'd like a double from 12 to 14 June, name of Lund
    call: reserve_room {"name": "Lund", "type": "double", "from": "12 June", "nights": 2}
    delivers: Your double is reserved at £140 a night, reference H4471.
  - |
    request[reserve]: can you put us up this saturday? 2 adults 2 kids, Brennan
    call: reserve_room {"name": "Brennan", "type": "family", "from": "Saturday", "nights": 1}
    delivers: Yes, a family room is yours for £185.
  - |
    request[check_in]: Just arrived, it's Adeyemi, three nights
    call: check_in_guest {"name": "Adeyemi"}
    delivers: You're in 304 on the third floor, and your phone key is active.
  - |
    request[check_in]: We're in the lobby with booking H3920. Could we get our keys?
    call: check_in_guest {"booking": "H3920", "keys": 2}
    delivers: You're checked in to 127. Both keys are at the kiosk.
  - |
    request[check_out]: Leaving 212 now, put it all on the Visa
    call: check_out_guest {"room": 212, "payment": "Visa on file"}
    delivers: You're checked out, with £318 charged to your Visa.
  - |
    request[check_out]: need to settle up for 415 and dash, email me the invoice
    call: check_out_guest {"room": 415, "email_invoice": true}
    delivers: The £204 is paid and the invoice is in your inbox.
  - |
    request[housekeeping]: could we have two more towels in 118
    call: request_housekeeping {"room": 118, "need": "2 towels"}
    delivers: They'll be with you in ten minutes.
  - |
    request[housekeeping]: We slept in. Can 406 be made up around 2?
    call: request_housekeeping {"room": 406, "need": "clean", "time": "14:00"}
    delivers: Housekeeping will do your room at 2.
  - |
    request[faults]: The aircon in 509 rattles and only blows warm
    call: log_fault {"room": 509, "issue": "air conditioning"}
    delivers: An engineer will be up within half an hour.
  - |
    request[faults]: shower won't drain, room 221
    call: log_fault {"room": 221, "issue": "blocked shower"}
    delivers: I've reported it as urgent and maintenance is on the way.
  - |
    request[facilities]: How late is breakfast on Sundays?
    call: get_hotel_info {"topic": "breakfast"}
    delivers: Until 11, in the Garden Room.
  - |
    request[facilities]: do you have parking and is it extra
    call: get_hotel_info {"topic": "parking"}
    delivers: There's an underground car park at £18 a night.
  - |
    request[local_tips]: Anywhere good for seafood that we can walk to?
    call: search_nearby {"query": "seafood"}
    delivers: Try the Net Loft or Marlowe's, both five minutes away on the harbour.
  - |
    request[local_tips]: it's pouring, where can I take a six year old this afternoon
    call: search_nearby {"query": "indoor attractions for children"}
    delivers: The aquarium is open until 5 and is two tram stops away.
