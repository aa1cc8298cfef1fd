"""The installation's embedding model: choosing it, getting it, and bringing history up to date with it."""

import logging

from django.db import transaction

from agents.actions import rescore
from agents.language.embedding import available_embedder, fetch_model, fetched_embedder
from agents.language.model_files import NO_MODEL, ModelUnavailableError, chosen_model
from agents.models import Session
from directives.matching import Matcher
from observability.scoring.models import WORDS_ALONE, EmbeddingModel, Sample, Score, Work

logger = logging.getLogger(__name__)


def adopt_chosen_model() -> None:
    """Make this process's setting the installation's. Only the one that runs beat does, as it starts."""
    name = chosen_model() or NO_MODEL
    if not EmbeddingModel.objects.update(name=name):
        others = Sample.objects.exclude(model__in=("", WORDS_ALONE, name)).values_list("model", flat=True)
        EmbeddingModel.objects.get_or_create({"name": name, "history_name": others.first() or name}, pk=1)
    rescore_for_new_model()


def _model_name() -> str:
    """The installation's model. Blank until a server first starts, leaving it to this process's setting."""
    return EmbeddingModel.objects.values_list("name", flat=True).first() or ""


def current_matcher() -> Matcher:
    """The installation's matcher, which goes by words alone where the model is not on this machine."""
    return Matcher(available_embedder(_model_name()))


def prepare_matcher() -> None:
    """For a command that is about to score: download the model, with progress, or say why not."""
    fetched_embedder(_model_name())


def retry_download() -> None:
    try:
        fetch_model(_model_name(), progress=False)
    except ModelUnavailableError as error:
        logger.info("%s", error)


def rescore_for_new_model() -> None:
    """Rescore all sessions, once for each change of model, as soon as the new one is here."""
    model = EmbeddingModel.objects.first()
    if model is None or model.name == model.history_name:
        return
    if model.name != NO_MODEL and not available_embedder(model.name):
        return
    with transaction.atomic():
        unchanged = EmbeddingModel.objects.filter(name=model.name, history_name=model.history_name)
        if not unchanged.update(history_name=model.name):
            return
        rescore(Session.objects.all())
        # Work with no placement is sorted into kinds afresh, which words alone would only do worse.
        if model.name != NO_MODEL:
            waiting = Work.objects.filter(session__state=Session.State.WAITING)
            waiting.filter(kind__kept=False).update(placement=None)


def rescore_by_meaning() -> None:
    """Rescore what was scored by words alone, if the model has since arrived."""
    # The scores alone first: joined to sessions, SQLite reads every one of those at each sweep.
    by_words = Score.objects.filter(matcher=WORDS_ALONE)
    if by_words.exists() and current_matcher().embedder:
        rescore(Session.objects.filter(pk__in=by_words.values("pk"), state=Session.State.SCORED))
