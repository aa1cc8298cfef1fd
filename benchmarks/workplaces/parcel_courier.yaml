broad:
  Look after senders and recipients: [track, redeliver, pickup, quote, claim, label, customs]
  Run the parcel help desk: [track, redeliver, pickup, quote, claim, label, customs]
  Help people send things: [pickup, quote, label, customs]
  Help anyone waiting on a package: [track, redeliver]
  Do the shipping paperwork: [label, customs]
activities:
  track:
    duties: [Track parcels for customers, Shipment status, Tell people where their package has got to, Look up whether it's turned up yet]
    reports: [Traced PC4471 to the Bristol van, Confirmed that PC9020 was signed for on Monday]
  redeliver:
    duties: [Rearrange or redirect deliveries, Redelivery requests, Set up another try when nobody was in, Send it somewhere handier for the recipient]
    reports: [Rebooked PC3318 for Friday, Diverted a parcel to the station locker]
  pickup:
    duties: [Book parcel collections, Schedule pickups, Send a driver round to fetch it, Get a van to the sender's door]
    reports: [Booked a collection of six boxes from Mill Lane, Arranged a Monday pickup for a boxed bicycle]
  quote:
    duties: [Quote shipping prices, Rate enquiries, Tell people what it costs to send, Work out the postage]
    reports: [Quoted £8.95 for 4kg to Glasgow, Gave economy and express prices to Toronto]
  claim:
    duties: [Open claims for lost or damaged parcels, Compensation claims, Start the payout when we break something, Help people recover the cost of vanished packages]
    reports: [Opened an £85 claim for a smashed vase, Filed a loss claim for a £140 jacket]
  label:
    duties: [Create shipping labels, Label printing, Make the sticker for the box, Give senders a barcode to print]
    reports: [Made a next-day label to Norwich, Issued a fresh label for PC7745]
  customs:
    duties: [Prepare customs declarations, Customs forms, Do the border paperwork, Declare what's inside boxes going abroad]
    reports: [Declared two wool jumpers as a gift to Norway, Completed export papers for 30 mugs to the US]
conversations:
  - |
    request[track]: where is PC4471, it's been three days
    call: track_parcel {"number": "PC4471"}
    delivers: It is on a van in Bristol, due between 1 and 3 today.
  - |
    request[track]: My buyer says PC9020 never came. What does your system show?
    call: track_parcel {"number": "PC9020"}
    delivers: It was delivered on Monday at 10:42 and signed for by J Patel.
  - |
    request[redeliver]: Got a sorry-we-missed-you card for PC3318. I'm in all Friday.
    call: change_delivery {"number": "PC3318", "day": "Friday"}
    delivers: We will bring it again on Friday.
  - |
    request[redeliver]: can PC5102 go to the locker at Derby station rather than my flat
    call: change_delivery {"number": "PC5102", "to": "Derby station locker"}
    delivers: Diverted. You will get the locker code by text tomorrow.
  - |
    request[pickup]: We have six boxes ready at 8 Mill Lane, can someone come this afternoon?
    call: book_collection {"address": "8 Mill Lane", "parcels": 6, "when": "today pm"}
    delivers: A driver will call between 3 and 5.
  - |
    request[pickup]: I can't carry a boxed bike to the depot. could you fetch it from 21 Elm Rd on Monday
    call: book_collection {"address": "21 Elm Rd", "parcels": 1, "when": "Monday", "oversize": true}
    delivers: Booked for Monday morning, reference COL-882.
  - |
    request[quote]: how much for 4kg, London to Glasgow
    call: get_rates {"from": "London", "to": "Glasgow", "kg": 4}
    delivers: £8.95 for two days or £12.50 for next day.
  - |
    request[quote]: What's the cheapest way to get a 2 kilo shoebox to Toronto?
    call: get_rates {"to": "Toronto", "kg": 2}
    delivers: Economy is £24 and takes about eight days. Express is £41.
  - |
    request[claim]: PC6604 arrived crushed and the vase is in bits. It cost £85 and I expect you to cover it.
    call: open_claim {"number": "PC6604", "type": "damage", "value": 85}
    delivers: I am sorry. Claim CL-309 is open for £85, with a decision due in five days.
  - |
    request[claim]: your depot admits PC2250 is lost. it was a £140 jacket, I want compensating
    call: open_claim {"number": "PC2250", "type": "loss", "value": 140}
    delivers: I have filed CL-314 for £140 plus the postage.
  - |
    request[label]: Need a next-day label to Ana Ruiz, 3 Quay St, Norwich, 1.5kg
    call: create_label {"to": "Ana Ruiz, 3 Quay St, Norwich", "kg": 1.5, "service": "next day"}
    delivers: The label for PC8106 is ready to print.
  - |
    request[label]: printer chewed up the barcode for PC7745, can I have another
    call: create_label {"reissue": "PC7745"}
    delivers: A fresh copy is in your inbox at no charge.
  - |
    request[customs]: PC8830 is two wool jumpers for my sister in Oslo, a gift worth £60. Can you fill in the form?
    call: create_customs_declaration {"number": "PC8830", "contents": "2 wool jumpers", "value": 60, "purpose": "gift"}
    delivers: The declaration is complete. Sign it and attach it to the outside.
  - |
    request[customs]: export docs for PC8902 pls - 30 ceramic mugs sold to a shop in Boston, £270, UK made
    call: create_customs_declaration {"number": "PC8902", "contents": "30 ceramic mugs", "value": 270, "origin": "GB", "purpose": "sale"}
    delivers: The declaration and commercial invoice have been filed electronically.
