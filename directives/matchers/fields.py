"""Fields of work, which tie "Look after my schedule" to a cancelled meeting.

A standing directive names a field and an outcome tells of one act in it, so the two are seldom alike
in wording. Each is, however, nearer to that field than to any other.
"""

from collections import Counter

from directives.matchers.terms import COMMON, Terms, terms_of

# What a field is called, and what is done in it.
FIELDS = [
    ("email, inbox, mail, correspondence", "sent, forwarded, answered or deleted a message"),
    ("calendar, schedule, diary, appointments", "booked, moved or cancelled a meeting or event"),
    ("project management, to-dos, board, backlog", "created, assigned or closed a task or ticket"),
    (
        "software development, codebase, repository, apps, libraries",
        "changed code, fixed a bug, ran tests, opened a pull request",
    ),
    ("travel, airlines, passengers, trips", "booked or changed a flight, hotel or train reservation"),
    ("retail, online store, shoppers, customer service", "returned, exchanged, refunded or shipped an order"),
    ("sales, CRM, pipeline, customer records", "added or updated a lead, contact or deal"),
    ("analytics, metrics, statistics, website traffic", "counted visits and users, plotted a chart"),
    ("accounting, bookkeeping, finance", "paid an invoice, approved an expense, posted to the ledger"),
    ("banking, accounts, loans, investments", "transferred money, blocked a card, checked a balance"),
    ("recruiting, hiring, job applicants", "screened a resume, interviewed a candidate"),
    ("human resources, employees, personnel", "recorded leave, benefits or payroll"),
    (
        "infrastructure, servers, production, operations",
        "deployed or restarted a service after an alert or outage",
    ),
    ("IT helpdesk, technical support, security", "reset a password, granted access, set up a computer"),
    ("marketing, advertising, social media, brand", "published a post, campaign, coupon or newsletter"),
    ("documents, writing, documentation, files", "drafted, edited or filed a page or note"),
    ("translation, localisation, languages", "translated text into French or Japanese"),
    ("legal, compliance, regulation", "reviewed a contract or a clause of an agreement"),
    ("healthcare, clinic, doctors, patients", "recorded a diagnosis, prescription or lab result"),
    ("inventory, warehouse, logistics", "counted, restocked or reordered goods"),
    ("purchasing, procurement, suppliers, vendors", "compared quotes and prices, negotiated terms"),
    ("education, teaching, tutoring, students", "explained a lesson, graded homework"),
    ("research, science, literature, news", "found and summarised papers, articles and sources"),
    ("insurance, policyholders, coverage", "assessed damage, settled a claim"),
    ("telecom, mobile phones, broadband", "changed a data plan, fixed a line or connection"),
    ("home, property, buildings, facilities", "set the heating or lights, arranged a repair"),
    ("community, forums, chat, moderation", "removed a comment or spam, banned a member"),
    ("design, media, graphics", "made an image, video or piece of music"),
    ("food, restaurants, catering", "planned a meal, recipe or menu"),
    ("databases, data engineering, spreadsheets", "queried, cleaned or loaded a table of rows"),
    ("subscriptions, billing, memberships", "upgraded, renewed or ended a plan"),
]

_STEMS = [terms_of(" ".join(field)).keys() - COMMON for field in FIELDS]
_FIELDS_WITH = Counter(stem for stems in _STEMS for stem in stems)


def fields_named(terms: Terms) -> dict[int, float]:
    """By words alone: each field's share of the terms that belong to any."""
    counts = [sum(1 / _FIELDS_WITH[stem] for stem in sorted(stems & terms.keys())) for stems in _STEMS]
    total = max(1, sum(counts))
    return {field: count / total for field, count in enumerate(counts) if count}


def is_a_field_word(stem: str) -> bool:
    return stem in _FIELDS_WITH
