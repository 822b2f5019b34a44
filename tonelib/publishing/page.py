"""What a notebook shows. Each sentence, table and figure carries its numbers, which become results.json.

`kind` says how closely a number must reproduce on another machine; `tonelib.publishing.check` has the tolerances.
"""

import base64
import io
import math
import re
from collections.abc import Mapping
from contextlib import ExitStack
from string import Formatter
from typing import Any, Literal, cast

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from tonelib.parallel import using
from tonelib.parameters import WITHOUT_EFFECT, Parameters, checked
from tonelib.publishing.markup import escape, shown_table, unnamed

Kind = Literal["exact", "measured", "fitted", "selected", "path"]
_parallel = ExitStack()


class Declared:
    """The parameters in a notebook's `parameters` cell. The build takes these to be all that it depends on."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.__dict__.update(values)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"This notebook uses {name}: add `{name} = default.{name}` to its parameters cell.")


class Page:
    """Make one right after the parameters cell, as `Page(globals())`, and read parameters from `page.params`."""

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        given = {name: namespace[name] for name in _parameter_names(namespace)}
        params = checked(given)
        self.params = cast(Parameters, Declared({name: getattr(params, name) for name in given}))
        used = params.model_dump(mode="json", include=set(given), exclude=set(WITHOUT_EFFECT))
        _show({"text/markdown": ""}, type="parameters", used=used)
        _parallel.close()
        _parallel.enter_context(using(params.workers, params.cluster))

    def say(self, key: str, template: str, kind: Kind = "fitted", *, finding: bool = False, **values: Any) -> None:
        """Markdown with `{fields}` filled from `values`, whose text stays text. A finding goes to the front too."""
        text = _Filler().format(" ".join(template.split()), **values)
        _show({"text/markdown": text}, key=key, type="finding" if finding else "text", kind=kind, values=_flat(values))

    def table(
        self, key: str, table: pd.DataFrame, caption: str, kind: Kind = "fitted", *, digits: int = 1, links: str = ""
    ) -> None:
        """Columns `lower` and `upper` are shown as one interval. A long table sorts and filters.

        `links` names a column of figure keys, each shown as a link to that figure.
        """
        shown = shown_table(table, digits)
        data = {"text/html": f"<p><em>{caption}</em></p>" + shown.to_html(index=False)}
        about = {"caption": caption, "cells": [list(shown), *shown.to_numpy().tolist()], "links": links}
        records = table.reset_index(drop=unnamed(table)).to_json(orient="split", index=False)
        _show(data, key=key, type="table", kind=kind, values=_flat(table), records=records, **about)

    def figure(self, key: str, figure: Figure, caption: str, alt: str, data: Any = None, kind: Kind = "fitted") -> None:
        """`data` is what the figure plots, where no table has it. Markdown cells cite it as {numref}`fig-KEY`."""
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=170, metadata={"Software": None})
        shown = {"image/png": base64.b64encode(picture.getvalue()).decode(), "text/plain": alt}
        _show(shown, key=key, type="figure", kind=kind, values=_flat(data), caption=caption, alt=alt)
        _show({"text/markdown": f"*{caption}*"}, type="caption")

    def html(self, key: str, html: str, data: Any = None, kind: Kind = "measured") -> None:
        """Something to play or explore. The caller escapes any text from a corpus."""
        _show({"text/html": html}, key=key, type="html", kind=kind, values=_flat(data))


def _parameter_names(namespace: Mapping[str, Any]) -> list[str]:
    """The known parameters, and whatever papermill injected, so that a misspelt one is caught."""
    injected = next((cell for cell in namespace.get("In", []) if cell.startswith("# Parameters\n")), "")
    return [name for name in Parameters.model_fields if name in namespace] + re.findall(r"^(\w+) = ", injected, re.M)


class _Filler(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return escape(text) if isinstance(value, str) else text.replace("-", "−")


def _show(data: dict[str, str], **record: Any) -> None:
    record |= {field: " ".join(record[field].split()) for field in ("caption", "alt") if field in record}
    display(data, raw=True, metadata={"tonelib": record, "image/png": {"width": 660}})


def _flat(value: Any, path: tuple[str, ...] = ()) -> dict[str, Any]:
    """Plain numbers and text, each under the labels that lead to it."""
    if isinstance(value, pd.DataFrame):
        value = (
            dict(zip(value.index, value.to_dict("records"), strict=True))
            if value.index.is_unique
            else value.reset_index()
        )
        return _flat(value, path)
    if hasattr(value, "_asdict"):
        return _flat(value._asdict(), path)
    if isinstance(value, Mapping | pd.Series):
        labelled = (
            (tuple(map(str, label if isinstance(label, tuple) else [label])), item) for label, item in value.items()
        )
        return {key: leaf for label, item in labelled for key, leaf in _flat(item, path + label).items()}
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        value = round(value, 6) if math.isfinite(value) else None
    return {" | ".join(path): None if value is pd.NA else value} if path else {}
