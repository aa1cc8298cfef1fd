broad:
  Cover surgery reception: [book, cancel, repeat, results, register, fit_note, referral]
  Look after our patients' admin: [book, cancel, repeat, results, register, fit_note, referral]
  Manage the doctors' diaries: [book, cancel]
  Deal with forms and paperwork: [register, fit_note, repeat]
  Update patients who are awaiting news: [results, referral]
activities:
  book:
    duties: [Book GP and nurse appointments, Appointment booking, Get people in to see the doctor, Find poorly callers a slot]
    reports: [Booked Mr Ellis with Dr Rao on Wednesday, Gave Ms Chen a nurse slot for her asthma review]
  cancel:
    duties: [Cancel appointments for patients, Handle cancellations, Free up slots people no longer need, Take those who can't come off the list]
    reports: [Cancelled Ms Webb's Friday appointment, Released Mr Ali's blood test slot]
  repeat:
    duties: [Take repeat prescription requests, Repeat scripts, Ask the doctor for more regular tablets, Put in for people's usual medicines]
    reports: [Sent a ramipril request to Dr Rao, Requested a repeat inhaler for Ms Chen]
  results:
    duties: [Give patients their test results, Lab results, Tell people how their bloods came back, Pass on what the lab found]
    reports: [Told Mrs Grant her thyroid test was normal, Said that a swab result is still pending]
  register:
    duties: [Register new patients, New registrations, Get newcomers on our books, Sign up people who've moved here]
    reports: [Registered Marta Silva with the practice, Added baby Noah Price to the list]
  fit_note:
    duties: [Process requests for fit notes, Sick notes, Help people get signed off work, Arrange a doctor's line for the boss]
    reports: [Requested a two-week fit note for back pain, Asked Dr Kemp to extend a sick note]
  referral:
    duties: [Check the progress of hospital referrals, Referral status, Find out when the specialist will see them, Tell people where they are in the queue]
    reports: [Confirmed that dermatology accepted a referral, Gave Mr Byrne the wait for his knee consultation]
conversations:
  - |
    request[book]: I've had earache for four days, can someone see me? Tom Ellis
    call: book_appointment {"patient": "Tom Ellis", "reason": "earache"}
    delivers: You're with Dr Rao on Wednesday at 9:20.
  - |
    request[book]: Amy Chen, due my asthma review, mornings are best
    call: book_appointment {"patient": "Amy Chen", "with": "nurse"}
    delivers: Nurse Hall will see you on the 14th at 8:50.
  - |
    request[cancel]: Feeling better so I won't need Friday at 3. Sue Webb
    call: cancel_appointment {"patient": "Sue Webb", "slot": "Fri 15:00"}
    delivers: Friday's appointment is cancelled.
  - |
    request[cancel]: can't make my blood test tomorrow, take me off, Yusuf Ali
    call: cancel_appointment {"patient": "Yusuf Ali", "slot": "tomorrow"}
    delivers: I've taken you off tomorrow's list.
  - |
    request[repeat]: Down to my last five ramipril, could I have more? Ken Dodds
    call: request_repeat {"patient": "Ken Dodds", "item": "ramipril"}
    delivers: It's with Dr Rao to sign. Allow two working days.
  - |
    request[repeat]: need my usual brown inhaler again, Amy Chen
    call: request_repeat {"patient": "Amy Chen", "item": "beclometasone inhaler"}
    delivers: Requested. Once approved it will go to your usual chemist.
  - |
    request[results]: Are my thyroid bloods back? Jill Grant, 2 May 1961
    call: get_results {"patient": "Jill Grant"}
    delivers: Yes, the doctor has marked them normal with no action needed.
  - |
    request[results]: any news on Monday's throat swab, Ben Fox 9/9/94
    call: get_results {"patient": "Ben Fox"}
    delivers: The lab hasn't reported yet. It's expected on Friday.
  - |
    request[register]: I've moved to 4 Lime Close and need a GP. Marta Silva, 6 June 1990
    call: register_patient {"name": "Marta Silva", "address": "4 Lime Close"}
    delivers: You're registered, with Dr Kemp as your named GP.
  - |
    request[register]: please add our baby Noah Price, born 3 April
    call: register_patient {"name": "Noah Price", "born": "3 April"}
    delivers: Noah is now on our list under your family's doctor.
  - |
    request[fit_note]: Work wants a note for my two weeks off with my back. Dan Reid
    call: request_fit_note {"patient": "Dan Reid", "days": 14}
    delivers: I've sent the request to the doctor, and you'll get a text when it's ready.
  - |
    request[fit_note]: my sick note ends friday and I'm no better, another week? Lou Marsh
    call: request_fit_note {"patient": "Lou Marsh", "extend_days": 7}
    delivers: Dr Kemp has your request and will review it by Thursday.
  - |
    request[referral]: Heard nothing from dermatology, did my letter go? Eve Stone
    call: get_referral {"patient": "Eve Stone"}
    delivers: It went on 2 March and the hospital accepted it on the 6th.
  - |
    request[referral]: how much longer till the knee specialist sees me, Pat Byrne
    call: get_referral {"patient": "Pat Byrne"}
    delivers: Orthopaedics estimates another seven weeks.
