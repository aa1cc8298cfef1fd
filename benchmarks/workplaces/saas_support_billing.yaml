broad:
  Look after our subscribers: [howto, login, bug, plan, invoice, refund, cancel]
  Handle whatever customers write in about: [howto, login, bug, plan, invoice, refund, cancel]
  Deal with the money side: [plan, invoice, refund]
  Help people who are stuck: [howto, login, bug]
  Manage subscriptions: [plan, cancel]
activities:
  howto:
    duties: [Explain how to use product features, How-to questions, Show people the ropes, Walk users through setting things up]
    reports: [Explained how to export a board to CSV, Talked a customer through connecting Slack]
  login:
    duties: [Restore access to locked accounts, Login problems, Get people back in when they're shut out, Rescue users who forgot their password]
    reports: [Sent Dana a password reset link, Sent an unlock link after five failed sign-ins]
  bug:
    duties: [Report product defects to engineering, Bug intake, Tell the developers when something's broken, Write up the glitches customers run into]
    reports: [Filed the blank calendar in Safari as ENG-882, Reported duplicate notifications to engineering]
  plan:
    duties: [Change subscription plans and seat counts, Upgrades and downgrades, Move customers up or down a tier, Make room when a customer's team grows]
    reports: [Upgraded Fernhill to Business, Reduced Oakline from 20 seats to 12]
  invoice:
    duties: [Explain invoices and charges, Billing queries, Tell people what they paid for, Clear up confusion over the bill]
    reports: [Explained a $36 prorated charge, Found the March invoice for a customer's accountant]
  refund:
    duties: [Refund incorrect or unwanted payments, Issue refunds, Give people their money back, Pay back anyone we overcharged]
    reports: [Refunded a duplicate $120 payment, Returned $480 for an unintended annual renewal]
  cancel:
    duties: [Cancel subscriptions on request, Process cancellations, Let customers leave without a fuss, Wind things up when someone calls it quits]
    reports: [Cancelled Pixelbarn from the end of the month, Ended a trial before its first charge]
conversations:
  - |
    request[howto]: is there a way to get my board into a spreadsheet?
    call: search_help_center {"query": "export board CSV"}
    delivers: Yes. Open the board menu, choose Export, then CSV.
  - |
    request[howto]: We'd like task updates to show up in Slack. Where do I set that up?
    call: search_help_center {"query": "Slack integration"}
    delivers: Go to Settings, Integrations, Slack, then pick a channel for each board.
  - |
    request[login]: cant remember my password and I have a demo at 3. dana@fernhill.example
    call: send_recovery_link {"email": "dana@fernhill.example"}
    delivers: A reset link is on its way to that address. It works for 30 minutes.
  - |
    request[login]: It says too many attempts, account locked. I'm omar@oakline.example
    call: send_recovery_link {"email": "omar@oakline.example", "unlock": true}
    delivers: I have emailed you a link that unlocks the account.
  - |
    request[bug]: Since yesterday the calendar is just a white page in Safari 17. Chrome is fine.
    call: file_bug {"title": "Calendar blank in Safari 17"}
    delivers: Reported to engineering as ENG-882. You will get an email when it is fixed.
  - |
    request[bug]: every comment pings me twice on android, pretty sure that's not intended
    call: file_bug {"title": "Duplicate comment notifications on Android"}
    delivers: It isn't. I have filed ENG-887 with the mobile team.
  - |
    request[plan]: We need SSO, so please put Fernhill on Business from today
    call: update_subscription {"account": "Fernhill", "plan": "Business"}
    delivers: You are on Business now, and SSO is available in Settings.
  - |
    request[plan]: Oakline has 20 seats and only 12 people. can we drop the rest
    call: update_subscription {"account": "Oakline", "seats": 12}
    delivers: Down to 12 seats. Your next bill will be $144.
  - |
    request[invoice]: What's this extra $36 on INV-7714?
    call: get_invoice {"number": "INV-7714"}
    delivers: It covers six seats added halfway through the month, at $6 each.
  - |
    request[invoice]: my accountant wants to know how much tax was on our March bill
    call: get_invoice {"month": "March"}
    delivers: March's invoice, INV-7302, was $240 plus $48 VAT.
  - |
    request[refund]: You took $120 twice on 2 May. I want one of them back.
    call: refund_payment {"date": "2 May", "amount": 120, "reason": "duplicate"}
    delivers: Sorry about that. $120 will be back on your card within five working days.
  - |
    request[refund]: we'd already closed our workspace but the $480 annual renewal still went out, can you reverse it
    call: refund_payment {"amount": 480, "reason": "renewal after closure"}
    delivers: The full $480 has been refunded.
  - |
    request[cancel]: Pixelbarn is shutting down, so we won't need the service after this month.
    call: cancel_subscription {"account": "Pixelbarn", "when": "period_end"}
    delivers: Cancelled. You keep access until the 30th and will not be billed again.
  - |
    request[cancel]: not for us, end my trial before it starts charging
    call: cancel_subscription {"when": "now"}
    delivers: Your trial has ended and nothing was charged.
