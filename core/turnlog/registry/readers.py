"""What readers of other programs' files give, and the hooks through which they are asked."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.metadata import entry_points
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import pluggy

from turnlog.errors import RulesetError

if TYPE_CHECKING:
    from turnlog.registry.ruleset import Ruleset

hookimpl = pluggy.HookimplMarker("turnlog")
_hookspec = pluggy.HookspecMarker("turnlog")
_NOTHING: Mapping[str, Any] = MappingProxyType({})

Headings = Mapping[str, str | Callable[[Sequence[str]], str]]
"""The field that each heading stands for, or a function that tells it from the column's cells."""
Purpose = Literal["", "initiative", "attack", "damage", "healing", "save", "death-save", "check"]


class Character(NamedTuple):
    """A sheet from a file."""

    name: str
    fields: Mapping[str, Any]
    """Those of `add`."""
    arms: Mapping[str, Mapping[str, Any]] = _NOTHING
    notes: Mapping[str, str] = _NOTHING
    state: Mapping[str, Any] = _NOTHING
    """Fields that say how they stand now, such as wounds. A newer export leaves those as the game has them."""
    counters_left: Mapping[str, int] = _NOTHING
    remarks: tuple[str, ...] = ()


class PostedRoll(NamedTuple):
    text: str
    """As `paste=` takes it."""
    purpose: Purpose = ""
    label: str = ""
    """The skill, the ability or the type of damage; or else whatever words came with it."""
    target: str = ""
    """For a save, whoever makes it."""
    dc: int | None = None
    succeeds: bool | None = None
    """What the post says came of it."""


class ChatPost(NamedTuple):
    poster: str
    time: str
    text: str
    actor: str = ""
    using: str = ""
    """The weapon, the spell or the like."""
    is_spell: bool = False
    targets: tuple[str, ...] = ()
    rolls: tuple[PostedRoll, ...] = ()


class Chat(NamedTuple):
    format: str
    posts: Sequence[ChatPost]


class Hooks:
    """A reader returns None for a file that is not of its kind, and raises InputError for a faulty one that is."""

    @_hookspec
    def turnlog_ruleset(self) -> "Ruleset":
        """Returns the plugin's ruleset."""
        raise NotImplementedError

    @_hookspec
    def turnlog_abilities(self, rulesets: Sequence[str]) -> Iterable[Path]:
        """TOML files of abilities that `give` may take from, in a game of these rulesets."""
        raise NotImplementedError

    @_hookspec(firstresult=True)
    def turnlog_read_characters(self, data: Any, rulesets: Sequence[str]) -> Sequence[Character] | None:
        """The characters in a JSON file, for one of these rulesets."""

    @_hookspec(firstresult=True)
    def turnlog_read_chat(self, text: str) -> Chat | None:
        """The posts in a saved chat."""

    @_hookspec(firstresult=True)
    def turnlog_scribe(self, rulesets: Sequence[str]) -> Any:
        """The subclass of Scribe that writes a chat's posts as lines of one of these rulesets."""


def hooks_of(plugins: Iterable[object]) -> pluggy.HookRelay:
    """A later plugin is asked first."""
    manager = pluggy.PluginManager("turnlog")
    manager.add_hookspecs(Hooks)
    for plugin in dict.fromkeys(plugins):
        manager.register(plugin)
    manager.check_pending()
    return manager.hook


def readers(rulesets: Iterable["Ruleset"], *bundled: object) -> pluggy.HookRelay:
    """Those that are installed come first, then those of these rulesets' plugins."""
    try:
        installed = [point.load() for point in entry_points(group="turnlog.readers")]
        return hooks_of([*bundled, *(each.plugin for each in rulesets if each.plugin), *installed])
    except Exception as error:
        raise RulesetError(f"an installed reader cannot be loaded: {error}") from error
