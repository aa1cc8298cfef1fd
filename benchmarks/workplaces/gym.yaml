broad:
  Run gym reception: [join, freeze, leave, classes, timetable, trainer, equipment]
  Take care of our gym-goers: [join, freeze, leave, classes, timetable, trainer, equipment]
  Manage memberships: [join, freeze, leave]
  Handle everything to do with classes: [classes, timetable]
  Get members booked in to train: [classes, trainer]
activities:
  join:
    duties: [Sign up new members, New joiners, Get newcomers on the books, Start people off on a plan]
    reports: [Signed up Kate Moor on off-peak, Opened a student membership for Raj]
  freeze:
    duties: [Freeze memberships on request, Membership holds, Put plans on hold for a while, Let people take a break from paying]
    reports: [Froze M2041 for two months, Paused a membership for August]
  leave:
    duties: [Process membership cancellations, Process leavers, Close things off for people who quit, Let members out of their contract]
    reports: [Ended M1187 from 30 June, Cancelled Paul Dean's membership and direct debit]
  classes:
    duties: [Book members into classes, Class bookings, Save people a spot in spin or yoga, Put names down for group workouts]
    reports: [Booked Tuesday's spin class for a member, Reserved two places in Sunday yoga]
  timetable:
    duties: [Answer questions about the class timetable, Class times, Tell people what's on when, Say who's teaching which session]
    reports: [Listed Thursday evening's classes, Told a member who teaches Saturday pilates]
  trainer:
    duties: [Schedule personal training sessions, PT bookings, Pair people up with a coach, Fix up one-to-one workouts]
    reports: [Booked an hour with Jas on Friday, Set up a one-to-one lifting session with Mo]
  equipment:
    duties: [Log faulty gym equipment, Equipment faults, Get broken kit seen to, Flag machines that are on the blink]
    reports: [Reported a slipping belt on treadmill 4, Took the lat pulldown out of use]
conversations:
  - |
    request[join]: I'd like to join on off-peak from Monday, Kate Moor
    call: create_membership {"name": "Kate Moor", "plan": "off-peak"}
    delivers: You're a member from Monday at £24 a month.
  - |
    request[join]: sign me up for the student deal, Raj Nair
    call: create_membership {"name": "Raj Nair", "plan": "student"}
    delivers: You're all set, number M3302. Bring your student card on your first visit.
  - |
    request[freeze]: Broke my ankle, can you pause M2041 for two months?
    call: freeze_membership {"member": "M2041", "months": 2}
    delivers: It's frozen for two months with nothing to pay.
  - |
    request[freeze]: away all August and don't want to pay while I'm gone, M2760
    call: freeze_membership {"member": "M2760", "month": "August"}
    delivers: August is on hold, and you restart on 1 September.
  - |
    request[leave]: I'm moving to Leeds so please end M1187
    call: end_membership {"member": "M1187"}
    delivers: Your membership ends on 30 June.
  - |
    request[leave]: never use it, I want out. Paul Dean
    call: end_membership {"name": "Paul Dean"}
    delivers: It's cancelled, and your direct debit stops after this month.
  - |
    request[classes]: get me a bike in tuesday's 6:30 spin
    call: book_class {"class": "spin", "time": "Tue 18:30"}
    delivers: Bike 12 is yours.
  - |
    request[classes]: Two places in Sunday yoga please, me and my sister
    call: book_class {"class": "yoga", "day": "Sunday", "places": 2}
    delivers: You're both in for 10 on Sunday.
  - |
    request[timetable]: What's on Thursday after 6?
    call: get_timetable {"day": "Thursday", "from": "18:00"}
    delivers: Circuits at 6:15, Zumba at 7 and boxing at 8.
  - |
    request[timetable]: who's taking pilates this saturday
    call: get_timetable {"day": "Saturday", "class": "pilates"}
    delivers: Helen, at 9:30 in Studio 2.
  - |
    request[trainer]: Can I have an hour with Jas on Friday before work?
    call: book_trainer {"trainer": "Jas", "time": "Fri 07:00"}
    delivers: You're with Jas on Friday from 7 to 8.
  - |
    request[trainer]: I want a one to one on my deadlift form, wednesday lunchtime
    call: book_trainer {"focus": "deadlift", "time": "Wed 12:30"}
    delivers: Mo, our strength coach, will see you at 12:30.
  - |
    request[equipment]: The belt on treadmill 4 keeps slipping
    call: report_equipment {"machine": "treadmill 4", "fault": "belt slips"}
    delivers: It's marked out of order and the engineer has been told.
  - |
    request[equipment]: cable's fraying on the lat pulldown, looks dodgy
    call: report_equipment {"machine": "lat pulldown", "fault": "frayed cable"}
    delivers: I've logged it as urgent and staff are taping it off.
