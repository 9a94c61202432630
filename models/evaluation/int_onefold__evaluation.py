def model(dbt, session):
    from onefold.stages.evaluate import evaluate_resolvers

    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    scores = dbt.ref("int_onefold__scores")
    judgements = dbt.ref("onefold__judgements")
    labels = dbt.ref("stg_onefold__labels")
    return evaluate_resolvers(
        inputs(
            session,
            records=records,
            filtered=filtered,
            scores=scores,
            judgements=judgements,
            labels=labels,
        )
    )
