"""A chat's posts as this game's lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from turnlog import ChatPost, InputError, Look, PostedRoll, fold
from turnlog.chats import (
    STAND_IN,
    Attempt,
    Scribe,
    attacks_in,
    dice_of,
    line_for,
    named_within,
    pasted,
    write,
)
from turnlog_srd5.book import DAMAGE_TYPES
from turnlog_srd5.checks import ABILITIES, SKILLS, USUAL_DC
from turnlog_srd5.classes import class_levels
from turnlog_srd5.deeds import deeds_of, kinds_of_step

UNKNOWN_HP = 999
_HEALING = re.compile(r"(?P<label>[^-]*: )-(?P<dice>.+) = `?-(?P<total>\d+)`?")
_SCALED = re.compile(r"(?P<label>[^(]*: )\((?P<dice>.+)\) [/*] 2 = `?(?P<total>\d+)`?")
_HIGHER_SLOTS = tuple(f"level={each}" for each in range(2, 10))


def _skill(roll: PostedRoll) -> str:
    name = fold(roll.label).replace(" ", "-").removeprefix("animal-")
    return ABILITIES.get(name) or (name if name in SKILLS else "")


def _arm_name(post: ChatPost, roll: PostedRoll) -> str:
    return " ".join(re.findall(r"[\w+'-]+", post.using or roll.label)) or "Attack"


def _has_a_d20(roll: PostedRoll) -> bool:
    return any(sides == 20 for _, sides in dice_of(roll).pools)


def _as_it_was_rolled(roll: PostedRoll) -> PostedRoll:
    """Avrae writes healing as negative damage, and halves or doubles damage in the roll. The rules do both here."""
    found = _HEALING.fullmatch(roll.text) or _SCALED.fullmatch(roll.text)
    if not found or roll.purpose not in ("damage", "healing"):
        return roll
    is_healing = found.re is _HEALING
    dice = found["dice"].replace(" - ", " + ") if is_healing else found["dice"]
    with suppress(InputError):
        total = int(found["total"]) if is_healing else dice_of(PostedRoll(f"{dice} = {found['total']}")).worked_out
        if total is not None:
            return roll._replace(
                text=f"{found['label']}{dice} = {total}", purpose="healing" if is_healing else "damage"
            )
    return roll


def _with_second_dice_joined(rolls: list[PostedRoll]) -> tuple[PostedRoll, ...]:
    """On a forum, the second d20 is a roll of its own, labelled as advantage or disadvantage."""
    joined: list[PostedRoll] = []
    for roll in rolls:
        best = {"advantage": max, "disadvantage": min}.get(fold(roll.label))
        first, second = dice_of(joined[-1] if joined else roll), dice_of(roll)
        if best and joined and first.pools == second.pools == ((1, 20),) and first.adds == second.adds:
            faces = (first.total - first.adds, second.total - second.adds)
            text = f"2d20k{'h' if best is max else 'l'}1 {faces} {first.adds:+} = {best(faces) + first.adds}"
            joined[-1] = joined[-1]._replace(text=text)
        else:
            joined.append(roll)
    return tuple(joined)


class FifthEditionScribe(Scribe):
    stand_in_fields = f"ac=0 hp={UNKNOWN_HP}999"
    rules_of_position = ("srd5.reach", "srd5.cover")

    def understood(self, post: ChatPost) -> ChatPost:
        def with_a_purpose(roll: PostedRoll, following: PostedRoll | None) -> PostedRoll:
            if roll.purpose == "attack" and "sneak" in fold(roll.label) and not _has_a_d20(roll):
                return roll._replace(purpose="damage")
            if roll.purpose or not _has_a_d20(roll):
                return roll
            if _skill(roll):
                return roll._replace(purpose="check")
            is_an_attack = roll.target or (roll.label and following and following.purpose == "damage")
            is_a_second_die = any(each.purpose == "attack" and _has_a_d20(each) for each in post.rolls)
            return roll._replace(purpose="attack") if is_an_attack and not (post.using or is_a_second_die) else roll

        post = post._replace(rolls=_with_second_dice_joined([*map(_as_it_was_rolled, post.rolls)]))
        return post._replace(rolls=tuple(map(with_a_purpose, post.rolls, (*post.rolls[1:], None))))

    def implied(self, actor: str, side: str, posts: Sequence[ChatPost]) -> Iterable[str]:
        """Their first roll of each kind gives its bonus, so that a later one with another stands out."""
        own = [post for post in posts if post.actor == actor]
        stats, saves = {"hp": UNKNOWN_HP}, dict[str, int]()
        for post, roll in ((each, one) for each in posts for one in each.rolls):
            if roll.purpose == "save" and (roll.target or post.actor) == actor and _skill(roll) in ABILITIES:
                saves.setdefault(_skill(roll), dice_of(roll).adds)
            elif post.actor == actor and roll.purpose == "initiative":
                stats.setdefault("initiative-bonus", dice_of(roll).adds)
            elif post.actor == actor and roll.purpose == "check" and (skill := _skill(roll)):
                stats.setdefault(skill, 10 + 2 * dice_of(roll).adds if skill in ABILITIES else dice_of(roll).adds)
        blows = [each for post in posts for each in post.rolls if each.purpose == "attack" and each.target == actor]
        hits = [dice_of(each).total for each in blows if each.succeeds]
        misses = [dice_of(each).total + 1 for each in blows if each.succeeds is False]
        stats["ac"] = max(min(hits, default=max((10, *misses))), 0)
        fields = " ".join(f"{name}={value}" for name, value in stats.items())
        yield f"add {write(actor)} side={side} {fields}" + (f" saves={write(saves)}" if saves else "")
        yield from _arms(actor, own)

    def attempts(self, look: Look, post: ChatPost) -> Iterator[Attempt]:
        actor, known = post.actor, [each.name for each in deeds_of(look, post.actor)]
        first = next((each.label for each in post.rolls[:1] if not _has_a_d20(each)), "")
        used = named_within(post.using or first, known)
        heals = any(each.name == used and "heal" in kinds_of_step(each.ability) for each in deeds_of(look, actor))
        yield from self._casting(post, used, heals) if used else ()
        for roll, damage in attacks_in(post):
            arm = named_within(_arm_name(post, roll), known) or (_arm_name(post, roll) if post.using else "")
            target, using = write(roll.target or STAND_IN), arm and f"using={write(arm)}"
            line = line_for(actor, "attack", target, using, *self._luck(roll), pasted(roll))
            if damage:
                yield Attempt(f"{line} {pasted(damage, 'damage')}", (roll, damage), _unstated(look, actor))
            yield Attempt(line, (roll,))
        for roll in post.rolls:
            words = {
                "initiative": ("initiative",),
                "death-save": ("death-save",),
                "check": ("check", _skill(roll), "" if roll.dc is None else f"dc={roll.dc}"),
                "save": ("save", _skill(roll), f"dc={USUAL_DC if roll.dc is None else roll.dc}"),
            }.get(roll.purpose)
            if words and (_skill(roll) or not words[1:]):
                roller = roll.target if roll.purpose == "save" and roll.target else actor
                yield Attempt(line_for(roller, *words, *self._luck(roll), pasted(roll)), (roll,))

    def _casting(self, post: ChatPost, name: str, heals: bool) -> Iterator[Attempt]:
        """One line for a spell or a feature, with each target's save and the damage that was rolled for all."""
        if any(each.purpose == "attack" for each in post.rolls):
            return
        saves = [each for each in post.rolls if each.purpose == "save" and each.target]
        amounts = [
            each for each in post.rolls if each.purpose in ("damage", "healing") or not (post.using or _has_a_d20(each))
        ]
        reports = [pasted(each, f"save.{write(each.target)}") for each in saves]
        targets = post.targets or tuple(dict.fromkeys(each.target for each in post.rolls if each.target))
        line = line_for(post.actor, "cast", write(name), f"on={write(targets)}" if targets else "", *reports)
        last = [pasted(each, "healing" if heals else "damage") for each in amounts[:1]]
        yield Attempt(" ".join((line, *last)), (*saves, *amounts[:1]), _HIGHER_SLOTS)

    def _luck(self, roll: PostedRoll) -> Iterator[str]:
        """A chat does not show what gave advantage, so it is as posted. With no sheet, so are added dice."""
        dice = dice_of(roll)
        if (2, 20) in dice.pools:
            yield "disadvantage=yes" if "kl" in dice.formula else "advantage=yes"
        added = "".join(re.findall(r"[-+]\d*d(?!20)\d+", dice.formula.replace(" ", "")))
        if self.trusts_posts and added:
            yield f"bonus={added.removeprefix('+')}"


def _unstated(look: Look, actor: str) -> tuple[str, ...]:
    """What could account for an attack's damage. A chat does not show the ally who allows a Sneak Attack."""
    rogue = class_levels(look, actor).get("rogue", 0)
    return ("two-handed=yes", *[f"extra={(rogue + 1) // 2}d6"] * bool(rogue))


def _arms(actor: str, posts: Sequence[ChatPost]) -> Iterator[str]:
    arms: dict[str, dict[str, object]] = {}
    for post in posts:
        for roll, damage in attacks_in(post):
            arm = arms.setdefault(_arm_name(post, roll), {"to-hit": dice_of(roll).adds})
            if damage and "damage" not in arm:
                arm |= _damage(damage, is_critical=dice_of(roll).total - dice_of(roll).adds == 20)
        saves = [each for each in post.rolls if each.purpose == "save" and each.dc and _skill(each)]
        damage = next((each for each in post.rolls if each.purpose == "damage"), None)
        if post.using and saves and damage:
            saved = {"save": _skill(saves[0]), "dc": saves[0].dc, "half": "/ 2" in post.text}
            arms.setdefault(_arm_name(post, damage), saved | _damage(damage, False))
    for name, values in arms.items():
        fields = " ".join(f"{field}={write(value)}" for field, value in ({"damage": 0} | values).items())
        yield f"arm {write(actor)} {write(name)} {fields}"


def _damage(roll: PostedRoll, is_critical: bool) -> dict[str, object]:
    formula = re.sub(r"\[.*?\]|\s", "", dice_of(roll).formula)
    if is_critical and all(count % 2 == 0 for count, _ in dice_of(roll).pools):
        formula = re.sub(r"(\d+)(?=d)", lambda count: str(int(count[1]) // 2), formula)
    kind = next((each for each in DAMAGE_TYPES if each in fold(f"{roll.label} {roll.text}")), None)
    return {"damage": formula} | ({"type": kind} if kind else {})
