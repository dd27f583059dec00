"""Claims and their verdicts as a list, which reads on a phone as a table would not."""

from collections.abc import Iterable, Mapping
from urllib.parse import quote

from IPython.display import Markdown, display

from evidence_tutorial.experiments.shared.claims import NOT_REPRODUCED, VERDICTS, Claim
from evidence_tutorial.notebook.figures import id_attribute
from evidence_tutorial.notebook.prose import as_text

_MARKS = dict(zip(VERDICTS, "✓✗○", strict=True))
# In the tag, since Jupyter has no style sheet of ours. The tint suits any background.
_FAILED = (
    'class="book-claim failed" style="border-left: 6px solid #d55e00; '
    'background-color: rgba(213, 94, 0, 0.1); padding: 0.5em 0.75em; margin: 1em 0"'
)


def show_claims(claims: Iterable[Claim], *, chapter: str = "") -> None:
    """Show each claim with its verdict, both values, the rule and any note.

    One that is not reproduced is set in a box. A link can point to a claim's id.

    Parameters
    ----------
    claims : iterable of Claim
    chapter : str, optional
        The relative path of the page that has their passages. By default, this page.
    """
    display(Markdown("\n\n".join(_entry(claim, chapter) for claim in claims)))


def show_failures(chapters: Mapping[str, Iterable[Claim]]) -> None:
    """List the claims that are not reproduced, a line each, under their titles.

    Each links to its entry, which `show_claims` must put on the same page.
    """
    lists = []
    for title, claims in chapters.items():
        failed = [claim for claim in claims if claim.verdict == NOT_REPRODUCED]
        if lines := [f"- [{as_text(c.claim)}](#{quote(c.id)})" for c in failed]:
            heading = f"**{_MARKS[NOT_REPRODUCED]} {as_text(title)}**"
            lists.append("\n".join([heading, "", *lines]))
    text = "\n\n".join(lists)
    display(Markdown(f"<div {_FAILED}>\n\n{text}\n\n</div>" if lists else "None."))


def _entry(claim: Claim, chapter: str) -> str:
    failed = claim.verdict == NOT_REPRODUCED
    look = _FAILED if failed else 'class="book-claim"'
    verdict = f"**{_MARKS[claim.verdict]} {claim.standing.capitalize()}.**"
    link = f"[{'Why not' if failed else 'Discussion'}]({chapter}#{claim.passage})"
    lines = [
        f"<div {look}{id_attribute(claim.id)}>\n",
        f"{verdict} {as_text(claim.claim)} {link if claim.passage else ''}\n",
        f"- *Published:* {as_text(claim.published)}",
        f"- *Ours:* {as_text(claim.ours)}",
        f"- *Rule ([{as_text(claim.id)}](#{quote(claim.id)})):* {as_text(claim.rule)}",
        *([f"- *Note:* {as_text(claim.note)}"] if claim.note else []),
        "\n</div>",
    ]
    return "\n".join(lines)
