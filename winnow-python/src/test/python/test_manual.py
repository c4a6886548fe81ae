"""Runs the examples in docs/."""

import re
from pathlib import Path

from langchain_core.embeddings import DeterministicFakeEmbedding
from llama_index.core import MockEmbedding

DOCS = Path(__file__).parents[4] / "docs"

# The tests have no network to fetch the guide's model from. This stands in for it, and knows only a text's letters.
LETTER_COUNTS = """
import numpy as np

class SentenceTransformer:
    def __init__(self, name): ...

    def encode(self, texts):
        if isinstance(texts, str):
            return np.bincount(list(texts.encode()), minlength=384).astype("float32")
        return np.array([self.encode(text) for text in texts])
"""


def examples(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_manual_prints_what_its_comments_say(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {"embeddings": DeterministicFakeEmbedding(size=8), "embed_model": MockEmbedding(8)}
    for example in examples("python.md"):
        exec(example, names)
        assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", example)
    assert "manuals" in names


def test_the_readme_prints_what_its_comment_says(tmp_path, output_of):
    (program,) = examples("../README.md")
    assert output_of(program) == "[2]\n"


def test_the_guide_finds_a_code_in_one_subfolder_and_follows_changes(tmp_path, output_of):
    (tmp_path / "sentence_transformers.py").write_text(LETTER_COUNTS)
    pumps, valves = tmp_path / "manuals/pumps", tmp_path / "manuals/valves"
    pumps.mkdir(parents=True)
    valves.mkdir()
    (pumps / "empty.md").touch()
    (pumps / "p1.md").write_text("Which dose means what?\n\nERR_4012: the inlet is dry.\n\nOil it.\n")
    (valves / "v1.md").write_text("What does ERR_4012 mean?")
    (program,) = examples("guide.md")
    arguments = ["manuals", "pumps", "Explain ERR_4012"]

    assert output_of(program, *arguments).splitlines()[0] == "pumps/p1.md#1: ERR_4012: the inlet is dry."
    (pumps / "p1.md").write_text("Withdrawn.")
    assert output_of(program, *arguments) == "pumps/p1.md#0: Withdrawn.\n"
