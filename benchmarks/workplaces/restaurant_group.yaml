broad:
  Help run our restaurants: [tables, menu, takeaway, complaints, supplies, rota, takings]
  Keep all our sites ticking over: [tables, menu, takeaway, complaints, supplies, rota, takings]
  Look after diners: [tables, menu, takeaway, complaints]
  Handle the back office: [supplies, rota, takings]
  Keep kitchens stocked and staffed: [supplies, rota]
activities:
  tables:
    duties: [Take table reservations, Table bookings, Fit parties in for lunch and dinner, Save people a spot to eat]
    reports: [Booked six into Soho on Friday at 8, Reserved a Sunday lunch table for two]
  menu:
    duties: [Answer menu and allergen questions, Menu queries, Tell people what's in the food, Say which dishes suit special diets]
    reports: [Warned a diner that the satay contains peanuts, Listed the vegan mains at Camden]
  takeaway:
    duties: [Take takeaway orders, Collection orders, Ring up food to go, Send pick-up meals through to the kitchen]
    reports: [Placed two pizzas for collection at 7, Put through three wraps for Dev]
  complaints:
    duties: [Handle diners' complaints, Guest complaints, Make it up to unhappy customers, Smooth things over after a bad meal]
    reports: [Logged a complaint about cold mains and sent a voucher, Passed a report of rude service to the manager]
  supplies:
    duties: [Order ingredients from suppliers, Kitchen ordering, Keep the larder full, Top up whatever chef is low on]
    reports: [Ordered 20 kg of salmon for Soho, Restocked Camden's lemons and cream]
  rota:
    duties: [Update the staff rota, Shift planning, Sort out who works when, Plug gaps when waiters are off]
    reports: [Put Ana on Saturday evening in place of Luis, Added a second chef to Sunday lunch]
  takings:
    duties: [Report sales for each restaurant, Daily takings, Tell me how the tills did, Keep me posted on how trade is going]
    reports: [Reported Soho's £8420 for last night, Compared last week's sales at three sites]
conversations:
  - |
    request[tables]: Six of us at Soho this Friday at 8, under Kaur?
    call: book_table {"site": "Soho", "time": "Fri 20:00", "covers": 6}
    delivers: Your table for six is booked for Friday at 8.
  - |
    request[tables]: can you squeeze two in at Richmond sunday 1ish, name's Bell
    call: book_table {"site": "Richmond", "time": "Sun 13:15", "covers": 2}
    delivers: You're in at 1:15, by the window.
  - |
    request[menu]: Are there nuts in the chicken satay?
    call: get_menu {"dish": "chicken satay"}
    delivers: Yes, both the sauce and the marinade contain peanuts.
  - |
    request[menu]: what could a vegan have at Camden
    call: get_menu {"site": "Camden", "diet": "vegan"}
    delivers: The squash risotto, the falafel wrap or the marinara pizza.
  - |
    request[takeaway]: Two margheritas to collect from Camden at 7 please
    call: place_takeaway {"site": "Camden", "items": "2 margherita", "time": "19:00"}
    delivers: Order 58 will be ready at 7 and comes to £23.
  - |
    request[takeaway]: 3 falafel wraps to go for Dev, I'll be at Soho in 20 mins
    call: place_takeaway {"site": "Soho", "items": "3 falafel wraps"}
    delivers: The kitchen has it. That's £25.50 at the counter.
  - |
    request[complaints]: We waited an hour at Richmond last night and the mains came cold.
    call: log_complaint {"site": "Richmond", "issue": "slow, cold food", "voucher": 40}
    delivers: I'm sorry. The manager has been told and I've sent you a £40 voucher.
  - |
    request[complaints]: your waiter in Soho was really rude to my mum on Saturday
    call: log_complaint {"site": "Soho", "issue": "rude service"}
    delivers: I apologise to you both. The manager will ring you by tomorrow.
  - |
    request[supplies]: Soho needs 20 kilos of salmon for Thursday
    call: order_supplies {"site": "Soho", "items": "20 kg salmon"}
    delivers: Ordered from Dawson Fish for 7 on Thursday morning.
  - |
    request[supplies]: nearly out of lemons and cream at Camden, get a case of each
    call: order_supplies {"site": "Camden", "items": "1 case lemons, 1 case cream"}
    delivers: Both are on tomorrow's delivery.
  - |
    request[rota]: Luis is off Saturday night, give Ana his shift
    call: update_rota {"shift": "Sat evening", "remove": "Luis", "add": "Ana"}
    delivers: Ana is down for 5 until close and has been told.
  - |
    request[rota]: Put Marek on as second chef for Sunday lunch
    call: update_rota {"shift": "Sun lunch", "add": "Marek"}
    delivers: Marek is on from 10 to 4.
  - |
    request[takings]: what did Soho take last night?
    call: get_sales {"site": "Soho", "period": "yesterday"}
    delivers: £8,420 from 196 covers.
  - |
    request[takings]: Which site did best last week?
    call: get_sales {"period": "last week", "by": "site"}
    delivers: Soho with £47k, ahead of Richmond on £33k and Camden on £29k.
