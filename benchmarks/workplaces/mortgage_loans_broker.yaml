broad:
  Look after our borrowers: [afford, rates, apply, documents, status, adviser, valuation]
  Assist with the brokerage's daily work: [afford, rates, apply, documents, status, adviser, valuation]
  Help clients weigh up their options: [afford, rates]
  See applications through: [apply, documents, status, valuation]
  Arrange meetings and visits: [adviser, valuation]
activities:
  afford:
    duties: [Estimate how much clients can borrow, Affordability checks, Work out what buyers can stretch to, Give people a ballpark house budget]
    reports: [Estimated a couple could borrow £324000, Worked out a freelancer's borrowing limit]
  rates:
    duties: [Compare lenders' rates, Rate comparisons, Shop around for the best deal, Hunt down the cheapest loan]
    reports: [Compared five-year fixes at 75% LTV, Found a 6.1% car loan]
  apply:
    duties: [Submit loan applications, Lender submissions, Send clients' cases off to the lender, Put in for the mortgage they've chosen]
    reports: [Submitted the Patels' application to Northbank, Applied for a £12000 personal loan for a client]
  documents:
    duties: [Collect supporting documents, Client paperwork, Get payslips and ID on file, Round up proof of income and address]
    reports: [Added three payslips to case M-2291, Filed a client's passport and gas bill]
  status:
    duties: [Give application status updates, Case tracking, Tell borrowers where things stand, Let people know if the lender's said yes]
    reports: [Told a client her case is with underwriting, Confirmed that a mortgage offer was issued]
  adviser:
    duties: [Book adviser appointments, Adviser diary, Set up a chat with a broker, Get clients time with one of our experts]
    reports: [Booked a call with Fiona for Thursday, Arranged a first-time buyer's office visit]
  valuation:
    duties: [Order property valuations, Valuation orders, Send a surveyor round, Get the house priced up for the lender]
    reports: [Ordered a valuation of 8 Elm Road, Instructed a surveyor for a flat remortgage]
conversations:
  - |
    request[afford]: We earn 72k between us with 30k saved. What could we buy?
    call: calculate_affordability {"income": 72000, "deposit": 30000}
    delivers: You could borrow about £324,000, for a home of around £354,000.
  - |
    request[afford]: freelance on 45k with a £200 car payment, how much would they lend me
    call: calculate_affordability {"income": 45000, "monthly_debt": 200}
    delivers: Roughly £185,000, subject to two years of accounts.
  - |
    request[rates]: What's the best five-year fix with 25% down?
    call: compare_products {"fix_years": 5, "ltv": 75}
    delivers: Northbank has 4.12% with a £999 fee, and Shire has 4.29% with none.
  - |
    request[rates]: who's cheapest for 12 grand over four years for a car
    call: compare_products {"amount": 12000, "months": 48}
    delivers: Alder Finance, at 6.1% APR or about £282 a month.
  - |
    request[apply]: We've decided on Northbank. Go ahead and send it in for Patel, £240,000.
    call: submit_application {"client": "Patel", "lender": "Northbank", "amount": 240000}
    delivers: Your application is in, reference M-2291.
  - |
    request[apply]: yes I want the Alder 12k loan, apply for me
    call: submit_application {"lender": "Alder", "amount": 12000}
    delivers: Submitted to Alder as L-884.
  - |
    request[documents]: Here are my last three payslips for M-2291.
    call: attach_documents {"case": "M-2291", "type": "payslips"}
    delivers: All three are on file. Only your bank statement is outstanding.
  - |
    request[documents]: passport and gas bill attached, you said you needed them
    call: attach_documents {"types": ["passport", "utility bill"]}
    delivers: Both are saved as your proof of identity and address.
  - |
    request[status]: any news on M-2240? it's been two weeks
    call: get_case_status {"case": "M-2240"}
    delivers: It's with the underwriter, and a decision is expected on Friday.
  - |
    request[status]: Our seller is getting nervous. Has Shire approved us yet?
    call: get_case_status {"lender": "Shire"}
    delivers: Yes, they issued the offer this morning.
  - |
    request[adviser]: Could Fiona ring me Thursday lunchtime about remortgaging?
    call: book_adviser {"adviser": "Fiona", "time": "Thu 12:30"}
    delivers: Fiona will call on Thursday at 12:30.
  - |
    request[adviser]: first time buyer, I'd rather sit down with someone. Saturday?
    call: book_adviser {"mode": "office", "time": "Sat 10:00"}
    delivers: You're seeing Marcus at our office on Saturday at 10.
  - |
    request[valuation]: Northbank need 8 Elm Road valued, the estate agent has keys.
    call: order_valuation {"address": "8 Elm Road"}
    delivers: A surveyor will go on 12 June and collect the keys from the agent.
  - |
    request[valuation]: get someone out to Flat 3 Quay House to confirm what it's worth for the remortgage
    call: order_valuation {"address": "Flat 3 Quay House"}
    delivers: The valuation is ordered for Monday morning.
