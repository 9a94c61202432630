def model(dbt, session):
    from onefold.stages.clean import clean_records

    observations = dbt.ref("onefold__observations")
    return clean_records(inputs(session, observations=observations))
