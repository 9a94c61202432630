{{ onefold.ledger_problems(
    ref('onefold__ledger').render(),
    onefold.final_clusters(),
    ref('onefold__judgements'),
    ref('onefold__crosswalk'),
    ref('onefold__entities')
) }}
