broad:
  Staff the library desk: [search, hold, renew, fines, card, room, events]
  Help our patrons: [search, hold, renew, fines, card, room, events]
  Take care of borrowing: [hold, renew, fines]
  Help readers get hold of books: [search, hold]
  Cover rooms and what's on: [room, events]
activities:
  search:
    duties: [Search the catalogue for patrons, Catalogue lookups, Tell readers what's on our shelves, Track down titles people are after]
    reports: [Found two copies of Piranesi at Central, Listed our beekeeping books for a reader]
  hold:
    duties: [Place holds on books, Book reservations, Put titles aside for readers, Add people to the queue for a book]
    reports: [Placed a hold on Orbital for pickup at Eastgate, Reserved the large-print Rebecca for a patron]
  renew:
    duties: [Renew library loans, Book renewals, Let borrowers keep books longer, Push back due dates]
    reports: [Renewed three books until 28 May, Extended an atlas loan by three weeks]
  fines:
    duties: [Collect overdue fines, Late fees, Take payment for late or lost books, Settle up what borrowers owe]
    reports: [Took £3.40 in late fees, Collected £8 for a lost picture book]
  card:
    duties: [Issue library cards, New memberships, Sign up people who want to join, Get newcomers registered as borrowers]
    reports: [Issued a card to Amina Yusuf, Registered Theo Marsh as a junior member]
  room:
    duties: [Book study and meeting rooms, Room bookings, Find groups a space to meet, Save people a quiet place to work]
    reports: [Booked Study Room 2 for Tuesday afternoon, Reserved the community room for a knitting circle]
  events:
    duties: [Answer questions about library events, Event information, Tell people what's on, Share times for talks and story hours]
    reports: [Gave a parent the rhyme time schedule, Listed October's author talks]
conversations:
  - |
    request[search]: Do you have Piranesi by Susanna Clarke?
    call: search_catalogue {"title": "Piranesi"}
    delivers: Yes, two copies are on the fiction shelves at Central.
  - |
    request[search]: looking for anything on keeping bees for a total beginner
    call: search_catalogue {"subject": "beekeeping"}
    delivers: We have four, shelved at 638.1. Beekeeping for Dummies is in today.
  - |
    request[hold]: Put me down for Orbital when it comes back, I'll collect at Eastgate.
    call: place_hold {"title": "Orbital", "branch": "Eastgate"}
    delivers: You're third in line, and we'll email when it's at Eastgate.
  - |
    request[hold]: could you keep the large print Rebecca behind the desk for me till Saturday
    call: place_hold {"title": "Rebecca", "format": "large print"}
    delivers: It's held in your name until closing on Saturday.
  - |
    request[renew]: My three books are due tomorrow and I'm away. Card 204418.
    call: renew_loans {"card": "204418"}
    delivers: All three are now due on 28 May.
  - |
    request[renew]: can I hang on to the world atlas a few more weeks
    call: renew_loans {"title": "Times World Atlas"}
    delivers: Renewed for three weeks, to 9 June.
  - |
    request[fines]: I'd like to clear my £3.40 late fee with my saved card.
    call: pay_fine {"amount": 3.40}
    delivers: Paid. You owe nothing now.
  - |
    request[fines]: the dog ate The Gruffalo, sorry. let me pay the £8
    call: pay_fine {"amount": 8, "item": "The Gruffalo"}
    delivers: I've taken the £8 and removed the book from your account.
  - |
    request[card]: Just moved to 14 Mill Lane and would like to join. Amina Yusuf.
    call: register_member {"name": "Amina Yusuf", "address": "14 Mill Lane"}
    delivers: Your card, number 209931, is ready at the desk.
  - |
    request[card]: can my son Theo Marsh get his own card? he's 6
    call: register_member {"name": "Theo Marsh", "type": "junior"}
    delivers: Theo is a junior member now and can borrow ten books at a time.
  - |
    request[room]: need somewhere quiet for two of us to revise, Tuesday 2 till 4
    call: book_room {"day": "Tuesday", "time": "14:00-16:00", "people": 2}
    delivers: Study Room 2 is yours on Tuesday from 2 to 4.
  - |
    request[room]: Our knitting circle of twelve would like the community room on 6 March at 10.
    call: book_room {"day": "6 March", "time": "10:00-12:00", "people": 12}
    delivers: The community room is booked from 10 until noon on 6 March.
  - |
    request[events]: when's the singing thing for toddlers?
    call: list_events {"audience": "under 5"}
    delivers: Rhyme time is on Mondays and Fridays at 10:30, free to drop in.
  - |
    request[events]: Are any authors speaking in October?
    call: list_events {"type": "author talk", "month": "October"}
    delivers: Poet Lena Ward is here on the 9th and historian Raj Bose on the 23rd.
