broad:
  Keep the company safe from hackers: [alerts, phishing, isolate, block, vulns, accounts, writeup]
  Staff the security desk: [alerts, phishing, isolate, block, vulns, accounts, writeup]
  Stop attacks from spreading: [isolate, block, accounts]
  Look into anything suspicious: [alerts, phishing]
  Tell us where our defences stand: [vulns, writeup]
activities:
  alerts:
    duties: [Investigate security alerts, Alert triage, Tell real threats from false alarms, Take a look when the sensors go off]
    reports: [Found that alert 7731 came from the company VPN, Confirmed that the overnight alert on FIN-07 was real]
  phishing:
    duties: [Analyse reported phishing emails, Phishing reports, Check out dodgy messages staff receive, Tell people whether an email is a scam]
    reports: [Identified a gift card email as impersonation, Confirmed that a DocuSign message was genuine]
  isolate:
    duties: [Isolate compromised devices, Endpoint containment, Pull infected laptops off the network, Put sick machines in quarantine]
    reports: [Isolated FIN-07 after a malware detection, Cut off the reception PC when a ransom note appeared]
  block:
    duties: [Block malicious domains and IP addresses, Blocklist updates, Keep bad websites out of reach, Shut the door on hostile traffic]
    reports: [Blocked a fake payroll site, Denied an address that was guessing VPN passwords]
  vulns:
    duties: [Report on unpatched vulnerabilities, Vulnerability tracking, Point out the holes that need plugging, Keep tabs on our weak spots]
    reports: [Listed three servers with critical findings, Found 14 laptops missing the browser patch]
  accounts:
    duties: [Secure compromised user accounts, Credential revocation, Kick intruders out of hijacked logins, Change the locks when a password gets out]
    reports: [Ended Martin's sessions and forced a password reset, Locked down Aisha's account after unprompted MFA requests]
  writeup:
    duties: [Write security incident reports, Incident write-ups, Put the story of each breach on paper, Record what happened and what we learned]
    reports: [Wrote the report for incident 204, Prepared a one-page board account of the ransomware attempt]
conversations:
  - |
    request[alerts]: Alert 7731 has Chen signing in from London and Frankfurt five minutes apart. Real?
    call: get_alert_evidence {"alert": 7731}
    delivers: A false alarm. Frankfurt is our VPN exit, and both sign-ins came from his usual laptop.
  - |
    request[alerts]: EDR fired on FIN-07 at 3am, what was that about
    call: get_alert_evidence {"host": "FIN-07", "time": "03:00"}
    delivers: A spreadsheet macro launched known malware. It is real, and the machine should be contained.
  - |
    request[phishing]: I got an email from the CEO asking me to buy gift cards, seems odd?
    call: inspect_email {"subject": "Quick favour"}
    delivers: It is a scam from an outside address using her name. Please don't reply.
  - |
    request[phishing]: is this DocuSign thing about a supplier NDA safe to open
    call: inspect_email {"subject": "Please sign: supplier NDA"}
    delivers: Yes. The sender checks pass, and our own legal team created it.
  - |
    request[isolate]: FIN-07 is definitely infected. Get it off the network now.
    call: isolate_device {"host": "FIN-07"}
    delivers: FIN-07 is isolated and can reach only our security console.
  - |
    request[isolate]: reception PC is showing a ransom note!! it's REC-01, cut it off
    call: isolate_device {"host": "REC-01"}
    delivers: REC-01 is cut off. Leave it switched on so that we keep the evidence.
  - |
    request[block]: Make sure nobody here can reach payroll-login.example, it's a copy of our portal
    call: add_to_blocklist {"domain": "payroll-login.example"}
    delivers: It is blocked on the office network and on managed laptops.
  - |
    request[block]: 203.0.113.45 has been hammering our VPN all morning, ban it
    call: add_to_blocklist {"ip": "203.0.113.45"}
    delivers: The firewall now drops everything from that address.
  - |
    request[vulns]: Which of our servers still have criticals open after 30 days?
    call: list_vulnerabilities {"assets": "servers", "severity": "critical", "older_than_days": 30}
    delivers: Three do. They are web-02, files-01 and the old print server.
  - |
    request[vulns]: are we exposed to the Chrome flaw in today's news
    call: list_vulnerabilities {"product": "Chrome"}
    delivers: 14 of 310 laptops are still on an affected version.
  - |
    request[accounts]: Martin Cole typed his password into a fake page ten minutes ago
    call: secure_account {"user": "mcole", "revoke_sessions": true, "force_reset": true}
    delivers: Martin is signed out everywhere, and his old password no longer works.
  - |
    request[accounts]: I keep getting sign-in approvals I didn't ask for, I think someone has my login. Aisha Khan
    call: secure_account {"user": "akhan", "revoke_sessions": true, "force_reset": true}
    delivers: I have ended all your sessions and forced a new password. Deny any further prompts.
  - |
    request[writeup]: Incident 204 is closed. Can you document it with a timeline and lessons?
    call: create_incident_report {"incident": 204, "sections": ["timeline", "cause", "lessons"]}
    delivers: The report is saved. It traces the cause to a macro and recommends two changes.
  - |
    request[writeup]: board wants one page on last week's ransomware scare, no jargon
    call: create_incident_report {"incident": 207, "audience": "board", "pages": 1}
    delivers: The page is ready. It explains that one PC was affected and no data was lost.
