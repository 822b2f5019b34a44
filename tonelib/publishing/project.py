"""The book's sources: where they are, and which notebooks make which part."""

import ast
import shutil
from dataclasses import dataclass
from pathlib import Path

import jupytext
import yaml
from nbformat import NotebookNode

from tonelib.cache import PACKAGE
from tonelib.corpus import read_text
from tonelib.errors import InputError

SOURCES = ("book", "notebooks", "_config.yml", "_toc.yml")


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def find(cls) -> "Project":
        """The current folder if it holds a book's sources; else the checkout's, or the copy in the package."""
        places = (Path.cwd(), PACKAGE.parent, PACKAGE / "project")
        return cls(next(place for place in places if all((place / name).exists() for name in SOURCES)))

    def toc(self) -> dict:
        path = self.root / "_toc.yml"
        try:
            toc = yaml.safe_load(read_text(path))
            [(part["chapters"][0], [chapter["file"] for chapter in part["chapters"]]) for part in toc["parts"]]
        except (yaml.YAMLError, LookupError, TypeError) as error:
            raise InputError(f"{path} must have `parts`, each with `chapters` that name a `file`: {error}") from None
        return toc

    def parts(self) -> dict[str, list[str]]:
        """Each part's notebooks, in the order of `_toc.yml`. A part is named after its first page."""
        pages = ([Path(chapter["file"]) for chapter in part["chapters"]] for part in self.toc()["parts"])
        return {
            files[0].stem: notebooks
            for files in pages
            if (notebooks := [file.stem for file in files if file.parent.name == "notebooks"])
        }

    def source(self, name: str) -> Path:
        return self.root / "notebooks" / f"{name}.py"

    def notebook(self, name: str) -> NotebookNode:
        path = self.source(name)
        try:
            ast.parse(path.read_bytes())
        except SyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.msg}. It must be Python, saved as UTF-8.") from None
        return jupytext.reads(read_text(path), "py:percent")

    def declared(self, name: str) -> list[str]:
        """The names that a notebook's `parameters` cell sets."""
        cells = [cell for cell in self.notebook(name).cells if "parameters" in cell.metadata.get("tags", [])]
        if not cells:
            raise InputError(f'{self.source(name)} has no parameters cell. Start one with # %% tags=["parameters"].')
        names = (node for node in ast.walk(ast.parse(cells[0].source)) if isinstance(node, ast.Name))
        return [node.id for node in names if isinstance(node.ctx, ast.Store)]

    def copy_to(self, folder: Path) -> None:
        if taken := [name for name in SOURCES if (folder / name).exists()]:
            raise InputError(f"{folder / taken[0]} exists, and would be overwritten. Choose an empty folder.")
        unwanted = shutil.ignore_patterns("__pycache__", ".*", "*.ipynb")
        folder.mkdir(parents=True, exist_ok=True)
        for name in SOURCES:
            if (self.root / name).is_dir():
                shutil.copytree(self.root / name, folder / name, ignore=unwanted, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(self.root / name, folder / name)
