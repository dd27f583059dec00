"""Claims and their verdicts as a list, which reads on a phone as a table would not."""

from collections.abc import Iterable

from IPython.display import Markdown, display

from evidence_tutorial.experiments.shared.claims import VERDICTS, Claim
from evidence_tutorial.notebook.prose import as_text

_MARKS = dict(zip(VERDICTS, "✓✗○", strict=True))


def show_claims(claims: Iterable[Claim], *, chapter: str = "") -> None:
    """Show each claim with its verdict, both values, the rule and any note.

    Each links to its passage in `chapter`, a relative path; by default, this page.
    """
    entries = [
        f"**{_MARKS[c.verdict]} {c.standing.capitalize()}.** {as_text(c.claim)}\n\n"
        f"- *Published:* {as_text(c.published)}\n"
        f"- *Ours:* {as_text(c.ours)}\n"
        f"- *Rule ({as_text(c.id)}):* {as_text(c.rule)}"
        + (f"\n- *Note:* {as_text(c.note)}" if c.note else "")
        + (f"\n- [Explanation]({chapter}#{c.passage})" if c.passage else "")
        for c in claims
    ]
    display(Markdown("\n\n".join(entries)))
