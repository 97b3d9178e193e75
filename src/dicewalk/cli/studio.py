"""`dicewalk studio`."""

import webbrowser
from threading import Thread

from dicewalk.cli.output import Switch

DEFAULT_PORT = 8642


def studio(*, port: int = DEFAULT_PORT, no_browser: Switch = False) -> int:
    """Edit a race board, or enter a Monopoly game for advice, in your browser.

    It serves this computer alone, needs no network, and runs until Ctrl-C.

    Example: `dicewalk studio --port 9000`

    Parameters
    ----------
    port
        Where to listen. 0 takes any free port.
    no_browser
        Only print the address.
    """
    from dicewalk.studio.server import listen, serve

    with listen(port) as listener:
        address = "http://{}:{}/".format(*listener.getsockname())
        print(f"The studio is at {address}\nPress Ctrl-C to stop it.", flush=True)
        if not no_browser:  # A browser in the terminal would not return until it is closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve(listener)
    return 0
