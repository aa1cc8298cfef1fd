from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from observability.accounts.models import Token
from observability.accounts.tokens import create_token, revoke_token
from observability.dashboard.guards import admins_only
from observability.dashboard.links import back
from observability.dashboard.pages.settings.forms import NewTokenForm
from observability.dashboard.refusals import token_already_made
from observability.dashboard.requests import paged, person, posted


@admins_only
def tokens(request: HttpRequest) -> HttpResponse:
    form, secret = NewTokenForm(posted(request)), None
    if form.is_valid():
        if form.is_repeat(request):
            return token_already_made(request)
        secret = create_token(form.cleaned_data["name"], form.cleaned_data["agent"], by=person(request))
        form = NewTokenForm()
    found = Token.objects.select_related("agent").order_by("-pk")
    page = paged(request, found, 50)
    return render(request, "settings_tokens.html", {"page": page, "form": form, "secret": secret})


@admins_only
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    revoke_token(get_object_or_404(Token, pk=pk), by=person(request))
    messages.success(request, "The token no longer works.")
    return redirect(back(request, "connect"))
