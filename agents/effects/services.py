"""What a command does to something elsewhere: a web address, a cloud, a cluster or a code host."""

import re
from dataclasses import replace

from agents.effects.action import Action, Effect
from agents.effects.languages import request_action
from agents.effects.options import Arguments, split_arguments
from agents.effects.verbs import ALSO_NOUNS, EFFECTS
from agents.english import words

SERVICES = words("aws az docker gcloud gh glab helm kubectl service systemctl terraform")

_WHERE = words("-n -R --context --kubeconfig --namespace --profile --project --region --repo")
_CURL_BODIES = words("""
    -d -F -T --data --data-binary --data-raw --data-urlencode --form --form-string --json --upload-file
""")
_CURL_VALUED = _CURL_BODIES | words("-A -b -c -D -e -H -m -o -u -w -x -X --header --request")
_API_FIELDS = words("-f -F --field --input --raw-field")
# The parts of GitHub's and GitLab's REST routes that take a post, and what a post there does.
_POSTS = {
    "replies": ("answer", "review comment"),
    "comments": ("post", "comment"),
    "notes": ("post", "comment"),
    "reviews": ("post", "review"),
    "pulls": ("create", "pull request"),
    "issues": ("create", "issue"),
}
_NUMBERED = re.compile(r"\b(pulls|issues|merge_requests)/(\d{1,9})\b")
_NUMBERED_AS = {"pulls": "PR", "issues": "issue", "merge_requests": "MR"}


def service_action(program: str, arguments: list[str]) -> Action:
    """The action of a service's CLI: `kubectl delete pod`, `gh pr create`, `aws ec2 terminate-instances`."""
    area = "github" if program == "gh" else program
    given = split_arguments(arguments, _WHERE | {"-X", "--method"})
    # GraphQL is posted whether it reads or writes.
    if program in ("gh", "glab") and given.operands[:1] == ["api"] and "graphql" not in given.operands:
        return _api_action(given, area)
    said = [word for operand in given.operands[:3] for word in operand[:60].split("-")]
    for position, word in enumerate(said):
        verb = {"rm": "remove", "rmi": "remove", "cp": "copy"}.get(word, word)
        if verb in ("ps", "logs", "status", "plan", "images", "top", "checks"):
            return Action(Effect.READS, "check", verb, area)
        if verb in EFFECTS and not (verb in ALSO_NOUNS and EFFECTS.keys() & said[position + 1 :]):
            near = said[position - 1] if program in ("gh", "glab") else "".join(said[position + 1 :][:1])
            known = {"pr": "pull request", "mr": "merge request"}.get(near, near)
            named = near.isalpha() and program in ("aws", "gh", "glab", "kubectl")
            return Action(EFFECTS[verb], verb, known if named else "resources", area)
    return Action(Effect.UNKNOWN, "run", "a command", area)


def _api_action(given: Arguments, area: str) -> Action:
    action = request_action(_method(given, "-X", "--method", bodies=_API_FIELDS), f"://{area}")
    route = next((operand for operand in given.operands if "/" in operand), "")
    if action.effect is Effect.SENDS and (post := _POSTS.get(route.rpartition("/")[2])):
        action = replace(action, verb=post[0], object=post[1])
    numbered = _NUMBERED.search(route)
    return replace(action, target=f"{_NUMBERED_AS[numbered[1]]} {numbered[2]}") if numbered else action


def curl_action(arguments: list[str]) -> Action:
    given = split_arguments(arguments, _CURL_VALUED)
    bodies = frozenset() if given.has("-G", "--get") else _CURL_BODIES
    return request_action(_method(given, "-X", "--request", bodies=bodies), _address(arguments))


def wget_action(arguments: list[str]) -> Action:
    given = split_arguments(arguments, {"--method"})
    method = _method(given, "--method", bodies=words("--post-data --post-file"))
    return request_action(method, _address(arguments))


def _method(given: Arguments, *options: str, bodies: frozenset[str]) -> str:
    return given.value(*options) or ("POST" if given.has(*bodies) else "GET")


def _address(arguments: list[str]) -> str:
    return next((argument for argument in arguments if "://" in argument[:10]), "")
