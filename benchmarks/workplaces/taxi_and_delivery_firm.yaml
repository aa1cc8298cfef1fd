broad:
  Run the dispatch office: [ride, fare, cancel_ride, parcel, track, lost_property, drivers]
  Keep people and packages moving: [ride, fare, cancel_ride, parcel, track, lost_property, drivers]
  Look after our passengers: [ride, fare, cancel_ride, lost_property]
  Handle the courier side: [parcel, track]
  Manage cab bookings: [ride, cancel_ride]
activities:
  ride:
    duties: [Book taxis for customers, Cab bookings, Send a car when someone needs a lift, Arrange rides from A to B]
    reports: [Booked a 5 am airport taxi from Elm Road, Sent a six-seater to the Crown]
  fare:
    duties: [Quote fares for journeys, Fare quotes, Tell people what a ride will cost, Give a ballpark price for a trip]
    reports: [Quoted £62 to Gatwick, Estimated £11 from the station to the hospital]
  cancel_ride:
    duties: [Cancel taxi bookings, Ride cancellations, Call off cars nobody needs, Stand the driver down when plans change]
    reports: [Cancelled ride 5512 without charge, Called off Mrs Doyle's evening pickup]
  parcel:
    duties: [Book parcel collections and deliveries, Courier jobs, Get packages picked up and dropped off, Have things run across town]
    reports: [Sent a bike to take contracts to King Street, Booked a van for four boxes tomorrow]
  track:
    duties: [Give customers the status of deliveries, Parcel tracking, Tell people where their package has got to, Say whether things have turned up yet]
    reports: [Told a customer P2209 is three stops away, Confirmed that P2174 was signed for]
  lost_property:
    duties: [Log items lost in our taxis, Lost property, Reunite passengers with their belongings, Chase up things left on the back seat]
    reports: [Logged a phone left in a cab last night, Opened a search for a green rucksack]
  drivers:
    duties: [Schedule drivers' shifts, Driver rota, Sort out who's behind the wheel when, Keep enough cabbies on the road]
    reports: [Put Imran on Friday nights, Gave Carol's Monday shift to Pete]
conversations:
  - |
    request[ride]: Taxi from 14 Elm Road to the airport at 5 tomorrow morning please
    call: book_ride {"from": "14 Elm Road", "to": "airport", "time": "tomorrow 05:00"}
    delivers: Booked for 5. You'll get a text when the driver is outside.
  - |
    request[ride]: six of us at the Crown, need getting back to Millbrook now
    call: book_ride {"from": "The Crown", "to": "Millbrook", "seats": 6}
    delivers: A silver Vito will be there in eight minutes.
  - |
    request[fare]: How much is Horley Lane to Gatwick on a Sunday?
    call: estimate_fare {"from": "Horley Lane", "to": "Gatwick", "day": "Sunday"}
    delivers: It's a fixed £62, including the drop-off charge.
  - |
    request[fare]: roughly what would station to the hospital set me back
    call: estimate_fare {"from": "station", "to": "hospital"}
    delivers: About £11 in the daytime.
  - |
    request[cancel_ride]: got a lift so don't need 5512 any more
    call: cancel_ride {"ref": 5512}
    delivers: That's cancelled with no charge.
  - |
    request[cancel_ride]: Mrs Doyle here. Bingo's off, so no car at 6 tonight.
    call: cancel_ride {"name": "Doyle", "time": "18:00"}
    delivers: I've cancelled your 6 o'clock car, Mrs Doyle.
  - |
    request[parcel]: Need contracts taken from 2 Quay House to 80 King Street by 3
    call: book_courier {"from": "2 Quay House", "to": "80 King Street", "by": "15:00"}
    delivers: A bike will collect in 20 minutes, job P2231.
  - |
    request[parcel]: can you collect 4 boxes from Unit 9 tomorrow for our Bath shop
    call: book_courier {"from": "Unit 9", "to": "Bath shop", "boxes": 4}
    delivers: A van is booked for between 9 and 10, at £38.
  - |
    request[track]: where's P2209? been in all morning
    call: track_parcel {"ref": "P2209"}
    delivers: It's three stops away and due by 12:40.
  - |
    request[track]: Did P2174 reach the solicitors yesterday?
    call: track_parcel {"ref": "P2174"}
    delivers: Yes, J. Moss signed for it at 16:12.
  - |
    request[lost_property]: think I left my iPhone in your cab about 11 last night, ride 5480
    call: log_lost_item {"ride": 5480, "item": "iPhone"}
    delivers: It's logged and the driver has been asked to search the car.
  - |
    request[lost_property]: My son's green rucksack is still in the boot from ride 5497
    call: log_lost_item {"ride": 5497, "item": "green rucksack"}
    delivers: I've opened case L88 and alerted the driver.
  - |
    request[drivers]: Put Imran on Friday nights for the rest of the month
    call: set_driver_shift {"driver": "Imran", "shift": "Friday nights"}
    delivers: Imran has the next three Fridays, 6 pm to 4 am.
  - |
    request[drivers]: Carol can't do Monday early, Pete will take it
    call: set_driver_shift {"driver": "Pete", "shift": "Monday early", "replaces": "Carol"}
    delivers: Pete now starts at 5 on Monday and Carol is off.
