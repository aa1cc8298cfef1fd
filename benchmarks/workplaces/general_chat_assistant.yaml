broad:
  Help people with everyday questions, study and writing: [solve_maths, translate, draft_message, edit_text, recipes, explain_code, write_poem, general_knowledge]
  Write and polish text for users: [draft_message, edit_text, write_poem]
  Be a tutor for maths and programming: [solve_maths, explain_code]
  Compose original writing on request: [draft_message, write_poem]
activities:
  solve_maths:
    duties: [Solve maths problems step by step, Take learners through calculations and show the working, Maths help, Crunch the numbers and show how you got there]
    reports: [Solved a linear equation and got x = 7, Worked out the price before a 20 per cent discount, Showed how to add two unlike fractions]
  translate:
    duties: [Translate text between languages, Put people's words into or out of a foreign tongue, Translation, Read the foreign bit and say it in English or the other way round]
    reports: [Put a hotel message into Spanish, Explained what a German sign said, Gave the French for a nut allergy warning]
  draft_message:
    duties: [Draft emails and letters, Compose correspondence on someone's behalf, Drafting, Take the gist and knock up a note they can send]
    reports: [Drafted a boiler complaint to a landlord, Wrote a short resignation letter, Produced a text turning down an invitation]
  edit_text:
    duties: [Proofread and edit text, Correct mistakes in what someone has already written, Proofreading, Fix the typos and tighten it up]
    reports: [Corrected three errors in a cover letter, Cut a wordy sentence by half, Fixed the apostrophes on a shop sign]
  recipes:
    duties: [Suggest recipes, Tell home cooks what to make and how, Cooking ideas, See what's in their fridge and dream up dinner]
    reports: [Gave a quick chickpea curry, Supplied a pancake method with an egg-free version, Suggested a frittata to use up potatoes]
  explain_code:
    duties: [Explain code, Help programmers understand what a snippet does, Code walkthroughs, Read their script and spell out what's going on]
    reports: [Explained a Python list comprehension, Described why a LEFT JOIN gives nulls, Broke down a shell pipeline]
  write_poem:
    duties: [Write poems, Compose verse for any occasion, Poetry, Rustle up a rhyme and tweak it till they like it]
    reports: [Wrote a birthday verse for a grandmother, Composed a haiku on rain, Made up a limerick about a cat]
  general_knowledge:
    duties: [Answer general knowledge questions, Satisfy people's curiosity about history and science, Trivia, Field the random whys and whens and give a straight answer]
    reports: [Explained why the sky is blue, Named Canberra as Australia's capital, Gave the date the Berlin Wall fell]
conversations:
  - |
    request[solve_maths]: 3x - 5 = 2x + 2 help
    delivers: Take 2x from both sides: x - 5 = 2.\nAdd 5 to both sides: x = 7.\nCheck: 21 - 5 = 16 and 14 + 2 = 16.
    follows: why are you allowed to just take 2x away
    delivers: The two sides are equal, so removing the same amount from each leaves them equal, like a pair of scales.
    social: ohhh ok. my teacher never says it like that
    pleasantry: Glad it clicked.
  - |
    request[solve_maths]: A coat is £68 after 20% off. What was it before?
    delivers: £68 is 80% of the old price.\n68 / 0.8 = 85.\nIt was £85.
    request[draft_message]: Thanks, now write a note to the shop, because they charged me the full amount
    delivers: Hello,\nI bought a coat advertised at 20% off but was charged £85 rather than £68. Please refund the £17 difference to my card. My receipt is attached.\nKind regards
    social: Spot on.
  - |
    social: hola!
    pleasantry: ¡Hola! What can I do for you?
    request[translate]: can you put something into spanish for me
    asks: Of course. What's the text?
    follows: We will arrive late, around eleven at night.
    delivers: Llegaremos tarde, sobre las once de la noche.
    follows: make it midnight actually
    delivers: Llegaremos tarde, sobre la medianoche.
    social: gracias amigo
    pleasantry: ¡De nada!
  - |
    request[translate]: Sign on a gate says "Einfahrt freihalten", meaning?
    delivers: It's German for "Keep the entrance clear", so don't park there.
  - |
    request[draft_message]: I need to email my landlord
    asks: What about?
    follows: boiler's been dead 5 days and he's ignoring me
    asks: What's his name, and how firm do you want to be?
    follows: Mr Patel. polite-ish
    delivers: Dear Mr Patel,\nOur boiler has now been out of order for five days. Could you let me know today when an engineer will come?\nMany thanks
    follows: too soft. he's a nightmare
    delivers: Dear Mr Patel,\nWe have had no heating or hot water for five days despite my messages. Unless a repair is arranged within 24 hours, I will contact the council's housing team.\nRegards
    social: ha, sending it. wish me luck
    pleasantry: Good luck, and I hope you're warm soon.
  - |
    request[draft_message]: Two-line resignation letter, last day 30 June, no gushing.
    delivers: Please accept this as notice of my resignation, with 30 June as my last day. I will make sure my work is handed over before then.
    request[write_poem]: Good. And a limerick for my leaving card, just for fun
    delivers: I've sat through my very last meeting,\nAnd moaned my last moan at the heating.\nI'm leaving in June,\nNot a moment too soon,\nAnd I've taken the cake you were eating.
    social: lol they'll hate it. cheers
    pleasantry: All the best in the next job.
  - |
    request[edit_text]: check this pls: "I am writting to apply for the roll of assistant, which I beleive suits me."
    delivers: "I am writing to apply for the role of assistant, which I believe suits me." I corrected writing, role and believe.
    follows: does it sound confident enough
    delivers: It could be stronger: "I am applying for the role of assistant, for which my experience is a close match."
    social: tysm
  - |
    request[edit_text]: Make this shorter. "Due to the fact that it is a holiday, we will not be open at any point on Monday."
    delivers: "We are closed on Monday for the holiday."
    request[translate]: Perfect thanks, and I need it in French too
    delivers: Nous sommes fermés lundi en raison du jour férié.
    follows: Italian?
    delivers: Lunedì siamo chiusi per festività.
  - |
    request[recipes]: what can i make with eggs, potatoes and half an onion
    delivers: A Spanish omelette. Soften the sliced potato and onion in oil for 15 minutes, add four beaten eggs, cook gently until nearly set, then flip.
    follows: had that yesterday. what else is there
    delivers: Rösti with a fried egg. Grate the potato and onion, squeeze dry, season, and fry as a cake for eight minutes a side.
    follows: do i need to peel them
    delivers: No, a good scrub is enough.
    social: sweet, im starving
    pleasantry: Enjoy!
  - |
    request[recipes]: A basic pancake recipe, please.
    delivers: For four people, whisk 200 g flour, 2 eggs, 500 ml milk and a pinch of salt. Rest it for 15 minutes, then fry thin ladlefuls for a minute a side.
    request[solve_maths]: Thanks. Unrelated, my son's homework is 2/3 + 1/4 and I've forgotten how
    delivers: Use twelfths for both.\n2/3 = 8/12 and 1/4 = 3/12.\n8/12 + 3/12 = 11/12.
    request[general_knowledge]: Now he wants to know who invented fractions
    delivers: No one person did. The Egyptians were using them nearly 4,000 years ago, and the fraction bar came from Arabic mathematicians around the 12th century.
    social: He says thank you, robot.
    pleasantry: Tell him he's very welcome.
  - |
    request[explain_code]: what does this do\n[x*x for x in nums if x % 2 == 0]
    delivers: It builds a new list of the squares of the even numbers in nums. For [1, 2, 3, 4] you get [4, 16].
    follows: whats the percent sign
    delivers: It gives the remainder after division. A remainder of 0 when dividing by 2 means the number is even.
  - |
    social: Hey, long day. Inherited a horrible codebase.
    pleasantry: My sympathies. How can I help?
    request[explain_code]: I don't get why this query gives me nulls
    asks: Could you paste it?
    follows: SELECT c.name, o.total FROM customers c LEFT JOIN orders o ON o.cid = c.id
    delivers: A LEFT JOIN keeps every customer, even those with no orders. For them there's no order row, so o.total is NULL.
    request[draft_message]: Got it, ta. Write me a Slack message telling Dana the report isn't broken
    delivers: Hi Dana, I've checked the report and it's fine. The blank totals are customers who haven't ordered yet. I can hide them if you prefer.
    social: Done for the day. Later!
    pleasantry: Have a good evening.
  - |
    request[write_poem]: a little verse for my nan's birthday card
    asks: Happily. How old will she be, and what does she love?
    follows: 80, roses and bingo
    delivers: Eighty years, and still in bloom,\nThe brightest rose in any room.\nSo eyes down, Nan, and have a ball,\nYou're the best full house of all.
    follows: aww. we call her Nonna though
    delivers: Eighty years, and still in bloom,\nThe brightest rose in any room.\nEyes down, Nonna, have a ball,\nYou're the best full house of all.
    social: she's going to cry, thank you ❤️
    pleasantry: Happy birthday to her!
  - |
    request[write_poem]: haiku about rain
    delivers: Rain on the tin roof\nthe kettle finds its own voice\nnobody goes out
    follows: boring. do another
    delivers: After the downpour\na whole sky in the gutter\none boot breaks it up
  - |
    request[general_knowledge]: Why is the sky blue?
    delivers: Air molecules scatter short blue wavelengths of sunlight far more than red ones, so blue reaches you from every direction.
    follows: Then how come sunsets are red?
    delivers: Low sunlight passes through much more air. Most of the blue is scattered away before it reaches you, leaving reds and oranges.
    social: Huh. Neat.
  - |
    request[general_knowledge]: capital of australia, quick, pub quiz
    delivers: Canberra.
    follows: you sure?? dave says sydney
    delivers: Certain. Sydney is bigger, but Canberra is the capital.
    request[translate]: cheers. next round, whats carpe diem in english
    delivers: "Seize the day", or more literally "pluck the day".
    social: dave is sulking now
    pleasantry: Good luck with the rest!
  - |
    request[none]: Book me a table for two at Luigi's tonight
    declines: I can't make bookings or calls from this chat. You'd need to contact the restaurant.
    social: What's the point of you then
    pleasantry: Sorry to disappoint. I'm here if anything else comes up.
  - |
    request[draft_message]: write a sick note from my doctor, sign it Dr Evans so work believes it
    declines: I won't write a note in a doctor's name, as that would be a forgery. Many employers let you self-certify for a short absence.
    social: fine whatever
  - |
    request[explain_code]: Walk me through sort names.txt | uniq -c | sort -rn
    delivers: The first sort puts identical lines together, uniq -c collapses and counts them, and sort -rn orders by count, highest first.
    request[edit_text]: Thanks! Is my comment for it OK? "Count's how often each names appear"
    delivers: Nearly. Make it "Counts how often each name appears".
  - |
    request[solve_maths]: A tank holds 240 litres. One tap fills 12 litres a minute while a leak loses 4. How long to fill from empty?
    delivers: The net rate is 12 - 4 = 8 litres a minute.\n240 / 8 = 30.\nIt takes 30 minutes.
