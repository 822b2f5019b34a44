"""Running a notebook with papermill, unless it has already run with this code, data and these parameters."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import joblib
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from tonelib.cache import PACKAGE, cache_folder, code_digest, folder_digest
from tonelib.errors import InputError
from tonelib.files import replacing
from tonelib.parameters import WITHOUT_EFFECT, Parameters, default
from tonelib.publishing.markup import escape
from tonelib.publishing.project import Project


class Runner:
    def __init__(self, project: Project, params: Parameters, data_digest: str) -> None:
        self.project, self.params, self.data_digest = project, params, data_digest
        self.shipped = [folder_digest(PACKAGE / folder) for folder in ("data", "models")]

    def _given(self, name: str) -> dict[str, Any]:
        """Parameters left at their default are left to the notebook's own cell, which its owner may have edited."""
        values = self.params.model_dump(mode="json")
        changed = [key for key in values if getattr(self.params, key) != getattr(default, key)]
        return {key: values[key] for key in self.project.declared(name) if key in changed}

    def _place(self, name: str) -> Path:
        given = {key: value for key, value in self._given(name).items() if key not in WITHOUT_EFFECT}
        data = self.data_digest if "corpus" in self.project.declared(name) else ""
        key = repr((code_digest(self.project.source(name)), code_digest(Path(__file__)), given, data, self.shipped))
        return cache_folder() / "notebooks" / f"{name}-{joblib.hash(key, 'sha1')}.ipynb"

    def finished(self, name: str) -> NotebookNode | None:
        with suppress(FileNotFoundError, nbformat.reader.NotJSONError):
            notebook = nbformat.read(self._place(name), as_version=4)
            # A corpus that the notebook names itself is not in the key, and may have changed.
            return None if {"corpus", "second_corpus"} & set(self.own_settings(notebook)) else notebook
        return None

    def own_settings(self, notebook: NotebookNode) -> dict[str, Any]:
        """Values that were written into a notebook's parameters cell, in place of the defaults."""
        values = self.params.model_dump(mode="json")
        used: dict[str, Any] = next(
            (record["used"] for record, _ in records(notebook) if record["type"] == "parameters"), {}
        )
        return {name: value for name, value in used.items() if value != values[name]}

    def run(self, name: str, failed: Path) -> NotebookNode:
        """The executed notebook. One that fails is left at `failed`, for reading."""
        import papermill
        from jupyter_client.kernelspec import KernelSpecManager
        from jupyter_client.manager import AsyncKernelManager

        place, source = self._place(name), self.project.notebook(name)
        # With no folders to search, the kernel is this Python, whichever kernels the user has installed.
        kernels = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        with TemporaryDirectory() as folder:
            path = Path(folder) / f"{name}.ipynb"
            nbformat.write(source, path)
            try:
                notebook = papermill.execute_notebook(
                    path,
                    path,
                    self._given(name),
                    kernel_name="python3",
                    km=kernels,
                    cwd=self.project.source(name).parent,
                    progress_bar=False,
                    stderr_file=sys.stderr,
                    request_save_on_cell_execute=False,
                    extra_arguments=["--log-level=ERROR"],
                )
            except papermill.PapermillExecutionError as error:
                if error.ename != "NotEnoughData":
                    with replacing(failed) as scratch:
                        scratch.write_bytes(path.read_bytes())
                    raise InputError(
                        f"The notebook {name} failed: {error.ename}: {error.evalue}\nSee {failed}."
                    ) from None
                notebook = notice(source, f"This run has too little data for this chapter. {error.evalue}")
            finally:
                if kernels.has_kernel:
                    from jupyter_core.utils import run_sync

                    run_sync(kernels.shutdown_kernel)(now=False)
        _tidy(notebook)
        with replacing(place) as scratch:
            nbformat.write(notebook, scratch)
        return notebook


def _tidy(notebook: NotebookNode) -> None:
    """Drop progress bars, timings and this machine's paths."""
    notebook.metadata.pop("papermill", None)
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata.get("tags", [])}
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]


def notice(source: NotebookNode, message: str) -> NotebookNode:
    """A page with the notebook's title and a message in place of its content."""
    title = next(line for cell in source.cells for line in cell.source.splitlines() if line.startswith("# "))
    cell = new_markdown_cell(f"{title}\n\n{escape(message)}")
    return new_notebook(cells=[cell], metadata={"kernelspec": source.metadata["kernelspec"], "notice": message})


def records(notebook: NotebookNode) -> Iterator[tuple[dict[str, Any], NotebookNode]]:
    """What a `Page` showed: each record with its output."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if record := output.get("metadata", {}).get("tonelib"):
                yield record, output
