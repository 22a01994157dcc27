"""Each module has `settings`, which says what to run, and `tables`, which reads the records."""

from lingxi_core.evaluation.studies import (
    alternatives,
    copying,
    form,
    ladders,
    rhyme,
    samplers,
    searches,
    steering,
)

STUDIES = {
    "samplers": (samplers,),
    "rhyme": (rhyme,),
    "search": (searches, alternatives),
    "form": (form, steering, copying),
    "ladders": (ladders,),
}
