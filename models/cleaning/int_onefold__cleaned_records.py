def model(dbt, session):
    from onefold.stages.clean import clean_records
    from onefold.stages.earlier import Earlier

    observations = dbt.ref("onefold__observations")
    return clean_records(SETTINGS, observations, Earlier(session, **EARLIER))
