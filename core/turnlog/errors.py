"""Errors, by whose fault they are: the user's, the file's or a plugin's."""


class TurnlogError(Exception):
    """Anything that turnlog can explain in a message."""

    exit_status = 2


class InputError(TurnlogError, ValueError):
    """A line, value or file that cannot be used."""


class NotAllowedError(InputError):
    """A line that is past the rights of whoever posted it."""


class LimitError(InputError):
    """Input that is past one of the stated limits."""


class ScriptError(InputError):
    """Every faulty line of a script, each as `file:line: message`."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class IllegalPostsError(InputError):
    """Adopting a what-if would make later posts illegal. `records` holds their numbers."""

    exit_status = 1

    def __init__(self, message: str, records: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.records = records


class RulesetError(TurnlogError):
    """A ruleset is missing, wrongly declared, or cannot be stacked with another."""


class ForgottenStat(RulesetError):
    """A log holds a stat that no ruleset has any longer. Whoever knows the log's versions can say more."""

    def __init__(self, stat: str) -> None:
        super().__init__(f'the log holds the stat "{stat}", which its rulesets no longer have')
        self.stat = stat


class PluginError(TurnlogError):
    """A ruleset's code raised an exception. The action was rolled back."""

    exit_status = 3


class DamagedLogError(TurnlogError):
    """A log is torn or has been altered."""

    exit_status = 1


class StalePostError(TurnlogError):
    """Someone else acted since the record that a post answered."""

    exit_status = 1


class FailedScriptError(TurnlogError):
    """A script played to its end, but an `expect` failed or a refusal was not expected."""

    exit_status = 1


class UnreportedError(TurnlogError):
    """The work was done and saved, but its result could not be printed."""

    exit_status = 4


class OutOfTime(BaseException):
    """Raised by a server's meter in the midst of work. No handler in a ruleset or a bot may catch it."""


class TurnlogWarning(UserWarning):
    """Something that turnlog put right by itself, and that the user should know of."""
