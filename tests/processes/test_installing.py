"""Onmission as it is installed, away from the checkout. It takes packages from the index."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.programs import program

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def uv(tmp_path):
    found = os.environ.get("UV") or program("uv", also_in=[CHECKOUT / ".tools/bin"])
    inherited = {key: value for key, value in os.environ.items() if key != "VIRTUAL_ENV"}
    env = inherited | {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    env["PATH"] = os.pathsep.join([str(Path(found).parent), env["PATH"]])

    def run(script, cwd=tmp_path):
        done = subprocess.run(script, shell=True, env=env, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def source(tmp_path):
    """A copy of the checkout, so that it can be removed once the package is made."""
    ignored = shutil.ignore_patterns(".venv", ".git", ".tools", ".env", ".*_cache", "__pycache__", "uv.lock")
    return shutil.copytree(CHECKOUT, tmp_path / "source", ignore=ignored)


@pytest.mark.parametrize(
    "script",
    [
        "uv build --quiet && uv tool install dist/*.whl",
        "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm All"
        ' && uv tool install "git+file://$PWD"',
    ],
    ids=["wheel", "git"],
)
def test_an_installed_onmission_serves_the_demo(script, uv, source, onmission, page):
    uv(script, source)
    shutil.rmtree(source)
    onmission.program = onmission.folder / "bin/onmission"
    page.goto(onmission.serve("--demo").link, wait_until="networkidle")
    expect(page.get_by_text("Demo data.")).to_be_visible()
    expect(page.locator(".shell")).to_have_css("display", "grid")
    page.goto(f"{onmission.url}/agents/support-desk/")
    expect(page.locator(".js-plotly-plot").first).to_be_visible()


def test_the_dockerfiles_commands_give_a_server(uv, source, onmission, tmp_path):
    """As plain processes, on the files that .dockerignore lets through."""
    dockerfile = (source / "Dockerfile").read_text()
    allowed = re.findall(r"^!(.+)", (source / ".dockerignore").read_text(), re.MULTILINE)
    context = tmp_path / "context"
    context.mkdir()
    for name in allowed:
        shutil.move(source / name, context)
    (install,) = re.findall(r"^RUN (uv .+)", dockerfile, re.MULTILINE)
    # Compiling every dependency takes a minute, and changes only how soon they load.
    uv(install.replace("/opt/onmission", str(tmp_path / "opt")).replace(" --compile-bytecode", ""), context)
    shutil.rmtree(context)
    onmission.program = tmp_path / "opt/bin/onmission"
    assert "/accounts/setup/" in onmission.serve().link


def test_the_tracers_wheel_reports_a_session_with_no_other_package(uv, source, onmission):
    uv("uv build --quiet --out-dir ../../dist", source / "sdk")
    shutil.rmtree(source)
    uv("uv venv --quiet agent && uv pip install --python agent dist/*.whl")
    assert uv("uv pip freeze --python agent").count("\n") == 1
    onmission.serve().make_token()
    (onmission.folder / "agent.py").write_text(
        "from onmission import Onmission\n"
        f"client = Onmission(url={onmission.url!r}, token={onmission.token!r}, agent='desk')\n"
        "with client.session() as session:\n"
        "    session.outcome('Refunded order A-1')\n"
    )
    uv("agent/bin/python agent.py")
    assert onmission.wait_until_scored()["sessions"] == 1
