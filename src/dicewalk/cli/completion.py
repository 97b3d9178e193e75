"""`dicewalk completion`."""

from typing import Literal

from dicewalk.cli.commands import build_app


def completion(shell: Literal["bash", "zsh", "fish", "powershell"], /) -> int:
    """Print a script that completes commands and flags in your shell.

    Load it from your shell's start-up file, and print it anew after an upgrade.

    Example: `dicewalk completion bash > ~/.dicewalk.bash`

    Parameters
    ----------
    shell
        The shell to write it for.
    """
    print(build_app([]).generate_completion(shell=shell))
    return 0
