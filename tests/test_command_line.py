"""What holds for every command."""

import shlex
import subprocess
import sys

import pytest

import dicewalk
from dicewalk.cli import commands

COMMANDS = [
    *(f"race {name}" for name in commands._RACE),
    *(f"monopoly {name}" for name in commands._MONOPOLY),
    *commands._GENERAL,
]


@pytest.mark.parametrize("command", ["", "race", "monopoly", *COMMANDS])
def test_help_has_an_example_and_fits_80_columns(cli, command):
    text = cli(f"{command} --help").out
    assert f"Example: dicewalk {command}" in text
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_in_help_is_a_valid_command(command):
    app = commands.build_app(command.split())
    for word in command.split():
        app = app[word]
    example = app.default_command.__doc__.split("Example: `dicewalk ")[1].split("`")[0]
    words = shlex.split(example.split(" > ")[0])
    function, _, _ = commands.build_app(words).parse_args(words)
    assert function is app.default_command


def test_version(cli):
    assert cli("--version").out.strip() == dicewalk.__version__


def test_bash_completes_commands_and_flags(cli, tmp_path):
    (tmp_path / "complete").write_text(cli("completion bash").out)

    def complete(*words):
        script = (
            f"source complete; COMP_WORDS=({shlex.join(words)}); COMP_CWORD={len(words) - 1}; "
            'COMP_LINE="${COMP_WORDS[*]}"; COMP_POINT=${#COMP_LINE}; '
            '$(complete -p dicewalk | sed "s/.*-F //; s/ .*//"); echo "${COMPREPLY[@]}"'
        )
        return subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True).stdout

    assert complete("dicewalk", "monopoly", "tour").split() == [b"tournament"]
    assert complete("dicewalk", "race", "analyze", "--exa").split() == [b"--exact"]


@pytest.mark.parametrize("command", ["race analyze --exact", "monopoly odds", "--help"])
def test_exact_commands_wait_for_no_compiler_or_plotter(command):
    script = (
        f"import sys; from dicewalk.cli import main; main({command.split()}); "
        "assert not {'numba', 'matplotlib'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
