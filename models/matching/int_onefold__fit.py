def model(dbt, session):
    from onefold.stages.fit import fit_matchers
    from onefold.stages.score import MatcherInputs

    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    external = dbt.ref("stg_onefold__external_scores")
    judgements = dbt.ref("int_onefold__upstream_judgements")
    inputs = MatcherInputs(records, filtered, external, judgements)
    return fit_matchers(SETTINGS, inputs)
