broad:
  Run the dispatch desk: [book, emergency, move, eta, quote, parts, invoice]
  Keep repair jobs moving: [book, emergency, move, eta, quote, parts, invoice]
  Manage the engineers' diary: [book, emergency, move]
  Handle pricing and billing: [quote, invoice]
  Get someone out to customers: [book, emergency]
activities:
  book:
    duties: [Book routine repair visits, Job booking, Find householders a slot with a tradesperson, Pencil in everyday fixes]
    reports: [Booked a plumber for a dripping tap on Tuesday, Scheduled a joiner for a sticking door]
  emergency:
    duties: [Dispatch emergency call-outs, Urgent call-outs, Rush someone out when it can't wait, Scramble the nearest van for urgent jobs]
    reports: [Sent Dev to a burst pipe on Ash Grove, Dispatched an electrician to a sparking fuse box]
  move:
    duties: [Reschedule repair appointments, Visit changes, Shift visits to another day, Juggle times when customers can't be in]
    reports: [Moved job 4410 to Friday morning, Pushed a gutter repair back a week]
  eta:
    duties: [Give technician arrival times, Engineer ETAs, Tell customers how far off the van is, Let people know when we'll turn up]
    reports: [Told a customer the plumber was 15 minutes away, Gave a 2pm arrival time for job 4452]
  quote:
    duties: [Give repair estimates, Price quotes, Tell people roughly what it'll cost, Price up work before we start]
    reports: [Estimated £220 to £280 for a toilet replacement, Quoted £270 for three fence panels]
  parts:
    duties: [Order spare parts, Parts ordering, Get in the bits our fitters need, Buy materials from the merchant]
    reports: [Ordered a diverter valve for job 4398, Bought copper pipe for morning collection]
  invoice:
    duties: [Invoice completed jobs, Customer invoicing, Send the bill once work's done, Charge customers for time and materials]
    reports: [Invoiced Mrs Doyle £165, Billed Oak Lettings for a lock change]
conversations:
  - |
    request[book]: Kitchen tap's dripping at 5 Park Row. No rush, Tuesday would suit.
    call: book_job {"trade": "plumber", "address": "5 Park Row", "day": "Tuesday"}
    delivers: A plumber will come on Tuesday between 8 and 12.
  - |
    request[book]: back door sticks, could someone look at it next week
    call: book_job {"trade": "joiner", "day": "next Wednesday"}
    delivers: Our joiner is booked for next Wednesday afternoon.
  - |
    request[emergency]: water pouring through the ceiling at 22 Ash Grove!!
    call: dispatch_emergency {"trade": "plumber", "address": "22 Ash Grove"}
    delivers: Dev is on his way, 20 minutes out. Turn off the stopcock now.
  - |
    request[emergency]: The fuse box is sparking, 9 Hill Street, please hurry
    call: dispatch_emergency {"trade": "electrician", "address": "9 Hill Street"}
    delivers: Kim is heading over now. Keep clear, and if you see smoke get out and ring 999.
  - |
    request[move]: I won't be home Thursday for job 4410. Friday instead?
    call: reschedule_job {"job": 4410, "to": "Friday am"}
    delivers: It's moved to Friday morning.
  - |
    request[move]: scaffold's not up yet, push the gutter visit back a week
    call: reschedule_job {"job": 4423, "to": "18 May"}
    delivers: The gutter repair is now on 18 May.
  - |
    request[eta]: been waiting since 8, where's the plumber?
    call: locate_technician {"job": 4447}
    delivers: He has just left his last job and is 15 minutes away.
  - |
    request[eta]: Will your electrician get here before the school run? Job 4452.
    call: locate_technician {"job": 4452}
    delivers: Yes, she's due with you at about 2pm.
  - |
    request[quote]: How much to replace a cracked toilet?
    call: get_price_estimate {"work": "replace toilet"}
    delivers: Between £220 and £280, including a standard toilet.
  - |
    request[quote]: three fence panels blew down, what am I looking at
    call: get_price_estimate {"work": "fence panels", "count": 3}
    delivers: About £270 fitted, if the posts are sound.
  - |
    request[parts]: Dev here, need a Worcester 30i diverter valve for 4398
    call: order_parts {"item": "Worcester 30i diverter valve", "job": 4398}
    delivers: Ordered, and due at the depot tomorrow by 9.
  - |
    request[parts]: Get me six lengths of 15mm copper to pick up first thing.
    call: order_parts {"item": "15mm copper pipe", "count": 6}
    delivers: They'll be at the trade counter from 7.
  - |
    request[invoice]: finished at Mrs Doyle's, two hours plus a £25 trap, bill her
    call: send_invoice {"customer": "Doyle", "hours": 2, "parts": 25}
    delivers: Mrs Doyle has been emailed an invoice for £165.
  - |
    request[invoice]: The lock change on 4401 is done. Charge it to Oak Lettings.
    call: send_invoice {"customer": "Oak Lettings", "job": 4401}
    delivers: Invoice 9032 for £110 has gone to Oak Lettings.
