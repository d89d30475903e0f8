"""Help for testing a ruleset."""

from turnlog.testing.conformance import check_ruleset
from turnlog.testing.report import Fault, Report

__all__ = ["Fault", "Report", "check_ruleset"]
