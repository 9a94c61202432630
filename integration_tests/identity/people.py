"""People in pairs of records that share an email, and settings that join them."""

from integration_tests.identity.histories import ledger

IDS = ("run", "--select", "+onefold__crosswalk", "+onefold__entities")


def people(count, name="p"):
    return f"""
        select
            range + 1 as id,
            'c' || range as code,
            '{name}' || (range // 2) || '@mail.example' as email
        from range({count})
    """


def source(relation, key="id", **settings):
    return {"relation": relation, "key": key, **settings}


def by_email(sources, **settings):
    return {
        "attributes": {"email": "email"},
        "sources": sources,
        "matchers": {"shared": "identifiers"},
        **settings,
    }


def build(project, *arguments):
    run = project.dbt(*IDS, "--warn-error", *arguments)
    assert run.succeeded, run.output
    return run


def ids(project, schema="main"):
    """Each record's entity, by the record's id."""
    return dict(
        project.rows(f"select record_id, entity_id from {schema}.onefold__crosswalk")
    )


def published(project):
    return ledger(project), project.rows("from onefold__crosswalk order by all")
