"""Getting the embedding model, and catching up once it is here."""

import logging

from agents.language.embedding import available_embedder, fetch_model
from agents.language.model_files import ModelUnavailableError
from agents.models import Session
from agents.rescoring import rescore
from directives.matching import DEFAULT_MATCHER, matcher_named
from observability.scoring.models import WORDS_ALONE, Score

logger = logging.getLogger(__name__)


def prepare_matcher() -> None:
    """For a command that is about to score: download the model, with progress, or say why not."""
    matcher_named(DEFAULT_MATCHER)


def retry_download() -> None:
    try:
        fetch_model(progress=False)
    except ModelUnavailableError as error:
        logger.info("%s", error)


def rescore_by_meaning() -> None:
    """Send back what was scored by words alone, if the model has since arrived."""
    # The scores alone first: joined to sessions, SQLite reads every one of those at each sweep.
    by_words = Score.objects.filter(matcher=WORDS_ALONE)
    if by_words.exists() and available_embedder():
        rescore(Session.objects.filter(pk__in=by_words.values("pk"), state=Session.State.SCORED))
