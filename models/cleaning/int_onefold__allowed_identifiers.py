def model(dbt, session):
    from onefold.stages.clean import clean_allowed_identifiers
    from onefold.stages.inputs import Inputs

    inputs = Inputs(SETTINGS, session)
    return clean_allowed_identifiers(inputs)
