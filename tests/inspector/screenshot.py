#!/usr/bin/env python3
"""Usage: screenshot.py 'ADDRESS#entity=ID_OR_SEARCH' OUT.png"""

import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True

from web_driver import Browser  # noqa: E402

if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    browser = Browser()
    try:
        browser.open(sys.argv[1])
        browser.element("#entity h1, #systems tr")
        time.sleep(2)  # The lines of the templates come later, if there are any.
        browser.screenshot(Path(sys.argv[2]))
    finally:
        browser.close()
