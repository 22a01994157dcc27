"""Lingxi's Telegram front end. It never loads the model: workers write the poems."""

import sys

# httpx imports its command line where it can, and with it 5 MB of rich and pygments.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
