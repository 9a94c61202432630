def model(dbt, session):
    from onefold.stages.clean import clean_allowed_identifiers

    return clean_allowed_identifiers(inputs(session))
