"""What the API's requests and replies share."""

from typing import Annotated

from ninja import Schema
from pydantic import ConfigDict, Field, StringConstraints

# PostgreSQL cannot store the NUL character.
Text = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]


class Request(Schema):
    """A misspelt field is an error, since ignoring it would change how a review is screened."""

    model_config = ConfigDict(extra="forbid")


class Window(Schema):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**9)

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class Started(Schema):
    job: int
