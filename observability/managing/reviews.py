from agents.models import Agent
from observability.accounts.activity import Author, Topic, log_activity
from observability.reviews.actions import start_review
from observability.reviews.findings import Findings
from observability.reviews.models import Review


def start(agent: Agent, *, by: Author) -> tuple[Review, Findings]:
    # Not one transaction: preparing the findings would keep every other writer waiting.
    review, findings = start_review(agent)
    log_activity(by, f"started a {review}", Topic.REVIEWS, link=review.get_absolute_url(), agent=agent)
    return review, findings
