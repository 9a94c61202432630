def model(dbt, session):
    from onefold.stages.fit import fit_matchers

    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    return fit_matchers(SETTINGS, records, filtered)
