"""What each request takes and gives. The OpenAPI description is made from these."""

from typing import Any

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, NonNegativeInt

from diacritizer.documents.reader import ReadOptions
from diacritizer.runtime.analysis import Word
from diacritizer.server.limits import MOST_ENTRIES
from diacritizer.server.proofreading import ReadPassage


class _Request(BaseModel):
    # A misspelt option must not pass for its default.
    model_config = ConfigDict(extra="forbid")


class Marking(_Request):
    """Which diacritics are written."""

    overwrite: bool = Field(False, description="Replace the diacritics that letters already have.")
    case_endings: bool = Field(True, description="False leaves the vowel off each word's last letter.")
    pausal: bool = Field(False, description="Give the spoken form before punctuation and line ends.")
    partial: bool = Field(False, description="Write only the diacritics that a reader needs.")
    words: list[str] = Field([], max_length=MOST_ENTRIES, description="Diacritized spellings to keep to.")

    def marking(self) -> dict[str, Any]:
        """The arguments for `Diacritizer.options`."""
        return self.model_dump(include={*Marking.model_fields, "fix_spelling"}, exclude_defaults=True)


class Reading(_Request):
    """What counts as prose."""

    format: str | None = Field(None, description="Such as html or srt. By default the name or the opening decides.")
    fields: list[str] = Field([], description="The columns, keys or elements to take, in a format that has them.")
    wrapped: bool | None = Field(None, description="True joins the lines of each paragraph, and false none.")

    def reading(self) -> ReadOptions:
        return ReadOptions.of(self.format, self.fields, self.wrapped)


class Applying(Marking, Reading):
    """The options of `diacritizer apply`."""

    fix_spelling: bool = Field(False, description="Also restore missing hamzas, ة and ي. This changes letters.")


class TextRequest(Applying):
    text: str = Field(examples=["ذهب الولد إلى المدرسة"])


class FileRequest(Reading):
    name: str = Field(description="Such as story.docx. Its extension gives the format. No file is opened by it.")
    encoding: str = Field("utf-8", description="That of a text format, such as cp1256. The result keeps it.")


class ConvertRequest(FileRequest, Applying):
    pass


class WriteRequest(FileRequest):
    content: Base64Bytes = Field(description="The file as it was read, in Base64.")
    passages: list[str] = Field(description="Every passage in order, with its parts joined and its new diacritics.")


class Passage(_Request):
    text: str
    settled: dict[NonNegativeInt, str] = Field({}, description="Chosen readings, by where each word starts in `text`.")
    before: str = Field("", description="For a part of a long passage: the words before it, read only as context.")
    after: str = Field("", description="Likewise the words after it.")


class PassagesRequest(Marking):
    passages: list[Passage]


class StemRequest(_Request):
    reading: str = Field(examples=["مِيلَانُو"])


class _Result(BaseModel):
    model: str = Field(description="The SHA-256 of the model's file.")


class Marked(_Result):
    marked: str


class Analyzed(Marked):
    text: str
    words: list[Word]


class AnalyzedPassages(_Result):
    passages: list[ReadPassage]


class Passages(BaseModel):
    format: str
    passages: list[list[str]] = Field(description="Each passage as its parts. Only a long one has several.")


class Stem(BaseModel):
    entry: str | None = Field(description="Null if a word list cannot leave this word's case vowel open.")


class About(_Result):
    version: str
    formats: list[str]
    largest_file: int = Field(description="In bytes.")


class Error(BaseModel):
    error: str = Field(description="The cause and, where there is one, the remedy.")
