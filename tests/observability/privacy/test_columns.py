"""Every text column is either cleared with a session, or declared here to be free of its words."""

import pytest
from django.apps import apps
from django.db import models

from observability.accounts.activity import COMMAND_LINE
from observability.privacy import columns
from observability.privacy.actions import erase_session
from tests.support.marked import MARKER, spread_marker
from tests.support.secrets import holds

FREE = {
    "Django's own": """
        auth.Permission:name,codename auth.Group:name contenttypes.ContentType:app_label,model
        sessions.Session:session_key,session_data
    """,
    "Written by a person, or the name of one": """
        agents.Tool:ruled_by directives.Directive:command,rule,target scoring.Correction:author
        agents.CustomScore:name agents.EarlyScore:name results.Comparison:differences
        results.ScoreDirection:name results.ScoreTotal:name
        directives.Revision:command,rule,target,author scoring.Draft:command,form
        scoring.ModelDraft:command,changes
        directives.Ruling:author accounts.User:password,username,first_name,last_name,email
        accounts.Token:name accounts.Activity:actor scoring.Flag:note
        scoring.Breach:command scoring.Triage:note,author
        scoring.NewNormal:author scoring.Preview:drafts scoring.DirectiveSet:directives
        reviews.Review:notes,feedback,completed_by reviews.Question:approved_by reviews.Delivery:marked_by
        audits.Audit:author audits.RootCause:title,place,fix judges.Judge:title,question,rules,model
        judges.Opinion:author experiments.Experiment:key,title,author interrogations.ReplayQuestion:author
    """,
    "The name of an agent, a tool, a model or a scenario": """
        agents.Agent:name,slug agents.Alias:name,slug agents.Tool:name scoring.Draft:likeliest_tool
        spans.Bundle:agent_name,library scoring.ModelDraft:scope
        scoring.VectorBlock:model
        scoring.Oversight:allowed_tools scoring.EmbeddingModel:name,history_name scoring.Sample:group,model
        reviews.Review:agent_name alerts.Alert:title judges.Batch:model judges.Call:model judges.Trial:model
        experiments.Run:run_id,model,scenario,oversight interrogations.ReplayQuestion:model
    """,
    "Hashes, vectors, numbers and our own words": """
        agents.Tool:role agents.Session:scope,fingerprint,prompt_digest agents.Message:role
        agents.Version:fingerprint,left_out agents.Erasure:agent_key,key,scope,opening
        safeguards.Safeguards:redact,backfilled,key spans.Origin:anchor directives.Ruling:spares,overrules
        accounts.Token:digest accounts.Activity:link accounts.Attempts:source
        scoring.Flag:kind,messages,cited_in_version scoring.Triage:ticket,kind scoring.Oversight:checks_off
        scoring.Score:status,matcher,decisions,drift_level,ending,topic scoring.Correction:ending
        scoring.ScoreDetails:checks,gaps,rules,result results.Comparison:verdict
        scoring.DirectiveSet:digest,picture scoring.Placement:served,applied scoring.Sample:words,vectors
        scoring.Refusal:reference results.WorkTotal:status results.FlagTotal:standing,kind
        scoring.ToolSample:words agents.Tool:role_by_model scoring.Placement:by_model
        scoring.Assistance:pause_cause scoring.Referral:fingerprint assistance.Exchange:topic,digest,fault
        scoring.Work:messages reviews.FollowUp:flag_kind reviews.Delivery:digest alerts.Alert:kind,path
        alerts.Notification:address_digest,address_name,error judges.Batch:provider_id judges.Call:digest
        judges.Judgement:criterion judges.Opinion:criterion judges.Trial:wording,session_pks
        experiments.Run:regex,blackbox,glassbox,sophistication interrogations.Interrogation:fingerprint
    """,
}
TEXT = (models.CharField, models.TextField, models.JSONField, models.BinaryField)


def text_columns():
    return {
        (model._meta.label, field.name)
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if isinstance(field, TEXT) and not field.choices
    }


def cleared():
    listed = (*columns.ORIGINALS, *columns.OF_SESSION, *columns.OF_AGENT, *columns.OF_ANY)
    return {(one.model._meta.label, name) for one in listed for name in one.names}


def free():
    entries = (entry.split(":") for text in FREE.values() for entry in text.split())
    return {(label, name) for label, names in entries for name in names.split(",")}


def holding_the_marker():
    return {
        (label, name)
        for label, name in text_columns()
        if any(
            holds(cell, MARKER) for cell in apps.get_model(label)._base_manager.values_list(name, flat=True)
        )
    }


def test_every_text_column_is_either_cleared_or_free():
    assert text_columns() == cleared() ^ free()


@pytest.mark.django_db(transaction=True)
def test_no_free_column_takes_a_sessions_words_and_the_others_give_them_up(admin, model_server):
    marked = spread_marker(admin, model_server, ruled=True)
    assert len(holding := holding_the_marker()) > 30
    assert holding <= cleared()
    for one in marked:
        erase_session(one, by=COMMAND_LINE)
    assert holding_the_marker() == set()
