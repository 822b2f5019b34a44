import re
from pathlib import Path

import pytest

EXAMPLE = re.compile(r"^```(bash|python)\n(.*?)^```", re.M | re.S)
PAGES = sorted((Path(__file__).parents[2] / "book/manual").glob("*.md"))


@pytest.mark.parametrize("page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=lambda page: page.stem)
def test_the_examples_run(page, desk, shell):
    for language, code in EXAMPLE.findall(page.read_text("utf-8")):
        shell(code if language == "bash" else f"python - <<'END'\n{code}END", desk)
