"""From an edit in the studio to its painted answer, against the command that gives the same."""

import shutil
import statistics
import subprocess
import sys

from measure import python_process
from playwright.sync_api import sync_playwright

EDITS = 40
# The clock stops in the frame after the one that shows the new answer.
WATCH = """() => {
    window.took = new Promise((resolve) => {
        let began;
        addEventListener("pointerup", (event) => { began = event.timeStamp; }, { once: true });
        const painted = () => setTimeout(() => resolve(performance.now() - began));
        new MutationObserver((_, observer) => {
            observer.disconnect();
            requestAnimationFrame(painted);
        }).observe(document.querySelector(".headline"), { childList: true, subtree: true });
    });
}"""


def edit_times(address: str) -> list[float]:
    """Drags a ladder's top to and fro on the classic board, for two players."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        page.wait_for_selector(".headline")
        ends, times = [page.locator(f'[data-square="{square}"]') for square in (84, 85)], []
        for _ in range(EDITS):
            page.evaluate(WATCH)
            ends[0].drag_to(ends[1])
            times.append(page.evaluate("window.took"))
            ends.reverse()
        return times


def main() -> None:
    command = [sys.executable, "-m", "dicewalk", "studio", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
        try:
            times = edit_times(studio.stdout.readline().split()[-1])
        finally:
            studio.terminate()
    whole = min(python_process(*command[1:3], "race", "analyze", "--players", "2") for _ in "123")
    median = statistics.median(times)
    print(f"an edit: median {median:.0f} ms, slowest {max(times):.0f} ms")
    print(f"the command: {1000 * whole.seconds:.0f} ms, or {1000 * whole.seconds / median:.0f} x")


if __name__ == "__main__":
    main()
