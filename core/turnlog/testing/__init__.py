"""Help for testing a ruleset."""

from turnlog.testing.conformance import Fault, Report, check_ruleset

__all__ = ["Fault", "Report", "check_ruleset"]
