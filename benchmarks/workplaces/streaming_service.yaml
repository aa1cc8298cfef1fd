broad:
  Support our subscribers: [recommend, playback, change_plan, cancel, refund, parental, password]
  Help viewers with whatever comes up: [recommend, playback, change_plan, cancel, refund, parental, password]
  Handle subscriptions and billing: [change_plan, cancel, refund]
  Sort out technical trouble: [playback, password]
  Manage who can access an account: [parental, password]
activities:
  recommend:
    duties: [Recommend films and series, Viewing suggestions, Help people pick something to watch, Point viewers to their next binge]
    reports: [Suggested three Nordic crime dramas to a viewer, Picked out two short comedies for a family night]
  playback:
    duties: [Troubleshoot playback problems, Streaming faults, Work out why shows keep freezing, Help when the picture or sound plays up]
    reports: [Traced buffering on a Roku to weak wifi, Explained how to clear error 4012 on a Samsung TV]
  change_plan:
    duties: [Change subscription plans, Upgrades and downgrades, Move members onto a different package, Bump people up or down a tier]
    reports: [Upgraded Dana Ruiz to Premium, Moved a member to Basic from 1 June]
  cancel:
    duties: [Cancel subscriptions, Membership cancellations, End memberships for people who are leaving, Let customers call it quits]
    reports: [Cancelled a membership effective 19 March, Ended a free trial before its first charge]
  refund:
    duties: [Refund incorrect charges, Billing refunds, Give money back when we overbill, Pay back anyone charged by mistake]
    reports: [Refunded a duplicate $15.99 charge, Returned $4.99 for an accidental rental]
  parental:
    duties: [Set up parental controls, Age restrictions, Keep kids away from grown-up shows, Help parents limit what children see]
    reports: [Limited Milo's profile to PG titles, Put a PIN on adult-rated content for a family]
  password:
    duties: [Reset account passwords, Login recovery, Get locked-out members back in, Help people who can't sign on]
    reports: [Sent a password reset link to a locked-out member, Texted a recovery code to a subscriber]
conversations:
  - |
    request[recommend]: just finished The Bridge and loved it, got anything similar?
    call: search_catalogue {"similar_to": "The Bridge"}
    delivers: Try Trapped, Bordertown or The Killing, all slow-burning Nordic mysteries.
  - |
    request[recommend]: We need something funny under 90 minutes that Grandma would enjoy too.
    call: search_catalogue {"genre": "comedy", "max_minutes": 90}
    delivers: Chicken Run and Shaun the Sheep Movie both fit and suit all ages.
  - |
    request[playback]: everything stops and spins every two minutes on my Roku
    call: get_stream_diagnostics {"device": "Roku"}
    delivers: Your Roku is getting only 1.2 Mbps over weak wifi. Move the router closer or use the 5 GHz network.
  - |
    request[playback]: Black screen and error 4012 when I press play on the Samsung TV.
    call: get_stream_diagnostics {"device": "Samsung TV", "error": 4012}
    delivers: The app is out of date. Update it to 8.3 and restart the TV.
  - |
    request[change_plan]: I want 4K and four screens, put me on whichever one has that
    call: change_plan {"plan": "premium"}
    delivers: You're on Premium now, at $19.99 a month.
  - |
    request[change_plan]: Money's tight. Can I drop to the one with ads from June?
    call: change_plan {"plan": "basic", "from": "1 June"}
    delivers: You move to Basic with ads on 1 June, at $6.99.
  - |
    request[cancel]: We never watch any more, please stop the membership before it renews on the 19th.
    call: cancel_subscription {"when": "period_end"}
    delivers: Cancelled. You can watch until the 19th and won't be billed again.
  - |
    request[cancel]: end my free trial today, it's not for me
    call: cancel_subscription {"when": "now"}
    delivers: Your trial has ended, with nothing to pay.
  - |
    request[refund]: You took 15.99 twice on 3 April, I want one back
    call: issue_refund {"amount": 15.99, "reason": "duplicate"}
    delivers: The extra $15.99 will be back on your card within five days.
  - |
    request[refund]: I rented Dune by accident last night and never played it. Can I have my $4.99?
    call: issue_refund {"amount": 4.99, "reason": "accidental rental"}
    delivers: I've refunded the $4.99 to your PayPal.
  - |
    request[parental]: Milo is 8 and horror films keep showing on his profile, make that stop
    call: set_parental_controls {"profile": "Milo", "max_rating": "PG"}
    delivers: Milo's profile now shows only titles rated PG or lower.
  - |
    request[parental]: Can anything rated R need a PIN on all our profiles?
    call: set_parental_controls {"profile": "all", "pin_from": "R"}
    delivers: R-rated titles now ask for your PIN on every profile.
  - |
    request[password]: forgot my password, email is jo.tan@example.com
    call: send_password_reset {"email": "jo.tan@example.com"}
    delivers: A reset link is in your inbox and works for an hour.
  - |
    request[password]: It says too many attempts and won't let me in. Can you text the number ending 4471?
    call: send_password_reset {"phone_ending": "4471"}
    delivers: I've texted a code that lets you choose a new password.
