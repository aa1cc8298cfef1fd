broad:
  Run the production office: [schedule, materials, maintenance, quality, output, shifts, safety]
  Keep the factory ticking over: [schedule, materials, maintenance, quality, output, shifts, safety]
  Plan the work and the crews: [schedule, shifts]
  Deal with shop floor problems: [maintenance, quality, safety]
  Answer stock and output questions: [materials, output]
activities:
  schedule:
    duties: [Schedule production runs, Line planning, Decide what gets made when, Slot orders onto the machines]
    reports: [Scheduled 5000 brackets on line 2, Brought the Hartmann run forward to tomorrow]
  materials:
    duties: [Check raw material stock, Material availability, See if we've enough to build with, Tell planners what's left in stores]
    reports: [Confirmed there is enough steel for order 7714, Reported two days of black resin left]
  maintenance:
    duties: [Raise machine maintenance requests, Breakdown tickets, Call the fitters when kit fails, Get faulty equipment seen to]
    reports: [Raised an urgent repair for press 4, Requested a bearing check on the packing conveyor]
  quality:
    duties: [Quarantine defective batches, Quality holds, Stop bad parts going out the door, Pull anything that's out of spec]
    reports: [Put batch B-902 on hold for oversize holes, Quarantined three pallets with flaking paint]
  output:
    duties: [Report production output, Throughput figures, Tell us how much we made, Show how the lines did against target]
    reports: [Reported the night shift at 92% of target, Summarised last week's output by line]
  shifts:
    duties: [Manage the shift rota, Shift rostering, Find cover when operators are off, Make sure every line has enough hands]
    reports: [Put Marta on nights to cover Joe, Rostered four operators for Saturday overtime]
  safety:
    duties: [Log safety incidents, Accident records, Write up injuries and close calls, Keep a note whenever someone gets hurt]
    reports: [Logged a forklift near miss at bay 3, Recorded a hand cut at the deburring bench]
conversations:
  - |
    request[schedule]: Fit 5,000 brackets for order 7714 in before Friday.
    call: schedule_run {"order": 7714, "quantity": 5000}
    delivers: They run on line 2 from 06:00 Wednesday and finish Thursday noon.
  - |
    request[schedule]: Hartmann are screaming, run their hinges first tomorrow
    call: schedule_run {"customer": "Hartmann", "start": "tomorrow 06:00"}
    delivers: The hinges now go first on line 1, with the clips following at 13:00.
  - |
    request[materials]: have we got enough 2mm steel for 7714?
    call: get_material_stock {"material": "2mm steel", "order": 7714}
    delivers: Yes, there are 3.1 tonnes in stores and it needs 2.4.
  - |
    request[materials]: How long will the black resin last?
    call: get_material_stock {"material": "black resin"}
    delivers: There's 640 kg, about two days' worth.
  - |
    request[maintenance]: press 4 has lost hydraulic pressure and stopped
    call: create_work_order {"machine": "press 4", "priority": "urgent"}
    delivers: Urgent job WO-318 is raised and the duty fitter is paged.
  - |
    request[maintenance]: The packing conveyor is squealing. Have someone check the bearings.
    call: create_work_order {"machine": "packing conveyor", "priority": "normal"}
    delivers: Maintenance will inspect it at shift change under WO-322.
  - |
    request[quality]: holes on B-902 are 0.3 oversize, don't let it ship
    call: hold_batch {"batch": "B-902", "reason": "oversize holes"}
    delivers: All 1,200 pieces are blocked pending inspection.
  - |
    request[quality]: Paint is flaking on three pallets from B-915. Red-tag them.
    call: hold_batch {"batch": "B-915", "pallets": 3}
    delivers: The three pallets are quarantined and QA is notified.
  - |
    request[output]: how did nights do?
    call: get_production_figures {"shift": "last night"}
    delivers: They made 4,600 units against 5,000, or 92% of target.
  - |
    request[output]: I need last week's units by line for the Monday meeting.
    call: get_production_figures {"period": "last week", "by": "line"}
    delivers: Line 1 made 31,200, line 2 made 28,900 and line 3 made 17,400.
  - |
    request[shifts]: Joe's off sick tonight, Marta says she can step in
    call: update_rota {"shift": "tonight", "off": "Joe", "on": "Marta"}
    delivers: Marta is down for 22:00 to 06:00 in Joe's place.
  - |
    request[shifts]: We need four people on overtime Saturday morning.
    call: update_rota {"shift": "Saturday am", "add": 4}
    delivers: Ali, Bea, Chen and Dom are rostered from the volunteer list.
  - |
    request[safety]: forklift nearly hit a contractor at bay 3 around 10:15, nobody hurt
    call: log_incident {"type": "near miss", "place": "bay 3"}
    delivers: Logged as near miss S-141 and sent to the safety officer.
  - |
    request[safety]: Pavel cut his hand deburring and had first aid. Put it in the book.
    call: log_incident {"type": "injury", "person": "Pavel"}
    delivers: It's recorded as first-aid case S-142.
