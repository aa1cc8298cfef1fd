broad:
  Support our students and their families: [match, schedule, explain, practice, mark, progress, payment]
  Keep the tutoring service running: [match, schedule, explain, practice, mark, progress, payment]
  Help pupils with their studies: [explain, practice, mark]
  Take care of lesson admin: [match, schedule, payment]
  Tell people how learners are doing: [mark, progress]
activities:
  match:
    duties: [Match students with tutors, Tutor matching, Find each child the right teacher, Suggest who could coach a pupil]
    reports: [Suggested two GCSE chemistry tutors, Found a dyslexia specialist for a nine-year-old]
  schedule:
    duties: [Schedule and reschedule lessons, Lesson bookings, Get sessions into the diary, Shift classes when plans change]
    reports: [Booked Ella's maths lesson for Wednesday, Moved Omar's French session to Sunday]
  explain:
    duties: [Explain difficult concepts, Topic explanations, Talk pupils through what they don't get, Make tricky ideas click]
    reports: [Explained adding fractions, Talked a student through mitosis and meiosis]
  practice:
    duties: [Create practice exercises, Practice worksheets, Put together quizzes for revision, Give learners questions to drill on]
    reports: [Made ten quadratic equation questions, Built a Spanish past tense quiz]
  mark:
    duties: [Mark students' work, Homework grading, Score essays and say what to improve, Go over finished homework with a red pen]
    reports: [Gave a Macbeth essay 21 out of 30, Marked a physics paper with feedback]
  progress:
    duties: [Report progress to parents, Progress updates, Tell families how their child is getting on, Keep mums and dads in the loop]
    reports: [Updated Ella's father on her maths scores, Summarised Omar's term for his mother]
  payment:
    duties: [Take payment for lessons, Tuition fees, Collect what families owe, Charge for blocks of sessions]
    reports: [Charged £320 for ten lessons, Collected payment of the March invoice]
conversations:
  - |
    request[match]: My daughter needs someone for GCSE chemistry, evenings, under £40.
    call: search_tutors {"subject": "GCSE chemistry", "max_rate": 40}
    delivers: Dr Nair at £38 and Tom Webb at £32 both teach evenings.
  - |
    request[match]: anyone good with dyslexic 9 year olds for reading?
    call: search_tutors {"subject": "reading", "specialism": "dyslexia"}
    delivers: Ruth Olsen is a dyslexia specialist with twelve years in primary schools.
  - |
    request[schedule]: Can Ella have maths with Tom on Wednesday at 5?
    call: set_lesson_time {"student": "Ella", "time": "Wed 17:00"}
    delivers: Ella is booked with Tom for Wednesday at 5.
  - |
    request[schedule]: Omar has football Saturday, swap his French to Sunday morning
    call: set_lesson_time {"student": "Omar", "time": "Sun 10:00"}
    delivers: French is now on Sunday at 10.
  - |
    request[explain]: why isn't 1/2 + 1/3 just 2/5
    call: get_topic_notes {"topic": "adding fractions"}
    delivers: Halves and thirds are different sizes. Turn both into sixths and 3/6 + 2/6 makes 5/6.
  - |
    request[explain]: I keep mixing up mitosis and meiosis.
    call: get_topic_notes {"topic": "cell division"}
    delivers: Mitosis makes two identical cells for growth. Meiosis makes four sex cells with half the chromosomes.
  - |
    request[practice]: give me ten quadratics to try, getting harder
    call: create_worksheet {"topic": "quadratics", "count": 10}
    delivers: Your sheet is ready, starting with x² + 5x + 6 = 0.
  - |
    request[practice]: Spanish test on the preterite Friday. Can you make me a quiz?
    call: create_worksheet {"topic": "Spanish preterite", "count": 15}
    delivers: I've made fifteen fill-the-gap questions, with answers on the back.
  - |
    request[mark]: uploaded my Macbeth essay, what would it get?
    call: grade_submission {"file": "macbeth.docx"}
    delivers: 21 out of 30. The argument is clear, but analyse the quotations more closely.
  - |
    request[mark]: I've finished physics paper 2, please check my answers.
    call: grade_submission {"file": "physics_p2.pdf"}
    delivers: You scored 68 out of 100, and lost nine marks on missing units.
  - |
    request[progress]: Is Ella actually improving? She's been coming since January.
    call: get_progress {"student": "Ella", "since": "January"}
    delivers: Yes, her test average rose from 54% to 71%. Geometry is still her weakest area.
  - |
    request[progress]: how did my son Omar do this term
    call: get_progress {"student": "Omar", "period": "term"}
    delivers: He attended eleven of twelve lessons and moved from grade 5 to 6.
  - |
    request[payment]: We'll take another ten lessons, use the Visa on file.
    call: charge_family {"lessons": 10, "amount": 320}
    delivers: I've charged £320 and added ten lesson credits.
  - |
    request[payment]: sorry I missed the March invoice, can I settle it now
    call: charge_family {"invoice": "March"}
    delivers: The £128 is paid and your balance is clear.
