def model(dbt, session):
    from onefold.stages.lookups import look_up_records

    lookups = dbt.ref("stg_onefold__lookup_records")
    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    fits = dbt.ref("int_onefold__fit")
    crosswalk = dbt.ref("onefold__crosswalk")
    return look_up_records(
        inputs(
            session,
            lookups=lookups,
            records=records,
            filtered=filtered,
            fits=fits,
            crosswalk=crosswalk,
        )
    )
