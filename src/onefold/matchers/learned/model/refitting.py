"""Whether a stored fit still serves."""

from onefold.matchers.learned import priors
from onefold.matchers.learned.model.parameters import Fit
from onefold.matchers.learned.model.storage import settings_digest
from onefold.matchers.learned.values.profiles import Profiles
from onefold.primitives.arrays import is_in_sorted


def reason_to_refit(
    stored: Fit | int | None, profiles: Profiles, judgement_count: int
) -> str | None:
    if stored is None:
        return "it has no stored fit"
    if isinstance(stored, int):
        return (
            f"its stored fit, of format {stored}, is that of an earlier model. "
            "Groups may move, and ids pass on by the usual rules"
        )
    if stored.settings_digest != settings_digest(
        profiles.entity_type, profiles.matcher
    ):
        return "its settings changed"
    if (unseen := _unseen_share(stored, profiles)) > priors.MOST_UNSEEN_SHARE:
        return f"{unseen:.0%} of its records are new or changed"
    taught = stored.judgement_count
    enough = max(priors.LEAST_NEW_JUDGEMENTS, priors.NEW_JUDGEMENT_SHARE * taught)
    if stored.model.is_fitted and abs(judgement_count - taught) >= enough:
        return (
            f"it has {judgement_count:,} judgements to learn from, and had {taught:,}"
        )
    return None


def _unseen_share(fit: Fit, profiles: Profiles) -> float:
    """Among the profiles that the fit would remember, had it seen them."""
    seen, today = fit.lowest_profiles, profiles.lowest(priors.REMEMBERED_PROFILES)
    if len(seen) == priors.REMEMBERED_PROFILES:
        today = today[today <= seen[-1]]
    return float((~is_in_sorted(today, seen)).mean()) if len(today) else 0
