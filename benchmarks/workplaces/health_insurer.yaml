broad:
  Take care of our members: [coverage, claim, claim_status, provider, preauth, dependants, id_card]
  Handle health plan enquiries and requests: [coverage, claim, claim_status, provider, preauth, dependants, id_card]
  Deal with claims: [claim, claim_status]
  Help people plan for treatment: [coverage, provider, preauth]
  Do the membership admin: [dependants, id_card]
activities:
  coverage:
    duties: [Explain plan coverage, Benefits questions, Tell members what we'll pay for, Spell out copays and what's included]
    reports: [Explained a member's physical therapy benefit, Confirmed the copay for insulin]
  claim:
    duties: [File medical claims, Claim intake, Put in members' bills for reimbursement, Help people get doctor's fees paid back]
    reports: [Filed a $180 urgent care claim, Submitted a claim for an overseas X-ray]
  claim_status:
    duties: [Check the status of claims, Claim tracking, Tell people where their payout has got to, Say when reimbursement is on its way]
    reports: [Told a member claim C-5512 was paid, Reported that a surgery claim is still in review]
  provider:
    duties: [Find in-network providers, Provider search, Point members to doctors who take our plan, Help people locate a nearby specialist]
    reports: [Found two dermatologists near 60614, Located a Spanish-speaking pediatrician]
  preauth:
    duties: [Request prior authorizations, Treatment pre-approvals, Get procedures signed off in advance, Seek the green light before treatment]
    reports: [Requested authorization for a knee MRI, Opened a pre-approval for gallbladder surgery]
  dependants:
    duties: [Add or remove dependents, Dependent changes, Put new family members on the policy, Keep who's on the plan up to date]
    reports: [Added newborn Ivy to a family plan, Removed a former spouse from a policy]
  id_card:
    duties: [Replace member ID cards, ID cards, Send out fresh insurance cards, Get people proof they're insured]
    reports: [Mailed a replacement ID card, Emailed a digital card to a member at the pharmacy]
conversations:
  - |
    request[coverage]: Does Silver Plus include physical therapy?
    call: get_benefits {"plan": "Silver Plus", "service": "physical therapy"}
    delivers: Yes, twenty visits a year at a $30 copay.
  - |
    request[coverage]: what would Lantus cost me each month on my plan
    call: get_benefits {"drug": "Lantus"}
    delivers: $35 for a 30-day supply, with no deductible.
  - |
    request[claim]: I paid $180 at urgent care on May 2 and want it back. Receipt attached.
    call: submit_claim {"amount": 180, "date": "May 2"}
    delivers: Filed as claim C-5601.
  - |
    request[claim]: had an ankle x-ray in Portugal, 140 euros out of pocket, here's the bill
    call: submit_claim {"amount": 140, "currency": "EUR"}
    delivers: Your overseas claim is submitted, number C-5618.
  - |
    request[claim_status]: what's happening with C-5512
    call: get_claim {"id": "C-5512"}
    delivers: It was approved, and $212 went to your bank yesterday.
  - |
    request[claim_status]: I sent in my shoulder surgery bill a month ago and have heard nothing.
    call: get_claim {"service": "shoulder surgery"}
    delivers: It's in review while we wait for the hospital's itemized statement.
  - |
    request[provider]: need a skin doctor near 60614 who takes you guys
    call: search_providers {"specialty": "dermatology", "zip": "60614"}
    delivers: Dr. Amato and Dr. Liu are both in network and within two miles.
  - |
    request[provider]: Is there a Spanish-speaking pediatrician in Mesa?
    call: search_providers {"specialty": "pediatrics", "city": "Mesa", "language": "Spanish"}
    delivers: Dr. Ortega on Main Street is in network and taking new patients.
  - |
    request[preauth]: Dr. Shah says you have to OK my knee MRI first.
    call: request_authorization {"procedure": "knee MRI", "doctor": "Shah"}
    delivers: Request PA-771 is in, with a decision due in three days.
  - |
    request[preauth]: gallbladder op is on Aug 14 at Mercy, can you get it cleared beforehand
    call: request_authorization {"procedure": "cholecystectomy", "date": "Aug 14"}
    delivers: I've sent it for clinical approval as PA-790.
  - |
    request[dependants]: Our daughter Ivy was born March 3! Please put her on our insurance.
    call: update_dependents {"add": "Ivy", "born": "March 3"}
    delivers: Congratulations! Ivy is covered from birth.
  - |
    request[dependants]: divorce is final, take Mark off at the end of the month
    call: update_dependents {"remove": "Mark", "effective": "month end"}
    delivers: Mark comes off your policy on the 30th.
  - |
    request[id_card]: My wallet was stolen with my insurance card in it.
    call: issue_id_card {"delivery": "mail"}
    delivers: A new card will reach you within a week.
  - |
    request[id_card]: at the pharmacy without my card, can you email one
    call: issue_id_card {"delivery": "email"}
    delivers: Your digital card is in your inbox.
