"""A chat's posts as this game's lines."""

import re
from collections.abc import Iterable, Iterator, Sequence

from turnlog import ChatPost, Look, PostedRoll, fold
from turnlog.chats import STAND_IN, Attempt, Scribe, attacks_in, dice_of, line_for, named_within, pasted, write
from turnlog_srd5.book import DAMAGE_TYPES
from turnlog_srd5.checks import ABILITIES, SKILLS, USUAL_DC
from turnlog_srd5.deeds import deeds_of

UNKNOWN_HP = 999


def _skill(roll: PostedRoll) -> str:
    name = fold(roll.label).replace(" ", "-").removeprefix("animal-")
    return ABILITIES.get(name) or (name if name in SKILLS else "")


def _arm_name(post: ChatPost, roll: PostedRoll) -> str:
    return " ".join(re.findall(r"[\w+'-]+", post.using or roll.label)) or "Attack"


class FifthEditionScribe(Scribe):
    stand_in_fields = f"ac=0 hp={UNKNOWN_HP}999"
    rules_of_position = ("srd5.reach", "srd5.cover")

    def understood(self, post: ChatPost) -> ChatPost:
        def with_a_purpose(roll: PostedRoll, following: PostedRoll | None) -> PostedRoll:
            if roll.purpose or all(sides != 20 for _, sides in dice_of(roll).pools):
                return roll
            if _skill(roll):
                return roll._replace(purpose="check")
            is_an_attack = roll.target or (roll.label and following and following.purpose == "damage")
            is_a_second_die = any(each.purpose == "attack" for each in post.rolls)
            return roll._replace(purpose="attack") if is_an_attack and not (post.using or is_a_second_die) else roll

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
        used = named_within(post.using, known)
        yield from self._casting(post, used) if used else ()
        for roll, damage in attacks_in(post):
            arm = named_within(_arm_name(post, roll), known) or (_arm_name(post, roll) if post.using else "")
            target, using = write(roll.target or STAND_IN), arm and f"using={write(arm)}"
            line = line_for(actor, "attack", target, using, *self._luck(roll), pasted(roll))
            if damage:
                yield Attempt(f"{line} {pasted(damage, 'damage')}", (roll, damage))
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

    def _casting(self, post: ChatPost, name: str) -> Iterator[Attempt]:
        """One line for a spell or a feature, with each target's save and the damage that was rolled for all."""
        if any(each.purpose == "attack" for each in post.rolls):
            return
        saves = [each for each in post.rolls if each.purpose == "save" and each.target]
        amounts = [each for each in post.rolls if each.purpose in ("damage", "healing")]
        is_healing = any(each.purpose == "healing" or dice_of(each).total < 0 for each in amounts)
        reports = [pasted(each, f"save.{write(each.target)}") for each in saves]
        reports += [pasted(each, "healing" if is_healing else "damage") for each in amounts[:1]]
        targets = post.targets or tuple(dict.fromkeys(each.target for each in post.rolls if each.target))
        line = line_for(post.actor, "cast", write(name), f"on={write(targets)}" if targets else "", *reports)
        yield Attempt(line, (*saves, *amounts[:1]))

    def _luck(self, roll: PostedRoll) -> Iterator[str]:
        """With no sheet to say otherwise, advantage and added dice are as they were posted."""
        dice = dice_of(roll)
        if self.trusts_posts and (2, 20) in dice.pools:
            yield "disadvantage=yes" if "kl" in dice.formula else "advantage=yes"
        added = "".join(re.findall(r"[-+]\d*d(?!20)\d+", dice.formula.replace(" ", "")))
        if self.trusts_posts and added:
            yield f"bonus={added.removeprefix('+')}"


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
