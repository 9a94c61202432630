"""Short ways to write an entity type and the groups that it should give."""


def groups(notation):
    """Read "1,2 3" as two entities: records 1 and 2, and record 3."""
    return {frozenset(group.split(",")) for group in notation.split()}


def entity_type(project, name, attributes, rows, source=None, **settings):
    """An entity type with one source, whose rows are tuples keyed from 1."""
    records = [
        {"id": key, **dict(zip(attributes, row, strict=True))}
        for key, row in enumerate(rows, start=1)
    ]
    relation = project.load(name, records)
    sources = {"main": {"relation": relation, "key": "id", **(source or {})}}
    return {name: {"attributes": attributes, "sources": sources, **settings}}


def composite(*target_fields, threshold=None, **options):
    if threshold is not None:
        options["composite_match_threshold"] = threshold
    return {"kind": "composite", "target_fields": list(target_fields), **options}


def field(name, **options):
    return {"field_name": name, **options}


def exact(name):
    return field(name, match_type="exact")


def matched_by(matcher):
    return {"matchers": {"only": matcher}, "resolvers": {"final": "components"}}


BY_IDENTIFIERS = matched_by({"kind": "identifiers"})


def assert_refused(run, *phrases):
    """The command failed with these phrases, and without a traceback."""
    assert not run.succeeded
    assert "Traceback" not in run.output
    for phrase in phrases:
        assert phrase in run.output
