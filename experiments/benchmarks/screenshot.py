"""Take the README's picture of the page: `python -m experiments.benchmarks.screenshot docs/proofreading.png`."""

from pathlib import Path

import click

from diacritizer.cli.main import run_command
from experiments.benchmarks.browser import chromium, open_file, served, wait_until_read

STORY = """الثعلب والغراب

وقف غراب على غصن شجرة عالية، وفي منقاره قطعة من الجبن. مر به ثعلب جائع، فأخذ يفكر في حيلة يحصل بها عليها.

قال الثعلب: ما أجمل ريشك أيها الغراب! لقد ذكر صوتك في مجلس الطيور، فهل تسمعني شيئا من غنائك؟

فتح الغراب منقاره ليغني، فسقطت قطعة الجبن. وهكذا خدع الغراب.
"""


@click.command()
@click.argument("picture", type=click.Path(dir_okay=False, path_type=Path))
def main(picture: Path) -> None:
    with served() as (url, _), chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 720}, locale="en")
        page.goto(url)
        open_file(page, "story.txt", STORY.encode())
        wait_until_read(page)
        for _word in range(2):
            page.keyboard.press("Enter")
            wait_until_read(page)
        page.screenshot(path=picture)


if __name__ == "__main__":
    run_command(main)
