class ReadError(Exception):
    """A file that cannot be read. The message names the cause and the remedy."""


class UnclearColumns(ReadError):
    """A table whose columns a person has to name."""

    def __init__(self, message: str, header: list[str], rows: list[list[str]], guess: dict[str, int]) -> None:
        super().__init__(message)
        self.header = header
        self.rows = rows  # the first few, for a preview
        self.guess = guess  # field: column index
