def model(dbt, session):
    from onefold.stages.earlier import Earlier
    from onefold.stages.score import MatcherInputs, match_records

    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    external = dbt.ref("stg_onefold__external_scores")
    judgements = dbt.ref("int_onefold__upstream_judgements")
    inputs = MatcherInputs(records, filtered, external, judgements)
    return match_records(SETTINGS, inputs, Earlier(session, **EARLIER))
