"""What abilities can modify in this game, and the facts that their conditions can read there."""

from turnlog import Data, Name
from turnlog_srd5.book import rules

LUCK = {"advantage": "the roll has advantage", "disadvantage": "it has disadvantage"}
D20 = LUCK | {"reroll": "a d20 that shows this or less is rolled again, once", "lowest": "a lower face counts as this"}


class Swing(Data):
    """One attack."""

    attacker: Name
    target: Name
    name: str = ""
    weapon: bool = True
    spell: bool = False
    melee: bool = True
    ranged: bool = False
    feet: int = 0
    close: bool = True
    ability: str = ""
    properties: tuple[str, ...] = ()
    two_handed: bool = False
    offhand: bool = False
    opportunity: bool = False
    magical: bool = False
    charged: int = 0


class Dealing(Data):
    """One roll of damage, by `attacker`, whether or not it comes of an attack."""

    attacker: Name
    target: Name
    name: str
    type: str
    attack: bool = False
    weapon: bool = False
    spell: bool = False
    spell_level: int = 0
    school: str = ""
    melee: bool = False
    ranged: bool = False
    ability: str = ""
    properties: tuple[str, ...] = ()
    two_handed: bool = False
    offhand: bool = False
    critical: bool = False


class Suffering(Data):
    """Damage of one type that is about to be taken."""

    target: Name
    source: Name | None
    type: str
    magical: bool
    attack: bool = False
    spell: bool = False
    material: str = ""


class SaveFacts(Data):
    """One saving throw. `against` has the effects and the types of damage that it would spare them."""

    actor: Name
    source: Name | None = None
    ability: str = ""
    save_dc: int = 0
    name: str = ""
    against: tuple[str, ...] = ()
    magical: bool = False
    spell: bool = False
    spell_level: int = 0
    school: str = ""
    half: bool = False
    to_concentrate: bool = False
    allies_before: int = 0


class CheckFacts(Data):
    actor: Name
    skill: str
    ability: str
    trained: bool


class Healing(Data):
    source: Name
    target: Name
    name: str
    spell: bool
    spell_slot: int


class Afflicting(Data):
    target: Name
    source: Name | None
    condition: str
    name: str = ""
    magical: bool = False


class Acting(Data):
    """`name` is a verb such as dash, or the name of an attack, a spell or the like."""

    actor: Name
    name: str
    takes: str
    attack: bool = False
    spell: bool = False
    spell_level: int = 0
    kind: str = ""
    target: Name | None = None
    properties: tuple[str, ...] = ()


class Casting(Data):
    actor: Name
    target: Name | None
    name: str
    spell_level: int
    school: str


class Wielding(Data):
    actor: Name
    name: str
    properties: tuple[str, ...]


class Moving(Data):
    actor: Name
    mode: str


class Seeing(Data):
    viewer: Name
    target: Name
    feet: int


class Building(Data):
    """`stat` is ac, speed, max-hp, attacks, darkvision, or a save such as save-wis."""

    actor: Name
    stat: str


class OfActor(Data):
    actor: Name


ATTACK_ROLL = rules.modifiable(
    "attack",
    Swing,
    "An attack roll.",
    rolled=True,
    options=D20
    | {
        "no-advantage": "it cannot have advantage",
        "senses": "an unseen target brings no disadvantage",
        "critical-on": "the lowest face that is a critical hit",
        "critical": "any hit is critical",
        "forbid": "it cannot be made",
    },
)
ARMOR_CLASS = rules.modifiable("ac", Swing, "Armor Class, against an attack.", about="target")
DAMAGE_ROLL = rules.modifiable(
    "damage",
    Dealing,
    "A roll of damage. What is added is of its first type.",
    rolled=True,
    options={
        "reroll": "its own dice that show this or less are rolled again, once",
        "extra-dice": "so many more of its first die are rolled",
        "maximize": "its dice all show their most",
    },
)
DAMAGE_TAKEN = rules.modifiable(
    "damage-taken",
    Suffering,
    "Damage of one type. Numbers change it before resistance does.",
    options={"resist": "it is halved", "immune": "none is taken", "vulnerable": "it is doubled", "absorb": "it heals"},
)
SAVING_THROW = rules.modifiable(
    "save",
    SaveFacts,
    "A saving throw. A death save is of the ability death.",
    rolled=True,
    options=D20
    | {
        "fail": "it fails unrolled",
        "succeed": "it succeeds unrolled",
        "spare": "it succeeds unrolled, and no damage is taken",
        "evasion": "where it would halve damage, none is taken on a success and half on a failure",
        "half": "a success takes half damage, and not none",
    },
)
ABILITY_CHECK = rules.modifiable(
    "check",
    CheckFacts,
    "An ability check. Initiative is one, of the skill initiative.",
    rolled=True,
    options=D20 | {"total-at-least": "a lower total counts as this"},
)
HEALING = rules.modifiable(
    "healing",
    Healing,
    "Hit points that an ability restores.",
    options={"maximize": "its dice all show their most", "forbid": "none are regained"},
)
CONDITION_TAKEN = rules.modifiable(
    "condition",
    Afflicting,
    "A condition or other effect that is about to begin. Death without damage is the condition slain.",
    options={"immune": "it does not"},
)
ACTION = rules.modifiable(
    "action",
    Acting,
    "Spending an action, a bonus action or a reaction.",
    options={
        "bonus": "it may be a bonus action",
        "quicken": "it is a bonus action",
        "free": "it takes nothing",
        "forbid": "it cannot be done",
    },
)
SPELL = rules.modifiable(
    "spell",
    Casting,
    "The casting of a spell. For `immune`, it is asked about each target.",
    options={
        "immune": "the target is untouched by it",
        "subtle": "no one can react to it",
        "distant": "its range is doubled, and touch is 30 feet",
        "twinned": "it may have two targets, if it has one",
    },
)
WEAPON = rules.modifiable(
    "weapon",
    Wielding,
    "A character's weapon or unarmed strike.",
    options={
        "ability": "this ability may be used for it",
        "die": "its damage die has at least so many sides",
        "magical": "it is magical",
        "proficient": "they are proficient with it",
    },
)
ATTACKS = rules.modifiable("attacks", OfActor, "How many attacks one Attack action holds.")
SPEED = rules.modifiable("speed", Moving, "Feet in a turn, in the mode walk, fly, swim, climb or burrow.")
MOVEMENT = rules.modifiable(
    "movement",
    Moving,
    "How someone moves.",
    options={
        "unhindered": "no ground is difficult",
        "sure-footed": "only ground that magic makes so is difficult",
        "unprovoking": "no opportunity attack is provoked",
        "passes": "opponents can be passed through",
        "shares": "they and others can stop in each other's squares",
        "passes-larger": "larger opponents can",
        "hover": "they do not fall",
        "hides-behind": "a larger creature in the way is enough to hide behind",
    },
)
SIGHT = rules.modifiable(
    "sight",
    Seeing,
    "Whether the viewer sees the target.",
    options={
        "invisible": "being invisible is no bar",
        "dark": "nor is darkness",
        "magical-dark": "nor is any darkness, even magical",
        "unseen": "the target is not seen",
    },
)
AREA = rules.modifiable(
    "area",
    OfActor,
    'What an area is like, with as = "inside".',
    options={
        "difficult": "its ground is difficult",
        "fog": "nothing is seen in or through it",
        "darkness": "it is magically dark",
        "light": "it is lit: 'dim', 'bright' or 'sunlight'",
        "silence": "no spell with a verbal component is cast in it",
    },
)
SHEET = rules.modifiable("sheet", Building, "A stat, as a class or a race works it out. One that was typed is kept.")
