import os
import shutil
import subprocess
import sys

import pytest

from tests.service.examples import ROOT, aimed_at, examples

RUNNERS = {"sh": ["sh", "-c"], "python": [sys.executable, "-c"]}
CASES = {
    f"{language}-{number}": (language, *example)
    for language in RUNNERS
    for number, example in enumerate(examples(language), start=1)
}


@pytest.mark.parametrize(("language", "code", "printed"), CASES.values(), ids=CASES)
def test_an_example_prints_what_the_page_says(server, language, code, printed):
    if language == "sh" and not shutil.which("curl"):
        pytest.skip("curl is not installed")
    no_proxy = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    command = [*RUNNERS[language], aimed_at(server, code)]
    done = subprocess.run(command, cwd=ROOT, env=no_proxy, capture_output=True, text=True, check=False)
    assert done.stdout.strip() == printed, done.stderr
