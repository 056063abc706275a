"""Runs a client's sections in the order in which they are defined."""

import traceback


def section(work):
    print("==", work.__name__.replace("_", " "), flush=True)
    try:
        work()
    except Exception:
        print("FAILED", traceback.format_exc(limit=-2))
