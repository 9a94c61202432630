def model(dbt, session):
    from onefold.stages.evaluate import evaluate_resolvers
    from onefold.stages.inputs import Inputs

    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    scores = dbt.ref("int_onefold__scores")
    judgements = dbt.ref("onefold__judgements")
    labels = dbt.ref("stg_onefold__labels")
    inputs = Inputs(
        SETTINGS,
        session,
        records=records,
        filtered=filtered,
        scores=scores,
        judgements=judgements,
        labels=labels,
    )
    return evaluate_resolvers(inputs)
