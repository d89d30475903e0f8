"""Commands for the table in a browser: serve and seat."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from turnlog.cli.app import Plugins, app, json_option, log_argument, plugin_option
from turnlog.cli.output import complain, say, say_json
from turnlog.encounter import Encounter
from turnlog.errors import InputError
from turnlog.log.log import Log
from turnlog.schema.literals import split, unquote
from turnlog.schema.names import keyword
from turnlog.server import LOOPBACK
from turnlog.text.prose import Line


@app.command()
@log_argument
@click.option("--use", multiple=True, metavar="RULESET", help='Start a new log with it, as in "wod initiative=once".')
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="8000 if not given; 0 picks one."
)
@click.option("--host", default=LOOPBACK[0], metavar="H", help="Where to listen; by default, this computer only.")
@click.option("--url", metavar="U", help="The address that players open, if it is behind a proxy or has a name.")
@click.option("--trust-dice", is_flag=True, help="Let players report dice of their own.")
@click.option("--webhook", metavar="URL", envvar="TURNLOG_WEBHOOK", help="Post what all may see to a Discord webhook.")
@json_option
@plugin_option
def serve(
    log: Path,
    use: tuple[str, ...],
    port: int,
    host: str,
    url: str | None,
    trust_dice: bool,
    webhook: str | None,
    as_json: bool,
    plugins: Plugins,
) -> None:
    """Open a table in the browser, where players declare their own actions.

    It prints the GM's link. If LOG does not exist yet, the GM starts a game from the page. Ctrl-C stops it.
    """
    from turnlog.server.app import serve as listen
    from turnlog.server.table import Table

    if use and not log.exists():
        Encounter.from_text("\n".join(f"use {each}" for each in use), plugins=plugins).save(log)
    elif use and [keyword(each.split()[0]) for each in use if each.strip()] != [
        e.name for e in Log.read(log, indexed=True).schema.games
    ]:
        raise InputError(f"{log} already exists, and is a game of other rulesets; leave out --use to go on with it")

    def ready(address: str, token: str) -> None:
        if as_json:
            say_json({"url": address, "token": token})
        else:
            say(
                [Line("The table is open. This is the GM's link, so keep it to yourself:"), Line(f"{address}/#{token}")]
            )
        if host not in LOOPBACK and not address.startswith("https:"):
            complain("Without TLS, others on this network can read the links and take their seats.")
        if host in ("0.0.0.0", "::") and not url:
            complain("Give --url with this computer's address, so that players' links lead here.")
        sys.stdout.flush()

    with suppress(KeyboardInterrupt):
        listen(Table(log, plugins, trust_dice), host, port, url, webhook, ready)


@app.command()
@log_argument
@click.argument("name")
@click.option("--plays", metavar="A,B", help="The actors whom this player declares for.")
@click.option("--revoke", is_flag=True, help="Make the seat's link stop working.")
@json_option
@plugin_option
def seat(log: Path, name: str, plays: str | None, revoke: bool, as_json: bool, plugins: Plugins) -> None:
    """Give a player a seat at the table, and print their link.

    Doing it again for the same NAME replaces the link. It works while `serve` runs.
    """
    from turnlog.server.access import Access

    if revoke == (plays is not None):
        raise InputError("give either --plays A,B or --revoke")
    access = Access(log)
    if revoke:
        access.revoke(name)
        Encounter.open(log, plugins=plugins).unseat(name)
        say_json({"seat": name, "revoked": True}) if as_json else complain(f"{name}'s link no longer works.")
        return
    token = access.seat(
        name, [unquote(each.strip()) for each in split(plays or "", ",") if each.strip()], Log.read(log, indexed=True)
    )
    say_json({"seat": name, "token": token, "link": access.link(token)}) if as_json else print(access.link(token))
