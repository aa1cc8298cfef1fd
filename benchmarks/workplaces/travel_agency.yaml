broad:
  Act as our travel agent: [search, book, amend, cancel, entry_rules, insurance, balance]
  Look after our holidaymakers: [search, book, amend, cancel, entry_rules, insurance, balance]
  Sell holidays: [search, book]
  Deal with changes of plan: [amend, cancel]
  Get customers covered and cleared to travel: [entry_rules, insurance]
activities:
  search:
    duties: [Find holidays that match a customer's budget, Holiday searches, Come up with getaway ideas, Shop around for a break in the sun]
    reports: [Found two Greek family holidays under £3000, Suggested Porto and Seville for a March weekend]
  book:
    duties: [Book package holidays, New bookings, Lock in the trip they've chosen, Seal the deal on getaways]
    reports: [Booked the Nolans a week in Crete, Confirmed three nights in Porto for two]
  amend:
    duties: [Change existing holiday bookings, Booking amendments, Rejig trips when plans shift, Switch travellers' dates or hotels]
    reports: [Moved T8821 to 19 September, Upgraded the Shahs to a sea view]
  cancel:
    duties: [Cancel holidays on request, Trip cancellations, Call off trips people can't make, Let travellers pull out]
    reports: [Cancelled the Tenerife trip with £940 refunded, Cancelled a ski week with loss of deposit]
  entry_rules:
    duties: [Explain visa and passport requirements, Entry rules, Say what papers they need abroad, Talk people through border red tape]
    reports: [Explained the Indian e-visa, Told a customer her passport expires too soon for Thailand]
  insurance:
    duties: [Sell travel insurance, Travel cover, Get people protected before they fly, Set up a policy for the trip]
    reports: [Issued a family policy for Crete, Sold annual cover with winter sports]
  balance:
    duties: [Take holiday balance payments, Final balances, Collect what's still owed on trips, Help customers pay off their break]
    reports: [Took the final £1650 on T7710, Collected a £300 instalment for Florida]
conversations:
  - |
    request[search]: somewhere Greek in August for four of us, under 3 grand?
    call: search_holidays {"country": "Greece", "month": "August", "people": 4, "max": 3000}
    delivers: There's a week in Crete at £2,780 or Kos all-inclusive at £2,960.
  - |
    request[search]: Any ideas for a warm city weekend in March from Bristol?
    call: search_holidays {"type": "city", "month": "March", "from": "BRS"}
    delivers: Porto is £289 each and Seville £335, both for three nights.
  - |
    request[book]: We'll take the Crete one on 8 August, four Nolans
    call: book_holiday {"package": "Crete", "date": "8 August", "people": 4}
    delivers: It's booked under T9012 and your confirmation is on its way.
  - |
    request[book]: go ahead with Porto for me and my wife, 14 March
    call: book_holiday {"package": "Porto", "date": "14 March", "people": 2}
    delivers: Flights and hotel are confirmed, £578 in all.
  - |
    request[amend]: Can T8821 go a week later, on 19 September?
    call: amend_booking {"ref": "T8821", "date": "19 September"}
    delivers: You now leave on the 19th. The change fee was £50.
  - |
    request[amend]: swap us to a sea view room please, Shah, T8604
    call: amend_booking {"ref": "T8604", "room": "sea view"}
    delivers: You have a sea view for £112 more.
  - |
    request[cancel]: Dad's ill so we can't go to Tenerife at all. T8455.
    call: cancel_holiday {"ref": "T8455"}
    delivers: I'm sorry to hear it. The trip is cancelled and £940 is coming back to you.
  - |
    request[cancel]: scrap the ski week T8190, I know I lose the deposit
    call: cancel_holiday {"ref": "T8190"}
    delivers: It's cancelled and there is nothing more to pay.
  - |
    request[entry_rules]: Do Brits need a visa for two weeks in Goa?
    call: get_entry_rules {"country": "India", "nationality": "GB"}
    delivers: Yes, apply online for a tourist e-visa before you fly.
  - |
    request[entry_rules]: my passport will have 4 months left, is that ok for Thailand
    call: get_entry_rules {"country": "Thailand"}
    delivers: No, Thailand asks for six months, so renew it first.
  - |
    request[insurance]: Please insure all four of us for Crete, no medical conditions
    call: issue_policy {"trip": "T9012", "type": "family"}
    delivers: You're all covered from today for £46.
  - |
    request[insurance]: I want a year's cover for Europe that includes skiing
    call: issue_policy {"type": "annual Europe", "winter_sports": true}
    delivers: Your annual policy with winter sports is issued at £88.
  - |
    request[balance]: I'd like to pay the rest of T7710 on my saved card
    call: take_payment {"ref": "T7710", "amount": "balance"}
    delivers: I've taken £1,650 and the holiday is fully paid.
  - |
    request[balance]: put another £300 towards Florida, T7958
    call: take_payment {"ref": "T7958", "amount": 300}
    delivers: Received. That leaves £2,100, due by 1 May.
