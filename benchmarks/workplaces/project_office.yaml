broad:
  Run the project office: [plan, status, risks, assign, minutes, budget, change]
  Keep our projects on track: [plan, status, risks, assign, minutes, budget, change]
  Keep everyone in the loop: [status, minutes]
  Organise who does what and when: [plan, assign]
  Guard against overspend and scope creep: [budget, change]
activities:
  plan:
    duties: [Update project schedules and milestone dates, Timeline upkeep, Shift the deadlines when things slip, Keep the Gantt chart honest]
    reports: [Moved the Atlas pilot to 19 June along with its dependent tasks, Pushed the depot handover back by a fortnight]
  status:
    duties: [Report on the progress of each project, Status updates, Tell people where things stand, Give sponsors the lowdown on how work is going]
    reports: [Told the sponsor that Atlas is amber with two milestones late, Summed up this week's progress on the intranet rebuild]
  risks:
    duties: [Record project risks and their mitigations, Risk register, Write down what could go wrong, Keep a list of things that might derail us]
    reports: [Logged the single cabling supplier as a high risk, Added a possible rail strike to the depot's register with a fallback]
  assign:
    duties: [Assign tasks to team members, Task allocation, Hand out the work, Put a name against every job]
    reports: [Gave the data mapping task to Ines, Moved Kofi's three open tasks to Hannah]
  minutes:
    duties: [Write the minutes of project meetings, Meeting notes, Write up who agreed to what, Jot down what came out of each call]
    reports: [Wrote up Tuesday's steering group with four actions, Saved the decisions from the depot kickoff]
  budget:
    duties: [Compare project spending with the budget, Cost tracking, Say how much is left in the pot, Keep an eye on what we're burning through]
    reports: [Found Atlas has used 71% of its budget, Showed that contractor costs on the depot are £6200 over]
  change:
    duties: [Log requests to change project scope, Change control, Put extra asks forward for sign-off, Get it on record when the goalposts move]
    reports: [Raised CR-31 to add Welsh to the intranet, Sent the request to drop the mobile app to the change board]
conversations:
  - |
    request[plan]: The test rig is arriving late, so the Atlas pilot needs to go from 5 June to the 19th
    call: update_schedule {"project": "Atlas", "milestone": "Pilot", "date": "19 June"}
    delivers: The pilot is now on 19 June. Training and go-live have each moved two weeks with it.
  - |
    request[plan]: can you add a fire inspection milestone to the depot plan for 2 Sept
    call: update_schedule {"project": "Depot", "milestone": "Fire inspection", "date": "2 September"}
    delivers: Added for 2 September, which leaves six working days before handover.
  - |
    request[status]: I see the CFO in ten minutes. How is Atlas doing?
    call: get_project_progress {"project": "Atlas"}
    delivers: Amber. Nine of 14 milestones are done and two are late, both waiting on the test rig.
  - |
    request[status]: what did the intranet team get finished this week
    call: get_project_progress {"project": "Intranet", "period": "this week"}
    delivers: They finished search and the staff directory. Content migration is 60% through and on time.
  - |
    request[risks]: Only one firm can do the depot cabling and I hear they're in trouble. We should have that noted as high, owner Marta.
    call: add_risk {"project": "Depot", "risk": "Sole cabling supplier may fail", "rating": "high", "owner": "Marta"}
    delivers: It is on the register as R-18, rated high and owned by Marta.
  - |
    request[risks]: possible rail strike in Atlas training week, pls log it. we'd fall back to video
    call: add_risk {"project": "Atlas", "risk": "Rail strike in training week", "mitigation": "Train by video"}
    delivers: Logged as R-42, with video sessions as the mitigation.
  - |
    request[assign]: Nobody has picked up the data mapping. Give it to Ines.
    call: assign_tasks {"tasks": ["Data mapping"], "to": "Ines"}
    delivers: Ines now owns the data mapping, due on Friday.
  - |
    request[assign]: Kofi's been seconded, can Hannah take over INT-12, 15 and 21?
    call: assign_tasks {"tasks": ["INT-12", "INT-15", "INT-21"], "to": "Hannah"}
    delivers: All three are with Hannah, which brings her to 90% booked this month.
  - |
    request[minutes]: Please turn the transcript of Tuesday's steering group into something I can circulate
    call: create_minutes {"meeting": "Steering group, Tuesday", "source": "transcript"}
    delivers: The minutes are ready. They record the approval of phase two and four actions with owners.
  - |
    request[minutes]: write up the depot kickoff - we agreed on Monday check-ins and Raj is getting the drawings
    call: create_minutes {"meeting": "Depot kickoff", "decisions": ["Monday check-ins"], "actions": ["Raj to get drawings"]}
    delivers: Saved in the depot folder with one decision and Raj's action.
  - |
    request[budget]: How much of the 240k for Atlas have we got left?
    call: get_project_costs {"project": "Atlas"}
    delivers: £69,600 remains, so 71% has been spent.
  - |
    request[budget]: are we over on contractors at the depot
    call: get_project_costs {"project": "Depot", "category": "contractors"}
    delivers: Yes, by £6,200. You have spent £46,200 against £40,000.
  - |
    request[change]: Comms now want the intranet in Welsh too. That was never in the brief, can you put it to the board?
    call: raise_change_request {"project": "Intranet", "change": "Add a Welsh version"}
    delivers: Raised as CR-31 for Thursday's change board.
  - |
    request[change]: we'd like to cut the mobile app from Atlas phase one, start the paperwork
    call: raise_change_request {"project": "Atlas", "change": "Remove mobile app from phase one"}
    delivers: CR-32 is filed and waiting for the sponsor's approval.
