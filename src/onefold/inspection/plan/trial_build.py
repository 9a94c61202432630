"""dbt's build as far as the ledger, and the verdict of each gate and of the guard."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import yaml

from onefold.inspection.invocation import PACKAGE
from onefold.inspection.phrases import counted
from onefold.inspection.project import Project
from onefold.inspection.warehouse import Row
from onefold.inspection.withholding import WITHHELD

GUARD = "the guard"
GUARD_REFUSAL = "nothing was committed."
# What a plan reads. Only the first comes after the ledger.
MODELS = (
    "onefold__memberships",
    "onefold__scores",
    "onefold__weights",
    "onefold__evidence",
)
MOST_DETAILS = 5
GATES = (
    "test_edge_quality_thresholds",
    "test_fit_is_sound",
    "test_distinction_compliance",
)


@dataclass(frozen=True)
class Verdict:
    """That of a gate, of the guard, or of any other test or model that does not pass."""

    name: str
    status: Literal["pass", "warn", "fail", "error"]
    details: list[str]

    @property
    def stops_the_build(self) -> bool:
        return self.status in ("fail", "error")


def trial_build(copy: Project, folder: Path) -> list[Verdict]:
    """Build the copy. A failed test or a refusal is noted and then overruled,
    so that the change behind it can be seen. An error ends the trial.
    """
    verdicts: dict[str, Verdict] = {}
    selection = [
        *(f"--select=+{name}" for name in MODELS),
        "--indirect-selection=cautious",
        *(f"--exclude={_selector(node)}" for node in nodes_outside(copy)),
    ]
    while True:
        results = copy.run_dbt(
            "build", *selection, "--no-fail-fast", f"--target-path={folder / 'target'}"
        )
        remaining = [each.node for each in results if each.status == "skipped"]
        for result in results:
            verdict = _verdict(copy, result)
            if verdict and verdict.name not in verdicts:
                verdicts[verdict.name] = verdict
                if verdict.name == GUARD and verdict.stops_the_build:
                    copy = _accepting_any_change(copy)
                    remaining.append(result.node)
        if not remaining or any(each.status == "error" for each in verdicts.values()):
            return sorted(verdicts.values(), key=_place)
        selection = [
            *(f"--select={_selector(node)}" for node in remaining),
            "--indirect-selection=empty",
        ]


def nodes_outside(copy: Project) -> list[Any]:
    """The user's models before the ledger that would write to a file or database with no copy."""
    manifest = copy.dbt.manifest
    copied = {name.lower() for name in (copy.database.stem, *copy.attached)}
    ancestors: set[str] = set()
    parents = {f"model.{PACKAGE}.{name}" for name in MODELS}
    while parents:
        ancestors |= parents
        parents = {
            parent
            for each in parents
            for parent in manifest.nodes[each].depends_on_nodes
            if parent in manifest.nodes
        } - ancestors
    return [
        node
        for node in map(manifest.nodes.get, sorted(ancestors))
        if node.config.materialized == "external"
        or (node.database.lower() not in copied and not node.is_ephemeral)
    ]


def _selector(node: Any) -> str:
    """A space or a comma would end a selector, so a wildcard stands for it."""
    name = re.sub(r"[^\w.]", "?", ".".join(node.fqn))
    return f"fqn:{name},resource_type:{node.resource_type}"


def _verdict(copy: Project, result: Any) -> Verdict | None:
    name, status = result.node.name, str(result.status)
    if status == "error":
        # dbt puts the place of an error around its message.
        message = re.sub(r"(?s)^.*?Onefold: |\n\s*> in macro.*", "", result.message)
        lines = [line.removeprefix("  ") for line in message.strip().splitlines()]
        if lines[0] == GUARD_REFUSAL:
            return Verdict(GUARD, "fail", lines[1:])
        return Verdict(name, "error", lines)
    if status in ("fail", "warn"):
        details = _details(copy, result)
        return Verdict(name, "fail" if status == "fail" else "warn", details)
    if status == "pass" and name in GATES:
        return Verdict(name, "pass", [])
    if status == "success" and name == "onefold__ledger":
        return Verdict(GUARD, "pass", [])
    return None


def _details(copy: Project, result: Any) -> list[str]:
    """What a failed test found, in words."""
    node = result.node
    if node.name not in GATES:
        return [f"It has {counted(result.failures, 'failing row')}."]
    is_distinction = node.name == "test_distinction_compliance"
    rows = (
        "from $onefold__distinction_anomalies" if is_distinction else node.compiled_code
    )
    with copy.connect() as warehouse:
        found = warehouse.rows(f"from ({rows}) order by all limit {MOST_DETAILS}")
    return [row.get("message") or _shared_identifier(copy, row) for row in found]


def _shared_identifier(copy: Project, row: Row) -> str:
    attribute = row["identifier_type_a"]
    is_local = attribute in copy.local_only(row["entity_type_a"])
    return (
        f"The {attribute} {WITHHELD if is_local else row['identifier_value_a']} has "
        f"{row['unique_connections']:,} connections, and {row['error_threshold']:,} are allowed."
    )


def _accepting_any_change(copy: Project) -> Project:
    variables = (yaml.safe_load(copy.dbt.vars or "") or {}) | {"max_changed_share": 1}
    dbt = replace(copy.dbt, vars=yaml.safe_dump(variables), manifest=None)
    return replace(copy, dbt=dbt)


def _place(verdict: Verdict) -> tuple[int, str]:
    """The order in which a build meets them."""
    ours = [*GATES, GUARD]
    return ours.index(verdict.name) if verdict.name in ours else -1, verdict.name
