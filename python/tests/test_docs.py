"""The manual's Python examples run, one after another, as they stand."""

import re
import shutil

from conftest import EXAMPLE, ROOT


def test_the_examples(corpus, folder):
    shutil.copytree(EXAMPLE, "examples")
    shutil.copytree(corpus, folder, dirs_exist_ok=True)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    names = {}
    for block in blocks:
        # Only a Slurm cluster could run that one.
        code = compile(block, "python.md", "exec")
        if "SLURMCluster" not in block:
            exec(code, names)  # noqa: S102
    assert len(blocks) >= 4 and names["findings"].log10_lr > 0
