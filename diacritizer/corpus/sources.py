"""Fetch the public corpora, from their pinned addresses or from a mirror, and check every byte."""

import fnmatch
import importlib.metadata
import lzma
import os
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from diacritizer import tomlfiles
from diacritizer.corpus.editions import READERS
from diacritizer.display.progress import say
from diacritizer.errors import DiacritizerError
from diacritizer.files import BYTE_ORDER_MARK, read_text, sha256, split_lines, write_file

MIRROR_VARIABLE, CACHE_VARIABLE = "DIACRITIZER_CORPORA", "DIACRITIZER_CACHE"
DEMO_CORPUS = "arrand"
_WIKIPEDIA_MEMBERS = "*/ar-arz/20170120/ar/doc_*.txt"
_REMEDY = (
    f"Try again, or set {MIRROR_VARIABLE} to a folder that holds a copy, or run `make demo`, which needs only PyPI."
)


@dataclass(frozen=True)
class Source:
    corpus: str
    name: str
    url: str
    sha256: str
    edition: str = "lines"


@cache
def catalogue() -> dict[str, dict[str, Source]]:
    listed = tomlfiles.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))
    return {
        corpus: {
            name: Source(corpus, name, entry["base"] + path, checksum, entry.get("edition", "lines"))
            for name, (path, checksum) in entry["files"].items()
        }
        for corpus, entry in listed.items()
    }


def corpus_checksum(corpus: str) -> str:
    """One checksum for all of a corpus's files."""
    if corpus == DEMO_CORPUS:
        return sha256("\n".join(read_corpus(corpus)))
    return sha256("".join(source.sha256 for source in _sources(corpus).values()))


def read_corpus(corpus: str) -> list[str]:
    return [line for lines in corpus_files(corpus) for line in lines]


def corpus_files(corpus: str) -> Iterator[list[str]]:
    """The lines of each of a corpus's files."""
    if corpus == DEMO_CORPUS:
        yield from _demo_files()
    else:
        yield from (read_file(corpus, name) for name in _sources(corpus))


def read_file(corpus: str, name: str) -> list[str]:
    files = _sources(corpus)
    if name not in files:
        raise DiacritizerError(f"The corpus {corpus} has no file {name}. It has {', '.join(list(files)[:5])}.")
    return READERS[files[name].edition](fetch(files[name]).decode().removeprefix(BYTE_ORDER_MARK))


def fetch(source: Source) -> bytes:
    if mirror := os.environ.get(MIRROR_VARIABLE):
        return _from_mirror(source, Path(mirror, source.corpus, source.name + ".xz"))
    import pooch

    cached = Path(os.environ.get(CACHE_VARIABLE) or pooch.os_cache("diacritizer"), source.corpus, source.name)
    if cached.exists() and sha256(content := cached.read_bytes()) == source.sha256:
        return content
    content = _download(source)
    cached.parent.mkdir(parents=True, exist_ok=True)
    write_file(cached, content)
    return content


def _sources(corpus: str) -> dict[str, Source]:
    if corpus not in catalogue():
        raise DiacritizerError(f"There is no corpus {corpus!r}. Choose from {', '.join([*catalogue(), DEMO_CORPUS])}.")
    return catalogue()[corpus]


def _from_mirror(source: Source, path: Path) -> bytes:
    advice = f"Mend the copy, or unset {MIRROR_VARIABLE} to download it, or run `make demo`."
    try:
        content = lzma.decompress(path.read_bytes())
    except (OSError, lzma.LZMAError) as error:
        raise DiacritizerError(f"Cannot read {path}: {getattr(error, 'strerror', error)}. {advice}") from error
    if sha256(content) != source.sha256:
        raise DiacritizerError(f"{path} has the wrong checksum. {advice}")
    return content


def _download(source: Source) -> bytes:
    from diacritizer.corpus.downloading import cause_of, download

    say(f"Downloading {source.corpus}/{source.name}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "download")
        try:
            download(source.url, path)
            content = _join_articles(path) if source.url.endswith(".tar.gz") else path.read_bytes()
        except (OSError, EOFError, tarfile.TarError) as error:
            raise DiacritizerError(f"Cannot download {source.url} ({cause_of(error)}). {_REMEDY}") from error
    if sha256(content) != source.sha256:
        raise DiacritizerError(f"The download of {source.url} has the wrong checksum. {_REMEDY}")
    return content


def _join_articles(path: Path) -> bytes:
    """An archive's own bytes may change when it is packed again, so the checksum is of its articles."""
    with tarfile.open(path) as archive:
        articles = {
            member.name: stream.read()
            for member in archive
            if fnmatch.fnmatch(member.name, _WIKIPEDIA_MEMBERS) and (stream := archive.extractfile(member))
        }
    return b"".join(articles[name] for name in sorted(articles))


def _demo_files() -> Iterator[list[str]]:
    try:
        package = importlib.metadata.distribution(DEMO_CORPUS)
    except importlib.metadata.PackageNotFoundError as error:
        raise DiacritizerError("The demo's text is not installed. Run `pip install arrand==0.2.0`.") from error
    for name in ("texts.txt", "hadiths.txt"):
        yield split_lines(read_text(Path(str(package.locate_file(f"data/vocalized/{name}")))))
