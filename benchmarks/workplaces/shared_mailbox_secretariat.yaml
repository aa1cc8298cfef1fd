broad:
  Be the office secretary: [route, reply, digest, meetings, letters, filing, contacts]
  Take the admin off our hands: [route, reply, digest, meetings, letters, filing, contacts]
  Stay on top of the inbox: [route, reply, digest]
  Keep our records tidy: [filing, contacts]
  Do our writing for us: [reply, letters]
activities:
  route:
    duties: [Forward incoming email to the right department, Mail routing, Pass messages on to whoever deals with them, Get each email onto the right desk]
    reports: [Forwarded the Brightwell invoice to finance, Passed a journalist's enquiry to the press officer]
  reply:
    duties: [Reply to routine emails, Email responses, Get back to people who write in, Drop senders a line in return]
    reports: [Told Mrs Adeyemi that her application had arrived, Sent the Rotary Club our regrets for their dinner]
  digest:
    duties: [Summarise unread email, Inbox digest, Catch me up on what's come in, Give us the gist of long threads]
    reports: [Summarised the 23 messages received over the weekend, Boiled the lease thread down to one open point]
  meetings:
    duties: [Schedule meetings for the directors, Diary management, Find a time that suits everyone, Pencil people in]
    reports: [Booked Helen and the auditors for Wednesday at 2, Set up a half hour call with the chair on Friday]
  letters:
    duties: [Draft formal letters, Letter typing, Put things in writing on headed paper, Turn rough notes into a proper letter]
    reports: [Drafted a letter of thanks to Dr Rao, Prepared written notice to the storage company]
  filing:
    duties: [File documents in the shared drive, Document filing, Put paperwork away where it belongs, Stash attachments in the right folders]
    reports: [Filed the signed lease under Property, Saved the insurance certificate in this year's folder]
  contacts:
    duties: [Update the contact directory, Address book, Keep people's numbers and addresses current, Make sure we know how to reach everyone]
    reports: [Changed Tom Varga's mobile number, Added the new audit partner to the directory]
conversations:
  - |
    request[route]: There's a bill from Brightwell sitting in info@, can you get it to the right people?
    call: forward_email {"message": "Brightwell invoice 2291", "to": "finance"}
    delivers: Forwarded to finance with the PDF attached.
  - |
    request[route]: that one from the Gazette reporter should go to Sian in press
    call: forward_email {"message": "Gazette enquiry", "to": "Sian Morgan"}
    delivers: Sian has it, with a note that their deadline is 4pm.
  - |
    request[reply]: Mrs Adeyemi is asking if we got her application. Tell her yes and she'll hear by the 20th.
    call: send_reply {"to": "Mrs Adeyemi", "body": "Your application has arrived and you will hear from us by the 20th."}
    delivers: I have answered her, confirming receipt and the date.
  - |
    request[reply]: say no nicely to the Rotary dinner email
    call: send_reply {"to": "Rotary Club", "body": "Thank you for the kind invitation. Sadly we cannot join you this year."}
    delivers: Sent our thanks and regrets.
  - |
    request[digest]: Anything important come in since Friday?
    call: read_mailbox {"since": "Friday", "unread": true}
    delivers: Of 23 messages, two matter. The auditors want a date, and the landlord needs an answer by Wednesday.
  - |
    request[digest]: the lease thread is 40 emails long, give me the short version
    call: read_mailbox {"thread": "Lease renewal"}
    delivers: Rent and term are agreed. The only open point is a break clause in year three.
  - |
    request[meetings]: Helen needs an hour with the auditors on Wednesday, after lunch ideally
    call: create_meeting {"with": ["Helen", "Marsh Audit"], "start": "Wed 14:00", "minutes": 60}
    delivers: Booked for Wednesday, 2 to 3pm. Invitations are out.
  - |
    request[meetings]: put 30 mins in for me and the chair, Friday 9.30
    call: create_meeting {"with": ["requester", "Chair"], "start": "Fri 09:30", "minutes": 30}
    delivers: It is in both diaries for Friday at 9:30.
  - |
    request[letters]: Dr Rao is stepping down after 12 years as a trustee. Could you do a warm letter for Helen to sign?
    call: draft_letter {"to": "Dr Rao", "from": "Helen", "subject": "Thanks for 12 years as a trustee"}
    delivers: A one-page letter of thanks is on letterhead, ready for Helen's signature.
  - |
    request[letters]: need something formal to post to SafeStore giving up unit 14 from 31 March
    call: draft_letter {"to": "SafeStore", "subject": "Notice to vacate unit 14 on 31 March"}
    delivers: The notice is drafted and ready to print. It asks them to confirm in writing.
  - |
    request[filing]: Signed lease is back. Please save it with the other property papers.
    call: file_document {"file": "lease_signed.pdf", "folder": "Property/Leases"}
    delivers: Filed under Property/Leases.
  - |
    request[filing]: stick the scanned liability certificate wherever last year's went
    call: file_document {"file": "liability_certificate.pdf", "folder": "Insurance"}
    delivers: It is in the Insurance folder next to last year's.
  - |
    request[contacts]: Tom Varga has a new mobile, 07700 900412
    call: save_contact {"name": "Tom Varga", "mobile": "07700 900412"}
    delivers: Tom's entry now shows the new number.
  - |
    request[contacts]: Add Leila Haddad to our list, she's the new partner at Marsh Audit. leila@marsh.example
    call: save_contact {"name": "Leila Haddad", "company": "Marsh Audit", "email": "leila@marsh.example"}
    delivers: Leila is in the directory under Marsh Audit.
