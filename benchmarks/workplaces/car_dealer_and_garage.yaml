broad:
  Cover the showroom and the workshop: [stock, test_drive, trade_in, finance, service, progress, parts]
  Look after our motorists: [stock, test_drive, trade_in, finance, service, progress, parts]
  Help us shift cars: [stock, test_drive, trade_in, finance]
  Handle the garage side: [service, progress, parts]
  Work out the numbers for buyers: [trade_in, finance]
activities:
  stock:
    duties: [Find cars in stock for buyers, Vehicle searches, Tell people what's on the forecourt, Match shoppers with the right motor]
    reports: [Found two small automatics under £12000, Told a buyer about our one seven-seater]
  test_drive:
    duties: [Book test drives, Test drives, Get buyers behind the wheel, Let people take one for a spin]
    reports: [Booked a Saturday drive in the Yaris, Arranged for Ms Obi to try the Leaf]
  trade_in:
    duties: [Value customers' part-exchange cars, Trade-in valuations, Put a price on their old motor, Say what we'd give for their current car]
    reports: [Valued a 2017 Focus at £5600, Estimated £2100 for a high-mileage Corsa]
  finance:
    duties: [Give car finance quotes, Finance quotes, Work out the monthly payments, Show buyers how to spread the cost]
    reports: [Quoted £238 a month on the Yaris, Priced a three-year PCP on the Kodiaq]
  service:
    duties: [Book services and MOTs and repairs, Workshop bookings, Get cars in to be looked at, Find a slot with the mechanics]
    reports: [Booked an MOT and service for Tuesday, Scheduled a brake inspection for tomorrow]
  progress:
    duties: [Update customers on their repairs, Job status, Tell owners when they can pick up, Say how the work is coming along]
    reports: [Told Mr Hay his Golf is ready, Explained that a clutch job finishes on Friday]
  parts:
    duties: [Order spare parts, Parts orders, Get in the bits a job needs, Source spares from our suppliers]
    reports: [Ordered a wing mirror for a Fiesta, Ordered front discs and pads for job 882]
conversations:
  - |
    request[stock]: Got any small automatics under 12k?
    call: search_vehicles {"gearbox": "automatic", "max_price": 12000}
    delivers: A 2019 Yaris at £11,450 and a 2018 Jazz at £10,900.
  - |
    request[stock]: baby number four is coming, what do you have with seven seats
    call: search_vehicles {"seats": 7}
    delivers: One 2021 Kodiaq with 34,000 miles, at £23,995.
  - |
    request[test_drive]: Could I try the red Yaris on Saturday at 11?
    call: book_test_drive {"car": "Yaris", "time": "Sat 11:00"}
    delivers: It's booked for 11. Please bring your licence.
  - |
    request[test_drive]: never driven electric, can I have a go in the Leaf tomorrow? Ada Obi
    call: book_test_drive {"car": "Leaf", "time": "tomorrow 15:00"}
    delivers: The Leaf will be charged and ready for you at 3.
  - |
    request[trade_in]: What would you give me for a 2017 Focus on 62,000 miles?
    call: value_vehicle {"car": "2017 Focus", "miles": 62000}
    delivers: About £5,600, subject to inspection.
  - |
    request[trade_in]: is my 2014 Corsa worth anything in part ex, it's done 98k
    call: value_vehicle {"car": "2014 Corsa", "miles": 98000}
    delivers: Around £2,100 against one of ours.
  - |
    request[finance]: What's the Yaris per month with £2000 down over four years?
    call: quote_finance {"car": "Yaris", "deposit": 2000, "months": 48}
    delivers: About £238 a month on hire purchase at 9.9% APR.
  - |
    request[finance]: price me a 3 year PCP on the Kodiaq, 4k deposit
    call: quote_finance {"car": "Kodiaq", "type": "PCP", "deposit": 4000, "months": 36}
    delivers: It's £372 a month with an optional final payment of £11,000.
  - |
    request[service]: KP19 XRT is due its MOT and a service, Tuesday if you can
    call: book_workshop {"reg": "KP19 XRT", "work": "MOT and service", "day": "Tuesday"}
    delivers: You're booked for Tuesday. Drop it off from 8.
  - |
    request[service]: brakes are squealing on my Polo, can someone take a look
    call: book_workshop {"car": "Polo", "work": "brake inspection"}
    delivers: It's booked in for tomorrow at 9:30.
  - |
    request[progress]: Is my Golf done yet? Name's Hay
    call: get_job_status {"customer": "Hay"}
    delivers: Yes, it passed and you can collect it before 6.
  - |
    request[progress]: how are you getting on with the clutch, job 879
    call: get_job_status {"job": 879}
    delivers: The gearbox is out, and it should be finished by Friday lunchtime.
  - |
    request[parts]: I need a passenger wing mirror for a 2018 Fiesta
    call: order_part {"part": "left wing mirror", "car": "2018 Fiesta"}
    delivers: It's ordered at £84 and arrives on Wednesday.
  - |
    request[parts]: get front discs and pads in for job 882
    call: order_part {"part": "front discs and pads", "job": 882}
    delivers: Both are coming on the 2 o'clock van.
