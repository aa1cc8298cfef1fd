broad:
  Run the branch day to day: [search, viewing, valuation, offer, repairs, rent, renewal]
  Handle sales and lettings: [search, viewing, valuation, offer, repairs, rent, renewal]
  Look after our tenants: [repairs, rent, renewal]
  Help house hunters: [search, viewing, offer]
  Get homes sold: [viewing, valuation, offer]
activities:
  search:
    duties: [Match applicants to available properties, Property searches, Help people find somewhere to live, Dig out places within their budget]
    reports: [Found two flats in Redland under £1400, Shortlisted houses with gardens in Horfield]
  viewing:
    duties: [Book property viewings, Arrange viewings, Get people through the door for a look, Fix times to show folk round]
    reports: [Booked a Saturday viewing of 8 Ash Grove, Arranged a second look at the Mill Street flat]
  valuation:
    duties: [Give owners property valuations, Market appraisals, Tell people what their place is worth, Say what a home might fetch]
    reports: [Estimated 22 Park Row at £410000, Gave a landlord a likely rent of £1050]
  offer:
    duties: [Record buyers' offers and inform vendors, Log offers, Put bids to the seller, Pass on what buyers will pay]
    reports: [Submitted a £365000 offer on Ash Grove, Passed a raised bid to the Fern Lane vendor]
  repairs:
    duties: [Arrange repairs for tenants, Maintenance requests, Send someone round when things break, Get tradespeople out to our rentals]
    reports: [Sent a heating engineer to 3 Cole Court, Raised a job for a leaking kitchen tap]
  rent:
    duties: [Answer questions about rent accounts, Rent balances, Tell renters what they owe, Say who's paid up and who's behind]
    reports: [Confirmed the May rent arrived for Flat 6, Told a landlord his tenant is £450 behind]
  renewal:
    duties: [Renew tenancy agreements, Lease renewals, Sign renters up for another stretch, Do the paperwork for people staying on]
    reports: [Issued a year's renewal for Cole Court, Sent a six-month extension for signing]
conversations:
  - |
    request[search]: Any two-bed flats in Redland under £1400 a month?
    call: search_properties {"area": "Redland", "beds": 2, "max_rent": 1400}
    delivers: Mill Street at £1,325 and Chapel Walk at £1,395.
  - |
    request[search]: we're after a house with a garden in Horfield, up to 380k
    call: search_properties {"area": "Horfield", "garden": true, "max_price": 380000}
    delivers: 8 Ash Grove at £375,000 and 5 Fern Lane at £349,000 both fit.
  - |
    request[viewing]: Could we see 8 Ash Grove on Saturday morning?
    call: book_viewing {"property": "8 Ash Grove", "time": "Sat 10:30"}
    delivers: Gemma will meet you there at 10:30.
  - |
    request[viewing]: want another look round Mill Street, tues after work
    call: book_viewing {"property": "Mill Street", "time": "Tue 17:45"}
    delivers: You're booked for Tuesday at 5:45.
  - |
    request[valuation]: What would my three-bed semi at 22 Park Row go for?
    call: estimate_value {"address": "22 Park Row", "basis": "sale"}
    delivers: Around £410,000, going by four recent sales nearby.
  - |
    request[valuation]: thinking of letting my one-bed at 7 Dock Yard, what could I ask
    call: estimate_value {"address": "7 Dock Yard", "basis": "rent"}
    delivers: Similar flats let for about £1,050 a month.
  - |
    request[offer]: We'd like to offer 365 on Ash Grove, no chain
    call: submit_offer {"property": "8 Ash Grove", "amount": 365000}
    delivers: Your £365,000 offer is with the vendor, marked chain-free.
  - |
    request[offer]: tell the Fern Lane owners I'll go up to 342k, final
    call: submit_offer {"property": "5 Fern Lane", "amount": 342000}
    delivers: They now have your best and final of £342,000.
  - |
    request[repairs]: No heating or hot water at 3 Cole Court since last night
    call: raise_repair {"address": "3 Cole Court", "issue": "boiler"}
    delivers: An engineer will come today between 2 and 5.
  - |
    request[repairs]: kitchen tap keeps dripping, flat 6 Weir House
    call: raise_repair {"address": "6 Weir House", "issue": "tap"}
    delivers: Our plumber is booked for Thursday morning.
  - |
    request[rent]: Did my May rent go through? 6 Weir House
    call: get_rent_account {"address": "6 Weir House"}
    delivers: Yes, £980 arrived on the 1st and you owe nothing.
  - |
    request[rent]: is my tenant at 11 Bank Road up to date
    call: get_rent_account {"address": "11 Bank Road"}
    delivers: No, £450 of April's rent is outstanding.
  - |
    request[renewal]: We'd love another year at 3 Cole Court when the lease ends
    call: renew_tenancy {"address": "3 Cole Court", "months": 12}
    delivers: A 12-month agreement at the same rent is ready for you to sign.
  - |
    request[renewal]: Landlord's agreed six more months for 2 Hill View, send it out
    call: renew_tenancy {"address": "2 Hill View", "months": 6}
    delivers: The extension has gone to both parties for signature.
