broad:
  Run the school office: [absence, dates, meals, trips, admissions, contacts, notices]
  Take care of school admin: [absence, dates, meals, trips, admissions, contacts, notices]
  Keep families in the loop: [dates, notices]
  Keep pupil records straight: [absence, contacts]
  Collect money from parents: [meals, trips]
activities:
  absence:
    duties: [Record pupil absences, Absence line, Note down who's off poorly, Mark the register when children stay home]
    reports: [Marked Ella Ward absent with a fever, Recorded Sam's dental appointment on Thursday]
  dates:
    duties: [Answer questions about term dates and events, School calendar, Tell parents when we break up, Let families know what's on when]
    reports: [Gave a parent the last day of summer term, Confirmed the time of the nativity]
  meals:
    duties: [Take school meal payments, Dinner money, Top up children's lunch accounts, Collect what's owed to the canteen]
    reports: [Added £20 to Leo's meal account, Cleared £7.50 of dinner arrears]
  trips:
    duties: [Take consent and payment for school trips, Trip sign-ups, Put children down for outings, Gather slips and money for days out]
    reports: [Signed Maya up for the castle trip, Took consent and a deposit for the residential]
  admissions:
    duties: [Process applications for school places, New admissions, Help new families get their child in, Take names for next year's intake]
    reports: [Logged a Year 3 application for Ivan Petrov, Entered Zara for September's nursery intake]
  contacts:
    duties: [Update parents' contact details, Contact records, Keep numbers and addresses current, Make sure we know who to ring]
    reports: [Changed Mrs Ward's mobile number, Added a grandmother as an emergency contact]
  notices:
    duties: [Send announcements to parents, Letters home, Get the word out to families, Text mums and dads our news]
    reports: [Told Year 5 parents that football is off, Emailed all families about photo day]
conversations:
  - |
    request[absence]: Ella Ward in 2B has a temperature and won't be in today
    call: record_absence {"pupil": "Ella Ward", "reason": "illness"}
    delivers: Ella is marked as ill today and her teacher knows.
  - |
    request[absence]: Sam Cole will miss thursday morning, dentist
    call: record_absence {"pupil": "Sam Cole", "when": "Thu am", "reason": "dental"}
    delivers: That's on Thursday's register as a dental appointment.
  - |
    request[dates]: when do they break up for summer
    call: get_school_calendar {"query": "end of summer term"}
    delivers: On Friday 19 July at 1:30.
  - |
    request[dates]: What time is the Reception nativity?
    call: get_school_calendar {"query": "nativity"}
    delivers: It's at 2 on 12 December, in the main hall.
  - |
    request[meals]: Put £20 on Leo Grant's lunches please
    call: top_up_meals {"pupil": "Leo Grant", "amount": 20}
    delivers: Leo's balance is now £22.40.
  - |
    request[meals]: got a text that we owe 7.50 dinner money for Isla Roy, can I pay it
    call: top_up_meals {"pupil": "Isla Roy", "amount": 7.5}
    delivers: That's paid and Isla's account is clear.
  - |
    request[trips]: Maya Singh can go to the castle, take the £12 from my card
    call: sign_up_trip {"pupil": "Maya Singh", "trip": "castle", "paid": 12}
    delivers: Maya is on the list, with consent and payment recorded.
  - |
    request[trips]: yes to the Year 6 residential for Finn Daly, paying the £50 deposit
    call: sign_up_trip {"pupil": "Finn Daly", "trip": "residential", "paid": 50}
    delivers: Finn's place is held, with the rest due in March.
  - |
    request[admissions]: We've just moved here and want a Year 3 place for Ivan Petrov
    call: create_application {"child": "Ivan Petrov", "year": 3}
    delivers: Ivan's application is in, and you'll hear within ten school days.
  - |
    request[admissions]: can I apply for nursery in September for Zara Hussain, she's 3
    call: create_application {"child": "Zara Hussain", "year": "nursery"}
    delivers: Zara's application is logged. Offers go out in April.
  - |
    request[contacts]: Ella Ward's mum here, my new mobile is 07700 900412
    call: update_contacts {"pupil": "Ella Ward", "mobile": "07700 900412"}
    delivers: Your new number is on Ella's record.
  - |
    request[contacts]: add Leo Grant's nan Jean for emergencies, 07700 900871
    call: update_contacts {"pupil": "Leo Grant", "add": "Jean, 07700 900871"}
    delivers: Jean is now Leo's second emergency contact.
  - |
    request[notices]: Tell Year 5 parents football's off tonight, pitch is flooded
    call: message_parents {"group": "Year 5", "text": "No football tonight, the pitch is flooded."}
    delivers: The text has gone to 58 families.
  - |
    request[notices]: remind everyone it's photo day Monday, full uniform
    call: message_parents {"group": "all", "text": "Photo day is Monday. Full uniform, please."}
    delivers: All 340 families have been sent the reminder.
