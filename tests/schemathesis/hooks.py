"""Loaded into Schemathesis: sorts out false alarms, and says which operations never succeeded."""

import atexit
import os
import re

import schemathesis

INVALID_ACCEPTED, VALID_REJECTED = "ST201", "ST202"
PINNED = os.environ["PLANROOM_PINNED"].split()
# How the server refuses a value's form, as opposed to a rule that no schema can state.
MALFORMED = re.compile("is not valid:|not a valid|must be a UUID|starts with a letter or digit")

schemathesis.serializer.alias("text/markdown", "text/plain")
tried, succeeded = set(), set()


def is_listed(body):
    return isinstance(body, dict) and isinstance(body.get("allowance"), list)


@schemathesis.hook
def filter_failure(_context, failure, case, response):
    if failure.code == VALID_REJECTED:
        return response.status_code not in (400, 412, 413) or bool(MALFORMED.search(response.text))
    if failure.code == INVALID_ACCEPTED:
        # The bad value was never sent if a pinned one took its place.
        spoiled = re.search(r"`(\w+)` in path", failure.message)
        replaced = spoiled and case.path_parameters[spoiled[1]] in PINNED
        # Any value, once written out, is Markdown.
        markdown = case.media_type == "text/markdown"
        # serde also reads a nested object from the list of all its values, in their order.
        listed = "Incorrect type" in failure.message and is_listed(case.body)
        return not (replaced or markdown or listed or response.status_code in (412, 413))
    return True


@schemathesis.hook
def after_call(_context, case, response):
    tried.add(case.operation.label)
    if response.status_code < 400:
        succeeded.add(case.operation.label)


@atexit.register
def report():
    print(f"{len(succeeded)} of {len(tried)} operations succeeded at least once. The others:")
    print("".join(f"  {label}\n" for label in sorted(tried - succeeded)), end="")
