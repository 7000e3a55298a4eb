"""The one unit of all test timeouts."""

import os

PATIENCE = float(os.environ.get("TEST_PATIENCE", "20"))
"""Seconds to wait for something that should come at once. Only a failing test waits this long."""
