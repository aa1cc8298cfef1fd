broad:
  Mind the pharmacy counter: [refill, status, medicine_info, stock, vaccine, delivery, wholesale]
  Help run the chemist's: [refill, status, medicine_info, stock, vaccine, delivery, wholesale]
  Get people their prescriptions: [refill, status, delivery]
  Stay on top of stock: [stock, wholesale]
  Answer customers' questions: [status, medicine_info, stock]
activities:
  refill:
    duties: [Process prescription refills, Refill requests, Line up the next lot of tablets, Top people up before their meds run out]
    reports: [Queued Mr Khan's metformin refill, Put through another month of sertraline]
  status:
    duties: [Tell customers whether prescriptions are ready, Prescription status, Say when they can pick up their meds, Check how a script is coming along]
    reports: [Told Ms Park her antibiotics are ready, Said that Mr Low's script is awaiting its final check]
  medicine_info:
    duties: [Answer questions from medicine leaflets, Dosage and side effects, Explain how to take things, Talk people through the label]
    reports: [Explained when to take omeprazole, Gave the common side effects of cetirizine]
  stock:
    duties: [Check whether products are in stock, Availability checks, See if we've got it on the shelf, Tell shoppers what we carry]
    reports: [Confirmed that infant paracetamol is in stock, Told a caller we have no large cuffs]
  vaccine:
    duties: [Book vaccination appointments, Jab bookings, Get people in for their shots, Fill the flu clinic]
    reports: [Booked a flu jab for Saturday, Scheduled a typhoid vaccination for the 9th]
  delivery:
    duties: [Arrange home delivery of medicines, Home deliveries, Get tablets out to the housebound, Have the driver drop meds round]
    reports: [Added Mrs Orr to Thursday's delivery round, Arranged a drop to 9 Kiln Road]
  wholesale:
    duties: [Order stock from the wholesaler, Wholesale orders, Keep the dispensary shelves full, Buy in whatever's running low]
    reports: [Ordered 40 packs of amoxicillin, Reordered saline spray for the morning]
conversations:
  - |
    request[refill]: I need next month's metformin, Asif Khan
    call: refill_prescription {"patient": "Asif Khan", "item": "metformin"}
    delivers: Your refill is queued for tomorrow afternoon.
  - |
    request[refill]: nearly out of sertraline, same again please, rx 77120
    call: refill_prescription {"rx": 77120}
    delivers: Another 28 days' supply is going through, leaving two repeats.
  - |
    request[status]: Are the antibiotics for Mina Park ready yet?
    call: get_prescription_status {"patient": "Mina Park"}
    delivers: Yes, they're bagged at the counter.
  - |
    request[status]: surgery sent my script at 9, has it reached you? Greg Low
    call: get_prescription_status {"patient": "Greg Low"}
    delivers: It has, and it's awaiting the pharmacist's check, about 20 minutes.
  - |
    request[medicine_info]: When in the day am I meant to take omeprazole?
    call: read_leaflet {"medicine": "omeprazole"}
    delivers: The leaflet recommends the morning, swallowed whole with water.
  - |
    request[medicine_info]: will cetirizine make me sleepy
    call: read_leaflet {"medicine": "cetirizine"}
    delivers: It can. Drowsiness is a listed side effect, so don't drive if you're affected.
  - |
    request[stock]: Have you got any infant Calpol in?
    call: check_stock {"product": "Calpol infant"}
    delivers: Yes, we have nine bottles.
  - |
    request[stock]: do you sell large blood pressure cuffs
    call: check_stock {"product": "large BP cuff"}
    delivers: We do, but they're sold out until Tuesday.
  - |
    request[vaccine]: Flu jab on Saturday please, Rita Shaw, I'm 68
    call: book_vaccination {"name": "Rita Shaw", "vaccine": "flu", "day": "Saturday"}
    delivers: You're booked for Saturday at 10:10.
  - |
    request[vaccine]: off to Nepal and need my typhoid shot, is the 9th free? Joe Lamb
    call: book_vaccination {"name": "Joe Lamb", "vaccine": "typhoid", "day": "9th"}
    delivers: I've put you in on the 9th at 4:30.
  - |
    request[delivery]: I can't get out since my hip op, could you bring my tablets? Edna Orr
    call: schedule_delivery {"patient": "Edna Orr"}
    delivers: Our driver will bring them on Thursday morning.
  - |
    request[delivery]: please drop dad's blister packs at 9 Kiln Road tomorrow, Bill Tate
    call: schedule_delivery {"patient": "Bill Tate", "address": "9 Kiln Road"}
    delivers: They'll arrive tomorrow between 2 and 4.
  - |
    request[wholesale]: Get 40 packs of amoxicillin 500 on tonight's order
    call: order_wholesale {"item": "amoxicillin 500 mg", "packs": 40}
    delivers: Forty packs are ordered for 8 tomorrow.
  - |
    request[wholesale]: saline spray shelf is bare, order two dozen
    call: order_wholesale {"item": "saline spray", "packs": 24}
    delivers: The wholesaler has confirmed 24 for the morning van.
