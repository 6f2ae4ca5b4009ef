"""An apostrophe keeps a spreadsheet from running a CSV cell as a formula; reading takes it off again."""

import re

_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")


def guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
