"""The manual's examples run, its links lead somewhere, and the slow commands that it only shows exist."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import calsynth
from calsynth.cli.app import COMMANDS, build_app

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = MANUAL + sorted(
    page for folder in ("results", "instances", "benchmarks") for page in ROOT.glob(f"{folder}/**/*.md")
)
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, *languages):
    return [
        (language, re.sub(f"(?m)^{indent}", "", code))
        for indent, language, code in FENCE.findall(page.read_text("utf-8"))
        if language in languages
    ]


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def as_python(language, code):
    if language == "python":
        return code
    # ./run would build a second copy of what is being tested.
    script = re.sub(r"(?m)^(\./run|git clone|cd calsynth)\b.*", "", code)
    return f"__import__('subprocess').run(['sh', '-exc', {script!r}], check=True)\n"


@each([page for page in MANUAL if blocks(page, "sh", "python")])
def test_examples_run(page, tmp_path):
    """A page's blocks run in order in one directory, and its Python blocks share their variables."""
    work, launcher, script = tmp_path / "work", tmp_path / "calsynth", tmp_path / "page.py"
    work.mkdir()
    for folder in ("results", "instances"):
        if (ROOT / folder).is_dir():
            shutil.copytree(ROOT / folder, work / folder)
    launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m calsynth "$@"\n')
    launcher.chmod(0o755)
    script.write_text("\n".join(as_python(*block) for block in blocks(page, "sh", "python")), "utf-8")
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run([sys.executable, script], cwd=work, env=os.environ | {"PATH": path}, timeout=300, check=True)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each(PAGES)
def test_relative_links_resolve(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in re.findall(r"""(?:\]\(|(?:src|href)=")(?!\w+:)([^)"\s]+)""", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or target.suffix != ".md" or anchor in anchors(target), link


def shown_commands(page):
    """The arguments of each call of calsynth in the blocks that are not run, and through ./run."""
    for language, code in blocks(page, "console", "sh"):
        start = r"(?m)^\$ (.*)" if language == "console" else r"(?m)^(\./run .*)"
        for line in re.findall(start, code.replace("\\\n", " ")):
            for call in re.findall(
                r"""(?:^|[\s(])(?:calsynth|\./run) ((?:"[^"]*"|'[^']*'|\$\([^)]*\)|[^|;&<>)#])*)""", line
            ):
                if (words := shlex.split(call)) and words[0] not in ("test", "lint"):
                    yield words


def unknown_words(words):
    command = build_app(words)
    while hasattr(command, "commands") and words and not words[0].startswith("-"):
        if words[0] not in command.commands:
            return words[:1]
        command, words = command.commands[words[0]], words[1:]
    flags = {"-h", "--help", *(flag for option in command.params for flag in option.opts + option.secondary_opts)}
    return [word for word in words if re.match("--?[a-z]", word) and word.partition("=")[0] not in flags]


@each(PAGES)
def test_shown_commands_exist(page):
    for words in shown_commands(page):
        assert not unknown_words(words), f"calsynth {shlex.join(words)}"


def test_a_wrong_command_or_flag_would_be_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```console\n$ time calsynth count --json \\\n  --pieces=7 | jq -r .total\n$ ./run sovle\n```\n")
    assert [unknown_words(words) for words in shown_commands(page)] == [["--pieces=7"], ["sovle"]]


def test_the_python_page_has_every_public_name_and_a_function_for_every_command():
    text = prose(ROOT / "docs/python.md")
    assert set(calsynth.__all__) <= set(re.findall(r"`(\w+)[`(]", text))
    assert set(re.findall(r"`(\w+)\([^)]", text)) - {"str"} <= set(calsynth.__all__)
    assert set(re.findall(r"(?m)^\| `([a-z -]+)` \| `\w+\(", text)) == set(COMMANDS)
