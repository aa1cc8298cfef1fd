broad:
  Look after our players: [restore_items, recover_account, chat_abuse, cheating, appeal, bug, game_help]
  Run player support and moderation: [restore_items, recover_account, chat_abuse, cheating, appeal, bug, game_help]
  Enforce the community rules: [chat_abuse, cheating, appeal]
  Get players back what they lost: [restore_items, recover_account]
  Deal with troublemakers: [chat_abuse, cheating]
activities:
  restore_items:
    duties: [Restore missing in-game items, Item restoration, Give players their vanished gear back, Replace loot that went astray]
    reports: [Restored a Frostbrand sword to Kael77, Returned 500 missing gems to a player]
  recover_account:
    duties: [Recover hacked accounts, Account recovery, Hand stolen logins back to their owners, Get hijacked players back in the game]
    reports: [Secured MoonFox's hacked account, Reverted an intruder's email change for Brix]
  chat_abuse:
    duties: [Moderate abusive chat, Chat moderation, Mute people who harass others, Keep the conversation civil]
    reports: [Muted Grimlord for 72 hours over slurs, Silenced a player who was threatening a guildmate]
  cheating:
    duties: [Investigate cheating reports, Anti-cheat checks, Catch aimbots and gold-farming bots, Look into suspected foul play in matches]
    reports: [Flagged Snipez for aimbot use in match 88213, Reviewed a suspected speed hack and found only lag]
  appeal:
    duties: [Review ban appeals, Player appeals, Take a second look at suspensions, Hear out players who dispute a penalty]
    reports: [Lifted a mistaken ban on Tovi, Upheld a seven-day suspension on appeal]
  bug:
    duties: [File bug reports, Bug intake, Pass glitches on to the developers, Write up what's broken in the game]
    reports: [Filed BUG-3310 about a hole in the Ember Caves floor, Logged a PS5 map crash for the developers]
  game_help:
    duties: [Answer gameplay questions, Gameplay tips, Show newcomers the ropes, Give hints to anyone stuck on a quest]
    reports: [Explained how to beat the Bog Queen, Told a new player how to unlock mounts]
conversations:
  - |
    request[restore_items]: my Frostbrand disappeared from my bag after the restart, char is Kael77
    call: restore_item {"player": "Kael77", "item": "Frostbrand"}
    delivers: Frostbrand is waiting in your in-game mailbox.
  - |
    request[restore_items]: I had 500 gems before the rollback and now zero. Name is Pipwick.
    call: restore_item {"player": "Pipwick", "item": "gems", "count": 500}
    delivers: Your 500 gems are back in your wallet.
  - |
    request[recover_account]: someone got into MoonFox and changed my password!! help
    call: start_account_recovery {"player": "MoonFox"}
    delivers: I've signed the intruder out and sent a recovery link to your original email.
  - |
    request[recover_account]: Got a notice that the email on Brix was changed. That wasn't me.
    call: start_account_recovery {"player": "Brix", "revert_email": true}
    delivers: Your old address is back on the account, with a link there to regain access.
  - |
    request[chat_abuse]: Grimlord has been yelling slurs in global for ten minutes
    call: moderate_chat {"player": "Grimlord", "channel": "global"}
    delivers: The messages are removed and Grimlord is muted for 72 hours.
  - |
    request[chat_abuse]: Vexx keeps whispering threats at me since I left the guild.
    call: moderate_chat {"player": "Vexx", "channel": "whisper"}
    delivers: The log confirms it. Vexx is muted for a week.
  - |
    request[cheating]: Snipez headshot us all through walls in match 88213, no way that's legit
    call: review_match {"match": 88213, "suspect": "Snipez"}
    delivers: The replay shows automated aiming, so Snipez is flagged for a ban.
  - |
    request[cheating]: Is Dash9 speed hacking? He zipped across the map in 90177.
    call: review_match {"match": 90177, "suspect": "Dash9"}
    delivers: His speed was normal on the server. Packet loss made him appear to jump.
  - |
    request[appeal]: Tovi here, I got banned for botting but I was only fishing for hours. Please reconsider.
    call: decide_appeal {"player": "Tovi"}
    delivers: Your inputs were clearly human, so the ban is lifted.
  - |
    request[appeal]: 7 days for leaving matches is unfair, take it off RazorJay
    call: decide_appeal {"player": "RazorJay"}
    delivers: I reviewed it. You quit eleven ranked games after two warnings, so the suspension stands.
  - |
    request[bug]: you fall through the floor by the second torch in Ember Caves
    call: file_bug {"title": "Missing floor collision in Ember Caves"}
    delivers: Filed as BUG-3310 for the level team.
  - |
    request[bug]: Since patch 2.4, opening the map crashes my PS5 every time.
    call: file_bug {"title": "Map crash", "platform": "PS5", "version": "2.4"}
    delivers: The developers have it as BUG-3327, marked high priority.
  - |
    request[game_help]: how do I beat the Bog Queen, she keeps healing
    call: search_game_guide {"query": "Bog Queen healing"}
    delivers: Burn the three totems first, as they are what heals her.
  - |
    request[game_help]: I'm level 12. When do I get a horse?
    call: search_game_guide {"query": "unlock mounts"}
    delivers: At level 15, from the stable master in Oakridge.
