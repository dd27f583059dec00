"""Our error rates beside a published table, where both come from the same rows."""

from collections.abc import Iterable

import pandas as pd

from .claims import has_paper_rows
from .paper import title
from .wording import listed


def on_paper_rows(ours: pd.DataFrame) -> pd.DataFrame:
    """Keep the data sets, named by the index, whose test rows are the paper's own."""
    return ours.loc[list(filter(has_paper_rows, ours.index))]


def beside_published(ours: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """Put each row of `ours` under the `published` row of the same data set.

    Ours is left out if it was not measured `on_paper_rows`. The index names both the
    data set and the source, since a phone has no room for two columns of labels.
    """
    sources = {"paper": published, "ours": on_paper_rows(ours)}
    rows = {
        f"{title(name)}, {source}": table.loc[name]
        for name in published.index
        for source, table in sources.items()
        if name in table.index
    }
    return pd.DataFrame(rows).T.rename_axis("dataset")


def unfetched_note(names: Iterable[str], *, generated: bool = True) -> str:
    """Say which of `names` lack the paper's rows, or return "" if none does.

    `generated` is whether a fresh draw from Neal's rule stands in for his file.
    """
    missing = [name for name in names if not has_paper_rows(name)]
    notes = []
    if generated and "neal" in missing:
        missing.remove("neal")
        notes.append("Neal's rows have not been fetched, so generated ones stand in.")
    if missing:
        which = listed(map(title, missing))
        notes.append(f"We give no result on {which}, whose rows have not been fetched.")
    return " ".join(notes)
