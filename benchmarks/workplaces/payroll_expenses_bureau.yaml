broad:
  Run payroll and expenses: [payrun, payslip, hours, details, expenses, policy, tax]
  See that staff get what they're owed: [payrun, payslip, hours, details, expenses, policy]
  Look after wages: [payrun, payslip, hours, details, tax]
  Deal with out-of-pocket spending: [expenses, policy]
  Answer staff's money questions: [payslip, policy]
activities:
  payrun:
    duties: [Process each client's payroll, Pay runs, Get the wages out on time, Make payday happen]
    reports: [Ran May payroll for 42 people at Harlow Joinery, Sent the Copper Kettle's weekly wages]
  payslip:
    duties: [Explain payslips and deductions, Payslip queries, Tell people why their take-home changed, Make sense of what's been docked]
    reports: [Traced Nia's lower pay to a new tax code, Explained a £94 student loan deduction]
  hours:
    duties: [Enter timesheets and overtime, Timesheet entry, Put in the hours people worked, Get extra shifts on the books]
    reports: [Entered six hours of overtime for Pavel, Recorded 31 hours for Jo in week 22]
  details:
    duties: [Maintain employees' payroll records, Starters and leavers, Put new hires on the books, Keep everyone's pay details up to date]
    reports: [Added Amara Obi to payroll from 1 July, Recorded Ben Shaw's leaving date]
  expenses:
    duties: [Reimburse employee expense claims, Pay expenses, Pay people back for what they laid out, Settle up when staff hand in receipts]
    reports: [Reimbursed £86.40 in train fares, Paid Luis £54 for 120 business miles]
  policy:
    duties: [Answer questions about the expenses policy, Spending rules, Tell staff what they can claim, Say what the firm will and won't cover]
    reports: [Gave the London hotel limit of £160, Explained that parking fines cannot be claimed]
  tax:
    duties: [Submit payroll tax returns, HMRC filings, Send the taxman his figures, Keep us square with the Revenue]
    reports: [Filed May's employer summary for Harlow Joinery, Submitted benefits returns for five directors]
conversations:
  - |
    request[payrun]: Harlow Joinery have signed off May. Go ahead and pay everyone on the 28th.
    call: run_payroll {"client": "Harlow Joinery", "period": "May", "pay_date": "28 May"}
    delivers: Processed for 42 employees. £91,340 net will land on the 28th.
  - |
    request[payrun]: bank holiday Friday so do the Copper Kettle's weekly wages for Thursday
    call: run_payroll {"client": "Copper Kettle", "period": "this week", "pay_date": "Thursday"}
    delivers: Done. All nine staff will be paid on Thursday.
  - |
    request[payslip]: I'm £110 down on last month and I don't know why. Nia Evans, 0417
    call: get_payslips {"employee": "0417", "last": 2}
    delivers: Your gross is the same, but a new tax code raised your income tax by £110.
  - |
    request[payslip]: what's SL2 £94 on my June slip
    call: get_payslips {"month": "June"}
    delivers: That is your Plan 2 student loan repayment.
  - |
    request[hours]: Pavel did six hours on Saturday at time and a half, please add them
    call: record_hours {"employee": "Pavel", "hours": 6, "rate": 1.5}
    delivers: Six overtime hours are entered for Pavel's next pay.
  - |
    request[hours]: Jo's sheet for week 22 came in late, 31 hrs
    call: record_hours {"employee": "Jo", "week": 22, "hours": 31}
    delivers: Recorded 31 hours for Jo, ahead of the cut-off.
  - |
    request[details]: Amara Obi joins us on 1 July on £32,000. Can you set her up?
    call: save_employee {"name": "Amara Obi", "start": "1 July", "salary": 32000}
    delivers: Amara is on the payroll from 1 July as employee 0463.
  - |
    request[details]: Ben Shaw's last day is 16 August, take him off after that
    call: save_employee {"name": "Ben Shaw", "leaving": "16 August"}
    delivers: Ben is marked as leaving on 16 August.
  - |
    request[expenses]: I paid £86.40 for the train to the Leeds client, receipt attached. Can I get that back?
    call: reimburse_claim {"category": "rail", "amount": 86.4}
    delivers: Approved. £86.40 will reach your account on Friday.
  - |
    request[expenses]: 120 miles in my own car for the site visit on the 9th - Luis
    call: reimburse_claim {"employee": "Luis", "category": "mileage", "miles": 120}
    delivers: That comes to £54 at 45p a mile, payable on Friday.
  - |
    request[policy]: Before I book, what's the most I can spend on a London hotel?
    call: search_expenses_policy {"query": "London hotel limit"}
    delivers: £160 a night including breakfast.
  - |
    request[policy]: would work cover a parking ticket if I got it at a customer's
    call: search_expenses_policy {"query": "parking fines"}
    delivers: No. Parking fees are covered, but fines are not.
  - |
    request[tax]: Harlow's May EPS has to be with HMRC by the 19th, please send it
    call: submit_tax_return {"client": "Harlow Joinery", "form": "EPS", "period": "May"}
    delivers: Submitted and accepted by HMRC.
  - |
    request[tax]: file the P11Ds for the five Denby directors
    call: submit_tax_return {"client": "Denby", "form": "P11D", "count": 5}
    delivers: All five are filed, and the receipts are in Denby's folder.
