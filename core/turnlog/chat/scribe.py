"""Writing a post as lines. This way suits any game with the usual verbs, and a ruleset may subclass it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from turnlog.dice.pasted import read_post
from turnlog.kernel.look import Look
from turnlog.registry.readers import ChatPost, PostedRoll
from turnlog.schema.literals import quote, write
from turnlog.schema.names import fold

STAND_IN = "Someone"
"""The target of an attack whose post names none."""


class Attempt(NamedTuple):
    """A line that would account for some of a post's rolls. It is passed over if an earlier one has."""

    line: str
    rolls: tuple[PostedRoll, ...] = ()
    might_add: tuple[str, ...] = ()
    """Fields that a post may not state, such as a higher slot. The first that accounts for its dice is added."""


class Dice(NamedTuple):
    """What a post throws, without its faces."""

    formula: str
    adds: int
    total: int
    pools: tuple[tuple[int, int], ...]
    """How many dice of how many sides."""
    worked_out: int | None
    """What its own faces come to, whatever total it gives."""


def dice_of(roll: PostedRoll) -> Dice:
    post = read_post(roll.text)
    pools = tuple((each.count, each.sides) for each in post.expression.root.pools())
    return Dice(post.formula, post.expression.modifier, post.total, pools, post.worked_out)


def pasted(roll: PostedRoll, name: str = "") -> str:
    return f"paste{'.' * bool(name)}{name}={quote(roll.text)}"


def line_for(actor: str, verb: str, *words: str) -> str:
    return " ".join((f"{write(actor)}:", verb, *filter(None, words)))


class Scribe:
    """With `trusts_posts`, there are no sheets but those that the posts imply."""

    stand_in_fields = ""
    rules_of_position: tuple[str, ...] = ()
    """They are waived, since a chat does not say where anyone stood."""

    def __init__(self, trusts_posts: bool) -> None:
        self.trusts_posts = trusts_posts

    def understood(self, post: ChatPost) -> ChatPost:
        """The post, with a purpose for each roll whose label tells one in this game."""
        return post

    def implied(self, actor: str, side: str, posts: Sequence[ChatPost]) -> Iterable[str]:
        """The lines that add an actor, with what these posts show of them."""
        return [f"add {write(actor)} side={write(side)}"]

    def attempts(self, look: Look, post: ChatPost) -> Iterator[Attempt]:
        for roll, damage in attacks_in(post):
            target, arm = write(roll.target or STAND_IN), self.arm_of(look, post, roll)
            line = line_for(post.actor, "attack", target, arm and f"using={write(arm)}", pasted(roll))
            if damage:
                yield Attempt(f"{line} {pasted(damage, 'damage')}", (roll, damage))
            yield Attempt(line, (roll,))
        for roll in post.rolls:
            if roll.purpose == "initiative":
                yield Attempt(line_for(post.actor, "initiative", pasted(roll)), (roll,))
            elif roll.purpose == "check" and roll.label:
                yield Attempt(line_for(post.actor, "check", write(roll.label), pasted(roll)), (roll,))

    def arm_of(self, look: Look, post: ChatPost, roll: PostedRoll) -> str:
        return named_within(post.using or roll.label, [each.name for each in look.arms(post.actor)])


def attacks_in(post: ChatPost) -> Iterator[tuple[PostedRoll, PostedRoll | None]]:
    """Each attack roll, with the damage that follows it."""
    rolls = [each for each in post.rolls if each.purpose in ("attack", "damage")]
    for roll, following in zip(rolls, (*rolls[1:], None), strict=False):
        if roll.purpose == "attack":
            yield roll, following if following and following.purpose == "damage" else None


def named_within(words: str, names: Iterable[str]) -> str:
    """The name that these words are, or else the longest that they hold, as Greataxe in "Spike (Greataxe)"."""

    def parts(text: str) -> set[str]:
        return set("".join(each if each.isalnum() else " " for each in fold(text)).split())

    held = [each for each in names if parts(each) and parts(each) <= parts(words)]
    return max(held, key=lambda each: (fold(each) == fold(words), len(each)), default="")


def sides_of(posts: Sequence[ChatPost]) -> Mapping[str, str]:
    """Everyone whom the posts name. Whoever first attacks is of the party, and each target is on the other side."""
    sides: dict[str, str] = {}
    blows = [
        (post.actor, each.target) for post in posts for each in post.rolls if each.purpose == "attack" and each.target
    ]
    for actor, target in blows:
        sides.setdefault(actor, "foes" if sides.get(target) == "party" else "party")
        sides.setdefault(target, "foes" if sides[actor] == "party" else "party")
    acting = (post for post in posts if post.using or any(each.purpose for each in post.rolls))
    named = (name for post in acting for name in (post.actor, *(each.target for each in post.rolls)) if name)
    return {name: sides.get(name, "party") for name in named}
