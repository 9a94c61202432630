def model(dbt, session):
    from onefold.stages.drivers import compare_drivers

    members = dbt.ref("int_onefold__numbered_members")
    records = dbt.ref("int_onefold__cleaned_records")
    filtered = dbt.ref("int_onefold__filtered_identifiers")
    external = dbt.ref("stg_onefold__external_scores")
    fits = dbt.ref("int_onefold__fit")
    scores = dbt.ref("int_onefold__scores")
    clusters = dbt.ref("int_onefold__clusters")
    return compare_drivers(
        inputs(
            session,
            members=members,
            records=records,
            filtered=filtered,
            external=external,
            fits=fits,
            scores=scores,
            clusters=clusters,
        )
    )
