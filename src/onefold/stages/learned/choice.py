"""Deciding whether a learned matcher keeps its stored fit, and fitting it if not."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol, TypeVar

from onefold.matchers.learned.fit import Fit
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.teaching import Labels
from onefold.progress import log
from onefold.records import Records
from onefold.settings import EntityType, LearnedMatcher
from onefold.stages.learned.fit_rows import OutdatedFit, StoredFit, settings_digest
from onefold.stages.learned.judged import Judged

MOST_UNSEEN_SHARE = 0.2


class Survey(Protocol):
    """Today's profiles, with a stored fit's frequencies or else with their own."""

    def unseen_share(self, fit: Fit) -> float: ...

    def population_of(self, records: Records) -> Population: ...

    def make_fit(self, judged: Labels | None) -> Fit: ...


Surveyed = TypeVar("Surveyed", bound=Survey)


@dataclass(frozen=True)
class FitChoice:
    entity_type: EntityType
    matcher: LearnedMatcher
    stored: StoredFit | OutdatedFit | None
    is_refit_wanted: bool
    judged: Judged

    def make(
        self, survey: Callable[[Fit | None], Surveyed]
    ) -> tuple[Surveyed, StoredFit]:
        title = self.entity_type.title_of(self.matcher)
        digest = settings_digest(self.entity_type, self.matcher)
        if self.is_refit_wanted:
            reason = "onefold_refit is set"
        elif self.stored is None:
            reason = "it has no stored fit"
        elif isinstance(self.stored, OutdatedFit):
            reason = (
                f"its stored fit, of format {self.stored.format_version}, is that of an "
                "earlier model. Groups may move, and ids pass on by the usual rules"
            )
        elif self.stored.settings_digest != digest:
            reason = "its settings changed"
        else:
            today = survey(self.stored.fit)
            unseen = today.unseen_share(self.stored.fit)
            if unseen <= MOST_UNSEEN_SHARE:
                log.info(
                    "%s keeps its fit of %s.",
                    title,
                    f"{self.stored.fitted_at:%Y-%m-%d}",
                )
                return today, self.stored
            del today
            reason = f"{unseen:.0%} of its records are new or changed"

        log.info("%s is being fitted, because %s.", title, reason)
        today = survey(None)
        fit = today.make_fit(self.judged.labels(today.population_of))
        return today, StoredFit(fit, digest, datetime.now(UTC).replace(tzinfo=None))
