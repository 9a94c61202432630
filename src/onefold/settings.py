"""The shape of the settings.

The dbt package checks them and fills in every default before they arrive here.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Literal

from pydantic import BeforeValidator, TypeAdapter


def _as_synonyms(given: object) -> object:
    """The settings map a word to its other forms, of which it may have none."""
    if isinstance(given, dict):
        return [[word, *(others or ())] for word, others in given.items()]
    return given or ()


Synonyms = Annotated[tuple[tuple[str, ...], ...], BeforeValidator(_as_synonyms)]
"""Lists of words that are each a form of the list's first."""


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str
    unique: bool
    match: bool
    has_edges: bool
    exclude: tuple[str, ...]
    allow: tuple[str, ...]
    region: str | None = None
    format: str | None = None
    decimal_mark: str | None = None
    must_agree: bool = False
    limit: int | None = None
    region_attribute: str | None = None
    nicknames: Synonyms = ()
    abbreviations: Synonyms = ()
    legal_forms: Synonyms = ()


@dataclass(frozen=True)
class Source:
    name: str
    duplicate_free: bool
    events: bool


@dataclass(frozen=True)
class TargetField:
    field_name: str
    match_type: Literal[
        "exact", "fuzzy", "absolute", "relative", "offset", "granularity"
    ]
    weight: float
    on_missing: Literal["zero", "skip"]
    pair_substrings: bool
    pair_homophones: bool
    consider_term_frequency: bool
    offset: float
    offset_seconds: float
    granularity: Literal["Day", "Week", "Month", "Year"] | None


@dataclass(frozen=True)
class BaseMatcher:
    """Compares the sources in `left` with those in `right`, which may be the same.

    With `through`, it compares the clusters of that resolver instead of records.
    """

    name: str
    left: tuple[str, ...]
    right: tuple[str, ...]
    least_score: float
    through: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class IdentifiersMatcher(BaseMatcher):
    kind: Literal["identifiers"]
    attributes: tuple[str, ...]


@dataclass(frozen=True)
class CompositeMatcher(BaseMatcher):
    kind: Literal["composite"]
    target_fields: tuple[TargetField, ...]
    max_block_pairs: int
    max_block_matches: int

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(target.field_name for target in self.target_fields)

    @property
    def exact_names(self) -> list[str]:
        return [t.field_name for t in self.target_fields if t.match_type == "exact"]

    @property
    def weighted_fields(self) -> list[TargetField]:
        return [
            t for t in self.target_fields if t.match_type != "exact" and t.weight > 0
        ]

    @property
    def worded_names(self) -> list[str]:
        """The fields in which a word weighs by how many texts have it."""
        return [t.field_name for t in self.weighted_fields if t.consider_term_frequency]


@dataclass(frozen=True)
class LearnedMatcher(BaseMatcher):
    kind: Literal["learned"]
    attributes: tuple[str, ...]
    blocking_keys: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class ExternalMatcher(BaseMatcher):
    kind: Literal["external"]
    attributes: tuple[str, ...] = ()


Matcher = IdentifiersMatcher | CompositeMatcher | LearnedMatcher | ExternalMatcher


@dataclass(frozen=True)
class Resolver:
    """Each matcher has a least score, or None for its own threshold.

    The resolver weighs its `own_matchers`. `matchers` are all that its clusters rest
    on: also those of each resolver that its own go through.
    """

    name: str
    kind: Literal["components", "consensus"]
    own_matchers: dict[str, float | None]
    matchers: dict[str, float | None]


@dataclass(frozen=True)
class EntityType:
    name: str
    attributes: dict[str, Attribute]
    sources: dict[str, Source]
    matchers: dict[str, Matcher]
    resolvers: dict[str, Resolver]
    final_resolver: str
    group_key: str | None
    lookups: dict[str, Source] = field(default_factory=dict)
    """The sources that are matched against the entities, and change none."""

    def title_of(self, matcher: BaseMatcher) -> str:
        return f"Matcher '{matcher.name}' of '{self.name}'"

    @property
    def duplicate_free_sources(self) -> list[str]:
        return sorted(
            name for name, each in self.sources.items() if each.duplicate_free
        )

    @property
    def event_sources(self) -> list[str]:
        return [name for name, each in self.sources.items() if each.events]

    @property
    def compared_attributes(self) -> list[str]:
        """The attributes that scoring reads."""
        return sorted(
            {name for each in self.matchers.values() for name in each.attributes}
        )

    @property
    def unique_attributes(self) -> list[str]:
        return [each.name for each in self.attributes.values() if each.unique]

    @property
    def bounded_attributes(self) -> list[str]:
        """The attributes that resolving reads."""
        return [
            each.name
            for each in self.attributes.values()
            if each.unique or each.limit or each.name in self.tax_ids
        ]

    @property
    def tax_ids(self) -> set[str]:
        """Those that are matched on. Their country is known only as they are written."""
        return {
            each.name
            for each in self.attributes.values()
            if each.type == "tax_id" and each.match
        }

    @property
    def written_attributes(self) -> set[str]:
        """The attributes that are also needed as the source wrote them."""
        return self.tax_ids | {
            target.field_name
            for matcher in self.matchers.values()
            if matcher.kind == "composite"
            for target in matcher.target_fields
            if target.match_type == "fuzzy"
        }


@dataclass(frozen=True)
class Settings:
    entity_types: dict[str, EntityType]
    shard_size: int | None = None

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        return _settings_reader().validate_json(text)


@cache
def _settings_reader() -> TypeAdapter[Settings]:
    return TypeAdapter(Settings)
