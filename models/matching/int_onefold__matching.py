def model(dbt, session):
    from onefold.stages.match import match_records

    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    external = dbt.ref("stg_onefold__external_scores")
    judgements = dbt.ref("onefold__judgements")
    return match_records(
        inputs(
            session,
            records=records,
            filtered=filtered,
            external=external,
            judgements=judgements,
        )
    )
