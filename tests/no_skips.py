"""A pytest plugin for CI, which has everything installed: there, a skipped test is a failed one."""

import pytest


def _failed_if_skipped(report):
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"no skip is allowed here: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failed_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failed_if_skipped((yield))
