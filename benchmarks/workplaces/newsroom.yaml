broad:
  Support the news desk: [fact_check, copy_edit, headline, transcribe, archive, publish, correction]
  Help get the paper out: [fact_check, copy_edit, headline, transcribe, archive, publish, correction]
  Keep our reporting accurate: [fact_check, correction]
  Polish stories before they run: [copy_edit, headline]
  Do reporters' legwork: [transcribe, archive, fact_check]
activities:
  fact_check:
    duties: [Fact-check claims in stories, Claim verification, Make sure the numbers stand up, Find out whether what we're told is true]
    reports: [Found the mayor's crime figure was overstated, Confirmed the bridge's opening year against council records]
  copy_edit:
    duties: [Copy-edit articles, Sub copy, Tidy up grammar and house style, Knock reporters' drafts into shape]
    reports: [Edited the school budget story to house style, Trimmed the flood feature to 800 words]
  headline:
    duties: [Write headlines, Headline ideas, Come up with titles for pieces, Put a catchy line on top of stories]
    reports: [Wrote two headlines for the bus strike story, Titled the bakery profile]
  transcribe:
    duties: [Transcribe interviews, Audio transcripts, Type up recordings, Turn reporters' tapes into text]
    reports: [Transcribed a 24-minute interview with the coach, Typed up the police briefing audio]
  archive:
    duties: [Search the archive for past coverage, Cuttings research, Dig out our old stories, Look up what we've run before]
    reports: [Pulled six past stories on the Dockside scheme, Located our first article on Councillor Reid]
  publish:
    duties: [Publish articles to the website, Web publishing, Put finished pieces live, Line up stories to go out on time]
    reports: [Published the election result story, Scheduled the restaurant review for Saturday]
  correction:
    duties: [Issue corrections to published stories, Correction notices, Set the record straight, Own up to mistakes we've printed]
    reports: [Corrected a surname in the court report, Added a correction on the pool's cost]
conversations:
  - |
    request[fact_check]: Mayor says burglary is down 40% since 2021. Is that right?
    call: check_sources {"claim": "burglary down 40% since 2021"}
    delivers: No. Police figures show a 23% fall, from 1,300 cases to 1,001.
  - |
    request[fact_check]: my draft has Kings Bridge opening in 1932, can you confirm
    call: check_sources {"claim": "Kings Bridge opened in 1932"}
    delivers: Confirmed. Council minutes date it to 14 May 1932.
  - |
    request[copy_edit]: give the school budget piece a once-over for typos and style
    call: edit_draft {"slug": "school-budget"}
    delivers: I fixed seven typos and put the figures in house style.
  - |
    request[copy_edit]: The flood feature is wordy. Tighten it to 800.
    call: edit_draft {"slug": "flood-feature", "max_words": 800}
    delivers: It's 796 words now, with every quote kept.
  - |
    request[headline]: need a hed for the bus strike, 45 characters tops
    call: save_headlines {"slug": "bus-strike", "max_chars": 45}
    delivers: Either "Bus drivers to walk out on Monday" or "Strike to halt city buses".
  - |
    request[headline]: What do we call the profile of the 90-year-old baker?
    call: save_headlines {"slug": "baker-profile"}
    delivers: I suggest "Ninety and still rising".
  - |
    request[transcribe]: can I get coach_interview.m4a in writing with timestamps
    call: transcribe_audio {"file": "coach_interview.m4a", "timestamps": true}
    delivers: All 24 minutes are transcribed and in your folder.
  - |
    request[transcribe]: I need this morning's police briefing word for word.
    call: transcribe_audio {"file": "police_briefing.wav"}
    delivers: The transcript is ready, with one inaudible phrase marked at 06:12.
  - |
    request[archive]: what have we written on the Dockside scheme since 2018?
    call: search_archive {"query": "Dockside", "from": 2018}
    delivers: Six stories, from the 2018 planning bid to the builder's collapse last March.
  - |
    request[archive]: Find the first time Councillor Reid appeared in the paper.
    call: search_archive {"query": "Councillor Reid", "sort": "oldest"}
    delivers: It was 4 June 2009, on page 7, in a piece about allotments.
  - |
    request[publish]: election result is signed off, push it now
    call: publish_story {"slug": "election-result"}
    delivers: It went live at 23:42.
  - |
    request[publish]: Have the Casa Lola review go up Saturday at 8am.
    call: publish_story {"slug": "casa-lola", "at": "Sat 08:00"}
    delivers: The review is scheduled for 8am on Saturday.
  - |
    request[correction]: Yesterday's court report says Clark, but she's Clarke. Fix it and add a note.
    call: post_correction {"slug": "court-report", "change": "Clark to Clarke"}
    delivers: The name is fixed, with a dated correction at the foot.
  - |
    request[correction]: we ran £12m for the new pool and it's £1.2m, readers are writing in
    call: post_correction {"slug": "new-pool", "change": "£12m to £1.2m"}
    delivers: The story now says £1.2m and carries a note admitting the error.
