"""What makes a run the run that it is: its settings by name, and the checksums of its data."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from typing import Any

from diacritizer.errors import DiacritizerError

#: These change how fast a run goes, and not what it learns.
_INCIDENTAL = ("threads", "layers")
_MOST_NAMED = 4


@dataclass(frozen=True)
class Identity:
    #: By dotted names, such as `training.epochs`. The values are as JSON holds them.
    settings: dict[str, Any]
    #: By the name of each corpus or file.
    checksums: dict[str, str]
    #: A stored identity lacks the settings that were added after it. It ran as if they had these values.
    defaults: dict[str, Any] = field(default_factory=dict, compare=False)

    def as_dict(self) -> dict[str, Any]:
        return {"settings": self.settings, "checksums": self.checksums}

    def require_same(self, stored: "Identity", what: str, ignored: tuple[str, ...] = ()) -> None:
        """Raise a DiacritizerError that names what has changed, if anything has. `what` names the stored run."""
        settings = [
            name
            for name in stored.settings | self.settings
            if stored.settings.get(name, self.defaults.get(name)) != self.settings.get(name)
            and name.rpartition(".")[2] not in _INCIDENTAL + ignored
        ]
        data = [
            name for name in stored.checksums | self.checksums if stored.checksums.get(name) != self.checksums.get(name)
        ]
        for kind, names in (("settings", settings), ("data", data)):
            if names:
                listed = ", ".join(names[:_MOST_NAMED]) + " and more" * (len(names) > _MOST_NAMED)
                raise DiacritizerError(
                    f"{what} was made with other {kind}: {listed} changed. Restore that, or name another folder."
                )


def flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """
    >>> dict(flattened({"seed": 0, "data": {"words": (1, 2)}}))
    {'seed': 0, 'data.words': [1, 2]}
    """
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, list(value) if isinstance(value, tuple) else value


def defaults_of(settings: Any) -> dict[str, Any]:
    """The default of each field of a dataclass. Where a field holds other dataclasses, theirs."""
    if isinstance(settings, dict):
        return {key: defaults_of(value) for key, value in settings.items() if is_dataclass(value)}
    values = {one.name: (getattr(settings, one.name), one.default) for one in fields(settings)}
    return {
        name: defaults_of(value) if is_dataclass(value) or default is MISSING else default
        for name, (value, default) in values.items()
    }
