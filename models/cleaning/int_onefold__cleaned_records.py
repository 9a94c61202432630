def model(dbt, session):
    from onefold.stages.clean import clean_records
    from onefold.stages.earlier import Earlier
    from onefold.stages.inputs import Inputs

    observations = dbt.ref("onefold__observations")
    inputs = Inputs(SETTINGS, session, observations=observations)
    return clean_records(inputs, Earlier(**EARLIER))
