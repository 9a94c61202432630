def model(dbt, session):
    from onefold.stages.score import score_pairs

    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    fits = dbt.ref("int_onefold__fit")
    return score_pairs(SETTINGS, records, filtered, fits)
