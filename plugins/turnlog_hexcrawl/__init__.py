"""Wilderness travel by watches: Justin Alexander's hexcrawl for D&D 5th edition."""

import turnlog
from turnlog_hexcrawl.book import rules
from turnlog_hexcrawl.bots import tactics  # noqa: F401 (importing registers its handlers)
from turnlog_hexcrawl.camp.rest import Nap
from turnlog_hexcrawl.camp.supplies import Ration
from turnlog_hexcrawl.encounters.fights import Fight
from turnlog_hexcrawl.encounters.wandering import AddWandering
from turnlog_hexcrawl.land.atlas import LayHex, LayRegion
from turnlog_hexcrawl.land.locations import KeyLocation
from turnlog_hexcrawl.land.routes import LayRoute
from turnlog_hexcrawl.land.terrain import DefineTerrain
from turnlog_hexcrawl.land.weather import DefineCondition, SetWeather
from turnlog_hexcrawl.maps.loading import LoadMap
from turnlog_hexcrawl.page import cards, scene  # noqa: F401
from turnlog_hexcrawl.party.duties import TakeDuty
from turnlog_hexcrawl.party.expedition import FormExpedition
from turnlog_hexcrawl.party.status import AskExpedition
from turnlog_hexcrawl.party.watch import RollMoment
from turnlog_hexcrawl.travel.journey import Camp, Orient, Rest, Travel
from turnlog_hexcrawl.travel.speed import DefinePace
from turnlog_hexcrawl.travel.tracks import DefineGround, LayTracks
from turnlog_hexcrawl.travel.trailblazing import PassSeason, Search

__all__ = [
    "AddWandering",
    "AskExpedition",
    "Camp",
    "DefineCondition",
    "DefineGround",
    "DefinePace",
    "DefineTerrain",
    "Fight",
    "FormExpedition",
    "KeyLocation",
    "LayHex",
    "LayRegion",
    "LayRoute",
    "LayTracks",
    "LoadMap",
    "Nap",
    "Orient",
    "PassSeason",
    "Ration",
    "Rest",
    "RollMoment",
    "Search",
    "SetWeather",
    "TakeDuty",
    "Travel",
    "rules",
]


@turnlog.hookimpl
def turnlog_ruleset() -> turnlog.Ruleset:
    return rules
