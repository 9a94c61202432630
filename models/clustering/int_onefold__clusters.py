def model(dbt, session):
    from onefold.stages.cluster import cluster_records

    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    scores = dbt.ref("int_onefold__scores")
    judgements = dbt.ref("onefold__judgements")
    return cluster_records(
        inputs(
            session,
            records=records,
            filtered=filtered,
            scores=scores,
            judgements=judgements,
        )
    )
