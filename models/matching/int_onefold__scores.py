def model(dbt, session):
    from onefold.stages.score import MatcherInputs, score_pairs

    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    external = dbt.ref("stg_onefold__external_scores")
    judgements = dbt.ref("int_onefold__upstream_judgements")
    fits = dbt.ref("int_onefold__fit")
    inputs = MatcherInputs(records, filtered, external, judgements)
    return score_pairs(SETTINGS, inputs, fits)
