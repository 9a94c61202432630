def model(dbt, session):
    from onefold.stages.earlier import Earlier
    from onefold.stages.inputs import Inputs
    from onefold.stages.score import match_records

    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    external = dbt.ref("stg_onefold__external_scores")
    judgements = dbt.ref("onefold__judgements")
    inputs = Inputs(
        SETTINGS,
        session,
        records=records,
        filtered=filtered,
        external=external,
        judgements=judgements,
    )
    return match_records(inputs, Earlier(**EARLIER))
